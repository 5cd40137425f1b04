/* formats.h: model files in and out, through one table of formats (formats.c).
 *
 * A reader gets a file's bytes and gives back the whole model, or NULL with an error in the
 * report. It never returns part of one. */
#pragma once
#include "asset/adjust.h"
#include "base/arena.h"
#include "base/pool.h"
#include "files/files.h"

/* One of a scene's `texture` lines. */
typedef struct dio_texture_slot {
    const char *name;
    dio_texture *texture; /* borrowed; NULL if the file could not be read */
} dio_texture_slot;

/* What a reader may call on. All but `files` and `report` may be left zero. */
typedef struct dio_load {
    dio_files *files;
    dio_report *report;
    dio_pool *pool;
    dio_arena *arena; /* set by dio_model_load, and cleared once the reader returns */

    /* Gives a new reference to the image, or NULL with an error in `report`.
     * Without it, an image is decoded afresh each time. */
    dio_texture *(*cached_texture)(void *cache, const dio_file *file, bool is_raw, dio_report *report);
    void *cache;
    bool wants_raw_images; /* set by a reader whose format ignores an image's gamma and orientation */

    const dio_texture_slot *slots;
    size_t slot_count;
    bool used_slots; /* set by a reader whose result depends on the slots */
    bool by_itself;  /* opened directly, not placed by a scene or a script */
} dio_load;

/* A whole file. Text is already UTF-8, and has a NUL after its last byte. */
typedef struct dio_source {
    const dio_file *file;
    const char *data;
    size_t size;
} dio_source;

/* The model need not be measured. */
typedef dio_model *dio_reader(dio_load *load, const dio_source *source);

/* Whether the name ends as a model file's does, even one that can only be refused. */
bool dio_is_model_name(const char *name);
/* Returns a new reference, measured, or NULL. */
dio_model *dio_model_load(dio_load *load, const dio_file *file);

/* For readers. A new reference to the image, or NULL with an error. */
dio_texture *dio_load_texture(dio_load *load, const dio_file *file);
/* The same for a name as another program wrote it, with the folders of another machine or another
 * extension. A missing or unreadable image is only a warning. */
dio_texture *dio_load_foreign_texture(dio_load *load, const dio_source *source, const char *name);

typedef struct dio_save {
    const char *path; /* on disk. Files that go with it are written beside it */
    dio_report *report;
    dio_adjustment adjustment; /* made to what is written */
    bool strips;
    bool strict;                  /* a warning in the report stops the files from being written */
    dio_dvec3 origin;             /* set for the writer, to add to the mesh's positions */
    unsigned warned;              /* the losses that have been reported */
    struct dio_save_state *state; /* dio_model_save's own */
} dio_save;

/* Writes a still mesh to `stream`, and warns of whatever the format cannot hold. Returns false
 * with an error to refuse. The caller closes the streams, and checks them for failed writes. */
typedef bool dio_writer(dio_save *save, const dio_mesh *mesh, FILE *stream);

/* Whether the path names a format that is written, and the options suit it. Reports why not. */
bool dio_save_check(dio_save *save);
/* Writes the model in the format that the path's ending names: every file, or none. */
bool dio_model_save(dio_save *save, dio_model *model);

typedef enum { DIO_TOUR_GOES_ON, DIO_TOUR_ENDED, DIO_TOUR_FAILED } dio_tour_step;

/* `step` moves a scene on by a frame, or says why not. */
typedef struct dio_tour {
    dio_tour_step (*step)(void *context);
    void *context;
} dio_tour;

struct dio_scene;
/* The same for a scene as it stands. A format that holds scenes gets its tour too; any other, one mesh. */
bool dio_scene_save(dio_save *save, struct dio_scene *scene, const dio_tour *tour);
/* For writers. Puts the texture in a PNG beside the model, once however often it is asked for, and
 * gives that file's bare name, which lasts until the save ends. NULL with an error if it cannot. */
const char *dio_save_texture(dio_save *save, const dio_texture *texture);

dio_reader dio_read_3do, dio_read_bsp;
dio_writer dio_write_3do;

typedef struct dio_model_format {
    const char *extension;
    bool is_text, takes_strips, winds_either_way;
    dio_reader *read;
    dio_writer *write;   /* or NULL */
    bool holds_scenes;   /* it is written with nodes and clips, and not by `write` */
    const char *refusal; /* why there is no reader */
} dio_model_format;

/* The format that the name's ending stands for, or NULL. */
const dio_model_format *dio_model_format_of(const char *name);
/* ".3do, .obj, ..." for the formats that are read, or else written. The caller frees it. */
char *dio_model_extensions(bool written);
