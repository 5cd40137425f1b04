/* studio_keys.h: 3D Studio's animation keys, which 3DS and ASE files store alike. */
#pragma once
#include "formats/import/import.h"

/* A model's root, for a file with Z up. */
#define DIO_Z_UP_MATRIX ((mat4s){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}})

typedef struct dio_studio_key {
    float time;  /* seconds */
    vec3s value; /* for a rotation, the axis of a step from the key before */
    float angle; /* of that step: radians, clockwise */
    float tension, continuity, bias;
    float ease_to,
        ease_from;   /* the shares of the spans before and after it in which it slows and speeds up */
    vec3s slopes[2]; /* of a Bezier key, per second: coming in, and going out */
} dio_studio_key;

typedef struct dio_studio_keys {
    DIO_ARRAY(dio_studio_key) list;
    /* Set by the artist: a spline runs through them, and a step may be several turns. Otherwise they are
     * samples. */
    bool is_spline;
    bool has_slopes; /* a spline whose keys give their own */
} dio_studio_keys;

versors dio_studio_turn(const dio_studio_key *key);
/* A camera or spot light looks along its -Z, with its Y as near to up as its roll, in degrees clockwise,
 * allows. */
versors dio_studio_aim(vec3s forward, float roll);
/* Adds a camera on the node. The angle is in degrees across the picture. */
void dio_studio_add_camera(dio_import *import, int node, float view_angle);
/* The file's one clip, made on first use. */
dio_clip *dio_studio_clip(dio_import *import);
/* Adds a track to that clip. There must be a key. */
bool dio_studio_add_track(dio_import *import, uint32_t node, dio_track_kind kind,
                          const dio_studio_keys *keys);
