#include "asset/mesh/shells.h"

#include "asset/mesh/normals.h"

/* A shell that holds less than this share of its box's longest side cubed is a flattened one,
 * whose outside cannot be told. */
#define LEAST_VOLUME 1e-9

typedef enum { UNSEEN, WINDS_AS_SEED, WINDS_AGAINST_SEED } mark;

typedef struct search {
    const dio_topology *topology;
    uint8_t *marks;
    bool is_closed;
} search;

static bool cross_edge(void *context, uint32_t edge) {
    search *state = context;
    const dio_topology *topology = state->topology;
    if (topology->across[edge] == DIO_NO_EDGE) {
        state->is_closed = false;
        return false;
    }
    bool as_seed = state->marks[topology->polygons[edge]] == WINDS_AS_SEED;
    mark expected = as_seed == dio_winds_alike(topology, edge) ? WINDS_AS_SEED : WINDS_AGAINST_SEED;
    uint8_t *neighbour = &state->marks[topology->polygons[topology->across[edge]]];
    if (*neighbour == UNSEEN) {
        *neighbour = expected;
        return true;
    }
    state->is_closed &= *neighbour == expected; /* or it has one side only, like a Klein bottle */
    return false;
}

/* Of the pyramid from `apex` to the polygon: positive if the apex is behind its counter-clockwise side. */
static double volume_under(const dio_mesh *mesh, const dio_polygon *polygon, vec3s apex) {
    double area[3], volume = 0;
    dio_polygon_area(mesh, polygon, area);
    vec3s base = dio_corner_position(mesh, polygon->first_corner);
    for (int axis = 0; axis < 3; axis++)
        volume += area[axis] * ((double)base.raw[axis] - apex.raw[axis]) / 3;
    return volume;
}

static void add_shell(dio_shells *shells, const search *state, dio_region region) {
    const dio_mesh *mesh = state->topology->mesh;
    vec3s apex = dio_corner_position(mesh, mesh->polygons.items[region.items[0]].first_corner);
    dio_box box = DIO_EMPTY_BOX;
    double volume = 0;
    DIO_EACH (index, region) {
        const dio_polygon *polygon = &mesh->polygons.items[*index];
        volume += volume_under(mesh, polygon, apex) * (state->marks[*index] == WINDS_AS_SEED ? 1 : -1);
        DIO_EACH_CORNER (corner, polygon)
            box = dio_box_add(box, dio_corner_position(mesh, corner));
    }
    double side = 2.0 * glms_vec3_max(dio_box_reach(box));
    if (fabs(volume) <= LEAST_VOLUME * side * side * side)
        return;
    DIO_EACH (index, region) {
        bool faces_out = (state->marks[*index] == WINDS_AS_SEED) == (volume > 0);
        shells->sides[*index] = faces_out ? DIO_SIDES_CLOSED_CCW : DIO_SIDES_CLOSED_CW;
        shells->shells[*index] = (uint32_t)shells->boxes.count;
    }
    DIO_PUSH(shells->boxes, box);
}

dio_shells dio_shells_find(const dio_topology *topology) {
    size_t count = topology->mesh->polygons.count;
    dio_shells shells = {.sides = DIO_NEW(uint8_t, count), .shells = DIO_NEW(uint32_t, count)};
    search state = {.topology = topology, .marks = DIO_NEW(uint8_t, count)};
    dio_region region = {0};
    for (uint32_t seed = 0; seed < count; seed++) {
        if (topology->paired[seed]) {
            shells.sides[seed] = DIO_SIDES_PAIRED;
        } else if (state.marks[seed] == UNSEEN) {
            state.marks[seed] = WINDS_AS_SEED;
            state.is_closed = true;
            dio_topology_flood(topology, seed, &region, cross_edge, &state);
            if (state.is_closed && region.count > 1)
                add_shell(&shells, &state, region);
        }
    }
    free(region.items);
    free(state.marks);
    return shells;
}

dio_shells dio_mesh_shells(const dio_mesh *mesh) {
    dio_topology topology = dio_topology_create(mesh, NULL);
    dio_shells shells = dio_shells_find(&topology);
    dio_topology_free(&topology);
    return shells;
}

void dio_shells_free(dio_shells *shells) {
    free(shells->sides);
    free(shells->shells);
    free(shells->boxes.items);
    *shells = (dio_shells){0};
}
