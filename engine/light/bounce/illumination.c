#include "light/bounce/illumination.h"

#include "light/environment.h"

/* Blurs the panorama over about one bin. */
#define BIN_ROUGHNESS 0.125f

uint64_t dio_light_form_hash(const dio_light *light) {
    const float numbers[] = {light->kind, light->range, light->inner_angle, light->outer_angle,
                             light->casts_shadows};
    uint64_t hash = dio_hash_floats(1, numbers, DIO_COUNT(numbers));
    if (light->kind != DIO_LIGHT_DISTANT)
        hash = dio_hash_floats(hash, light->position.raw, 3);
    if (light->kind == DIO_LIGHT_DISTANT || light->kind == DIO_LIGHT_SPOT)
        hash = dio_hash_floats(hash, light->direction.raw, 3);
    return hash;
}

static void fill_sky(dio_illumination *lighting, const dio_frame *frame) {
    for (int row = 0; row < DIO_SKY_SIDE; row++)
        for (int column = 0; column < DIO_SKY_SIDE; column++) {
            dio_rgb sum = dio_rgb_of(frame->ambient);
            for (int i = 0; i < 4 && frame->panorama.texels; i++) {
                vec3s direction =
                    dio_octahedral_direction((float)column + (i & 1 ? 0.75f : 0.25f),
                                             (float)row + (i & 2 ? 0.75f : 0.25f), DIO_SKY_SIDE);
                sum += dio_rgb_of(dio_panorama_radiance(&frame->panorama, direction, BIN_ROUGHNESS)) / 4;
            }
            lighting->sky[row * DIO_SKY_SIDE + column] = sum;
        }
    lighting->sky_hash = dio_hash_floats(1, (const float *)lighting->sky, 4 * (size_t)DIO_SKY_BINS);
}

void dio_illumination_update(dio_illumination *lighting, const dio_frame *frame) {
    uint64_t sky_key = dio_hash_floats(frame->panorama.key + 1, frame->ambient.raw, 3);
    if (sky_key != lighting->sky_key)
        fill_sky(lighting, frame);
    lighting->sky_key = sky_key;
    lighting->hash = lighting->sky_hash;
    lighting->lights.count = 0;
    for (size_t i = 0; i < frame->light_count; i++) {
        const dio_light *light = &frame->lights[i];
        if (light->is_headlight)
            continue;
        DIO_PUSH(lighting->lights, *light);
        lighting->hash =
            dio_hash_floats(dio_hash_step(lighting->hash, dio_light_form_hash(light)), light->colour.raw, 3);
    }
}
