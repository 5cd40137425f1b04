#include "app/output/file_names.h"

#include "base/memory.h"
#include "files/path.h"
#include "platform/disk.h"

#include <string.h>

bool dio_name_ends(const char *path, const char *ending) {
    size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(path + length - ending_length, ending) == 0;
}

bool dio_name_is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0;
}

bool dio_name_is_stream(const char *path) {
    return dio_name_is_stdout(path) || dio_disk_examine(path).kind == DIO_DISK_STREAM;
}

bool dio_name_is_taken(const char *path) {
    return dio_disk_examine(path).kind != DIO_DISK_MISSING || dio_disk_is_link(path);
}

/* The % of the last place for a number, or NULL. "my%20demo.png" has none. */
static const char *number_place(const char *path) {
    const char *place = NULL;
    for (const char *at = path; (at = strchr(at, '%')); at++) {
        const char *letter = at + 1 + (at[1] == '0');
        letter += *letter >= '1' && *letter <= '9';
        if (*letter == 'd')
            place = at;
    }
    return place;
}

bool dio_name_is_numbered(const char *path) {
    return number_place(path) != NULL;
}

char *dio_name_numbered(const char *path, int number) {
    const char *place = number_place(path);
    if (!place)
        return dio_string_copy(path);
    char *letter;
    int digits = (int)strtol(place + 1, &letter, 10);
    return dio_format("%.*s%0*d%s", (int)(place - path), path, digits, number, letter + 1);
}

char *dio_name_unused(const char *numbered_path) {
    for (int number = 1;; number++) {
        char *name = dio_name_numbered(numbered_path, number);
        if (!dio_name_is_taken(name))
            return name;
        free(name);
    }
}

/* By way of ".", since the folder of a bare name is empty. */
static char *folder_on_disk(const char *path) {
    return dio_format("%.*s.", (int)(dio_path_leaf(path) - path), path);
}

bool dio_name_is_same(const char *path, const char *other) {
    char *folder = folder_on_disk(path), *other_folder = folder_on_disk(other);
    bool is_same =
        strcmp(path, other) == 0 || dio_disk_is_same(path, other) ||
        (strcmp(dio_path_leaf(path), dio_path_leaf(other)) == 0 && dio_disk_is_same(folder, other_folder));
    free(folder);
    free(other_folder);
    return is_same;
}
