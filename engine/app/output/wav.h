/* wav.h: a stretch of a soundtrack, as a 16-bit stereo WAV file. */
#pragma once
#include "audio/soundtrack.h"

typedef struct dio_excerpt {
    const dio_soundtrack *track;
    int64_t first, end; /* in samples */
} dio_excerpt;

/* Stops early if the stream fails. If the sound was too loud to fit, prints a note about `name`. */
void dio_wav_write(dio_excerpt excerpt, FILE *stream, const char *name);
bool dio_wav_save(dio_excerpt excerpt, const char *path, dio_report *report);
