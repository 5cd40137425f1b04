/* canvas.h: the 2D layer. Pixels, lines, rectangles, images and text, blended onto a picture.
 *
 * The picture holds premultiplied alpha, as any opaque one does. The colours and source images
 * given have straight alpha. (0, 0) is the top left pixel; any coordinates will do, since
 * everything is clipped to the picture. */
#pragma once
#include "base/area.h"
#include "base/colour.h"

#include <stdbool.h>
#include <stddef.h>

enum { DIO_TEXT_USUAL = 16 }; /* text sizes are line heights in pixels */

static inline dio_pixel *dio_canvas_row(dio_image canvas, int y) {
    return canvas.pixels + (size_t)y * (size_t)canvas.stride;
}

/* A clear picture whose rows start on 64 bytes. Release its pixels with free(). */
dio_image dio_canvas_create(int width, int height);
/* Replaces a canvas of any other size, or one that is all zero, with a new one. Returns whether it did. */
bool dio_canvas_resize(dio_image *canvas, int width, int height);
/* Replaces every pixel, without blending. */
void dio_canvas_clear(dio_image canvas, dio_pixel colour);

void dio_canvas_pixel(dio_image canvas, int x, int y, dio_pixel colour);
/* One pixel wide, with both ends drawn. */
void dio_canvas_line(dio_image canvas, int x0, int y0, int x1, int y1, dio_pixel colour);
/* Smooth, with round ends. The first pixel's centre is (0.5, 0.5). */
void dio_canvas_stroke(dio_image canvas, vec2s from, vec2s to, float width, dio_pixel colour);
void dio_canvas_fill(dio_image canvas, dio_area rect, dio_pixel colour);
/* The outermost pixels of the rectangle. */
void dio_canvas_outline(dio_image canvas, dio_area rect, dio_pixel colour);
/* Stretches `source` over the rectangle and multiplies it by `tint`. Whole-number enlargements
 * keep hard pixel edges; other sizes are filtered. */
void dio_canvas_image(dio_image canvas, dio_area rect, dio_image source, dio_pixel tint);
/* Blends rows `top` to `bottom` - 1 of a premultiplied layer that is the size of the canvas. */
void dio_canvas_layer(dio_image canvas, dio_image layer, int top, int bottom);
/* Moves each pixel some of the way to that of a picture of the same size. */
void dio_canvas_mix(dio_image canvas, dio_image other, float share);

/* For the program's own messages: UTF-8 in the built-in fixed-width font, and the system's for what that
 * lacks, with its top left at (x, y). It may have several lines. */
void dio_canvas_text(dio_image canvas, int x, int y, int size, dio_pixel colour, const char *text);
/* The rectangle that the text would fill if drawn at (0, 0). */
dio_area dio_text_measure(const char *text, int size);
/* A copy, for the caller to free, with lines broken (at spaces where possible) to fit `width` pixels. */
char *dio_text_wrap(const char *text, int size, int width);
