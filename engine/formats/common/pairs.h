/* pairs.h: polygons that lie back to back.
 *
 * Under `winding auto` each of a pair shows on its clockwise side, as .3do files expect. Other formats
 * mean the opposite, so such polygons have their side spelt out. */
#pragma once
#include "asset/mesh/mesh.h"

/* Gives `winding ccw` to each polygon that has no winding, and shares its positions with one that faces the
 * other way. */
void dio_mesh_side_pairs(dio_mesh *mesh);
