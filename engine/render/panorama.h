/* panorama.h: the light that arrives from far away in every direction, as a frame holds it.
 *
 * It is a stack of equirectangular images, each blurred as a surface of some roughness would mirror it.
 * The middle of each lies toward -Z, with +X a quarter to the right. light/environment.h makes them. */
#pragma once
#include "base/math.h"

/* Level n is for a roughness of n/8. The last is also what a white matte surface facing that way shows. */
enum { DIO_PANORAMA_LEVELS = 9 };

typedef struct dio_panorama_level {
    int32_t width, height;
    int32_t offset; /* of its first texel */
} dio_panorama_level;

/* The blurred levels are also laid on a folded octahedron whose pole is +Z, which takes no angles to read.
 * A cell holds its four corners, top row first, in a form that one load can fetch. */
typedef struct dio_panorama_cell {
    uint8_t channels[3][4];
    float scale;
} dio_panorama_cell;

typedef struct dio_panorama {
    /* Linear red, green and blue for every level, top rows first. NULL: there is none. */
    const float *texels;
    const dio_panorama_cell *cells; /* later in the same block */
    int32_t grids[16];              /* for each blurred level: its first cell << 8 | the cells along a side */
    dio_panorama_level levels[DIO_PANORAMA_LEVELS];
    float strength;
    float turns; /* added to the horizontal coordinate */
    /* The images leave out the sun, which is a light. The background shows it as this disc. */
    vec3s toward_sun, sun_radiance;
    uint64_t key; /* changes whenever any of the above does; 0 with no texels */
} dio_panorama;
