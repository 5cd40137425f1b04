/* pairs.h: polygons that lie back to back.
 *
 * Under `winding auto` each of a pair shows on its clockwise side, as .3do files expect. Other formats
 * mean the opposite, so on the way in and out such polygons have their side spelt out. */
#pragma once
#include "model/mesh.h"

/* Gives `winding` to each polygon that has none and shares its positions with one facing the other way. */
void dio_mesh_side_pairs(dio_mesh *mesh, dio_winding winding);
