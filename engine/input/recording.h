/* recording.h: the way a camera went, written out as a Lua tour short enough to edit by hand. */
#pragma once
#include "render/frame.h"

typedef struct dio_recorded_view {
    double time;
    dio_dvec3 position;
    vec3s angles; /* each within half a turn of the last view's */
} dio_recorded_view;

/* All zero is an empty recording. */
typedef struct dio_recording {
    DIO_ARRAY(dio_recorded_view) views;
    float view_angle;
} dio_recording;

/* Call once a frame. A time no later than the last is ignored. */
void dio_recording_add(dio_recording *recording, double time, const dio_camera *camera);
/* The script's text, for the caller to free. */
char *dio_recording_tour(const dio_recording *recording);
void dio_recording_free(dio_recording *recording);
