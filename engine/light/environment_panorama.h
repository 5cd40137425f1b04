/* environment_panorama.h: making the levels of a panorama from its sharp image. */
#pragma once
#include "base/pool.h"
#include "render/panorama.h"

/* Takes over a block of width x height colours, and grows it to hold the other levels. Free the texels. */
dio_panorama dio_panorama_make(float *rgb, int width, int height, dio_pool *pool);
/* Makes `mixed`, which is all zero or was made so before, from two panoramas of one size. */
void dio_panorama_mix(dio_panorama *mixed, const dio_panorama *from, const dio_panorama *to, float share);
/* Of its blurred levels. */
uint64_t dio_panorama_hash(const dio_panorama *panorama);

/* The unit direction of a texel's centre, and the solid angle of each texel of a row. */
vec3s dio_panorama_direction(int x, int y, int width, int height);
double dio_panorama_texel_angle(int y, int width, int height);
