/* system_fonts.h: the regular, upright fonts that are installed. Any thread. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Which of two fonts is tried first, as strcmp would say. It goes by the files' names alone, and not by the
 * user's settings or language, so it is the same on every run and for a pack's copies. */
int dio_font_order(const char *path, const char *other);

/* They are numbered in that order. The first call loads the list, which then never changes. */
size_t dio_system_font_count(void);
const char *dio_system_font_path(size_t index);
bool dio_system_font_has(size_t index, uint32_t character);
