#include "audio/soundtrack.h"

#include "scene/camera/view.h"

#include <string.h>

enum { SAMPLES_PER_LEVEL = DIO_SAMPLE_RATE / DIO_LEVELS_PER_SECOND };

static const float head_radius = 0.2f; /* nearer than this, a sound has less and less of a side */
static const float most_pan = 0.9f;    /* the far ear always hears something */

dio_voice *dio_voice_retain(dio_voice *voice) {
    voice->references++;
    return voice;
}

void dio_voice_release(dio_voice *voice) {
    if (!voice || --voice->references)
        return;
    dio_sound_release(voice->sound);
    DIO_FREE(voice->levels);
    free(voice);
}

void dio_soundtrack_free(dio_soundtrack *track) {
    DIO_EACH (voice, track->voices)
        dio_voice_release(*voice);
    DIO_FREE(track->voices);
    DIO_FREE(track->playing);
}

static void drop_ended(dio_soundtrack *track, int64_t sample) {
    size_t kept = 0;
    DIO_EACH (voice, track->playing)
        if ((*voice)->end > sample)
            track->playing.items[kept++] = *voice;
    track->playing.count = kept;
}

dio_voice *dio_soundtrack_play(dio_soundtrack *track, dio_sound *sound, double time, bool loops) {
    int64_t start = dio_sample_at(time);
    drop_ended(track, start);
    if (track->playing.count == DIO_MAX_VOICES)
        return NULL;
    dio_voice *voice = DIO_NEW(dio_voice, 1);
    *voice = (dio_voice){.volume = 1,
                         .range = DIO_USUAL_SOUND_RANGE,
                         .sound = dio_sound_retain(sound),
                         .start = start,
                         .end = loops ? INT64_MAX : start + sound->count,
                         .loops = loops,
                         .references = 1};
    DIO_PUSH(track->voices, voice);
    DIO_PUSH(track->playing, voice);
    return voice;
}

void dio_voice_stop(dio_voice *voice, double time) {
    if (dio_sample_at(time) >= voice->end)
        return;
    voice->end = dio_sample_at(time);
    voice->was_stopped = true;
}

/* It fades as a light does, and only the far ear hears less of it. */
static dio_level level_at_camera(const dio_voice *voice, dio_scene *scene, int64_t sample) {
    dio_camera ears = dio_node_view(scene, dio_scene_camera(scene));
    vec3s toward = glms_vec3_sub(dio_offset_from(ears.origin, voice->place), ears.position);
    float distance = glms_vec3_norm(toward), share = distance / voice->range;
    if (!(share < 1))
        return (dio_level){sample, 0, 0};
    float gain = voice->volume * (1 - share * share) * (1 - share * share);
    float pan = most_pan * glms_vec3_dot(toward, ears.right) / fmaxf(distance, head_radius);
    return (dio_level){sample, gain * sqrtf(fminf(1 - pan, 1)), gain * sqrtf(fminf(1 + pan, 1))};
}

static void add_level(dio_voice *voice, dio_level level) {
    if (voice->levels.count && DIO_LAST(voice->levels).sample >= level.sample)
        voice->levels.count--;
    if (voice->levels.count) {
        dio_level held = DIO_LAST(voice->levels);
        if (held.left == level.left && held.right == level.right)
            return;
        if (held.sample < level.sample - SAMPLES_PER_LEVEL)
            DIO_PUSH(voice->levels, (dio_level){level.sample - SAMPLES_PER_LEVEL, held.left, held.right});
    }
    DIO_PUSH(voice->levels, level);
}

void dio_voice_note_level(dio_voice *voice, dio_scene *scene, double time) {
    int64_t sample = dio_sample_at(time);
    if (dio_node_is_none(voice->node)) {
        add_level(voice, (dio_level){sample, voice->volume, voice->volume});
        return;
    }
    if (dio_node_exists(scene, voice->node))
        voice->place = dio_node_world_place(scene, voice->node);
    else if (voice->loops)
        dio_voice_stop(voice, time);
    add_level(voice, level_at_camera(voice, scene, sample));
}

void dio_soundtrack_note_levels(dio_soundtrack *track, dio_scene *scene, double time) {
    DIO_EACH (voice, track->playing)
        dio_voice_note_level(*voice, scene, time);
    drop_ended(track, dio_sample_at(time));
}

static void forget_levels(dio_voice *voice, int64_t sample) {
    size_t first = 0;
    while (first + 1 < voice->levels.count && voice->levels.items[first + 1].sample <= sample)
        first++;
    voice->levels.count -= first;
    if (first)
        memmove(voice->levels.items, voice->levels.items + first, voice->levels.count * sizeof(dio_level));
}

void dio_soundtrack_forget(dio_soundtrack *track, double time) {
    int64_t sample = dio_sample_at(time);
    drop_ended(track, sample);
    size_t kept = 0;
    DIO_EACH (voice, track->voices) {
        forget_levels(*voice, sample);
        if ((*voice)->end > sample)
            track->voices.items[kept++] = *voice;
        else
            dio_voice_release(*voice);
    }
    track->voices.count = kept;
}

dio_soundtrack dio_soundtrack_copy(const dio_soundtrack *track) {
    dio_soundtrack copy = {0};
    DIO_EACH (original, track->voices) {
        dio_voice *voice = dio_duplicate(*original, sizeof *voice);
        voice->references = 1;
        dio_sound_retain(voice->sound);
        memset(&voice->levels, 0, sizeof voice->levels);
        DIO_EACH (level, (*original)->levels)
            DIO_PUSH(voice->levels, *level);
        DIO_PUSH(copy.voices, voice);
    }
    return copy;
}
