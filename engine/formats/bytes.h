/* bytes.h: little-endian reading that cannot leave its buffer.
 *
 * A read past the end gives zeros and sets `overrun`, which stays set: read a whole record, then
 * check once. Check a count with dio_bytes_has before allocating for it. */
#pragma once
#include "base/math.h"

#include <stddef.h>

typedef struct dio_bytes {
    const uint8_t *data;
    size_t size, at;
    bool overrun;
    bool not_finite; /* some float was infinite or not a number, and was read as 0 */
} dio_bytes;

static inline dio_bytes dio_bytes_over(const void *data, size_t size) {
    return (dio_bytes){.data = data, .size = size};
}

/* Whether `count` records lie between the cursor and the end. A negative count never does. */
bool dio_bytes_has(const dio_bytes *bytes, int64_t count, size_t record_size);
/* A reader of `count` records at `offset` from the start. If they are not all there it is empty,
 * and both it and `bytes` are overrun. */
dio_bytes dio_bytes_slice(dio_bytes *bytes, int64_t offset, int64_t count, size_t record_size);
void dio_bytes_seek(dio_bytes *bytes, int64_t offset);
/* Steps over `count` records and returns the first, or NULL if they are not all there. */
const uint8_t *dio_bytes_take(dio_bytes *bytes, int64_t count, size_t record_size);

uint8_t dio_bytes_u8(dio_bytes *bytes);
uint16_t dio_bytes_u16(dio_bytes *bytes);
int16_t dio_bytes_i16(dio_bytes *bytes);
uint32_t dio_bytes_u32(dio_bytes *bytes);
int32_t dio_bytes_i32(dio_bytes *bytes);
float dio_bytes_f32(dio_bytes *bytes);
vec2s dio_bytes_vec2(dio_bytes *bytes);
vec3s dio_bytes_vec3(dio_bytes *bytes);
/* A field of `width` bytes, up to its first NUL if it has one, as a string for the caller to free. */
char *dio_bytes_name(dio_bytes *bytes, size_t width);

/* From the right-handed, Z-up axes of many formats into ours. */
static inline vec3s dio_from_z_up(vec3s v) {
    return dio_vec3(v.x, v.z, -v.y);
}
