/* mirror.h: what a flat mirror shows, under either kind of lighting. */
#pragma once
#include "render/kernels/physical/light_math.h"
#include "render/kernels/tile.h"

typedef struct reflection {
    vlight light;
    vfloat share; /* 0 where no plane of the view holds the point */
} reflection;

/* Takes points in view space. `normals` ripple the picture, and may be NULL. `face_on` is the share at that
 * angle, from which it rises by Schlick's formula. */
reflection read_mirror(const dio_pass *pass, vtriple position, const vtriple *normals, vfloat roughness,
                       float face_on) KERNEL(read_mirror);
