/* WebP, by libwebp. */
#include "image/decoder.h"
#include "platform/library.h"

#include <string.h>
#include <webp/decode.h>

#define WEBP_FUNCTIONS(F) F(WebPGetFeaturesInternal) F(WebPDecodeBGRAInto)
DIO_LIBRARY(webp, DIO_SONAME(webp), WEBP_FUNCTIONS);

static int orientation_of(const dio_decoder *in) {
    for (size_t at = 12; dio_decoder_has(in, at, 8);) {
        size_t size = dio_decoder_number(in, at + 4, 4);
        if (memcmp(in->data + at, "EXIF", 4) == 0 && dio_decoder_has(in, at + 8, size))
            return dio_exif_orientation(in->data + at + 8, size);
        at += 8 + size + size % 2;
    }
    return DIO_UPRIGHT;
}

bool dio_decode_webp(dio_decoder *in) {
    const char *failure = webp_load();
    if (failure)
        return dio_decoder_fail(in, failure);
    if (!dio_decoder_has(in, 8, dio_decoder_number(in, 4, 4)))
        return dio_decoder_cut_short(in);
    WebPBitstreamFeatures features;
    if (webp.WebPGetFeaturesInternal(in->data, in->size, &features, WEBP_DECODER_ABI_VERSION) !=
        VP8_STATUS_OK)
        return dio_decoder_fail(in, "it is damaged or cut short");
    if (features.has_animation)
        return dio_decoder_fail(in, "it is animated; save one frame of it");
    if (!dio_decoder_allocate(in, features.width, features.height))
        return false;
    int row_bytes = features.width * (int)sizeof(dio_pixel);
    if (!webp.WebPDecodeBGRAInto(in->data, in->size, (uint8_t *)in->image.pixels,
                                 (size_t)row_bytes * features.height, row_bytes))
        return dio_decoder_fail(in, "it is damaged");
    if (!in->is_raw)
        dio_image_orient(&in->image, orientation_of(in));
    return true;
}
