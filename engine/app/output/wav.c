#include "app/output/wav.h"

#include "base/terminal.h"
#include "files/output.h"

enum { BLOCK = 1 << 14, BYTES_PER_PAIR = 4, HEADER_BYTES = 44, FULL_SCALE = 32768 };

/* Little-endian, as every machine that we build for is. */
typedef struct header {
    char riff[4];
    uint32_t riff_bytes;
    char wave_format[8];
    uint32_t format_bytes;
    uint16_t encoding, channels;
    uint32_t rate, bytes_per_second;
    uint16_t bytes_per_pair, bits;
    char data[4];
    uint32_t data_bytes;
} header;

static int64_t data_bytes_of(dio_excerpt excerpt) {
    return (excerpt.end - excerpt.first) * BYTES_PER_PAIR;
}

/* The greatest length stands for any that is too long to state. */
static header header_for(dio_excerpt excerpt) {
    int64_t bytes = data_bytes_of(excerpt);
    return (header){.riff = {'R', 'I', 'F', 'F'},
                    .riff_bytes = (uint32_t)DIO_MIN(bytes + HEADER_BYTES - 8, UINT32_MAX),
                    .wave_format = {'W', 'A', 'V', 'E', 'f', 'm', 't', ' '},
                    .format_bytes = 16,
                    .encoding = 1,
                    .channels = 2,
                    .rate = DIO_SAMPLE_RATE,
                    .bytes_per_second = DIO_SAMPLE_RATE * BYTES_PER_PAIR,
                    .bytes_per_pair = BYTES_PER_PAIR,
                    .bits = 16,
                    .data = {'d', 'a', 't', 'a'},
                    .data_bytes = (uint32_t)DIO_MIN(bytes, UINT32_MAX)};
}

void dio_wav_write(dio_excerpt excerpt, FILE *stream, const char *name) {
    const float unheard_excess = 1.05f; /* resampling a sound at full scale overshoots a little */
    header start = header_for(excerpt);
    fwrite(&start, HEADER_BYTES, 1, stream);
    float *mixed = DIO_NEW(float, 2 * (size_t)BLOCK), peak = 0;
    int16_t *rounded = DIO_NEW(int16_t, 2 * (size_t)BLOCK);
    for (int64_t at = excerpt.first; at < excerpt.end && !ferror(stream); at += BLOCK) {
        size_t count = (size_t)DIO_MIN(excerpt.end - at, BLOCK);
        dio_soundtrack_mix(excerpt.track, at, count, mixed);
        for (size_t i = 0; i < 2 * count; i++) {
            peak = DIO_MAX(peak, fabsf(mixed[i]));
            rounded[i] = (int16_t)lrintf(DIO_CLAMP(mixed[i] * FULL_SCALE, -FULL_SCALE, FULL_SCALE - 1));
        }
        fwrite(rounded, BYTES_PER_PAIR, count, stream);
    }
    free(mixed);
    free(rounded);
    if (peak > unheard_excess)
        dio_terminal_print(stderr,
                           "%s: note: the sound is too loud and was clipped: scale the volumes by %.2g\n",
                           name, 0.95 / peak);
}

bool dio_wav_save(dio_excerpt excerpt, const char *path, dio_report *report) {
    if (data_bytes_of(excerpt) > UINT32_MAX - HEADER_BYTES)
        return dio_error(report, DIO_IN_FILE(path),
                         "a WAV file holds only six hours: write parts with --frames");
    dio_output *output = dio_output_open(path, report);
    if (output)
        dio_wav_write(excerpt, dio_output_stream(output), path);
    return output && dio_output_commit(output, report);
}
