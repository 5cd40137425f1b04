/* 3ds_keyframer.c: the hierarchy and tracks of a 3DS file. */
#include "formats/studio/3ds_chunks.h"
#include "formats/studio/studio_keys.h"

#include "asset/animation/clip.h"

#include <string.h>

enum {
    MESH_NODE = 0xb002,
    CAMERA_NODE = 0xb003,
    CAMERA_TARGET_NODE = 0xb004,
    SPOT_TARGET_NODE = 0xb006,
    SPOT_NODE = 0xb007,
    NODE_HEADER = 0xb010,
    INSTANCE_NAME = 0xb011,
    PIVOT = 0xb013,
    POSITION_TRACK = 0xb020, /* then rotation and scale, as in dio_track_kind */
    ROTATION_TRACK = 0xb021,
    SCALE_TRACK = 0xb022,
    ROLL_TRACK = 0xb024,
    NODE_ID = 0xb030,
    FRAMES_A_SECOND = 30,
    NO_ID = 0xffff,
};

typedef struct keyed_node {
    unsigned kind, parent_id;
    const char *name, *instance_name;
    vec3s pivot;
    dio_studio_keys tracks[3], roll;
    dio_3ds_object *object; /* or NULL */
    bool has_tracks;
    bool carries;       /* it or a node below it has an object */
    size_t track_of[3]; /* in the clip, plus 1 */
} keyed_node;

typedef struct keyframer {
    dio_import *import;
    dio_3ds_objects *objects;
    DIO_ARRAY(keyed_node) nodes;
    uint32_t *by_id; /* a node's number, plus 1 */
    unsigned id;     /* of the node being read */
    dio_names *targets;
} keyframer;

static void read_keys(dio_arena *arena, dio_3ds_chunk *chunk, dio_studio_keys *keys) {
    enum { TRACK_FLAG_BYTES = 10, SPLINE_SETTINGS = 5 };
    dio_cursor *in = &chunk->body;
    dio_cursor_take(in, 1, TRACK_FLAG_BYTES);
    keys->is_spline = true;
    for (uint32_t left = dio_cursor_u32(in); left && !in->overrun; left--) {
        dio_studio_key key = {.time = (float)dio_cursor_i32(in) / FRAMES_A_SECOND};
        float *settings[SPLINE_SETTINGS] = {&key.tension, &key.continuity, &key.bias, &key.ease_to,
                                            &key.ease_from};
        for (unsigned given = dio_cursor_u16(in), i = 0; i < SPLINE_SETTINGS; i++)
            if (given >> i & 1)
                *settings[i] = dio_cursor_f32(in);
        if (chunk->id == ROTATION_TRACK)
            key.angle = dio_cursor_f32(in);
        key.value = chunk->id == ROLL_TRACK ? dio_vec3(dio_cursor_f32(in), 0, 0) : dio_cursor_vec3(in);
        DIO_ARENA_PUSH(arena, keys->list, key);
    }
}

static bool visit_node(void *reader, dio_3ds_chunk *chunk) {
    keyframer *k = reader;
    keyed_node *node = &DIO_LAST(k->nodes);
    if (chunk->id == NODE_HEADER) {
        node->name = dio_3ds_chunk_name(chunk);
        dio_cursor_u32(&chunk->body); /* flags */
        node->parent_id = dio_cursor_u16(&chunk->body);
    } else if (chunk->id == NODE_ID) {
        k->id = dio_cursor_u16(&chunk->body);
    } else if (chunk->id == INSTANCE_NAME) {
        node->instance_name = dio_3ds_chunk_name(chunk);
    } else if (chunk->id == PIVOT) {
        node->pivot = dio_cursor_vec3(&chunk->body);
    } else if (chunk->id == ROLL_TRACK) {
        read_keys(k->import->arena, chunk, &node->roll);
    } else if (chunk->id >= POSITION_TRACK && chunk->id <= SCALE_TRACK) {
        read_keys(k->import->arena, chunk, &node->tracks[chunk->id - POSITION_TRACK]);
    }
    return true;
}

static bool visit_keyframer(void *reader, dio_3ds_chunk *chunk) {
    keyframer *k = reader;
    if (chunk->id < MESH_NODE || chunk->id > SPOT_NODE)
        return true;
    k->id = (unsigned)k->nodes.count; /* older files number them by their order */
    DIO_ARENA_PUSH(k->import->arena, k->nodes,
                   (keyed_node){.kind = chunk->id, .parent_id = NO_ID, .name = "", .instance_name = ""});
    if (!dio_import_check_count(k->import, k->nodes.count, "nodes") ||
        !dio_3ds_chunk_visit(k->import, chunk, visit_node, k))
        return false;
    if (k->id != NO_ID && !k->by_id[k->id])
        k->by_id[k->id] = (uint32_t)k->nodes.count;
    if (chunk->id == CAMERA_TARGET_NODE || chunk->id == SPOT_TARGET_NODE)
        dio_names_set(k->targets, DIO_LAST(k->nodes).name, (uint32_t)k->nodes.count - 1);
    return true;
}

/* At rest, a node stands as its first keys say. */
static void add_node(keyframer *k, keyed_node *keyed) {
    int number = (int)k->import->nodes.count, parent = (int)k->by_id[keyed->parent_id] - 1;
    dio_import_node *node = dio_import_add_node(
        k->import, dio_3ds_text(k->import, *keyed->instance_name ? keyed->instance_name : keyed->name));
    node->joint.parent = parent == number ? DIO_NONE : parent;
    uint32_t object = dio_names_get(k->objects->numbers, keyed->name);
    if (object != DIO_NOT_FOUND &&
        keyed->kind == (k->objects->list.items[object].mesh ? MESH_NODE : CAMERA_NODE))
        keyed->object = &k->objects->list.items[object];
    dio_joint_state *rest = &node->joint.rest;
    if (keyed->tracks[DIO_TRACK_POSITION].list.count)
        rest->position = keyed->tracks[DIO_TRACK_POSITION].list.items->value;
    if (keyed->tracks[DIO_TRACK_ROTATION].list.count)
        rest->rotation = dio_studio_turn(keyed->tracks[DIO_TRACK_ROTATION].list.items);
    if (keyed->tracks[DIO_TRACK_SCALE].list.count)
        rest->scale = keyed->tracks[DIO_TRACK_SCALE].list.items->value;
    node->matrix = dio_joint_matrix(rest);
}

/* Marks the nodes that meshes hang from, or else cameras. Returns whether one of those is shown twice. */
static bool mark_carriers(keyframer *k, unsigned kind) {
    bool repeats = false;
    for (int i = 0; i < (int)k->nodes.count; i++) {
        dio_3ds_object *object = k->nodes.items[i].object;
        if (!object || k->nodes.items[i].kind != kind)
            continue;
        repeats |= object->has_node;
        object->has_node = true;
        for (int at = i; at != DIO_NONE && !k->nodes.items[at].carries;
             at = k->import->nodes.items[at].joint.parent)
            k->nodes.items[at].carries = true;
    }
    return repeats;
}

static bool add_tracks(keyframer *k, uint32_t number) {
    keyed_node *node = &k->nodes.items[number];
    for (dio_track_kind kind = 0; kind < DIO_COUNT(node->tracks); kind++)
        if (node->tracks[kind].list.count > 1 && !node->track_of[kind]) {
            if (!dio_studio_add_track(k->import, number, kind, &node->tracks[kind]))
                return false;
            node->track_of[kind] = dio_studio_clip(k->import)->tracks.count;
        }
    return true;
}

static vec3s position_at(const keyframer *k, uint32_t number, float seconds) {
    vec3s position = k->import->nodes.items[number].joint.rest.position;
    size_t track = k->nodes.items[number].track_of[DIO_TRACK_POSITION];
    if (track)
        dio_track_sample(&dio_studio_clip(k->import)->tracks.items[track - 1], seconds, 0, position.raw);
    return position;
}

/* Degrees. `next` is a key that is known not to lie ahead, and moves on with the time. */
static float roll_at(const dio_studio_keys *roll, size_t *next, float seconds) {
    while (*next < roll->list.count && roll->list.items[*next].time <= seconds)
        ++*next;
    if (*next == 0 || *next == roll->list.count)
        return roll->list.count ? roll->list.items[*next ? *next - 1 : 0].value.x : 0;
    const dio_studio_key *key = &roll->list.items[*next];
    return glm_lerp(key[-1].value.x, key->value.x, glm_percent(key[-1].time, key->time, seconds));
}

static float last_time(const dio_studio_keys *keys) {
    return keys->list.count > 1 ? fmaxf(DIO_LAST(keys->list).time, 0) : 0;
}

/* Gives the node a rotation for each frame in which it or its target moves. */
static bool follow_target(keyframer *k, uint32_t number, uint32_t target) {
    enum { MOST_SAMPLES = 2000 };
    const keyed_node *keyed = &k->nodes.items[number];
    float seconds = fmaxf(fmaxf(last_time(&keyed->roll), last_time(&keyed->tracks[DIO_TRACK_POSITION])),
                          last_time(&k->nodes.items[target].tracks[DIO_TRACK_POSITION]));
    uint32_t steps = (uint32_t)fminf(roundf(seconds * FRAMES_A_SECOND), MOST_SAMPLES);
    if (!add_tracks(k, target) || !dio_import_count_keys(k->import, steps * 9.0))
        return false;
    dio_clip *clip = steps ? dio_studio_clip(k->import) : NULL;
    dio_track *track =
        clip ? dio_clip_add_track(clip, DIO_TRACK_ROTATION, number, steps + 1, DIO_KEYS_LINEAR) : NULL;
    dio_import_node *node = &k->import->nodes.items[number];
    for (size_t i = 0, next_roll = 0; i <= steps; i++) {
        float now = i ? seconds * (float)i / (float)steps : 0;
        versors turn = dio_studio_aim(glms_vec3_sub(position_at(k, target, now), position_at(k, number, now)),
                                      roll_at(&keyed->roll, &next_roll, now));
        if (i == 0)
            node->joint.rest.rotation = turn;
        if (track) {
            track->times[i] = now;
            memcpy(track->values + 4 * i, &turn, sizeof turn);
        }
    }
    node->matrix = dio_joint_matrix(&node->joint.rest);
    return !track || dio_import_finish_track(k->import, clip, track);
}

static bool add_carriers_tracks(keyframer *k) {
    for (uint32_t i = 0; i < k->nodes.count; i++) {
        keyed_node *node = &k->nodes.items[i];
        if (!node->carries || node->has_tracks)
            continue;
        node->has_tracks = true;
        bool aims = node->kind == CAMERA_NODE || node->kind == SPOT_NODE;
        uint32_t target = aims ? dio_names_get(k->targets, node->name) : DIO_NOT_FOUND;
        if (!add_tracks(k, i) || (target != DIO_NOT_FOUND && !follow_target(k, i, target)))
            return false;
    }
    return true;
}

/* Stored vertices face outward, so a mirror in an object's axes that its node lacks is put back. */
static mat4s into_node(const keyed_node *node, mat4s world) {
    mat4s axes = node->object->axes;
    if (glms_mat4_det(axes) < 0 && glms_mat4_det(world) > 0)
        axes = glms_scale(axes, dio_vec3(-1, 1, 1));
    return glms_mat4_mul(glms_translate_make(glms_vec3_negate(node->pivot)), glms_mat4_inv(axes));
}

/* NULL for a camera. */
static dio_import_instance *show(dio_import *import, const dio_3ds_object *object, int node) {
    if (!object->mesh) {
        dio_studio_add_camera(import, node, object->view_angle);
        return NULL;
    }
    dio_import_instance *instance = dio_import_add_instance(import, object->mesh, node);
    instance->is_in_world_space = true;
    return instance;
}

/* Vertices are stored in world space, which a keyframer that neither moves nor repeats a mesh can only
 * disturb. */
static void place_objects(keyframer *k, bool follows_nodes) {
    dio_import *import = k->import;
    const mat4s *world = dio_import_world_matrices(import);
    for (size_t i = 0; i < k->nodes.count; i++) {
        const keyed_node *node = &k->nodes.items[i];
        dio_import_instance *instance = node->object ? show(import, node->object, (int)i) : NULL;
        if (instance && follows_nodes) {
            instance->is_in_world_space = false;
            instance->matrix = into_node(node, world[i]);
        }
    }
    DIO_EACH (object, k->objects->list)
        if (!object->has_node) {
            dio_import_place_node(dio_import_add_node(import, dio_3ds_text(import, object->name)),
                                  object->axes);
            show(import, object, (int)import->nodes.count - 1);
        }
}

bool dio_3ds_read_keyframer(dio_import *import, dio_3ds_chunk *chunk, dio_3ds_objects *objects) {
    keyframer k = {.import = import,
                   .objects = objects,
                   .by_id = DIO_ARENA_NEW(import->arena, uint32_t, NO_ID + 1),
                   .targets = dio_arena_names(import->arena)};
    if (!dio_3ds_chunk_visit(import, chunk, visit_keyframer, &k))
        return false;
    DIO_EACH (keyed, k.nodes)
        add_node(&k, keyed);
    if (!dio_import_check_depth(import))
        return false;
    bool repeats = mark_carriers(&k, MESH_NODE);
    if (!add_carriers_tracks(&k))
        return false;
    bool follows_nodes = repeats || import->model->clips.count;
    mark_carriers(&k, CAMERA_NODE);
    if (!add_carriers_tracks(&k))
        return false;
    place_objects(&k, follows_nodes);
    return true;
}
