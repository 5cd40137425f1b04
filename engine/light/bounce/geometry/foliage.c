/* Leaves are many small pieces, each joined to nothing, and at no angle that a builder would choose. */
#include "light/bounce/geometry/foliage.h"

#include "asset/mesh/topology.h"

enum { MOST_TRIANGLES_IN_A_LEAF = 12, LEAST_LEAVES = 100, LEAST_LEAVES_ACROSS = 5 };

static uint32_t piece_of(uint32_t *parents, uint32_t position) {
    while (parents[position] != position)
        position = parents[position] = parents[parents[position]];
    return position;
}

static bool is_small_and_askew(const vec3s corners[3], float most) {
    vec3s first = glms_vec3_sub(corners[1], corners[0]), second = glms_vec3_sub(corners[2], corners[0]);
    vec3s normal = glms_vec3_abs(glms_vec3_cross(first, second));
    float length = glms_vec3_norm(normal);
    return DIO_MAX(glms_vec3_norm(first), glms_vec3_norm(second)) < most &&
           glms_vec3_min(normal) > 1e-4f * length;
}

void dio_mark_leaves(dio_light_shape *shape, const dio_mesh *mesh) {
    if (shape->triangles.count < LEAST_LEAVES)
        return;
    uint32_t *parents = dio_mesh_weld(mesh), *sizes = DIO_NEW(uint32_t, mesh->positions.count);
    DIO_EACH (triangle, shape->triangles)
        for (int k = 1; k < 3; k++) {
            uint32_t first = piece_of(parents, triangle->sources[0]);
            parents[piece_of(parents, triangle->sources[k])] = first;
        }
    DIO_EACH (triangle, shape->triangles)
        sizes[piece_of(parents, triangle->sources[0])]++;
    float most = glms_vec3_distance(shape->box.min, shape->box.max) / LEAST_LEAVES_ACROSS, leaves = 0;
    const vec3s *corners = shape->corners.items;
    DIO_EACH (triangle, shape->triangles) {
        uint32_t size = sizes[piece_of(parents, triangle->sources[0])];
        triangle->is_leaf =
            size <= MOST_TRIANGLES_IN_A_LEAF && !triangle->outside && is_small_and_askew(corners, most);
        leaves += (float)triangle->is_leaf / (float)size;
        corners += 3;
    }
    DIO_EACH (triangle, shape->triangles)
        triangle->is_leaf &= leaves >= LEAST_LEAVES;
    free(parents);
    free(sizes);
}
