#include "render/clusters/map_visibility.h"

/* For each face, whether it might be seen from the cell; the caller frees it. */
static bool *faces_seen_from(const dio_map *map, int cell) {
    const dio_map_visibility *visibility = &map->visibility;
    const uint8_t *row = visibility->rows.items + (size_t)cell * visibility->row_bytes;
    bool *seen = DIO_NEW(bool, visibility->face_count);
    DIO_EACH (leaf, visibility->leaves)
        if (leaf->cell == cell || (leaf->cell != DIO_NONE && row[leaf->cell >> 3] >> (leaf->cell & 7) & 1))
            for (uint32_t i = 0; i < leaf->face_count; i++)
                seen[visibility->leaf_faces.items[leaf->first_face + i]] = true;
    return seen;
}

static bool holds_a_seen_face(const dio_cluster *cluster, const uint32_t *polygon_faces, const bool *seen) {
    for (int i = 0; i < cluster->triangle_count; i++)
        if (seen[polygon_faces[cluster->polygons[i]]])
            return true;
    return false;
}

static uint16_t *make_masks(const dio_map *map, const dio_clusters *clusters, int cell) {
    bool *seen = faces_seen_from(map, cell);
    uint16_t *masks = DIO_NEW(uint16_t, clusters->groups.count), *mask = masks;
    DIO_EACH (group, clusters->groups) {
        const dio_cluster *members = clusters->clusters.items + group->first;
        for (uint32_t i = 0; i < group->count; i++)
            *mask |= holds_a_seen_face(&members[i], map->visibility.polygon_faces.items, seen) << i;
        mask++;
    }
    free(seen);
    return masks;
}

static dio_map_masks *masks_for(dio_map_visibility *visibility, const dio_clusters *clusters) {
    if (visibility->masks && visibility->masks->revision != clusters->mesh->revision)
        dio_map_forget_masks(visibility);
    for (dio_map_masks *masks = visibility->masks; masks; masks = masks->next)
        if (masks->clusters == clusters)
            return masks;
    dio_map_masks *masks = DIO_NEW(dio_map_masks, 1);
    *masks = (dio_map_masks){clusters, clusters->mesh->revision, DIO_NEW(uint16_t *, visibility->cell_count),
                             visibility->masks};
    return visibility->masks = masks;
}

const uint16_t *dio_map_potentially_visible(dio_map *map, const dio_clusters *clusters, vec3s eye) {
    dio_map_visibility *visibility = &map->visibility;
    int cell = dio_map_cell_at(map, eye);
    if (cell == DIO_NONE || visibility->rows.count == 0 ||
        clusters->mesh->polygons.count != visibility->polygon_faces.count)
        return NULL;
    uint16_t **masks = &masks_for(visibility, clusters)->by_cell[cell];
    if (!*masks)
        *masks = make_masks(map, clusters, cell);
    return *masks;
}
