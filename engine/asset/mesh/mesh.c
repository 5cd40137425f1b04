#include "asset/mesh/mesh.h"

#include "asset/animation/posed_solid.h"
#include "asset/mesh/rest_shape.h"

dio_mesh *dio_mesh_create(void) {
    return dio_mesh_retain(DIO_NEW(dio_mesh, 1));
}

dio_mesh *dio_mesh_retain(dio_mesh *mesh) {
    if (mesh)
        mesh->references++;
    return mesh;
}

void dio_mesh_drop_animation(dio_mesh *mesh) {
    DIO_EACH (morph, mesh->morphs) {
        free(morph->positions);
        free(morph->normals);
    }
    DIO_FREE(mesh->morphs);
    DIO_FREE(mesh->influences);
}

void dio_mesh_release(dio_mesh *mesh) {
    if (!mesh || --mesh->references > 0)
        return;
    DIO_EACH (surface, mesh->surfaces)
        dio_surface_release(surface);
    dio_mesh_drop_animation(mesh);
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING); /* drops what was derived from it */
    if (mesh->clusters)
        mesh->free_clusters(mesh);
    dio_solid_destroy(mesh->solid);
    dio_solid_destroy(mesh->facets);
    dio_posed_solid_destroy(mesh->posed);
    free(mesh->positions.items);
    free(mesh->polygons.items);
    free(mesh->corners.items);
    free(mesh->surfaces.items);
    free(mesh->normals.items);
    free(mesh->uvs.items);
    free(mesh->lightmap_uvs.items);
    free(mesh->tangents.items);
    free(mesh->colours.items);
    free(mesh);
}

void dio_mesh_changed(dio_mesh *mesh, dio_mesh_change change) {
    mesh->revision++;
    mesh->changes |= change;
    if (change & DIO_CHANGED_ANYTHING)
        dio_rest_shape_drop(mesh);
    else if (change & DIO_CHANGED_POSITIONS && dio_rest_shape_renew(mesh))
        mesh->changes |= DIO_CHANGED_ANYTHING;
}

dio_box dio_mesh_bounds(const dio_mesh *mesh) {
    vec4s least = glms_vec4_fill(INFINITY), most = glms_vec4_fill(-INFINITY);
    DIO_EACH (position, mesh->positions) {
        vec4s wide = {{position->x, position->y, position->z, 0}}; /* one instruction compares all of it */
        least = glms_vec4_minv(least, wide);
        most = glms_vec4_maxv(most, wide);
    }
    return (dio_box){glms_vec3(least), glms_vec3(most)};
}

size_t dio_mesh_triangle_count(const dio_mesh *mesh) {
    size_t count = 0;
    DIO_EACH (polygon, mesh->polygons)
        count += polygon->corner_count > 2 ? polygon->corner_count - 2 : 0;
    return count;
}

uint32_t dio_mesh_add_position(dio_mesh *mesh, vec3s position) {
    DIO_PUSH(mesh->positions, position);
    return (uint32_t)mesh->positions.count - 1;
}

uint32_t dio_mesh_add_surface(dio_mesh *mesh, const dio_surface *surface) {
    dio_surface kept = *surface; /* it may be one of the mesh's own, which growing would move */
    dio_surface_retain(&kept);
    DIO_PUSH(mesh->surfaces, kept);
    return (uint32_t)mesh->surfaces.count - 1;
}

#define EXTEND(array, wanted, filler)                             \
    if (((wanted) || (array).count) && (array).count < corners) { \
        DIO_RESERVE(array, corners);                              \
        for (size_t i = (array).count; i < corners; i++)          \
            (array).items[i] = filler;                            \
        (array).count = corners;                                  \
    }

void dio_mesh_extend_corners(dio_mesh *mesh, unsigned has) {
    size_t corners = mesh->corners.count;
    EXTEND(mesh->normals, has & DIO_HAS_NORMALS, dio_vec3(0, 0, 0));
    EXTEND(mesh->uvs, has & DIO_HAS_UVS, dio_vec2(0, 0));
    EXTEND(mesh->lightmap_uvs, false, dio_vec2(0, 0));
    EXTEND(mesh->tangents, false, glms_vec4_zero());
    EXTEND(mesh->colours, has & DIO_HAS_COLOURS, DIO_WHITE);
}

void dio_mesh_reserve(dio_mesh *mesh, size_t polygons, size_t corners, unsigned has) {
    DIO_RESERVE(mesh->polygons, polygons);
    DIO_RESERVE(mesh->corners, corners);
    DIO_RESERVE(mesh->normals, has & DIO_HAS_NORMALS ? corners : 0);
    DIO_RESERVE(mesh->uvs, has & DIO_HAS_UVS ? corners : 0);
    DIO_RESERVE(mesh->colours, has & DIO_HAS_COLOURS ? corners : 0);
}

void dio_mesh_add_polygon(dio_mesh *mesh, dio_polygon polygon, const dio_corner *corners) {
    polygon.first_corner = (uint32_t)mesh->corners.count;
    DIO_PUSH(mesh->polygons, polygon);
    DIO_RESIZE(mesh->corners, mesh->corners.count + polygon.corner_count);
    dio_mesh_extend_corners(mesh, polygon.has);
    DIO_EACH_CORNER (corner, &polygon) {
        mesh->corners.items[corner] = corners->position;
        if (polygon.has & DIO_HAS_NORMALS)
            mesh->normals.items[corner] = corners->normal;
        if (polygon.has & DIO_HAS_UVS)
            mesh->uvs.items[corner] = corners->uv;
        if (polygon.has & DIO_HAS_COLOURS)
            mesh->colours.items[corner] = corners->colour;
        corners++;
    }
}
