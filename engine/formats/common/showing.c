/* showing.c: meshes as a scene shows them, for programs that know nothing of overrides. */
#include "formats/common/writing.h"

#include "asset/animation/deform.h"
#include "asset/material/surface_fields.h"
#include "asset/mesh/mesh_tools.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/uvs.h"
#include "formats/common/reading.h"
#include "scene/instances/packet.h"

#include <string.h>

dio_surface dio_surface_as_shown(const dio_surface *own, const dio_surface *over) {
    dio_surface shown = *own;
    if (over)
        dio_surface_overlay(&shown, over);
    if (shown.is_physical)
        dio_give_shade(&shown, dio_surface_resolve(&shown, NULL).shade);
    shown.is_physical = false;
    shown.given &= ~DIO_GIVEN(DIO_SURFACE_IS_PHYSICAL);
    return shown;
}

/* As world_tiling.h does: a flat polygon is covered in its own plane, and a curved one along the nearest
 * axis. */
static void tile_in_world(dio_mesh *mesh, const dio_polygon *polygon, const vec3s *normals, mat4s world,
                          float tile) {
    mat3s for_normals = glms_mat3_transpose(glms_mat3_inv(glms_mat4_pick3(world)));
    vec3s normal = dio_unit_normal(glms_mat3_mulv(for_normals, dio_polygon_normal(mesh, polygon)));
    vec3s size = glms_vec3_abs(normal);
    DIO_EACH_CORNER (corner, polygon)
        if (glms_vec3_dot(normals[corner], normals[polygon->first_corner]) < 0.999999f) {
            int axis = size.y > fmaxf(size.x, size.z) ? 1 : size.x > size.z ? 0 : 2;
            for (int i = 0; i < 3; i++)
                normal.raw[i] = i == axis ? copysignf(1, normal.raw[i]) : 0;
        }
    vec3s right =
        fabsf(normal.y) < 0.9999f ? glms_vec3_normalize(dio_vec3(normal.z, 0, -normal.x)) : dio_vec3(1, 0, 0);
    DIO_EACH_CORNER (corner, polygon) {
        vec3s place = glms_vec3_divs(glms_mat4_mulv3(world, dio_corner_position(mesh, corner), 1), tile);
        mesh->uvs.items[corner] =
            dio_vec2(glms_vec3_dot(place, right), glms_vec3_dot(place, glms_vec3_cross(right, normal)));
    }
}

static void apply_tiles(dio_mesh *mesh, mat4s world) {
    vec3s scale = glms_decompose_scalev(world), *normals = dio_mesh_lit_normals(mesh);
    vec2s *uvs = dio_mesh_drawn_uvs(mesh);
    dio_topology topology = dio_topology_create(mesh, NULL);
    dio_charts charts = dio_charts_measure(&topology, uvs);
    dio_mesh_extend_corners(mesh, DIO_HAS_UVS);
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        dio_polygon *polygon = &mesh->polygons.items[i];
        float tile = mesh->surfaces.items[polygon->surface].tile;
        if (tile <= 0 || polygon->corner_count < 3)
            continue;
        dio_span span = charts.spans.items[charts.charts[i]];
        vec2s repeats = dio_vec2(glms_vec3_norm(glms_vec3_mul(span.u, scale)) / tile,
                                 glms_vec3_norm(glms_vec3_mul(span.v, scale)) / tile);
        polygon->has |= DIO_HAS_UVS;
        DIO_EACH_CORNER (corner, polygon)
            mesh->uvs.items[corner] = glms_vec2_mul(uvs[corner], repeats);
        if (mesh->surfaces.items[polygon->surface].tile_space == DIO_TILE_WORLD)
            tile_in_world(mesh, polygon, normals, world, tile);
    }
    DIO_EACH (surface, mesh->surfaces) {
        dio_surface_unset(surface, DIO_SURFACE_TILE);
        dio_surface_unset(surface, DIO_SURFACE_TILE_SPACE);
    }
    free(normals);
    dio_charts_free(&charts);
    dio_topology_free(&topology);
    free(uvs);
}

/* Where both sides show, we take a normal for either; other programs take it for the front's. */
static void turn_normals_to_front(dio_mesh *mesh) {
    DIO_EACH (polygon, mesh->polygons) {
        if (!dio_polygon_has_normals(mesh, polygon) ||
            mesh->surfaces.items[polygon->surface].winding != DIO_WINDING_AUTO)
            continue;
        vec3s sum = glms_vec3_zero();
        DIO_EACH_CORNER (corner, polygon)
            sum = glms_vec3_add(sum, mesh->normals.items[corner]);
        if (polygon->corner_count < 3 || glms_vec3_dot(sum, dio_polygon_normal(mesh, polygon)) >= 0)
            continue;
        DIO_EACH_CORNER (corner, polygon)
            mesh->normals.items[corner] = glms_vec3_negate(mesh->normals.items[corner]);
    }
}

dio_mesh *dio_mesh_as_shown(const dio_mesh *mesh, const dio_showing *showing) {
    dio_mesh *shown = dio_mesh_copy(mesh);
    bool has_tiles = false, is_clockwise = false;
    for (size_t i = 0; i < shown->surfaces.count; i++) {
        dio_surface surface = dio_surface_as_shown(&showing->surfaces[i], showing->over);
        dio_surface_retain(&surface);
        dio_surface_release(&shown->surfaces.items[i]);
        shown->surfaces.items[i] = surface;
        has_tiles |= surface.tile > 0;
        is_clockwise |= surface.winding == DIO_WINDING_CW;
    }
    if (has_tiles)
        apply_tiles(shown, showing->world);
    if (is_clockwise || showing->turns_outward) {
        dio_mesh_wind_counter_clockwise(shown);
        turn_normals_to_front(shown);
    }
    return shown;
}

/* ---- A whole scene as one mesh ---- */

typedef struct flattener {
    dio_scene *scene;
    dio_mesh *whole;
    dio_dvec3 origin;
} flattener;

static void add_object(flattener *f, dio_node node, const dio_model *model) {
    const dio_player *player = dio_node_posed(f->scene, node);
    dio_surface over = dio_node_surface(f->scene, node);
    dio_transform transform = dio_transform_for_model(dio_node_transform(f->scene, node), model);
    for (size_t i = 0; i < model->parts.count; i++) {
        const dio_mesh *mesh = model->parts.items[i].mesh;
        dio_posed_part posed =
            player ? dio_player_parts(player)[i]
                   : (dio_posed_part){true, glms_mat4_identity(), .surfaces = mesh->surfaces.items};
        if (!posed.visible)
            continue;
        mat4s world = glms_mat4_mul(dio_transform_matrix(&transform, f->origin), posed.matrix);
        dio_mesh *bent = dio_posed_mesh(mesh, posed.pose, posed.surfaces);
        dio_mesh *shown =
            dio_mesh_as_shown(bent, &(dio_showing){posed.surfaces, &over, world, .turns_outward = true});
        dio_mesh_append(f->whole, shown, world);
        dio_mesh_release(shown);
        dio_mesh_release(bent);
    }
}

static void add_branch(flattener *f, dio_node parent) {
    for (dio_node node = dio_node_first_child(f->scene, parent); !dio_node_is_none(node);
         node = dio_node_next_sibling(f->scene, node)) {
        if (!dio_node_visible(f->scene, node))
            continue;
        if (dio_node_model(f->scene, node) && !dio_node_is_unpacked(f->scene, node))
            add_object(f, node, dio_node_model(f->scene, node));
        add_branch(f, node);
    }
}

static void merge_surfaces(dio_mesh *mesh) {
    dio_names first_with_hash = {0};
    uint32_t *numbers = DIO_NEW(uint32_t, mesh->surfaces.count), kept = 0;
    for (size_t i = 0; i < mesh->surfaces.count; i++) {
        const dio_surface *surface = &mesh->surfaces.items[i];
        char hash[20];
        snprintf(hash, sizeof hash, "%llx", (unsigned long long)dio_surface_hash(surface));
        numbers[i] = dio_names_get(&first_with_hash, hash);
        if (numbers[i] != DIO_NOT_FOUND && dio_surface_equals(surface, &mesh->surfaces.items[numbers[i]])) {
            dio_surface_release(surface);
            continue;
        }
        dio_names_set(&first_with_hash, hash, numbers[i] = kept);
        mesh->surfaces.items[kept++] = *surface;
    }
    mesh->surfaces.count = kept;
    DIO_EACH (polygon, mesh->polygons)
        polygon->surface = numbers[polygon->surface];
    dio_names_free(&first_with_hash);
    free(numbers);
}

dio_model *dio_scene_flatten(dio_scene *scene) {
    flattener f = {scene, .whole = dio_mesh_create()};
    dio_scene_layout(scene); /* aims nodes, and has parts catch up */
    dio_node_exact_bounds(scene, DIO_NO_NODE, &f.origin);
    add_branch(&f, DIO_NO_NODE);
    merge_surfaces(f.whole);
    dio_model *model = dio_model_from_mesh(f.whole);
    model->origin = f.origin;
    return model;
}
