/* Sound files, through libsndfile. */
#include "audio/sound.h"
#include "base/math.h"
#include "platform/libc.h"
#include "platform/library.h"

#include <sndfile.h>
#include <string.h>

#define SNDFILE_FUNCTIONS(F) F(sf_open_virtual) F(sf_readf_float) F(sf_command) F(sf_error) F(sf_close)
DIO_LIBRARY(sndfile, DIO_SONAME(sndfile), SNDFILE_FUNCTIONS);

enum { SAMPLES_PER_READ = 1 << 16 };

typedef struct source {
    const char *data;
    sf_count_t size, at;
} source;

static sf_count_t length_of(void *from) {
    return ((source *)from)->size;
}

static sf_count_t position_in(void *from) {
    return ((source *)from)->at;
}

static sf_count_t seek_in(sf_count_t offset, int whence, void *context) {
    source *from = context;
    sf_count_t base = whence == SEEK_CUR ? from->at : whence == SEEK_END ? from->size : 0;
    return from->at = base + DIO_CLAMP(offset, -base, from->size - base);
}

static sf_count_t read_from(void *to, sf_count_t count, void *context) {
    source *from = context;
    count = DIO_MIN(count, from->size - from->at);
    memcpy(to, from->data + from->at, (size_t)count);
    from->at += count;
    return count;
}

/* libsndfile reads what there is of a WAV or Ogg file that was cut short, and says so only in its log. */
static bool log_tells_of_loss(SNDFILE *file, bool knows_length) {
    const long long unknown_length = 0x7fff0000; /* or more, from a program that wrote to a pipe */
    char log[16384] = "";
    sndfile.sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    const char *line = strstr(log, "\ndata : ");
    char *rest = NULL;
    long long stated = line ? strtoll(line + strlen("\ndata : "), &rest, 10) : 0;
    return (rest && stated < unknown_length && strncmp(rest, " (should be", strlen(" (should be")) == 0) ||
           strstr(log, "end-of-stream bit") || (!knows_length && strstr(log, "without an End-Of-Stream"));
}

/* The length of an MP3 is only a guess, unless it has one of these headers. */
static bool states_length(const SF_INFO *info, const source *from) {
    return (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG ||
           dio_memmem(from->data, (size_t)from->size, "\0Xing\0", 6) ||
           dio_memmem(from->data, (size_t)from->size, "\0Info\0", 6);
}

static dio_sound *read_samples(SNDFILE *file, const SF_INFO *info, const source *from, dio_place place,
                               dio_report *report) {
    bool knows_length = info->frames != SF_COUNT_MAX;
    dio_pcm pcm = {NULL, knows_length ? (size_t)info->frames : 1, info->channels, info->samplerate};
    DIO_ARRAY(float) values = {0};
    bool is_allowed = dio_sound_check(pcm, place, report);
    pcm.count = 0;
    for (sf_count_t got = 1; is_allowed && got > 0 && !sndfile.sf_error(file);) {
        DIO_RESERVE(values, (pcm.count + SAMPLES_PER_READ) * (size_t)pcm.channels);
        got = sndfile.sf_readf_float(file, values.items + pcm.count * (size_t)pcm.channels, SAMPLES_PER_READ);
        pcm.count += (size_t)got;
        is_allowed = !got || dio_sound_check(pcm, place, report);
    }
    pcm.values = values.items;
    bool is_short = knows_length && (sf_count_t)pcm.count < info->frames && states_length(info, from);
    dio_sound *sound = NULL;
    if (is_allowed && (is_short || sndfile.sf_error(file) || log_tells_of_loss(file, knows_length)))
        dio_error(report, place, "the sound is damaged or cut short: only %.3g s of it can be read",
                  (double)pcm.count / pcm.rate);
    else if (is_allowed)
        sound = dio_sound_create(pcm, place, report);
    DIO_FREE(values);
    return sound;
}

dio_sound *dio_sound_decode(const void *data, size_t size, const char *name, dio_report *report) {
    dio_place place = DIO_IN_FILE(name);
    const char *failure = sndfile_load();
    if (failure) {
        dio_error(report, place, "cannot read sounds: %s", failure);
        return NULL;
    }
    source from = {data, (sf_count_t)size, 0};
    SF_VIRTUAL_IO calls = {.get_filelen = length_of, .seek = seek_in, .read = read_from, .tell = position_in};
    SF_INFO info = {0};
    SNDFILE *file = sndfile.sf_open_virtual(&calls, SFM_READ, &info, &from);
    if (!file) {
        dio_error(report, place, "this is not a WAV, Ogg, FLAC or MP3 sound, or its start is damaged");
        return NULL;
    }
    dio_sound *sound = read_samples(file, &info, &from, place, report);
    sndfile.sf_close(file);
    return sound;
}
