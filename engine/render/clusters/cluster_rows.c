#include "render/clusters/cluster_layout.h"

#include "asset/mesh/normals.h"

#include <string.h>

enum {
    ROW_ALIGNMENT = 64,
    TAIL_BYTES = 256, /* the kernels load a cluster's 64 vertices even when it has fewer */
};

#define NO_CONE 2.0f
#define CONE_MARGIN 1e-3f /* for rounding, here and in the test against the cone */

/* Hands out a block from its start. With no block, it only measures. */
typedef struct carver {
    char *block;
    size_t used;
} carver;

static void *carve(carver *from, bool wanted, int rows, int entries, size_t entry_size) {
    void *start = wanted && from->block ? from->block + from->used : NULL;
    size_t bytes = wanted ? (size_t)rows * dio_row_length(entries) * entry_size : 0;
    from->used += (bytes + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    return start;
}

/* In about the order that drawing reads them. */
static dio_cluster carve_cluster(carver *from, const dio_cluster_layout *layout, const dio_chunk *chunk,
                                 const dio_patch *patch) {
    const dio_needs *needs = &layout->needs[chunk->surface];
    bool has_tangents = needs->tangents && layout->shape.tangents.items[patch->vertices[0]].w != 0;
    int vertices = patch->vertex_count, triangles = patch->triangle_count;
    dio_cluster cluster = {.vertex_count = (uint8_t)vertices,
                           .triangle_count = (uint8_t)triangles,
                           .corners_used = chunk->corners_used};
    cluster.positions = carve(from, true, 3, vertices, sizeof(float));
    cluster.corners = carve(from, true, 3, triangles, sizeof(uint8_t));
    cluster.normals = carve(from, needs->normals, 3, vertices, sizeof(float));
    cluster.face_normals = carve(from, needs->face_normals, 3, triangles, sizeof(float));
    cluster.uvs = carve(from, needs->uvs, 2, vertices, sizeof(float));
    cluster.tangents = carve(from, has_tangents, 4, vertices, sizeof(float));
    cluster.islands = carve(from, needs->islands, 1, triangles, sizeof(uint8_t));
    cluster.lightmap_uvs = carve(from, needs->lightmap_uvs, 2, vertices, sizeof(float));
    cluster.spans = carve(from, needs->spans, 6, vertices, sizeof(float));
    cluster.colours = carve(from, chunk->has_colours, 1, vertices, sizeof(dio_pixel));
    cluster.face_colours = carve(from, true, 1, triangles, sizeof(dio_pixel));
    cluster.polygons = carve(from, true, 1, triangles, sizeof(uint32_t));
    cluster.edges = carve(from, true, 1, triangles, sizeof(uint8_t));
    cluster.sources = carve(from, true, 1, vertices, sizeof(uint32_t));
    return cluster;
}

static void put(float *rows, int length, int entry, const float *values, int count) {
    for (int i = 0; i < count; i++)
        rows[i * length + entry] = values[i];
}

/* Entries past the last repeat it. */
static uint32_t vertex_corner(const dio_patch *patch, int entry) {
    return patch->vertices[DIO_MIN(entry, patch->vertex_count - 1)];
}

static const dio_triangle *triangle_at(const dio_cluster_layout *layout, const dio_patch *patch, int entry) {
    return &layout->triangles[patch->triangles[DIO_MIN(entry, patch->triangle_count - 1)]];
}

static uint8_t own_edges(const dio_mesh *mesh, const dio_triangle *triangle) {
    const dio_polygon *polygon = &mesh->polygons.items[triangle->polygon];
    uint8_t edges = 0;
    for (int k = 0; k < 3; k++)
        edges |= (dio_corner_after(polygon, triangle->corners[k]) == triangle->corners[(k + 1) % 3]) << k;
    return polygon->corner_count < 3 ? 1 : edges;
}

static void write_triangles(const dio_cluster_layout *layout, const dio_patch *patch,
                            const dio_cluster *cluster) {
    int length = dio_row_length(patch->triangle_count);
    for (int i = 0; i < length; i++) {
        const dio_triangle *triangle = triangle_at(layout, patch, i);
        for (int k = 0; k < 3; k++)
            cluster->corners[k * length + i] = patch->corners[DIO_MIN(i, patch->triangle_count - 1)][k];
        cluster->polygons[i] = triangle->polygon;
        cluster->edges[i] = own_edges(&layout->shape, triangle);
    }
}

/* For each vertex, one of the polygons that use it. They agree on all that it carries. */
static void find_owners(const dio_patch *patch, const dio_cluster *cluster, uint32_t *owners) {
    for (int i = 0; i < DIO_CLUSTER_VERTICES; i++)
        owners[i] = cluster->polygons[0];
    for (int i = 0; i < patch->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            owners[patch->corners[i][k]] = cluster->polygons[i];
    for (int i = patch->vertex_count; i < DIO_CLUSTER_VERTICES; i++)
        owners[i] = owners[patch->vertex_count - 1];
}

static bool has_calculated_normal(const dio_cluster_layout *layout, uint32_t corner) {
    return layout->smoothing.fans && layout->smoothing.fans[corner];
}

static void write_vertices(const dio_cluster_layout *layout, const dio_patch *patch,
                           const dio_cluster *cluster) {
    const dio_mesh *mesh = &layout->shape;
    uint32_t owners[DIO_CLUSTER_VERTICES];
    find_owners(patch, cluster, owners);
    int length = dio_row_length(patch->vertex_count);
    for (int i = 0; i < length; i++) {
        uint32_t corner = vertex_corner(patch, i);
        cluster->sources[i] = mesh->corners.items[corner];
        float side =
            cluster->normals && layout->normal_sources[owners[i]] == DIO_NORMALS_GIVEN_REVERSED ? -1 : 1;
        if (cluster->normals && !has_calculated_normal(layout, corner))
            put(cluster->normals, length, i,
                glms_vec3_scale(dio_unit_normal(mesh->normals.items[corner]), side).raw, 3);
        if (cluster->tangents)
            put(cluster->tangents, length, i, glms_vec4_scale(mesh->tangents.items[corner], side).raw, 4);
        if (cluster->uvs)
            put(cluster->uvs, length, i, dio_layout_uv(layout, corner).raw, 2);
        if (cluster->lightmap_uvs) {
            vec2s uv =
                mesh->lightmap_uvs.count ? mesh->lightmap_uvs.items[corner] : dio_layout_uv(layout, corner);
            put(cluster->lightmap_uvs, length, i, uv.raw, 2);
        }
        if (cluster->spans) {
            const dio_span *span = &layout->charts.spans.items[layout->charts.charts[owners[i]]];
            put(cluster->spans, length, i, span->u.raw, 3);
            put(cluster->spans, length, 3 * length + i, span->v.raw, 3);
        }
    }
}

static void join_group(const dio_cluster_layout *layout, const dio_chunk *chunk, uint32_t patch) {
    dio_cluster_group *group = &chunk->groups[patch / DIO_GROUP_CLUSTERS];
    if (patch % DIO_GROUP_CLUSTERS == 0)
        *group =
            (dio_cluster_group){.shell_box = DIO_EMPTY_BOX, .surface = chunk->surface, .sides = chunk->sides};
    group->count++;
    const dio_cluster *cluster = &chunk->clusters[patch];
    const dio_shells *shells = &layout->shells;
    for (int i = 0; dio_sides_are_closed(chunk->sides) && i < cluster->triangle_count; i++)
        group->shell_box =
            dio_box_join(group->shell_box, shells->boxes.items[shells->shells[cluster->polygons[i]]]);
}

void dio_chunk_write_rows(const dio_cluster_layout *layout, dio_chunk *chunk) {
    carver measure = {0};
    DIO_EACH (patch, chunk->patches)
        carve_cluster(&measure, layout, chunk, patch);
    carver rows = {.block = dio_allocate_aligned(measure.used + TAIL_BYTES)};
    memset(rows.block, 0, measure.used + TAIL_BYTES);
    chunk->rows = rows.block;
    for (uint32_t i = 0; i < chunk->patches.count; i++) {
        const dio_patch *patch = &chunk->patches.items[i];
        dio_cluster *cluster = &chunk->clusters[i];
        *cluster = carve_cluster(&rows, layout, chunk, patch);
        write_triangles(layout, patch, cluster);
        write_vertices(layout, patch, cluster);
        join_group(layout, chunk, i);
    }
}

static dio_box move_vertices(const dio_cluster_layout *layout, const dio_patch *patch,
                             const dio_cluster *cluster, vec3s *positions) {
    dio_box box = DIO_EMPTY_BOX;
    int length = dio_row_length(patch->vertex_count);
    for (int i = 0; i < length; i++) {
        positions[i] = layout->ready.mesh->positions.items[cluster->sources[i]];
        put(cluster->positions, length, i, positions[i].raw, 3);
        box = dio_box_add(box, positions[i]);
        uint32_t corner = vertex_corner(patch, i);
        if (cluster->normals && has_calculated_normal(layout, corner))
            put(cluster->normals, length, i, dio_smoothed_normal(&layout->smoothing, corner).raw, 3);
    }
    return box;
}

static void write_face_normals(const dio_cluster_layout *layout, const dio_cluster *cluster) {
    int length = dio_row_length(cluster->triangle_count);
    for (int i = 0; i < length; i++)
        put(cluster->face_normals, length, i, layout->face_normals[cluster->polygons[i]].raw, 3);
}

/* Returns the sine of the cone's angle. Triangles with no area are never drawn, and do not count. */
static float fit_cone(const dio_patch *patch, const vec3s *positions, vec3s *axis) {
    vec3s normals[DIO_CLUSTER_TRIANGLES];
    dio_box range = DIO_EMPTY_BOX;
    int count = 0;
    for (int i = 0; i < patch->triangle_count; i++) {
        const uint8_t *corners = patch->corners[i];
        double area[3] = {0};
        dio_add_triangle_area(positions[corners[0]], positions[corners[1]], positions[corners[2]], area);
        normals[count] = dio_direction_of(area);
        if (glms_vec3_norm2(normals[count]) > 0)
            range = dio_box_add(range, normals[count++]);
    }
    if (count == 0)
        return NO_CONE;
    *axis = dio_unit_normal(dio_box_centre(range));
    float cosine = 1;
    for (int i = 0; i < count; i++)
        cosine = DIO_MIN(cosine, glms_vec3_dot(normals[i], *axis));
    float sine = sqrtf(1 - cosine * cosine) + CONE_MARGIN;
    return cosine > 0 && sine < 1 ? sine : NO_CONE;
}

static float longest_edge(const dio_patch *patch, const vec3s *positions) {
    float squared = 0;
    for (int i = 0; i < patch->triangle_count; i++)
        for (int k = 0; k < 3; k++) {
            float length = glms_vec3_distance2(positions[patch->corners[i][k]],
                                               positions[patch->corners[i][(k + 1) % 3]]);
            squared = DIO_MAX(squared, length);
        }
    return sqrtf(squared);
}

void dio_chunk_write_positions(const dio_cluster_layout *layout, const dio_chunk *chunk) {
    /* A deforming mesh that shows both sides has nothing to cull, and is spared the work. */
    bool wants_cones = !layout->shape.rest || layout->needs[chunk->surface].winding != DIO_WINDING_AUTO;
    for (size_t i = 0; i < chunk->patches.count; i++) {
        const dio_patch *patch = &chunk->patches.items[i];
        dio_cluster *cluster = &chunk->clusters[i];
        vec3s positions[DIO_CLUSTER_VERTICES], axis = dio_vec3(0, 1, 0);
        dio_box box = move_vertices(layout, patch, cluster, positions);
        cluster->longest_edge = longest_edge(patch, positions);
        if (cluster->face_normals)
            write_face_normals(layout, cluster);

        dio_cluster_group *group = &chunk->groups[i / DIO_GROUP_CLUSTERS];
        size_t lane = i % DIO_GROUP_CLUSTERS;
        group->box = lane ? dio_box_join(group->box, box) : box;
        group->cone_sines[lane] = wants_cones ? fit_cone(patch, positions, &axis) : NO_CONE;
        vec3s centre = dio_box_centre(box);
        vec3s reach = glms_vec3_maxv(glms_vec3_sub(box.max, centre), glms_vec3_sub(centre, box.min));
        for (int k = 0; k < 3; k++) {
            group->centres[k][lane] = centre.raw[k];
            group->reaches[k][lane] = reach.raw[k];
            group->cone_axes[k][lane] = axis.raw[k];
        }
    }
}

/* Returns whether each vertex still has the colour of every corner that shares it. */
static bool write_corner_colours(const dio_cluster_layout *layout, const dio_patch *patch,
                                 const dio_cluster *cluster) {
    const dio_pixel *colours = layout->ready.mesh->colours.items;
    for (int i = 0; i < dio_row_length(patch->vertex_count); i++)
        cluster->colours[i] = colours[vertex_corner(patch, i)];
    dio_pixel difference = 0;
    for (int i = 0; i < patch->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            difference |=
                cluster->colours[patch->corners[i][k]] ^ colours[triangle_at(layout, patch, i)->corners[k]];
    return difference == 0;
}

static uint8_t island_of(const uint8_t *islands, uint8_t triangle) {
    while (islands[triangle] != triangle)
        triangle = islands[triangle];
    return triangle;
}

/* Triangles that share a vertex agree on all that it carries. Flat ones must share a polygon too. */
static void write_islands(const dio_patch *patch, const dio_cluster *cluster) {
    enum { UNUSED = 255 };
    uint8_t last_users[DIO_CLUSTER_VERTICES], *islands = cluster->islands;
    memset(last_users, UNUSED, sizeof last_users);
    for (uint8_t i = 0; i < patch->triangle_count; i++) {
        islands[i] = i;
        for (int k = 0; k < 3; k++) {
            uint8_t other = last_users[patch->corners[i][k]];
            last_users[patch->corners[i][k]] = i;
            if (other == UNUSED ||
                (cluster->face_normals ? cluster->polygons[other] != cluster->polygons[i]
                                       : cluster->face_colours[other] != cluster->face_colours[i]))
                continue;
            uint8_t own = island_of(islands, i), its = island_of(islands, other);
            islands[DIO_MAX(own, its)] = DIO_MIN(own, its);
        }
    }
    for (uint8_t i = 0; i < patch->triangle_count; i++)
        islands[i] = islands[islands[i]];
}

void dio_chunk_write_colours(const dio_cluster_layout *layout, dio_chunk *chunk) {
    for (size_t i = 0; i < chunk->patches.count; i++) {
        const dio_cluster *cluster = &chunk->clusters[i];
        for (int k = 0; k < dio_row_length(cluster->triangle_count); k++)
            cluster->face_colours[k] = layout->ready.mesh->polygons.items[cluster->polygons[k]].colour;
        if (cluster->islands)
            write_islands(&chunk->patches.items[i], cluster);
        if (cluster->colours && !write_corner_colours(layout, &chunk->patches.items[i], cluster))
            chunk->colours_parted = true;
    }
}
