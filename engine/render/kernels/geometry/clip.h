/* clip.h: the few triangles that the vector path cannot project as they stand.
 *
 * Those that cross the near plane, the guard band or the view's clip plane are cut here, in double precision,
 * so that a floor a million times wider than the eye is high stays where it is. Lines and points are turned
 * into thin triangles. Either way the result is a list of pieces of the original. */
#pragma once
#include "base/simd/simd.h"
#include "render/frame/projection.h"

typedef struct clip_vertex {
    double at[3];     /* in view space */
    float weights[3]; /* of the original triangle's corners */
    /* Once `projected`. A vertex that needed no clipping arrives projected, by the same code as
     * projected it for its unclipped neighbours, which is what keeps the seam watertight. */
    int32_t x, y; /* subpixels */
    float q;      /* 1/distance, or 1 in a parallel view */
    float depth;
    bool projected;
} clip_vertex;

typedef struct piece {
    clip_vertex corners[3];
} piece;

enum { MAX_PIECES = 8 };

/* The share by which a line's depth may be raised, to lie on top of the polygon that it outlines. */
#define LARGEST_LIFT 0.02f

/* Each returns how many pieces it wrote. They wind on the screen as the triangle does. */
int clip_triangle(const dio_view *view, const clip_vertex corners[3], piece pieces[MAX_PIECES])
    KERNEL(clip_triangle);
/* One pixel wide, along each edge whose bit is set. An edge of no length is a point. */
int clip_edges(const dio_view *view, const clip_vertex corners[3], unsigned edges, piece pieces[MAX_PIECES])
    KERNEL(clip_edges);
