#include "light/bounce/geometry/objects.h"

#include "asset/texture/srgb.h"
#include "base/hash.h"
#include "base/sort.h"

/* A shape whose copies come to more triangles than this is instanced. */
enum { MOST_MERGED_COPIES = 100000 };

/* Coatings */

static float mean_of_map(dio_shape_library *library, const dio_texture_map *map) {
    if (!map)
        return 1;
    float mean = dio_thumbnail_of(library, map->texture)->mean.raw[map->channel];
    mean = map->channel == DIO_CHANNEL_ALPHA ? mean : dio_srgb_from_linear(mean); /* it is plain data */
    return map->is_inverted ? 1 - mean : mean;
}

static void set_passage(dio_coating *coating, const dio_surface *surface) {
    bool is_cut = surface->blend == DIO_BLEND_CUTOUT, is_keyed = surface->blend == DIO_BLEND_KEY;
    coating->casts = surface->cast && !dio_surface_is_sky(surface) && surface->blend != DIO_BLEND_ADD &&
                     surface->wireframe != DIO_WIRE_ONLY;
    coating->winding = surface->winding;
    coating->opacity = dio_surface_blends(surface) || is_cut ? surface->opacity : 1;
    coating->cutoff = is_cut ? surface->cutoff : is_keyed ? 0.5f : 0;
    coating->uses_alpha =
        coating->image && coating->image->mean.w < 0.999f && surface->blend != DIO_BLEND_OPAQUE;
}

static dio_coating coating_from(dio_shape_library *library, const dio_surface *surface) {
    const dio_physical_surface *physical = &surface->physical;
    dio_texture *image = surface->filling == DIO_FILL_TEXTURE ? surface->image : NULL;
    if (image && (surface->blend == DIO_BLEND_KEY || surface->blend == DIO_BLEND_MIXED))
        image = dio_texture_keyed(image);
    float metal = physical->metal * mean_of_map(library, physical->metal_map);
    float rough = physical->rough * mean_of_map(library, physical->rough_map);
    dio_coating coating = {
        .tint = dio_linear_colour(surface->tint),
        .emission = surface->emissive,
        .image = dio_thumbnail_of(library, image),
        .glow = dio_thumbnail_of(library, surface->glow),
        .uv_transform = {{1, 0, 0}, {0, 1, 0}},
        .colour = image ? glms_vec3_one() : dio_linear_colour(surface->colour),
        .uses_polygon_colour = !image && !(surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR)),
        .is_tiled = surface->tile > 0 || surface->image_layout.set,
        .gloss = 0.05f * (1 - metal) * glms_vec3_max(surface->specular),
        .glass = physical->glass * mean_of_map(library, physical->glass_map) * (1 - metal),
        .is_metal = metal > 0.5f,
        .is_glossy = rough < (metal > 0.5f ? 0.6f : 0.3f) || physical->coat > 0,
    };
    coating.mirror = DIO_MAX(surface->mirror, rough < 0.25f && coating.is_metal ? 1 : 0);
    if (surface->image_layout.has_transform)
        memcpy(coating.uv_transform, surface->image_layout.transform, sizeof coating.uv_transform);
    set_passage(&coating, surface);
    return coating;
}

static uint64_t hash_of(const dio_thumbnail *image) {
    return image ? image->hash : 0;
}

static uint64_t hash_colours(uint64_t hash, const dio_coating *c) {
    const float numbers[] = {c->gloss, c->uses_polygon_colour, c->is_tiled, c->is_glossy};
    hash = dio_hash_floats(dio_hash_floats(hash, numbers, DIO_COUNT(numbers)), c->colour.raw, 3);
    hash = dio_hash_floats(dio_hash_floats(hash, c->tint.raw, 3), c->emission.raw, 3);
    hash = dio_hash_floats(dio_hash_floats(hash, c->uv_transform[0], 3), c->uv_transform[1], 3);
    return dio_hash_step(dio_hash_step(hash, hash_of(c->image)), hash_of(c->glow));
}

/* Rays are tinted by glass and mirrors, so there the colours count too. */
static uint64_t hash_passage(uint64_t hash, const dio_coating *c) {
    const float numbers[] = {c->casts, c->opacity, c->cutoff, c->glass, c->mirror, c->is_metal, c->winding};
    hash = dio_hash_floats(hash, numbers, DIO_COUNT(numbers));
    return c->uses_alpha || c->glass > 0 || c->mirror > 0 ? hash_colours(hash, c) : hash;
}

static dio_light_object coated_object(dio_arena *arena, dio_shape_library *library,
                                      const dio_surface *surfaces, size_t count) {
    dio_coating *coatings = DIO_ARENA_NEW(arena, dio_coating, count);
    dio_light_object object = {.coatings = coatings, .coating_count = (uint32_t)count, .is_opaque = true};
    for (size_t i = 0; i < count; i++) {
        const dio_coating *c = &coatings[i];
        coatings[i] = coating_from(library, &surfaces[i]);
        object.form_hash = hash_passage(object.form_hash + 1, c);
        object.colour_hash = hash_colours(object.colour_hash + 1, c);
        object.is_opaque &= c->casts && c->opacity == 1 && !c->uses_alpha && c->glass == 0;
        object.emits |= glms_vec3_max(c->emission) > 0;
    }
    return object;
}

dio_light_object dio_light_object_of(dio_light_objects *objects, dio_shape_library *library,
                                     const dio_frame *frame, uint32_t number) {
    const dio_instance *instance = &frame->instances[number];
    if (instance->surfaces != objects->last_surfaces)
        objects->last_coated = coated_object(&objects->arena, library, instance->surfaces,
                                             instance->clusters->mesh->surfaces.count);
    objects->last_surfaces = instance->surfaces;
    dio_light_object object = objects->last_coated;
    object.shape = dio_light_shape_of(library, instance->clusters);
    object.instance = number;
    object.world = instance->world;
    object.inverse = glms_mat4_inv(instance->world);
    object.box = instance->box;
    object.is_mirrored = glms_mat3_det(glms_mat4_pick3(object.world)) < 0;
    object.form_hash = dio_hash_step(object.form_hash, object.shape->hash);
    for (int column = 0; column < 4; column++) /* adding 0 makes the two zeros one */
        object.form_hash =
            dio_hash_floats(object.form_hash + 1, glms_vec4_adds(object.world.col[column], 0).raw, 3);
    return object;
}

/* Trees */

void dio_object_triangle(const dio_light_object *object, uint32_t triangle, vec3s corners[3]) {
    for (size_t k = 0; k < 3; k++)
        corners[k] =
            glms_mat4_mulv3(object->world, object->shape->corners.items[3 * (size_t)triangle + k], 1);
}

static int by_shape(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)(*(const dio_light_object *const *)a)->shape,
              second = (uintptr_t)(*(const dio_light_object *const *)b)->shape;
    return (first > second) - (first < second);
}

/* For each object, whether its shape is much repeated. */
static bool *find_repeated(const dio_light_objects *objects) {
    size_t count = objects->list.count;
    bool *is_repeated = DIO_NEW(bool, count);
    const dio_light_object **sorted = DIO_NEW(const dio_light_object *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &objects->list.items[i];
    dio_stable_sort(sorted, count, sizeof *sorted, by_shape);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end]->shape == sorted[first]->shape)
            end++;
        size_t triangles = sorted[first]->shape->triangles.count;
        for (size_t i = first; i < end; i++)
            is_repeated[sorted[i] - objects->list.items] =
                triangles > 2 * DIO_BRANCHING && (end - first - 1) * triangles > MOST_MERGED_COPIES;
    }
    free(sorted);
    return is_repeated;
}

void dio_light_objects_build(dio_light_objects *objects, bool merges) {
    bool *is_repeated = merges ? find_repeated(objects) : NULL;
    dio_box *boxes = DIO_NEW(dio_box, objects->list.count);
    DIO_ARRAY(vec3s) corners = {0};
    for (uint32_t i = 0; i < objects->list.count; i++) {
        const dio_light_object *object = &objects->list.items[i];
        dio_light_shape *shape = object->shape;
        bool is_flat = !glms_vec4_isvalid(object->inverse.col[3]); /* so no ray can enter its space */
        boxes[i] = DIO_EMPTY_BOX;
        if (object->is_untraced)
            continue;
        if (!is_flat && (!merges || is_repeated[i])) {
            boxes[i] = object->box;
            if (!shape->tree.leaves)
                dio_triangle_tree_build(&shape->tree, shape->corners.items, shape->triangles.count);
            continue;
        }
        for (uint32_t triangle = 0; triangle < shape->triangles.count; triangle++) {
            DIO_RESIZE(corners, corners.count + 3);
            dio_object_triangle(object, triangle, &DIO_LAST(corners) - 2);
            DIO_PUSH(objects->merged_triangles, (dio_merged_triangle){i, triangle});
        }
    }
    dio_triangle_tree_build(&objects->merged, corners.items, corners.count / 3);
    dio_hierarchy_build(&objects->instanced, boxes, objects->list.count);
    DIO_FREE(corners);
    free(boxes);
    free(is_repeated);
}

void dio_light_objects_free(dio_light_objects *objects) {
    DIO_FREE(objects->list);
    dio_triangle_tree_free(&objects->merged);
    DIO_FREE(objects->merged_triangles);
    dio_hierarchy_free(&objects->instanced);
    dio_arena_clear(&objects->arena);
    *objects = (dio_light_objects){0};
}

/* Points */

static vec2s uv_at(dio_object_point point, const dio_coating *coating) {
    const vec2s *uvs = point.object->shape->triangles.items[point.triangle].uvs;
    vec2s uv = glms_vec2_scale(uvs[0], 1 - point.u - point.v);
    uv = glms_vec2_add(uv, glms_vec2_add(glms_vec2_scale(uvs[1], point.u), glms_vec2_scale(uvs[2], point.v)));
    const float(*rows)[3] = coating->uv_transform;
    return dio_vec2(rows[0][0] * uv.x + rows[0][1] * uv.y + rows[0][2],
                    rows[1][0] * uv.x + rows[1][1] * uv.y + rows[1][2]);
}

static vec4s texel_at(dio_object_point point, const dio_thumbnail *image) {
    const dio_coating *coating = dio_coating_of(point.object, point.triangle);
    return !image              ? glms_vec4_one()
           : coating->is_tiled ? image->mean
                               : dio_thumbnail_at(image, uv_at(point, coating));
}

float dio_width_at(dio_object_point point) {
    vec3s corners[3];
    dio_object_triangle(point.object, point.triangle, corners);
    float longest = 0;
    for (int k = 0; k < 3; k++)
        longest = DIO_MAX(longest, glms_vec3_distance(corners[k], corners[(k + 1) % 3]));
    return glms_vec3_norm(dio_area_vector(corners)) / longest;
}

vec3s dio_colour_at(dio_object_point point) {
    const dio_shape_triangle *triangle = &point.object->shape->triangles.items[point.triangle];
    const dio_coating *coating = dio_coating_of(point.object, point.triangle);
    vec3s colour = glms_vec3_mul(coating->tint, glms_vec3(texel_at(point, coating->image)));
    bool has_own = triangle->has_corner_colours || coating->uses_polygon_colour;
    return glms_vec3_mul(colour, has_own ? dio_linear_pixel(triangle->colour) : coating->colour);
}

float dio_opacity_at(dio_object_point point) {
    const dio_coating *coating = dio_coating_of(point.object, point.triangle);
    if (!coating->uses_alpha)
        return coating->cutoff > 0 ? (float)(coating->opacity >= coating->cutoff) : coating->opacity;
    /* A texel of the thumbnail stands for many, so its alpha is the share of them that is solid. */
    return coating->opacity * (coating->is_tiled
                                   ? coating->image->mean.w
                                   : dio_thumbnail_alpha_at(coating->image, uv_at(point, coating)));
}

vec3s dio_albedo_at(dio_object_point point) {
    const dio_coating *coating = dio_coating_of(point.object, point.triangle);
    return glms_vec3_adds(glms_vec3_scale(dio_colour_at(point), 1 - coating->gloss), coating->gloss);
}

vec3s dio_emission_at(dio_object_point point) {
    const dio_coating *coating = dio_coating_of(point.object, point.triangle);
    return glms_vec3_mul(coating->emission, glms_vec3(texel_at(point, coating->glow)));
}
