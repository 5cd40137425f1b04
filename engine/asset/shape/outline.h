/* outline.h: paths and outlines, tidied and ready to sweep. All of their memory is the builder's. */
#pragma once
#include "asset/shape/builder.h"

/* The cosine of the sharpest turn that may be part of a curve: that of a polygon with twelve sides. */
#define DIO_GENTLE_TURN 0.86

/* No point repeats the one before it, nor does a closed path's last repeat its first. */
typedef struct dio_polyline {
    dio_points points;
    DIO_ARRAY(uint32_t) sources; /* for each, the shape's point that it came from or follows */
    bool is_closed;
} dio_polyline;

static inline size_t dio_segment_count(const dio_polyline *line) {
    return line->points.count - !line->is_closed;
}

/* Counts round and round. */
static inline dio_dvec3 dio_point_at(const dio_polyline *line, size_t index) {
    return line->points.items[index % line->points.count];
}

static inline dio_dvec3 dio_point_before(const dio_polyline *line, size_t index) {
    return dio_point_at(line, index + line->points.count - 1);
}

static inline bool dio_is_end(const dio_polyline *line, size_t index) {
    return !line->is_closed && (index == 0 || index + 1 == line->points.count);
}

/* Ignores a point that repeats the last. */
void dio_polyline_add(dio_shape_builder *builder, dio_polyline *line, dio_dvec3 point, uint32_t source);
/* The shape's points from `first` up to `end`, counted through its outline and then its holes, and smoothed
 * if it says so. A path that comes back to its start is closed. Fails if there are too few. */
bool dio_polyline_take(dio_shape_builder *builder, size_t first, size_t end, bool is_closed,
                       dio_polyline *line);

/* The rest are for plans. The area is positive if it runs counter-clockwise, as if it were closed. */
double dio_polyline_area(const dio_polyline *line);
void dio_polyline_reverse(dio_polyline *line);

/* How a line turns at a point. Normals point to its right, which is out of a counter-clockwise outline. */
typedef struct dio_bend {
    dio_dvec3 before, after; /* the normals of its two segments */
    dio_dvec3 mitre;         /* moves the point as far as moves both segments by 1 */
    dio_dvec3 shading[2];    /* before and after; the same on a curve */
    bool is_smooth;
} dio_bend;

dio_bend *dio_polyline_bends(dio_shape_builder *builder, const dio_polyline *line);

/* Polygons with no holes. Their corners count through all the rings' points. */
typedef struct dio_faces {
    DIO_ARRAY(uint32_t) corners, ends;
} dio_faces;

typedef enum { DIO_SOUND, DIO_CROSSING, DIO_STRAY_HOLE } dio_soundness;

/* Checks that no line touches itself or another, in O(n log n), and if one does, names a source near there.
 * With `faces`, the lines are rings with the solid on their left, and it is cut into polygons. */
dio_soundness dio_sweep(dio_shape_builder *builder, const dio_polyline *lines, size_t count, dio_faces *faces,
                        uint32_t *source);
