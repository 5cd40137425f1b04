/* indirect.h: all the light that does not come straight from a lamp or a sun. */
#pragma once
#include "render/kernels/physical/light_math.h"
#include "render/kernels/shade/shade.h"

enum { MAX_REFLECTIONS = 2 };

/* A chunk's points in world space. Directions are unit, and normals are on the side that is seen. Lanes come
 * in no fixed order, so none may depend on another; idle ones repeat the last. Without bounced light there
 * are only normals, and reflections of any length; with no panorama either, only the counts. */
typedef struct indirect_query {
    int count;             /* of vectors */
    int reflection_count;  /* 0 for a matte surface, 2 with a coat */
    vint instances[CHUNK]; /* in the frame */
    vtriple positions[CHUNK], face_normals[CHUNK], normals[CHUNK];
    vtriple reflections[MAX_REFLECTIONS][CHUNK];
    const vfloat *roughness[MAX_REFLECTIONS];
} indirect_query;

typedef struct indirect_light {
    vtriple diffuse[CHUNK]; /* what a white matte surface would show */
    vtriple reflected[MAX_REFLECTIONS][CHUNK];
} indirect_light;

void find_indirect_light(const dio_pass *pass, const indirect_query *at, indirect_light *found)
    KERNEL(find_indirect_light);
