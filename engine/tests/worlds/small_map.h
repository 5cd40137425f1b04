/* small_map.h: a Quake III map small enough to reason about, written byte by byte.
 *
 * In the file's axes, with Z up, a floor at z = 0 runs from x = -256 to 1280, 512 wide. West of x = 512 it
 * has a lightmap, and east of that vertex light; neither half can see the other. Around the spawn point
 * at the origin, which faces +X, are:
 *
 *     a wall at x = 256, drawn but not solid, with the shader textures/t/wall
 *     a sky at z = 512
 *     a curved ramp, a patch, from x = -256 to -128 at y = 128 to 256
 *     a pool of water at x = 1024 to 1280
 *     fog, if a script defines textures/t/fog, over the east floor and up to z = 200
 *
 * and the entities that small_map.c lists. */
#pragma once
#include "tests/support/harness.h"

/* Writes maps/small.bsp, its images, and a script that gives the wall this body. Returns the map's bytes. */
dio_bytes test_write_map(const char *wall_shader);

/* Where a lump's records start in those bytes. */
uint8_t *test_map_lump(dio_bytes map, int lump);
