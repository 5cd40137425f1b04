/* recording.h: the way a camera went, written out as a Lua tour short enough to edit by hand. */
#pragma once
#include "render/frame.h"

enum { DIO_RECORDED_YAW = 3, DIO_RECORDED_PITCH, DIO_RECORDED_ROLL, DIO_RECORDED_FOV, DIO_RECORDED_NUMBERS };

typedef struct dio_recorded_view {
    double time;
    /* The position comes first. Each angle is within half a turn of the last view's. */
    double numbers[DIO_RECORDED_NUMBERS];
} dio_recorded_view;

/* All zero is an empty recording. */
typedef struct dio_recording {
    DIO_ARRAY(dio_recorded_view) views;
} dio_recording;

/* Call once a frame. A time no later than the last is ignored. */
void dio_recording_add(dio_recording *recording, double time, const dio_camera *camera);
/* The script's text, for the caller to free. */
char *dio_recording_tour(const dio_recording *recording);
void dio_recording_free(dio_recording *recording);
