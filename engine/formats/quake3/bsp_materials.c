#include "formats/quake3/bsp_materials.h"

#include "formats/quake3/bsp_scripts.h"

#include <string.h>

/* A material whose images have yet to be decoded. */
typedef struct request {
    size_t material;
    bool has_lightmap;
    dio_bsp_recipe recipe;
} request;

typedef struct material_builder {
    dio_bsp_images images;
    dio_texture *atlas;
    dio_map *map;
} material_builder;

static bool blends_as(const dio_layer *layer, dio_factor source, dio_factor destination) {
    return layer->source == source && layer->destination == destination;
}

static bool covers_all(const dio_layer *layer) {
    return blends_as(layer, DIO_FACTOR_ONE, DIO_FACTOR_ZERO) && layer->least_alpha == 0 &&
           layer->greatest_alpha == 255;
}

/* Scripts often paint over their own first stages. The first says whether the surface is opaque. */
static void drop_covered_stages(dio_bsp_recipe *recipe) {
    int first = 0;
    for (int i = 1; i < recipe->stage_count; i++)
        if (covers_all(&recipe->stages[0].layer) && covers_all(&recipe->stages[i].layer))
            first = i;
    recipe->stage_count -= first;
    memmove(recipe->stages, recipe->stages + first, recipe->stage_count * sizeof *recipe->stages);
}

/* Whether it is its image and no more: still, untinted, whole, and mapped as the vertices say. */
static bool is_bare(const dio_bsp_stage *stage) {
    const dio_layer *layer = &stage->layer;
    return !dio_layer_motion_varies(&stage->motion) && !layer->clamp &&
           (layer->colour | DIO_BLACK) == DIO_WHITE && layer->least_alpha == 0 &&
           layer->greatest_alpha == 255 && layer->corner_colour != DIO_CORNERS_INVERSE;
}

static bool is_picture(const dio_bsp_stage *stage) {
    return is_bare(stage) && stage->layer.mapping == DIO_MAPPING_TEXTURE && stage->motion.frame_count == 1;
}

static bool is_light(const dio_bsp_stage *stage) {
    return is_bare(stage) && stage->layer.mapping == DIO_MAPPING_LIGHTMAP && stage->motion.step_count == 0 &&
           stage->layer.corner_colour == DIO_CORNERS_UNUSED;
}

/* The stage that holds the image, if the recipe is an opaque image, perhaps times the lightmap. */
static const dio_bsp_stage *plain_picture(const dio_bsp_recipe *recipe) {
    const dio_bsp_stage *first = &recipe->stages[0], *second = &recipe->stages[1];
    if (recipe->is_sky || recipe->is_decal || !blends_as(&first->layer, DIO_FACTOR_ONE, DIO_FACTOR_ZERO))
        return NULL;
    if (recipe->stage_count == 1)
        return is_picture(first) ? first : NULL;
    if (recipe->stage_count != 2 || !blends_as(&second->layer, DIO_FACTOR_DESTINATION, DIO_FACTOR_ZERO))
        return NULL;
    if (is_picture(first) && is_light(second))
        return first;
    return is_light(first) && is_picture(second) ? second : NULL;
}

/* Fills in a layer as it is at time 0, and returns how it goes on. */
static dio_layer_motion make_layer(const material_builder *builder, const dio_bsp_stage *stage,
                                   dio_layer *layer) {
    dio_layer_motion motion = stage->motion;
    *layer = stage->layer;
    motion.layer = layer;
    for (int i = 0; i < motion.frame_count; i++)
        motion.frames[i] = builder->images.all.items[stage->frames[i]].texture;
    dio_layer_motion_apply(&motion, 0);
    return motion;
}

static void keep_image(dio_layers *layers, dio_texture *image) {
    layers->images =
        (dio_texture **)dio_reallocate((void *)layers->images, layers->image_count + 1, sizeof image);
    layers->images[layers->image_count++] = dio_texture_retain(image);
}

static dio_layers *make_layers(const material_builder *builder, const dio_bsp_recipe *recipe) {
    dio_layers *layers = dio_layers_create();
    DIO_PUSH(builder->map->layers, layers);
    layers->count = recipe->stage_count;
    layers->writes_depth = recipe->writes_depth;
    layers->is_decal = recipe->is_decal;
    layers->is_sky = recipe->is_sky;
    layers->cloud_height = recipe->cloud_height;
    for (int i = 0; recipe->has_sky_box && i < 6; i++) {
        layers->sky_box[i] = builder->images.all.items[recipe->sky_box[i]].texture;
        keep_image(layers, layers->sky_box[i]);
    }
    for (int i = 0; i < recipe->stage_count; i++) {
        dio_layer_motion motion = make_layer(builder, &recipe->stages[i], &layers->items[i]);
        if (recipe->is_sky && motion.layer->mapping != DIO_MAPPING_LIGHTMAP)
            motion.layer->mapping = DIO_MAPPING_CLOUDS;
        for (int frame = 0; frame < motion.frame_count; frame++)
            keep_image(layers, motion.frames[frame]);
        if (dio_layer_motion_varies(&motion))
            DIO_PUSH(builder->map->motions, motion);
    }
    return layers;
}

static dio_bsp_material make_material(const material_builder *builder, const request *wanted) {
    const dio_bsp_recipe *recipe = &wanted->recipe;
    if (recipe->stage_count == 0 && !recipe->is_sky)
        return (dio_bsp_material){0};
    dio_bsp_material material = {
        .surface = {.given = DIO_GIVEN(DIO_SURFACE_WINDING), .winding = recipe->winding},
        .uv_transform = {{1, 0, 0}, {0, 1, 0}},
        .has = DIO_HAS_UVS | DIO_HAS_NORMALS,
        .is_drawn = true,
    };
    dio_surface *surface = &material.surface;
    const dio_bsp_stage *picture = plain_picture(recipe);
    if (picture) {
        dio_layer layer;
        make_layer(builder, picture, &layer);
        memcpy(material.uv_transform, layer.transform, sizeof layer.transform);
        surface->image = layer.image;
        surface->given |= DIO_GIVEN(DIO_SURFACE_IMAGE);
    } else {
        surface->layers = make_layers(builder, recipe);
        surface->given |= DIO_GIVEN(DIO_SURFACE_LAYERS);
    }
    for (int i = 0; i < recipe->stage_count; i++) {
        const dio_layer *layer = &recipe->stages[i].layer;
        if (layer->corner_colour || (layer->corner_alpha && !picture))
            material.has |= DIO_HAS_COLOURS;
        if (layer->mapping == DIO_MAPPING_LIGHTMAP && wanted->has_lightmap) {
            surface->lightmap = builder->atlas;
            surface->shade = picture != NULL; /* a scene's own lights add to the lightmap */
            surface->given |= DIO_GIVEN(DIO_SURFACE_LIGHTMAP) | DIO_GIVEN(DIO_SURFACE_SHADE);
        }
    }
    dio_surface_retain(surface);
    return material;
}

dio_bsp_materials dio_bsp_materials_make(const dio_bsp *bsp, dio_map *map) {
    size_t count = 2 * bsp->shaders.count;
    dio_bsp_materials materials = {DIO_NEW(dio_bsp_material, count), count, count};
    material_builder builder = {.atlas = dio_bsp_lightmap_atlas(bsp), .map = map};

    dio_bsp_scripts scripts = dio_bsp_scripts_read(bsp->load->files, bsp->load->report);
    DIO_ARRAY(request) requests = {0};
    DIO_EACH (face, bsp->faces) {
        const dio_bsp_shader *shader = &bsp->shaders.items[face->shader];
        size_t number = dio_bsp_material_of(face);
        if (face->type == DIO_BSP_FLARE || shader->flags & DIO_BSP_NO_DRAW ||
            materials.items[number].is_drawn)
            continue;
        materials.items[number].is_drawn = true;
        bool lit = face->lightmap >= 0;
        DIO_PUSH(requests,
                 (request){number, lit, dio_bsp_recipe_for(&scripts, shader->name, lit, &builder.images)});
        drop_covered_stages(&DIO_LAST(requests).recipe);
    }
    dio_bsp_scripts_free(&scripts);

    dio_bsp_load_images(&builder.images, bsp);
    DIO_EACH (wanted, requests)
        materials.items[wanted->material] = make_material(&builder, wanted);
    DIO_FREE(requests);
    dio_bsp_images_free(&builder.images);
    dio_texture_release(builder.atlas);
    return materials;
}

void dio_bsp_materials_free(dio_bsp_materials *materials) {
    DIO_EACH (material, *materials)
        dio_surface_release(&material->surface);
    DIO_FREE(*materials);
}
