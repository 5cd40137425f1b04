/* From a soundtrack to samples. Each is worked out from its own number, so stretches join exactly. */
#include "audio/soundtrack.h"

#include <string.h>

enum {
    STOPPING_SAMPLES = DIO_SAMPLE_RATE / 500
}; /* a voice that is stopped fades over these, not to click */

/* From first up to, but not including, end. */
typedef struct stretch {
    int64_t first, end;
} stretch;

static stretch overlap(stretch a, int64_t first, int64_t end) {
    return (stretch){DIO_MAX(a.first, first), DIO_MIN(a.end, end)};
}

typedef struct mixing {
    const dio_voice *voice;
    float *stereo;
    int64_t first;     /* the sample at `stereo` */
    int64_t lap_start; /* the sample at which the sound's own first lies */
} mixing;

static void add_between(const mixing *m, stretch part, dio_level from, dio_level to) {
    const dio_voice *voice = m->voice;
    int channels = voice->sound->channels;
    float span = (float)(to.sample - from.sample), left_slope = (to.left - from.left) / span,
          right_slope = (to.right - from.right) / span;
    float crossing = dio_node_is_none(voice->node) ? 0 : 0.5f; /* what has a place is mono */
    int64_t fade_start = voice->was_stopped ? voice->end - STOPPING_SAMPLES : INT64_MAX;
    for (int64_t sample = part.first; sample < part.end; sample++) {
        const float *in = voice->sound->values + (sample - m->lap_start) * channels;
        float *out = m->stereo + 2 * (sample - m->first);
        float along = (float)(sample - from.sample), crossed = (in[channels - 1] - in[0]) * crossing;
        float fade = sample < fade_start ? 1 : (float)(voice->end - sample) / STOPPING_SAMPLES;
        out[0] += (in[0] + crossed) * (from.left + left_slope * along) * fade;
        out[1] += (in[channels - 1] - crossed) * (from.right + right_slope * along) * fade;
    }
}

/* The last that is not after the sample, or else the first. */
static size_t level_before(const dio_voice *voice, int64_t sample) {
    size_t low = 0, high = voice->levels.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(voice->levels.items[middle].sample <= sample ? &low : &high) = middle;
    }
    return low;
}

static void add_lap(const mixing *m, stretch part) {
    const dio_level *levels = m->voice->levels.items;
    size_t count = m->voice->levels.count;
    for (size_t i = level_before(m->voice, part.first); i < count && levels[i].sample < part.end; i++) {
        dio_level from = levels[i],
                  to = i + 1 < count ? levels[i + 1] : (dio_level){INT64_MAX, from.left, from.right};
        if (from.left || from.right || to.left || to.right)
            add_between(m, overlap(part, from.sample, to.sample), from, to);
    }
}

static void add_voice(mixing m, stretch part) {
    const dio_voice *voice = m.voice;
    const dio_sound *sound = voice->sound;
    double passed = (double)(part.first - sound->margin - 1 - voice->start) / DIO_SAMPLE_RATE;
    for (int64_t lap = DIO_MAX((int64_t)(passed / sound->seconds), 0); lap == 0 || voice->loops; lap++) {
        m.lap_start = voice->start + dio_sample_at((double)lap * sound->seconds);
        if (m.lap_start - sound->margin >= part.end)
            break;
        add_lap(&m, overlap(part, m.lap_start - sound->margin, m.lap_start + sound->count + sound->margin));
    }
}

void dio_soundtrack_mix(const dio_soundtrack *track, int64_t first, size_t count, float *stereo) {
    memset(stereo, 0, 2 * count * sizeof *stereo);
    DIO_EACH (voice, track->voices) {
        stretch part = overlap((stretch){first, first + (int64_t)count}, (*voice)->start, (*voice)->end);
        if (part.first < part.end)
            add_voice((mixing){*voice, stereo, first, 0}, part);
    }
}
