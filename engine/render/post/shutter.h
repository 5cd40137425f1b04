/* shutter.h: motion blur, as the mean in linear light of the moments of one picture. */
#pragma once
#include "render/post/pyramid.h"
#include "render/renderer.h"

enum { DIO_SHUTTER_STEPS = 8191 }; /* enough for every 8-bit level to come back as itself */

/* Working memory. All zero is a new one. */
typedef struct dio_shutter {
    DIO_ARRAY(float) sums;
    float light_of_level[256];
    uint8_t level_of_step[DIO_SHUTTER_STEPS + 1];
} dio_shutter;

/* Adds the moment that the target holds: its light, or if it has none its pixels. After the last moment it
 * holds the mean. Returns whether that was the last, as the only one is. */
bool dio_shutter_add(dio_shutter *shutter, const dio_target *target, dio_pool *pool);
