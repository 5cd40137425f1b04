/* shade.h: what the stages of shading share. */
#pragma once
#include "render/kernels/sample.h"

/* A shaded pixel becomes added + kept x what is behind it. `added` runs to 255. */
typedef struct fragment {
    vtriple added, kept;
    vmask is_there; /* false in a hole */
} fragment;

INLINE vfloat interpolate(const pixels *p, const batch *b, int name, vfloat distance) {
    return plane_at(p, &b->planes[name]) * distance;
}

INLINE vtriple planes_at(const pixels *p, const batch *b, plane_name name) {
    return (vtriple){plane_at(p, &b->planes[name]), plane_at(p, &b->planes[name + 1]),
                     plane_at(p, &b->planes[name + 2])};
}

void find_layer_footprints(const dio_worker *w, vint spots, bool scattered,
                           footprint footprints[DIO_MAX_LAYERS]) KERNEL(find_layer_footprints);
void shade_layers(const dio_worker *w, const footprint footprints[DIO_MAX_LAYERS], const pixels *p, int spot,
                  fragment *result) KERNEL(shade_layers);
