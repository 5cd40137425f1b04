/* yuv.h: pictures as video holds them: 8-bit 4:2:0 planes in the limited range, 16 to 235.
 *
 * Each chroma sample is the mean of four pixels, and so lies at their centre. */
#pragma once
#include "base/colour.h"
#include "base/pool.h"

/* A format must name one of the last two. */
typedef enum { DIO_YUV_AUTO, DIO_YUV_BT601, DIO_YUV_BT709 } dio_yuv_matrix;

typedef struct dio_yuv_format {
    int width, height; /* the picture's; or one more if that is odd, repeating its last column or row */
    dio_yuv_matrix matrix;
} dio_yuv_format;

size_t dio_yuv_bytes(dio_yuv_format format);
/* Writes the Y, U and V planes one after another. The pool may be NULL. */
void dio_yuv_convert(dio_image picture, dio_yuv_format format, uint8_t *planes, dio_pool *pool);
