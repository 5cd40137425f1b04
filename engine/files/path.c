#include "files/path.h"

#include "base/memory.h"
#include "platform/libc.h"

#include <string.h>
#include <utf8proc.h>

const char *const dio_usual_folders[4] = {"scenes", "models", "scripts", "assets"};

char *dio_path_resolve(const char *folder, const char *name) {
    size_t length = strlen(folder);
    char *path = DIO_NEW(char, length + strlen(name) + 2);
    memcpy(path, folder, length);
    while (*name) {
        size_t part = strcspn(name, "/\\");
        if (part == 2 && name[0] == '.' && name[1] == '.') {
            if (length == 0) {
                free(path);
                return NULL;
            }
            while (--length && path[length] != '/') {
            }
        } else if (part > 1 || (part == 1 && name[0] != '.')) {
            if (length)
                path[length++] = '/';
            memcpy(path + length, name, part);
            length += part;
        }
        name += part + (name[part] != 0);
    }
    path[length] = 0;
    return path;
}

char *dio_path_join(const char *folder, const char *name) {
    bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return dio_format("%s%s%s", folder, needs_slash ? "/" : "", name);
}

char *dio_path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    int length = slash == path ? 1 : slash ? (int)(slash - path) : 0;
    return dio_format("%.*s", length, path);
}

const char *dio_path_leaf(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *dio_path_extension(const char *path) {
    const char *dot = strrchr(dio_path_leaf(path), '.');
    return dot ? dot + 1 : "";
}

const char *dio_path_below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (length == 0 || folder[length - 1] == '/' || path[length] == 0)
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

char *dio_path_key(const char *path) {
    char *key = dio_string_copy(path);
    bool is_ascii = true;
    for (char *c = key; *c; c++) {
        is_ascii &= !(*c & 0x80);
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    }
    utf8proc_uint8_t *folded;
    if (is_ascii || utf8proc_map((const utf8proc_uint8_t *)path, 0, &folded,
                                 UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD) < 0)
        return key;
    free(key);
    return (char *)folded;
}

bool dio_path_is_hidden(const char *path) {
    return path[0] == '.' || strstr(path, "/.");
}

/* The pattern has at most one star. */
static bool matches(const char *pattern, const char *name) {
    const char *star = strchr(pattern, '*');
    if (!star)
        return strcasecmp(pattern, name) == 0;
    size_t before = (size_t)(star - pattern), after = strlen(star + 1), length = strlen(name);
    return length >= before + after && strncasecmp(pattern, name, before) == 0 &&
           strcasecmp(star + 1, name + length - after) == 0;
}

bool dio_path_is_litter(const char *path) {
    static const char *const patterns[] = {".*",        "*~",          "#*#",         "*.bak",  "*.orig",
                                           "*.swp",     "*.tmp",       "*.blend1",    "Icon\r", "__MACOSX",
                                           "Thumbs.db", "desktop.ini", "$RECYCLE.BIN"};
    char *parts = dio_string_copy(path), *rest = parts;
    bool is_litter = false;
    for (const char *part; !is_litter && (part = dio_strsep(&rest, "/"));)
        for (size_t i = 0; i < DIO_COUNT(patterns); i++)
            is_litter |= matches(patterns[i], part);
    free(parts);
    return is_litter;
}

bool dio_path_is_usual_folder(const char *leaf) {
    for (size_t i = 0; i < DIO_COUNT(dio_usual_folders); i++)
        if (strcasecmp(leaf, dio_usual_folders[i]) == 0)
            return true;
    return false;
}
