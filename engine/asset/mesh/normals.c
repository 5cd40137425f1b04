#include "asset/mesh/normals.h"

#include "asset/mesh/smoothing.h"

vec3s dio_polygon_normal(const dio_mesh *mesh, const dio_polygon *polygon) {
    double area[3];
    dio_polygon_area(mesh, polygon, area);
    vec3s normal = dio_direction_of(area);
    return glms_vec3_norm2(normal) > 0 ? normal : dio_vec3(0, 1, 0);
}

bool dio_polygon_has_normals(const dio_mesh *mesh, const dio_polygon *polygon) {
    if (!(polygon->has & DIO_HAS_NORMALS))
        return false;
    DIO_EACH_CORNER (corner, polygon)
        if (glms_vec3_norm2(mesh->normals.items[corner]) == 0)
            return false;
    return true;
}

static vec3s *calculate_normals(const dio_mesh *mesh, const float *creases) {
    dio_topology topology = dio_topology_create(mesh, NULL);
    dio_smoothing smoothing = dio_smoothing_create(&topology, creases);
    dio_topology_free(&topology);
    dio_smoothing_update(&smoothing, mesh, NULL);
    vec3s *normals = DIO_NEW(vec3s, mesh->corners.count);
    DIO_EACH (polygon, mesh->polygons) {
        float side = mesh->surfaces.items[polygon->surface].winding == DIO_WINDING_CW ? -1 : 1;
        vec3s face = dio_polygon_normal(mesh, polygon);
        DIO_EACH_CORNER (corner, polygon)
            normals[corner] = glms_vec3_scale(
                smoothing.fans[corner] ? dio_smoothed_normal(&smoothing, corner) : face, side);
    }
    dio_smoothing_free(&smoothing);
    return normals;
}

vec3s *dio_mesh_smooth_normals(const dio_mesh *mesh, float crease) {
    float *creases = DIO_NEW(float, mesh->polygons.count);
    for (size_t i = 0; i < mesh->polygons.count; i++)
        creases[i] = crease;
    vec3s *normals = calculate_normals(mesh, creases);
    free(creases);
    return normals;
}

vec3s *dio_mesh_lit_normals(const dio_mesh *mesh) {
    float *by_surface = DIO_NEW(float, mesh->surfaces.count), *creases = DIO_NEW(float, mesh->polygons.count);
    for (size_t i = 0; i < mesh->surfaces.count; i++) {
        dio_surface surface = dio_surface_resolve(&mesh->surfaces.items[i], NULL);
        by_surface[i] = dio_surface_is_smooth(&surface) ? surface.crease : DIO_NOT_SMOOTHED;
    }
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const dio_polygon *polygon = &mesh->polygons.items[i];
        creases[i] = dio_polygon_has_normals(mesh, polygon) ? DIO_NOT_SMOOTHED : by_surface[polygon->surface];
    }
    vec3s *normals = calculate_normals(mesh, creases);
    DIO_EACH (polygon, mesh->polygons)
        if (by_surface[polygon->surface] != DIO_NOT_SMOOTHED && dio_polygon_has_normals(mesh, polygon))
            DIO_EACH_CORNER (corner, polygon)
                normals[corner] = dio_unit_normal(mesh->normals.items[corner]);
    free(by_surface);
    free(creases);
    return normals;
}
