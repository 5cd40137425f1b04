#include "formats/studio/ase_nodes.h"

#include "formats/studio/studio_keys.h"

#include <string.h>

typedef struct ase_rigger {
    dio_import *import;
    dio_ase_objects objects;
    double first_tick, ticks_a_second;
} ase_rigger;

static bool mentions(const dio_ase_item *item, const char *part) {
    return memmem(item->keyword, item->keyword_length, part, strlen(part)) != NULL;
}

static void link_parents(ase_rigger *r) {
    dio_names numbers = {0};
    DIO_EACH (object, r->objects) {
        uint32_t number = (uint32_t)r->import->nodes.count;
        dio_import_node *node =
            dio_import_add_node(r->import, dio_ase_string(dio_ase_find(*object, "NODE_NAME")));
        if (dio_names_get(&numbers, node->joint.name) == DIO_NOT_FOUND)
            dio_names_set(&numbers, node->joint.name, number);
    }
    for (size_t i = 0; i < r->objects.count; i++) {
        char *name = dio_ase_string(dio_ase_find(r->objects.items[i], "NODE_PARENT"));
        uint32_t parent = *name ? dio_names_get(&numbers, name) : DIO_NOT_FOUND;
        if (parent != DIO_NOT_FOUND && parent != i)
            r->import->nodes.items[i].joint.parent = (int)parent;
        free(name);
    }
    dio_names_free(&numbers);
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
        mat4s matrix = world_matrix_of(r->objects.items[i]);
        if (node->joint.parent != DIO_NONE)
            matrix = glms_mat4_mul(inverse_unless_flat(world_matrix_of(r->objects.items[node->joint.parent])),
                                   matrix);
        dio_import_place_node(node, matrix);
        node->matrix = dio_joint_matrix(&node->joint.rest);
    }
    mat4s *world = dio_import_world_matrices(r->import);
    for (uint32_t i = 0; i < r->objects.count; i++) {
        r->import->nodes.items[i].object = i;
        r->import->nodes.items[i].object_matrix = inverse_unless_flat(world[i]);
    }
    free(world);
}

/* A key is a tick and a vector; then a rotation's angle, or a scale's own axis and angle; then spline
 * settings. */
static bool read_track(ase_rigger *r, uint32_t node, const dio_ase_item *track) {
    dio_track_kind kind = mentions(track, "_POS_")   ? DIO_TRACK_POSITION
                          : mentions(track, "_ROT_") ? DIO_TRACK_ROTATION
                                                     : DIO_TRACK_SCALE;
    int settings = kind == DIO_TRACK_POSITION ? 4 : kind == DIO_TRACK_ROTATION ? 5 : 8;
    bool mirrored = r->import->nodes.items[node].joint.rest.scale.x < 0; /* which scale keys do not show */
    dio_studio_keys keys = {.is_spline = mentions(track, "_TCB")};
    bool ok = true;
    DIO_ASE_EACH (item, track) {
        double n[11] = {0};
        if (ok && dio_ase_numbers(item, n, DIO_COUNT(n)) < 4 + (kind == DIO_TRACK_ROTATION))
            ok =
                dio_error(r->import->load->report, dio_place_in(r->import->source, item->keyword - 1),
                          "expected a tick, then x y z%s", kind == DIO_TRACK_ROTATION ? " and an angle" : "");
        vec3s value = dio_vec3((float)n[1], (float)n[2], (float)n[3]);
        if (kind == DIO_TRACK_SCALE && mirrored && n[1] * n[2] * n[3] > 0)
            value = glms_vec3_negate(value);
        DIO_PUSH(keys.list,
                 (dio_studio_key){(float)((n[0] - r->first_tick) / r->ticks_a_second), value, (float)n[4],
                                  (float)n[settings], (float)n[settings + 1], (float)n[settings + 2]});
    }
    ok = ok && (!keys.list.count || dio_studio_add_track(r->import, node, kind, &keys));
    DIO_FREE(keys.list);
    return ok;
}

/* A camera or light has a second block for its target, which may be the only one. */
static bool read_tracks(ase_rigger *r, uint32_t node) {
    const dio_ase_item *block = dio_ase_find(r->objects.items[node], "TM_ANIMATION");
    char *name = dio_ase_string(dio_ase_find(block, "NODE_NAME"));
    bool is_own = block && (!*name || strcmp(name, r->import->nodes.items[node].joint.name) == 0);
    free(name);
    if (is_own)
        DIO_ASE_EACH (track, block)
            if ((mentions(track, "_POS_") || mentions(track, "_ROT_") || mentions(track, "_SCALE_")) &&
                !read_track(r, node, track))
                return false;
    return true;
}

/* Only the nodes that a mesh hangs from are followed. */
static bool read_all_tracks(ase_rigger *r) {
    bool *done = DIO_NEW(bool, r->objects.count), ok = true;
    for (int i = 0; i < (int)r->objects.count; i++)
        if (dio_ase_is(r->objects.items[i], "GEOMOBJECT"))
            for (int at = i; ok && at != DIO_NONE && !done[at];
                 at = r->import->nodes.items[at].joint.parent) {
                done[at] = true;
                ok = read_tracks(r, (uint32_t)at);
            }
    free(done);
    return ok;
}

bool dio_ase_read_nodes(dio_import *import, const dio_ase_item *scene, dio_ase_objects objects) {
    bool is_animated = false;
    DIO_EACH (object, objects)
        is_animated |= dio_ase_find(*object, "TM_ANIMATION") != NULL;
    if (!is_animated)
        return true;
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
    return read_all_tracks(&r);
}
