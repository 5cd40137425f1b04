#include "app/window/speaker.h"

#include "app/window/os_window_sdl.h"
#include "platform/console.h"

#define SDL_AUDIO_FUNCTIONS(F) \
    F(SDL_OpenAudioDevice)     \
    F(SDL_CloseAudioDevice) F(SDL_PauseAudioDevice) F(SDL_LockAudioDevice) F(SDL_UnlockAudioDevice)
DIO_LIBRARY(sdl_audio, DIO_SONAME(SDL2), SDL_AUDIO_FUNCTIONS);

enum { DEVICE_SAMPLES = 512 };

/* In seconds. The sound trails the scene's time, so that a new voice is known before its start is played. */
static const double least_lag = 0.03, most_lag = 0.3;
static const double most_drift = 0.08; /* a jump can be heard, so less than this is let be */
static const double most_ahead = 0.5;  /* of a scene that is held up */

struct dio_speaker {
    SDL_AudioDeviceID device;
    bool was_tried;

    /* Shared with the device's thread, under its lock. */
    dio_soundtrack track;
    int64_t next, end;
};

static void fill(void *context, Uint8 *bytes, int size) {
    dio_speaker *speaker = context;
    float *stereo = (float *)bytes;
    int64_t wanted = size / (int64_t)(2 * sizeof *stereo),
            count = DIO_CLAMP(speaker->end - speaker->next, 0, wanted);
    dio_soundtrack_mix(&speaker->track, speaker->next, (size_t)count, stereo);
    for (int64_t i = 0; i < 2 * wanted; i++)
        stereo[i] = i < 2 * count ? DIO_CLAMP(stereo[i], -1, 1) : 0;
    speaker->next += count;
}

static void open_device(dio_speaker *speaker) {
    speaker->was_tried = true;
    SDL_AudioSpec format = {.freq = DIO_SAMPLE_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = DEVICE_SAMPLES,
                            .callback = fill,
                            .userdata = speaker};
    dio_console_mute(true); /* ALSA prints eight lines if there is no device */
    if (!sdl_audio_load() && sdl.SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        speaker->device = sdl_audio.SDL_OpenAudioDevice(NULL, false, &format, NULL, 0);
    dio_console_mute(false);
    if (speaker->device)
        sdl_audio.SDL_PauseAudioDevice(speaker->device, false);
}

dio_speaker *dio_speaker_create(void) {
    return DIO_NEW(dio_speaker, 1);
}

void dio_speaker_destroy(dio_speaker *speaker) {
    if (speaker->device)
        sdl_audio.SDL_CloseAudioDevice(speaker->device);
    dio_soundtrack_free(&speaker->track);
    free(speaker);
}

void dio_speaker_follow(dio_speaker *speaker, dio_soundtrack *track, double time, double drawing_seconds,
                        bool is_paused) {
    dio_soundtrack_forget(track, time - most_lag - most_drift);
    if (!speaker->was_tried && track->voices.count)
        open_device(speaker);
    if (!speaker->device)
        return;
    dio_soundtrack copy = dio_soundtrack_copy(track), old = speaker->track;
    int64_t due = dio_sample_at(time - fmin(least_lag + drawing_seconds, most_lag));
    sdl_audio.SDL_LockAudioDevice(speaker->device);
    speaker->track = copy;
    if (!old.voices.count || llabs(speaker->next - due) > dio_sample_at(most_drift))
        speaker->next = due;
    speaker->end = is_paused ? speaker->next : dio_sample_at(time + most_ahead);
    sdl_audio.SDL_UnlockAudioDevice(speaker->device);
    dio_soundtrack_free(&old);
}
