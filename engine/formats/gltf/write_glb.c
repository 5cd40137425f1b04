/* write_glb.c: a scene as one self-contained glTF 2 binary. A model is written as a scene of one object.
 *
 * The scene is looked through at each frame of its tour. A node is written when it is first met, and what it
 * holds when it is first shown; where it stands is kept as keys. */
#include "formats/gltf/glb_scene.h"

#include "asset/animation/clip.h"
#include "asset/material/surface_fields.h"
#include "formats/gltf/gltf_staging.h"
#include "scene/instances/packet.h"

#include <string.h>

/* ---- Recording ---- */

static void add_key(dio_glb_scene *w, dio_glb_recording *r, float time, const float *values, size_t width) {
    DIO_ARENA_PUSH(&w->glb.arena, r->times, time);
    DIO_ARENA_RESERVE(&w->glb.arena, r->values, r->values.count + width);
    memcpy(r->values.items + r->values.count, values ? values : r->values.items + r->values.count - width,
           width * sizeof(float));
    r->values.count += width;
}

static void record(dio_glb_scene *w, dio_glb_recording *r, const float *values, size_t width) {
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
static void record_place(dio_glb_scene *w, dio_glb_entry *e, const dio_transform *transform, bool is_there) {
    dio_joint_state state = state_of(transform);
    const dio_glb_recording *turns = &e->tracks[DIO_TRACK_ROTATION];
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

/* ---- Looking through the scene ---- */

static uint64_t look_of(dio_scene *scene, dio_node node) {
    const dio_light *light = dio_node_light(scene, node);
    const dio_lens *lens = dio_node_lens(scene, node);
    dio_surface over = dio_node_surface(scene, node);
    return light  ? dio_hash_bytes(&light->colour, sizeof light->colour)
           : lens ? dio_hash_bytes(&lens->view_angle, sizeof lens->view_angle)
                  : dio_surface_hash(&over) + (uintptr_t)dio_node_model(scene, node);
}

static void put_contents(dio_glb_scene *w, int number) {
    dio_glb_entry *e = &w->entries.items[number];
    e->has_contents = true;
    e->look = look_of(w->scene, e->node);
    if (dio_node_lens(w->scene, e->node))
        dio_glb_put_camera(w, e->json, dio_node_lens(w->scene, e->node));
    else if (dio_node_light(w->scene, e->node))
        dio_glb_put_light(w, e->json, dio_node_light(w->scene, e->node));
    else if (dio_node_model(w->scene, e->node) && !dio_node_is_unpacked(w->scene, e->node))
        dio_glb_put_meshes(w, number, e->node);
}

/* Relative to the parent that it was written with. */
static dio_transform transform_of(const dio_glb_scene *w, const dio_glb_entry *e) {
    dio_node parent = e->parent == DIO_NONE ? DIO_NO_NODE : w->entries.items[e->parent].node;
    if (dio_node_equals(parent, dio_node_parent(w->scene, e->node)))
        return dio_node_local_transform(w->scene, e->node);
    if (dio_node_is_none(parent))
        return dio_node_transform(w->scene, e->node);
    return (dio_transform){.matrix = glms_mat4_mul(glms_mat4_inv(dio_node_world(w->scene, parent)),
                                                   dio_node_world(w->scene, e->node))};
}

static void note_joint(dio_glb_scene *w, dio_node node, int number) {
    int joint;
    dio_node whole = dio_node_whole(w->scene, node, &joint);
    int owner = dio_glb_entry_of(w, whole);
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

static void meet_new_nodes(dio_glb_scene *w) {
    for (dio_node node = DIO_NO_NODE;
         !dio_node_is_none(node = dio_node_next_under(w->scene, DIO_NO_NODE, node));) {
        if (dio_glb_entry_of(w, node) != DIO_NONE)
            continue;
        dio_node_unpack(w->scene, node);
        note_joint(w, node, dio_glb_add_entry(w, node, dio_glb_entry_of(w, dio_node_parent(w->scene, node))));
    }
}

static void record_weights(dio_glb_scene *w, dio_glb_mesh_user *user) {
    if (!user->part->mesh->morphs.count || dio_node_model(w->scene, user->object) != user->model)
        return;
    const dio_player *player = dio_node_posed(w->scene, user->object);
    record(w, &user->weights,
           dio_player_parts(player)[user->part - user->model->parts.items].pose->morph_weights,
           user->part->mesh->morphs.count);
}

static void record_frame(dio_glb_scene *w) {
    enum { FRAMES_BETWEEN_LOOKS = 8 };
    w->frame++;
    meet_new_nodes(w);
    dio_scene_layout(w->scene); /* aims nodes, and has parts catch up */
    for (int number = 0; (size_t)number < w->entries.count; number++) {
        dio_glb_entry *e = &w->entries.items[number];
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

static void record_view(dio_glb_scene *w) {
    dio_node camera = dio_scene_camera(w->scene);
    if (!w->view.json) {
        w->first_camera = camera;
        dio_glb_put_camera(w, w->view.json = json_object(), dio_node_lens(w->scene, camera));
    }
    w->cuts |= !dio_node_equals(camera, w->first_camera);
    dio_transform view = {.matrix = glms_quat_mat4(dio_node_world_orientation(w->scene, camera))};
    view.base = dio_node_world_place(w->scene, camera);
    record_place(w, &w->view, &view, true);
}

/* ---- Finishing ---- */

static void put_recording(dio_glb_scene *w, json_t *animation, int node, dio_track_kind kind,
                          const dio_glb_recording *r, size_t width) {
    dio_track track = {kind, DIO_KEYS_LINEAR, .key_count = (uint32_t)r->times.count, .times = r->times.items,
                       .values = r->values.items};
    if (track.key_count > 1)
        dio_glb_add_channel(&w->glb, animation, node, &track, width);
}

static void put_placement(dio_glb_scene *w, json_t *animation, int number) {
    const dio_glb_entry *e = &w->entries.items[number];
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

static void finish_nodes(dio_glb_scene *w) {
    json_t *animation = json_pack("{ss}", "name", DIO_GLTF_TOUR);
    DIO_EACH (user, w->deformed) {
        size_t count = user->part->mesh->morphs.count;
        if (user->part->bindings.count)
            dio_glb_put_skin(w, user);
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
static const char *finish_view(dio_glb_scene *w) {
    int number = w->cuts ? dio_glb_add_entry(w, DIO_NO_NODE, DIO_NONE) : dio_glb_entry_of(w, w->first_camera);
    dio_glb_entry *e = &w->entries.items[number];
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

static void begin(dio_glb_scene *w, dio_save *save, dio_scene *scene) {
    *w = (dio_glb_scene){.glb.save = save, .scene = scene};
    dio_glb *glb = &w->glb;
    glb->known = dio_arena_names(&glb->arena);
    glb->made = dio_arena_defer(&glb->arena, release_json, json_object());
    glb->is_physical = dio_scene_surroundings(scene)->lighting == DIO_LIGHTING_PHYSICAL;
    glb->document = dio_arena_defer(&glb->arena, release_json,
                                    json_pack("{s{ss ss} si s[{}]}", "asset", "version", "2.0", "generator",
                                              DIO_GLTF_GENERATOR, "scene", 0, "scenes"));
}

static bool end(dio_glb_scene *w, bool ok, FILE *stream) {
    ok = ok && (dio_gltf_count(w->glb.document, "meshes") ||
                dio_save_refuse(w->glb.save, "there are no polygons to write"));
    ok = ok && dio_glb_write(&w->glb, stream);
    dio_arena_clear(&w->glb.arena);
    return ok;
}

bool dio_write_glb_scene(dio_save *save, dio_scene *scene, const dio_tour *tour, FILE *stream) {
    dio_glb_scene w;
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
    dio_glb_scene w;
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
