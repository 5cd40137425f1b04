#include "asset/mesh/rest_shape.h"

#include "asset/mesh/topology.h"

static bool seams_hold(const dio_mesh *mesh) {
    const vec3s *positions = mesh->positions.items;
    const dio_rest_shape *rest = mesh->rest;
    for (size_t i = 0; i < mesh->positions.count; i++)
        if (rest->welds[i] != i && glms_vec3_distance(positions[i], positions[rest->welds[i]]) > rest->slack)
            return false;
    return true;
}

bool dio_rest_shape_renew(dio_mesh *mesh) {
    if (mesh->rest && seams_hold(mesh))
        return false;
    dio_rest_shape_drop(mesh);
    mesh->rest = DIO_NEW(dio_rest_shape, 1);
    *mesh->rest = (dio_rest_shape){
        .positions = dio_duplicate(mesh->positions.items, mesh->positions.count * sizeof(vec3s)),
        .welds = dio_mesh_weld(mesh),
        .slack = glms_vec3_max(dio_box_reach(dio_mesh_bounds(mesh))) * 1e-5f,
    };
    return true;
}

void dio_rest_shape_drop(dio_mesh *mesh) {
    if (!mesh->rest)
        return;
    free(mesh->rest->positions);
    free(mesh->rest->welds);
    free(mesh->rest);
    mesh->rest = NULL;
}
