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
} dio_bsp_material;

/* Each shader has two: one for faces with a lightmap, and one for those without. */
typedef DIO_ARRAY(dio_bsp_material) dio_bsp_materials;

static inline size_t dio_bsp_material_of(const dio_bsp_face *face) {
    return 2 * (size_t)face->shader + (face->lightmap >= 0);
}

/* Gives the map the motions of the layers that move. */
dio_bsp_materials dio_bsp_materials_make(const dio_bsp *bsp, dio_map *map);
void dio_bsp_materials_free(dio_bsp_materials *materials);
