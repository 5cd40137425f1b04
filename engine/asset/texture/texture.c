#include "asset/texture/mipmaps.h"
#include "base/budget.h"
#include "base/memory.h"

#include <string.h>

/* The sampler loads whole vectors, which may run this far past the last level. */
enum { TAIL_TEXELS = 16 };

static void fill_texture(dio_texture *texture, dio_image from) {
    dio_image to = dio_texture_image(texture);
    for (int y = 0; y < from.height; y++)
        memcpy(to.pixels + (size_t)y * to.stride, from.pixels + (size_t)y * from.stride,
               from.width * sizeof(dio_pixel));
    dio_texture_make_levels(texture);
}

static void allocate_levels(dio_texture *texture, int width, int height) {
    texture->level_count = 0;
    int32_t offset = 0;
    for (int i = 0; (width | height) >> i; i++) {
        dio_texture_level level = {DIO_MAX(width >> i, 1), DIO_MAX(height >> i, 1), .offset = offset};
        level.stride = level.width + DIO_TEXTURE_APRON;
        offset += level.stride * (level.height + DIO_TEXTURE_APRON);
        texture->levels[texture->level_count++] = level;
    }
    texture->texels = dio_allocate_aligned(((size_t)offset + TAIL_TEXELS) * sizeof(dio_pixel));
    memset(texture->texels + offset, 0, TAIL_TEXELS * sizeof(dio_pixel));
}

static dio_texture *allocate_texture(int width, int height, const char *name) {
    dio_texture *texture = DIO_NEW(dio_texture, 1);
    allocate_levels(texture, width, height);
    texture->name = name ? dio_string_copy(name) : NULL;
    texture->references = 1;
    return texture;
}

dio_texture *dio_texture_create(dio_image image, const char *name) {
    dio_texture *texture = allocate_texture(image.width, image.height, name);
    fill_texture(texture, image);
    return texture;
}

void dio_texture_replace(dio_texture *texture, dio_image image) {
    free(texture->texels);
    allocate_levels(texture, image.width, image.height);
    fill_texture(texture, image);
}

dio_texture *dio_texture_retain(dio_texture *texture) {
    if (texture && !texture->is_permanent)
        texture->references++;
    return texture;
}

void dio_texture_release(dio_texture *texture) {
    if (!texture || texture->is_permanent || --texture->references > 0)
        return;
    for (dio_texture *next; texture; texture = next) {
        next = texture->next_copy;
        free(texture->texels);
        free(texture->name);
        free(texture);
    }
}

dio_image dio_texture_image(const dio_texture *texture) {
    return dio_texture_level_image(texture, 0);
}

dio_image dio_texture_edit(dio_texture *texture) {
    texture->stale = true;
    return dio_texture_image(texture);
}

void dio_texture_refresh(dio_texture *texture) {
    if (!texture->stale)
        return;
    texture->stale = false;
    texture->revision++;
    dio_texture_make_levels(texture);
    for (dio_texture *copy = texture->next_copy; copy; copy = copy->next_copy)
        copy->stale = true;
}

/* Leaves out what would make no difference to this texture. */
static dio_texture_style simplified(const dio_texture *texture, dio_texture_style style) {
    return texture->has_alpha || style.keys_black ? style : (dio_texture_style){.content = style.content};
}

static dio_texture *find_style(const dio_texture *texture, dio_texture_style style) {
    while (texture && memcmp(&texture->style, &style, sizeof style) != 0)
        texture = texture->next_copy;
    return (dio_texture *)texture;
}

dio_texture *dio_texture_prepare(dio_texture *texture, dio_texture_style style) {
    if (texture->is_permanent)
        return texture;
    dio_texture_refresh(texture);
    style = simplified(texture, style);
    dio_texture *found = find_style(texture, style);
    /* Most textures are drawn in one way, which leaves level 0 as it is, and so need no copy. */
    if (!found && !texture->is_drawn && !texture->has_alpha && !style.keys_black) {
        found = texture;
        texture->style = style;
        dio_texture_make_levels(texture);
    } else if (!found) {
        dio_budget *payer = dio_budget_of(texture);
        if (!dio_budget_allows(payer, 0))
            return texture;
        dio_budget *before = dio_budget_use(payer);
        found = allocate_texture(texture->levels[0].width, texture->levels[0].height, texture->name);
        dio_budget_use(before);
        found->style = style;
        found->is_copy = found->stale = true;
        found->next_copy = texture->next_copy;
        texture->next_copy = found;
    }
    if (found->stale) {
        fill_texture(found, dio_texture_image(texture));
        found->stale = false;
        found->revision = texture->revision;
    }
    found->is_drawn = true;
    return found;
}

const dio_texture *dio_texture_prepared(const dio_texture *texture, dio_texture_style style) {
    const dio_texture *found = find_style(texture, simplified(texture, style));
    return found ? found : texture;
}

dio_texture *dio_texture_keyed(dio_texture *texture) {
    return dio_texture_prepare(texture, (dio_texture_style){.alpha = DIO_ALPHA_STRAIGHT, .keys_black = true});
}
