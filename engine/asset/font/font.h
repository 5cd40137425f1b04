/* font.h: a font file, read by FreeType and shaped by HarfBuzz. One thread at a time uses each.
 *
 * All fonts are set alike in a line, so that they can be mixed. NULL stands for the built-in font, whose
 * glyphs are numbered as their characters. */
#pragma once
#include "asset/font/mask.h"
#include "files/files.h"

typedef struct dio_font dio_font;

/* Whether its ending is that of a font file. */
bool dio_is_font_name(const char *path);

/* TrueType, OpenType, WOFF or Type 1; of a collection, the first. NULL after reporting why not. */
dio_font *dio_font_read(dio_files *files, const dio_file *file, dio_report *report);
void dio_font_destroy(dio_font *font);

/* Whether it has every one of the characters that is meant to be seen. */
bool dio_font_has(const dio_font *font, const uint32_t *characters, size_t count);
/* Controls, joiners and the like, which no font need have. */
bool dio_character_is_invisible(uint32_t character);

/* Characters `first` to `end` - 1 of a paragraph, which are of one script and direction. */
typedef struct dio_text_run {
    const uint32_t *paragraph;
    size_t length, first, end;
    uint32_t script; /* as dio_character_script gives it */
    bool is_right_to_left;
} dio_text_run;

/* 0 for a character that many scripts share. Call it only once some font has been read. */
uint32_t dio_character_script(uint32_t character);

typedef struct dio_shaped_glyph {
    uint32_t index;
    size_t character; /* the first in the paragraph that it stands for */
    vec2s offset;     /* y is down */
    float advance;
} dio_shaped_glyph;

typedef DIO_ARRAY(dio_shaped_glyph) dio_shaped_glyphs;

/* Appends the run's glyphs from left to right, in pixels for a line height of `size`. Fails if one is
 * damaged. Not for the built-in font. */
bool dio_font_shape(dio_font *font, dio_text_run run, float size, dio_shaped_glyphs *glyphs,
                    dio_report *report);

dio_mask dio_font_draw(dio_font *font, uint32_t glyph, dio_glyph_pose pose, dio_area clip);
