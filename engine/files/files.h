/* files.h: the files that a project may read: its root, and the mounts that lie over it.
 *
 * Folders and archives behave alike, and nothing outside them can be reached. A process may
 * have several dio_files; each is for one thread at a time. */
#pragma once
#include "base/report.h"

#include <stdint.h>

#define DIO_MAX_FILE_BYTES ((size_t)1 << 30) /* after unpacking */
enum { DIO_MAX_MOUNTS = 256 };

typedef struct dio_files dio_files;

/* A file that was found. There is one for each path in a mount, and it lasts as long as its dio_files,
 * refreshes included, so the pointer is the file's identity and a fit key for a cache. */
typedef struct dio_file {
    const char *path;           /* from the root: "models/Ship.3DO" */
    const char *name;           /* for messages: "demo.zip/models/Ship.3DO" */
    const char *extension;      /* in lower case, without the dot: "3do", or "" */
    const char *contents, *end; /* of a file that is part of the program, and in no mount; else NULL */
} dio_file;

typedef DIO_ARRAY(const dio_file *) dio_file_list;
typedef DIO_ARRAY(struct dio_mount *) dio_mount_stack;

/* Release data with free(). A zero byte, not counted in size, follows it. */
typedef struct dio_bytes {
    uint8_t *data;
    size_t size;
} dio_bytes;

/* Starts with no root and no mounts. */
dio_files *dio_files_create(void);
void dio_files_destroy(dio_files *files);

/* ---- What the user names on the command line: paths on disk, which may be anywhere ---- */

/* Lays a folder or archive over the root and the earlier mounts, before or after opening.
 * If it is not on disk, it is looked for in the mounts. */
bool dio_files_mount(dio_files *files, const char *path, dio_report *report);

/* Lets a folder or archive that has no scene open its only model. */
void dio_files_recognise_models(dio_files *files, bool (*is_model)(const char *name));

/* Sets the root, once, and returns the file to run. `path` is a loose file; a folder or archive
 * (main.scn, else main.lua, else its only scene); or a name in the mounts. `root` may be NULL. */
const dio_file *dio_files_open(dio_files *files, const char *path, const char *root, dio_report *report);

/* One more file, from disk or else from the mounts. Its neighbours on disk stay out of reach. */
const dio_file *dio_files_admit(dio_files *files, const char *path, dio_report *report);

/* The running program's path, to free, if a zip has been appended to it; else NULL. */
char *dio_own_archive(void);

/* ---- What a file names: always inside the mounts ---- */

/* Tries beside `user` (which may be NULL), at the root, then in scenes, models, scripts and
 * assets. Case is ignored, though an exact match wins, and \ is /. NULL if there is none. */
const dio_file *dio_files_find(dio_files *files, const dio_file *user, const char *name);
/* The same, but a miss is an error at `place` that says why and offers a near name. */
const dio_file *dio_files_require(dio_files *files, const dio_file *user, const char *name, dio_place place,
                                  dio_report *report);

/* Is told of each search by name from now on, misses included. NULL stops that. */
typedef void dio_find_observer(void *context, const dio_file *user, const char *name, const dio_file *found);
void dio_files_observe(dio_files *files, dio_find_observer *observer, void *context);

/* Mounts an archive or folder that is found as dio_files_require finds a file. Mounting it
 * again does nothing. */
bool dio_files_mount_inner(dio_files *files, const dio_file *user, const char *name, dio_place place,
                           dio_report *report);

/* The files in and below `folder` ("" is the root) that have the extension (NULL for any), in
 * order of path, leaving out editor and system litter. Release with DIO_FREE. */
dio_file_list dio_files_list(dio_files *files, const char *folder, const char *extension);
/* How many mounts lie over the one that holds the file. */
size_t dio_files_depth(const dio_files *files, const dio_file *file);
/* Every file that has been read, litter or not. */
dio_file_list dio_files_list_read(dio_files *files);
/* Of the paths and the bytes that reading has given so far, in order. The same bytes count once. */
uint64_t dio_files_checksum(const dio_files *files);
void dio_file_list_sort(dio_file_list *list);

/* ---- Reading. Errors are reported against the file's name. ---- */

bool dio_files_read(dio_files *files, const dio_file *file, dio_bytes *bytes, dio_report *report);
/* Text as people save it, as dio_text_decode returns it. Free the result; `length` may be NULL. */
char *dio_files_read_text(dio_files *files, const dio_file *file, size_t *length, dio_report *report);

/* ---- Reloading ---- */

/* Differs whenever the file's contents may. 0 if the file has gone. */
uint64_t dio_files_stamp(dio_files *files, const dio_file *file);
/* Has a file that was read changed, or one that was missed appeared, since the last refresh?
 * Cheap enough to ask several times a second. */
bool dio_files_changed(dio_files *files);
/* Takes away what scenes have mounted, for a new scene to make its own choice. Returns the stack as it
 * was, to put back or else to release with DIO_FREE. Files already found can still be read. */
dio_mount_stack dio_files_drop_scene_mounts(dio_files *files);
void dio_files_restore_mounts(dio_files *files, dio_mount_stack stack);
/* Catches up with the disk, reopening archives that were replaced. Call it before reloading. */
void dio_files_refresh(dio_files *files);
