#include "app/output/file_names.h"

#include "base/memory.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool dio_name_ends(const char *path, const char *ending) {
    size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(path + length - ending_length, ending) == 0;
}

bool dio_name_is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0;
}

bool dio_name_is_stream(const char *path) {
    struct stat status;
    return dio_name_is_stdout(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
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
        if (access(name, F_OK) != 0)
            return name;
        free(name);
    }
}

bool dio_name_is_same(const char *path, const char *other) {
    struct stat a, b;
    return strcmp(path, other) == 0 ||
           (stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}
