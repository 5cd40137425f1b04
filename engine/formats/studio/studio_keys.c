#include "formats/studio/studio_keys.h"

#include "asset/animation/clip.h"

#include <string.h>

static versors turn_by(vec3s axis, float clockwise) {
    return isnormal(glms_vec3_norm(axis)) ? glms_quatv(-clockwise, axis) : glms_quat_identity();
}

versors dio_studio_turn(const dio_studio_key *key) {
    return glms_quat_normalize(turn_by(key->value, key->angle));
}

versors dio_studio_aim(vec3s forward, float roll) {
    float heading = atan2f(-forward.x, forward.y), tilt = atan2f(hypotf(forward.x, forward.y), -forward.z);
    versors level = glms_quat_mul(glms_quat(heading, 0, 0, 1), glms_quat(tilt, 1, 0, 0));
    return glms_quat_mul(level, glms_quat(glm_rad(-roll), 0, 0, 1));
}

void dio_studio_add_camera(dio_import *import, int node, float view_angle) {
    DIO_PUSH(import->model->cameras,
             (dio_model_camera){.name = dio_string_copy(import->nodes.items[node].joint.name),
                                .joint = node,
                                .view_angle = glm_clamp(view_angle, 0.01f, 179),
                                .is_angle_across = true});
}

dio_clip *dio_studio_clip(dio_import *import) {
    if (!import->model->clips.count)
        DIO_PUSH(import->model->clips, (dio_clip){.name = dio_string_copy("default")});
    return import->model->clips.items;
}

/* A track takes the short arc, so a long step is cut into quarter turns. */
static uint32_t parts_of_step(const dio_studio_keys *keys, size_t i) {
    enum { MOST_PARTS = 4000 };
    return i && keys->is_spline
               ? (uint32_t)fminf(fabsf(keys->list.items[i].angle) / GLM_PI_2f + 1, MOST_PARTS)
               : 1;
}

static void fill_rotations(dio_track *track, const dio_studio_keys *keys) {
    versors total = glms_quat_identity();
    for (size_t i = 0, filled = 0; i < keys->list.count; i++) {
        const dio_studio_key *key = &keys->list.items[i];
        versors start = total;
        for (uint32_t part = 1, parts = parts_of_step(keys, i); part <= parts; part++, filled++) {
            float share = (float)part / (float)parts;
            total = glms_quat_normalize(glms_quat_mul(turn_by(key->value, key->angle * share), start));
            track->times[filled] =
                part == parts ? key->time : fminf(glm_lerp(key[-1].time, key->time, share), key->time);
            memcpy(track->values + 4 * filled, &total, sizeof total);
        }
    }
}

/* Kochanek and Bartels' spline. `side` is -1 for the slope coming in, and 1 for the one going out. */
static vec3s slope_at(const dio_studio_keys *keys, const dio_studio_key *key, float side) {
    if (keys->has_slopes)
        return key->slopes[side > 0];
    const dio_studio_key *before = key > keys->list.items ? key - 1 : key,
                         *after = key < &DIO_LAST(keys->list) ? key + 1 : key;
    float span = after->time - before->time, corner = side * key->continuity;
    vec3s behind = glms_vec3_scale(glms_vec3_sub(key->value, before->value), (1 + corner) * (1 + key->bias));
    vec3s ahead = glms_vec3_scale(glms_vec3_sub(after->value, key->value), (1 - corner) * (1 - key->bias));
    return glms_vec3_scale(glms_vec3_add(behind, ahead), span > 0 ? (1 - key->tension) / span : 0);
}

static void fill_vectors(dio_track *track, const dio_studio_keys *keys) {
    float *time = track->times;
    vec3s *value = (vec3s *)track->values;
    DIO_EACH (key, keys->list) {
        *time++ = key->time;
        if (keys->is_spline)
            *value++ = slope_at(keys, key, -1);
        *value++ = key->value;
        if (keys->is_spline)
            *value++ = slope_at(keys, key, 1);
    }
}

/* How far along a span it is after that share of the time: it speeds up evenly, coasts, and slows evenly. */
static float eased(float share, float speeding, float slowing) {
    float total = fmaxf(speeding + slowing, 1);
    speeding /= total;
    slowing /= total;
    float rate = 1 / (2 - speeding - slowing);
    if (share < speeding)
        return rate * share * share / speeding;
    return share <= 1 - slowing ? rate * (2 * share - speeding)
                                : 1 - rate * (1 - share) * (1 - share) / slowing;
}

/* Replaces the clip's last track by samples of it that are taken at eased times. */
static bool apply_easing(dio_import *import, dio_clip *clip, const dio_studio_keys *keys) {
    enum { SAMPLES_A_PART = 32 };
    dio_track plain = DIO_LAST(clip->tracks);
    double count = (plain.key_count - 1.0) * SAMPLES_A_PART + 1;
    if (!dio_import_count_keys(import, count * 5))
        return false;
    clip->tracks.count--;
    dio_track *track = dio_clip_add_track(clip, plain.kind, plain.target, (uint32_t)count, DIO_KEYS_LINEAR);
    size_t filled = 0;
    for (size_t i = 1; i < keys->list.count; i++) {
        const dio_studio_key *key = &keys->list.items[i];
        uint32_t steps = SAMPLES_A_PART * (plain.kind == DIO_TRACK_ROTATION ? parts_of_step(keys, i) : 1);
        for (uint32_t step = i > 1; step <= steps; step++, filled++) {
            float share = (float)step / (float)steps, span = key->time - key[-1].time;
            float progress = eased(share, glm_clamp_zo(key[-1].ease_from), glm_clamp_zo(key->ease_to));
            track->times[filled] = fminf(key[-1].time + share * span, key->time);
            dio_track_sample(&plain, key[-1].time + progress * span, 0,
                             track->values + filled * dio_track_width(plain.kind));
        }
    }
    free(plain.times);
    free(plain.values);
    return dio_import_finish_track(import, clip, track);
}

bool dio_studio_add_track(dio_import *import, uint32_t node, dio_track_kind kind,
                          const dio_studio_keys *keys) {
    bool turns = kind == DIO_TRACK_ROTATION;
    double count = 0;
    for (size_t i = 0; i < keys->list.count; i++)
        count += turns ? parts_of_step(keys, i) : 1;
    if (!dio_import_count_keys(import, count * 9))
        return false;
    dio_clip *clip = dio_studio_clip(import);
    dio_track *track = dio_clip_add_track(clip, kind, node, (uint32_t)count,
                                          keys->is_spline && !turns ? DIO_KEYS_CUBIC : DIO_KEYS_LINEAR);
    (turns ? fill_rotations : fill_vectors)(track, keys);
    bool is_eased = false;
    DIO_EACH (key, keys->list)
        is_eased |= keys->list.count > 1 && (key->ease_to > 0 || key->ease_from > 0);
    return dio_import_finish_track(import, clip, track) && (!is_eased || apply_easing(import, clip, keys));
}
