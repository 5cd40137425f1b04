/* samples.h: small meshes whose properties are known. */
#pragma once
#include "asset/mesh/mesh.h"
#include "tests/support/harness.h"

/* A mesh with one surface, which gives nothing. */
dio_mesh *sample_empty(void);
/* Adds a polygon on surface 0, with positions of its own. */
void sample_add(dio_mesh *mesh, const vec3s *points, uint32_t count);
/* Adds a cube of side 2, whose faces share no positions. Bit k of `clockwise` turns face k about. */
void sample_add_cube(dio_mesh *mesh, vec3s centre, unsigned clockwise);
/* Quads over `side` by `side` shared positions, one unit apart, flat and facing up. */
dio_mesh *sample_grid(uint32_t side);
/* A closed ring of counter-clockwise quads around the Y axis. */
dio_mesh *sample_torus(uint32_t around, uint32_t across);

/* Sets a flag, number or choice by its name. */
void sample_set(dio_surface *surface, const char *name, float value);

#define assert_vec3_near(vector, ex, ey, ez) \
    assert_true(glms_vec3_distance(vector, dio_vec3(ex, ey, ez)) < 1e-4f)
