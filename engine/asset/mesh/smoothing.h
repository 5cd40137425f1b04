/* smoothing.h: vertex normals, calculated.
 *
 * The corners around one place that no crease or border divides form a fan, and share a normal.
 * Fans are found once; their normals can then follow the positions cheaply. */
#pragma once
#include "asset/mesh/topology.h"

/* As a polygon's crease: it takes no part. */
#define DIO_NOT_SMOOTHED (-1.0f)

typedef struct dio_smoothing {
    /* One a corner: twice its fan's number, plus 1 if its polygon winds against the fan's first.
     * 0 where the polygon takes no part. */
    uint32_t *fans;
    DIO_ARRAY(vec3s) normals; /* one a fan */
} dio_smoothing;

/* `creases` has an angle in degrees for each polygon; an edge goes by the lesser of its two.
 * There are no normals until the first update. */
dio_smoothing dio_smoothing_create(const dio_topology *topology, const float *creases);
void dio_smoothing_update(dio_smoothing *smoothing, const dio_mesh *mesh, dio_pool *pool);
void dio_smoothing_free(dio_smoothing *smoothing);

/* For the counter-clockwise side of the corner's polygon. */
static inline vec3s dio_smoothed_normal(const dio_smoothing *smoothing, uint32_t corner) {
    uint32_t fan = smoothing->fans[corner];
    return glms_vec3_scale(smoothing->normals.items[fan / 2], fan % 2 ? -1 : 1);
}
