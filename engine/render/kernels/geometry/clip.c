#include "render/kernels/geometry/clip.h"

#include <stdlib.h>

/* The guard band's four sides come first. Each plane adds at most one corner to a convex polygon. */
enum { NEAR_PLANE = 4, CLIP_PLANE, PLANES, MAX_CORNERS = 3 + PLANES, HALF_PIXEL = DIO_SUBPIXELS / 2 };

static int plane_count(const dio_view *view) {
    return view->is_clipped ? PLANES : CLIP_PLANE;
}

static double height_over(const dio_view *view, int plane, const clip_vertex *vertex) {
    const double *at = vertex->at;
    const double *clip = view->clip_plane;
    double limit = DIO_GUARD_BAND / (double)view->focal * (view->parallel ? 1 : at[2]);
    double height = plane == CLIP_PLANE   ? clip[0] * at[0] + clip[1] * at[1] + clip[2] * at[2] + clip[3]
                    : plane == NEAR_PLANE ? at[2] - DIO_NEAR_DISTANCE
                                          : limit + (plane < 2 ? 1 : -1) * at[plane % 2];
    return vertex->projected && height < 0 ? 0 : height;
}

/* Always from the inside, so that two triangles cut their shared edge at the same point. */
static clip_vertex cut(const clip_vertex *inside, double above, const clip_vertex *outside, double below) {
    double t = above / (above - below);
    clip_vertex vertex = {0};
    for (int i = 0; i < 3; i++) {
        vertex.at[i] = inside->at[i] + t * (outside->at[i] - inside->at[i]);
        vertex.weights[i] = (float)(inside->weights[i] + t * (outside->weights[i] - inside->weights[i]));
    }
    return vertex;
}

static int32_t snap(double pixels_from_centre, int picture_size) {
    double bounded =
        pixels_from_centre > -DIO_GUARD_BAND ? DIO_MIN(pixels_from_centre, DIO_GUARD_BAND) : -DIO_GUARD_BAND;
    return (int32_t)lrint(bounded * DIO_SUBPIXELS) + picture_size * HALF_PIXEL;
}

static void project(const dio_view *view, clip_vertex *vertex) {
    if (vertex->projected)
        return;
    double q = view->parallel ? 1 : 1 / DIO_MAX(vertex->at[2], DIO_NEAR_DISTANCE);
    vertex->x = snap(vertex->at[0] * q * view->focal, view->width);
    vertex->y = snap(vertex->at[1] * q * view->focal, view->height);
    vertex->q = (float)q;
    vertex->depth = (float)(view->parallel ? view->depth_origin - vertex->at[2] : q);
}

static int clip_polygon(const dio_view *view, int plane, const clip_vertex *from, int count,
                        clip_vertex *to) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const clip_vertex *a = &from[i], *b = &from[(i + 1) % count];
        double over_a = height_over(view, plane, a), over_b = height_over(view, plane, b);
        if (over_a >= 0 && kept < MAX_CORNERS)
            to[kept++] = *a;
        if ((over_a >= 0) != (over_b >= 0) && kept < MAX_CORNERS)
            to[kept++] = over_a >= 0 ? cut(a, over_a, b, over_b) : cut(b, over_b, a, over_a);
    }
    return kept;
}

int clip_triangle(const dio_view *view, const clip_vertex corners[3], piece pieces[MAX_PIECES]) {
    clip_vertex rooms[2][MAX_CORNERS];
    const clip_vertex *from = corners;
    clip_vertex *polygon = NULL;
    int count = 3;
    for (int plane = 0; plane < plane_count(view); plane++) {
        polygon = rooms[plane % 2];
        count = clip_polygon(view, plane, from, count, polygon);
        from = polygon;
    }
    for (int i = 0; i < count; i++)
        project(view, &polygon[i]);
    for (int i = 2; i < count; i++)
        pieces[i - 2] = (piece){{polygon[0], polygon[i - 1], polygon[i]}};
    return DIO_MAX(count - 2, 0);
}

static bool clip_line(const dio_view *view, clip_vertex ends[2]) {
    for (int plane = 0; plane < plane_count(view); plane++) {
        double over[2] = {height_over(view, plane, &ends[0]), height_over(view, plane, &ends[1])};
        int inside = over[0] >= 0 ? 0 : 1, other = 1 - inside;
        if (!(over[inside] >= 0))
            return false;
        if (!(over[other] >= 0))
            ends[other] = cut(&ends[inside], over[inside], &ends[other], over[other]);
    }
    project(view, &ends[0]);
    project(view, &ends[1]);
    return true;
}

/* Gives the triangle's change of depth across a pixel. Returns whether it winds clockwise. */
static bool measure_slope(const dio_view *view, const clip_vertex corners[3], float *slope) {
    const double *a = corners[0].at, *b = corners[1].at, *c = corners[2].at;
    double normal[3];
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        normal[i] = (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]);
    }
    double facing = view->parallel ? normal[2] : normal[0] * a[0] + normal[1] * a[1] + normal[2] * a[2];
    *slope =
        facing != 0 ? (float)((fabs(normal[0]) + fabs(normal[1])) / fabs(facing) / view->focal) : INFINITY;
    return facing > 0;
}

static clip_vertex moved(clip_vertex vertex, int x, int y) {
    vertex.x += x;
    vertex.y += y;
    return vertex;
}

/* A parallelogram one pixel thick along the minor axis covers one pixel for each step of the major. */
static void widen(clip_vertex ends[2], bool is_point, bool clockwise, piece pieces[2]) {
    if (is_point) {
        ends[0].x -= HALF_PIXEL;
        ends[1].x += HALF_PIXEL;
    }
    int across = ends[1].x - ends[0].x, down = ends[1].y - ends[0].y;
    bool steep = abs(down) > abs(across);
    int side = (steep ? down < 0 : across > 0) == clockwise ? HALF_PIXEL : -HALF_PIXEL;
    int x = steep ? side : 0, y = steep ? 0 : side;
    pieces[0] = (piece){{moved(ends[0], -x, -y), moved(ends[1], -x, -y), moved(ends[1], x, y)}};
    pieces[1] = (piece){{moved(ends[0], -x, -y), moved(ends[1], x, y), moved(ends[0], x, y)}};
}

int clip_edges(const dio_view *view, const clip_vertex corners[3], unsigned edges, piece pieces[MAX_PIECES]) {
    float slope;
    bool clockwise = measure_slope(view, corners, &slope);
    int count = 0;
    for (int edge = 0; edge < 3; edge++) {
        clip_vertex ends[2] = {corners[edge], corners[(edge + 1) % 3]};
        bool is_point = ends[0].at[0] == ends[1].at[0] && ends[0].at[1] == ends[1].at[1] &&
                        ends[0].at[2] == ends[1].at[2];
        if (!(edges >> edge & 1) || !clip_line(view, ends))
            continue;
        for (int i = 0; i < 2; i++) {
            /* With no polygon under it, a line is lifted by a pixel's width. */
            float lift = isfinite(slope) ? slope : (view->parallel ? 1 : ends[i].depth) / view->focal;
            ends[i].depth += DIO_MIN(lift, ends[i].depth * LARGEST_LIFT);
        }
        widen(ends, is_point, clockwise, pieces + count);
        count += 2;
    }
    return count;
}
