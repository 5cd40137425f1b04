/* zip_writer.h: files from the mounts into a zip. */
#pragma once
#include "files/files.h"

/* A file that is in no mount. With no data, there is none. */
typedef struct dio_zip_extra {
    char *path;
    dio_bytes bytes;
} dio_zip_extra;

typedef DIO_ARRAY(dio_zip_extra) dio_zip_extras;

/* Takes its bytes from a file anywhere on disk. */
bool dio_zip_extra_read(dio_zip_extra *extra, const char *path, dio_report *report);
bool dio_zip_extras_hold(dio_zip_extras extras, const char *path);

/* Whether a zip of so many files, and some extras, could be too long for PhysicsFS to read. */
bool dio_zip_may_need_libarchive(size_t files);

/* The bytes depend only on the files' paths, order and contents: never on dates, owners or
 * permissions. Failures of the stream itself are left for its owner to report. */
bool dio_zip_write(dio_files *files, dio_file_list list, dio_zip_extras extras, FILE *stream,
                   dio_report *report);
