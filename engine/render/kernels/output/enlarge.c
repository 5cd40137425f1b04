/* Stretching a picture that was drawn at a lower resolution, with a bilinear filter. */
#include "render/kernels/kernels.h"
#include "render/kernels/simd/vmath.h"

/* `share` is in 16384ths. */
INLINE vint mix_pixels(vint a, vint b, vint share) {
    vchannels from = channels_of(a), change = shift_up(subtract_channels(channels_of(b), from), 1);
    return pack_channels(
        add_channels(from, multiply_channels(change, same_channels(low_halves((vshort)share)))));
}

/* Where pixels' centres lie among fewer, in 16384ths. */
INLINE vint places_among(vint pixels, int count, int fewer) {
    vfloat at = (to_float(pixels) + 0.5f) * ((float)fewer / (float)count) - 0.5f;
    return round_int(clamp(at, 0, (float)fewer - 1) * 16384);
}

void enlarge_row(dio_image from, dio_image to, int y) {
    int32_t row[DIO_MAX_PICTURE_SIDE + 2 * DIO_ROW_PADDING];
    int down = places_among(splat_int(y), to.height, from.height)[0];
    const dio_pixel *upper = from.pixels + (size_t)(down >> 14) * from.stride,
                    *lower = down & 16383 ? upper + from.stride : upper;
    for (int x = 0; x < from.width; x += LANES)
        store_int(row + x, mix_pixels(load_int(upper + x), load_int(lower + x), splat_int(down & 16383)));
    memset(row + from.width, 0, sizeof *row * (DIO_ROW_PADDING + 1));

    dio_pixel *out = to.pixels + (size_t)y * to.stride;
    for (int x = 0; x < to.width; x += LANES) {
        vint across = places_among(lane_numbers() + x, to.width, from.width), columns = across >> 14;
        const int32_t *first = row + columns[0];
        columns -= columns[0];
        vint mixed = mix_pixels(fetch16_int(first, columns), fetch16_int(first + 1, columns), across & 16383);
        if (x + LANES <= to.width)
            memcpy(out + x, &mixed, sizeof mixed);
        else
            memcpy(out + x, &mixed, sizeof *out * (to.width - x));
    }
}
