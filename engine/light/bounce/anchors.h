/* anchors.h: a few points spread over a moving object, which carry its surfels with it. */
#pragma once
#include "light/bounce/cover/placement.h"

enum { DIO_MOST_ANCHORS = 96, DIO_MOST_OCCLUDERS = 20 };

typedef struct dio_anchor {
    dio_area_sample at;
    bool is_on_back; /* of the triangle as the mesh winds it */
    float area;      /* that it stands for, if it is among the first DIO_MOST_OCCLUDERS */
} dio_anchor;

/* All zero is empty. The first few, however many, are well spread too. */
typedef struct dio_anchors {
    DIO_ARRAY(dio_anchor) list;
    float spacing, area; /* in the world */
    float thickness;     /* of a slab, whose anchors are all on its two faces; else INFINITY */
    uint64_t key;
} dio_anchors;

/* Whether a box of this size is no thicker than that share of its width. */
bool dio_is_slab(vec3s size, float thickest);

/* How many each of so many objects may have. It falls in steps, so that one more seldom changes the others.
 */
size_t dio_anchors_each(size_t objects);

/* Chooses them again only if the object's shape or scale, or the count, is not as before. */
void dio_anchors_fit(dio_anchors *anchors, const dio_light_object *object, size_t count);

/* Unit, from where the corners of its triangle now are. */
vec3s dio_anchor_normal(const dio_anchor *anchor, const dio_light_object *object, const vec3s corners[3]);
