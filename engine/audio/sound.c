#include "audio/sound.h"

#include "base/budget.h"
#include "base/math.h"
#include "platform/library.h"

#include <soxr.h>
#include <string.h>

#define SOXR_FUNCTIONS(F) F(soxr_create) F(soxr_process) F(soxr_delete)
DIO_LIBRARY(resampler, DIO_SONAME(soxr), SOXR_FUNCTIONS);

enum { MARGIN = 512, BLOCK = 16384 };

static double seconds_of(dio_pcm pcm) {
    return (double)pcm.count / pcm.rate;
}

bool dio_sound_check(dio_pcm shape, dio_place place, dio_report *report) {
    if (shape.channels > 2)
        return dio_error(report, place, "the sound has %d channels; save it as mono or stereo",
                         shape.channels);
    if (shape.rate < DIO_MIN_SAMPLE_RATE || shape.rate > DIO_MAX_SAMPLE_RATE)
        return dio_error(report, place, "the sound has %d samples a second, which is not from %d to %d",
                         shape.rate, DIO_MIN_SAMPLE_RATE, DIO_MAX_SAMPLE_RATE);
    if (shape.count == 0)
        return dio_error(report, place, "the sound has no samples");
    if (seconds_of(shape) > DIO_MAX_SOUND_SECONDS)
        return dio_error(report, place, "the sound is longer than the limit of %d s", DIO_MAX_SOUND_SECONDS);
    size_t most = DIO_MAX(shape.count, (size_t)dio_sample_at(seconds_of(shape)));
    return dio_budget_check(most * (size_t)shape.channels * sizeof(float), place, report);
}

/* The shortest silence that holds the margin and is a whole number of samples at both rates. */
static size_t padding_at(int rate) {
    size_t padding = (size_t)MARGIN * (size_t)rate / DIO_SAMPLE_RATE + 1;
    while (padding * DIO_SAMPLE_RATE % (size_t)rate)
        padding++;
    return padding;
}

/* NULL, or why it failed. */
static const char *resample(dio_pcm pcm, dio_sound *sound) {
    const char *failure = resampler_load();
    if (failure)
        return failure;
    size_t channels = (size_t)pcm.channels, padding = padding_at(pcm.rate),
           new_padding = padding * DIO_SAMPLE_RATE / (size_t)pcm.rate;
    size_t count = pcm.count + 2 * padding, new_count = (size_t)sound->count + 2 * new_padding;
    float *padded = DIO_NEW(float, count *channels);
    memcpy(padded + padding * channels, pcm.values, pcm.count * channels * sizeof(float));
    sound->memory = DIO_NEW(float, new_count *channels);
    sound->values = sound->memory + new_padding * channels;
    sound->margin = MARGIN;
    soxr_t stream =
        resampler.soxr_create(pcm.rate, DIO_SAMPLE_RATE, (unsigned)channels, &failure, NULL, NULL, NULL);
    /* In blocks: soxr grows its buffers in small steps, which is slow wherever realloc copies. */
    for (size_t read = 0, written = 0; !failure && written < new_count;) {
        size_t taken = 0, made = 0;
        failure = resampler.soxr_process(stream, read < count ? padded + read * channels : NULL, count - read,
                                         &taken, sound->memory + written * channels,
                                         DIO_MIN(new_count - written, (size_t)BLOCK), &made);
        if (!taken && !made)
            break;
        read += taken;
        written += made;
    }
    resampler.soxr_delete(stream);
    free(padded);
    return failure;
}

static bool check_values(dio_pcm pcm, dio_place place, dio_report *report) {
    const float loudest = 1e6f; /* so that no mix overflows */
    for (size_t i = 0; i < pcm.count * (size_t)pcm.channels; i++)
        if (!(fabsf(pcm.values[i]) <= loudest))
            return dio_error(report, place, "sample %zu of the sound is %g, where full scale is 1",
                             i / (size_t)pcm.channels + 1, pcm.values[i]);
    return true;
}

dio_sound *dio_sound_create(dio_pcm pcm, dio_place place, dio_report *report) {
    if (!dio_sound_check(pcm, place, report) || !check_values(pcm, place, report))
        return NULL;
    dio_sound sound = {
        .seconds = fmax(seconds_of(pcm), 1.0 / DIO_SAMPLE_RATE), .channels = pcm.channels, .references = 1};
    sound.count = dio_sample_at(sound.seconds);
    const char *failure = NULL;
    if (pcm.rate == DIO_SAMPLE_RATE)
        sound.values = sound.memory =
            dio_duplicate(pcm.values, pcm.count * (size_t)pcm.channels * sizeof(float));
    else
        failure = resample(pcm, &sound);
    if (!failure)
        return dio_duplicate(&sound, sizeof sound);
    free(sound.memory);
    dio_error(report, place, "cannot resample the sound: %s", failure);
    return NULL;
}

dio_sound *dio_sound_retain(dio_sound *sound) {
    sound->references++;
    return sound;
}

void dio_sound_release(dio_sound *sound) {
    if (!sound || --sound->references)
        return;
    free(sound->memory);
    free(sound);
}
