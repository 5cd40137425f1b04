#include "render/clusters/cluster_layout.h"

#include "asset/mesh/normals.h"

#include <string.h>

/* A smaller mesh is done before a worker would wake. */
enum { CORNERS_WORTH_SHARING = 4096 };

static dio_needs needs_of(const dio_mesh *mesh, const dio_surface *surface) {
    bool smooth = dio_surface_is_smooth(surface);
    unsigned sets = dio_surface_uv_sets(surface);
    return (dio_needs){
        .normals = smooth,
        .face_normals = surface->shade && !surface->gouraud && !surface->phong,
        .uvs = sets || surface->lightmap || surface->layers,
        .lightmap_uvs = sets & 2 || surface->lightmap || surface->layers,
        .spans = sets && surface->tile > 0,
        .colours = mesh->colours.count && (surface->filling != DIO_FILL_SOLID || surface->layers),
        .is_opaque = !dio_surface_is_see_through(surface),
        /* Only joints turn them, so a mesh that morphs has its tangents worked out at each triangle. */
        .tangents = surface->is_physical && smooth && sets && mesh->tangents.count && !mesh->morphs.count &&
                    !mesh->rest,
        .islands = surface->is_physical,
        .thickness = surface->is_physical && surface->physical.glass > 0,
        .winding = (uint16_t)surface->winding,
        /* Whole degrees, so that a script that varies it cannot make layouts without end. */
        .crease = smooth ? fabsf(roundf(surface->crease)) : DIO_NOT_SMOOTHED,
    };
}

static void empty_layout(dio_cluster_layout *layout) {
    dio_layout_drop_plan(layout);
    DIO_EACH (chunk, layout->chunks)
        free(chunk->rows);
    DIO_FREE(layout->chunks);
    DIO_FREE(layout->ready.clusters);
    DIO_FREE(layout->ready.groups);
}

static void free_layouts(dio_mesh *mesh) {
    while (mesh->clusters) {
        dio_cluster_layout *layout = (dio_cluster_layout *)mesh->clusters;
        mesh->clusters = layout->ready.next;
        empty_layout(layout);
        free(layout->needs);
        free(layout);
    }
}

static void take_changes(dio_mesh *mesh) {
    if (mesh->changes & DIO_CHANGED_ANYTHING)
        free_layouts(mesh);
    for (dio_clusters *each = mesh->clusters; each; each = each->next)
        ((dio_cluster_layout *)each)->changes |= mesh->changes;
    mesh->changes = 0;
}

static size_t group_count_of(const dio_chunk *chunk) {
    return (chunk->cluster_count + DIO_GROUP_CLUSTERS - 1) / DIO_GROUP_CLUSTERS;
}

static void update_chunk(void *context, size_t index, int worker) {
    dio_cluster_layout *layout = context;
    dio_chunk *chunk = &layout->chunks.items[index];
    if (layout->changes & DIO_CHANGED_POSITIONS)
        dio_chunk_write_positions(layout, chunk);
    if (layout->changes & DIO_CHANGED_COLOURS)
        dio_chunk_write_colours(layout, chunk);
}

/* In one go, while its part of the mesh is in the cache. */
static void make_chunk(void *context, size_t index, int worker) {
    dio_cluster_layout *layout = context;
    dio_chunk *chunk = &layout->chunks.items[index];
    dio_chunk_cut(layout, chunk);
    chunk->cluster_count = (uint32_t)chunk->patches.count;
    chunk->clusters = DIO_NEW(dio_cluster, chunk->cluster_count);
    chunk->groups = DIO_NEW(dio_cluster_group, group_count_of(chunk));
    dio_chunk_write_rows(layout, chunk);
    update_chunk(layout, index, worker);
    if (!layout->is_editable)
        DIO_FREE(chunk->patches);
}

static float usual_reach(const dio_clusters *clusters) {
    int64_t exponents = 0;
    DIO_EACH (group, clusters->groups)
        for (uint32_t i = 0; i < group->count; i++) {
            float reach =
                glms_vec3_max(dio_vec3(group->reaches[0][i], group->reaches[1][i], group->reaches[2][i]));
            exponents += ilogbf(DIO_CLAMP(reach, 1e-6f, 1e12f));
        }
    return ldexpf(1, (int)(exponents / (int64_t)DIO_MAX(clusters->clusters.count, 1)));
}

static void measure(dio_cluster_layout *layout) {
    layout->ready.box = DIO_EMPTY_BOX;
    DIO_EACH (group, layout->ready.groups)
        layout->ready.box = dio_box_join(layout->ready.box, group->box);
    layout->ready.longest_edge = 0;
    DIO_EACH (cluster, layout->ready.clusters)
        layout->ready.longest_edge = DIO_MAX(layout->ready.longest_edge, cluster->longest_edge);
    layout->ready.usual_reach = usual_reach(&layout->ready);
    layout->changes = 0;
}

static void *move_to(void *place, void *block, size_t bytes) {
    memcpy(place, block, bytes);
    free(block);
    return place;
}

static void collect_chunks(dio_cluster_layout *layout) {
    size_t clusters = 0, groups = 0;
    DIO_EACH (chunk, layout->chunks) {
        for (size_t i = 0; i < group_count_of(chunk); i++)
            chunk->groups[i].first = (uint32_t)(clusters + i * DIO_GROUP_CLUSTERS);
        clusters += chunk->cluster_count;
        groups += group_count_of(chunk);
    }
    DIO_RESIZE(layout->ready.clusters, clusters);
    DIO_RESIZE(layout->ready.groups, groups);
    dio_cluster_group *group = layout->ready.groups.items;
    DIO_EACH (chunk, layout->chunks) {
        chunk->groups = move_to(group, chunk->groups, group_count_of(chunk) * sizeof *group);
        chunk->clusters = move_to(&layout->ready.clusters.items[group->first], chunk->clusters,
                                  chunk->cluster_count * sizeof(dio_cluster));
        group += group_count_of(chunk);
    }
}

/* Sums over a surface's polygons. */
typedef struct enclosure {
    double area, volume, area_vector[3];
} enclosure;

static void enclose(enclosure *sum, vec3s a, vec3s b, vec3s c) {
    double area[3] = {0};
    dio_add_triangle_area(a, b, c, area);
    sum->area += sqrt(area[0] * area[0] + area[1] * area[1] + area[2] * area[2]);
    for (int i = 0; i < 3; i++) {
        sum->volume += area[i] * a.raw[i] / 3;
        sum->area_vector[i] += area[i];
    }
}

/* Six times the volume over the area is a ball's diameter, or a cube's side. */
static float thickness_of(const enclosure *sum) {
    double opening = fabs(sum->area_vector[0]) + fabs(sum->area_vector[1]) + fabs(sum->area_vector[2]);
    return opening < 0.01 * sum->area ? (float)(6 * sum->volume / sum->area) : 0;
}

static void measure_glass(dio_cluster_layout *layout) {
    const dio_mesh *mesh = layout->ready.mesh;
    bool has_glass = false;
    for (size_t i = 0; i < layout->need_count; i++)
        has_glass |= layout->needs[i].thickness;
    if (!has_glass)
        return;
    enclosure *sums = DIO_NEW(enclosure, layout->need_count);
    DIO_EACH (polygon, mesh->polygons)
        for (uint32_t first = polygon->first_corner, i = first + 2; i < first + polygon->corner_count; i++)
            enclose(&sums[polygon->surface], dio_corner_position(mesh, first),
                    dio_corner_position(mesh, i - 1), dio_corner_position(mesh, i));
    DIO_EACH (group, layout->ready.groups)
        group->thickness = thickness_of(&sums[group->surface]);
    free(sums);
}

static void build(dio_cluster_layout *layout, dio_pool *pool) {
    empty_layout(layout);
    dio_layout_plan(layout, pool);
    layout->changes = DIO_CHANGED_POSITIONS | DIO_CHANGED_COLOURS;
    dio_pool_run(pool, layout->chunks.count, make_chunk, layout);
    collect_chunks(layout);
    measure(layout);
    measure_glass(layout);
    if (!layout->is_editable)
        dio_layout_drop_plan(layout);
}

static void update(dio_cluster_layout *layout, dio_pool *pool) {
    if (!layout->is_editable) {
        layout->is_editable = true;
        build(layout, pool);
        return;
    }
    if (layout->changes & DIO_CHANGED_POSITIONS)
        dio_layout_follow_positions(layout, pool);
    dio_pool_run(pool, layout->chunks.count, update_chunk, layout);
    measure(layout);
    bool parted = false;
    DIO_EACH (chunk, layout->chunks)
        parted |= chunk->colours_parted;
    if (parted) {
        layout->parts_colours = true;
        build(layout, pool);
    }
}

static dio_cluster_layout *find_layout(const dio_mesh *mesh, const dio_needs *needs) {
    for (dio_clusters *each = mesh->clusters; each; each = each->next) {
        dio_cluster_layout *layout = (dio_cluster_layout *)each;
        if (layout->need_count == mesh->surfaces.count &&
            memcmp((const char *)layout->needs, (const char *)needs, layout->need_count * sizeof *needs) == 0)
            return layout;
    }
    return NULL;
}

const dio_clusters *dio_mesh_clusters(dio_mesh *mesh, const dio_surface *over, dio_pool *pool) {
    take_changes(mesh);
    dio_needs *needs = DIO_NEW(dio_needs, mesh->surfaces.count);
    for (size_t i = 0; i < mesh->surfaces.count; i++) {
        dio_surface surface = dio_surface_resolve(&mesh->surfaces.items[i], over);
        needs[i] = needs_of(mesh, &surface);
    }
    if (mesh->corners.count < CORNERS_WORTH_SHARING)
        pool = NULL;
    dio_cluster_layout *layout = find_layout(mesh, needs);
    if (layout) {
        free(needs);
        if (layout->changes)
            update(layout, pool);
        return &layout->ready;
    }
    layout = DIO_NEW(dio_cluster_layout, 1);
    *layout = (dio_cluster_layout){.ready = {.mesh = mesh, .next = mesh->clusters},
                                   .needs = needs,
                                   .need_count = mesh->surfaces.count,
                                   .is_editable = mesh->rest != NULL};
    mesh->clusters = &layout->ready;
    mesh->free_clusters = free_layouts;
    build(layout, pool);
    return &layout->ready;
}
