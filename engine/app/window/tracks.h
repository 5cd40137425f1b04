/* tracks.h: the paths that a scene's scripts will take things along, found by playing a copy of it unseen. */
#pragma once
#include "app/options.h"
#include "base/dvec3.h"

typedef struct dio_track_step {
    dio_dvec3 from, to;
    bool is_camera;
    int second; /* the whole second that passes in it, or 0 */
} dio_track_step;

typedef DIO_ARRAY(dio_track_step) dio_tracks;

/* Replaces the tracks. It follows cameras, lights and named nodes, and gives up after a second or so. */
void dio_tracks_find(dio_tracks *tracks, const dio_options *options);
