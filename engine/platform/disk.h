/* disk.h: files and folders on disk. Paths are UTF-8, with / between their parts.
 *
 * Failures leave their cause in errno. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define DIO_NULL_DEVICE "NUL"
#else
#define DIO_NULL_DEVICE "/dev/null"
#endif

/* Gives / to a path that came from the user or the desktop, on a system that has another separator. */
void dio_disk_tidy_path(char *path);

typedef enum {
    DIO_DISK_MISSING,
    DIO_DISK_FILE,
    DIO_DISK_FOLDER,
    DIO_DISK_STREAM /* a device, a pipe or a socket */
} dio_disk_kind;

typedef struct dio_disk_status {
    dio_disk_kind kind;
    uint64_t size;
    uint64_t device, number; /* together, its identity under any name */
    int64_t modified_ns;     /* the date that it shows */
    int64_t changed_ns;      /* moves with any change, even one that restores that date */
} dio_disk_status;

/* Follows links. All zero if there is nothing there. */
dio_disk_status dio_disk_examine(const char *path);
bool dio_disk_is_link(const char *path);
/* Is this full path, which exists, spelt as it is on disk after its first `known` bytes? Windows also finds a
 * file by other cases, and by a short name. */
bool dio_disk_is_exact(const char *path, size_t known);
/* Do both names lead to one thing that exists? */
bool dio_disk_is_same(const char *path, const char *other);
bool dio_disk_is_standard_output(const char *path);
/* Absolute and free of links, to free. NULL if it does not exist. */
char *dio_disk_real_path(const char *path);
/* Is this real path anybody's home folder, or above one? */
bool dio_disk_is_home_or_above(const char *real_path);

/* Calls `visit` with the name of each thing in the folder. */
void dio_disk_list(const char *folder, void (*visit)(void *context, const char *name), void *context);
/* Also true if something of that name is there already. */
bool dio_disk_make_folder(const char *path);
/* A file or an empty folder. Safe to call from dio_on_interrupt's function. */
bool dio_disk_remove(const char *path);
/* In one step, replacing any file at `to`. */
bool dio_disk_rename(const char *from, const char *to);

/* A number kept with a file but outside its contents, where the file system can. 0 means none. */
void dio_disk_set_mark(const char *path, const char *name, uint64_t mark);
uint64_t dio_disk_mark(const char *path, const char *name);

/* ---- Open files, as descriptors. -1 is a failure, and child processes inherit none. ---- */

/* For reading. Never waits for a pipe's writer. */
int dio_disk_open(const char *path);
uint64_t dio_disk_length(int file);
/* Returns the count, which is short only at the end of the file; or -1. */
int64_t dio_disk_read_at(int file, void *to, size_t size, uint64_t offset);
/* For a library that reads from the file's own position, which dio_disk_read_at may move. */
void dio_disk_rewind(int file);
/* For reading: a file with no name that holds a copy of the bytes. */
int dio_disk_open_bytes(const void *data, size_t size);

/* For writing: a device or pipe, or standard output if `path` is NULL. */
int dio_disk_open_stream(const char *path);
/* For writing: a file that does not exist yet. If it is to replace one, it takes the permissions
 * of that, which must allow writing. `replaced` may be NULL. */
int dio_disk_create(const char *path, const char *replaced);
void dio_disk_make_executable(int file);
bool dio_disk_close(int file);

/* stdio forgets why a write failed, and this remembers. */
typedef struct dio_disk_writer {
    int file;
    int failure; /* the errno of the first */
} dio_disk_writer;

void dio_disk_write(dio_disk_writer *writer, const void *data, size_t size);
/* A stream that goes through the writer. Closing it leaves the file open. */
FILE *dio_disk_writer_stream(dio_disk_writer *writer);
void dio_disk_writer_close_stream(dio_disk_writer *writer, FILE *stream);
/* If it is a pipe, makes it hold more, for fewer turns with its reader. */
void dio_disk_widen_pipe(FILE *stream);
