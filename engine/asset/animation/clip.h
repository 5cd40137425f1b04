/* clip.h: a clip's tracks, sampled into a posture: the state of every joint and morph weight. */
#pragma once
#include "asset/model.h"

typedef struct dio_posture {
    dio_joint_state *joints;
    float *weights;
} dio_posture;

/* Sized for the model, and at rest. */
dio_posture dio_posture_create(const dio_model *model);
void dio_posture_free(dio_posture posture);
void dio_posture_copy(dio_posture posture, const dio_model *model, dio_posture from);

/* `clip` may be DIO_NONE, for the rest pose, or DIO_ALL_CLIPS. */
void dio_posture_sample(dio_posture posture, const dio_model *model, int clip, float seconds);
/* The same, but what the clip has no track for is left as it is. */
void dio_posture_overlay(dio_posture posture, const dio_model *model, int clip, float seconds);
/* Of the longest, for DIO_ALL_CLIPS. */
float dio_clip_duration(const dio_model *model, int clip);
/* Moves `share` of the way toward `other`. */
void dio_posture_blend(dio_posture posture, const dio_model *model, dio_posture other, float share);

/* Sets dio_track_width() numbers. `duration` is the clip's. */
void dio_track_sample(const dio_track *track, float seconds, float duration, float *value);
/* The numbers that a position, rotation or scale track sets. */
float *dio_joint_channel(dio_joint_state *state, dio_track_kind kind);

/* At an even rate, along the short arc. */
versors dio_rotation_between(versors from, versors to, float share);
