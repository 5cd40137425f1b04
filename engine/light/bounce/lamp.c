#include "light/bounce/lamp.h"

enum {
    LEAST_DISCS = 2048,
    MOST_DISCS = 16384,
    DISCS_TO_A_SPACING = 256, /* of its length */
    /* However small a lamp looks, it is cut into this many, for its shape and its penumbras. */
    LEAST_CLUSTERS = 24,
    /* So many cuts part the sides of a box, which one disc could not stand for. */
    CUTS_BY_FACING = 5,
    TRIAL_RAYS = 6,
};

static float emitting_weight(const dio_light_object *object, uint32_t triangle, bool by_power) {
    float brightest = glms_vec3_max(dio_coating_of(object, triangle)->emission);
    if (brightest <= 0)
        return 0;
    vec3s corners[3];
    dio_object_triangle(object, triangle, corners);
    return glms_vec3_norm(dio_area_vector(corners)) / 2 * (by_power ? brightest : 1);
}

float dio_emitting_area(const dio_light_object *object) {
    float area = 0;
    for (uint32_t i = 0; i < object->shape->triangles.count; i++)
        area += emitting_weight(object, i, false);
    return area;
}

static dio_lamp_disc disc_at(dio_object_point point, float power) {
    vec3s corners[3];
    dio_object_triangle(point.object, point.triangle, corners);
    vec3s normal = glms_vec3_normalize(dio_area_vector(corners));
    bool is_front_buried = dio_is_buried_side(point.object, point.triangle, true);
    return (dio_lamp_disc){dio_between_corners(corners, point.u, point.v),
                           is_front_buried ? glms_vec3_negate(normal) : normal,
                           dio_rgb_of(dio_emission_at(point)) * dio_opacity_at(point),
                           power / glms_vec3_max(dio_coating_of(point.object, point.triangle)->emission),
                           !is_front_buried && !dio_is_buried_side(point.object, point.triangle, false)};
}

static void add_discs(dio_lamp *lamp, const dio_light_object *const *objects, size_t count, size_t discs) {
    DIO_ARRAY(float) weights = {0};
    for (size_t i = 0; i < count; i++)
        for (uint32_t triangle = 0; triangle < objects[i]->shape->triangles.count; triangle++)
            DIO_PUSH(weights, emitting_weight(objects[i], triangle, true));
    dio_area_sample *samples = DIO_NEW(dio_area_sample, discs);
    float power = dio_spread_over(weights.items, weights.count, samples, discs);
    for (size_t i = 0, passed = 0; i < discs && power > 0; i++) {
        while (samples[i].triangle - passed >= (*objects)->shape->triangles.count)
            passed += (*objects++)->shape->triangles.count;
        dio_object_point point = {*objects, (uint32_t)(samples[i].triangle - passed), samples[i].u,
                                  samples[i].v};
        DIO_PUSH(lamp->discs, disc_at(point, power / (float)discs));
    }
    free(samples);
    DIO_FREE(weights);
}

static vec3s key_of(const dio_lamp_disc *disc, bool by_facing) {
    return by_facing ? disc->normal : disc->position;
}

static dio_box range_of(const dio_lamp_disc *discs, uint32_t count, bool by_facing) {
    dio_box range = DIO_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        range = dio_box_add(range, key_of(&discs[i], by_facing));
    return range;
}

/* Moves to the front those on one side of the middle, and returns how many: neither none nor all. */
static uint32_t halve(dio_lamp_disc *discs, uint32_t count, dio_box range, bool by_facing) {
    int axis = dio_box_longest_axis(range);
    float middle = glm_lerp(range.min.raw[axis], range.max.raw[axis], 0.49f);
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++)
        if (key_of(&discs[i], by_facing).raw[axis] < middle) {
            dio_lamp_disc moved = discs[i];
            discs[i] = discs[front];
            discs[front++] = moved;
        }
    return front > 0 && front < count ? front : count / 2;
}

/* The one nearest the mean, in place and in facing. */
static uint32_t typical_of(const dio_lamp_disc *discs, uint32_t count, float radius) {
    vec3s position = {0}, normal = {0};
    for (uint32_t i = 0; i < count; i++) {
        position = glms_vec3_lerp(position, discs[i].position, 1 / (float)(i + 1));
        normal = glms_vec3_lerp(normal, discs[i].normal, 1 / (float)(i + 1));
    }
    uint32_t typical = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float distance = glms_vec3_distance2(discs[i].position, position) +
                         glms_vec3_distance2(discs[i].normal, normal) * radius * radius;
        typical = distance < least ? i : typical;
        least = DIO_MIN(distance, least);
    }
    return typical;
}

static void add_cluster(dio_lamp *lamp, uint32_t first, uint32_t count, int depth) {
    dio_lamp_disc *discs = lamp->discs.items + first;
    dio_box box = range_of(discs, count, false), facings = range_of(discs, count, true);
    size_t number = lamp->clusters.count;
    DIO_PUSH(lamp->clusters,
             (dio_lamp_cluster){dio_box_centre(box), glms_vec3_norm(dio_box_reach(box)), .count = count});
    if (count > 1) {
        bool by_facing = depth < CUTS_BY_FACING && glms_vec3_max(dio_box_reach(facings)) > 0.4f;
        uint32_t front = halve(discs, count, by_facing ? facings : box, by_facing);
        add_cluster(lamp, first, front, depth + 1);
        add_cluster(lamp, first + front, count - front, depth + 1);
    }
    dio_lamp_cluster *cluster = &lamp->clusters.items[number];
    cluster->typical = first + typical_of(discs, count, cluster->radius);
    cluster->end = (uint32_t)lamp->clusters.count;
}

dio_lamp *dio_lamp_create(const dio_light_object *const *objects, size_t count, float finest) {
    dio_lamp *lamp = DIO_NEW(dio_lamp, 1);
    *lamp = (dio_lamp){.box = DIO_EMPTY_BOX, .widest = count > 1 ? 0.25f : 0.12f, .least_height = 2 * finest};
    for (size_t i = 0; i < count; i++)
        lamp->box = dio_box_join(lamp->box, objects[i]->box);
    vec3s size = glms_vec3_sub(lamp->box.max, lamp->box.min);
    lamp->width = dio_quantile(size.raw, 3, 0.5f) + 1e-20f;
    lamp->shut_in_height = DIO_MIN(0.015f * lamp->width, DIO_THINNEST_GAP * finest);
    float discs = count > 1 ? MOST_DISCS : glms_vec3_norm(size) / finest * DISCS_TO_A_SPACING;
    add_discs(lamp, objects, count, (size_t)DIO_CLAMP(discs, LEAST_DISCS, MOST_DISCS));
    if (lamp->discs.count)
        add_cluster(lamp, 0, (uint32_t)lamp->discs.count, 0);
    return lamp;
}

/* The side of a ceiling panel throws a glow that is narrower than the patches, and would come out in blots.
 * So it is taken to stand farther off, which spreads the same light wider. A wide lamp hides the glow of its
 * own back. */
static float lift_of(const dio_lamp *lamp, float height, float facing) {
    float share = DIO_CLAMP(height / lamp->width, 1 - facing * facing, 1);
    return DIO_MAX(lamp->least_height * share - height, 0);
}

/* Returns the share of the disc's light that arrives, or -1 if it faces away. Shadows are tested from points
 * all over a patch, but the rest from its middle: one disc to each point would be noisy close by. */
static float add_disc(dio_gathered *sum, const dio_lamp *lamp, size_t number, float count,
                      const dio_receiver *r, uint32_t turn) {
    const dio_lamp_disc *disc = &lamp->discs.items[number];
    vec3s toward = glms_vec3_sub(disc->position, r->middle);
    float height = glms_vec3_dot(toward, r->normal), side = -glms_vec3_dot(toward, disc->normal);
    if (!(height > 0 && (disc->is_two_sided ? fabsf(side) : side) > 0))
        return -1;
    float facing = fabsf(glms_vec3_dot(disc->normal, r->normal));
    if (facing > 0.9f && height < lamp->shut_in_height)
        return 0;
    float lift = lift_of(lamp, height, facing), area = disc->area * count;
    /* Lifted, it would be seen more nearly edge on: by pi / 4 in the mean. */
    float there = fabsf(side) / glms_vec3_norm(toward) * glm_lerp(1, GLM_PI_4f, lift / (height + lift));
    toward = dio_step_along(toward, r->normal, lift);
    float squared = glms_vec3_norm2(toward);
    toward = glms_vec3_divs(toward, sqrtf(squared));
    float here = glms_vec3_dot(toward, r->normal);
    vec3s point = r->points[turn % (uint32_t)r->point_count];
    if (glms_vec3_dot(glms_vec3_sub(point, disc->position), disc->normal) * side <= 0)
        point = r->middle; /* or the lamp would hide its own outline */
    vec3s way = glms_vec3_sub(disc->position, point);
    float distance = glms_vec3_norm(way);
    dio_rgb through =
        dio_trace_shadow(r->tracer, point, glms_vec3_divs(way, distance), distance * 0.998f, false);
    dio_rgb light = disc->emission * through * (there * area / (GLM_PIf * squared + area));
    sum->irradiance += light * here;
    sum->tilt =
        dio_step_along(sum->tilt, dio_step_along(toward, r->normal, -here), dio_rgb_brightness(light));
    return dio_rgb_brightness(through);
}

static bool is_hidden(const dio_lamp *lamp, const dio_receiver *r) {
    int blocked = 0;
    for (uint32_t i = 0; i < 4 * TRIAL_RAYS && blocked < TRIAL_RAYS; i++) {
        size_t disc = (size_t)(dio_fraction(i * DIO_GOLDEN_STEP) * (float)lamp->discs.count);
        float share = add_disc(&(dio_gathered){0}, lamp, disc, 1, r, i);
        if (share > 0)
            return false;
        blocked += share == 0;
    }
    return true;
}

/* Close by, it matters too how much of it is sunk into the surface. */
static bool may_stand_as_one(const dio_lamp *lamp, const dio_lamp_cluster *cluster, const dio_receiver *r) {
    vec3s way = glms_vec3_sub(cluster->centre, r->middle);
    float distance = glms_vec3_norm(way);
    bool may_be_sunk =
        distance < 4 * lamp->least_height && fabsf(glms_vec3_dot(way, r->normal)) < cluster->radius;
    return (size_t)cluster->count * LEAST_CLUSTERS <= lamp->discs.count &&
           cluster->radius <= lamp->widest * distance && !may_be_sunk;
}

dio_gathered dio_lamp_on(const dio_lamp *lamp, const dio_receiver *r) {
    dio_gathered sum = {0};
    if (!lamp->discs.count || (r->is_far && is_hidden(lamp, r)))
        return sum;
    for (uint32_t i = 0, taken = 0; i < lamp->clusters.count;) {
        const dio_lamp_cluster *cluster = &lamp->clusters.items[i];
        if (cluster->count > 1 && !may_stand_as_one(lamp, cluster, r)) {
            i++;
            continue;
        }
        add_disc(&sum, lamp, cluster->typical, (float)cluster->count, r, taken++);
        i = cluster->end;
    }
    return sum;
}

void dio_lamp_destroy(dio_lamp *lamp) {
    if (!lamp)
        return;
    DIO_FREE(lamp->discs);
    DIO_FREE(lamp->clusters);
    free(lamp);
}
