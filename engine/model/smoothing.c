#include "model/smoothing.h"

#include "model/normals.h"

/* In radians. An edge at just the crease angle is smoothed despite rounding, and one that folds
 * right back never is, since its normals would cancel. */
#define CREASE_TOLERANCE 2e-3f

/* Abramowitz and Stegun 4.4.46, good to 2e-8. Unlike the C library's, it is the same everywhere. */
static inline float arc_cosine(float cosine) {
    float x = DIO_MIN(fabsf(cosine), 1.0f), square = x * x;
    float low = (1.5707963050f - 0.2145988016f * x) + square * (0.0889789874f - 0.0501743046f * x);
    float high = (0.0308918810f - 0.0170881256f * x) + square * (0.0066700901f - 0.0012624911f * x);
    float angle = sqrtf(1 - x) * (low + square * square * high);
    return cosine < 0 ? GLM_PIf - angle : angle;
}

static vec3s face_direction(const dio_mesh *mesh, const dio_polygon *polygon) {
    double area[3];
    dio_polygon_area(mesh, polygon, area);
    return dio_direction_of(area);
}

typedef struct fan_search {
    const dio_topology *topology;
    const float *creases;
    vec3s *faces; /* each polygon's normal, or zero if it has no area */
    bool *smooth; /* one an edge */
    uint32_t *fans;
} fan_search;

static bool is_smooth_edge(const fan_search *search, uint32_t edge) {
    const dio_topology *topology = search->topology;
    uint32_t own = topology->polygons[edge], other = topology->polygons[topology->across[edge]];
    float crease = DIO_MIN(search->creases[own], search->creases[other]);
    if (crease == DIO_NOT_SMOOTHED)
        return false;
    float cosine = glms_vec3_dot(search->faces[own], search->faces[other]);
    if (cosine == 0 &&
        (glms_vec3_norm2(search->faces[own]) == 0 || glms_vec3_norm2(search->faces[other]) == 0))
        return true;
    float angle = arc_cosine(dio_winds_alike(topology, edge) ? cosine : -cosine);
    return angle <= DIO_MIN(glm_rad(crease) + CREASE_TOLERANCE, GLM_PIf - CREASE_TOLERANCE);
}

/* Steps from polygon to polygon around the corner's place, leaving the first by the edge after the
 * corner or by the one before it, until it meets a crease, a border or its own trail. */
static void spread_fan(const fan_search *search, uint32_t corner, bool forward) {
    const dio_topology *topology = search->topology;
    for (uint32_t fan = search->fans[corner];;) {
        const dio_polygon *polygon = dio_polygon_at(topology, corner);
        uint32_t edge = forward ? corner : dio_corner_before(polygon, corner);
        if (search->smooth[edge]) {
            uint32_t other = topology->across[edge];
            forward = topology->places[other] != topology->places[corner];
            corner = forward ? dio_corner_after(dio_polygon_at(topology, other), other) : other;
            fan ^= !dio_winds_alike(topology, edge);
        } else if (dio_edge_is_collapsed(topology, polygon, edge)) {
            corner = forward ? dio_corner_after(polygon, corner) : edge;
        } else {
            return;
        }
        if (search->fans[corner])
            return;
        search->fans[corner] = fan;
    }
}

dio_smoothing dio_smoothing_create(const dio_topology *topology, const float *creases) {
    const dio_mesh *mesh = topology->mesh;
    size_t corners = mesh->corners.count;
    fan_search search = {topology, creases, DIO_NEW(vec3s, mesh->polygons.count), DIO_NEW(bool, corners),
                         DIO_NEW(uint32_t, corners)};
    for (size_t i = 0; i < mesh->polygons.count; i++)
        search.faces[i] = face_direction(mesh, &mesh->polygons.items[i]);
    DIO_EACH (polygon, mesh->polygons)
        DIO_EACH_CORNER (edge, polygon)
            if (topology->across[edge] < edge)
                search.smooth[edge] = search.smooth[topology->across[edge]] = is_smooth_edge(&search, edge);
    uint32_t fan_count = 1;
    for (size_t i = 0; i < mesh->polygons.count; i++)
        DIO_EACH_CORNER (corner, &mesh->polygons.items[i])
            if (creases[i] != DIO_NOT_SMOOTHED && !search.fans[corner]) {
                search.fans[corner] = 2 * fan_count++;
                spread_fan(&search, corner, true);
                spread_fan(&search, corner, false);
            }
    free(search.faces);
    free(search.smooth);
    dio_smoothing smoothing = {.fans = search.fans};
    DIO_RESIZE(smoothing.normals, fan_count);
    return smoothing;
}

static inline vec3s edge_direction(const dio_mesh *mesh, uint32_t from, uint32_t to) {
    vec3s edge = glms_vec3_sub(dio_corner_position(mesh, to), dio_corner_position(mesh, from));
    return dio_direction_of((const double[]){edge.x, edge.y, edge.z});
}

float dio_corner_angle(const dio_mesh *mesh, const dio_polygon *polygon, uint32_t k) {
    uint32_t corner = polygon->first_corner + k;
    return arc_cosine(-glms_vec3_dot(edge_direction(mesh, dio_corner_before(polygon, corner), corner),
                                     edge_direction(mesh, corner, dio_corner_after(polygon, corner))));
}

static void add_polygon(dio_smoothing *smoothing, const dio_mesh *mesh, const dio_polygon *polygon) {
    vec3s face = face_direction(mesh, polygon);
    uint32_t first = polygon->first_corner, last = dio_corner_before(polygon, first);
    vec3s closing = edge_direction(mesh, last, first), in = closing;
    DIO_EACH_CORNER (corner, polygon) {
        vec3s out = corner == last ? closing : edge_direction(mesh, corner, corner + 1);
        float angle = arc_cosine(-glms_vec3_dot(in, out));
        if (polygon->corner_count > 3 && glms_vec3_dot(glms_vec3_cross(in, out), face) < 0)
            angle = 2 * GLM_PIf - angle;
        uint32_t fan = smoothing->fans[corner];
        vec3s *sum = &smoothing->normals.items[fan / 2];
        *sum = glms_vec3_add(*sum, glms_vec3_scale(face, fan % 2 ? -angle : angle));
        in = out;
    }
}

void dio_smoothing_update(dio_smoothing *smoothing, const dio_mesh *mesh) {
    if (!smoothing->fans)
        return;
    DIO_EACH (normal, smoothing->normals)
        *normal = glms_vec3_zero();
    DIO_EACH (polygon, mesh->polygons)
        if (smoothing->fans[polygon->first_corner])
            add_polygon(smoothing, mesh, polygon);
    DIO_EACH (normal, smoothing->normals)
        *normal = dio_unit_normal(*normal);
}

void dio_smoothing_free(dio_smoothing *smoothing) {
    free(smoothing->fans);
    free(smoothing->normals.items);
    *smoothing = (dio_smoothing){0};
}
