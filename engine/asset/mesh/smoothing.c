#include "asset/mesh/smoothing.h"

#include "asset/mesh/normals.h"

#include <float.h>

/* In radians. An edge at just the crease angle is smoothed despite rounding, and one that folds
 * right back never is, since its normals would cancel. */
#define CREASE_TOLERANCE 2e-3f

/* Angles are worked out four corners at a time, which is most polygons at once. */
enum { LANES = 4 };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

static inline lanes pick(lane_mask mask, lanes yes, lanes no) {
    return (lanes)(((lane_mask)yes & mask) | ((lane_mask)no & ~mask));
}

static inline lanes square_roots(lanes x) {
    for (int i = 0; i < LANES; i++)
        x[i] = sqrtf(x[i]);
    return x;
}

/* Abramowitz and Stegun 4.4.46, good to 2e-8. Unlike the C library's, it is the same everywhere. */
static inline lanes arc_cosines(lanes cosine) {
    lanes x = pick(cosine < 0, -cosine, cosine), square = x * x;
    lanes low = (1.5707963050f - 0.2145988016f * x) + square * (0.0889789874f - 0.0501743046f * x);
    lanes high = (0.0308918810f - 0.0170881256f * x) + square * (0.0066700901f - 0.0012624911f * x);
    lanes angle = square_roots(pick(x < 1, 1 - x, (lanes){0})) * (low + square * square * high);
    return pick(cosine < 0, GLM_PIf - angle, angle);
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
    float angle = arc_cosines((lanes){dio_winds_alike(topology, edge) ? cosine : -cosine})[0];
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

typedef struct vectors {
    lanes x, y, z;
} vectors;

static inline lanes dot(vectors a, vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vectors positions_at(const dio_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const vec3s *all = mesh->positions.items;
    const uint32_t *corners = mesh->corners.items;
    const vec3s *p = &all[corners[a]], *q = &all[corners[b]], *r = &all[corners[c]], *s = &all[corners[d]];
    return (vectors){{p->x, q->x, r->x, s->x}, {p->y, q->y, r->y, s->y}, {p->z, q->z, r->z, s->z}};
}

/* Brought to a length near 1, since that is about to be squared twice. */
static inline vectors ways_between(vectors from, vectors to) {
    vectors way = {to.x - from.x, to.y - from.y, to.z - from.z};
    lanes size =
        pick(way.x < 0, -way.x, way.x) + pick(way.y < 0, -way.y, way.y) + pick(way.z < 0, -way.z, way.z);
    lanes scale = 1 / (size + FLT_MIN);
    return (vectors){way.x * scale, way.y * scale, way.z * scale};
}

/* Both are for lanes that go round a triangle. */
static inline lanes next_of_three(lanes x) {
    return (lanes){x[1], x[2], x[0], x[1]};
}

static inline lanes last_of_three(lanes x) {
    return (lanes){x[2], x[0], x[1], x[2]};
}

/* The inside angles at a corner and the three after it: past pi where the outline turns against
 * `face`, and a right angle beside an edge of no length. */
static inline lanes corner_angles(const dio_mesh *mesh, const dio_polygon *polygon, uint32_t corner,
                                  vec3s face) {
    uint32_t second = dio_corner_after(polygon, corner), third = dio_corner_after(polygon, second);
    uint32_t fourth = dio_corner_after(polygon, third);
    vectors own = positions_at(mesh, corner, second, third, fourth);
    vectors back, on;
    if (polygon->corner_count == 3) { /* each edge serves two corners */
        on = ways_between(own, (vectors){next_of_three(own.x), next_of_three(own.y), next_of_three(own.z)});
        back = (vectors){-last_of_three(on.x), -last_of_three(on.y), -last_of_three(on.z)};
    } else {
        back =
            ways_between(own, positions_at(mesh, dio_corner_before(polygon, corner), corner, second, third));
        on = ways_between(own, positions_at(mesh, second, third, fourth, dio_corner_after(polygon, fourth)));
    }
    lanes lengths = square_roots(dot(back, back) * dot(on, on));
    lanes angles = arc_cosines(pick(lengths > 0, dot(back, on) / lengths, (lanes){0}));
    lanes turn = (on.y * back.z - on.z * back.y) * face.x + (on.z * back.x - on.x * back.z) * face.y +
                 (on.x * back.y - on.y * back.x) * face.z;
    return pick(turn < 0, 2 * GLM_PIf - angles, angles);
}

vec4s dio_corner_angles(const dio_mesh *mesh, const dio_polygon *polygon, uint32_t k) {
    lanes angles = corner_angles(mesh, polygon, polygon->first_corner + k, glms_vec3_zero());
    return (vec4s){{angles[0], angles[1], angles[2], angles[3]}};
}

/* One worker's share of the normals. */
typedef struct fan_range {
    uint32_t first, count;
} fan_range;

static bool holds(fan_range range, uint32_t fan) {
    return fan / 2 - range.first < range.count;
}

static void add_polygon(dio_smoothing *smoothing, const dio_mesh *mesh, const dio_polygon *polygon,
                        fan_range range) {
    vec3s face = face_direction(mesh, polygon);
    uint32_t end = polygon->first_corner + polygon->corner_count;
    for (uint32_t first = polygon->first_corner; first < end; first += LANES) {
        lanes angles =
            corner_angles(mesh, polygon, first, polygon->corner_count > 3 ? face : glms_vec3_zero());
        for (uint32_t i = 0; i < DIO_MIN(end - first, LANES); i++) {
            uint32_t fan = smoothing->fans[first + i];
            vec3s *sum = &smoothing->normals.items[fan / 2];
            if (holds(range, fan))
                *sum = glms_vec3_add(*sum, glms_vec3_scale(face, fan % 2 ? -angles[i] : angles[i]));
        }
    }
}

typedef struct normals_job {
    dio_smoothing *smoothing;
    const dio_mesh *mesh;
    size_t shares;
} normals_job;

/* Each normal is summed by one worker in the polygons' order, so the split changes no bit. Fans are
 * numbered in that order too, so few polygons are worked out twice. */
static void update_share(void *context, size_t share, int worker) {
    const normals_job *job = context;
    dio_smoothing *smoothing = job->smoothing;
    size_t first = smoothing->normals.count * share / job->shares;
    size_t end = smoothing->normals.count * (share + 1) / job->shares;
    fan_range range = {(uint32_t)first, (uint32_t)(end - first)};
    for (size_t i = first; i < end; i++)
        smoothing->normals.items[i] = glms_vec3_zero();
    DIO_EACH (polygon, job->mesh->polygons) {
        bool is_wanted = false;
        DIO_EACH_CORNER (corner, polygon)
            is_wanted |= holds(range, smoothing->fans[corner]);
        if (is_wanted && smoothing->fans[polygon->first_corner])
            add_polygon(smoothing, job->mesh, polygon, range);
    }
    for (size_t i = first; i < end; i++)
        smoothing->normals.items[i] = dio_unit_normal(smoothing->normals.items[i]);
}

void dio_smoothing_update(dio_smoothing *smoothing, const dio_mesh *mesh, dio_pool *pool) {
    normals_job job = {smoothing, mesh, (size_t)dio_pool_workers(pool)};
    if (smoothing->fans)
        dio_pool_run(pool, job.shares, update_share, &job);
}

void dio_smoothing_free(dio_smoothing *smoothing) {
    free(smoothing->fans);
    free(smoothing->normals.items);
    *smoothing = (dio_smoothing){0};
}
