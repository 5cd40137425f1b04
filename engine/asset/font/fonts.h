/* fonts.h: the fonts that one user of text has opened, and those that stand in for letters which they lack.
 *
 * Stand-ins come from the project's DIO_FALLBACK_FOLDER, and then from the system. All are read through
 * dio_files, which is how a pack learns what to carry. One thread at a time. */
#pragma once
#include "asset/font/font.h"

#define DIO_FALLBACK_FOLDER "fonts/fallback"

typedef struct dio_fonts dio_fonts;

/* Reads nothing yet. The files must outlive it. */
dio_fonts *dio_fonts_create(dio_files *files);
/* Accepts NULL. */
void dio_fonts_destroy(dio_fonts *fonts);

/* Reads it the first time. NULL after reporting why not. */
dio_font *dio_fonts_open(dio_fonts *fonts, const dio_file *file, dio_report *report);
/* The first stand-in that has all the characters, or NULL. A damaged one in the project is an error. */
dio_font *dio_fonts_fallback(dio_fonts *fonts, const uint32_t *characters, size_t count, dio_report *report);
/* The proportional font of labels and titles, or NULL if there is none but the built-in one. */
dio_font *dio_fonts_sans(dio_fonts *fonts, dio_report *report);
/* Warns that no font has a character, once for each. */
void dio_fonts_warn_of(dio_fonts *fonts, uint32_t character, dio_place place, dio_report *report);

/* An upright glyph whose corner is some quarters of a pixel from (0, 0). It lasts until the next call. */
const dio_mask *dio_fonts_mask(dio_fonts *fonts, dio_font *font, uint32_t glyph, float size, int quarters_x,
                               int quarters_y);
