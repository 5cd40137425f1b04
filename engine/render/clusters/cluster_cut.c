#include "base/sort.h"
#include "render/clusters/cluster_layout.h"

#include "base/hash.h"
#include "platform/libc.h"

#include <float.h>
#include <string.h>

/* Triangles are sorted in space down to runs of about this many. */
enum { UNSORTED_RUN = 32, MOST_KEY_WORDS = 16, MOST_COARSE_POLYGONS = 200000 };

/* A spot is as wide as a vector. Its index rides along in the last lane, which is then dropped. */
static dio_box bounds_of(const dio_spot *spots, uint32_t count) {
    vec4s low = glms_vec4_broadcast(FLT_MAX), high = glms_vec4_broadcast(-FLT_MAX), spot;
    _Static_assert(sizeof spot == sizeof *spots, "a spot loads whole");
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&spot, &spots[i], sizeof spot);
        low = glms_vec4_minv(low, spot);
        high = glms_vec4_maxv(high, spot);
    }
    return (dio_box){glms_vec3(low), glms_vec3(high)};
}

uint32_t dio_spots_halve(dio_spot *spots, uint32_t count) {
    dio_box box = bounds_of(spots, count);
    int axis = dio_box_longest_axis(box);
    float middle = dio_box_centre(box).raw[axis];
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        dio_spot moved = spots[i];
        spots[i] = spots[front];
        spots[front] = moved;
        front += moved.centre.raw[axis] < middle;
    }
    return front > 0 && front < count ? front : count / 2;
}

static void sort_in_space(dio_spot *spots, uint32_t count) {
    while (count > UNSORTED_RUN) {
        uint32_t front = dio_spots_halve(spots, count);
        sort_in_space(spots, front);
        spots += front;
        count -= front;
    }
}

static int compare_along(const void *a, const void *b, void *axis) {
    const dio_spot *first = a, *second = b;
    float one = first->centre.raw[*(int *)axis], other = second->centre.raw[*(int *)axis];
    return one != other ? (one > other) - (one < other) : (int)first->index - (int)second->index;
}

/* Halves the patches again and again, always between two whole groups. */
static void sort_into_groups(dio_spot *spots, uint32_t count) {
    if (count <= DIO_GROUP_CLUSTERS)
        return;
    int axis = dio_box_longest_axis(bounds_of(spots, count));
    dio_stable_sort_with(spots, count, sizeof *spots, compare_along, &axis);
    uint32_t front = (count + DIO_GROUP_CLUSTERS - 1) / DIO_GROUP_CLUSTERS / 2 * DIO_GROUP_CLUSTERS;
    sort_into_groups(spots, front);
    sort_into_groups(spots + front, count - front);
}

static dio_patches group_patches(dio_patches patches) {
    if (patches.count <= DIO_GROUP_CLUSTERS)
        return patches;
    dio_spot *spots = DIO_NEW(dio_spot, patches.count);
    for (uint32_t i = 0; i < patches.count; i++)
        spots[i] = (dio_spot){dio_box_centre(patches.items[i].box), i};
    sort_into_groups(spots, (uint32_t)patches.count);
    dio_patches grouped = {0};
    DIO_RESIZE(grouped, patches.count);
    for (size_t i = 0; i < patches.count; i++)
        grouped.items[i] = patches.items[spots[i].index];
    free(spots);
    free(patches.items);
    return grouped;
}

/* All that a corner carries into its vertex. Corners with equal keys share one. */
typedef struct vertex_key {
    uint32_t words[MOST_KEY_WORDS];
    size_t count;
} vertex_key;

static void add_word(vertex_key *key, uint32_t word) {
    key->words[key->count++] = word;
}

static void add_floats(vertex_key *key, const float *values, int count) {
    for (int i = 0; i < count; i++)
        memcpy(&key->words[key->count++], &values[i], sizeof(float));
}

static inline void make_key(vertex_key *key, const dio_cluster_layout *layout, const dio_chunk *chunk,
                            uint32_t polygon, uint32_t corner) {
    const dio_mesh *mesh = &layout->shape;
    const dio_needs *needs = &layout->needs[chunk->surface];
    key->count = 0;
    add_word(key, mesh->corners.items[corner]);
    if (needs->normals && layout->normal_sources[polygon] == DIO_NORMALS_CALCULATED) {
        add_word(key, layout->smoothing.fans[corner]);
    } else if (needs->normals) {
        add_word(key, layout->normal_sources[polygon]);
        add_floats(key, mesh->normals.items[corner].raw, 3);
    }
    if (needs->uvs)
        add_floats(key, dio_layout_uv(layout, corner).raw, 2);
    if (needs->lightmap_uvs && mesh->lightmap_uvs.count)
        add_floats(key, mesh->lightmap_uvs.items[corner].raw, 2);
    if (needs->tangents)
        add_floats(key, mesh->tangents.items[corner].raw, 4);
    if (needs->spans)
        add_word(key, layout->charts.charts[polygon]);
    if (chunk->has_colours)
        add_word(key, layout->parts_colours ? corner : mesh->colours.items[corner]);
}

static bool keys_match(const vertex_key *a, const vertex_key *b) {
    uint32_t difference = a->count != b->count;
    for (size_t i = 0; i < DIO_MIN(a->count, b->count); i++)
        difference |= a->words[i] ^ b->words[i];
    return difference == 0;
}

typedef struct vertex_table {
    uint32_t *slots; /* a vertex's number plus 1 */
    size_t mask;
    vertex_key *keys; /* the next is made in the place after the last */
    uint32_t *corners;
    vec3s *positions;
    uint32_t count;
} vertex_table;

static uint32_t vertex_for(vertex_table *table, const dio_mesh *mesh, uint32_t corner) {
    const vertex_key *key = &table->keys[table->count];
    uint64_t hash = 0;
    for (size_t i = 0; i < key->count; i++)
        hash = dio_hash_step(hash, key->words[i]);
    size_t slot = hash & table->mask;
    for (; table->slots[slot]; slot = (slot + 1) & table->mask)
        if (keys_match(key, &table->keys[table->slots[slot] - 1]))
            return table->slots[slot] - 1;
    table->corners[table->count] = corner;
    table->positions[table->count] = dio_corner_position(mesh, corner);
    table->slots[slot] = table->count + 1;
    return table->count++;
}

/* Three vertex numbers for each of the chunk's spots. Those are still in about the mesh's order,
 * in which its arrays are quickest to read. */
static uint32_t *share_vertices(vertex_table *table, const dio_cluster_layout *layout,
                                const dio_chunk *chunk) {
    size_t most = 3 * (size_t)chunk->spot_count, slots = dio_hash_slots(most);
    *table = (vertex_table){.slots = DIO_NEW(uint32_t, slots),
                            .mask = slots - 1,
                            .keys = dio_reallocate(NULL, most, sizeof(vertex_key)),
                            .corners = dio_reallocate(NULL, most, sizeof(uint32_t)),
                            .positions = dio_reallocate(NULL, most, sizeof(vec3s))};
    uint32_t *indices = DIO_NEW(uint32_t, most);
    for (size_t i = 0; i < chunk->spot_count; i++) {
        const dio_triangle *triangle = &layout->triangles[chunk->spots[i].index];
        __builtin_prefetch(&layout->shape.polygons.items[triangle->polygon]); /* for the rows */
        for (int k = 0; k < 3; k++) {
            make_key(&table->keys[table->count], layout, chunk, triangle->polygon, triangle->corners[k]);
            indices[3 * i + k] = vertex_for(table, &layout->shape, triangle->corners[k]);
        }
    }
    free(table->slots);
    free(table->keys);
    return indices;
}

/* The places of the chunk's spots, neighbours together. */
static uint32_t *spatial_order(const dio_chunk *chunk) {
    dio_spot *spots = DIO_NEW(dio_spot, chunk->spot_count);
    for (uint32_t i = 0; i < chunk->spot_count; i++)
        spots[i] = (dio_spot){chunk->spots[i].centre, i};
    sort_in_space(spots, chunk->spot_count);
    uint32_t *order = DIO_NEW(uint32_t, chunk->spot_count);
    for (uint32_t i = 0; i < chunk->spot_count; i++)
        order[i] = spots[i].index;
    free(spots);
    return order;
}

/* A level is seen from within, where each face covers many tiles. A cluster is worked on in every tile
 * that its box covers, so there a small box is worth more than a full cluster. */
static bool is_coarse_level(const dio_mesh *mesh) {
    return mesh->lightmap_uvs.count > 0 && mesh->polygons.count <= MOST_COARSE_POLYGONS;
}

void dio_chunk_cut(const dio_cluster_layout *layout, dio_chunk *chunk) {
    vertex_table table;
    uint32_t *indices = share_vertices(&table, layout, chunk), *order = spatial_order(chunk);
    chunk->patches = group_patches(dio_patches_grow(indices, order, chunk->spot_count, table.positions,
                                                    table.count, is_coarse_level(&layout->shape)));
    DIO_EACH (patch, chunk->patches) {
        for (int i = 0; i < patch->vertex_count; i++)
            patch->vertices[i] = table.corners[patch->vertices[i]];
        for (int i = 0; i < patch->triangle_count; i++)
            patch->triangles[i] = chunk->spots[patch->triangles[i]].index;
    }
    free(indices);
    free(order);
    free(table.corners);
    free(table.positions);
}
