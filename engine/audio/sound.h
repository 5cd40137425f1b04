/* sound.h: a recording, decoded and brought to the rate at which everything is mixed.
 *
 * Sounds are counted, and never change: making one gives the first reference. */
#pragma once
#include "base/report.h"

#include <math.h>
#include <stdint.h>

enum {
    DIO_SAMPLE_RATE = 48000,
    DIO_MIN_SAMPLE_RATE = 1000,
    DIO_MAX_SAMPLE_RATE = 768000,
    DIO_MAX_SOUND_SECONDS = 7200,
};

/* The sample that is nearest to a time. */
static inline int64_t dio_sample_at(double seconds) {
    return llround(seconds * DIO_SAMPLE_RATE);
}

/* Counts and positions are in samples of one channel. */
typedef struct dio_pcm {
    const float *values; /* left and right alternate; full scale is 1 */
    size_t count;
    int channels, rate;
} dio_pcm;

typedef struct dio_sound {
    double seconds;
    int channels; /* 1 or 2 */
    /* Resampling spreads a sound a little past each end. Those margins are kept, since a loop is seamless
     * only if its laps overlap by them. The values run from -margin up to count + margin. */
    const float *values;
    int64_t count, margin;
    float *memory;
    int references;
} dio_sound;

/* Whether a sound of this shape is allowed, and fits in the budget in use. The values are not read. */
bool dio_sound_check(dio_pcm shape, dio_place place, dio_report *report);
/* NULL after an error. */
dio_sound *dio_sound_create(dio_pcm pcm, dio_place place, dio_report *report);
/* WAV, Ogg, FLAC or MP3, told apart by content. `name` is for messages. NULL after an error. */
dio_sound *dio_sound_decode(const void *data, size_t size, const char *name, dio_report *report);

dio_sound *dio_sound_retain(dio_sound *sound);
/* Accepts NULL. */
void dio_sound_release(dio_sound *sound);
