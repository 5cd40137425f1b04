/* soundtrack.h: a record of what is played when, and how loud it is in each ear.
 *
 * Playing a scene only writes the record. Any stretch of it can be mixed later, and always gives the same
 * samples. One thread at a time. */
#pragma once
#include "audio/sound.h"
#include "scene/scene.h"

enum {
    DIO_LEVELS_PER_SECOND = 100, /* how often loudness should be noted */
    DIO_MAX_VOICES = 1024,       /* at once */
    DIO_MAX_VOLUME = 100,
    DIO_USUAL_SOUND_RANGE = 20,
};

/* Gains change linearly from one of these to the next, and hold after the last. */
typedef struct dio_level {
    int64_t sample;
    float left, right;
} dio_level;

/* One playing of a sound. Voices are counted, as sounds are. */
typedef struct dio_voice {
    /* To write at any time. They are heard once the level is next noted. */
    float volume, range;
    dio_node node; /* where it comes from; DIO_NO_NODE for nowhere in particular */

    dio_sound *sound;
    int64_t start, end; /* in samples; silent from `end` on */
    bool loops, was_stopped;
    dio_dvec3 place; /* where the node last was */
    DIO_ARRAY(dio_level) levels;
    int references;
} dio_voice;

/* All zero is a silent one. */
typedef struct dio_soundtrack {
    DIO_ARRAY(dio_voice *) voices;  /* retained */
    DIO_ARRAY(dio_voice *) playing; /* those of them that had not ended when last noted */
} dio_soundtrack;

void dio_soundtrack_free(dio_soundtrack *track);

/* Borrowed, and silent until its level is noted. NULL if DIO_MAX_VOICES are playing. */
dio_voice *dio_soundtrack_play(dio_soundtrack *track, dio_sound *sound, double time, bool loops);
void dio_voice_stop(dio_voice *voice, double time);
dio_voice *dio_voice_retain(dio_voice *voice);
/* Accepts NULL. */
void dio_voice_release(dio_voice *voice);

/* Notes how loud one voice, or each, is at the camera in use. The scene must stand as it does at that time,
 * which never goes back. Once its node is removed a loop stops, and any other voice rings out. */
void dio_voice_note_level(dio_voice *voice, dio_scene *scene, double time);
void dio_soundtrack_note_levels(dio_soundtrack *track, dio_scene *scene, double time);

/* Lets go of what is needed only before this time. */
void dio_soundtrack_forget(dio_soundtrack *track, double time);
/* A copy that is only to be mixed, which another thread may do while the original goes on changing. */
dio_soundtrack dio_soundtrack_copy(const dio_soundtrack *track);

/* Writes `count` pairs of left and right, from the sample `first` on. They may exceed 1. */
void dio_soundtrack_mix(const dio_soundtrack *track, int64_t first, size_t count, float *stereo);
