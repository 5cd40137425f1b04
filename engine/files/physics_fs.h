/* physics_fs.h: our use of PhysicsFS, whose search path belongs to the whole process.
 *
 * Every mount gets a point of its own there, so none can hide another. Private to files/. */
#pragma once
#include "files/files.h"

/* Its index of an archive has a fixed size, so the work grows with the square of the entries. */
enum { DIO_MAX_PHYSFS_ENTRIES = 32768 };

/* NULL, or why PhysicsFS cannot be used. The calls below make this one themselves. */
const char *dio_physfs_start(void);
/* Mounts an open archive and returns its point, to free; NULL if it cannot. */
char *dio_physfs_mount(int descriptor, const char *extension);
void dio_physfs_unmount(const char *point);
/* Calls `visit` with the path, below the point, of each file. */
void dio_physfs_walk(const char *point, void (*visit)(void *context, const char *path), void *context);

bool dio_physfs_read(const char *point, const char *path, dio_bytes *bytes, dio_place place,
                     dio_report *report);
bool dio_physfs_read_from_disk(const char *real_path, dio_bytes *bytes, dio_place place, dio_report *report);
