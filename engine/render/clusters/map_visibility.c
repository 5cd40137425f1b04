/* A map's potentially visible set, turned into masks over the clusters that the renderer draws. */
#include "asset/map/map.h"

/* The masks for one clustering of the level's mesh. */
typedef struct dio_map_masks {
    const dio_clusters *clusters;
    uint32_t revision;
    uint16_t **by_cell; /* each is made when an eye first enters its cell */
    struct dio_map_masks *next;
} dio_map_masks;

static void forget_masks(dio_map_visibility *visibility) {
    while (visibility->masks) {
        dio_map_masks *masks = visibility->masks;
        visibility->masks = masks->next;
        for (uint32_t cell = 0; cell < visibility->cell_count; cell++)
            free(masks->by_cell[cell]);
        free((void *)masks->by_cell);
        free(masks);
    }
}

void dio_map_visibility_free(dio_map_visibility *visibility) {
    forget_masks(visibility);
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
        forget_masks(visibility);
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
