/* extrude.h: a plan swept upward, with its edges rounded by the shape's bevel. */
#pragma once
#include "asset/shape/outline.h"

typedef struct dio_extrusion {
    const dio_polyline *rings; /* closed, with the solid on their left, at the builder's size */
    size_t ring_count;
    double low, high, bevel;
    bool shows_whole_image; /* on each cap of a unit shape, and round its side; otherwise once a unit */
} dio_extrusion;

bool dio_extrude(dio_shape_builder *builder, dio_extrusion extrusion);
