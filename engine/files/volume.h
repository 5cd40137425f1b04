/* volume.h: one collection of files: a folder on disk or an archive. Private to files/.
 *
 * Paths here are tidy (path.h) and start at the top of the volume. Each volume keeps an index of
 * its own, because PhysicsFS minds letter case and real projects do not. */
#pragma once
#include "base/names.h"
#include "files/files.h"

typedef struct dio_entry {
    const char *path;
    bool is_folder;
    uint32_t next_alike; /* another entry with the same key, or DIO_NOT_FOUND */

    bool listed;  /* a folder on disk whose contents are in the index */
    char *stored; /* the name that the archive has for it */
    uint64_t size, stamp;
    uint32_t number; /* in a zip's directory */
    dio_bytes held;  /* its contents, if they are in memory */
    char *fault;     /* why it cannot be read, if that is known */
} dio_entry;

typedef DIO_ARRAY(char *) dio_paths;
typedef struct dio_volume dio_volume;

typedef struct dio_volume_kind {
    /* The path as the volume spells it, to free, or NULL. */
    char *(*find)(dio_volume *, const char *path, bool is_folder);
    /* Appends every file in and below a folder that was found, but for litter. */
    void (*list)(dio_volume *, const char *folder, dio_paths *paths);
    bool (*read)(dio_volume *, const char *path, dio_bytes *bytes, dio_place place, dio_report *report);
    uint64_t (*stamp)(dio_volume *, const char *path);
    /* Would a search that failed now succeed, or has the store itself been replaced? */
    bool (*changed)(dio_volume *);
    void (*refresh)(dio_volume *);
    void (*destroy)(dio_volume *);
} dio_volume_kind;

/* Each kind's own structure begins with this. */
struct dio_volume {
    const dio_volume_kind *kind;
    DIO_ARRAY(dio_entry) entries;
    dio_names paths[2];  /* to entries: files, then folders */
    bool refuses_hidden; /* a folder that the user did not choose, and which may hold anything */
    dio_names keys;      /* to the first entry that has the key */
};

/* `real_path` is absolute and free of links. */
dio_volume *dio_folder_volume(const char *real_path);
/* That path again, or NULL for another kind of volume. */
const char *dio_volume_real_path(const dio_volume *volume);
/* The real path, to free, of an ordinary file that truly lies inside the folder. */
char *dio_folder_volume_locate(dio_volume *volume, const char *path, dio_place place, dio_report *report);
/* An archive that is a file in another volume, or on disk if `parent` is NULL. */
dio_volume *dio_archive_volume(dio_volume *parent, const char *path, dio_place place, dio_report *report);

/* ---- The index, for the kinds to share ---- */

/* Returns the entry with exactly this path, adding it, and its folders, if it is new. */
dio_entry *dio_index_add(dio_volume *volume, const char *path, bool is_folder);
/* The exact match, else the first in order that differs only in case, else NULL. */
dio_entry *dio_index_get(const dio_volume *volume, const char *path, bool is_folder);
void dio_index_clear(dio_volume *volume);
/* These serve a kind whose index is complete. */
char *dio_index_find(dio_volume *volume, const char *path, bool is_folder);
void dio_index_list(dio_volume *volume, const char *folder, dio_paths *paths);

bool dio_volume_refuses(const dio_volume *volume, const char *path);

void dio_paths_free(dio_paths *paths);
dio_bytes dio_bytes_copy(const void *data, size_t size);
/* Never 0. */
uint64_t dio_stamp_mix(uint64_t stamp, uint64_t value);
/* 0 if there is no such file. */
uint64_t dio_stamp_on_disk(const char *path);
/* An error unless the size is within DIO_MAX_FILE_BYTES. */
bool dio_check_file_size(uint64_t size, dio_place place, dio_report *report);
