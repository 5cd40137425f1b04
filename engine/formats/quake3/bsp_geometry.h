/* bsp_geometry.h: one of a map's models as triangles to draw and as a solid to collide with, Y up. */
#pragma once
#include "formats/quake3/bsp_materials.h"

/* With `visibility`, only the faces that stay still, and it is told which each polygon came from. With
 * `deformed`, only the others, and it is told how they move. With neither, all of them. */
dio_mesh *dio_bsp_mesh(const dio_bsp *bsp, const dio_bsp_model *model, const dio_bsp_materials *materials,
                       dio_map_visibility *visibility, dio_deformed *deformed);

/* Its brushes and its solid patches. In a volume, every brush is a trigger. */
dio_solid *dio_bsp_solid(const dio_bsp *bsp, const dio_bsp_model *model, bool is_volume);

dio_plane dio_bsp_plane(const dio_bsp *bsp, uint32_t number);
dio_box dio_bsp_box(const dio_bsp_model *model);
