/* map_visibility.h: a map's potentially visible set, as masks over the clusters that are drawn. */
#pragma once
#include "asset/map/map.h"
#include "render/clusters/clusters.h"

/* For each group of the level's clusters, a bit for each cluster that might be seen from `eye`; or
 * NULL if any might. The map owns the answer, which holds until the mesh changes. */
const uint16_t *dio_map_potentially_visible(dio_map *map, const dio_clusters *clusters, vec3s eye);
