/* A wall that a distant light meets edge-on falls between a map's texels, and the filter would carry light
 * through it. So its edges are also drawn as strips as wide as the filter. */
#include "render/kernels/shadow/edge_on.h"

/* In texels. */
#define WIDEST_UNSEEN 3.5f  /* a wall that is wider in the map needs no help... */
#define STEEPEST_SEEN 64.0f /* ...unless it falls by this much across one */
#define STRIP_DEPTH \
    2.0 /* strips lie this far behind their edges, so as not to shadow the faces that meet them */

unsigned find_edge_on(const dio_view *view, const drawn_cluster *d, int first) {
    const dio_cluster *cluster = d->cluster;
    size_t vertex_row = dio_row_length(cluster->vertex_count), row = dio_row_length(cluster->triangle_count);
    vtriple at[3], sides[3];
    for (int k = 0; k < 3; k++)
        at[k] = fetch3(cluster->positions, vertex_row, load_bytes(cluster->corners + k * row + first));
    vfloat longest = splat(0), longest_in_map = longest;
    for (int k = 0; k < 3; k++) {
        sides[k] = scale3(transform_direction(d->placement->to_view, subtract3(at[(k + 1) % 3], at[k])),
                          splat(view->focal));
        longest = max(longest, dot3(sides[k], sides[k]));
        longest_in_map = max(longest_in_map, sides[k].x * sides[k].x + sides[k].y * sides[k].y);
    }
    vtriple area = cross3(sides[0], sides[1]);
    return mask_bits(first_lanes(cluster->triangle_count - first) &
                     less(longest * (SMALLEST_WALL * SMALLEST_WALL), dot3(area, area)) &
                     less(area.z * area.z, max(longest_in_map * (WIDEST_UNSEEN * WIDEST_UNSEEN),
                                               dot3(area, area) * (1 / (STEEPEST_SEEN * STEEPEST_SEEN)))));
}

bool strip_along(const dio_view *view, const clip_vertex corners[3], int edge, clip_vertex strip[4]) {
    const double *a = corners[edge].at, *b = corners[(edge + 1) % 3].at;
    double texel = 1.0 / view->focal, x = b[0] - a[0], y = b[1] - a[1], length = sqrt(x * x + y * y);
    if (length < texel)
        return false;
    x /= length;
    y /= length;
    double reach = (1.5 * (fabs(x) + fabs(y)) + 0.25) * texel;
    for (int i = 0; i < 4; i++) {
        int end = i == 1 || i == 2;
        const double *from = end ? b : a;
        double along = end ? reach : -reach, across = i < 2 ? reach : -reach;
        strip[i] = (clip_vertex){.at = {from[0] + x * along - y * across, from[1] + y * along + x * across,
                                        from[2] + STRIP_DEPTH * texel}};
        strip[i].weights[(edge + end) % 3] = 1;
    }
    return true;
}
