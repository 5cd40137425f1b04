/* gltf_clips.c: the animations of a glTF document. */
#include "formats/gltf/gltf.h"

#include <string.h>

/* A channel's sampler, read. The values of `targets` tracks are interleaved. */
typedef struct sampler {
    dio_keys keys;
    dio_gltf_array times, values;
    size_t value_count, targets;
} sampler;

static bool add_track(dio_import *import, const sampler *from, dio_track_kind kind, uint32_t first_target,
                      size_t target) {
    dio_clip *clip = &DIO_LAST(import->model->clips);
    dio_track *track = dio_clip_add_track(clip, kind, first_target + (uint32_t)target,
                                          (uint32_t)from->times.count, from->keys);
    size_t width = dio_track_width(kind);
    memcpy(track->times, from->times.numbers, from->times.count * sizeof(float));
    for (size_t i = 0; i < from->value_count; i++) {
        const float *v = from->values.numbers + (i * from->targets + target) * width;
        versors unit;
        if (kind == DIO_TRACK_ROTATION && from->keys != DIO_KEYS_CUBIC) {
            unit = glms_quat_normalize((versors){{v[0], v[1], v[2], v[3]}});
            v = unit.raw;
        }
        memcpy(track->values + i * width, v, width * sizeof(float));
    }
    return dio_import_finish_track(import, clip, track);
}

static bool add_channel(dio_gltf *gltf, const json_t *json, dio_track_kind kind, size_t node) {
    dio_import *import = gltf->import;
    const char *mode = dio_gltf_text(json, "interpolation");
    const uint32_t *weights = &gltf->first_weights[node];
    sampler from = {
        .keys = !strcmp(mode, "STEP")          ? DIO_KEYS_STEPPED
                : !strcmp(mode, "CUBICSPLINE") ? DIO_KEYS_CUBIC
                                               : DIO_KEYS_LINEAR,
        .targets = kind == DIO_TRACK_WEIGHT ? weights[1] - weights[0] : 1,
    };
    if (!dio_gltf_numbers(gltf, json, "input", &from.times) ||
        !dio_gltf_numbers(gltf, json, "output", &from.values))
        return false;
    from.value_count = from.times.count * (from.keys == DIO_KEYS_CUBIC ? 3 : 1);
    size_t numbers = from.value_count * from.targets * dio_track_width(kind);
    if (!from.times.count || from.values.count * from.values.width < numbers)
        return DIO_GLTF_REFUSE(gltf, "animation '%s' has fewer values than keys",
                               DIO_LAST(import->model->clips).name);
    bool ok = dio_import_count_keys(import, (double)(numbers + from.times.count * from.targets));
    for (size_t i = 0; ok && i < from.targets; i++)
        ok = add_track(import, &from, kind, kind == DIO_TRACK_WEIGHT ? weights[0] : (uint32_t)node, i);
    return ok;
}

static bool add_clip(dio_gltf *gltf, const json_t *animation, size_t number) {
    const char *name = dio_gltf_text(animation, "name");
    bool is_alone = dio_gltf_count(gltf->document, "animations") == 1;
    DIO_PUSH(gltf->import->model->clips,
             (dio_clip){.name = *name || is_alone ? dio_string_copy(*name ? name : "default")
                                                  : dio_format("animation%zu", number + 1)});
    DIO_GLTF_EACH (channel, animation, "channels") {
        const json_t *target = json_object_get(channel, "target");
        if (!dio_gltf_item(gltf->document, "nodes", target, "node"))
            continue;
        for (dio_track_kind kind = 0; kind < DIO_COUNT(dio_gltf_paths); kind++)
            if (!strcmp(dio_gltf_text(target, "path"), dio_gltf_paths[kind]) &&
                !add_channel(gltf, dio_gltf_item(animation, "samplers", channel, "sampler"), kind,
                             dio_gltf_size(target, "node", 0)))
                return false;
    }
    return true;
}

bool dio_gltf_read_clips(dio_gltf *gltf) {
    DIO_GLTF_EACH (animation, gltf->document, "animations")
        if (!add_clip(gltf, animation, animation_index))
            return false;
    return true;
}
