/* sweep.h: a point, a sphere or a box on a straight path. */
#pragma once
#include "base/dvec3.h"

/* A box of this reach along the world's axes, or else a sphere. All zero is a point. */
typedef struct dio_collider {
    vec3s reach;
    float radius;
} dio_collider;

typedef struct dio_sweep {
    dio_collider collider;
    vec3s from, path; /* of its centre */
    float gap;        /* how far from a surface to stop, so that the next sweep starts clear of it */
    vec3s residue;    /* what rounding took from `from`, far from the origin */
} dio_sweep;

/* A point at rest at a place, for the caller to fill in the rest. */
static inline dio_sweep dio_sweep_from(dio_dvec3 place) {
    return (dio_sweep){.from = dio_narrow(place), .residue = dio_residue(place)};
}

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
