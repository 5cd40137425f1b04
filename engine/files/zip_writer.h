/* zip_writer.h: files from the mounts into a zip. */
#pragma once
#include "files/files.h"

/* The bytes depend only on the files' paths, order and contents: never on dates, owners or
 * permissions. Failures of the stream itself are left for its owner to report. */
bool dio_zip_write(dio_files *files, dio_file_list list, FILE *stream, dio_report *report);
