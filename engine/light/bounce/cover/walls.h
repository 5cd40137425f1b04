/* walls.h: finding the planes at which a surfel must be cut off, so that its light stays in its own room. */
#pragma once
#include "light/bounce/geometry/tracer.h"
#include "render/bounced_light.h"

enum { DIO_LEVEL_RAYS = 16 };

/* What rays meet that run along a surface, all round a point just above it. */
typedef struct dio_horizon {
    vec3s origin, directions[DIO_LEVEL_RAYS];
    dio_object_hit hits[DIO_LEVEL_RAYS]; /* with no object, for a miss */
} dio_horizon;

void dio_find_horizon(dio_horizon *horizon, const dio_tracer *tracer, vec3s origin, const dio_basis *basis,
                      uint64_t seed);

/* Both return the surfel's radius, which is less than was given if there are too many walls. */
float dio_cut_at_walls(dio_surfel *surfel, const dio_horizon *horizon, float radius);
/* A thick surfel on a roof's tile, or among ivy, would reach through what that lies on. So this looks every
 * way, past all small things, for sheets that are at least `least_gap` off. They go before the walls. */
float dio_cut_at_sheets(dio_surfel *surfel, const dio_horizon *horizon, const dio_tracer *tracer,
                        float radius, float least_gap);
/* Something close overhead is a wall too, or the floor under a low shelf would darken its top. */
void dio_cut_at_ceiling(dio_surfel *surfel, const dio_tracer *tracer, vec3s origin, float thickness,
                        uint64_t seed);

/* Whether an offset from the surfel is beyond a wall, or has less than `margin` of its weight. */
bool dio_is_cut_off(const dio_surfel *surfel, vec3s offset, float margin);

/* Whether a point is beyond a wall of a surfel's copy, if that has been given more. */
static inline bool dio_is_parted(const dio_surfel *cut, const dio_surfel *whole, vec3s point) {
    return cut->wall_count > whole->wall_count && dio_is_cut_off(cut, glms_vec3_sub(point, cut->position), 0);
}
