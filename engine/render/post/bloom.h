/* bloom.h: the glow that a lens spreads around bright things. Light is moved, and none is added. */
#pragma once
#include "render/post/pyramid.h"

/* Gathers the glow of a pyramid's first level into its second. */
void dio_bloom_gather(const dio_pyramid *picture, dio_pool *pool);
/* Then mixes it into a row of the first. */
void dio_bloom_row(const dio_pyramid *picture, float strength, int y);
