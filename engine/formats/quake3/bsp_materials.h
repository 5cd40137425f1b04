/* bsp_materials.h: the surface that each of a map's faces is drawn with.
 *
 * Most scripts come down to an image times light, and become plain surfaces, which are the renderer's
 * fast path. The rest become layers. */
#pragma once
#include "asset/map/map.h"
#include "formats/quake3/bsp_lumps.h"

typedef struct dio_bsp_material {
    dio_surface surface;
    float uv_transform[2][3]; /* as in dio_layer; applied to the vertices once and for all */
    uint8_t has;              /* DIO_HAS bits */
    bool is_drawn;
    dio_deforms deforms;
} dio_bsp_material;

/* Faces share one if they have the same shader, kind of light, fog and portal. */
typedef struct dio_bsp_materials {
    DIO_ARRAY(dio_bsp_material) all; /* the first is not drawn */
    uint32_t *of_faces;
} dio_bsp_materials;

/* Gives the map the motions of the layers that move. */
dio_bsp_materials dio_bsp_materials_make(const dio_bsp *bsp, dio_map *map);
void dio_bsp_materials_free(dio_bsp_materials *materials);
