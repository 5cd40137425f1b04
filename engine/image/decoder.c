#include "image/decoder.h"

#include "base/budget.h"

#include <string.h>

/* Only WebP packs more pixels than this into a byte. */
enum { DENSEST_PACKING = 16384 };

bool dio_decoder_fail(const dio_decoder *in, const char *cause) {
    return dio_error(in->report, in->place, "cannot read this %s picture: %s", in->format, cause);
}

bool dio_decoder_cut_short(const dio_decoder *in) {
    return dio_decoder_fail(in, "it is cut short");
}

static bool check_size(const dio_decoder *in, int64_t width, int64_t height) {
    if (width > DIO_MAX_IMAGE_SIDE || height > DIO_MAX_IMAGE_SIDE)
        return dio_error(in->report, in->place, "the picture is %jdx%jd, over the limit of %d a side",
                         (intmax_t)width, (intmax_t)height, DIO_MAX_IMAGE_SIDE);
    if (width < 1 || height < 1)
        return dio_decoder_fail(in, "it has no pixels");
    size_t texture_bytes = (size_t)(width * height) * sizeof(dio_pixel) / 3 * 4; /* with its smaller levels */
    if (!dio_budget_check(texture_bytes, in->place, in->report))
        return false;
    return (size_t)(width * height) / DENSEST_PACKING <= in->size || strcmp(in->format, "WebP") == 0 ||
           dio_decoder_cut_short(in);
}

bool dio_decoder_allocate(dio_decoder *in, int64_t width, int64_t height) {
    if (!check_size(in, width, height) ||
        !dio_budget_check(width * height * sizeof(dio_pixel), in->place, in->report))
        return false;
    in->image = (dio_image){DIO_NEW(dio_pixel, width * height), (int)width, (int)height, (int)width};
    return true;
}

bool dio_decoder_allocate_floats(dio_decoder *in, int64_t width, int64_t height) {
    if (!check_size(in, width, height))
        return false;
    if (width * height > DIO_MAX_FLOAT_PIXELS)
        return dio_error(in->report, in->place, "the picture is %jdx%jd, over the limit of %d pixels",
                         (intmax_t)width, (intmax_t)height, DIO_MAX_FLOAT_PIXELS);
    if (!dio_budget_check(3 * width * height * sizeof(float), in->place, in->report))
        return false;
    in->floats = (dio_float_image){DIO_NEW(float, 3 * width * height), (int)width, (int)height, 3};
    return true;
}

void dio_decoder_ignore_empty_alpha(dio_decoder *in) {
    size_t count = (size_t)in->image.width * in->image.height;
    for (size_t i = 0; i < count; i++)
        if (in->image.pixels[i] & DIO_BLACK)
            return;
    for (size_t i = 0; i < count; i++)
        in->image.pixels[i] |= DIO_BLACK;
}
