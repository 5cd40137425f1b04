/* text_outline.h: text as polygons, for making it solid. */
#pragma once
#include "base/math.h"
#include "files/files.h"

enum { DIO_MAX_OUTLINED_GLYPHS = 2000 };

/* A simple polygon. An outer one runs anticlockwise, and is followed by its holes, which run clockwise. */
typedef struct dio_contour {
    size_t first, count; /* points */
    bool is_hole;
} dio_contour;

/* Those of one letter never cross, but those of different letters may overlap, as where Arabic joins. */
typedef struct dio_text_outline {
    DIO_ARRAY(vec2s) points;
    DIO_ARRAY(dio_contour) contours;
} dio_text_outline;

/* A capital is 1 tall, y is up from the first baseline, and each line is centred on x = 0. `font` is NULL for
 * the built-in one. Free the outline whether this fails or not. */
bool dio_text_outline_make(dio_files *files, const dio_file *font, const char *text, dio_place place,
                           dio_report *report, dio_text_outline *outline);
void dio_text_outline_free(dio_text_outline *outline);
