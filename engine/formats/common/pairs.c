/* Two polygons are back to back at a corner if they meet there, face opposite ways, and overlap. A polygon is
 * paired if that holds at all its corners; or at some corner of a flat region that has as much facing each
 * way. */
#include "formats/common/pairs.h"

#include "asset/mesh/normals.h"
#include "asset/mesh/topology.h"
#include "formats/common/reading.h"

#include <string.h>

/* Cosines. The two sides of a bent quad that are cut on different diagonals are not quite opposite. */
#define OPPOSITE (-0.9f)
#define PARALLEL 0.9999f

/* Corners at one place. The hub of a larger fan counts as backed if it faces both ways. */
enum { MOST_COMPARED = 64 };

typedef struct face {
    vec3s normal;
    float area;
    uint32_t backed_corners;
    uint32_t region; /* another polygon of its flat region, or itself if it stands for that */
} face;

typedef struct face_corner {
    uint32_t polygon, corner;
} face_corner;

typedef struct pair_search {
    dio_mesh *mesh;
    dio_arena arena;
    face *faces;
    const uint32_t *places;
} pair_search;

/* A bit for each direction of each axis that the normal lies near. There is always one. */
static unsigned directions_of(vec3s normal) {
    unsigned bits = 0;
    for (int axis = 0; axis < 3; axis++)
        bits |= (normal.raw[axis] > 0.4f) << axis | (normal.raw[axis] < -0.4f) << (axis + 3);
    return bits;
}

/* Measures the faces, and gives the directions that they face at each place. */
static uint8_t *measure_faces(pair_search *s) {
    const dio_mesh *mesh = s->mesh;
    uint8_t *directions = DIO_ARENA_NEW(&s->arena, uint8_t, mesh->positions.count);
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        const dio_polygon *polygon = &mesh->polygons.items[i];
        double area[3];
        dio_polygon_area(mesh, polygon, area);
        vec3s normal = dio_direction_of(area);
        s->faces[i] =
            (face){normal, (float)(area[0] * normal.x + area[1] * normal.y + area[2] * normal.z), 0, i};
        unsigned bits = directions_of(normal);
        DIO_EACH_CORNER (corner, polygon)
            directions[s->places[mesh->corners.items[corner]]] |= bits;
    }
    return directions;
}

static uint32_t region_of(face *faces, uint32_t polygon) {
    while (faces[polygon].region != polygon)
        polygon = faces[polygon].region = faces[faces[polygon].region].region;
    return polygon;
}

typedef struct wedge {
    vec3s start, end; /* unit, along its edges: it runs counter-clockwise about the normal from the first */
} wedge;

static wedge wedge_at(const dio_mesh *mesh, face_corner at) {
    const dio_polygon *polygon = &mesh->polygons.items[at.polygon];
    vec3s apex = dio_corner_position(mesh, at.corner);
    return (wedge){
        dio_unit_normal(glms_vec3_sub(dio_corner_position(mesh, dio_corner_after(polygon, at.corner)), apex)),
        dio_unit_normal(
            glms_vec3_sub(dio_corner_position(mesh, dio_corner_before(polygon, at.corner)), apex))};
}

/* From 0 to a whole turn, within a quarter of a degree. */
static float angle_about(vec3s normal, vec3s from, vec3s to) {
    float y = glms_vec3_dot(glms_vec3_cross(from, to), normal), x = glms_vec3_dot(from, to);
    float slope = DIO_MIN(fabsf(x), fabsf(y)) / (DIO_MAX(fabsf(x), fabsf(y)) + 1e-30f);
    float angle = slope * (GLM_PI_4f + 0.273f * (1 - slope));
    angle = fabsf(y) > fabsf(x) ? GLM_PI_2f - angle : angle;
    angle = x < 0 ? GLM_PIf - angle : angle;
    return y < 0 ? 2 * GLM_PIf - angle : angle;
}

/* The other faces the opposite way, so about this normal it runs from its end to its start. */
static bool wedges_overlap(vec3s normal, wedge own, wedge other) {
    float size = angle_about(normal, own.start, own.end),
          other_size = angle_about(normal, other.end, other.start);
    float from = angle_about(normal, own.start, other.end), to = from + other_size;
    float overlap = DIO_MAX(DIO_MIN(size, to) - from, 0) + DIO_CLAMP(to - 2 * GLM_PIf, 0, size);
    return overlap > 0.1f * DIO_MIN(size, other_size);
}

static void join_regions(pair_search *s, const face_corner *corners, size_t count) {
    for (size_t i = 1; i < count && count <= MOST_COMPARED; i++) {
        vec3s normal = s->faces[corners[i].polygon].normal;
        size_t k = 0;
        while (k < i && fabsf(glms_vec3_dot(normal, s->faces[corners[k].polygon].normal)) <= PARALLEL)
            k++;
        if (k < i)
            s->faces[region_of(s->faces, corners[i].polygon)].region =
                region_of(s->faces, corners[k].polygon);
    }
}

static void count_backed(pair_search *s, const face_corner *corners, size_t count) {
    uint64_t backed = 0; /* a bit for each */
    for (size_t i = 1; i < count && count <= MOST_COMPARED; i++)
        for (size_t k = 0; k < i; k++) {
            vec3s normal = s->faces[corners[i].polygon].normal;
            uint64_t both = 1ull << i | 1ull << k;
            if (glms_vec3_dot(normal, s->faces[corners[k].polygon].normal) < OPPOSITE && ~backed & both &&
                wedges_overlap(normal, wedge_at(s->mesh, corners[i]), wedge_at(s->mesh, corners[k])))
                backed |= both;
        }
    for (size_t i = 0; i < count; i++)
        s->faces[corners[i].polygon].backed_corners += count > MOST_COMPARED || backed >> i & 1;
}

/* Visits the corners at each place whose `wanted` is not 0. */
static void visit_places(pair_search *s, const uint8_t *wanted,
                         void (*visit)(pair_search *s, const face_corner *corners, size_t count)) {
    const dio_mesh *mesh = s->mesh;
    uint32_t *ends = DIO_ARENA_NEW(&s->arena, uint32_t, mesh->positions.count + 1);
    DIO_EACH (position, mesh->corners)
        ends[s->places[*position] + 1] += wanted[s->places[*position]] != 0;
    for (size_t place = 0; place < mesh->positions.count; place++)
        ends[place + 1] += ends[place];
    face_corner *corners = DIO_ARENA_NEW(&s->arena, face_corner, ends[mesh->positions.count]);
    for (uint32_t i = 0; ends[mesh->positions.count] && i < mesh->polygons.count; i++)
        DIO_EACH_CORNER (corner, &mesh->polygons.items[i]) {
            uint32_t place = s->places[mesh->corners.items[corner]];
            if (wanted[place])
                corners[ends[place]++] = (face_corner){i, corner};
        }
    for (uint32_t place = 0, start = 0; place < mesh->positions.count; start = ends[place++])
        if (wanted[place])
            visit(s, corners + start, ends[place] - start);
}

/* For each polygon, whether it is paired; NULL if none is. */
static const bool *find_paired(pair_search *s) {
    size_t count = s->mesh->polygons.count;
    uint8_t *wanted = measure_faces(s);
    for (size_t place = 0; place < s->mesh->positions.count; place++)
        wanted[place] &= wanted[place] >> 3; /* faces point both ways along some axis */
    visit_places(s, wanted, count_backed);
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= s->faces[i].backed_corners > 0;
    if (!any)
        return NULL;
    memset(wanted, 1, s->mesh->positions.count);
    visit_places(s, wanted, join_regions);

    struct region {
        double area, balance;
        bool is_backed;
    } *regions = DIO_ARENA_NEW(&s->arena, struct region, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = region_of(s->faces, i);
        regions[first].area += s->faces[i].area;
        regions[first].balance +=
            s->faces[i].area * glms_vec3_dot(s->faces[i].normal, s->faces[first].normal);
        regions[first].is_backed |= s->faces[i].backed_corners > 0;
    }
    bool *paired = DIO_ARENA_NEW(&s->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct region *region = &regions[region_of(s->faces, i)];
        paired[i] =
            s->faces[i].area > 0 && (s->faces[i].backed_corners == s->mesh->polygons.items[i].corner_count ||
                                     (region->is_backed && fabs(region->balance) < 1e-3 * region->area));
    }
    return paired;
}

static void give_windings(pair_search *s, const bool *paired, dio_winding winding) {
    dio_mesh *mesh = s->mesh;
    dio_topology topology = {0}; /* exact pairs show clockwise as they are */
    if (winding == DIO_WINDING_CW)
        topology = dio_topology_create(mesh, NULL);
    uint32_t *sided = DIO_ARENA_NEW(&s->arena, uint32_t, mesh->surfaces.count); /* 0 until the copy is made */
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        uint32_t *number = &mesh->polygons.items[i].surface;
        if (!paired[i] || mesh->surfaces.items[*number].winding != DIO_WINDING_AUTO ||
            (topology.paired && topology.paired[i]))
            continue;
        if (!sided[*number]) {
            sided[*number] = dio_mesh_add_surface(mesh, &mesh->surfaces.items[*number]);
            dio_give_winding(&DIO_LAST(mesh->surfaces), winding);
        }
        *number = sided[*number];
    }
    dio_topology_free(&topology);
}

void dio_mesh_side_pairs(dio_mesh *mesh, dio_winding winding) {
    bool has_auto = false;
    DIO_EACH (surface, mesh->surfaces)
        has_auto |= surface->winding == DIO_WINDING_AUTO;
    if (!has_auto)
        return;
    pair_search s = {.mesh = mesh};
    s.faces = DIO_ARENA_NEW(&s.arena, face, mesh->polygons.count);
    s.places = dio_arena_adopt(&s.arena, dio_mesh_weld(mesh));
    const bool *paired = find_paired(&s);
    if (paired)
        give_windings(&s, paired, winding);
    dio_arena_clear(&s.arena);
}
