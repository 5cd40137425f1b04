/* OpenEXR, by tinyexr. */
#include "image/decoder.h"
#include "platform/library.h"

#include <string.h>
#include <tinyexr.h>

#define EXR_FUNCTIONS(F)         \
    F(ParseEXRVersionFromMemory) \
    F(ParseEXRHeaderFromMemory)  \
    F(FreeEXRHeader) F(LoadEXRImageFromMemory) F(FreeEXRImage) F(SaveEXRImageToMemory) F(FreeEXRErrorMessage)
DIO_LIBRARY(tinyexr, DIO_SONAME(tinyexr), EXR_FUNCTIONS);

static bool fail(const dio_decoder *in, const char *detail) {
    char *cause = dio_format("it is damaged, cut short, or not compressed by ZIP, PIZ or RLE (%.*s)",
                             detail ? (int)strcspn(detail, "\n") : 0, detail ? detail : "");
    dio_decoder_fail(in, cause);
    free(cause);
    if (detail)
        tinyexr.FreeEXRErrorMessage(detail);
    return false;
}

/* The channel of that name, else the first of that name in a layer, else -1. */
static int find_channel(const EXRHeader *header, const char *name) {
    int found = -1;
    for (int i = 0; i < header->num_channels; i++) {
        const char *whole = header->channels[i].name, *dot = strrchr(whole, '.');
        if (strcmp(dot ? dot + 1 : whole, name) == 0 && (!dot || found < 0))
            found = i;
    }
    return found;
}

static bool choose_channels(const dio_decoder *in, EXRHeader *header, int chosen[3]) {
    static const char *const names[] = {"R", "G", "B"};
    for (int i = 0; i < header->num_channels; i++) {
        if (header->channels[i].x_sampling != 1 || header->channels[i].y_sampling != 1)
            return dio_decoder_fail(in, "its colour is subsampled; save it as RGB");
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF)
            header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
    }
    for (int c = 0; c < 3; c++) {
        chosen[c] = header->num_channels == 1 ? 0 : find_channel(header, names[c]);
        if (chosen[c] < 0)
            chosen[c] = find_channel(header, "Y");
        if (chosen[c] < 0 || header->pixel_types[chosen[c]] == TINYEXR_PIXELTYPE_UINT)
            return dio_decoder_fail(in, "it has no red, green and blue channels of floats");
    }
    return true;
}

static void copy_block(dio_float_image to, int64_t left, int64_t top, unsigned char *const *planes,
                       const int chosen[3], int width, int height) {
    if (left < 0 || top < 0)
        return;
    for (int64_t y = 0; y < DIO_MIN(height, to.height - top); y++)
        for (int64_t x = 0; x < DIO_MIN(width, to.width - left); x++)
            for (int c = 0; c < 3; c++)
                to.values[3 * ((top + y) * to.width + left + x) + c] =
                    ((const float *)planes[chosen[c]])[y * width + x];
}

static bool read_pixels(dio_decoder *in, EXRHeader *header) {
    const EXRBox2i box = header->data_window;
    int chosen[3] = {0};
    if (!choose_channels(in, header, chosen) ||
        !dio_decoder_allocate_floats(in, (int64_t)box.max_x - box.min_x + 1,
                                     (int64_t)box.max_y - box.min_y + 1))
        return false;
    int tile_width = header->tiled ? header->tile_size_x : 1,
        tile_height = header->tiled ? header->tile_size_y : 1;
    double values = ((double)in->floats.width + tile_width - 1) *
                    ((double)in->floats.height + tile_height - 1) * header->num_channels;
    if (tile_width < 1 || tile_height < 1 || values > 5.0 * DIO_MAX_FLOAT_PIXELS)
        return dio_decoder_fail(in, "it has too many channels for its size; save it as RGB");
    EXRImage image = {0};
    const char *detail = NULL;
    if (tinyexr.LoadEXRImageFromMemory(&image, header, in->data, in->size, &detail) != TINYEXR_SUCCESS)
        return fail(in, detail);
    if (image.images)
        copy_block(in->floats, 0, 0, image.images, chosen, image.width, image.height);
    for (const EXRTile *tile = image.tiles; tile && tile < image.tiles + image.num_tiles; tile++)
        copy_block(in->floats, (int64_t)tile->offset_x * tile_width, (int64_t)tile->offset_y * tile_height,
                   tile->images, chosen, tile_width, tile_height);
    tinyexr.FreeEXRImage(&image);
    return true;
}

bool dio_decode_exr(dio_decoder *in) {
    const char *detail = tinyexr_load();
    if (detail)
        return dio_decoder_fail(in, detail);
    EXRVersion version;
    if (tinyexr.ParseEXRVersionFromMemory(&version, in->data, in->size) != TINYEXR_SUCCESS)
        return dio_decoder_fail(in, "it is damaged or cut short");
    if (version.multipart || version.non_image)
        return dio_decoder_fail(in, "it is deep, or has several parts; save it as one RGB picture");
    EXRHeader header = {0};
    bool ok =
        tinyexr.ParseEXRHeaderFromMemory(&header, &version, in->data, in->size, &detail) == TINYEXR_SUCCESS
            ? read_pixels(in, &header)
            : fail(in, detail);
    tinyexr.FreeEXRHeader(&header);
    return ok;
}

bool dio_float_image_encode_exr(dio_float_image image, const char *name, dio_bytes *bytes,
                                dio_report *report) {
    const char *detail = tinyexr_load();
    if (detail)
        return dio_error(report, DIO_IN_FILE(name), "cannot write it: %s", detail);
    size_t count = (size_t)image.width * image.height;
    float *values = dio_reallocate(NULL, count * image.channels, sizeof(float));
    unsigned char *planes[4];
    EXRChannelInfo channels[4] = {0};
    int types[4];
    for (int i = 0; i < image.channels; i++) { /* the format lists channels by name: A, B, G, R */
        int c = image.channels - 1 - i;
        channels[i].name[0] = (image.channels == 1 ? "Y" : "RGBA")[c];
        types[i] = TINYEXR_PIXELTYPE_FLOAT;
        planes[i] = (unsigned char *)(values + i * count);
        for (size_t p = 0; p < count; p++)
            values[i * count + p] = image.values[p * image.channels + c];
    }
    const EXRHeader header = {.channels = channels,
                              .num_channels = image.channels,
                              .pixel_types = types,
                              .requested_pixel_types = types,
                              .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    const EXRImage planar = {
        .images = planes, .width = image.width, .height = image.height, .num_channels = image.channels};
    *bytes = (dio_bytes){0};
    bytes->size = tinyexr.SaveEXRImageToMemory(&planar, &header, &bytes->data, &detail);
    free(values);
    if (!bytes->size) {
        dio_error(report, DIO_IN_FILE(name), "cannot write it: %s", detail ? detail : "it cannot be encoded");
        tinyexr.FreeEXRErrorMessage(detail);
        return false;
    }
    bytes->data = dio_reallocate(bytes->data, bytes->size + 1, 1);
    bytes->data[bytes->size] = 0;
    return true;
}
