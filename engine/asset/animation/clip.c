#include "asset/animation/clip.h"

#include <string.h>

dio_posture dio_posture_create(const dio_model *model) {
    dio_posture posture = {DIO_NEW(dio_joint_state, model->joints.count),
                           DIO_NEW(float, model->weights.count)};
    dio_posture_sample(posture, model, DIO_NONE, 0);
    return posture;
}

void dio_posture_free(dio_posture posture) {
    free(posture.joints);
    free(posture.weights);
}

void dio_posture_copy(dio_posture posture, const dio_model *model, dio_posture from) {
    memcpy(posture.joints, from.joints, model->joints.count * sizeof *from.joints);
    memcpy(posture.weights, from.weights, model->weights.count * sizeof *from.weights);
}

versors dio_rotation_between(versors from, versors to, float share) {
    float cosine = glms_quat_dot(from, to), near = 1 - share, far = share;
    /* Close keys, as most are, need no trigonometry: the chord is out by under a fiftieth of a degree. */
    if (fabsf(cosine) < 0.99f) {
        float angle = acosf(fabsf(cosine));
        near = sinf(near * angle);
        far = sinf(far * angle);
    }
    far = copysignf(1, cosine) * far;
    versors sum;
    for (int i = 0; i < 4; i++)
        sum.raw[i] = near * from.raw[i] + far * to.raw[i];
    return glms_quat_normalize(sum);
}

/* The last key at or before `seconds`, and the share of the way from it to the next. */
static uint32_t find_key(const dio_track *track, float seconds, float duration, float *share) {
    uint32_t last = track->key_count - 1;
    *share = 0;
    if (track->keys == DIO_KEYS_EVEN) {
        float place = duration > 0 ? seconds / duration * (float)last : 0;
        uint32_t key = DIO_MIN((uint32_t)place, last);
        if (key < last)
            *share = place - (float)key;
        return key;
    }
    uint32_t low = 0, high = last;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (track->times[middle] <= seconds)
            low = middle;
        else
            high = middle - 1;
    }
    if (track->keys != DIO_KEYS_STEPPED && low < last && seconds > track->times[low])
        *share = (seconds - track->times[low]) / (track->times[low + 1] - track->times[low]);
    return low;
}

/* Hermite's curve from one key to the next. */
static void sample_curve(const dio_track *track, uint32_t key, float s, float *value) {
    size_t width = dio_track_width(track->kind);
    const float *a = track->values + width * (3 * (size_t)key + 1);
    memcpy(value, a, width * sizeof *a);
    for (size_t i = 0; s > 0 && i < width; i++) {
        float leaving = a[width + i], arriving = a[2 * width + i], b = a[3 * width + i];
        float span = track->times[key + 1] - track->times[key];
        value[i] +=
            s * s * (3 - 2 * s) * (b - a[i]) + span * s * (1 - s) * ((1 - s) * leaving - s * arriving);
    }
    if (track->kind == DIO_TRACK_ROTATION) {
        versors unit = glms_quat_normalize((versors){{value[0], value[1], value[2], value[3]}});
        memcpy(value, &unit, sizeof unit);
    }
}

void dio_track_sample(const dio_track *track, float seconds, float duration, float *value) {
    float share;
    uint32_t key = find_key(track, seconds, duration, &share);
    size_t width = dio_track_width(track->kind);
    const float *a = track->values + width * key, *b = share > 0 ? a + width : a;
    if (track->keys == DIO_KEYS_CUBIC) {
        sample_curve(track, key, share, value);
    } else if (track->kind == DIO_TRACK_ROTATION) {
        versors from = {{a[0], a[1], a[2], a[3]}}, to = {{b[0], b[1], b[2], b[3]}};
        versors between = share > 0 ? dio_rotation_between(from, to, share) : from;
        memcpy(value, &between, sizeof between);
    } else {
        for (size_t i = 0; i < width; i++)
            value[i] = glm_lerp(a[i], b[i], share);
    }
}

float *dio_joint_channel(dio_joint_state *state, dio_track_kind kind) {
    return kind == DIO_TRACK_POSITION   ? state->position.raw
           : kind == DIO_TRACK_ROTATION ? state->rotation.raw
                                        : state->scale.raw;
}

void dio_posture_sample(dio_posture posture, const dio_model *model, int clip, float seconds) {
    for (size_t i = 0; i < model->joints.count; i++)
        posture.joints[i] = model->joints.items[i].rest;
    for (size_t i = 0; i < model->weights.count; i++)
        posture.weights[i] = model->weights.items[i];
    dio_posture_overlay(posture, model, clip, seconds);
}

static void overlay_clip(dio_posture posture, const dio_clip *clip, float seconds) {
    DIO_EACH (track, clip->tracks)
        dio_track_sample(track, seconds, clip->duration,
                         track->kind == DIO_TRACK_WEIGHT
                             ? &posture.weights[track->target]
                             : dio_joint_channel(&posture.joints[track->target], track->kind));
}

void dio_posture_overlay(dio_posture posture, const dio_model *model, int clip, float seconds) {
    if (clip >= 0)
        overlay_clip(posture, &model->clips.items[clip], seconds);
    for (size_t i = 0; clip == DIO_ALL_CLIPS && i < model->clips.count; i++)
        overlay_clip(posture, &model->clips.items[i], seconds);
}

float dio_clip_duration(const dio_model *model, int clip) {
    float duration = clip >= 0 ? model->clips.items[clip].duration : 0;
    for (size_t i = 0; clip == DIO_ALL_CLIPS && i < model->clips.count; i++)
        duration = fmaxf(duration, model->clips.items[i].duration);
    return duration;
}

void dio_posture_blend(dio_posture posture, const dio_model *model, dio_posture other, float share) {
    for (size_t i = 0; i < model->joints.count; i++) {
        dio_joint_state *joint = &posture.joints[i];
        joint->position = glms_vec3_lerp(joint->position, other.joints[i].position, share);
        joint->rotation = dio_rotation_between(joint->rotation, other.joints[i].rotation, share);
        joint->scale = glms_vec3_lerp(joint->scale, other.joints[i].scale, share);
    }
    for (size_t i = 0; i < model->weights.count; i++)
        posture.weights[i] = glm_lerp(posture.weights[i], other.weights[i], share);
}
