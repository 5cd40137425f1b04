/* text_layout.h: text as placed glyphs: a font for each letter, lines, both directions, and shaping. */
#pragma once
#include "asset/font/fonts.h"

enum { DIO_TEXT_SMALLEST = 1, DIO_TEXT_LARGEST = 16384, DIO_MAX_TEXT_BYTES = 1 << 22 };

typedef enum { DIO_ALIGN_LEFT, DIO_ALIGN_CENTRE, DIO_ALIGN_RIGHT } dio_alignment;

typedef struct dio_text_style {
    dio_font *font;      /* NULL: the built-in one, which has whole sizes only */
    float size;          /* the height of a line in pixels; clamped to the range above */
    dio_alignment align; /* which part of each line is at x = 0 */
    float width;         /* above 0: lines are broken to fit it, between words where possible */
} dio_text_style;

typedef struct dio_glyph {
    dio_font *font;
    uint32_t index;
    vec2s corner; /* as in dio_glyph_pose; the first line's top is at y = 0 */
} dio_glyph;

typedef struct dio_text_line {
    size_t first, end; /* characters */
} dio_text_line;

/* All zero is empty. */
typedef struct dio_text_layout {
    DIO_ARRAY(uint32_t) characters;
    DIO_ARRAY(dio_text_line) lines;
    DIO_ARRAY(dio_glyph) glyphs;
    float size;
    int width, height; /* of the lines; accents may stand out of it */
} dio_text_layout;

/* Replaces the layout with that of some UTF-8. A letter that no font has is a warning at `place`; a damaged
 * font is an error. The glyphs last as long as the fonts. */
bool dio_text_lay_out(dio_text_layout *layout, dio_fonts *fonts, dio_text_style style, const char *text,
                      dio_place place, dio_report *report);
void dio_text_layout_free(dio_text_layout *layout);
