#include "formats/studio/3ds_chunks.h"

#include "files/text.h"

#include <string.h>

bool dio_3ds_chunk_refuse(dio_import *import, const dio_3ds_chunk *chunk, const char *cause) {
    return dio_refuse(import->load, import->source, "chunk %04X at byte %zu %s", chunk->id, chunk->offset,
                      cause);
}

bool dio_3ds_chunk_visit(dio_import *import, dio_3ds_chunk *parent,
                         bool (*visit)(void *reader, dio_3ds_chunk *chunk), void *reader) {
    while (dio_cursor_has(&parent->body, 1, DIO_CHUNK_HEADER_BYTES) && !parent->body.overrun) {
        dio_3ds_chunk child = {.offset = parent->offset + DIO_CHUNK_HEADER_BYTES + parent->body.at};
        child.id = dio_cursor_u16(&parent->body);
        child.body = dio_cursor_section(&parent->body,
                                        (int64_t)dio_cursor_u32(&parent->body) - DIO_CHUNK_HEADER_BYTES, 1);
        if (parent->body.overrun)
            return dio_3ds_chunk_refuse(
                import, &child, "runs past the end of what holds it: the file is cut short or damaged");
        if (!visit(reader, &child))
            return false;
        if (child.body.overrun)
            return dio_3ds_chunk_refuse(import, &child, "is too short for what it declares");
    }
    return true;
}

const char *dio_3ds_text(dio_import *import, const char *name) {
    return dio_arena_adopt(import->arena, dio_text_from_bytes(name));
}

const char *dio_3ds_chunk_name(dio_3ds_chunk *chunk) {
    const char *name = (const char *)chunk->body.data + chunk->body.at;
    size_t length = strnlen(name, chunk->body.size - chunk->body.at);
    return dio_cursor_take(&chunk->body, (int64_t)length + 1, 1) ? name : "";
}
