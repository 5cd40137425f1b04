/* path.h: paths inside the mounts, as text.
 *
 * A tidy path has no leading, trailing or doubled slash and no . or .. part; "" is the root.
 * Strings that are returned are the caller's to free. */
#pragma once
#include <stdbool.h>

enum { DIO_MAX_PATH_BYTES = 1024 };

/* `name`, with either kind of slash, as seen from a tidy folder. NULL if it climbs past the root. */
char *dio_path_resolve(const char *folder, const char *name);
/* Either may be "". */
char *dio_path_join(const char *folder, const char *name);
char *dio_path_folder(const char *path);
const char *dio_path_leaf(const char *path);
/* Without the dot; "" if there is none. */
const char *dio_path_extension(const char *path);
/* The rest of `path` if it is `folder` or lies below it, else NULL. */
const char *dio_path_below(const char *path, const char *folder);

/* The same for paths that differ only in letter case, or in how their accents are composed. */
char *dio_path_key(const char *path);
/* Does some part of this tidy path start with a dot? */
bool dio_path_is_hidden(const char *path);
/* Is some part of it hidden, or a backup or index that an editor or a desktop has left? */
bool dio_path_is_litter(const char *path);

/* Where a project keeps its files by convention, and so where names are looked for. */
extern const char *const dio_usual_folders[4];
bool dio_path_is_usual_folder(const char *leaf);
