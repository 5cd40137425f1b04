/* pairs.h: polygons that lie back to back.
 *
 * Under `winding auto` each of two with the same corners shows on its clockwise side, as .3do files expect.
 * Other formats mean the opposite, and the two sides may be cut into polygons differently, so such polygons
 * have their side spelt out. */
#pragma once
#include "asset/mesh/mesh.h"

/* Gives the winding to each polygon that has none, and lies against others that face the opposite way. */
void dio_mesh_side_pairs(dio_mesh *mesh, dio_winding winding);
