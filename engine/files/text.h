/* text.h: the one place where the bytes of a text file become text. */
#pragma once
#include "files/files.h"

/* Returns UTF-8 with no byte-order mark, no zero byte before the last, and \n ending each line,
 * so that line numbers are those of the user's editor. A byte-order mark selects UTF-16; a byte
 * that is not part of valid UTF-8 is Latin-1. Takes over bytes.data; the caller frees the result.
 * Binary data gives NULL and an error against `name`. `length` may be NULL. */
char *dio_text_decode(dio_bytes bytes, const char *name, size_t *length, dio_report *report);

/* What that makes of these bytes within a line, to free. */
char *dio_text_from_bytes(const char *bytes);
bool dio_text_is_utf8(const char *text);
bool dio_text_is_ascii(const char *text);
