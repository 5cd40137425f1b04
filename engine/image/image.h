/* image.h: pictures to and from the bytes of their files.
 *
 * Decoding and encoding may run on several threads at once, each with its own report. */
#pragma once
#include "base/colour.h"
#include "base/pool.h"
#include "files/files.h"

/* PNG, JPEG, WebP, TGA, PCX, BMP or PPM, told apart by content, as a viewer would show it: turned as
 * its EXIF orientation says, and with a PNG's gamma applied. `name` is for messages.
 * The size is checked against DIO_MAX_IMAGE_SIDE before anything is decoded.
 * Alpha is straight, stride equals width, and the caller frees image->pixels. */
bool dio_image_decode(const void *data, size_t size, const char *name, dio_image *image, dio_report *report);
/* The same, but the pixels as they are stored, with no orientation or gamma: as glTF requires. */
bool dio_image_decode_raw(const void *data, size_t size, const char *name, dio_image *image,
                          dio_report *report);
/* Reads, then decodes. */
bool dio_image_read(dio_files *files, const dio_file *file, dio_image *image, dio_report *report);

/* The same bytes with or without a pool, which may be NULL. */
dio_bytes dio_image_encode_png(dio_image image, bool with_alpha, dio_pool *pool);
dio_bytes dio_image_encode_ppm(dio_image image);
/* `quality` is from 1 to 100. From 90 up, colour is kept at full resolution. */
dio_bytes dio_image_encode_jpeg(dio_image image, int quality);

/* ---- Linear light, with no upper limit ---- */

enum { DIO_MAX_FLOAT_PIXELS = 16384 * 8192 };

typedef struct dio_float_image {
    float *values; /* top row first, with no gaps */
    int width, height;
    int channels; /* 1: grey; 3: red, green, blue; 4: those and alpha */
} dio_float_image;

/* Radiance HDR, OpenEXR or PFM; or any picture above, taken as sRGB. The result has 3 channels, whose
 * values are finite and not negative. The caller frees image->values. */
bool dio_float_image_decode(const void *data, size_t size, const char *name, dio_float_image *image,
                            dio_report *report);
bool dio_float_image_read(dio_files *files, const dio_file *file, dio_float_image *image, dio_report *report);

/* Leaves out alpha. */
dio_bytes dio_float_image_encode_pfm(dio_float_image image);
/* Full floats, compressed without loss. A failure is reported against `name`. */
bool dio_float_image_encode_exr(dio_float_image image, const char *name, dio_bytes *bytes,
                                dio_report *report);
