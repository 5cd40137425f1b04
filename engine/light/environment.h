/* environment.h: what surrounds a scene and lights it: a photograph, a clear sky or a studio.
 *
 * Environment maps are counted: each maker gives the first reference. They are blurred on first use.
 * Main thread only, but for dio_panorama_radiance. */
#pragma once
#include "base/pool.h"
#include "render/frame.h"
#include "render/panorama.h"

typedef struct dio_environment_map dio_environment_map;

/* Takes over `rgb`, a block from malloc of equirectangular linear light, top row first. */
dio_environment_map *dio_environment_from_image(float *rgb, int width, int height);
dio_environment_map *dio_environment_sky(void);
dio_environment_map *dio_environment_studio(void);
/* Both accept NULL. */
dio_environment_map *dio_environment_retain(dio_environment_map *map);
void dio_environment_release(dio_environment_map *map);

typedef struct dio_environment_light {
    dio_panorama panorama; /* lasts until the map is next asked, or released */
    bool has_sun;          /* then add `sun` to the frame's lights */
    dio_light sun;
} dio_environment_light;

/* The map's light, turned by `degrees` about +Y. A sky suits `distant`, the scene's first distant light, and
 * with NULL brings a sun of its own. The pool may be NULL. Costs nothing if the arguments are as before. */
dio_environment_light dio_environment_light_of(dio_environment_map *map, float strength, float degrees,
                                               const dio_light *distant, dio_pool *pool);

/* What arrives from a unit direction, without the sun, as a surface of that roughness would mirror it.
 * With a roughness of 1 it is the irradiance over pi. Black if the panorama has no texels. */
vec3s dio_panorama_radiance(const dio_panorama *panorama, vec3s direction, float roughness);
