/* edge_on.h: thickening the walls that a distant light meets edge-on. */
#pragma once
#include "render/kernels/geometry/cluster.h"

#define SMALLEST_WALL 16.0f /* texels across, whichever way */

enum { STRIP_MARGIN = 4 }; /* texels by which a strip may pass its triangle */

/* A bit for each of a vector of the cluster's triangles that is such a wall. */
unsigned find_edge_on(const dio_view *view, const drawn_cluster *d, int first) KERNEL(find_edge_on);
/* Writes the corners of the strip along one edge. Returns false if the edge points at the light. */
bool strip_along(const dio_view *view, const clip_vertex corners[3], int edge, clip_vertex strip[4])
    KERNEL(strip_along);
