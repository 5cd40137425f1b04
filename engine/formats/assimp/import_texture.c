/* import_texture.c: the images of assimp's materials, remade where a surface has no setting for what they
 * ask. */
#include "formats/assimp/conversion.h"

#include "image/image.h"

static dio_texture *embedded_texture(dio_conversion *c, size_t index) {
    const struct aiTexture *embedded = c->scene->mTextures[index];
    const char *name = c->import->source->file->name;
    dio_report trouble = {0};
    dio_image image;
    dio_texture *texture = NULL;
    if (dio_image_decode(embedded->pcData, embedded->mWidth, name, &image, &trouble)) {
        texture = dio_texture_create(image, NULL);
        free(image.pixels);
    } else {
        dio_warning(c->import->load->report, DIO_IN_FILE(name),
                    "embedded texture %zu: %s; its material is drawn in plain colour", index,
                    DIO_LAST(trouble.diagnostics).message);
    }
    dio_report_clear(&trouble);
    return texture;
}

static dio_texture *keep_texture(dio_conversion *c, const char *label, dio_texture *texture) {
    dio_names_set(&c->texture_numbers, label, (uint32_t)c->textures.count);
    DIO_PUSH(c->textures, texture);
    return texture;
}

dio_texture *dio_convert_texture(dio_conversion *c, const char *name) {
    uint32_t known = dio_names_get(&c->texture_numbers, name);
    if (known != DIO_NOT_FOUND)
        return c->textures.items[known];
    size_t embedded = name[0] == '*' ? strtoul(name + 1, NULL, 10) : SIZE_MAX;
    return keep_texture(c, name,
                        embedded < c->scene->mNumTextures
                            ? embedded_texture(c, embedded)
                            : dio_load_foreign_texture(c->import->load, c->import->source, name));
}

/* Where x lies in a side of `to` texels, given that it lies in one of `from`, or in its mirror image beyond.
 */
static size_t texel_across(int x, int from, int to) {
    return (size_t)(x < from ? x : 2 * from - 1 - x) * to / from;
}

static dio_pixel texel_at(const dio_texture *texture, int x, int y, const int size[2]) {
    if (!texture)
        return DIO_WHITE;
    dio_image image = dio_texture_image(texture);
    return image.pixels[texel_across(y, size[1], image.height) * image.stride +
                        texel_across(x, size[0], image.width)];
}

static dio_texture *remake(const dio_texture *texture, dio_texture_recipe recipe) {
    const dio_texture *sizer = texture ? texture : recipe.mask;
    int width = sizer ? sizer->levels[0].width : 1, height = sizer ? sizer->levels[0].height : 1;
    const int size[2] = {width, height};
    width <<= recipe.mirrors[0];
    height <<= recipe.mirrors[1];
    dio_image image = {DIO_NEW(dio_pixel, (size_t)width * height), width, height, width};
    dio_pixel *texel = image.pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, texel++) {
            *texel = texel_at(texture, x, y, size);
            if (recipe.mask)
                *texel =
                    (*texel & 0xffffff) |
                    (texel_at(recipe.mask, x, y, size) << (recipe.mask->has_alpha ? 0 : 16) & 0xff000000);
            if (recipe.cutoff > 0)
                *texel = dio_keyed_texel(*texel, (float)(*texel >> 24) < recipe.cutoff * 255);
        }
    dio_texture *remade = dio_texture_create(image, NULL);
    free(image.pixels);
    return remade;
}

dio_texture *dio_remake_texture(dio_conversion *c, dio_texture *texture, dio_texture_recipe recipe) {
    if (recipe.mask == texture)
        recipe.mask = NULL;
    if (texture && !recipe.mask && recipe.cutoff <= 0 && !recipe.mirrors[0] && !recipe.mirrors[1])
        return texture;
    char *label = dio_format("\n%p %p %.2f %d %d", (void *)texture, (const void *)recipe.mask, recipe.cutoff,
                             recipe.mirrors[0], recipe.mirrors[1]);
    uint32_t known = dio_names_get(&c->texture_numbers, label);
    dio_texture *remade =
        known != DIO_NOT_FOUND ? c->textures.items[known] : keep_texture(c, label, remake(texture, recipe));
    free(label);
    return remade;
}
