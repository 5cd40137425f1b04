/* label.h: text that belongs to a place in the scene, and is drawn over each view of it. */
#pragma once
#include "scene/scene.h"

typedef struct dio_label {
    dio_node node;        /* that it follows, or DIO_NO_NODE for `place` */
    dio_dvec3 place, end; /* a dimension runs from one to the other */
    bool is_dimension;
    dio_image plate, pin; /* sprites; a dimension has no pin */
    float size, opacity;
    dio_pixel colour;
} dio_label;
