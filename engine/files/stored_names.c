#include "files/stored_names.h"

#include "files/path.h"
#include "files/text.h"
#include "platform/encoding.h"

#include <string.h>

/* To free, or NULL if the text does not fit the encodings. */
static char *convert(dio_converter *converter, const char *text) {
    char *converted = DIO_NEW(char, 3 * strlen(text) + 1), *out = converted;
    if (dio_convert(converter, text, strlen(text), &out) == 0)
        return converted;
    free(converted);
    return NULL;
}

static char *listed_name(const char *stored) {
    if (dio_text_is_utf8(stored))
        return dio_string_copy(stored);
    dio_converter *converter = dio_converter_open("CP850", "UTF-8");
    char *name = convert(converter, stored);
    dio_converter_close(converter);
    return name ? name : dio_text_from_bytes(stored);
}

dio_entry *dio_index_add_stored(dio_volume *volume, const char *stored, const char *unicode) {
    const char *given = unicode ? unicode : stored;
    size_t length = strlen(given);
    if (length == 0 || length > DIO_MAX_PATH_BYTES || strchr("/\\", given[length - 1]))
        return NULL;
    char *name = listed_name(given), *path = dio_path_resolve("", name);
    dio_entry *entry = path && *path ? dio_index_add(volume, path, false) : NULL;
    free(path);
    free(name);
    if (!entry || entry->stored)
        return NULL;
    entry->stored = dio_string_copy(given);
    return entry;
}

static const char *past_folders(const char *path, int count) {
    for (; path && count; count--) {
        path = strchr(path, '/');
        path = path ? path + 1 : NULL;
    }
    return path;
}

/* A search beside a file starts with that file's folders, as they are listed. */
static void add_reading(dio_names *readings, const char *listed, const char *reading, uint32_t index) {
    enum { DEEPEST = 8 };
    for (int depth = 0; depth <= DEEPEST && past_folders(listed, depth) && past_folders(reading, depth);
         depth++) {
        char *mixed = dio_format("%.*s%s", (int)(past_folders(listed, depth) - listed), listed,
                                 past_folders(reading, depth));
        char *path = dio_path_resolve("", mixed), *key = dio_path_key(path ? path : "");
        uint32_t earlier = dio_names_get(readings, key);
        size_t count = readings->count;
        dio_names_set(readings, key, index);
        if (readings->count == count && earlier != index)
            dio_names_set(readings, key, DIO_NOT_FOUND);
        free(key);
        free(path);
        free(mixed);
    }
}

static void add_language(const dio_volume *volume, const char *of_names, const char *of_text,
                         dio_names *readings) {
    dio_converter *decoder = dio_converter_open(of_names, "UTF-8"),
                  *encoder = dio_converter_open("UTF-8", of_text);
    DIO_EACH (entry, volume->entries) {
        if (!entry->stored || dio_text_is_ascii(entry->stored))
            continue;
        uint32_t index = (uint32_t)(entry - volume->entries.items);
        char *name = dio_text_is_utf8(entry->stored) ? dio_string_copy(entry->stored)
                                                     : convert(decoder, entry->stored);
        char *typed = name ? convert(encoder, name) : NULL,
             *as_read = typed ? dio_text_from_bytes(typed) : NULL;
        if (name)
            add_reading(readings, entry->path, name, index);
        if (as_read)
            add_reading(readings, entry->path, as_read, index);
        free(as_read);
        free(typed);
        free(name);
    }
    dio_converter_close(encoder);
    dio_converter_close(decoder);
}

dio_names dio_index_other_readings(const dio_volume *volume) {
    /* What each language's Windows uses for names in zips, and for text files. */
    static const char *const code_pages[][2] = {
        {"CP850", "CP1252"}, {"CP852", "CP1250"}, {"CP866", "CP1251"}, {"CP737", "CP1253"},
        {"CP857", "CP1254"}, {"CP874", "CP874"},  {"CP932", "CP932"},  {"CP936", "CP936"},
        {"CP949", "CP949"},  {"CP950", "CP950"},
    };
    dio_names readings = {0};
    for (size_t i = 0; i < DIO_COUNT(code_pages); i++)
        add_language(volume, code_pages[i][0], code_pages[i][1], &readings);
    return readings;
}
