#include "formats/common/cursor.h"

#include "base/memory.h"

#include <string.h>

bool dio_cursor_has(const dio_cursor *cursor, int64_t count, size_t record_size) {
    size_t wanted;
    return count >= 0 && !__builtin_mul_overflow(count, record_size, &wanted) &&
           wanted <= cursor->size - cursor->at;
}

void dio_cursor_seek(dio_cursor *cursor, int64_t offset) {
    bool inside = offset >= 0 && (uint64_t)offset <= cursor->size;
    cursor->at = inside ? (size_t)offset : cursor->size;
    cursor->overrun |= !inside;
}

const uint8_t *dio_cursor_take(dio_cursor *cursor, int64_t count, size_t record_size) {
    if (cursor->overrun || !dio_cursor_has(cursor, count, record_size)) {
        cursor->overrun = true;
        return NULL;
    }
    const uint8_t *first = cursor->data + cursor->at;
    cursor->at += (size_t)count * record_size;
    return first;
}

dio_cursor dio_cursor_slice(dio_cursor *cursor, int64_t offset, int64_t count, size_t record_size) {
    dio_cursor whole = dio_cursor_over(cursor->data, cursor->size);
    if (count != 0) /* writers leave any offset beside an empty table */
        dio_cursor_seek(&whole, offset);
    const uint8_t *first = dio_cursor_take(&whole, count, record_size);
    if (!whole.overrun)
        return dio_cursor_over(first, (size_t)count * record_size);
    cursor->overrun = true;
    return (dio_cursor){.data = cursor->data, .overrun = true};
}

dio_cursor dio_cursor_section(dio_cursor *cursor, int64_t count, size_t record_size) {
    dio_cursor section = dio_cursor_slice(cursor, (int64_t)cursor->at, count, record_size);
    dio_cursor_take(cursor, count, record_size);
    return section;
}

uint8_t dio_cursor_u8(dio_cursor *cursor) {
    const uint8_t *b = dio_cursor_take(cursor, 1, 1);
    return b ? b[0] : 0;
}

uint16_t dio_cursor_u16(dio_cursor *cursor) {
    const uint8_t *b = dio_cursor_take(cursor, 1, 2);
    return b ? (uint16_t)(b[0] | b[1] << 8) : 0;
}

int16_t dio_cursor_i16(dio_cursor *cursor) {
    return (int16_t)dio_cursor_u16(cursor);
}

uint32_t dio_cursor_u32(dio_cursor *cursor) {
    const uint8_t *b = dio_cursor_take(cursor, 1, 4);
    return b ? (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24 : 0;
}

int32_t dio_cursor_i32(dio_cursor *cursor) {
    return (int32_t)dio_cursor_u32(cursor);
}

float dio_cursor_f32(dio_cursor *cursor) {
    uint32_t bits = dio_cursor_u32(cursor);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (isfinite(value))
        return value;
    cursor->not_finite = true;
    return 0;
}

vec2s dio_cursor_vec2(dio_cursor *cursor) {
    float x = dio_cursor_f32(cursor);
    return dio_vec2(x, dio_cursor_f32(cursor));
}

vec3s dio_cursor_vec3(dio_cursor *cursor) {
    vec2s first = dio_cursor_vec2(cursor);
    return dio_vec3(first.x, first.y, dio_cursor_f32(cursor));
}

char *dio_cursor_name(dio_cursor *cursor, size_t width) {
    const uint8_t *field = dio_cursor_take(cursor, 1, width);
    return field ? dio_format("%.*s", (int)width, (const char *)field) : dio_string_copy("");
}
