/* linear_picture.h: 8-bit pixels as linear light, for a target that wants light. Both are premultiplied. */
#pragma once
#include "render/renderer.h"

/* Replaces the target's light with its image's pixels. */
void dio_light_from_pixels(const dio_target *target);
/* Blends a layer, which is the size of the target, over its light. */
void dio_light_add_layer(const dio_target *target, dio_image layer);
