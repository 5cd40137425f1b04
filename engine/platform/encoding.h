/* encoding.h: converting text between encodings, named as "UTF-8", "UTF-16" or "CP850". */
#pragma once
#include <stddef.h>

typedef struct dio_converter dio_converter;

/* NULL if the system lacks one of them; the other calls accept that. */
dio_converter *dio_converter_open(const char *from, const char *to);
void dio_converter_close(dio_converter *converter);
/* Writes at most 3 bytes for each at `*out`, which moves on. Returns how many it could not convert. */
size_t dio_convert(dio_converter *converter, const void *text, size_t size, char **out);
