/* glb_clips.c: tracks become glTF's animations. */
#include "base/sort.h"
#include "formats/gltf/glb_writer.h"

#include "asset/animation/clip.h"
#include "asset/split.h"
#include "formats/gltf/gltf.h"

#include <string.h>

static size_t values_per_key(const dio_track *track) {
    return track->keys == DIO_KEYS_CUBIC ? 3 : 1;
}

void dio_glb_add_channel(dio_glb *glb, json_t *animation, int node, const dio_track *track, size_t width) {
    float *times = DIO_NEW(float, track->key_count);
    for (uint32_t i = 0; i < track->key_count; i++)
        times[i] = fmaxf(track->times[i], i ? nextafterf(fmaxf(times[i - 1], 1e-6f), INFINITY) : 0);
    int input = dio_glb_add_accessor(glb, times, track->key_count,
                                     (dio_glb_layout){DIO_GLTF_FLOAT, 1, .has_bounds = true});
    free(times);
    int element = dio_track_width(track->kind);
    int output =
        dio_glb_add_accessor(glb, track->values, track->key_count * values_per_key(track) * width / element,
                             (dio_glb_layout){DIO_GLTF_FLOAT, .width = element});
    const char *mode = track->keys == DIO_KEYS_CUBIC     ? "CUBICSPLINE"
                       : track->keys == DIO_KEYS_STEPPED ? "STEP"
                                                         : "LINEAR";
    int sampler =
        dio_gltf_append(animation, "samplers",
                        json_pack("{si si ss}", "input", input, "output", output, "interpolation", mode));
    dio_gltf_append(animation, "channels",
                    json_pack("{si s{si ss}}", "sampler", sampler, "target", "node", node, "path",
                              dio_gltf_paths[track->kind]));
}

static float time_of_key(const dio_clip *clip, const dio_track *track, uint32_t key) {
    return track->times ? track->times[key]
                        : clip->duration * (float)key / (float)DIO_MAX(track->key_count - 1, 1);
}

/* A joint's value, or its slope, as its node's. */
static void convert_value(const dio_model *model, const dio_track *track, bool is_slope, float *value) {
    size_t size = (size_t)dio_track_width(track->kind) * sizeof *value;
    dio_joint_state zero = {0}, state = zero;
    memcpy(dio_joint_channel(&state, track->kind), value, size);
    state = dio_node_state(model, (int)track->target, state);
    if (is_slope)
        state.position =
            glms_vec3_sub(state.position, dio_node_state(model, (int)track->target, zero).position);
    else
        state.rotation = glms_quat_normalize(state.rotation);
    memcpy(value, dio_joint_channel(&state, track->kind), size);
}

static void add_joint_track(dio_glb *glb, json_t *animation, const dio_model *model, const dio_clip *clip,
                            const dio_track *track, int node) {
    size_t width = (size_t)dio_track_width(track->kind), count = track->key_count * values_per_key(track);
    dio_track copy = *track;
    copy.times = DIO_NEW(float, track->key_count);
    copy.values = dio_duplicate(track->values, count * width * sizeof(float));
    for (uint32_t key = 0; key < track->key_count; key++)
        copy.times[key] = time_of_key(clip, track, key);
    for (size_t i = 0; i < count; i++)
        convert_value(model, track, track->keys == DIO_KEYS_CUBIC && i % 3 != 1, copy.values + i * width);
    dio_glb_add_channel(glb, animation, node, &copy, width);
    free(copy.times);
    free(copy.values);
}

static int compare_times(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* glTF has one channel for all of a mesh's weights, so it gets the keys of every track. Only tracks with the
 * same keys can keep their kind. `tracks` has one for each weight, or NULL. */
static dio_track merge_keys(const dio_clip *clip, const dio_track *const *tracks, size_t count) {
    DIO_ARRAY(float) times = {0};
    const dio_track *first = NULL;
    dio_track merged = {.kind = DIO_TRACK_WEIGHT, .keys = DIO_KEYS_LINEAR};
    for (size_t i = 0; i < count; i++)
        for (uint32_t key = 0; tracks[i] && key < tracks[i]->key_count; key++) {
            first = first ? first : tracks[i];
            DIO_PUSH(times, time_of_key(clip, tracks[i], key));
        }
    if (!first || !times.items)
        return merged;
    dio_stable_sort(merged.times = times.items, times.count, sizeof(float), compare_times);
    DIO_EACH (time, times)
        if (!merged.key_count || *time > merged.times[merged.key_count - 1])
            merged.times[merged.key_count++] = *time;
    merged.keys = first->keys;
    for (size_t i = 0; i < count; i++)
        if (tracks[i] && (tracks[i]->keys != first->keys ||
                          (first->keys == DIO_KEYS_CUBIC && tracks[i]->key_count != merged.key_count)))
            merged.keys = DIO_KEYS_LINEAR;
    return merged;
}

static void add_weight_tracks(dio_glb *glb, json_t *animation, const dio_model *model, const dio_clip *clip,
                              const dio_track *const *tracks, const dio_glb_morphed *morphed) {
    size_t count = morphed->count;
    dio_track merged = merge_keys(clip, tracks, count);
    size_t each = values_per_key(&merged);
    merged.values = DIO_NEW(float, merged.key_count *each *count);
    for (size_t row = 0; row < merged.key_count * each; row++)
        for (size_t i = 0; i < count; i++) {
            float *value = &merged.values[row * count + i];
            if (!tracks[i])
                *value = row % each == each / 2 ? model->weights.items[morphed->first_weight + i] : 0;
            else if (merged.keys == DIO_KEYS_CUBIC)
                *value = tracks[i]->values[row];
            else
                dio_track_sample(tracks[i], merged.times[row], clip->duration, value);
        }
    if (merged.key_count)
        dio_glb_add_channel(glb, animation, morphed->node, &merged, count);
    free(merged.times);
    free(merged.values);
}

static void add_clip(dio_glb *glb, const dio_model *model, const dio_clip *clip, const int *nodes,
                     const dio_glb_morphed_list *morphed) {
    /* Of two tracks for one thing, the later is the one that shows. */
    const dio_track **of_joints = DIO_NEW(const dio_track *, 3 * model->joints.count),
                    **of_weights = DIO_NEW(const dio_track *, model->weights.count);
    DIO_EACH (track, clip->tracks)
        *(track->kind == DIO_TRACK_WEIGHT ? &of_weights[track->target]
                                          : &of_joints[3 * track->target + track->kind]) = track;
    json_t *animation = json_object();
    dio_glb_name(animation, clip->name);
    for (size_t i = 0; i < 3 * model->joints.count; i++)
        if (of_joints[i] && nodes[i / 3] != DIO_NONE)
            add_joint_track(glb, animation, model, clip, of_joints[i], nodes[i / 3]);
    DIO_EACH (each, *morphed)
        add_weight_tracks(glb, animation, model, clip, of_weights + each->first_weight, each);
    if (dio_gltf_count(animation, "channels"))
        dio_gltf_append(glb->document, "animations", json_incref(animation));
    json_decref(animation);
    free(of_joints);
    free(of_weights);
}

void dio_glb_add_clips(dio_glb *glb, const dio_model *model, const int *nodes,
                       const dio_glb_morphed_list *morphed) {
    DIO_EACH (clip, model->clips)
        add_clip(glb, model, clip, nodes, morphed);
}
