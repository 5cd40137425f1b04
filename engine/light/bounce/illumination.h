/* illumination.h: a copy of a frame's lights and sky. */
#pragma once
#include "light/bounce/geometry/sampling.h"
#include "render/frame.h"

/* The sky is an octahedral map this many bins square. */
enum { DIO_SKY_SIDE = 64, DIO_SKY_BINS = DIO_SKY_SIDE * DIO_SKY_SIDE };

/* All zero is ready for a first update. */
typedef struct dio_illumination {
    DIO_ARRAY(dio_light) lights;
    dio_rgb sky[DIO_SKY_BINS]; /* the panorama and the ambient light */
    uint64_t hash;
    uint64_t sky_key, sky_hash;
} dio_illumination;

void dio_illumination_update(dio_illumination *lighting, const dio_frame *frame);
/* Of all but its colour. */
uint64_t dio_light_form_hash(const dio_light *light);

static inline uint32_t dio_sky_bin(vec3s direction) {
    vec2s point = dio_octahedral_point(direction);
    int column = (int)((point.x + 1) * (DIO_SKY_SIDE / 2.0f)),
        row = (int)((point.y + 1) * (DIO_SKY_SIDE / 2.0f));
    return (uint32_t)(DIO_CLAMP(row, 0, DIO_SKY_SIDE - 1) * DIO_SKY_SIDE +
                      DIO_CLAMP(column, 0, DIO_SKY_SIDE - 1));
}
