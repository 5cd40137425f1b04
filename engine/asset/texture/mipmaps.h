/* mipmaps.h: making a texture's smaller levels from its first. */
#pragma once
#include "asset/texture/texture.h"

static inline dio_image dio_texture_level_image(const dio_texture *texture, int index) {
    dio_texture_level level = texture->levels[index];
    return (dio_image){texture->texels + level.offset, level.width, level.height, level.stride};
}

/* Works level 0 over as the texture's style asks, and fills the other levels, the aprons and `has_alpha`. */
void dio_texture_make_levels(dio_texture *texture);
