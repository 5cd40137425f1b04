/* map_tile.h: storing a tile of a shadow map. The calls come in this order. */
#pragma once
#include "render/kernels/tile.h"

void store_map_slopes(const tile *t) KERNEL(store_map_slopes);
/* Only for a tile with glass in it, before that is drawn. */
void begin_map_tints(const tile *t) KERNEL(begin_map_tints);
void store_map_tints(const tile *t, bool may_have_any) KERNEL(store_map_tints);
/* With the levels above them. The buffers of an empty tile are not read. */
void store_map_depths(const tile *t, bool is_empty) KERNEL(store_map_depths);
