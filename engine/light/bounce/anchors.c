/* Each anchor is the trial point farthest from all before it, in place and in facing. */
#include "light/bounce/anchors.h"

enum { TRIALS_TO_AN_ANCHOR = 8, LEAST_TRIALS = 96, ALL_ANCHORS = 1536, LEAST_ANCHORS = 6 };

/* Only a slab as thin as a door does without anchors on its edges. A sofa's base needs them. */
#define THICKEST_WITH_BARE_EDGES 0.08f

typedef struct trial {
    dio_anchor anchor;
    vec3s position, facing;
    float gap;         /* squared, to the nearest anchor */
    uint32_t occluder; /* the nearest of those */
} trial;

typedef DIO_ARRAY(trial) trial_list;

bool dio_is_slab(vec3s size, float thickest) {
    float width = DIO_CLAMP(size.x, DIO_MIN(size.y, size.z), DIO_MAX(size.y, size.z)); /* the median */
    return glms_vec3_min(size) <= thickest * width;
}

size_t dio_anchors_each(size_t objects) {
    size_t each = DIO_MOST_ANCHORS;
    while (each > LEAST_ANCHORS && each * objects > ALL_ANCHORS)
        each /= 2;
    return each;
}

/* Rounded, so that turning an object does not change it. */
static vec3s scale_of(const dio_light_object *object) {
    vec3s scale;
    for (int axis = 0; axis < 3; axis++) {
        int exponent;
        float fraction = frexpf(glms_vec3_norm(glms_vec3(object->world.col[axis])) * 1.0137f, &exponent);
        scale.raw[axis] = ldexpf(roundf(fraction * 32) / 32, exponent);
    }
    return scale;
}

static void scaled_triangle(const dio_light_shape *shape, size_t triangle, vec3s scale, vec3s corners[3]) {
    for (size_t k = 0; k < 3; k++)
        corners[k] = glms_vec3_mul(shape->corners.items[3 * triangle + k], scale);
}

/* Returns the area of all the sides that can be seen. */
static float make_trials(const dio_light_shape *shape, vec3s scale, size_t anchor_count, trial_list *trials) {
    size_t triangles = shape->triangles.count,
           count = DIO_MAX(TRIALS_TO_AN_ANCHOR * anchor_count, LEAST_TRIALS);
    float *areas = DIO_NEW(float, triangles);
    vec3s corners[3];
    for (size_t i = 0; i < triangles; i++) {
        scaled_triangle(shape, i, scale, corners);
        areas[i] = glms_vec3_norm(dio_area_vector(corners)) / 2;
    }
    dio_area_sample *samples = DIO_NEW(dio_area_sample, count);
    float area = dio_spread_over(areas, triangles, samples, count);
    float facing_length = 1.5f * sqrtf(area / (float)anchor_count);
    for (size_t i = 0; i < count && area > 0; i++) {
        scaled_triangle(shape, samples[i].triangle, scale, corners);
        vec3s facing = glms_vec3_scale_as(dio_area_vector(corners), facing_length);
        for (int side = 1; side >= -1; side -= 2)
            if (shape->triangles.items[samples[i].triangle].outside != -side)
                DIO_PUSH(*trials, (trial){{samples[i], side < 0, 0},
                                          dio_between_corners(corners, samples[i].u, samples[i].v),
                                          glms_vec3_scale(facing, (float)side),
                                          INFINITY,
                                          0});
    }
    free(areas);
    free(samples);
    return area * (float)trials->count / (float)count;
}

/* A slab's two sides may be lit quite differently, and an anchor on an edge would serve both. So this keeps
 * only the trials on its faces. Returns its thickness, or INFINITY for any other shape. */
static float keep_to_faces(vec3s size, trial_list *trials) {
    int thin = dio_box_longest_axis((dio_box){size, glms_vec3_zero()});
    float thickness = size.raw[thin];
    size_t kept = 0;
    if (!dio_is_slab(size, THICKEST_WITH_BARE_EDGES))
        return INFINITY;
    DIO_EACH (t, *trials)
        if (glm_pow2(t->facing.raw[thin]) > 0.8f * glms_vec3_norm2(t->facing))
            trials->items[kept++] = *t;
    trials->count = kept ? kept : trials->count;
    return kept ? thickness : INFINITY;
}

void dio_anchors_fit(dio_anchors *anchors, const dio_light_object *object, size_t count) {
    vec3s scale = scale_of(object);
    uint64_t key =
        dio_hash_floats(dio_hash_step(object->shape->hash + object->is_untraced, count), scale.raw, 3);
    if (key == anchors->key)
        return;
    trial_list trials = {0};
    anchors->key = key;
    anchors->area = make_trials(object->shape, scale, count, &trials);
    vec3s size = glms_vec3_mul(glms_vec3_sub(object->shape->box.max, object->shape->box.min), scale);
    /* A figure is often modelled flat, with its arms out. */
    anchors->thickness = object->is_untraced ? INFINITY : keep_to_faces(size, &trials);
    anchors->list.count = 0;
    const trial *farthest = trials.items;
    for (uint32_t number = 0; number < count && farthest; number++) {
        trial chosen = *farthest;
        DIO_PUSH(anchors->list, chosen.anchor);
        DIO_EACH (t, trials) {
            float gap = glms_vec3_distance2(t->position, chosen.position) +
                        glms_vec3_distance2(t->facing, chosen.facing);
            t->occluder = gap < t->gap && number < DIO_MOST_OCCLUDERS ? number : t->occluder;
            t->gap = DIO_MIN(gap, t->gap);
        }
        DIO_EACH (t, trials)
            farthest = t->gap > farthest->gap ? t : farthest;
        anchors->spacing = sqrtf(farthest->gap);
    }
    DIO_EACH (t, trials)
        anchors->list.items[t->occluder].area += anchors->area / (float)trials.count;
    DIO_FREE(trials);
}

vec3s dio_anchor_normal(const dio_anchor *anchor, const dio_light_object *object, const vec3s corners[3]) {
    vec3s normal = dio_area_vector(corners);
    float length = glms_vec3_norm(normal);
    return length > 0 ? glms_vec3_divs(normal, anchor->is_on_back != object->is_mirrored ? -length : length)
                      : dio_vec3(0, 1, 0);
}
