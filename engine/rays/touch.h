/* touch.h: one moving collider against one triangle or one convex brush.
 *
 * Coordinates are measured from where the collider starts, which keeps them precise far from the origin. */
#pragma once
#include "physics/collision.h"

typedef struct dio_touch {
    float fraction; /* of the path: where it is `gap` from the surface */
    float depth;    /* above 0 if it starts inside, by this much; the fraction is then 0 */
    vec3s normal;
} dio_touch;

/* Whether the collider touches it within `limit` times the path. The sweep's `from` is not read.
 * A path that stays half a gap clear is let by, so that sliding never catches on a seam. */
bool dio_touch_triangle(const dio_sweep *sweep, float limit, const vec3s corners[3], dio_touch *touch);
/* `size` is no less than the distance to the brush's farthest corner. */
bool dio_touch_brush(const dio_sweep *sweep, float limit, const dio_plane *planes, size_t count, float size,
                     dio_touch *touch);
bool dio_touch_box(const dio_sweep *sweep, float limit, dio_box box, dio_touch *touch);

/* How many times `path` a point goes from the origin before it is within `radius` of `centre`:
 * 0 if it already is and is closing, and INFINITY if it never comes nearer than that. */
float dio_touch_ball(vec3s path, vec3s centre, float radius);

/* Half the size of the collider along each axis. */
static inline vec3s dio_collider_reach(dio_collider collider) {
    return glms_vec3_adds(collider.reach, collider.radius);
}

static inline dio_box dio_box_around(vec3s centre, vec3s reach) {
    return (dio_box){glms_vec3_sub(centre, reach), glms_vec3_add(centre, reach)};
}

static inline dio_box dio_sweep_bounds(const dio_sweep *sweep) {
    vec3s reach = dio_collider_reach(sweep->collider);
    return dio_box_join(dio_box_around(sweep->from, reach),
                        dio_box_around(glms_vec3_add(sweep->from, sweep->path), reach));
}
