/* cursor.h: little-endian reading that cannot leave its buffer.
 *
 * A read past the end gives zeros and sets `overrun`, which stays set: read a whole record, then
 * check once. Check a count with dio_cursor_has before allocating for it. */
#pragma once
#include "base/math.h"

#include <stddef.h>

typedef struct dio_cursor {
    const uint8_t *data;
    size_t size, at;
    bool overrun;
    bool not_finite; /* some float was infinite or not a number, and was read as 0 */
} dio_cursor;

static inline dio_cursor dio_cursor_over(const void *data, size_t size) {
    return (dio_cursor){.data = data, .size = size};
}

/* Whether `count` records lie between the cursor and the end. A negative count never does. */
bool dio_cursor_has(const dio_cursor *cursor, int64_t count, size_t record_size);
/* A reader of `count` records at `offset` from the start. If they are not all there it is empty,
 * and both it and `cursor` are overrun. */
dio_cursor dio_cursor_slice(dio_cursor *cursor, int64_t offset, int64_t count, size_t record_size);
/* The same for the records at the cursor, which moves past them. */
dio_cursor dio_cursor_section(dio_cursor *cursor, int64_t count, size_t record_size);
void dio_cursor_seek(dio_cursor *cursor, int64_t offset);
/* Steps over `count` records and returns the first, or NULL if they are not all there. */
const uint8_t *dio_cursor_take(dio_cursor *cursor, int64_t count, size_t record_size);

uint8_t dio_cursor_u8(dio_cursor *cursor);
uint16_t dio_cursor_u16(dio_cursor *cursor);
int16_t dio_cursor_i16(dio_cursor *cursor);
uint32_t dio_cursor_u32(dio_cursor *cursor);
int32_t dio_cursor_i32(dio_cursor *cursor);
float dio_cursor_f32(dio_cursor *cursor);
vec2s dio_cursor_vec2(dio_cursor *cursor);
vec3s dio_cursor_vec3(dio_cursor *cursor);
/* A field of `width` bytes, up to its first NUL if it has one, as a string for the caller to free. */
char *dio_cursor_name(dio_cursor *cursor, size_t width);

/* From the right-handed, Z-up axes of many formats into ours. */
static inline vec3s dio_from_z_up(vec3s v) {
    return dio_vec3(v.x, v.z, -v.y);
}
