/* JPEG, by libjpeg-turbo. */
#include "image/decoder.h"
#include "platform/libc.h"

#include <turbojpeg.h>

static int orientation_of(const dio_decoder *in) {
    enum { PADDING = 0xff, EXIF_MARKER = 0xe1, START_OF_SCAN = 0xda };
    for (size_t at = 2; dio_decoder_has(in, at, 4) && in->data[at] == 0xff;) {
        const uint8_t *segment = in->data + at;
        size_t length = (size_t)segment[2] << 8 | segment[3];
        if (segment[1] == PADDING) {
            at++;
            continue;
        }
        if (segment[1] == START_OF_SCAN || !dio_decoder_has(in, at + 2, length))
            break;
        if (segment[1] == EXIF_MARKER && length > 8 && memcmp(segment + 4, "Exif", 5) == 0)
            return dio_exif_orientation(segment + 4, length - 2);
        at += 2 + length;
    }
    return DIO_UPRIGHT;
}

/* The library carries on past most damage with only a warning, and so does a harmless oddity. */
static bool judge_failure(const dio_decoder *in, tjhandle jpeg) {
    const char *cause = tjGetErrorStr2(jpeg);
    bool has_ending = memcmp(in->data + in->size - 2, "\xff\xd9", 2) == 0;
    if (dio_strcasestr(cause, "premature end") || (!has_ending && tjGetErrorCode(jpeg) == TJERR_WARNING))
        return dio_decoder_cut_short(in);
    if (tjGetErrorCode(jpeg) == TJERR_FATAL || strstr(cause, "data: bad"))
        return dio_decoder_fail(in, cause);
    return true;
}

bool dio_decode_jpeg(dio_decoder *in) {
    tjhandle jpeg = tjInitDecompress();
    int width = 0, height = 0, subsampling, colours;
    /* Fails for unusual subsampling too, which decodes well enough: the size is what matters. */
    tjDecompressHeader3(jpeg, in->data, in->size, &width, &height, &subsampling, &colours);
    bool ok = (width > 0 || dio_decoder_fail(in, "it is damaged or cut short")) &&
              dio_decoder_allocate(in, width, height);
    if (ok && tjDecompress2(jpeg, in->data, in->size, (uint8_t *)in->image.pixels, width, 0, height,
                            TJPF_BGRA, TJFLAG_LIMITSCANS) != 0)
        ok = judge_failure(in, jpeg);
    tjDestroy(jpeg);
    if (ok && !in->is_raw)
        dio_image_orient(&in->image, orientation_of(in));
    return ok;
}

dio_bytes dio_image_encode_jpeg(dio_image image, int quality) {
    int subsampling = quality >= 90 ? TJSAMP_444 : TJSAMP_420;
    unsigned long size = tjBufSize(image.width, image.height, subsampling);
    uint8_t *data = dio_reallocate(NULL, size + 1, 1);
    tjhandle jpeg = tjInitCompress();
    tjCompress2(jpeg, (const uint8_t *)image.pixels, image.width, image.stride * (int)sizeof(dio_pixel),
                image.height, TJPF_BGRX, &data, &size, subsampling, quality,
                TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT);
    tjDestroy(jpeg);
    data[size] = 0;
    return (dio_bytes){dio_reallocate(data, size + 1, 1), size};
}
