/* halflife_files.c: the headers and tables of a studio model's files. */
#include "formats/mdl/halflife.h"

#include <string.h>

enum { VERSION = 10, LENGTH_AT = 72, HEADER_BYTES = 244 };

dio_cursor dio_studio_table(dio_cursor *file, dio_cursor *at, size_t record_size) {
    int32_t count = dio_cursor_i32(at);
    return dio_cursor_slice(file, dio_cursor_i32(at), count, record_size);
}

dio_cursor dio_studio_header_table(dio_cursor *file, int64_t header_offset, size_t record_size) {
    dio_cursor at = dio_cursor_slice(file, header_offset, 2, sizeof(int32_t));
    return dio_studio_table(file, &at, record_size);
}

bool dio_studio_check_header(dio_load *load, const dio_file *file, dio_cursor header) {
    dio_cursor_seek(&header, 4);
    int32_t version = dio_cursor_i32(&header);
    if (!header.overrun && version != VERSION)
        return dio_error(load->report, DIO_IN_FILE(file->name),
                         "a studio model of version %d: only Half-Life's version %d is read", version,
                         VERSION);
    dio_cursor_seek(&header, LENGTH_AT);
    uint32_t length = dio_cursor_u32(&header);
    return (!header.overrun && length <= header.size) ||
           dio_error(load->report, DIO_IN_FILE(file->name), "cut short: it declares %u bytes, but has %zu",
                     header.overrun ? HEADER_BYTES : length, header.size);
}

bool dio_studio_companion(dio_studio *studio, const char *suffix, const char *outcome, dio_bytes *bytes) {
    dio_load *load = studio->load;
    const dio_file *user = studio->source->file;
    const char *slash = strrchr(user->path, '/'), *base = slash ? slash + 1 : user->path;
    char *name =
        dio_arena_format(load->arena, "%.*s%s.mdl", (int)(strlen(base) - strlen(".mdl")), base, suffix);
    const dio_file *file = dio_files_find(load->files, user, name);
    if (!file)
        dio_warning(load->report, DIO_IN_FILE(user->name), "'%s' was not found; %s", name, outcome);
    return !file || (dio_load_bytes(load, file, bytes) &&
                     dio_studio_check_header(load, file, dio_cursor_over(bytes->data, bytes->size)));
}
