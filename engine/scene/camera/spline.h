/* spline.h: a curve through points, to be travelled at an even speed however they are spaced.
 *
 * It never overshoots: each leg keeps within the box of its two ends, except that a corner too tight to
 * curve through is cut, just, on the inside. */
#pragma once
#include "base/dvec3.h"

#include <stddef.h>

typedef struct dio_spline dio_spline;

typedef struct dio_spline_style {
    bool closed;   /* the last point leads back to the first */
    bool straight; /* straight legs with sharp corners */
    /* It passes through every point, swinging a little wide of a tight corner. At a point that is given
     * twice it turns sharply. */
    bool exact;
    /* Or NULL. Whether a straight line has this share of the room that it should. A leg is drawn tighter
     * until it is as clear as the line between its ends. */
    bool (*is_clear)(const void *context, dio_dvec3 from, dio_dvec3 to, float share);
    const void *context;
} dio_spline_style;

/* Where a point lies on an exact path. */
typedef struct dio_spline_mark {
    double distance;
    bool is_sharp; /* whatever follows the path should stop here */
} dio_spline_mark;

/* A path lives in one block of this size, which its caller provides and frees. */
size_t dio_spline_size(size_t point_count);
/* There must be at least one point. A point that repeats the one before it is skipped. `marks` is NULL, or
 * has room for one for each point, and one for a closed path's end. */
void dio_spline_build(dio_spline *path, const dio_dvec3 *points, size_t count, dio_spline_style style,
                      dio_spline_mark *marks);

double dio_spline_length(const dio_spline *path);
/* The point this far along. A closed path goes round again; an open one stops at its ends. */
dio_dvec3 dio_spline_point(const dio_spline *path, double distance);
