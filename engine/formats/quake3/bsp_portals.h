/* bsp_portals.h: what a face with a `portal` shader shows, which an entity beside it says. */
#pragma once
#include "asset/map/map.h"
#include "formats/quake3/bsp_lumps.h"

/* The misc_portal_surface that stands near the face, or NULL. */
const dio_entity *dio_bsp_portal_marker(const dio_bsp *bsp, const dio_map *map, const dio_bsp_face *face);
/* False for a mirror. Otherwise sets the matrix that takes the face to the camera that it looks through. */
bool dio_bsp_portal_matrix(const dio_bsp *bsp, const dio_map *map, const dio_bsp_face *face,
                           const dio_entity *marker, mat4s *matrix);
