#include "render/post/linear_picture.h"

#include "asset/texture/srgb.h"

void dio_light_from_pixels(const dio_target *target) {
    size_t count = (size_t)target->image.width * target->image.height;
    for (size_t i = 0; i < count; i++)
        glm_vec4_copy((vec4){0, 0, 0, 1}, target->light + 4 * i);
    dio_light_add_layer(target, target->image);
}

void dio_light_add_layer(const dio_target *target, dio_image layer) {
    float levels[256], *light = target->light;
    for (int i = 0; i < 256; i++)
        levels[i] = dio_linear_from_srgb((float)i / 255);
    for (size_t y = 0; y < (size_t)layer.height; y++)
        for (int x = 0; x < layer.width; x++, light += 4) {
            dio_pixel pixel = layer.pixels[y * layer.stride + x], alpha = pixel >> 24;
            vec4 own = {0};
            for (int i = 0; alpha && i < 3; i++)
                own[i] = levels[DIO_MIN(((pixel >> (16 - 8 * i) & 255) * 255 + alpha / 2) / alpha, 255)];
            glm_vec4_lerp(light, own, (float)alpha / 255, light);
        }
}
