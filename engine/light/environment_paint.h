/* environment_paint.h: the built-in environments, as equirectangular images for the caller to free. */
#pragma once
#include "base/math.h"

/* A clear sky over plain ground, with the sun left out. It is `elevation` degrees up, toward -Z. */
float *dio_paint_sky(float elevation, int width, int height);
/* The share of each colour of sunlight that reaches the ground. */
vec3s dio_sunlight_at(float elevation);

float *dio_paint_studio(int width, int height);
