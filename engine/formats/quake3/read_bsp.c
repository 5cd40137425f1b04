/* A Quake III map as a model: the world's mesh, with a dio_map for the rest. */
#include "formats/common/cursor.h"
#include "formats/quake3/bsp_geometry.h"
#include "formats/quake3/bsp_words.h"

#include <strings.h>

/* Entities */

static vec3s vector_of(const dio_entity *entity, const char *key, const char *otherwise) {
    const char *value = dio_entity_value(entity, key);
    dio_bsp_words words = {.at = value ? value : otherwise};
    return dio_bsp_next_vector(&words);
}

static vec3s direction_of(const dio_entity *entity) {
    vec3s angles = vector_of(entity, "angles", "");
    if (dio_entity_value(entity, "angle"))
        angles = dio_vec3(0, vector_of(entity, "angle", "").x, 0);
    if (angles.y == -1 || angles.y == -2) /* the editor's way of saying up and down */
        return dio_vec3(0, angles.y == -1 ? 1 : -1, 0);
    double pitch = angles.x * M_PI / 180, yaw = angles.y * M_PI / 180;
    return dio_from_z_up(
        dio_vec3((float)(cos(pitch) * cos(yaw)), (float)(cos(pitch) * sin(yaw)), (float)-sin(pitch)));
}

static bool read_fields(dio_bsp_words *words, dio_entity *entity) {
    while (dio_bsp_next_word(words)) {
        if (dio_bsp_word_is_brace(words, '}'))
            return true;
        DIO_PUSH(entity->fields, (dio_entity_field){dio_string_copy(words->word), NULL});
        dio_bsp_lower_case(DIO_LAST(entity->fields).key);
        if (!dio_bsp_next_word(words) || dio_bsp_word_is_brace(words, '}'))
            return false;
        DIO_LAST(entity->fields).value = dio_string_copy(words->word);
    }
    return false;
}

static bool read_entities(const dio_bsp *bsp, dio_map *map) {
    dio_bsp_words words = {.at = bsp->entities.items};
    while (dio_bsp_next_word(&words)) {
        DIO_PUSH(map->entities, (dio_entity){.piece = DIO_NONE});
        dio_entity *entity = &DIO_LAST(map->entities);
        if (!dio_bsp_word_is_brace(&words, '{') || !read_fields(&words, entity))
            return DIO_BSP_ERROR(bsp, "damaged: entity %zu is not a list of keys and values in braces",
                                 map->entities.count - 1);
        const char *class_name = dio_entity_value(entity, "classname");
        entity->class_name = class_name ? class_name : "";
        entity->position = dio_from_z_up(vector_of(entity, "origin", ""));
        entity->direction = direction_of(entity);
    }
    return true;
}

/* Geometry */

static dio_model *make_model(const dio_bsp *bsp, const dio_bsp_model *source,
                             const dio_bsp_materials *materials, dio_map_visibility *visibility) {
    dio_mesh *mesh = dio_bsp_mesh(bsp, source, materials, visibility, NULL);
    mesh->solid = dio_bsp_solid(bsp, source, false);
    return dio_model_from_mesh(mesh);
}

/* They are a piece of their own, so that moving them costs nothing for the rest of the level. */
static void make_deformed_piece(const dio_bsp *bsp, const dio_bsp_materials *materials, dio_map *map) {
    dio_mesh *mesh = dio_bsp_mesh(bsp, bsp->models.items, materials, NULL, &map->deformed);
    if (!map->deformed.faces.count) {
        dio_mesh_release(mesh);
        return;
    }
    mesh->solid = DIO_NEW(dio_solid, 1); /* their brushes are the level's */
    dio_solid_finish(mesh->solid);
    dio_mesh_changed(mesh, DIO_CHANGED_POSITIONS); /* so that this is its rest shape */
    map->deformed.mesh = mesh;
    dio_model *model = dio_model_from_mesh(mesh);
    DIO_PUSH(map->pieces, (dio_map_piece){.box = model->bounds, .model = model});
}

/* Each model but the first is shown through the entity that names it, as "*3". */
static bool make_pieces(const dio_bsp *bsp, const dio_bsp_materials *materials, dio_map *map) {
    bool *taken = DIO_ARENA_NEW(bsp->load->arena, bool, bsp->models.count), ok = true;
    DIO_EACH (entity, map->entities) {
        const char *name = dio_entity_value(entity, "model");
        size_t number = name && name[0] == '*' ? strtoul(name + 1, NULL, 10) : 0;
        if (number >= bsp->models.count) {
            ok = DIO_BSP_ERROR(bsp, "damaged: a %s names model %s, which does not exist", entity->class_name,
                               name);
            break;
        }
        if (number == 0 || taken[number])
            continue;
        taken[number] = true;
        const dio_bsp_model *source = &bsp->models.items[number];
        dio_map_piece piece = {dio_format("*%zu", number), entity->position, dio_bsp_box(source), NULL, NULL};
        if (strncasecmp(entity->class_name, "trigger_", 8) == 0)
            piece.volume = dio_bsp_solid(bsp, source, true);
        else
            piece.model = make_model(bsp, source, materials, NULL);
        entity->piece = (int)map->pieces.count;
        DIO_PUSH(map->pieces, piece);
    }
    return ok;
}

/* Visibility and light */

static void make_visibility(const dio_bsp *bsp, dio_map_visibility *visibility) {
    DIO_EACH (node, bsp->nodes)
        DIO_PUSH(visibility->nodes,
                 (dio_map_node){dio_bsp_plane(bsp, node->plane), node->children[0], node->children[1]});
    DIO_EACH (leaf, bsp->leaves)
        DIO_PUSH(visibility->leaves,
                 (dio_map_leaf){DIO_MAX(leaf->cluster, DIO_NONE), leaf->faces.first, leaf->faces.count});
    DIO_EACH (face, bsp->leaf_faces)
        DIO_PUSH(visibility->leaf_faces, *face);
    if (bsp->visibility.count > 0) {
        visibility->rows.items = dio_duplicate(bsp->visibility.items, bsp->visibility.count);
        visibility->rows.count = visibility->rows.capacity = bsp->visibility.count;
        visibility->cell_count = bsp->cluster_count;
        visibility->row_bytes = bsp->row_bytes;
    }
    visibility->face_count = (uint32_t)bsp->faces.count;
}

static dio_light_sample make_light_sample(const dio_bsp_light *light) {
    float polar = (float)light->polar_angle * GLM_PIf / 128, azimuth = (float)light->azimuth * GLM_PIf / 128;
    vec3s towards = dio_vec3(cosf(azimuth) * sinf(polar), sinf(azimuth) * sinf(polar), cosf(polar));
    return (dio_light_sample){dio_bsp_brighten(light->ambient), dio_bsp_brighten(light->colour),
                              dio_from_z_up(towards)};
}

/* The file gives no size for its grid: that follows from the world's bounds. */
static void make_light_grid(const dio_bsp *bsp, dio_map *map) {
    const dio_entity none = {0}, *world = map->entities.count > 0 ? map->entities.items : &none;
    vec3s spacing = glms_vec3_maxv(vector_of(world, "gridsize", "64 64 128"), glms_vec3_one()), first, counts;
    dio_box bounds = bsp->models.items[0].box;
    for (int axis = 0; axis < 3; axis++) {
        first.raw[axis] = ceilf(bounds.min.raw[axis] / spacing.raw[axis]);
        counts.raw[axis] = fmaxf(floorf(bounds.max.raw[axis] / spacing.raw[axis]) - first.raw[axis] + 1, 0);
    }
    if (bsp->lights.count == 0 || (double)counts.x * counts.y * counts.z != (double)bsp->lights.count)
        return;

    /* Their Y is our -Z, so their last row is our first. */
    size_t across = (size_t)counts.x, deep = (size_t)counts.y, high = (size_t)counts.z;
    first.y += counts.y - 1;
    dio_light_grid *grid = &map->light_grid;
    *grid = (dio_light_grid){.origin = dio_from_z_up(glms_vec3_mul(first, spacing)),
                             .spacing = dio_vec3(spacing.x, spacing.z, spacing.y),
                             .counts = {(int)across, (int)high, (int)deep}};
    DIO_RESERVE(grid->samples, bsp->lights.count);
    for (size_t row = deep; row-- > 0;)
        for (size_t level = 0; level < high; level++)
            for (size_t x = 0; x < across; x++)
                DIO_PUSH(grid->samples,
                         make_light_sample(&bsp->lights.items[(level * deep + row) * across + x]));
}

static dio_model *make_level(const dio_bsp *bsp) {
    dio_map *map = DIO_NEW(dio_map, 1);
    if (!read_entities(bsp, map)) {
        dio_map_destroy(map);
        return NULL;
    }
    make_visibility(bsp, &map->visibility);
    make_light_grid(bsp, map);

    dio_bsp_materials materials = dio_bsp_materials_make(bsp, map);
    dio_model *model = make_model(bsp, &bsp->models.items[0], &materials, &map->visibility);
    model->map = map;
    model->destroy_map = dio_map_destroy;
    bool ok = make_pieces(bsp, &materials, map);
    make_deformed_piece(bsp, &materials, map);
    dio_bsp_materials_free(&materials);
    if (ok)
        return model;
    dio_model_release(model);
    return NULL;
}

dio_model *dio_read_bsp(dio_load *load, const dio_source *source) {
    dio_bsp bsp;
    return dio_bsp_read(&bsp, load, source) ? make_level(&bsp) : NULL;
}
