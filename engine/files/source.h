/* source.h: one store of files: a folder on disk, an archive, or memory. Private to files/.
 *
 * Paths here are tidy (path.h) and start at the top of the source. Each source keeps an index of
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
    uint32_t crc;
    dio_bytes held; /* its contents, if they are in memory */
    char *fault;    /* why it cannot be read, if that is known */
} dio_entry;

typedef DIO_ARRAY(char *) dio_paths;
typedef struct dio_source dio_source;

typedef struct dio_source_kind {
    /* The path as the source spells it, to free, or NULL. */
    char *(*find)(dio_source *, const char *path, bool is_folder);
    /* Appends every file in and below a folder that was found, but for litter. */
    void (*list)(dio_source *, const char *folder, dio_paths *paths);
    bool (*read)(dio_source *, const char *path, dio_bytes *bytes, dio_place place, dio_report *report);
    uint64_t (*stamp)(dio_source *, const char *path);
    /* Would a search that failed now succeed, or has the store itself been replaced? */
    bool (*changed)(dio_source *);
    void (*refresh)(dio_source *);
    void (*destroy)(dio_source *);
} dio_source_kind;

/* Each kind's own structure begins with this. */
struct dio_source {
    const dio_source_kind *kind;
    DIO_ARRAY(dio_entry) entries;
    dio_names paths[2]; /* to entries: files, then folders */
    dio_names keys;     /* to the first entry that has the key */
};

/* `real_path` is absolute and free of links. */
dio_source *dio_folder_source(const char *real_path);
/* That path again, or NULL for another kind of source. */
const char *dio_source_real_path(const dio_source *source);
/* The real path, to free, of an ordinary file that truly lies inside the folder. */
char *dio_folder_source_locate(dio_source *source, const char *path, dio_place place, dio_report *report);
/* An archive that is a file in another source, or on disk if `parent` is NULL. */
dio_source *dio_archive_source(dio_source *parent, const char *path, dio_place place, dio_report *report);
dio_source *dio_memory_source(void);
void dio_memory_source_put(dio_source *source, const char *path, const void *data, size_t size);

/* ---- The index, for the kinds to share ---- */

/* Returns the entry with exactly this path, adding it, and its folders, if it is new. */
dio_entry *dio_index_add(dio_source *source, const char *path, bool is_folder);
/* The exact match, else the first in order that differs only in case, else NULL. */
dio_entry *dio_index_get(const dio_source *source, const char *path, bool is_folder);
void dio_index_clear(dio_source *source);
/* These serve a kind whose index is complete. */
char *dio_index_find(dio_source *source, const char *path, bool is_folder);
void dio_index_list(dio_source *source, const char *folder, dio_paths *paths);

void dio_paths_free(dio_paths *paths);
dio_bytes dio_bytes_copy(const void *data, size_t size);
/* Never 0. */
uint64_t dio_stamp_mix(uint64_t stamp, uint64_t value);
/* 0 if there is no such file. */
uint64_t dio_stamp_on_disk(const char *path);
/* An error unless the size is within DIO_MAX_FILE_BYTES. */
bool dio_check_file_size(uint64_t size, dio_place place, dio_report *report);
