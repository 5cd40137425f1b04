/* footing.h: where someone can stand and step, as the search for a way asks it.
 *
 * The body is the largest box within the walker's radius, so that it fits a door at any angle. It begins a
 * step above the feet, and is lowered onto the ground after each pace. */
#pragma once
#include "physics/walk.h"

typedef struct dio_terrain {
    dio_obstacles obstacles;
    dio_gait gait;
    bool has_liquids; /* so lava and slime must be looked for */
} dio_terrain;

static inline float dio_level_distance(vec3s a, vec3s b) {
    return hypotf(a.x - b.x, a.z - b.z);
}

static inline vec3s dio_raised(vec3s point, float height) {
    return dio_vec3(point.x, point.y + height, point.z);
}

/* The first thing straight under a point. */
bool dio_floor_under(const dio_terrain *terrain, vec3s point, vec3s *floor);
/* Whether there is room to stand at a floor's point, which is moved to where the feet would be. */
bool dio_can_stand(const dio_terrain *terrain, vec3s *feet);
/* Whether something is within about twice the walker's radius. */
bool dio_is_cramped(const dio_terrain *terrain, vec3s feet);
/* Whether the walker's whole width is stopped between two places. */
bool dio_is_too_narrow(const dio_terrain *terrain, vec3s from, vec3s to);

/* Walks straight toward `to`, whose height is ignored, and returns whether the feet got there. A pace that
 * fails is halved, so many times at most. */
bool dio_tread(const dio_terrain *terrain, vec3s *feet, vec3s to, int halvings);
