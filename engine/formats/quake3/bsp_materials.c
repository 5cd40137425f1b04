#include "formats/quake3/bsp_materials.h"

#include "formats/common/reading.h"
#include "formats/quake3/bsp_geometry.h"
#include "formats/quake3/bsp_portals.h"
#include "formats/quake3/bsp_scripts.h"

#include <string.h>

/* A material whose images have yet to be decoded. */
typedef struct request {
    bool has_lightmap;
    dio_bsp_recipe recipe;
    dio_fog_volume fog;        /* that it lies in */
    bool is_mirror, is_portal; /* a portal is drawn as a mirror is */
    mat4s portal;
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

static dio_layers *make_layers(const material_builder *builder, const request *wanted) {
    const dio_bsp_recipe *recipe = &wanted->recipe;
    dio_layers *layers = dio_layers_create();
    DIO_PUSH(builder->map->layers, layers);
    layers->count = recipe->stage_count;
    layers->writes_depth = recipe->writes_depth;
    layers->is_decal = recipe->is_decal;
    layers->is_sky = recipe->is_sky;
    layers->cloud_height = recipe->cloud_height;
    layers->fog = recipe->is_sky ? (dio_fog_volume){0} : wanted->fog;
    layers->is_portal = wanted->is_portal;
    layers->portal = wanted->portal;
    layers->portal_range = recipe->portal_range;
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
        .deforms = recipe->deforms,
    };
    dio_surface *surface = &material.surface;
    for (int i = 0; i < recipe->deforms.count; i++)
        if (recipe->deforms.items[i].kind >= DIO_DEFORM_SPRITE)
            surface->winding = DIO_WINDING_AUTO;
    const dio_bsp_stage *picture = wanted->fog.distance > 0 ? NULL : plain_picture(recipe);
    if (picture) {
        dio_layer layer;
        make_layer(builder, picture, &layer);
        memcpy(material.uv_transform, layer.transform, sizeof layer.transform);
        surface->image = layer.image;
        surface->given |= DIO_GIVEN(DIO_SURFACE_IMAGE);
    } else {
        surface->layers = make_layers(builder, wanted);
        surface->given |= DIO_GIVEN(DIO_SURFACE_LAYERS);
    }
    for (int i = 0; i < recipe->stage_count; i++) {
        const dio_layer *layer = &recipe->stages[i].layer;
        if (layer->corner_colour ||
            (layer->corner_alpha && layer->corner_alpha < DIO_CORNERS_HIGHLIGHT && !picture))
            material.has |= DIO_HAS_COLOURS;
        if (layer->mapping == DIO_MAPPING_LIGHTMAP && wanted->has_lightmap) {
            surface->lightmap = builder->atlas;
            surface->shade = picture != NULL; /* a scene's own lights add to the lightmap */
            surface->given |= DIO_GIVEN(DIO_SURFACE_LIGHTMAP) | DIO_GIVEN(DIO_SURFACE_SHADE);
        }
    }
    if (wanted->is_mirror && dio_surface_blends(surface))
        DIO_GIVE(surface, MIRROR, mirror, 1);
    dio_surface_retain(surface);
    return material;
}

static dio_fog_volume fog_of(const dio_bsp *bsp, const dio_bsp_scripts *scripts, uint32_t number) {
    const dio_bsp_fog *source = number < bsp->fogs.count ? &bsp->fogs.items[number] : NULL;
    if (!source || source->brush >= bsp->brushes.count)
        return (dio_fog_volume){0};
    dio_fog_volume fog = dio_bsp_fog_for(
        scripts, dio_arena_format(bsp->load->arena, "%.*s", (int)sizeof source->shader, source->shader));
    dio_bsp_range sides = bsp->brushes.items[source->brush].sides;
    fog.top = (vec4s){{0, 0, 0, 1}}; /* with no side to look in by, the eye is always inside */
    if (source->visible_side < sides.count) {
        dio_plane plane = dio_bsp_plane(bsp, bsp->sides.items[sides.first + source->visible_side].plane);
        fog.top = glms_vec4(glms_vec3_negate(plane.normal), plane.distance);
    }
    return fog;
}

typedef struct requests {
    const dio_bsp *bsp;
    material_builder *builder;
    dio_bsp_scripts scripts;
    DIO_ARRAY(request) all;
    dio_names numbers;
} requests;

/* `marker` may be NULL. Returns the request's place among them. */
static uint32_t request_for(requests *r, const dio_bsp_face *face, const dio_entity *marker) {
    const dio_bsp *bsp = r->bsp;
    bool lit = face->lightmap >= 0;
    uint32_t fog = face->fog < bsp->fogs.count ? face->fog : UINT32_MAX;
    char key[64];
    snprintf(key, sizeof key, "%u %d %u %p", face->shader, lit, fog, (const void *)marker);
    if (dio_names_get(&r->numbers, key) != DIO_NOT_FOUND)
        return dio_names_get(&r->numbers, key);
    request wanted = {
        lit, dio_bsp_recipe_for(&r->scripts, bsp->shaders.items[face->shader].name, lit, &r->builder->images),
        fog_of(bsp, &r->scripts, fog), .is_mirror = marker != NULL};
    wanted.is_portal = marker && dio_bsp_portal_matrix(bsp, r->builder->map, face, marker, &wanted.portal);
    drop_covered_stages(&wanted.recipe);
    dio_names_set(&r->numbers, key, (uint32_t)r->all.count);
    DIO_PUSH(r->all, wanted);
    return (uint32_t)r->all.count - 1;
}

dio_bsp_materials dio_bsp_materials_make(const dio_bsp *bsp, dio_map *map) {
    enum { MOST_PORTAL_FACES = 1000 }; /* each looks through every entity */
    dio_bsp_materials materials = {.of_faces = DIO_NEW(uint32_t, bsp->faces.count)};
    material_builder builder = {.atlas = dio_bsp_lightmap_atlas(bsp), .map = map};
    requests wanted = {bsp, &builder, .scripts = dio_bsp_scripts_read(bsp->load->files, bsp->load->report)};
    int portal_faces = 0;
    DIO_EACH (face, bsp->faces) {
        if (face->type == DIO_BSP_FLARE || bsp->shaders.items[face->shader].flags & DIO_BSP_NO_DRAW)
            continue;
        uint32_t number = request_for(&wanted, face, NULL);
        if (wanted.all.items[number].recipe.is_portal && portal_faces++ < MOST_PORTAL_FACES)
            number = request_for(&wanted, face, dio_bsp_portal_marker(bsp, map, face));
        materials.of_faces[face - bsp->faces.items] = number + 1;
    }
    dio_bsp_scripts_free(&wanted.scripts);
    dio_names_free(&wanted.numbers);

    dio_bsp_load_images(&builder.images, bsp);
    DIO_PUSH(materials.all, (dio_bsp_material){0});
    DIO_EACH (each, wanted.all)
        DIO_PUSH(materials.all, make_material(&builder, each));
    DIO_FREE(wanted.all);
    dio_bsp_images_free(&builder.images);
    dio_texture_release(builder.atlas);
    return materials;
}

void dio_bsp_materials_free(dio_bsp_materials *materials) {
    DIO_EACH (material, materials->all)
        dio_surface_release(&material->surface);
    DIO_FREE(materials->all);
    free(materials->of_faces);
}
