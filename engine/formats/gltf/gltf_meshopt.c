#include "formats/gltf/gltf_meshopt.h"

#include "formats/common/cursor.h"
#include "formats/common/meshopt.h"

#include <string.h>

enum { SECOND_VERSION = 0xa1, LEAST_TAIL = 24, GROUP = 16, MOST_IN_BLOCK = 256, BLOCK_BYTES = 8192 };
enum { NARROW_GROUPS, WIDE_GROUPS, ALL_ZERO, LITERAL };
enum { BYTE_DELTAS, HALF_DELTAS, ROTATED_XOR };

static unsigned two_bits(const uint8_t *bytes, size_t index) {
    return bytes[index / 4] >> index % 4 * 2 & 3;
}

/* A delta with all its bits set stands for the next whole byte after the group. */
static void read_group(dio_cursor *stream, unsigned bits, uint8_t deltas[GROUP]) {
    dio_cursor packed = dio_cursor_section(stream, bits, GROUP / 8);
    unsigned escape = (1u << bits) - 1;
    for (unsigned i = 0; i < GROUP && bits && !stream->overrun; i++) {
        unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        unsigned delta = packed.data[i * bits / 8] >> shift & escape;
        deltas[i] = delta == escape && bits < 8 ? dio_cursor_u8(stream) : (uint8_t)delta;
    }
}

/* The deltas of one byte of each element in a block. */
static void read_deltas(dio_cursor *stream, unsigned control, size_t count, uint8_t deltas[MOST_IN_BLOCK]) {
    static const uint8_t widths[] = {0, 1, 2, 4, 8};
    memset(deltas, 0, MOST_IN_BLOCK);
    for (size_t i = 0; control == LITERAL && i < count; i++)
        deltas[i] = dio_cursor_u8(stream);
    if (control > WIDE_GROUPS)
        return;
    size_t groups = (count + GROUP - 1) / GROUP;
    dio_cursor header = dio_cursor_section(stream, (groups + 3) / 4, 1);
    for (size_t i = 0; i < groups && !stream->overrun; i++)
        read_group(stream, widths[control + two_bits(header.data, i)], deltas + i * GROUP);
}

static uint32_t apply_delta(uint32_t before, uint32_t delta, unsigned mode) {
    if (mode % 16 == ROTATED_XOR)
        return before ^ (delta >> mode / 16 | delta << (32 - mode / 16) % 32);
    uint32_t bits = mode == HALF_DELTAS ? 16 : 8, mask = (1u << bits) - 1, after = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        uint32_t zigzag = delta >> shift & mask;
        after |= (((before >> shift) + (zigzag >> 1 ^ -(zigzag & 1))) & mask) << shift;
    }
    return after;
}

/* Four bytes of each element in a block. */
static void read_channel(dio_cursor *stream, uint8_t controls, unsigned mode, const uint8_t *before,
                         uint8_t *out, size_t count, size_t stride) {
    uint8_t deltas[4][MOST_IN_BLOCK];
    for (size_t k = 0; k < 4; k++)
        read_deltas(stream, two_bits(&controls, k), count, deltas[k]);
    uint32_t value;
    memcpy(&value, before, sizeof value);
    for (size_t i = 0; i < count; i++) {
        value = apply_delta(
            value, deltas[0][i] | deltas[1][i] << 8 | deltas[2][i] << 16 | (uint32_t)deltas[3][i] << 24,
            mode);
        memcpy(out + i * stride, &value, sizeof value);
    }
}

bool dio_gltf_unpack_attributes(dio_gltf_bytes packed, uint8_t *out, size_t count, size_t stride) {
    if (!packed.size || packed.data[0] != SECOND_VERSION)
        return !dio_meshopt.meshopt_decodeVertexBuffer(out, count, stride, packed.data, packed.size);
    size_t channels = stride / 4, tail = DIO_MAX(stride + channels, LEAST_TAIL);
    if (packed.size <= tail)
        return false;
    const uint8_t *modes = packed.data + packed.size - channels, *before = modes - stride;
    dio_cursor stream = dio_cursor_over(packed.data + 1, packed.size - 1 - tail);
    size_t most = DIO_MIN(BLOCK_BYTES / stride / GROUP * GROUP, MOST_IN_BLOCK);
    for (size_t first = 0; first < count; first += most) {
        size_t length = DIO_MIN(count - first, most);
        dio_cursor controls = dio_cursor_section(&stream, channels, 1);
        for (size_t i = 0; i < channels; i++) {
            if (stream.overrun || (modes[i] > HALF_DELTAS && modes[i] % 16 != ROTATED_XOR))
                return false;
            read_channel(&stream, controls.data[i], modes[i], before + 4 * i, out + first * stride + 4 * i,
                         length, stride);
        }
        before = out + (first + length - 1) * stride;
    }
    return !stream.overrun && stream.at == stream.size;
}

void dio_gltf_undo_colour_filter(uint8_t *data, size_t count, size_t stride) {
    size_t bytes = stride / 4;
    int32_t sign = 1 << (8 * bytes - 1);
    for (uint8_t *colour = data; colour < data + count * stride; colour += stride) {
        int32_t given[4] = {0};
        for (size_t k = 0; k < 4; k++)
            memcpy(&given[k], colour + k * bytes, bytes);
        /* Alpha's highest bit tells how many bits all four have. */
        int32_t full = (int32_t)(UINT32_MAX >> __builtin_clz((unsigned)given[3] | 1)),
                alpha = given[3] & full >> 1;
        int32_t luma = given[0], orange = (given[1] ^ sign) - sign, green = (given[2] ^ sign) - sign;
        const int32_t found[4] = {luma + orange - green, luma + green, luma - orange - green,
                                  alpha << 1 | (alpha & 1)};
        for (size_t k = 0; k < 4; k++) {
            int32_t scaled = (int32_t)(DIO_CLAMP(found[k], 0, full) * (2.0 * sign - 1) / full + 0.5);
            memcpy(colour + k * bytes, &scaled, bytes);
        }
    }
}
