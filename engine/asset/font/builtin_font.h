/* builtin_font.h: a fixed-width face drawn with a round pen, which needs no file and no library.
 *
 * It has the Latin letters of Europe's languages and a few signs. Anything else shows as a box. */
#pragma once
#include "asset/font/mask.h"

bool dio_builtin_font_has(uint32_t character);
/* The width of every character's cell, for a line height of `size` pixels. */
int dio_builtin_font_advance(int size);
dio_mask dio_builtin_font_draw(uint32_t character, dio_glyph_pose pose, dio_area clip);
