#include "scene/parts.h"

#include "scene/camera/view.h"
#include "scene/instances/objects.h"
#include "scene/lights.h"

#include <string.h>

dio_light dio_part_light(const dio_model *model, const dio_model_light *light) {
    bool is_distant = light->kind == DIO_MODEL_LIGHT_DISTANT;
    float unit = is_distant ? 1 : dio_model_unit(model); /* a resized room is lit as it was */
    return (dio_light){.kind = is_distant                            ? DIO_LIGHT_DISTANT
                               : light->kind == DIO_MODEL_LIGHT_SPOT ? DIO_LIGHT_SPOT
                               : light->kind == DIO_MODEL_LIGHT_OMNI ? DIO_LIGHT_OMNI
                                                                     : DIO_LIGHT_DIFFUSE,
                       .colour = glms_vec3_scale(light->colour, model->is_classic ? 1 : unit * unit),
                       .range = is_distant ? 0 : light->range * unit,
                       .inner_angle = light->inner_angle,
                       .outer_angle = light->outer_angle,
                       .size = light->size * unit,
                       .casts_shadows = light->shadow > 0,
                       .shadow_given = light->shadow != 0};
}

static dio_lens lens_of(const dio_scene *scene, const dio_model *model, const dio_model_camera *camera) {
    int width, height;
    dio_scene_picture_size(scene, &width, &height);
    float angle = camera->view_angle, unit = dio_model_unit(model);
    if (camera->is_angle_across)
        angle = 2 * glm_deg(atanf(tanf(glm_rad(angle / 2)) * (float)height / (float)width));
    return (dio_lens){.view_angle = angle,
                      .ortho_height = camera->ortho_height * unit,
                      .far_distance = camera->far_distance * unit};
}

/* ---- Unpacking ---- */

typedef struct unpacker {
    dio_scene *scene;
    dio_node object;
    const dio_model *model;
} unpacker;

void dio_parts_enlist(dio_scene *scene, dio_node part) {
    const dio_model *whole = dio_node_model(scene, scene->records.items[part.index].extras->whole);
    if (whole && !dio_model_is_still(whole))
        DIO_PUSH(scene->posed_parts, part);
}

static dio_node add_part(const unpacker *u, dio_node_kind kind, dio_node parent) {
    dio_node node = dio_graph_add(u->scene, kind, parent.index);
    dio_record *record = &u->scene->records.items[node.index];
    record->file = u->scene->records.items[u->object.index].file;
    record->line = u->scene->records.items[u->object.index].line;
    dio_graph_extras(record)->whole = u->object;
    dio_parts_enlist(u->scene, node);
    return node;
}

static dio_node add_model(const unpacker *u, dio_model *model, dio_node parent) {
    dio_node node = add_part(u, DIO_NODE_OBJECT, parent);
    dio_graph_use_model(u->scene, node.index, model);
    u->scene->records.items[node.index].is_scripted = u->scene->records.items[u->object.index].is_scripted;
    return node;
}

/* The first thing that it holds is the node itself, and any others hang from that. */
static dio_node add_contents(const unpacker *u, const dio_split_node *contents, dio_node parent) {
    dio_node node = DIO_NO_NODE;
    if (contents->camera != DIO_NONE) {
        dio_lens lens = lens_of(u->scene, u->model, &u->model->cameras.items[contents->camera]);
        node = add_part(u, DIO_NODE_CAMERA, parent);
        u->scene->records.items[node.index].lens = dio_duplicate(&lens, sizeof lens);
    }
    if (contents->light != DIO_NONE) {
        dio_light light = dio_part_light(u->model, &u->model->lights.items[contents->light]);
        dio_node lamp = add_part(u, DIO_NODE_LIGHT, node.index ? node : parent);
        dio_lights_add(u->scene, lamp, &light);
        u->scene->records.items[lamp.index].needs_physical = !u->model->is_classic;
        node = node.index ? node : lamp;
    }
    if (contents->rigid) {
        dio_node shape = add_model(u, contents->rigid, node.index ? node : parent);
        node = node.index ? node : shape;
    }
    return node.index ? node : add_part(u, DIO_NODE_GROUP, parent);
}

static void stand_at_joint(const unpacker *u, dio_node node, int joint) {
    dio_joint_state rest = dio_node_rest_state(u->model, joint);
    bool is_top = u->model->joints.items[joint].parent == DIO_NONE;
    u->scene->records.items[node.index].extras->joint = joint;
    dio_node_set_place(u->scene, node,
                       dio_offset_by(is_top ? u->model->origin : DIO_DVEC3_ZERO, rest.position));
    dio_node_set_orientation(u->scene, node, rest.rotation);
    dio_node_set_scale(u->scene, node, rest.scale);
}

/* Of several with one name, the first is reached from the object, and the others from their parents. */
static void name_part(const unpacker *u, dio_node node, int joint, dio_node parent) {
    const char *name = u->model->joints.items[joint].name;
    dio_node_set_scope(u->scene, node, u->object);
    if (*name && !strchr(name, '/') && !dio_node_set_name(u->scene, node, name)) {
        dio_node_set_scope(u->scene, node, parent);
        dio_node_set_name(u->scene, node, name);
    }
}

static dio_node add_joint(const unpacker *u, const dio_split_node *contents, int joint, dio_node parent) {
    /* A skin is placed by its bones, and not by its own node. */
    dio_node node = contents->skinned ? add_model(u, contents->skinned, u->object) : DIO_NO_NODE;
    if (!node.index || contents->has_children || contents->is_in_skeleton || contents->rigid ||
        contents->camera != DIO_NONE || contents->light != DIO_NONE) {
        node = add_contents(u, contents, parent);
        stand_at_joint(u, node, joint);
    }
    name_part(u, node, joint, parent);
    return node;
}

static bool can_unpack(const dio_scene *scene, dio_node object) {
    enum { MOST_NODES_A_JOINT = 4 };
    const dio_model *model = dio_node_model(scene, object);
    const dio_record *record = &scene->records.items[object.index];
    return model && model->joints.count && !model->map && !model->is_split_off && !record->unpacked &&
           dio_scene_node_count(scene) + MOST_NODES_A_JOINT * model->joints.count < DIO_MAX_NODES;
}

void dio_node_unpack(dio_scene *scene, dio_node object) {
    if (!can_unpack(scene, object))
        return;
    dio_record *record = &scene->records.items[object.index];
    dio_usage *usage = record->usage;
    if (!usage->split)
        usage->split = dio_split_create(usage->model);
    record->unpacked = true;
    dio_graph_mark_changed(scene, object.index);

    unpacker u = {scene, object, usage->model};
    if (usage->split->rest)
        add_model(&u, usage->split->rest, object);
    dio_node *nodes = DIO_NEW(dio_node, usage->split->count);
    for (int joint = 0; (size_t)joint < usage->split->count; joint++) {
        int parent = usage->model->joints.items[joint].parent;
        nodes[joint] =
            add_joint(&u, &usage->split->nodes[joint], joint, parent == DIO_NONE ? object : nodes[parent]);
    }
    free(nodes);
}

bool dio_parts_unpack_for(dio_scene *scene, dio_node object, const char *name) {
    const dio_model *model = can_unpack(scene, object) ? dio_node_model(scene, object) : NULL;
    for (size_t joint = 0; model && *name && joint < model->joints.count; joint++)
        if (strcmp(model->joints.items[joint].name, name) == 0) {
            dio_node_unpack(scene, object);
            return true;
        }
    return false;
}

bool dio_node_is_unpacked(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && record->unpacked;
}

dio_node dio_node_whole(const dio_scene *scene, dio_node node, int *joint) {
    const dio_record *record = dio_graph_record(scene, node);
    const dio_extras *extras = record ? record->extras : NULL;
    if (joint)
        *joint = extras ? extras->joint : DIO_NONE;
    return extras ? extras->whole : DIO_NO_NODE;
}

void dio_parts_repack(dio_scene *scene, dio_node object) {
    dio_nodes parts = {0}, hung = {0};
    for (dio_node node = object; (node = dio_node_next_under(scene, object, node)).index;) {
        if (dio_node_equals(dio_node_whole(scene, node, NULL), object))
            DIO_PUSH(parts, node);
        else if (dio_node_equals(dio_node_whole(scene, dio_node_parent(scene, node), NULL), object))
            DIO_PUSH(hung, node);
    }
    DIO_EACH (node, hung)
        dio_node_set_parent(scene, *node, object);
    DIO_EACH (node, parts)
        dio_node_remove(scene, *node);
    scene->records.items[object.index].unpacked = false;
    DIO_FREE(parts);
    DIO_FREE(hung);
}

/* ---- Posing ---- */

static mat4s undoing_rest(const dio_model *model, int joint) {
    dio_joint_state rest = dio_node_rest_state(model, joint);
    return glms_mat4_inv(dio_joint_matrix(&rest));
}

static bool is_animated(const dio_scene *scene, const dio_extras *part) {
    const dio_record *whole = part->joint == DIO_NONE ? NULL : dio_graph_record(scene, part->whole);
    return whole && whole->usage->split->nodes[part->joint].is_animated;
}

bool dio_part_follows_player(const dio_scene *scene, const dio_record *record) {
    const dio_extras *extras = record->extras;
    const dio_extras *whole =
        extras && is_animated(scene, extras) ? scene->records.items[extras->whole.index].extras : NULL;
    return (whole && whole->player) || (extras && extras->bone != DIO_NONE);
}

void dio_parts_mark_posed(dio_scene *scene, uint32_t object) {
    if (!scene->records.items[object].unpacked) {
        dio_graph_mark_changed(scene, object);
        return;
    }
    for (uint32_t i = object; (i = dio_graph_next(scene, object, i));)
        if (dio_part_follows_player(scene, &scene->records.items[i]))
            dio_graph_mark_changed(scene, i);
}

bool dio_part_motion(dio_scene *scene, const dio_extras *part, mat4s *motion) {
    if (!is_animated(scene, part))
        return false;
    const dio_model *model = dio_node_model(scene, part->whole);
    const dio_player *player = dio_graph_posed(scene, part->whole.index);
    dio_joint_state posed = dio_node_state(model, part->joint, dio_player_joint_state(player, part->joint));
    *motion = glms_mat4_mul(dio_joint_matrix(&posed), undoing_rest(model, part->joint));
    return true;
}

static void bend(dio_scene *scene, const dio_record *bone) {
    dio_node whole = bone->extras->whole;
    const dio_model *model = dio_node_model(scene, whole);
    int joint = bone->extras->joint;
    if (joint == DIO_NONE || !model ||
        !scene->records.items[whole.index].usage->split->nodes[joint].is_in_skeleton)
        return;
    mat4s offset = glms_mat4_mul(undoing_rest(model, joint), dio_graph_local(bone));
    offset.col[3] = glms_vec4(glms_vec3_divs(glms_vec3(offset.col[3]), dio_model_unit(model)), 1);
    const dio_extras *extras = scene->records.items[whole.index].extras;
    if (dio_player_set_offset(extras && extras->player ? extras->player : dio_node_player(scene, whole),
                              joint, offset))
        dio_node_player(scene, whole); /* notes the change */
}

static void follow(dio_scene *scene, dio_node part) {
    const dio_record *record = &scene->records.items[part.index];
    const dio_record *whole = dio_graph_record(scene, record->extras->whole);
    const dio_player *leader = whole && whole->extras ? whole->extras->player : NULL;
    if (leader && record->kind == DIO_NODE_OBJECT && !dio_model_is_still(record->usage->model) &&
        (!record->extras->player || dio_player_lags(record->extras->player, leader)))
        dio_player_follow(dio_node_player(scene, part), leader);
}

void dio_parts_follow(dio_scene *scene) {
    dio_graph_prune(scene, &scene->posed_parts);
    DIO_EACH (part, scene->posed_parts)
        bend(scene, &scene->records.items[part->index]);
    DIO_EACH (part, scene->posed_parts)
        follow(scene, *part);
}
