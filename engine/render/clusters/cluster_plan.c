#include "render/clusters/cluster_layout.h"

#include "asset/mesh/normals.h"
#include "asset/mesh/rest_shape.h"

/* Larger chunks waste fewer clusters along their borders; smaller ones stay in the cache. */
enum { CHUNK_TRIANGLES = 16384 };

typedef struct planner {
    dio_cluster_layout *layout;
    dio_topology topology;
    float *creases; /* one a polygon; NULL if no normals are calculated */
    bool needs_face_normals, needs_shells, needs_laid_uvs, needs_charts;
} planner;

/* Under `winding auto`, given normals may be on either side; otherwise they light the side that shows. */
static bool given_normals_are_clockwise(const dio_mesh *mesh, const dio_polygon *polygon,
                                        dio_winding winding) {
    if (winding != DIO_WINDING_AUTO || polygon->corner_count < 3)
        return winding == DIO_WINDING_CW;
    vec3s sum = glms_vec3_zero();
    DIO_EACH_CORNER (corner, polygon)
        sum = glms_vec3_add(sum, mesh->normals.items[corner]);
    double area[3];
    dio_polygon_area(mesh, polygon, area);
    return area[0] * sum.x + area[1] * sum.y + area[2] * sum.z < 0;
}

static void survey(planner *plan) {
    dio_cluster_layout *layout = plan->layout;
    const dio_mesh *mesh = &layout->shape;
    layout->normal_sources = DIO_NEW(uint8_t, mesh->polygons.count);
    plan->creases = DIO_NEW(float, mesh->polygons.count);
    bool calculates_normals = false;
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const dio_polygon *polygon = &mesh->polygons.items[i];
        const dio_needs *needs = &layout->needs[polygon->surface];
        plan->needs_shells |= needs->winding == DIO_WINDING_AUTO && polygon->corner_count > 2;
        plan->needs_laid_uvs |= needs->uvs && !(polygon->has & DIO_HAS_UVS);
        plan->needs_face_normals |= needs->face_normals;
        plan->needs_charts |= needs->spans;
        plan->creases[i] = needs->crease;
        if (needs->normals && dio_polygon_has_normals(mesh, polygon)) {
            bool reversed = given_normals_are_clockwise(mesh, polygon, needs->winding);
            layout->normal_sources[i] = reversed ? DIO_NORMALS_GIVEN_REVERSED : DIO_NORMALS_GIVEN;
            plan->creases[i] = DIO_NOT_SMOOTHED;
        }
        calculates_normals |= plan->creases[i] != DIO_NOT_SMOOTHED;
    }
    if (!calculates_normals) {
        free(plan->creases);
        plan->creases = NULL;
    }
}

static void lay_uvs(dio_cluster_layout *layout) {
    dio_winding *windings = DIO_NEW(dio_winding, layout->need_count);
    for (size_t i = 0; i < layout->need_count; i++)
        windings[i] = layout->needs[i].winding;
    layout->laid_uvs = dio_lay_uvs(&layout->shape, windings, layout->shells.sides);
    free(windings);
}

/* The inside of a shell can be seen through any part that is not opaque or shows one side only,
 * and a shell that is deformed may be turned inside out at any moment. */
static void open_unsound_shells(dio_cluster_layout *layout) {
    const dio_mesh *mesh = &layout->shape;
    dio_shells *shells = &layout->shells;
    bool *is_unsound = DIO_NEW(bool, shells->boxes.count);
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const dio_needs *needs = &layout->needs[mesh->polygons.items[i].surface];
        if (dio_sides_are_closed(shells->sides[i]))
            is_unsound[shells->shells[i]] |=
                mesh->rest || !needs->is_opaque || needs->winding != DIO_WINDING_AUTO;
        else if (needs->winding != DIO_WINDING_AUTO)
            shells->sides[i] = DIO_SIDES_OPEN;
    }
    for (size_t i = 0; i < mesh->polygons.count; i++)
        if (dio_sides_are_closed(shells->sides[i]) && is_unsound[shells->shells[i]])
            shells->sides[i] = DIO_SIDES_OPEN;
    free(is_unsound);
}

/* Triangles can share a chunk if they are of one kind: a surface, and these three beneath it. */
enum { SIDES_KINDS = 4, SHAPE_KINDS = 3, COLOUR_KINDS = 2, KINDS = SIDES_KINDS * SHAPE_KINDS * COLOUR_KINDS };

static dio_chunk chunk_for(const dio_cluster_layout *layout, uint32_t index) {
    const dio_polygon *polygon = &layout->shape.polygons.items[index];
    return (dio_chunk){
        .surface = polygon->surface,
        .sides = layout->shells.sides ? layout->shells.sides[index] : DIO_SIDES_OPEN,
        .corners_used = (uint8_t)DIO_MIN(polygon->corner_count, 3),
        .has_colours = polygon->has & DIO_HAS_COLOURS && layout->needs[polygon->surface].colours,
    };
}

static size_t kind_of(const dio_cluster_layout *layout, uint32_t polygon) {
    dio_chunk chunk = chunk_for(layout, polygon);
    size_t kind = (size_t)chunk.surface * SIDES_KINDS + chunk.sides;
    return (kind * SHAPE_KINDS + 3 - chunk.corners_used) * COLOUR_KINDS + chunk.has_colours;
}

/* A line or a point is a triangle that repeats its last corner. */
static uint32_t cut_polygon(const dio_mesh *mesh, uint32_t index, dio_triangle *triangles) {
    const dio_polygon *polygon = &mesh->polygons.items[index];
    if (polygon->corner_count > 2)
        return (uint32_t)dio_polygon_triangulate(mesh, index, triangles);
    uint32_t last = polygon->first_corner + polygon->corner_count - 1;
    *triangles = (dio_triangle){{polygon->first_corner, last, last}, index};
    return 1;
}

static vec3s centre_of(const dio_mesh *mesh, const dio_triangle *triangle) {
    vec3s centre = glms_vec3_zero();
    for (int k = 0; k < 3; k++)
        centre =
            glms_vec3_add(centre, glms_vec3_scale(dio_corner_position(mesh, triangle->corners[k]), 1 / 3.0f));
    return centre;
}

static void add_chunks(dio_cluster_layout *layout, dio_spot *spots, uint32_t count) {
    if (count > CHUNK_TRIANGLES) {
        uint32_t front = dio_spots_halve(spots, count);
        add_chunks(layout, spots, front);
        add_chunks(layout, spots + front, count - front);
    } else if (count) {
        dio_chunk chunk = chunk_for(layout, layout->triangles[spots->index].polygon);
        chunk.spots = spots;
        chunk.spot_count = count;
        DIO_PUSH(layout->chunks, chunk);
    }
}

static void sort_into_chunks(dio_cluster_layout *layout) {
    const dio_mesh *mesh = &layout->shape;
    size_t kinds = layout->need_count * KINDS;
    uint32_t *next = DIO_NEW(uint32_t, kinds + 1);
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        next[kind_of(layout, i) + 1] += DIO_MAX(mesh->polygons.items[i].corner_count, 3) - 2;
    for (size_t kind = 0; kind < kinds; kind++)
        next[kind + 1] += next[kind];
    layout->triangles = DIO_NEW(dio_triangle, next[kinds]);
    layout->spots = DIO_NEW(dio_spot, next[kinds]);
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        uint32_t *place = &next[kind_of(layout, i)];
        for (uint32_t made = cut_polygon(mesh, i, layout->triangles + *place); made > 0; made--, ++*place)
            layout->spots[*place] = (dio_spot){centre_of(mesh, &layout->triangles[*place]), *place};
    }
    for (size_t kind = 0, start = 0; kind < kinds; start = next[kind++])
        add_chunks(layout, layout->spots + start, next[kind] - (uint32_t)start);
    free(next);
}

void dio_layout_follow_positions(dio_cluster_layout *layout, dio_pool *pool) {
    const dio_mesh *mesh = layout->ready.mesh;
    dio_smoothing_update(&layout->smoothing, mesh, pool);
    for (size_t i = 0; layout->face_normals && i < mesh->polygons.count; i++)
        layout->face_normals[i] = dio_polygon_normal(mesh, &mesh->polygons.items[i]);
}

static void plan_normals(const planner *plan) {
    dio_cluster_layout *layout = plan->layout;
    if (plan->creases)
        layout->smoothing = dio_smoothing_create(&plan->topology, plan->creases);
    if (plan->needs_face_normals)
        layout->face_normals = DIO_NEW(vec3s, layout->shape.polygons.count);
    dio_layout_follow_positions(layout, NULL);
}

static void plan_the_rest(const planner *plan) {
    dio_cluster_layout *layout = plan->layout;
    if (plan->needs_shells)
        layout->shells = dio_shells_find(&plan->topology);
    if (plan->needs_laid_uvs)
        lay_uvs(layout);
    if (plan->needs_shells)
        open_unsound_shells(layout);
    if (plan->needs_charts)
        layout->charts = dio_charts_measure(&plan->topology,
                                            layout->laid_uvs ? layout->laid_uvs : layout->shape.uvs.items);
    sort_into_chunks(layout);
}

static void plan_half(void *context, size_t index, int worker) {
    (index == 0 ? plan_normals : plan_the_rest)(context);
}

void dio_layout_plan(dio_cluster_layout *layout, dio_pool *pool) {
    layout->shape = *layout->ready.mesh;
    if (layout->shape.rest)
        layout->shape.positions.items = layout->shape.rest->positions;
    planner plan = {.layout = layout};
    survey(&plan);
    if (plan.creases || plan.needs_shells || plan.needs_charts)
        plan.topology = dio_topology_create(&layout->shape, pool);
    dio_pool_run(pool, 2, plan_half, &plan);
    dio_topology_free(&plan.topology);
    free(plan.creases);
}

void dio_layout_drop_plan(dio_cluster_layout *layout) {
    DIO_EACH (chunk, layout->chunks)
        DIO_FREE(chunk->patches);
    free(layout->triangles);
    free(layout->spots);
    free(layout->normal_sources);
    free(layout->face_normals);
    free(layout->laid_uvs);
    layout->triangles = NULL;
    layout->spots = NULL;
    layout->normal_sources = NULL;
    layout->face_normals = NULL;
    layout->laid_uvs = NULL;
    dio_smoothing_free(&layout->smoothing);
    dio_shells_free(&layout->shells);
    dio_charts_free(&layout->charts);
}
