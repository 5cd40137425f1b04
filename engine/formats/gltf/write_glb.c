/* write_glb.c: a scene as one self-contained glTF 2 binary. A model is written as a scene of one object.
 *
 * The scene is looked through at each frame of its tour. A node is written when it is first met, and what it
 * holds when it is first shown; where it stands is kept as keys. */
#include "formats/gltf/glb_writer.h"

#include "asset/animation/clip.h"
#include "asset/material/surface_fields.h"
#include "asset/split.h"
#include "formats/gltf/gltf_staging.h"
#include "scene/packet.h"

#include <string.h>

/* Values over time, with a key only where they change, or are about to. */
typedef struct recording {
    DIO_ARRAY(float) times, values;
    float held_until;
} recording;

/* One of the document's nodes. */
typedef struct entry {
    json_t *json;
    dio_node node; /* none if it only holds a further mesh of another */
    int parent;
    dio_dvec3 place; /* at first, in full */
    recording tracks[DIO_TRACK_WEIGHT];
    int *joints; /* of an unpacked object: each one's entry */
    uint64_t look;
    bool has_contents;
} entry;

/* Parts that can be one glTF mesh, and the entry that shows it. */
typedef struct mesh_user {
    int entry, whole; /* the second has the joints */
    dio_node object;
    const dio_model *model;
    const dio_part *part; /* the first of them */
    recording weights;
} mesh_user;

typedef struct scene_writer {
    dio_glb glb;
    dio_scene *scene;
    DIO_ARRAY(entry) entries;
    DIO_ARRAY(int) entry_numbers; /* by a node's index */
    DIO_ARRAY(mesh_user) deformed;
    entry view; /* follows the camera in use */
    dio_node first_camera;
    bool cuts, looks_change;
    uint32_t frame;
    float time, last_time;
} scene_writer;

/* ---- Recording ---- */

static void add_key(scene_writer *w, recording *r, float time, const float *values, size_t width) {
    DIO_ARENA_PUSH(&w->glb.arena, r->times, time);
    DIO_ARENA_RESERVE(&w->glb.arena, r->values, r->values.count + width);
    memcpy(r->values.items + r->values.count, values ? values : r->values.items + r->values.count - width,
           width * sizeof(float));
    r->values.count += width;
}

static void record(scene_writer *w, recording *r, const float *values, size_t width) {
    bool is_first = !r->times.count;
    bool is_same = !is_first;
    for (size_t i = 0; is_same && i < width; i++)
        is_same = r->values.items[r->values.count - width + i] == values[i];
    if (!is_same && !is_first && r->held_until > DIO_LAST(r->times))
        add_key(w, r, r->held_until, NULL, width);
    if (!is_same)
        add_key(w, r, w->time, values, width);
    r->held_until = w->time;
}

static dio_joint_state state_of(const dio_transform *transform) {
    dio_joint_state state = {.position = dio_narrow(dio_transform_place(transform))};
    mat3s axes = glms_mat4_pick3(transform->matrix);
    for (int i = 0; i < 3; i++) {
        float size = glms_vec3_norm(axes.col[i]);
        state.scale.raw[i] = fabsf(size - 1) < 1e-6f ? 1 : isfinite(size) ? size : 0;
    }
    state.scale.x *= glms_mat3_det(axes) < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++)
        axes.col[i] = glms_vec3_scale(axes.col[i], isnormal(state.scale.raw[i]) ? 1 / state.scale.raw[i] : 0);
    int missing = 0;
    for (int i = 0; i < 3; i++)
        if (!isnormal(state.scale.raw[i])) {
            axes.col[i] = glms_vec3_cross(axes.col[(i + 1) % 3], axes.col[(i + 2) % 3]);
            missing++;
        }
    state.rotation = missing > 1 ? glms_quat_identity() : glms_quat_normalize(glms_mat3_quat(axes));
    return state;
}

/* glTF cannot hide a node, so what is not there is given no size. */
static void record_place(scene_writer *w, entry *e, const dio_transform *transform, bool is_there) {
    dio_joint_state state = state_of(transform);
    const recording *turns = &e->tracks[DIO_TRACK_ROTATION];
    if (!turns->times.count)
        e->place = dio_transform_place(transform);
    else if (glm_vec4_dot(state.rotation.raw, turns->values.items + turns->values.count - 4) < 0)
        glm_vec4_negate(state.rotation.raw);
    if (!turns->times.count && w->frame > 1) {
        add_key(w, &e->tracks[DIO_TRACK_SCALE], 0, glms_vec3_zero().raw, 3);
        e->tracks[DIO_TRACK_SCALE].held_until = w->last_time;
    }
    if (!is_there)
        state.scale = glms_vec3_zero();
    for (dio_track_kind kind = 0; kind < DIO_TRACK_WEIGHT; kind++)
        record(w, &e->tracks[kind], dio_joint_channel(&state, kind), (size_t)dio_track_width(kind));
}

/* ---- Entries ---- */

static int entry_of(const scene_writer *w, dio_node node) {
    int number =
        node.index && node.index < w->entry_numbers.count ? w->entry_numbers.items[node.index] : DIO_NONE;
    return number != DIO_NONE && dio_node_equals(w->entries.items[number].node, node) ? number : DIO_NONE;
}

static int add_entry(scene_writer *w, dio_node node, int parent) {
    entry added = {json_object(), node, .parent = parent};
    int number = dio_gltf_append(w->glb.document, "nodes", added.json);
    DIO_ARENA_PUSH(&w->glb.arena, w->entries, added);
    while (w->entry_numbers.count <= node.index)
        DIO_ARENA_PUSH(&w->glb.arena, w->entry_numbers, DIO_NONE);
    w->entry_numbers.items[node.index] = number;
    dio_glb_name(added.json, dio_node_name(w->scene, node));
    if (parent == DIO_NONE)
        dio_gltf_append(json_array_get(json_object_get(w->glb.document, "scenes"), 0), "nodes",
                        json_integer(number));
    else
        dio_gltf_append(w->entries.items[parent].json, "children", json_integer(number));
    return number;
}

/* ---- Cameras and lights ---- */

static void put_camera(scene_writer *w, json_t *node, const dio_lens *lens) {
    const double near = 0.02, far = 1e5;
    json_t *json = lens->ortho_height > 0
                       ? json_pack("{ss s{sf sf sf sf}}", "type", "orthographic", "orthographic", "xmag",
                                   lens->ortho_height / 2 * 16 / 9, "ymag", lens->ortho_height / 2, "znear",
                                   0.0, "zfar", far)
                       : json_pack("{ss s{sf sf}}", "type", "perspective", "perspective", "yfov",
                                   glm_rad(lens->view_angle), "znear", near);
    if (lens->far_distance > near)
        json_object_set_new(json_object_get(json, dio_gltf_text(json, "type")), "zfar",
                            json_real(lens->far_distance));
    json_object_set_new(node, "camera", json_integer(dio_glb_add(&w->glb, "cameras", json)));
}

static void put_light(scene_writer *w, json_t *node, const dio_light *light) {
    static const char *const types[] = {[DIO_LIGHT_DISTANT] = "directional",
                                        [DIO_LIGHT_OMNI] = "point",
                                        [DIO_LIGHT_SPOT] = "spot",
                                        [DIO_LIGHT_DIFFUSE] = "point"};
    float brightest = glms_vec3_max(light->colour);
    vec3s colour = brightest > 0 ? glms_vec3_divs(light->colour, brightest) : glms_vec3_one();
    json_t *json = json_pack(
        "{ss so sf s{s{sf si sb}}}", "type", types[light->kind], "color", dio_glb_numbers(colour.raw, 3),
        "intensity", brightest * GLM_PI, "extras", "diorama", "size", light->size, "shadow",
        light->shadow_given || light->casts_shadows ? (light->casts_shadows ? 1 : -1) : 0, "diffuse",
        light->kind == DIO_LIGHT_DIFFUSE);
    if (light->range > 0 && light->kind != DIO_LIGHT_DISTANT)
        json_object_set_new(json, "range", json_real(light->range));
    double outer = fmax(light->outer_angle, 0.01) * GLM_PI / 180;
    if (light->kind == DIO_LIGHT_SPOT)
        json_object_set_new(json, "spot",
                            json_pack("{sf sf}", "innerConeAngle",
                                      fmin(glm_rad(light->inner_angle), outer * 0.999), "outerConeAngle",
                                      fmin(outer, 1.5707)));
    const char *extension = "KHR_lights_punctual";
    int number = dio_gltf_append(dio_glb_extension(&w->glb, w->glb.document, extension), "lights", json);
    json_object_set_new(dio_glb_extension(&w->glb, node, extension), "light", json_integer(number));
}

/* ---- Objects ---- */

static bool can_share_mesh(const dio_part *a, const dio_part *b) {
    bool is_alike = a->joint == b->joint && a->bindings.count == b->bindings.count &&
                    a->mesh->morphs.count == b->mesh->morphs.count &&
                    (!a->mesh->morphs.count || a->first_weight == b->first_weight);
    for (size_t i = 0; is_alike && i < a->bindings.count; i++) {
        const dio_binding *p = &a->bindings.items[i], *q = &b->bindings.items[i];
        is_alike = p->joint == q->joint;
        for (int k = 0; k < 4; k++)
            is_alike &= glms_vec4_eqv(p->inverse_bind.col[k], q->inverse_bind.col[k]);
    }
    return is_alike;
}

static void release_model(void *model) {
    dio_model_release(model);
}

/* As much of an object's matrix as its surfaces depend on, so that objects share their meshes if they can. */
static mat4s matrix_that_matters(const dio_part *part, const dio_showing *showing) {
    mat4s matrix = glms_mat4_identity();
    for (size_t i = 0; i < part->mesh->surfaces.count; i++) {
        dio_surface shown = dio_surface_as_shown(&showing->surfaces[i], showing->over);
        if (shown.tile > 0 && shown.tile_space == DIO_TILE_WORLD)
            return showing->world;
        if (shown.tile > 0 || shown.physical.bump_map)
            matrix = glms_scale_make(glms_decompose_scalev(showing->world));
    }
    return matrix;
}

/* Of the object's parts from `first` to before `end`. DIO_NONE if they show nothing. */
static int add_mesh(scene_writer *w, dio_node object, size_t first, size_t end) {
    dio_glb *glb = &w->glb;
    dio_model *model = dio_node_model(w->scene, object);
    const dio_player *player = dio_node_posed(w->scene, object);
    dio_surface over = dio_node_surface(w->scene, object);
    json_t *primitives = json_array();
    for (size_t i = first; i < end; i++) {
        const dio_part *part = &model->parts.items[i];
        const dio_posed_part *posed = player ? &dio_player_parts(player)[i] : NULL;
        if (posed && !posed->visible)
            continue;
        dio_showing showing = {posed ? posed->surfaces : part->mesh->surfaces.items, &over,
                               dio_node_world(w->scene, object), model->winds_either_way};
        showing.world = matrix_that_matters(part, &showing);
        char description[400];
        int length = snprintf(description, sizeof description, "part %p %u %p %llx", (void *)part->mesh,
                              part->mesh->revision, (const void *)showing.surfaces,
                              (unsigned long long)dio_surface_hash(&over));
        for (int k = 0; k < 16; k++)
            length += snprintf(description + length, sizeof description - length, " %.6g",
                               showing.world.raw[k / 4][k % 4]);
        int number = dio_glb_recall(glb, description);
        if (number == DIO_NONE) {
            json_t *made = json_array();
            dio_glb_add_primitives(glb, made, model, part, &showing);
            dio_arena_defer(&glb->arena, release_model, dio_model_retain(model));
            number = dio_glb_remember(glb, description, dio_gltf_append(glb->made, "parts", made));
        }
        json_array_extend(primitives, json_array_get(json_object_get(glb->made, "parts"), (size_t)number));
    }
    json_t *mesh = json_pack("{so}", "primitives", primitives);
    if (json_array_size(primitives))
        return dio_glb_add(glb, "meshes", mesh);
    json_decref(mesh);
    return DIO_NONE;
}

/* A node has one mesh, so any other goes in a child. */
static int place_mesh(scene_writer *w, int owner, int whole, const dio_model *model, const dio_part *part) {
    bool is_carried = part->joint != DIO_NONE && w->entries.items[whole].joints &&
                      w->entries.items[whole].joints[part->joint] != DIO_NONE;
    bool is_shifted = !dio_dvec3_equals(model->origin, DIO_DVEC3_ZERO);
    if (!is_carried && !is_shifted && !json_object_get(w->entries.items[owner].json, "mesh"))
        return owner;
    int number = add_entry(w, DIO_NO_NODE, is_carried ? w->entries.items[whole].joints[part->joint] : owner);
    if (is_carried)
        json_object_set_new(w->entries.items[number].json, "scale",
                            dio_glb_numbers(glms_vec3_broadcast(dio_model_unit(model)).raw, 3));
    else
        w->entries.items[number].place = model->origin;
    return number;
}

static void put_meshes(scene_writer *w, int number, dio_node object) {
    dio_model *model = dio_node_model(w->scene, object);
    int whole = entry_of(w, dio_node_whole(w->scene, object, NULL));
    whole = whole == DIO_NONE ? number : whole;
    for (size_t first = 0, end = 0; first < model->parts.count; first = end) {
        const dio_part *part = &model->parts.items[first];
        while (end < model->parts.count && can_share_mesh(part, &model->parts.items[end]))
            end++;
        int mesh = add_mesh(w, object, first, end);
        if (mesh == DIO_NONE)
            continue;
        int user = place_mesh(w, number, whole, model, part);
        json_object_set_new(w->entries.items[user].json, "mesh", json_integer(mesh));
        if (part->bindings.count || part->mesh->morphs.count)
            DIO_ARENA_PUSH(&w->glb.arena, w->deformed,
                           (mesh_user){user, whole, object,
                                       dio_arena_defer(&w->glb.arena, release_model, dio_model_retain(model)),
                                       .part = part});
    }
}

static void put_skin(scene_writer *w, const mesh_user *user) {
    const int *joints = w->entries.items[user->whole].joints;
    size_t count = user->part->bindings.count;
    mat4s *matrices = DIO_NEW(mat4s, count),
          unit = glms_scale_make(glms_vec3_broadcast(dio_model_unit(user->model)));
    json_t *nodes = json_array();
    bool *is_listed = DIO_NEW(bool, user->model->joints.count);
    for (size_t i = 0; i < count; i++) {
        const dio_binding *binding = &user->part->bindings.items[i];
        matrices[i] = glms_mat4_mul(unit, binding->inverse_bind);
        matrices[i].m33 = 1;
        /* A skin may list a node only once. What has lost its bone stays as it is at rest. */
        bool has_bone = joints && joints[binding->joint] != DIO_NONE;
        int node = has_bone ? joints[binding->joint] : user->entry;
        if (!has_bone)
            matrices[i] = glms_mat4_mul(dio_node_rest_matrix(user->model, binding->joint), matrices[i]);
        json_array_append_new(
            nodes,
            json_integer(!has_bone || is_listed[binding->joint] ? add_entry(w, DIO_NO_NODE, node) : node));
        is_listed[binding->joint] = true;
    }
    int accessor =
        dio_glb_add_accessor(&w->glb, matrices, count, (dio_glb_layout){DIO_GLTF_FLOAT, .width = 16});
    int skin =
        dio_glb_add(&w->glb, "skins", json_pack("{so si}", "joints", nodes, "inverseBindMatrices", accessor));
    json_object_set_new(w->entries.items[user->entry].json, "skin", json_integer(skin));
    free(is_listed);
    free(matrices);
}

/* ---- Looking through the scene ---- */

static uint64_t look_of(dio_scene *scene, dio_node node) {
    const dio_light *light = dio_node_light(scene, node);
    const dio_lens *lens = dio_node_lens(scene, node);
    dio_surface over = dio_node_surface(scene, node);
    return light  ? dio_hash_bytes(&light->colour, sizeof light->colour)
           : lens ? dio_hash_bytes(&lens->view_angle, sizeof lens->view_angle)
                  : dio_surface_hash(&over) + (uintptr_t)dio_node_model(scene, node);
}

static void put_contents(scene_writer *w, int number) {
    entry *e = &w->entries.items[number];
    e->has_contents = true;
    e->look = look_of(w->scene, e->node);
    if (dio_node_lens(w->scene, e->node))
        put_camera(w, e->json, dio_node_lens(w->scene, e->node));
    else if (dio_node_light(w->scene, e->node))
        put_light(w, e->json, dio_node_light(w->scene, e->node));
    else if (dio_node_model(w->scene, e->node) && !dio_node_is_unpacked(w->scene, e->node))
        put_meshes(w, number, e->node);
}

/* Relative to the parent that it was written with. */
static dio_transform transform_of(const scene_writer *w, const entry *e) {
    dio_node parent = e->parent == DIO_NONE ? DIO_NO_NODE : w->entries.items[e->parent].node;
    if (dio_node_equals(parent, dio_node_parent(w->scene, e->node)))
        return dio_node_local_transform(w->scene, e->node);
    if (dio_node_is_none(parent))
        return dio_node_transform(w->scene, e->node);
    return (dio_transform){.matrix = glms_mat4_mul(glms_mat4_inv(dio_node_world(w->scene, parent)),
                                                   dio_node_world(w->scene, e->node))};
}

static void note_joint(scene_writer *w, dio_node node, int number) {
    int joint;
    dio_node whole = dio_node_whole(w->scene, node, &joint);
    int owner = entry_of(w, whole);
    if (owner == DIO_NONE || joint == DIO_NONE)
        return;
    size_t count = dio_node_model(w->scene, whole)->joints.count;
    int **joints = &w->entries.items[owner].joints;
    if (!*joints)
        memset(*joints = DIO_ARENA_NEW(&w->glb.arena, int, count), DIO_NONE, count * sizeof(int));
    if ((*joints)[joint] == DIO_NONE)
        (*joints)[joint] = number;
}

static bool is_shown(const dio_scene *scene, dio_node node) {
    while (!dio_node_is_none(node) && dio_node_visible(scene, node))
        node = dio_node_parent(scene, node);
    return dio_node_is_none(node);
}

static void meet_new_nodes(scene_writer *w) {
    for (dio_node node = DIO_NO_NODE;
         !dio_node_is_none(node = dio_node_next_under(w->scene, DIO_NO_NODE, node));) {
        if (entry_of(w, node) != DIO_NONE)
            continue;
        dio_node_unpack(w->scene, node);
        note_joint(w, node, add_entry(w, node, entry_of(w, dio_node_parent(w->scene, node))));
    }
}

static void record_weights(scene_writer *w, mesh_user *user) {
    if (!user->part->mesh->morphs.count || dio_node_model(w->scene, user->object) != user->model)
        return;
    const dio_player *player = dio_node_posed(w->scene, user->object);
    record(w, &user->weights,
           dio_player_parts(player)[user->part - user->model->parts.items].pose->morph_weights,
           user->part->mesh->morphs.count);
}

static void record_frame(scene_writer *w) {
    enum { FRAMES_BETWEEN_LOOKS = 8 };
    w->frame++;
    meet_new_nodes(w);
    dio_scene_layout(w->scene); /* aims nodes, and has parts catch up */
    for (int number = 0; (size_t)number < w->entries.count; number++) {
        entry *e = &w->entries.items[number];
        if (dio_node_is_none(e->node))
            continue;
        if (!dio_node_exists(w->scene, e->node)) {
            record(w, &e->tracks[DIO_TRACK_SCALE], glms_vec3_zero().raw, 3);
            continue;
        }
        dio_transform transform = transform_of(w, e);
        record_place(w, e, &transform,
                     dio_node_visible(w->scene, e->node) || dio_node_lens(w->scene, e->node));
        if (e->has_contents && w->frame % FRAMES_BETWEEN_LOOKS == 0)
            w->looks_change |= e->look != look_of(w->scene, e->node);
        else if (!e->has_contents && (is_shown(w->scene, e->node) || dio_node_lens(w->scene, e->node)))
            put_contents(w, number);
    }
    DIO_EACH (user, w->deformed)
        record_weights(w, user);
    w->last_time = w->time;
}

static void record_view(scene_writer *w) {
    dio_node camera = dio_scene_camera(w->scene);
    if (!w->view.json) {
        w->first_camera = camera;
        put_camera(w, w->view.json = json_object(), dio_node_lens(w->scene, camera));
    }
    w->cuts |= !dio_node_equals(camera, w->first_camera);
    dio_transform view = {.matrix = glms_quat_mat4(dio_node_world_orientation(w->scene, camera))};
    view.base = dio_node_world_place(w->scene, camera);
    record_place(w, &w->view, &view, true);
}

/* ---- Finishing ---- */

static void put_recording(scene_writer *w, json_t *animation, int node, dio_track_kind kind,
                          const recording *r, size_t width) {
    dio_track track = {kind, DIO_KEYS_LINEAR, .key_count = (uint32_t)r->times.count, .times = r->times.items,
                       .values = r->values.items};
    if (track.key_count > 1)
        dio_glb_add_channel(&w->glb, animation, node, &track, width);
}

static void put_placement(scene_writer *w, json_t *animation, int number) {
    const entry *e = &w->entries.items[number];
    const float *rotation = e->tracks[DIO_TRACK_ROTATION].values.items,
                *scale = e->tracks[DIO_TRACK_SCALE].values.items;
    if (!dio_dvec3_equals(e->place, DIO_DVEC3_ZERO))
        json_object_set_new(e->json, "translation", json_pack("[fff]", e->place.x, e->place.y, e->place.z));
    if (rotation && rotation[3] != 1)
        json_object_set_new(e->json, "rotation", dio_glb_numbers(rotation, 4));
    if (scale && (scale[0] != 1 || scale[1] != 1 || scale[2] != 1))
        json_object_set_new(e->json, "scale", dio_glb_numbers(scale, 3));
    for (dio_track_kind kind = 0; kind < DIO_TRACK_WEIGHT; kind++)
        put_recording(w, animation, number, kind, &e->tracks[kind], (size_t)dio_track_width(kind));
}

static void finish_nodes(scene_writer *w) {
    json_t *animation = json_pack("{ss}", "name", DIO_GLTF_TOUR);
    DIO_EACH (user, w->deformed) {
        size_t count = user->part->mesh->morphs.count;
        if (user->part->bindings.count)
            put_skin(w, user);
        if (count)
            json_object_set_new(w->entries.items[user->entry].json, "weights",
                                dio_glb_numbers(user->weights.values.items, count));
        put_recording(w, animation, user->entry, DIO_TRACK_WEIGHT, &user->weights, count);
    }
    for (int number = 0; (size_t)number < w->entries.count; number++)
        put_placement(w, animation, number);
    if (dio_gltf_count(animation, "channels"))
        dio_gltf_append(w->glb.document, "animations", json_incref(animation));
    json_decref(animation);
}

/* glTF has no cuts, so a tour with any gets one more camera, which jumps. Returns the name of the one to use.
 */
static const char *finish_view(scene_writer *w) {
    int number = w->cuts ? add_entry(w, DIO_NO_NODE, DIO_NONE) : entry_of(w, w->first_camera);
    entry *e = &w->entries.items[number];
    if (w->cuts) {
        json_object_update(e->json, w->view.json);
        e->place = w->view.place;
        memcpy(e->tracks, w->view.tracks, sizeof e->tracks);
    }
    json_decref(w->view.json);
    if (!json_object_get(e->json, "name"))
        dio_glb_name(e->json, "view");
    return dio_gltf_text(e->json, "name");
}

static void release_json(void *json) {
    json_decref(json);
}

static void begin(scene_writer *w, dio_save *save, dio_scene *scene) {
    *w = (scene_writer){.glb.save = save, .scene = scene};
    dio_glb *glb = &w->glb;
    glb->known = dio_arena_names(&glb->arena);
    glb->made = dio_arena_defer(&glb->arena, release_json, json_object());
    glb->is_physical = dio_scene_surroundings(scene)->lighting == DIO_LIGHTING_PHYSICAL;
    glb->document = dio_arena_defer(&glb->arena, release_json,
                                    json_pack("{s{ss ss} si s[{}]}", "asset", "version", "2.0", "generator",
                                              DIO_GLTF_GENERATOR, "scene", 0, "scenes"));
}

static bool end(scene_writer *w, bool ok, FILE *stream) {
    ok = ok && (dio_gltf_count(w->glb.document, "meshes") ||
                dio_save_refuse(w->glb.save, "there are no polygons to write"));
    ok = ok && dio_glb_write(&w->glb, stream);
    dio_arena_clear(&w->glb.arena);
    return ok;
}

bool dio_write_glb_scene(dio_save *save, dio_scene *scene, const dio_tour *tour, FILE *stream) {
    scene_writer w;
    begin(&w, save, scene);
    double start = dio_scene_time(scene);
    json_t *staging = dio_gltf_describe_staging(save, scene);
    dio_tour_step step;
    do {
        w.time = (float)(dio_scene_time(scene) - start);
        dio_scene_camera(scene); /* it may have to be supplied */
        record_frame(&w);
        record_view(&w);
    } while ((step = tour->step(tour->context)) == DIO_TOUR_GOES_ON);
    json_object_set_new(staging, "camera", json_string(finish_view(&w)));
    json_object_set_new(dio_glb_member(w.glb.document, "extras"), "diorama", staging);
    finish_nodes(&w);
    if (w.looks_change)
        dio_warning(save->report, DIO_IN_FILE(save->path),
                    "glTF holds the tour's movements, but not its changes to surfaces, lights and lenses");
    return end(&w, step == DIO_TOUR_ENDED, stream);
}

static void put_variants(dio_glb *glb, const dio_model *model) {
    glb->variant_count = DIO_MAX(model->skins.count, 1) - 1;
    for (size_t i = 1; i < model->skins.count; i++) {
        json_t *variant = json_pack("{ss}", "name", dio_arena_format(&glb->arena, "skin%zu", i));
        dio_glb_name(variant, model->skins.items[i].name);
        dio_gltf_append(dio_glb_extension(glb, glb->document, "KHR_materials_variants"), "variants", variant);
    }
}

bool dio_write_glb_model(dio_save *save, dio_model *model, FILE *stream) {
    dio_scene *scene = dio_scene_create();
    dio_node object = dio_scene_add_object(scene, model);
    char *name = dio_save_identifier(save->path);
    dio_node_set_name(scene, object, model->joints.count ? NULL : name);
    free(name);
    scene_writer w;
    begin(&w, save, scene);
    put_variants(&w.glb, model);
    record_frame(&w);
    finish_nodes(&w);
    dio_glb_morphed_list morphed = {0};
    DIO_EACH (user, w.deformed)
        if (user->part->mesh->morphs.count)
            DIO_ARENA_PUSH(&w.glb.arena, morphed,
                           (dio_glb_morphed){user->entry, user->part->first_weight,
                                             (uint32_t)user->part->mesh->morphs.count});
    if (w.entries.items->joints || !model->joints.count)
        dio_glb_add_clips(&w.glb, model, w.entries.items->joints, &morphed);
    bool ok = end(&w, true, stream);
    dio_scene_destroy(scene);
    return ok;
}
