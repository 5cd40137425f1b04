/* Triangles that are neighbours in one pose are so in any. So the hierarchy is built once, from the mesh at
 * rest, and each pose only renews its boxes. */
#include "asset/animation/posed_solid.h"

struct dio_posed_solid {
    dio_solid *solid;
    dio_triangle *triangles; /* in the order of its facets */
    vec3s *positions;
    uint64_t stamp;
};

static dio_posed_solid *create(const dio_mesh *mesh) {
    size_t count = dio_mesh_triangle_count(mesh);
    dio_posed_solid *posed = DIO_NEW(dio_posed_solid, 1);
    dio_solid *solid = posed->solid = DIO_NEW(dio_solid, 1);
    dio_triangle *triangles = dio_mesh_triangulate(mesh);
    solid->revision = mesh->revision;
    dio_solid_set_facets(solid, mesh, mesh->positions.items, triangles, count);
    for (uint32_t i = 0; i < count; i++)
        solid->facets.items[i].polygon = i; /* to find the triangle again once they are reordered */
    dio_solid_finish(solid);
    posed->triangles = DIO_NEW(dio_triangle, solid->facets.count);
    for (size_t i = 0; i < solid->facets.count; i++)
        posed->triangles[i] = triangles[solid->facets.items[i].polygon];
    posed->positions = DIO_NEW(vec3s, mesh->positions.count);
    free(triangles);
    return posed;
}

static dio_box facet_box(const void *facets, uint32_t item) {
    return dio_facet_bounds((const dio_facet *)facets + item);
}

static void take_pose(dio_posed_solid *posed, const dio_mesh *mesh, const dio_pose *pose) {
    dio_solid *solid = posed->solid;
    for (uint32_t i = 0; i < mesh->positions.count; i++)
        posed->positions[i] = dio_posed_position(mesh, pose, i);
    dio_solid_set_facets(solid, mesh, posed->positions, posed->triangles, solid->facets.count);
    dio_hierarchy_refit(&solid->hierarchy, facet_box, solid->facets.items);
}

const dio_solid *dio_posed_facets(dio_posed_solid **cache, const dio_mesh *mesh, const dio_pose *pose,
                                  uint64_t stamp) {
    bool is_new = !*cache || (*cache)->solid->revision != mesh->revision;
    if (is_new) {
        dio_posed_solid_destroy(*cache);
        *cache = create(mesh);
    }
    if (is_new || (*cache)->stamp != stamp)
        take_pose(*cache, mesh, pose);
    (*cache)->stamp = stamp;
    return (*cache)->solid;
}

void dio_posed_solid_destroy(dio_posed_solid *posed) {
    if (!posed)
        return;
    dio_solid_destroy(posed->solid);
    free(posed->triangles);
    free(posed->positions);
    free(posed);
}
