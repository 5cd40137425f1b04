/* studio_material.h: 3D Studio's materials, which 3DS and ASE files store alike. */
#pragma once
#include "formats/import/import.h"

typedef struct dio_studio_map {
    const char *file; /* or NULL */
    vec2s offset, tiling;
    float angle; /* radians */
    bool mirrors;
} dio_studio_map;

typedef struct dio_studio_material {
    const char *name;
    vec3s diffuse, specular;
    float gloss, highlight_strength, transparency; /* from 0 to 1 */
    dio_studio_map image, mask;

    /* Set on first use, so that an unused material's images are never looked for. */
    bool is_imported;
    uint32_t number;
    mat3s uv_transform;
} dio_studio_material;

#define DIO_STUDIO_GREY ((dio_studio_material){.diffuse = {{0.6f, 0.6f, 0.6f}}})

/* Adds a triangle of that material. The corners' texture coordinates are the file's. */
void dio_studio_add_face(dio_import *import, dio_mesh *mesh, dio_studio_material *material,
                         dio_corner *corners, unsigned has);
