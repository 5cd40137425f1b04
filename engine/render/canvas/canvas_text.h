/* canvas_text.h: text in any font, on the 2D layer. */
#pragma once
#include "asset/font/text_layout.h"
#include "render/canvas/canvas.h"

/* Draws a layout with its origin at a point, and turned anticlockwise about that. Returns the rows drawn on.
 */
dio_span dio_canvas_glyphs(dio_image canvas, dio_fonts *fonts, const dio_text_layout *layout, vec2s at,
                           float degrees, dio_pixel colour);
