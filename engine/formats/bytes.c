#include "formats/bytes.h"

#include "base/memory.h"

#include <string.h>

bool dio_bytes_has(const dio_bytes *bytes, int64_t count, size_t record_size) {
    size_t wanted;
    return count >= 0 && !__builtin_mul_overflow(count, record_size, &wanted) &&
           wanted <= bytes->size - bytes->at;
}

void dio_bytes_seek(dio_bytes *bytes, int64_t offset) {
    bool inside = offset >= 0 && (uint64_t)offset <= bytes->size;
    bytes->at = inside ? (size_t)offset : bytes->size;
    bytes->overrun |= !inside;
}

const uint8_t *dio_bytes_take(dio_bytes *bytes, int64_t count, size_t record_size) {
    if (bytes->overrun || !dio_bytes_has(bytes, count, record_size)) {
        bytes->overrun = true;
        return NULL;
    }
    const uint8_t *first = bytes->data + bytes->at;
    bytes->at += (size_t)count * record_size;
    return first;
}

dio_bytes dio_bytes_slice(dio_bytes *bytes, int64_t offset, int64_t count, size_t record_size) {
    dio_bytes whole = dio_bytes_over(bytes->data, bytes->size);
    if (count != 0) /* writers leave any offset beside an empty table */
        dio_bytes_seek(&whole, offset);
    const uint8_t *first = dio_bytes_take(&whole, count, record_size);
    if (!whole.overrun)
        return dio_bytes_over(first, (size_t)count * record_size);
    bytes->overrun = true;
    return (dio_bytes){.data = bytes->data, .overrun = true};
}

uint8_t dio_bytes_u8(dio_bytes *bytes) {
    const uint8_t *b = dio_bytes_take(bytes, 1, 1);
    return b ? b[0] : 0;
}

uint16_t dio_bytes_u16(dio_bytes *bytes) {
    const uint8_t *b = dio_bytes_take(bytes, 1, 2);
    return b ? (uint16_t)(b[0] | b[1] << 8) : 0;
}

int16_t dio_bytes_i16(dio_bytes *bytes) {
    return (int16_t)dio_bytes_u16(bytes);
}

uint32_t dio_bytes_u32(dio_bytes *bytes) {
    const uint8_t *b = dio_bytes_take(bytes, 1, 4);
    return b ? (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24 : 0;
}

int32_t dio_bytes_i32(dio_bytes *bytes) {
    return (int32_t)dio_bytes_u32(bytes);
}

float dio_bytes_f32(dio_bytes *bytes) {
    uint32_t bits = dio_bytes_u32(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (isfinite(value))
        return value;
    bytes->not_finite = true;
    return 0;
}

vec2s dio_bytes_vec2(dio_bytes *bytes) {
    float x = dio_bytes_f32(bytes);
    return dio_vec2(x, dio_bytes_f32(bytes));
}

vec3s dio_bytes_vec3(dio_bytes *bytes) {
    vec2s first = dio_bytes_vec2(bytes);
    return dio_vec3(first.x, first.y, dio_bytes_f32(bytes));
}

char *dio_bytes_name(dio_bytes *bytes, size_t width) {
    const uint8_t *field = dio_bytes_take(bytes, 1, width);
    return field ? dio_format("%.*s", (int)width, (const char *)field) : dio_string_copy("");
}
