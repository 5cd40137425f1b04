/* Telling a picture's format from its content. */
#include "image/decoder.h"

#include <string.h>

typedef struct format {
    const char *name, *signature;
    bool (*decode)(dio_decoder *);
    bool is_float;
} format;

static const format formats[] = {
    {"PNG", "\x89PNG", dio_decode_png, false}, {"JPEG", "\xff\xd8", dio_decode_jpeg, false},
    {"WebP", "RIFF", dio_decode_webp, false},  {"BMP", "BM", dio_decode_bmp, false},
    {"PPM", "P6", dio_decode_ppm, false},      {"PGM", "P5", dio_decode_ppm, false},
    {"PCX", "\x0a", dio_decode_pcx, false},    {"HDR", "#?", dio_decode_hdr, true},
    {"EXR", "v/1\1", dio_decode_exr, true},    {"PFM", "PF", dio_decode_pfm, true},
    {"PFM", "Pf", dio_decode_pfm, true},
};

/* TGA has no signature, but its header has few legal values. */
static bool is_tga(const dio_decoder *in) {
    uint32_t first = dio_decoder_number(in, 0, 1), has_map = dio_decoder_number(in, 1, 1);
    uint32_t type = dio_decoder_number(in, 2, 1), depth = dio_decoder_number(in, 16, 1);
    /* A TGA may begin with PCX's one byte of signature; a PCX's third byte is 1, as few TGAs' is. */
    bool is_pcx = first == 0x0a && has_map != 1 && type == 1;
    type &= ~8u;
    return !is_pcx && has_map <= 1 && type >= 1 && type <= 3 && depth && depth <= 32 &&
           (depth % 8 == 0 || depth == 15);
}

static const format *format_of(const dio_decoder *in) {
    static const format tga = {"TGA", "", dio_decode_tga, false};
    if (is_tga(in))
        return &tga;
    for (size_t i = 0; i < DIO_COUNT(formats); i++) {
        size_t length = strlen(formats[i].signature);
        if (in->size >= length && memcmp(in->data, formats[i].signature, length) == 0)
            return &formats[i];
    }
    return NULL;
}

/* A failure leaves nothing to free. */
static bool decode(dio_decoder *in, bool takes_floats) {
    const format *found = format_of(in);
    if (!found)
        return dio_error(in->report, in->place, "this is not a TGA, PCX, BMP, PNG, JPEG, WebP%s picture",
                         takes_floats ? ", PPM, HDR, EXR or PFM" : " or PPM");
    if (found->is_float && !takes_floats)
        return dio_error(in->report, in->place,
                         "an %s picture can only be an environment; save it as a PNG for this use",
                         strcmp(found->name, "EXR") == 0 ? "EXR" : "HDR");
    in->format = found->name;
    if (found->decode(in))
        return true;
    free(in->image.pixels);
    free(in->floats.values);
    in->image = (dio_image){0};
    in->floats = (dio_float_image){0};
    return false;
}

static bool decode_pixels(dio_decoder in, dio_image *image) {
    bool ok = decode(&in, false);
    *image = in.image;
    return ok;
}

bool dio_image_decode(const void *data, size_t size, const char *name, dio_image *image, dio_report *report) {
    return decode_pixels((dio_decoder){data, size, .place = DIO_IN_FILE(name), .report = report}, image);
}

bool dio_image_decode_raw(const void *data, size_t size, const char *name, dio_image *image,
                          dio_report *report) {
    return decode_pixels(
        (dio_decoder){data, size, .is_raw = true, .place = DIO_IN_FILE(name), .report = report}, image);
}

bool dio_image_read(dio_files *files, const dio_file *file, dio_image *image, dio_report *report) {
    dio_bytes bytes;
    bool ok = dio_files_read(files, file, &bytes, report) &&
              dio_image_decode(bytes.data, bytes.size, file->name, image, report);
    free(bytes.data);
    return ok;
}

static bool convert_to_linear(dio_decoder *in) {
    if (!dio_decoder_allocate_floats(in, in->image.width, in->image.height))
        return false;
    float linear[256];
    for (int i = 0; i < 256; i++) {
        double level = i / 255.0;
        linear[i] = (float)(level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    float *out = in->floats.values;
    for (size_t i = 0; i < (size_t)in->image.width * in->image.height; i++)
        for (int shift = 16; shift >= 0; shift -= 8)
            *out++ = linear[in->image.pixels[i] >> shift & 255];
    return true;
}

/* A sun that overflowed a half float is stored as infinity. */
static void make_finite(dio_float_image image) {
    const float largest_half = 65504;
    for (size_t i = 0; i < (size_t)image.channels * image.width * image.height; i++) {
        float value = image.values[i];
        image.values[i] = value == INFINITY ? largest_half : value > 0 ? value : 0;
    }
}

bool dio_float_image_decode(const void *data, size_t size, const char *name, dio_float_image *image,
                            dio_report *report) {
    dio_decoder in = {data, size, .place = DIO_IN_FILE(name), .report = report};
    bool ok = decode(&in, true);
    if (in.image.pixels)
        ok = convert_to_linear(&in);
    else
        make_finite(in.floats);
    free(in.image.pixels);
    *image = in.floats;
    return ok;
}

bool dio_float_image_read(dio_files *files, const dio_file *file, dio_float_image *image,
                          dio_report *report) {
    dio_bytes bytes;
    bool ok = dio_files_read(files, file, &bytes, report) &&
              dio_float_image_decode(bytes.data, bytes.size, file->name, image, report);
    free(bytes.data);
    return ok;
}
