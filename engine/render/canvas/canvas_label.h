/* canvas_label.h: what labels and dimensions are made of.
 *
 * A sprite is a premultiplied picture with a clear pixel all round it. Release its pixels with free(). */
#pragma once
#include "render/canvas/canvas_text.h"

/* The height of a label's line that suits a picture. */
static inline float dio_label_size(int width, int height) {
    return fmaxf(roundf(fminf((float)height, 0.75f * (float)width) / 32), 15);
}

/* Text, laid out about its centre, on a rounded rectangle. */
dio_image dio_sprite_plate(dio_fonts *fonts, const dio_text_layout *layout, dio_pixel colour,
                           dio_pixel background);
/* A stem that rises from a dot, which is at the middle of the square at the sprite's foot. */
dio_image dio_sprite_pin(float size, dio_pixel colour);

/* Draws it with its top left at a point between pixels, so that it can move smoothly. */
void dio_canvas_sprite(dio_image canvas, dio_image sprite, vec2s at, float opacity);

/* A line with an architect's tick at each end, to go with text of this size. */
void dio_canvas_dimension(dio_image canvas, vec2s from, vec2s to, float size, dio_pixel colour);
