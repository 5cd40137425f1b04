/* file_names.h: what the name of a file to be written says, and making such names. */
#pragma once
#include <stdbool.h>

/* Ignores case. */
bool dio_name_ends(const char *path, const char *ending);
/* Whether it is "-", a device or a pipe. */
bool dio_name_is_stream(const char *path);
/* Whether writing to it would write to standard output. */
bool dio_name_is_stdout(const char *path);
/* Whether anything has that name, even a link to nothing. */
bool dio_name_is_taken(const char *path);
/* Whether both lead to one file, which need not exist yet. */
bool dio_name_is_same(const char *path, const char *other);

/* Whether it holds %d or the like of %04d. Any other % is just a character. */
bool dio_name_is_numbered(const char *path);
/* The name with the number in that place, if it has one, for the caller to free. */
char *dio_name_numbered(const char *path, int number);
/* The first numbering, from 1, that names no file, for the caller to free. */
char *dio_name_unused(const char *numbered_path);
