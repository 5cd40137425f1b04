#include "asset/mesh/mesh_tools.h"

#include "asset/mesh/normals.h"
#include "asset/mesh/shells.h"

#include <string.h>

#define APPEND_ALL(to, from)                                                                    \
    do {                                                                                        \
        DIO_RESERVE(to, (to).count + (from).count);                                             \
        if ((from).count)                                                                       \
            memcpy((to).items + (to).count, (from).items, (from).count * sizeof *(from).items); \
        (to).count += (from).count;                                                             \
    } while (0)

static unsigned arrays_in_use(const dio_mesh *mesh) {
    return (mesh->normals.count ? DIO_HAS_NORMALS : 0) | (mesh->uvs.count ? DIO_HAS_UVS : 0) |
           (mesh->colours.count ? DIO_HAS_COLOURS : 0);
}

static void append_corners(dio_mesh *mesh, const dio_mesh *part) {
    dio_mesh_extend_corners(mesh, arrays_in_use(part));
    while (part->lightmap_uvs.count && mesh->lightmap_uvs.count < mesh->corners.count)
        DIO_PUSH(mesh->lightmap_uvs, dio_vec2(0, 0));
    while (part->tangents.count && mesh->tangents.count < mesh->corners.count)
        DIO_PUSH(mesh->tangents, glms_vec4_zero());
    APPEND_ALL(mesh->tangents, part->tangents);
    APPEND_ALL(mesh->normals, part->normals);
    APPEND_ALL(mesh->uvs, part->uvs);
    APPEND_ALL(mesh->lightmap_uvs, part->lightmap_uvs);
    APPEND_ALL(mesh->colours, part->colours);
    APPEND_ALL(mesh->corners, part->corners);
    for (size_t i = mesh->corners.count - part->corners.count; i < mesh->corners.count; i++)
        mesh->corners.items[i] += (uint32_t)mesh->positions.count;
    dio_mesh_extend_corners(mesh, 0);
}

static void append_geometry(dio_mesh *mesh, const dio_mesh *part) {
    APPEND_ALL(mesh->polygons, part->polygons);
    for (size_t i = mesh->polygons.count - part->polygons.count; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].first_corner += mesh->corners.count;
        mesh->polygons.items[i].surface += mesh->surfaces.count;
    }
    append_corners(mesh, part);
    APPEND_ALL(mesh->positions, part->positions);
    DIO_EACH (surface, part->surfaces)
        dio_mesh_add_surface(mesh, surface);
}

dio_mesh *dio_mesh_copy(const dio_mesh *mesh) {
    dio_mesh *copy = dio_mesh_create();
    append_geometry(copy, mesh);
    APPEND_ALL(copy->influences, mesh->influences);
    size_t bytes = mesh->positions.count * sizeof(vec3s);
    DIO_EACH (morph, mesh->morphs)
        DIO_PUSH(copy->morphs, (dio_morph){dio_duplicate(morph->positions, bytes),
                                           morph->normals ? dio_duplicate(morph->normals, bytes) : NULL});
    return copy;
}

/* The inverse transpose but for its scale, which is near 1. It exists even for a flattening matrix. */
static mat3s normal_matrix(mat3s linear, bool *mirrors) {
    float largest = 0;
    for (int i = 0; i < 3; i++)
        largest = fmaxf(largest, glms_vec3_max(glms_vec3_abs(linear.col[i])));
    linear = glms_mat3_scale(linear, largest > 0 ? 1 / largest : 0);
    *mirrors = glms_mat3_det(linear) < 0;
    mat3s cofactors;
    for (int i = 0; i < 3; i++)
        cofactors.col[i] = glms_vec3_cross(linear.col[(i + 1) % 3], linear.col[(i + 2) % 3]);
    float length = fmaxf(glms_vec3_norm(cofactors.col[0]),
                         fmaxf(glms_vec3_norm(cofactors.col[1]), glms_vec3_norm(cofactors.col[2])));
    return glms_mat3_scale(cofactors, (*mirrors ? -1.0f : 1.0f) / (length > 0 ? length : 1));
}

static void transform_vectors(vec3s *vectors, size_t count, mat3s matrix) {
    for (size_t i = 0; vectors && i < count; i++)
        vectors[i] = glms_mat3_mulv(matrix, vectors[i]);
}

#define SWAP_ITEMS(array, a, b)                     \
    do {                                            \
        if ((array).count) {                        \
            __auto_type swapped = (array).items[a]; \
            (array).items[a] = (array).items[b];    \
            (array).items[b] = swapped;             \
        }                                           \
    } while (0)

/* The first corner stays first, so that a bent quad keeps its diagonal. */
static void reverse_polygon(dio_mesh *mesh, const dio_polygon *polygon) {
    uint32_t first = polygon->first_corner;
    for (uint32_t a = first + 1, b = dio_corner_before(polygon, first); a < b; a++, b--) {
        SWAP_ITEMS(mesh->corners, a, b);
        SWAP_ITEMS(mesh->normals, a, b);
        SWAP_ITEMS(mesh->uvs, a, b);
        SWAP_ITEMS(mesh->lightmap_uvs, a, b);
        SWAP_ITEMS(mesh->tangents, a, b);
        SWAP_ITEMS(mesh->colours, a, b);
    }
}

static vec3s turned(const mat3s *matrix, vec3s direction) {
    vec3s result = glms_mat3_mulv(*matrix, direction);
    return dio_direction_of((const double[]){result.x, result.y, result.z});
}

static void turn_corners(dio_mesh *mesh, size_t first, mat3s linear, mat3s for_normals, bool mirrors) {
    for (size_t i = first; i < mesh->normals.count; i++)
        mesh->normals.items[i] = turned(&for_normals, mesh->normals.items[i]);
    for (size_t i = first; i < mesh->tangents.count; i++) {
        vec4s *tangent = &mesh->tangents.items[i];
        *tangent = glms_vec4(turned(&linear, glms_vec3(*tangent)), mirrors ? -tangent->w : tangent->w);
    }
}

/* Moves the mesh's last so many positions, corners and polygons: as many as `part` has. */
static void transform_last(dio_mesh *mesh, const dio_mesh *part, mat4s matrix) {
    bool mirrors;
    mat3s linear = glms_mat4_pick3(matrix), for_normals = normal_matrix(linear, &mirrors);
    for (size_t i = mesh->positions.count - part->positions.count; i < mesh->positions.count; i++)
        mesh->positions.items[i] = glms_mat4_mulv3(matrix, mesh->positions.items[i], 1);
    matrix.col[3] = glms_mat4_identity().col[3];
    if (!dio_is_identity(matrix))
        turn_corners(mesh, mesh->corners.count - part->corners.count, linear, for_normals, mirrors);
    DIO_EACH (morph, mesh->morphs) {
        transform_vectors(morph->positions, mesh->positions.count, linear);
        transform_vectors(morph->normals, mesh->positions.count, for_normals);
    }
    for (size_t i = mesh->polygons.count - part->polygons.count; mirrors && i < mesh->polygons.count; i++)
        reverse_polygon(mesh, &mesh->polygons.items[i]);
}

void dio_mesh_transform(dio_mesh *mesh, mat4s matrix) {
    if (dio_is_identity(matrix))
        return;
    transform_last(mesh, mesh, matrix);
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
}

void dio_mesh_append(dio_mesh *mesh, const dio_mesh *part, mat4s matrix) {
    dio_mesh_drop_animation(mesh);
    append_geometry(mesh, part);
    if (!dio_is_identity(matrix))
        transform_last(mesh, part, matrix);
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
}

static void make_smooth(dio_surface *surface) {
    if (!dio_surface_resolve(surface, NULL).phong) {
        surface->gouraud = true;
        surface->given |= DIO_GIVEN(DIO_SURFACE_GOURAUD);
    }
}

static void adopt_normals(dio_mesh *mesh, vec3s *normals) {
    free(mesh->normals.items);
    mesh->normals.items = normals;
    mesh->normals.count = mesh->normals.capacity = mesh->corners.count;
    DIO_EACH (polygon, mesh->polygons)
        polygon->has |= DIO_HAS_NORMALS;
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
}

void dio_mesh_recalculate_normals(dio_mesh *mesh, float crease) {
    adopt_normals(mesh, dio_mesh_smooth_normals(mesh, crease));
    DIO_EACH (surface, mesh->surfaces)
        make_smooth(surface);
}

void dio_mesh_flip_normals(dio_mesh *mesh) {
    adopt_normals(mesh, dio_mesh_lit_normals(mesh));
    mat3s negation = glms_mat3_scale(glms_mat3_identity(), -1);
    transform_vectors(mesh->normals.items, mesh->normals.count, negation);
    DIO_EACH (morph, mesh->morphs)
        transform_vectors(morph->normals, mesh->positions.count, negation);
    DIO_EACH (surface, mesh->surfaces)
        if (surface->shade)
            make_smooth(surface);
}

void dio_mesh_reverse_winding(dio_mesh *mesh) {
    DIO_EACH (polygon, mesh->polygons)
        reverse_polygon(mesh, polygon);
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
}

void dio_mesh_wind_counter_clockwise(dio_mesh *mesh) {
    dio_shells shells = dio_mesh_shells(mesh);
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const dio_polygon *polygon = &mesh->polygons.items[i];
        dio_winding winding = mesh->surfaces.items[polygon->surface].winding;
        bool shows_clockwise = shells.sides[i] == DIO_SIDES_CLOSED_CW || shells.sides[i] == DIO_SIDES_PAIRED;
        if (winding == DIO_WINDING_AUTO ? shows_clockwise : winding == DIO_WINDING_CW)
            reverse_polygon(mesh, polygon);
    }
    dio_shells_free(&shells);
    DIO_EACH (surface, mesh->surfaces)
        if (surface->winding == DIO_WINDING_CW)
            surface->winding = DIO_WINDING_CCW;
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
}

mat4s dio_centring_matrix(dio_box bounds) {
    if (dio_box_is_empty(bounds))
        return glms_mat4_identity();
    return glms_translate_make(glms_vec3_negate(dio_box_centre(bounds)));
}

mat4s dio_fitting_matrix(dio_box bounds, float size) {
    float longest = 2 * glms_vec3_max(dio_box_reach(bounds));
    return glms_mat4_mul(glms_scale_make(glms_vec3_broadcast(longest > 0 ? size / longest : 1)),
                         dio_centring_matrix(bounds));
}
