/* attributes.h: carrying what a triangle's corners hold to the points inside it. */
#pragma once
#include "render/kernels/physical/points.h"
#include "render/kernels/physical/visibility.h"

/* For a batch's triangles. Inputs that vary are over distance; the others use only their first rows. */
typedef struct input_planes {
    ALIGNED plane q;
    plane inputs[INPUTS];
    plane shares[2];        /* of the second and third corners */
    float bulges[3][BATCH]; /* of the edge from each corner to the next */
    float least_q[BATCH];
    unsigned thin; /* a bit to each whose planes are wild just outside it */
    bool has_graded_colours, has_tangents;
    int32_t instance;
    float thickness;
} input_planes;

/* The HAS bits of a draw. */
unsigned inputs_needed(const dio_pass *pass, const dio_bin *bin) KERNEL(inputs_needed);
/* Takes a bit for each triangle that is wanted. */
void fit_inputs(const dio_pass *pass, const kept_draw *draw, const kept_batch *b, unsigned has,
                unsigned wanted, input_planes *planes) KERNEL(fit_inputs);
/* Fills in the inputs of points whose x and y are set, and may spoil a vector of those after them. */
void interpolate_inputs(points *p, const kept_batch *b, const input_planes *planes, int triangle, int first,
                        int end) KERNEL(interpolate_inputs);
