/* font.h: the built-in font, a fixed-width face drawn with a round pen, so it scales to any size.
 *
 * It has ASCII, the accented letters of Latin-1 and a few signs. Anything else shows as a box. */
#pragma once
#include "base/math.h"

#include <stddef.h>

/* The width of every character's cell, for a line height of `size` pixels. */
int dio_font_advance(int size);

/* Fills a cell of advance x size bytes with the share of each pixel that the character covers. */
void dio_font_draw(uint32_t character, int size, uint8_t *coverage);
