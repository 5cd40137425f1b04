#include "asset/adjust.h"

#include "asset/mesh/mesh_tools.h"

static bool edits_meshes(const dio_adjustment *a) {
    return a->reverse_winding || a->recalculate_normals || a->flip_normals;
}

bool dio_adjustment_is_empty(const dio_adjustment *a) {
    return !edits_meshes(a) && !a->centre && !a->stand && a->fit <= 0 && (a->scale == 0 || a->scale == 1);
}

static mat4s adjusting_matrix(dio_box bounds, const dio_adjustment *a) {
    mat4s matrix = a->fit > 0  ? dio_fitting_matrix(bounds, a->fit)
                   : a->centre ? dio_centring_matrix(bounds)
                               : glms_mat4_identity();
    if (a->stand && !dio_box_is_empty(bounds)) {
        vec3s foot = dio_box_centre(bounds);
        foot.y = bounds.min.y;
        matrix.col[3] = glms_vec4(glms_vec3_negate(glms_mat4_mulv3(matrix, foot, 0)), 1);
    }
    return a->scale == 0 ? matrix : glms_mat4_mul(glms_scale_make(glms_vec3_broadcast(a->scale)), matrix);
}

/* New normals make the mesh's own surfaces smooth, and its variants must follow. */
static void copy_variants(dio_part *copy, const dio_part *part) {
    for (size_t i = 0; i < part->variant_surfaces.count; i++) {
        dio_surface surface = part->variant_surfaces.items[i];
        const dio_surface *own = &copy->mesh->surfaces.items[i % copy->mesh->surfaces.count];
        surface.given |= own->given & DIO_GIVEN(DIO_SURFACE_GOURAUD);
        surface.gouraud = own->gouraud;
        dio_surface_retain(&surface);
        DIO_PUSH(copy->variant_surfaces, surface);
    }
}

static void add_adjusted_part(dio_model *model, const dio_part *part, const dio_adjustment *a, mat4s matrix) {
    bool follows_joints = part->joint != DIO_NONE || part->bindings.count;
    dio_mesh *mesh =
        follows_joints && !edits_meshes(a) ? dio_mesh_retain(part->mesh) : dio_mesh_copy(part->mesh);
    if (a->reverse_winding)
        dio_mesh_reverse_winding(mesh);
    if (a->recalculate_normals)
        dio_mesh_recalculate_normals(mesh, a->crease);
    if (a->flip_normals)
        dio_mesh_flip_normals(mesh);
    if (!follows_joints)
        dio_mesh_transform(mesh, matrix);

    dio_part *copy = dio_model_add_part(model, mesh);
    copy->joint = part->joint;
    copy->first_weight = part->first_weight;
    copy->body_group = part->body_group;
    copy->body_choice = part->body_choice;
    DIO_EACH (binding, part->bindings)
        DIO_PUSH(copy->bindings, *binding);
    DIO_EACH (piece, part->pieces)
        DIO_PUSH(copy->pieces, *piece);
    copy_variants(copy, part);
}

bool dio_adjustment_suits(const dio_adjustment *adjustment, const dio_model *model) {
    return dio_adjustment_is_empty(adjustment) || !model->map;
}

dio_model *dio_model_adjusted(dio_model *model, const dio_adjustment *adjustment) {
    if (dio_adjustment_is_empty(adjustment))
        return dio_model_retain(model);
    mat4s matrix = adjusting_matrix(model->bounds, adjustment);
    dio_model *copy = dio_model_create();
    copy->original = dio_model_retain(model);
    copy->joints = model->joints;
    copy->weights = model->weights;
    copy->clips = model->clips;
    copy->body_groups = model->body_groups;
    copy->skins = model->skins;
    copy->joints_are_fixed = model->joints_are_fixed;
    copy->material_names = model->material_names;
    copy->cameras = model->cameras;
    copy->lights = model->lights;
    copy->winds_either_way = model->winds_either_way;
    copy->is_split_off = model->is_split_off;
    copy->is_classic = model->is_classic;
    copy->staging = model->staging;
    if (!adjustment->centre && !adjustment->stand && adjustment->fit <= 0)
        copy->origin = dio_dvec3_turn(glms_mat4_pick3(matrix), model->origin);
    copy->root = glms_mat4_mul(matrix, model->root);
    DIO_EACH (part, model->parts)
        add_adjusted_part(copy, part, adjustment, matrix);
    dio_model_measure(copy);
    return copy;
}
