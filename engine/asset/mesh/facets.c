#include "asset/mesh/facets.h"

#include "base/budget.h"

void dio_solid_set_facets(dio_solid *solid, const dio_mesh *mesh, const vec3s *positions,
                          const dio_triangle *triangles, size_t count) {
    DIO_RESIZE(solid->facets, count);
    for (size_t i = 0; i < count; i++) {
        dio_facet *facet = &solid->facets.items[i];
        *facet = (dio_facet){.polygon = triangles[i].polygon, .contents = DIO_CONTENTS_SOLID};
        for (int k = 0; k < 3; k++)
            facet->corners[k] = positions[mesh->corners.items[triangles[i].corners[k]]];
    }
}

const dio_solid *dio_mesh_facets(dio_mesh *mesh) {
    if (mesh->facets && mesh->facets->revision == mesh->revision)
        return mesh->facets;
    dio_budget *before = dio_budget_use(dio_budget_of(mesh));
    if (!mesh->facets)
        mesh->facets = DIO_NEW(dio_solid, 1);
    dio_solid *solid = mesh->facets;
    solid->revision = mesh->revision;

    dio_triangle *triangles = dio_mesh_triangulate(mesh);
    dio_solid_set_facets(solid, mesh, mesh->positions.items, triangles, dio_mesh_triangle_count(mesh));
    free(triangles);
    dio_solid_finish(solid);
    dio_budget_use(before);
    return solid;
}

const dio_solid *dio_mesh_solid(dio_mesh *mesh) {
    return mesh->solid ? mesh->solid : dio_mesh_facets(mesh);
}
