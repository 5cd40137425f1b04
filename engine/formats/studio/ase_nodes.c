#include "formats/studio/ase_nodes.h"

#include "formats/studio/studio_keys.h"

#include "platform/libc.h"

typedef struct ase_rigger {
    dio_import *import;
    dio_ase_objects objects;
    double first_tick, ticks_a_second;
} ase_rigger;

static bool mentions(const dio_ase_item *item, const char *part) {
    return dio_memmem(item->keyword, item->keyword_length, part, strlen(part)) != NULL;
}

static const char *string_in(const ase_rigger *r, const dio_ase_item *parent, const char *keyword) {
    return dio_ase_string(r->import->arena, dio_ase_find(parent, keyword));
}

static void link_parents(ase_rigger *r) {
    dio_names *numbers = dio_arena_names(r->import->arena);
    DIO_EACH (object, r->objects) {
        const char *name = string_in(r, object->item, "NODE_NAME");
        if (dio_names_get(numbers, name) == DIO_NOT_FOUND)
            dio_names_set(numbers, name, (uint32_t)r->import->nodes.count);
        dio_import_add_node(r->import, name);
    }
    for (size_t i = 0; i < r->objects.count; i++) {
        const char *name = string_in(r, r->objects.items[i].item, "NODE_PARENT");
        uint32_t parent = *name ? dio_names_get(numbers, name) : DIO_NOT_FOUND;
        if (parent != DIO_NOT_FOUND && parent != i)
            r->import->nodes.items[i].joint.parent = (int)parent;
    }
}

static mat4s world_matrix_of(const dio_ase_item *object) {
    static const char *const rows[] = {"TM_ROW0", "TM_ROW1", "TM_ROW2", "TM_ROW3"};
    mat4s matrix = glms_mat4_identity();
    for (size_t i = 0; i < DIO_COUNT(rows); i++) {
        double n[3];
        if (dio_ase_numbers(dio_ase_find(dio_ase_find(object, "NODE_TM"), rows[i]), n, 3) == 3)
            matrix.col[i] = (vec4s){{(float)n[0], (float)n[1], (float)n[2], i == 3}};
    }
    return matrix;
}

static mat4s inverse_unless_flat(mat4s matrix) {
    return isnormal(glms_mat4_det(matrix)) ? glms_mat4_inv(matrix) : glms_mat4_identity();
}

/* Nodes and vertices are both stored in world space. A joint holds no shear, so each mesh is fitted to where
 * its joint really stands. */
static void place_nodes(ase_rigger *r) {
    for (size_t i = 0; i < r->objects.count; i++) {
        dio_import_node *node = &r->import->nodes.items[i];
        mat4s matrix = world_matrix_of(r->objects.items[i].item);
        if (node->joint.parent != DIO_NONE)
            matrix = glms_mat4_mul(
                inverse_unless_flat(world_matrix_of(r->objects.items[node->joint.parent].item)), matrix);
        dio_import_place_node(node, matrix);
        node->matrix = dio_joint_matrix(&node->joint.rest);
    }
}

static void place_objects(ase_rigger *r, bool meshes_move) {
    const mat4s *world = dio_import_world_matrices(r->import);
    for (int i = 0; i < (int)r->objects.count; i++) {
        const dio_ase_object *object = &r->objects.items[i];
        const dio_ase_item *lens = dio_ase_find(dio_ase_find(object->item, "CAMERA_SETTINGS"), "CAMERA_FOV");
        if (dio_ase_is(object->item, "CAMERAOBJECT"))
            dio_studio_add_camera(r->import, i, glm_deg((float)dio_ase_number(lens, GLM_PI_4)));
        if (!object->mesh)
            continue;
        dio_import_instance *instance = dio_import_add_instance(r->import, object->mesh, i);
        instance->is_in_world_space = !meshes_move;
        if (meshes_move)
            instance->matrix = inverse_unless_flat(world[i]);
    }
}

static vec3s vector_at(const double *numbers, double scale) {
    return dio_vec3((float)(numbers[0] * scale), (float)(numbers[1] * scale), (float)(numbers[2] * scale));
}

/* A key is a tick and a vector; then a rotation's angle, or a scale's own axis and angle; then spline
 * settings, or two tangents a tick, of which the first points back. */
static bool read_track(ase_rigger *r, uint32_t node, const dio_ase_item *track) {
    dio_track_kind kind = mentions(track, "_POS_")   ? DIO_TRACK_POSITION
                          : mentions(track, "_ROT_") ? DIO_TRACK_ROTATION
                                                     : DIO_TRACK_SCALE;
    bool turns = kind == DIO_TRACK_ROTATION, is_tcb = mentions(track, "_TCB"),
         is_bezier = !turns && mentions(track, "_BEZIER");
    bool mirrored = r->import->nodes.items[node].joint.rest.scale.x < 0; /* which scale keys do not show */
    dio_studio_keys keys = {.is_spline = is_tcb || is_bezier, .has_slopes = is_bezier};
    DIO_ASE_EACH (item, track) {
        double n[14] = {0}, *settings = n + (kind == DIO_TRACK_POSITION ? 4 : turns ? 5 : 8);
        if (dio_ase_numbers(item, n, DIO_COUNT(n)) < 4 + turns)
            return dio_error(r->import->load->report, dio_place_in(r->import->source, item->keyword - 1),
                             "expected a tick, then x y z%s", turns ? " and an angle" : "");
        double sign = kind == DIO_TRACK_SCALE && mirrored && n[1] * n[2] * n[3] > 0 ? -1 : 1;
        dio_studio_key key = {(float)((n[0] - r->first_tick) / r->ticks_a_second), vector_at(n + 1, sign),
                              (float)n[4],
                              .slopes = {vector_at(settings, -sign * r->ticks_a_second),
                                         vector_at(settings + 3, sign * r->ticks_a_second)}};
        float *const spline[] = {&key.tension, &key.continuity, &key.bias, &key.ease_to, &key.ease_from};
        for (size_t i = 0; is_tcb && i < DIO_COUNT(spline); i++)
            *spline[i] = (float)settings[i];
        DIO_ARENA_PUSH(r->import->arena, keys.list, key);
    }
    return !keys.list.count || dio_studio_add_track(r->import, node, kind, &keys);
}

/* A camera or light has a second block for its target, which may be the only one. */
static bool read_tracks(ase_rigger *r, uint32_t node) {
    const dio_ase_item *block = dio_ase_find(r->objects.items[node].item, "TM_ANIMATION");
    const char *name = string_in(r, block, "NODE_NAME");
    if (block && (!*name || strcmp(name, r->import->nodes.items[node].joint.name) == 0))
        DIO_ASE_EACH (track, block)
            if ((mentions(track, "_POS_") || mentions(track, "_ROT_") || mentions(track, "_SCALE_")) &&
                !read_track(r, node, track))
                return false;
    return true;
}

/* Of the objects of one kind, and the nodes that they hang from. */
static bool read_tracks_of(ase_rigger *r, const char *kind, bool *done) {
    for (int i = 0; i < (int)r->objects.count; i++)
        if (dio_ase_is(r->objects.items[i].item, kind))
            for (int at = i; at != DIO_NONE && !done[at]; at = r->import->nodes.items[at].joint.parent) {
                done[at] = true;
                if (!read_tracks(r, (uint32_t)at))
                    return false;
            }
    return true;
}

bool dio_ase_read_nodes(dio_import *import, const dio_ase_item *scene, dio_ase_objects objects) {
    double ticks_a_frame = fmax(dio_ase_number(dio_ase_find(scene, "SCENE_TICKSPERFRAME"), 160), 1);
    ase_rigger r = {
        .import = import,
        .objects = objects,
        .first_tick = ticks_a_frame * dio_ase_number(dio_ase_find(scene, "SCENE_FIRSTFRAME"), 0),
        .ticks_a_second =
            ticks_a_frame * fmax(dio_ase_number(dio_ase_find(scene, "SCENE_FRAMESPEED"), 30), 1),
    };
    link_parents(&r);
    if (!dio_import_check_depth(import))
        return false;
    place_nodes(&r);
    bool *done = DIO_ARENA_NEW(import->arena, bool, objects.count);
    if (!read_tracks_of(&r, "GEOMOBJECT", done))
        return false;
    place_objects(&r, import->model->clips.count);
    return read_tracks_of(&r, "CAMERAOBJECT", done);
}
