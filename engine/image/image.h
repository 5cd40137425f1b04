/* image.h: pictures to and from the bytes of their files.
 *
 * Decoding and encoding may run on several threads at once, each with its own report. */
#pragma once
#include "base/colour.h"
#include "base/pool.h"
#include "files/files.h"

/* TGA, PCX, BMP, PNG, JPEG or PPM, told apart by content. `name` is for messages.
 * The size is checked against DIO_MAX_IMAGE_SIDE before anything is decoded.
 * Alpha is straight, stride equals width, and the caller frees image->pixels. */
bool dio_image_decode(const void *data, size_t size, const char *name, dio_image *image, dio_report *report);
/* Reads, then decodes. */
bool dio_image_read(dio_files *files, const dio_file *file, dio_image *image, dio_report *report);

/* The same bytes with or without a pool, which may be NULL. */
dio_bytes dio_image_encode_png(dio_image image, bool with_alpha, dio_pool *pool);
dio_bytes dio_image_encode_ppm(dio_image image);
