#include "asset/material/texture_map.h"

#include "base/memory.h"

dio_texture_map *dio_texture_map_create(dio_texture_map description) {
    if (!dio_texture_retain(description.texture))
        return NULL;
    dio_texture_map *map = DIO_NEW(dio_texture_map, 1);
    *map = description;
    map->references = 1;
    return map;
}

dio_texture_map *dio_texture_map_retain(dio_texture_map *map) {
    if (map)
        map->references++;
    return map;
}

void dio_texture_map_release(dio_texture_map *map) {
    if (!map || --map->references > 0)
        return;
    dio_texture_release(map->texture);
    free(map);
}

bool dio_uv_layout_equals(const dio_uv_layout *a, const dio_uv_layout *b) {
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 3 && a->has_transform; i++)
            if (a->transform[row][i] != b->transform[row][i])
                return false;
    return a->has_transform == b->has_transform && a->set == b->set && a->wrap[0] == b->wrap[0] &&
           a->wrap[1] == b->wrap[1];
}

bool dio_texture_map_equals(const dio_texture_map *a, const dio_texture_map *b) {
    if (!a || !b)
        return a == b;
    return a->texture == b->texture && a->channel == b->channel && a->is_inverted == b->is_inverted &&
           a->has_layout == b->has_layout && dio_uv_layout_equals(&a->layout, &b->layout);
}
