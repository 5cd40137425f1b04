/* touch.h: one moving collider against one triangle or one convex brush.
 *
 * Coordinates are measured from where the collider starts, which keeps them precise far from the origin. */
#pragma once
#include "rays/solid.h"
#include "rays/sweep.h"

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
