/* import_clips.c: assimp's animations become clips. */
#include "formats/assimp/conversion.h"

#include <string.h>

typedef struct clip_source {
    dio_conversion *c;
    const struct aiAnimation *animation;
    size_t number;
    dio_clip *clip;
} clip_source;

/* The node of that name, if moving it can move anything that is drawn. */
static dio_import_node *node_to_move(dio_conversion *c, const struct aiString *name) {
    uint32_t index = dio_names_get(&c->node_numbers, name->data);
    return index != DIO_NOT_FOUND && c->nodes.items[index].matters ? &c->nodes.items[index] : NULL;
}

bool dio_mark_animated_nodes(dio_conversion *c) {
    bool any = false;
    for (unsigned i = 0; i < c->scene->mNumAnimations; i++)
        for (unsigned k = 0; k < c->scene->mAnimations[i]->mNumChannels; k++) {
            dio_import_node *node = node_to_move(c, &c->scene->mAnimations[i]->mChannels[k]->mNodeName);
            if (node)
                any = node->animated = true;
        }
    return any;
}

static float seconds_of(const clip_source *from, double ticks) {
    enum { FRAMES_A_SECOND_IN_3DS = 30 };
    double rate = from->animation->mTicksPerSecond;
    return (float)(ticks / (rate > 0 ? rate : FRAMES_A_SECOND_IN_3DS));
}

/* Puts a copy of each key just ahead of the next, so that values jump. */
static void make_stepped(dio_track *track) {
    size_t width = dio_track_width(track->kind), count = 2 * (size_t)track->key_count - 1;
    track->times = dio_reallocate(track->times, count, sizeof(float));
    track->values = dio_reallocate(track->values, count, width * sizeof(float));
    for (size_t i = count; i-- > 1;) {
        track->times[i] = track->times[(i + 1) / 2];
        memcpy(track->values + i * width, track->values + i / 2 * width, width * sizeof(float));
    }
    track->key_count = (uint32_t)count;
}

static bool finish_track(const clip_source *from, dio_track *track, const struct aiString *node) {
    size_t numbers = (size_t)track->key_count * dio_track_width(track->kind);
    if (!dio_check_finite(from->c, track->times, track->key_count, "a key's time") ||
        !dio_check_finite(from->c, track->values, numbers, "a key's value"))
        return false;
    for (uint32_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1])
            return dio_refuse(from->c->import->load, from->c->import->source,
                              "the keys of animation '%s' are not in order of time", from->clip->name);
    from->clip->duration = fmaxf(from->clip->duration, track->times[track->key_count - 1]);

    char *label = dio_track_label(from->number, node->data, track->kind);
    if (dio_names_get(&from->c->import->stepped_tracks, label) != DIO_NOT_FOUND)
        make_stepped(track);
    free(label);
    return true;
}

static bool add_vector_track(const clip_source *from, const struct aiNodeAnim *channel, uint32_t joint,
                             dio_track_kind kind) {
    bool moves = kind == DIO_TRACK_POSITION;
    const struct aiVectorKey *keys = moves ? channel->mPositionKeys : channel->mScalingKeys;
    unsigned count = moves ? channel->mNumPositionKeys : channel->mNumScalingKeys;
    if (!count)
        return true;
    dio_track *track = dio_clip_add_track(from->clip, kind, joint, count, true);
    for (size_t i = 0; i < count; i++) {
        track->times[i] = seconds_of(from, keys[i].mTime);
        memcpy(track->values + 3 * i, &keys[i].mValue, 3 * sizeof(float));
    }
    return finish_track(from, track, &channel->mNodeName);
}

typedef struct rotation_key {
    float time;
    versors rotation;
} rotation_key;

typedef DIO_ARRAY(rotation_key) rotation_keys;

/* Each later key of a 3DS file is a step in the parent's space, which assimp applies in the node's own.
 * The step is taken out again, and added in parts of a quarter turn at most. */
static void add_3ds_step(rotation_keys *keys, versors before, rotation_key after) {
    versors step = glms_quat_mul(glms_quat_conjugate(before), after.rotation);
    vec3s axis = glms_vec3_scale(dio_vec3(step.x, step.y, step.z), copysignf(1, step.w));
    float sine = glms_vec3_norm(axis), angle = 2 * atan2f(sine, fabsf(step.w)) * DIO_3DS_STEP_DIVISOR;
    rotation_key start = DIO_LAST(*keys);
    int parts = angle > GLM_PI_2f ? (int)ceilf(angle / GLM_PI_2f) : 1;
    for (int i = 1; i <= parts; i++) {
        float share = (float)i / (float)parts;
        versors turn =
            sine > 1e-12f ? glms_quatv(angle * share, glms_vec3_divs(axis, sine)) : glms_quat_identity();
        DIO_PUSH(*keys, (rotation_key){i == parts ? after.time : glm_lerp(start.time, after.time, share),
                                       glms_quat_normalize(glms_quat_mul(turn, start.rotation))});
    }
}

static bool add_rotation_track(const clip_source *from, const struct aiNodeAnim *channel, uint32_t joint) {
    rotation_keys keys = {0};
    versors before = {0};
    for (size_t i = 0; i < channel->mNumRotationKeys; i++) {
        struct aiQuaternion q = channel->mRotationKeys[i].mValue;
        rotation_key key = {seconds_of(from, channel->mRotationKeys[i].mTime),
                            glms_quat_normalize((versors){{q.x, q.y, q.z, q.w}})};
        if (i && from->c->import->dialect == DIO_IMPORT_3DS)
            add_3ds_step(&keys, before, key);
        else
            DIO_PUSH(keys, key);
        before = key.rotation;
    }
    if (!keys.count)
        return true;
    dio_track *track = dio_clip_add_track(from->clip, DIO_TRACK_ROTATION, joint, (uint32_t)keys.count, true);
    for (size_t i = 0; i < keys.count; i++) {
        track->times[i] = keys.items[i].time;
        memcpy(track->values + 4 * i, &keys.items[i].rotation, sizeof(versors));
    }
    DIO_FREE(keys);
    return finish_track(from, track, &channel->mNodeName);
}

static bool add_weight_tracks(const clip_source *from, const struct aiMeshMorphAnim *channel) {
    const dio_import_node *node = node_to_move(from->c, &channel->mName);
    /* Every key of a glTF file weighs the same morphs, in order. */
    uint32_t count =
        node && channel->mNumKeys ? DIO_MIN(node->weight_count, channel->mKeys->mNumValuesAndWeights) : 0;
    for (uint32_t morph = 0; morph < count; morph++) {
        dio_track *track = dio_clip_add_track(from->clip, DIO_TRACK_WEIGHT, node->first_weight + morph,
                                              channel->mNumKeys, true);
        for (size_t i = 0; i < track->key_count; i++) {
            track->times[i] = seconds_of(from, channel->mKeys[i].mTime);
            track->values[i] = (float)channel->mKeys[i].mWeights[morph];
        }
        if (!finish_track(from, track, &channel->mName))
            return false;
    }
    return true;
}

static bool convert_clip(const clip_source *from) {
    for (unsigned i = 0; i < from->animation->mNumChannels; i++) {
        const struct aiNodeAnim *channel = from->animation->mChannels[i];
        const dio_import_node *node = node_to_move(from->c, &channel->mNodeName);
        if (!node)
            continue;
        uint32_t joint = (uint32_t)(node - from->c->nodes.items);
        if (!add_vector_track(from, channel, joint, DIO_TRACK_POSITION) ||
            !add_rotation_track(from, channel, joint) ||
            !add_vector_track(from, channel, joint, DIO_TRACK_SCALE))
            return false;
    }
    for (unsigned i = 0; i < from->animation->mNumMorphMeshChannels; i++)
        if (!add_weight_tracks(from, from->animation->mMorphMeshChannels[i]))
            return false;
    return true;
}

bool dio_convert_clips(dio_conversion *c) {
    for (unsigned i = 0; i < c->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = c->scene->mAnimations[i];
        bool named = c->import->dialect == DIO_IMPORT_GLTF && animation->mName.length;
        DIO_PUSH(c->model->clips,
                 (dio_clip){.name = named                           ? dio_string_copy(animation->mName.data)
                                    : c->scene->mNumAnimations == 1 ? dio_string_copy("default")
                                                                    : dio_format("animation%u", i + 1)});
        if (!convert_clip(&(clip_source){c, animation, i, &DIO_LAST(c->model->clips)}))
            return false;
    }
    return true;
}
