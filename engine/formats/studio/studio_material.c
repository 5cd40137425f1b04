#include "formats/studio/studio_material.h"

/* 3D Studio moves the image, then turns it clockwise and tiles it about its middle. A mirrored tile holds the
 * image twice. */
static mat3s transform_of(const dio_studio_map *map) {
    float span = map->mirrors ? 2 : 1;
    vec2s tiling =
        dio_vec2(span * (map->tiling.x ? map->tiling.x : 1), span * (map->tiling.y ? map->tiling.y : 1));
    mat3s matrix =
        glms_rotate2d(glms_scale2d(glms_translate2d_make(dio_vec2(span / 2, span / 2)), tiling), map->angle);
    return glms_mat3_mul(DIO_FLIP_V,
                         glms_translate2d(matrix, dio_vec2(-0.5f - map->offset.x, -0.5f - map->offset.y)));
}

static void import_material(dio_import *import, dio_studio_material *from) {
    dio_texture *image = dio_import_texture(import, from->image.file),
                *mask = dio_import_texture(import, from->mask.file);
    const dio_studio_map *first = mask && !image ? &from->mask : &from->image;
    from->is_imported = true;
    from->number = (uint32_t)import->materials.count;
    from->uv_transform = transform_of(first);

    dio_import_material *material = dio_import_add_material(import, from->name);
    dio_surface *surface = &material->surface;
    material->colour = dio_pixel_from(from->diffuse, 1);
    mat3s to_mask = glms_mat3_mul(transform_of(&from->mask), glms_mat3_inv(from->uv_transform));
    dio_import_set_texture(surface, DIO_SURFACE_IMAGE, dio_import_masked(import, image, mask, to_mask));
    if (mask && !image) /* an image replaces the colour */
        dio_give_tint(surface, from->diffuse);
    if (surface->image && first->mirrors)
        DIO_GIVE(surface, WRAP, wrap, DIO_WRAP_MIRROR);

    /* Exporters disagree on which end of the scale is opaque. */
    float opacity = from->transparency < 1 ? 1 - from->transparency : 1;
    if (opacity < 1 || (mask && (mask != image || image->has_alpha)))
        dio_give_blend(surface, DIO_BLEND_ALPHA, opacity);
    dio_import_set_highlight(surface, glms_vec3_scale(from->specular, glm_clamp_zo(from->highlight_strength)),
                             exp2f(10 * glm_clamp_zo(from->gloss)));
}

void dio_studio_add_face(dio_import *import, dio_mesh *mesh, dio_studio_material *material,
                         dio_corner *corners, unsigned has) {
    if (!material->is_imported)
        import_material(import, material);
    for (int k = 0; k < 3 && has & DIO_HAS_UVS; k++)
        corners[k].uv = dio_transformed_uv(&material->uv_transform, corners[k].uv);
    dio_mesh_add_polygon(
        mesh,
        (dio_polygon){0, 3, material->number, import->materials.items[material->number].colour, (uint8_t)has},
        corners);
}
