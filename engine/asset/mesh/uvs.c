#include "asset/mesh/uvs.h"

#include "asset/mesh/normals.h"

static vec3s reading_side(vec3s normal, dio_winding winding, dio_sides sides) {
    bool clockwise = winding != DIO_WINDING_AUTO ? winding == DIO_WINDING_CW
                     : sides != DIO_SIDES_OPEN   ? sides != DIO_SIDES_CLOSED_CCW
                                                 : glms_vec3_dot(normal, dio_vec3(0.5f, 0.4f, 0.77f)) < 0;
    return clockwise ? glms_vec3_negate(normal) : normal;
}

/* How far along `way` a position lies from where the box begins. */
static float distance_into(dio_box box, vec3s way, vec3s position) {
    float distance = 0;
    for (int axis = 0; axis < 3; axis++)
        distance += way.raw[axis] * (position.raw[axis] - (way.raw[axis] > 0 ? box.min : box.max).raw[axis]);
    return distance;
}

static void lay_flat(const dio_mesh *mesh, const dio_polygon *polygon, vec3s normal, dio_box box,
                     vec2s *uvs) {
    bool is_level = fabsf(normal.y) > 0.9999f;
    vec3s right = is_level ? dio_vec3(1, 0, 0) : dio_unit_normal(dio_vec3(normal.z, 0, -normal.x));
    vec3s down = glms_vec3_cross(right, normal);
    DIO_EACH_CORNER (corner, polygon) {
        vec3s position = dio_corner_position(mesh, corner);
        uvs[corner] = dio_vec2(distance_into(box, right, position), distance_into(box, down, position));
    }
}

vec2s *dio_lay_uvs(const dio_mesh *mesh, const dio_winding *windings, const uint8_t *sides) {
    dio_box *covered = DIO_NEW(dio_box, mesh->surfaces.count);
    for (size_t i = 0; i < mesh->surfaces.count; i++)
        covered[i] = DIO_EMPTY_BOX;
    vec2s *uvs = DIO_NEW(vec2s, mesh->corners.count);
    DIO_EACH (polygon, mesh->polygons)
        DIO_EACH_CORNER (corner, polygon) {
            if (polygon->has & DIO_HAS_UVS)
                uvs[corner] = mesh->uvs.items[corner];
            else
                covered[polygon->surface] =
                    dio_box_add(covered[polygon->surface], dio_corner_position(mesh, corner));
        }
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const dio_polygon *polygon = &mesh->polygons.items[i];
        if (polygon->has & DIO_HAS_UVS)
            continue;
        vec3s normal = reading_side(dio_polygon_normal(mesh, polygon), windings[polygon->surface],
                                    sides ? sides[i] : DIO_SIDES_OPEN);
        lay_flat(mesh, polygon, normal, covered[polygon->surface], uvs);
    }
    free(covered);
    return uvs;
}

vec2s *dio_mesh_drawn_uvs(const dio_mesh *mesh) {
    dio_winding *windings = DIO_NEW(dio_winding, mesh->surfaces.count);
    for (size_t i = 0; i < mesh->surfaces.count; i++)
        windings[i] = mesh->surfaces.items[i].winding;
    dio_shells shells = dio_mesh_shells(mesh);
    vec2s *uvs = dio_lay_uvs(mesh, windings, shells.sides);
    dio_shells_free(&shells);
    free(windings);
    return uvs;
}

typedef struct chart_search {
    const dio_topology *topology;
    const vec2s *uvs;
    bool *seen;
} chart_search;

static bool same_uv(const chart_search *search, uint32_t corner, uint32_t other) {
    return glms_vec2_distance2(search->uvs[corner], search->uvs[other]) < 1e-10f;
}

static bool cross_seamless_edge(void *context, uint32_t edge) {
    chart_search *search = context;
    const dio_topology *topology = search->topology;
    uint32_t other = topology->across[edge];
    if (other == DIO_NO_EDGE || search->seen[topology->polygons[other]])
        return false;
    const dio_polygon *own = dio_polygon_at(topology, edge), *neighbour = dio_polygon_at(topology, other);
    uint32_t ends[2] = {other, dio_corner_after(neighbour, other)};
    bool alike = dio_winds_alike(topology, edge);
    if (own->surface != neighbour->surface || !same_uv(search, edge, ends[alike]) ||
        !same_uv(search, dio_corner_after(own, edge), ends[!alike]))
        return false;
    search->seen[topology->polygons[other]] = true;
    return true;
}

/* Sums over triangles, each weighted by its area in the image. */
typedef struct span_sums {
    double u[3], v[3], weight;
} span_sums;

static void add_triangle(span_sums *sums, const dio_mesh *mesh, const vec2s *uvs, const uint32_t corners[3]) {
    vec3s origin = dio_corner_position(mesh, corners[0]);
    vec3s p = glms_vec3_sub(dio_corner_position(mesh, corners[1]), origin);
    vec3s q = glms_vec3_sub(dio_corner_position(mesh, corners[2]), origin);
    vec2s s = glms_vec2_sub(uvs[corners[1]], uvs[corners[0]]),
          t = glms_vec2_sub(uvs[corners[2]], uvs[corners[0]]);
    double area = fabs((double)s.x * t.y - (double)s.y * t.x);
    if (area == 0)
        return;
    for (int axis = 0; axis < 3; axis++) {
        double along_u = ((double)p.raw[axis] * t.y - (double)q.raw[axis] * s.y) / area;
        double along_v = ((double)q.raw[axis] * s.x - (double)p.raw[axis] * t.x) / area;
        sums->u[axis] += area * along_u * along_u;
        sums->v[axis] += area * along_v * along_v;
    }
    sums->weight += area;
}

static dio_span measure_chart(const dio_mesh *mesh, const vec2s *uvs, dio_region chart) {
    span_sums sums = {0};
    DIO_ARRAY(dio_triangle) triangles = {0};
    DIO_EACH (polygon, chart) {
        DIO_RESERVE(triangles, mesh->polygons.items[*polygon].corner_count);
        triangles.count = dio_polygon_triangulate(mesh, *polygon, triangles.items);
        DIO_EACH (triangle, triangles)
            add_triangle(&sums, mesh, uvs, triangle->corners);
    }
    free(triangles.items);
    dio_span span = {0};
    for (int axis = 0; axis < 3 && sums.weight > 0; axis++) {
        span.u.raw[axis] = (float)sqrt(sums.u[axis] / sums.weight);
        span.v.raw[axis] = (float)sqrt(sums.v[axis] / sums.weight);
    }
    return span;
}

dio_charts dio_charts_measure(const dio_topology *topology, const vec2s *uvs) {
    size_t count = topology->mesh->polygons.count;
    dio_charts charts = {.charts = DIO_NEW(uint32_t, count)};
    chart_search search = {topology, uvs, DIO_NEW(bool, count)};
    dio_region chart = {0};
    for (uint32_t seed = 0; seed < count; seed++) {
        if (search.seen[seed])
            continue;
        search.seen[seed] = true;
        dio_topology_flood(topology, seed, &chart, cross_seamless_edge, &search);
        DIO_EACH (polygon, chart)
            charts.charts[*polygon] = (uint32_t)charts.spans.count;
        DIO_PUSH(charts.spans, measure_chart(topology->mesh, uvs, chart));
    }
    free(chart.items);
    free(search.seen);
    return charts;
}

void dio_charts_free(dio_charts *charts) {
    free(charts->charts);
    free(charts->spans.items);
    *charts = (dio_charts){0};
}
