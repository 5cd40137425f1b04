/* A camera stores its sensor's rows as they come, and notes in EXIF which way up it was held. */
#include "image/decoder.h"

#include <string.h>

static uint32_t number(const uint8_t *bytes, int count, bool is_big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[is_big_endian ? i : count - 1 - i];
    return value;
}

int dio_exif_orientation(const uint8_t *exif, size_t size) {
    enum { PREFIX_BYTES = 6, HEADER_BYTES = 8, FIELD_BYTES = 12, ORIENTATION_TAG = 0x112, LONG_TYPE = 4 };
    if (size >= PREFIX_BYTES && memcmp(exif, "Exif", 5) == 0) {
        exif += PREFIX_BYTES;
        size -= PREFIX_BYTES;
    }
    if (size < HEADER_BYTES)
        return DIO_UPRIGHT;
    bool big = exif[0] == 'M';
    size_t directory = number(exif + 4, 4, big);
    size_t count = directory <= size - 2 ? number(exif + directory, 2, big) : 0;
    for (size_t at = directory + 2; count && at + FIELD_BYTES <= size; count--, at += FIELD_BYTES)
        if (number(exif + at, 2, big) == ORIENTATION_TAG) {
            uint32_t value = number(exif + at + 8, number(exif + at + 2, 2, big) == LONG_TYPE ? 4 : 2, big);
            return value >= 1 && value <= 8 ? (int)value : DIO_UPRIGHT;
        }
    return DIO_UPRIGHT;
}

void dio_image_orient(dio_image *image, int orientation) {
    enum { STRIP = 32 }; /* columns at a time, so that a quarter turn stays in the cache */
    if (orientation == DIO_UPRIGHT)
        return;
    /* Whether the upright picture's top left corner is stored on the right, and at the bottom. */
    static const bool from_right[9] = {[2] = true, [3] = true, [7] = true, [8] = true};
    static const bool from_bottom[9] = {[3] = true, [4] = true, [6] = true, [7] = true};
    const dio_pixel *corner = image->pixels + (from_right[orientation] ? image->width - 1 : 0) +
                              (from_bottom[orientation] ? (ptrdiff_t)(image->height - 1) * image->stride : 0);
    ptrdiff_t along = from_right[orientation] ? -1 : 1;
    ptrdiff_t across = from_bottom[orientation] ? -image->stride : image->stride;
    bool swaps = orientation >= 5;
    ptrdiff_t x_step = swaps ? across : along, y_step = swaps ? along : across;
    int width = swaps ? image->height : image->width, height = swaps ? image->width : image->height;

    dio_pixel *upright = dio_reallocate(NULL, (size_t)width * height, sizeof *upright);
    for (int left = 0; left < width; left += STRIP)
        for (int y = 0; y < height; y++)
            for (int x = left; x < DIO_MIN(left + STRIP, width); x++)
                upright[(size_t)y * width + x] = corner[x * x_step + y * y_step];
    free(image->pixels);
    *image = (dio_image){upright, width, height, width};
}
