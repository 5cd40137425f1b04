#include "asset/map/map.h"

#include <string.h>
#include <strings.h>

void dio_map_forget_masks(dio_map_visibility *visibility) {
    while (visibility->masks) {
        dio_map_masks *masks = visibility->masks;
        visibility->masks = masks->next;
        for (uint32_t cell = 0; cell < visibility->cell_count; cell++)
            free(masks->by_cell[cell]);
        free((void *)masks->by_cell);
        free(masks);
    }
}

static void free_visibility(dio_map_visibility *visibility) {
    dio_map_forget_masks(visibility);
    DIO_FREE(visibility->nodes);
    DIO_FREE(visibility->leaves);
    DIO_FREE(visibility->leaf_faces);
    DIO_FREE(visibility->polygon_faces);
    DIO_FREE(visibility->rows);
}

int dio_map_cell_at(const dio_map *map, vec3s point) {
    const dio_map_visibility *visibility = &map->visibility;
    if (visibility->nodes.count == 0)
        return DIO_NONE;
    int32_t index = 0;
    while (index >= 0) {
        const dio_map_node *node = &visibility->nodes.items[index];
        index = dio_plane_height(node->plane, point) >= 0 ? node->front : node->back;
    }
    return visibility->leaves.items[~index].cell;
}

void dio_map_destroy(dio_map *map) {
    free_visibility(&map->visibility);
    DIO_FREE(map->light_grid.samples);
    DIO_EACH (entity, map->entities) {
        DIO_EACH (field, entity->fields) {
            free(field->key);
            free(field->value);
        }
        DIO_FREE(entity->fields);
    }
    DIO_FREE(map->entities);
    DIO_EACH (piece, map->pieces) {
        free(piece->name);
        dio_model_release(piece->model);
        dio_solid_destroy(piece->volume);
    }
    DIO_FREE(map->pieces);
    DIO_FREE(map->motions);
    DIO_FREE(map->deformed.vertices);
    DIO_FREE(map->deformed.faces);
    DIO_EACH (layers, map->layers)
        dio_layers_release(*layers);
    DIO_FREE(map->layers);
    free(map);
}

const char *dio_entity_value(const dio_entity *entity, const char *key) {
    DIO_EACH (field, entity->fields)
        if (strcmp(field->key, key) == 0)
            return field->value;
    return NULL;
}

bool dio_entity_is_spawn_point(const dio_entity *entity) {
    return strcasecmp(entity->class_name, "info_player_deathmatch") == 0 ||
           strcasecmp(entity->class_name, "info_player_start") == 0;
}

vec3s dio_entity_eye(const dio_entity *entity) {
    /* The player is lifted 9 units clear of the floor, and the eye is 26 above the player's origin. */
    return glms_vec3_add(entity->position, dio_vec3(0, 9 + 26, 0));
}

bool dio_map_first_view(const dio_map *map, vec3s *eye, vec3s *forward) {
    DIO_EACH (entity, map->entities) {
        if (dio_entity_is_spawn_point(entity)) {
            *eye = dio_entity_eye(entity);
            *forward = entity->direction;
            return true;
        }
    }
    return false;
}

bool dio_map_light_at(const dio_map *map, vec3s point, dio_light_sample *light) {
    const dio_light_grid *grid = &map->light_grid;
    if (grid->samples.count == 0)
        return false;
    vec3s place = glms_vec3_div(glms_vec3_sub(point, grid->origin), grid->spacing);
    for (int axis = 0; axis < 3; axis++)
        if (!(place.raw[axis] > -2 && place.raw[axis] < (float)grid->counts[axis] + 1))
            return false;

    vec3s ambient = {0}, colour = {0}, towards = {0};
    float total = 0;
    for (int corner = 0; corner < 8; corner++) {
        size_t index = 0;
        float weight = 1;
        for (int axis = 2; axis >= 0; axis--) {
            float below = floorf(place.raw[axis]), part = place.raw[axis] - below;
            int above = corner >> axis & 1, cell = (int)below + above;
            index = index * grid->counts[axis] + DIO_CLAMP(cell, 0, grid->counts[axis] - 1);
            weight *= above ? part : 1 - part;
        }
        const dio_light_sample *sample = &grid->samples.items[index];
        if (sample->ambient == DIO_BLACK && sample->colour == DIO_BLACK)
            continue; /* in a wall, whose darkness must not leak out */
        ambient = glms_vec3_muladds(dio_pixel_colour(sample->ambient), weight, ambient);
        colour = glms_vec3_muladds(dio_pixel_colour(sample->colour), weight, colour);
        towards = glms_vec3_muladds(sample->towards, weight, towards);
        total += weight;
    }
    if (total <= 0)
        return false;
    light->ambient = dio_pixel_from(glms_vec3_divs(ambient, total), 1);
    light->colour = dio_pixel_from(glms_vec3_divs(colour, total), 1);
    light->towards = glms_vec3_norm2(towards) > 1e-12f ? glms_vec3_normalize(towards) : dio_vec3(0, 1, 0);
    return true;
}

void dio_map_animate(dio_map *map, double seconds) {
    DIO_EACH (motion, map->motions)
        dio_layer_motion_apply(motion, seconds);
}
