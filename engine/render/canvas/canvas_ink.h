/* canvas_ink.h: the pixel arithmetic and clipping that the 2D layer's shapes, images and text share. */
#pragma once
#include "render/canvas/canvas.h"

/* Pixels to a cache line. Loops of this fixed length are what lets the compiler use vectors. */
enum { INK_BLOCK = 16 };

/* Multiplies all four channels by share / 255, rounding to nearest, two channels at a time. */
static inline dio_pixel ink_scale(dio_pixel pixel, uint32_t share) {
    uint32_t even = (pixel & 0x00ff00ffu) * share + 0x00800080u;
    uint32_t odd = (pixel >> 8 & 0x00ff00ffu) * share + 0x00800080u;
    even = (even + (even >> 8 & 0x00ff00ffu)) >> 8;
    odd += odd >> 8 & 0x00ff00ffu;
    return (even & 0x00ff00ffu) | (odd & 0xff00ff00u);
}

/* Ink is a premultiplied colour. */
static inline dio_pixel ink_from(dio_pixel colour) {
    return ink_scale(colour | DIO_BLACK, colour >> 24);
}

static inline dio_pixel ink_over(dio_pixel ink, dio_pixel under) {
    return ink + ink_scale(under, 255 - (ink >> 24));
}

void dio_ink_blend_row(dio_pixel *pixels, const dio_pixel *inks, int count);

/* The part of a rectangle that is on the canvas. Its width and height are 0 if none is. */
static inline dio_area ink_clip(dio_image canvas, int64_t x, int64_t y, int64_t width, int64_t height) {
    int64_t left = DIO_MAX(x, 0), right = DIO_MIN(x + width, canvas.width);
    int64_t top = DIO_MAX(y, 0), bottom = DIO_MIN(y + height, canvas.height);
    if (left >= right || top >= bottom)
        return (dio_area){0};
    return (dio_area){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}
