/* fonts.h: the installed fonts that are regular and upright, in outlines of one colour. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Both last as long as the process. */
typedef struct dio_installed_font {
    const char *path;
    const void *characters;
} dio_installed_font;

/* In no particular order. Call it once. */
void dio_installed_fonts(void (*visit)(dio_installed_font font));
bool dio_installed_font_has(dio_installed_font font, uint32_t character);
