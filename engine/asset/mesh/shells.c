#include "asset/mesh/shells.h"

#include "asset/mesh/normals.h"

/* A shell that holds less than this share of its box's longest side cubed is a flattened one,
 * whose outside cannot be told. */
#define LEAST_VOLUME 1e-9

/* Polygons are joined into regions in the mesh's order, which is far kinder to the cache than a flood. */
typedef struct member {
    uint32_t leader : 31;     /* an earlier polygon of its region, or itself if it is the first */
    uint32_t is_reversed : 1; /* it winds against that one */
} member;

static member first_of_region(member *members, uint32_t polygon) {
    member found = {polygon, false};
    for (member *step; (step = &members[found.leader])->leader != found.leader;) {
        member next = members[step->leader];
        *step = (member){next.leader, step->is_reversed != next.is_reversed};
        found = (member){step->leader, found.is_reversed != step->is_reversed};
    }
    return found;
}

/* Returns false if the edge shows its region not to be closed. */
static bool join_across(const dio_topology *topology, member *members, uint32_t edge) {
    if (topology->across[edge] > edge)
        return topology->across[edge] != DIO_NO_EDGE;
    member own = first_of_region(members, topology->polygons[edge]),
           other = first_of_region(members, topology->polygons[topology->across[edge]]);
    bool firsts_differ = (own.is_reversed != other.is_reversed) == dio_winds_alike(topology, edge);
    if (own.leader == other.leader)
        return !firsts_differ; /* or it has one side only, like a Klein bottle */
    members[DIO_MAX(own.leader, other.leader)] = (member){DIO_MIN(own.leader, other.leader), firsts_differ};
    return true;
}

/* Leaves each polygon led by the first of its region, and marks that one if the region is open. */
static member *find_regions(const dio_topology *topology, bool *is_open) {
    const dio_mesh *mesh = topology->mesh;
    member *members = DIO_NEW(member, mesh->polygons.count);
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        const dio_polygon *polygon = &mesh->polygons.items[i];
        members[i].leader = i;
        is_open[i] = topology->paired[i] || polygon->corner_count < 3;
        DIO_EACH_CORNER (edge, polygon)
            is_open[i] |=
                !dio_edge_is_collapsed(topology, polygon, edge) && !join_across(topology, members, edge);
    }
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        members[i] = first_of_region(members, i);
        is_open[members[i].leader] |= is_open[i];
    }
    return members;
}

/* Of the pyramid from `apex` to the polygon: positive if the apex is behind its counter-clockwise side. */
static double volume_under(const dio_mesh *mesh, const dio_polygon *polygon, vec3s apex) {
    double area[3], volume = 0;
    dio_polygon_area(mesh, polygon, area);
    vec3s base = dio_corner_position(mesh, polygon->first_corner);
    for (int axis = 0; axis < 3; axis++)
        volume += area[axis] * ((double)base.raw[axis] - apex.raw[axis]);
    return volume / 3;
}

/* Numbers the closed regions and finds their boxes. Returns their volumes, which are positive if the first
 * polygon's counter-clockwise side is the outer one. */
static double *measure_shells(dio_shells *shells, const dio_mesh *mesh, const member *members,
                              const bool *is_open) {
    DIO_ARRAY(double) volumes = {0};
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        uint32_t first = members[i].leader;
        if (is_open[first])
            continue;
        if (first == i) {
            shells->shells[i] = (uint32_t)volumes.count;
            DIO_PUSH(shells->boxes, DIO_EMPTY_BOX);
            DIO_PUSH(volumes, 0);
        }
        uint32_t shell = shells->shells[i] = shells->shells[first];
        const dio_polygon *polygon = &mesh->polygons.items[i];
        double volume =
            volume_under(mesh, polygon, dio_corner_position(mesh, mesh->polygons.items[first].first_corner));
        volumes.items[shell] += members[i].is_reversed ? -volume : volume;
        dio_box box = shells->boxes.items[shell];
        DIO_EACH_CORNER (corner, polygon)
            box = dio_box_add(box, dio_corner_position(mesh, corner));
        shells->boxes.items[shell] = box;
    }
    for (size_t i = 0; i < volumes.count; i++) {
        double side = 2.0 * glms_vec3_max(dio_box_reach(shells->boxes.items[i]));
        if (fabs(volumes.items[i]) <= LEAST_VOLUME * side * side * side)
            volumes.items[i] = 0;
    }
    return volumes.items;
}

dio_shells dio_shells_find(const dio_topology *topology) {
    size_t count = topology->mesh->polygons.count;
    dio_shells shells = {.sides = DIO_NEW(uint8_t, count), .shells = DIO_NEW(uint32_t, count)};
    bool *is_open = DIO_NEW(bool, count);
    member *members = find_regions(topology, is_open);
    double *volumes = measure_shells(&shells, topology->mesh, members, is_open);
    for (size_t i = 0; i < count; i++) {
        double volume = is_open[members[i].leader] ? 0 : volumes[shells.shells[i]];
        if (topology->paired[i])
            shells.sides[i] = DIO_SIDES_PAIRED;
        else if (volume != 0)
            shells.sides[i] =
                (volume > 0) != members[i].is_reversed ? DIO_SIDES_CLOSED_CCW : DIO_SIDES_CLOSED_CW;
    }
    free(volumes);
    free(members);
    free(is_open);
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
