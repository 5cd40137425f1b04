/* Surfels spread from a few sites on each object. Each new one looks around, and whatever it sees that is not
 * yet covered becomes a site for the next round. So the work follows the surfaces that light can meet,
 * however many triangles they have, and needs no texture coordinates. */
#include "light/bounce/cover/placement.h"

#include "base/sort.h"

enum {
    MOST_ROUNDS = 14,
    SURVEYS_AT_ONCE = 16384,
    SITES_AT_ONCE = 200000,
    LEAST_SEEDS = 8,
    MOST_SEEDS = 20000,
    /* Copies of one object past this many share out the surfels that so many would have. */
    FULLY_COVERED_COPIES = 200,
    /* Leaves past this area, in squares of the finest spacing, are covered more coarsely, up to a limit. */
    FINE_LEAVES = 2000,
    COARSEST_LEAVES = 6,
};

typedef DIO_ARRAY(dio_site) site_list;

typedef struct placing {
    dio_surfel_cover *cover;
    dio_surveyor surveyor;
    const dio_work *work;
    site_list sites, chosen, waiting;
    bool *is_covered;
    dio_survey *surveys;
} placing;

float dio_spread_over(const float *weights, size_t triangle_count, dio_area_sample *samples, size_t count) {
    double total = 0;
    for (size_t i = 0; i < triangle_count; i++)
        total += weights[i];
    double passed = 0;
    for (uint32_t i = 0, triangle = 0; i < count && total > 0; i++) {
        double wanted = (i + 0.5) / (double)count * total;
        while (triangle + 1 < triangle_count && passed + weights[triangle] < wanted)
            passed += weights[triangle++];
        float out = sqrtf((float)DIO_CLAMP((wanted - passed) / weights[triangle], 0, 1));
        float across = dio_fraction((i + 1) * DIO_GOLDEN_STEP);
        samples[i] = (dio_area_sample){triangle, out * (1 - across), out * across};
    }
    return (float)total;
}

/* Seeds */

static float size_of(const dio_light_object *object) {
    return glms_vec3_distance(object->box.min, object->box.max);
}

static int by_key(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static float *find_coarseness(const dio_light_objects *objects, float finest) {
    size_t count = objects->list.count;
    uint64_t *keys = DIO_NEW(uint64_t, count); /* an object's kind, and then its number */
    for (size_t i = 0; i < count; i++) {
        int size_class;
        frexpf(size_of(&objects->list.items[i]), &size_class);
        keys[i] = dio_hash_step(objects->list.items[i].shape->hash, (uint64_t)size_class) << 32 | i;
    }
    dio_stable_sort(keys, count, sizeof *keys, by_key);
    float *coarseness = DIO_NEW(float, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        for (size_t i = first; i < end; i++) {
            float widest = size_of(&objects->list.items[(uint32_t)keys[i]]) / finest;
            float wanted = DIO_MIN(sqrtf((float)(end - first) / FULLY_COVERED_COPIES), widest);
            coarseness[(uint32_t)keys[i]] = DIO_MAX(wanted, 1);
        }
    }
    free(keys);
    return coarseness;
}

/* A few pot plants are lit nearly leaf by leaf, and a wood as a cloud. */
static float find_leaf_coarseness(const dio_light_objects *objects, float finest) {
    float area = 0, most = FINE_LEAVES * COARSEST_LEAVES * COARSEST_LEAVES * finest * finest;
    DIO_EACH (object, objects->list)
        for (uint32_t i = 0; i < object->shape->triangles.count && area < most; i++)
            if (dio_is_leafy(object, i)) {
                vec3s corners[3];
                dio_object_triangle(object, i, corners);
                area += glms_vec3_norm(dio_area_vector(corners)) / 2;
            }
    return COARSEST_LEAVES * sqrtf(DIO_MIN(area / most, 1));
}

/* Round each object that is a lamp, and each light that has a place. */
static dio_boxes boxes_of_lamps(const dio_light_objects *objects, const dio_illumination *lighting) {
    dio_boxes boxes = {0};
    DIO_EACH (object, objects->list)
        if (object->is_lamp)
            DIO_PUSH(boxes, object->box);
    DIO_EACH (light, lighting->lights)
        if (light->kind != DIO_LIGHT_DISTANT)
            DIO_PUSH(boxes, (dio_box){light->position, light->position});
    return boxes;
}

static void seed_object(placing *p, uint32_t number) {
    const dio_light_object *object = &p->surveyor.tracer->settled->list.items[number];
    size_t triangles = object->shape->triangles.count;
    float *weights = DIO_NEW(float, triangles), area = 0;
    vec3s corners[3];
    for (uint32_t i = 0; i < triangles; i++) {
        dio_object_triangle(object, i, corners);
        float own = glms_vec3_norm(dio_area_vector(corners)) / 2;
        area += own;
        weights[i] = sqrtf(own); /* so that a room is seeded beside a vast ground */
    }
    float finest = p->surveyor.finest * p->surveyor.coarseness[number];
    size_t count =
        (size_t)DIO_CLAMP(area / (16 * finest * finest), LEAST_SEEDS, DIO_MIN(32 * triangles, MOST_SEEDS));
    dio_area_sample *samples = DIO_NEW(dio_area_sample, count);
    count = dio_spread_over(weights, triangles, samples, count) > 0 ? count : 0;
    for (size_t i = 0; i < count; i++) {
        dio_object_triangle(object, samples[i].triangle, corners);
        vec3s position = dio_between_corners(corners, samples[i].u, samples[i].v),
              normal = dio_area_vector(corners);
        float length = glms_vec3_norm(normal);
        uint32_t triangle = samples[i].triangle;
        float widest = DIO_MAX(size_of(object) / 8,
                               2.5f * dio_finest_at(&p->surveyor, number, dio_is_leafy(object, triangle)));
        for (int side = 1; side >= -1 && length > 0 && isfinite(length); side -= 2) {
            bool is_back = (side > 0) == object->is_mirrored;
            if (!dio_is_buried_side(object, triangle, side > 0))
                /* Until it has looked around, any may be in a cavity. */
                DIO_PUSH(p->sites,
                         (dio_site){position, glms_vec3_divs(normal, length * (float)side), widest, number,
                                    false,
                                    dio_is_leafy(object, triangle) ? DIO_SURFEL_LEAFY : DIO_SURFEL_IN_CAVITY,
                                    dio_is_never_drawn(object, triangle, is_back)});
        }
    }
    free(samples);
    free(weights);
}

/* Rounds */

static bool covers(const dio_surfel_index *index, const dio_surfel *surfels, const dio_site *site) {
    int standings = dio_standings_for(site->kind) | (site->may_be_buried ? DIO_SURFEL_BURIED : 0);
    dio_surfel_found found =
        index->kernels->nearest(index, site->position, site->normal, site->widest, standings, false);
    if (found.surfel == DIO_NO_ITEM)
        return false;
    float reach = dio_surfel_spacing(&surfels[found.surfel]);
    return found.squared_distance < reach * reach;
}

static void test_site(void *context, size_t i) {
    placing *p = context;
    dio_site site = p->sites.items[i];
    if ((p->is_covered[i] = covers(&p->cover->index, p->cover->surfels.items, &site)))
        return;
    float finest = p->surveyor.finest;
    vec3s origin = dio_step_along(site.position, site.normal, dio_lift(finest, site.position));
    site.may_be_buried = true;
    site.widest = INFINITY;
    p->is_covered[i] = dio_is_covered(p->surveyor.tracer, finest, origin, site.normal) &&
                       covers(&p->cover->index, p->cover->surfels.items, &site);
}

/* Sites with the same key would probably end as one surfel. */
static uint64_t neighbourhood_of(const dio_site *site, int round) {
    int size_class;
    frexpf(site->widest / (2 + 0.3f * (float)round), &size_class);
    uint64_t key = dio_seed((uint64_t)size_class, (uint64_t)round);
    for (int axis = 0; axis < 3; axis++) {
        float cell = floorf(ldexpf(site->position.raw[axis], -size_class) + 0.37f * (float)round + 0.013f);
        key = dio_hash_step(dio_hash_floats(key, &cell, 1), (uint64_t)(site->normal.raw[axis] * 1.4f + 1.5f));
    }
    return key | 1;
}

/* Of the sites that are not covered, chooses one in each neighbourhood. The others wait. */
static void choose_sites(placing *p, int round) {
    size_t tested = DIO_MIN(p->sites.count, SITES_AT_ONCE), open = 0;
    p->is_covered = DIO_NEW(bool, tested);
    dio_work_each(p->work, tested, test_site, p);
    for (size_t i = 0; i < tested; i++)
        if (!p->is_covered[i])
            p->sites.items[open++] = p->sites.items[i];
    size_t slot_count = dio_hash_slots(open);
    uint64_t *slots = DIO_NEW(uint64_t, slot_count);
    p->chosen.count = p->waiting.count = 0;
    for (size_t i = tested; i < p->sites.count; i++)
        DIO_PUSH(p->waiting, p->sites.items[i]);
    for (size_t i = 0; i < open; i++) {
        uint64_t key = neighbourhood_of(&p->sites.items[i], round);
        size_t slot = key >> 1 & (slot_count - 1);
        while (slots[slot] && slots[slot] != key)
            slot = (slot + 1) & (slot_count - 1);
        site_list *list = slots[slot] || p->chosen.count == SURVEYS_AT_ONCE ? &p->waiting : &p->chosen;
        DIO_PUSH(*list, p->sites.items[i]);
        slots[slot] = key;
    }
    free(slots);
    free(p->is_covered);
}

static void survey_site(void *context, size_t i) {
    placing *p = context;
    dio_survey_site(&p->surveyor, &p->chosen.items[i], &p->surveys[i]);
}

/* Takes the surveyed surfels in turn, but for those that an earlier one covers. */
static void accept_surveys(placing *p) {
    dio_surfel_cover *cover = p->cover;
    dio_surfel *proposed = DIO_NEW(dio_surfel, p->chosen.count);
    for (size_t i = 0; i < p->chosen.count; i++)
        proposed[i] = p->surveys[i].surfel;
    dio_surfel_index index = {0};
    dio_surfel_index_build(&index, proposed, p->chosen.count, cover->finest, p->surveyor.tracer->simd);
    for (uint32_t i = 0; i < p->chosen.count; i++) {
        const dio_survey *survey = &p->surveys[i];
        dio_site site = p->chosen.items[i];
        site.may_be_buried = survey->standing == DIO_SURFEL_BURIED;
        site.widest = site.may_be_buried ? INFINITY : site.widest;
        if (covers(&index, proposed, &site) ||
            (site.may_be_buried && covers(&cover->index, cover->surfels.items, &site)))
            continue;
        dio_surfel_index_set_standing(&index, i, survey->standing);
        DIO_PUSH(cover->surfels, survey->surfel);
        DIO_PUSH(cover->standings, (uint8_t)survey->standing);
        DIO_PUSH(cover->is_outdoors, survey->is_outdoors);
        if (survey->standing == DIO_SURFEL_SOLID && !survey->is_outdoors &&
            !dio_is_round(survey->surfel.thinness, survey->surfel.falloff))
            DIO_PUSH(cover->rooms, survey->room);
        /* There a gap in the cover matters less than the time to look for it. */
        int step = dio_is_in_thicket(&survey->surfel, survey->is_outdoors) ? 5 : 1;
        for (int k = survey->site_count - 1; k >= 0; k -= step)
            DIO_PUSH(p->waiting, survey->sites[k]);
    }
    dio_surfel_index_free(&index);
    free(proposed);
}

static void index_cover(dio_surfel_cover *cover, dio_simd simd) {
    dio_surfel_index_build(&cover->index, cover->surfels.items, cover->surfels.count, cover->finest, simd);
    for (uint32_t i = 0; i < cover->surfels.count; i++)
        dio_surfel_index_set_standing(&cover->index, i, cover->standings.items[i]);
}

void dio_cover_sort(dio_surfel_cover *cover) {
    dio_surfel_cover sorted = {.finest = cover->finest};
    DIO_EACH (item, cover->index.hierarchy.items)
        if (*item != DIO_NO_ITEM) {
            DIO_PUSH(sorted.surfels, cover->surfels.items[*item]);
            DIO_PUSH(sorted.standings, cover->standings.items[*item]);
            DIO_PUSH(sorted.is_outdoors, cover->is_outdoors.items[*item]);
        }
    dio_cover_free(cover);
    *cover = sorted;
}

void dio_cover_index(dio_surfel_cover *cover, dio_simd simd) {
    index_cover(cover, simd);
    dio_surfel_index_add_guesses(&cover->index, cover->surfels.items, cover->finest);
}

bool dio_cover_objects(dio_surfel_cover *cover, const dio_tracer *tracer, const dio_illumination *lighting,
                       float finest, size_t most, const dio_work *work) {
    float *coarseness = find_coarseness(tracer->settled, finest);
    dio_boxes lamp_boxes = boxes_of_lamps(tracer->settled, lighting);
    dio_hierarchy lamps = {0};
    dio_hierarchy_build(&lamps, lamp_boxes.items, lamp_boxes.count);
    placing p = {.cover = cover,
                 .surveyor = {tracer, finest, coarseness, find_leaf_coarseness(tracer->settled, finest),
                              lamp_boxes.items, &lamps},
                 .work = work};
    dio_cover_free(cover);
    cover->finest = finest;
    index_cover(cover, tracer->simd);
    for (uint32_t i = 0; i < tracer->settled->list.count; i++)
        seed_object(&p, i);
    p.surveys = dio_reallocate(NULL, SURVEYS_AT_ONCE, sizeof *p.surveys);
    for (int round = 0; p.sites.count && round < MOST_ROUNDS && cover->surfels.count <= most;) {
        choose_sites(&p, round);
        dio_work_each(work, p.chosen.count, survey_site, &p);
        if (dio_work_is_cancelled(work))
            break;
        size_t before = cover->surfels.count;
        accept_surveys(&p);
        index_cover(cover, tracer->simd);
        site_list tested = p.sites;
        p.sites = p.waiting;
        p.waiting = tested;
        bool took_all = tested.count <= SITES_AT_ONCE && p.chosen.count < SURVEYS_AT_ONCE;
        round += took_all;
        if (took_all && round > 2 && cover->surfels.count - before < before / 50) /* what is left is crumbs */
            break;
    }
    DIO_FREE(p.sites);
    DIO_FREE(p.chosen);
    DIO_FREE(p.waiting);
    free(p.surveys);
    free(coarseness);
    dio_hierarchy_free(&lamps);
    DIO_FREE(lamp_boxes);
    return cover->surfels.count <= most;
}

void dio_cover_free(dio_surfel_cover *cover) {
    DIO_FREE(cover->surfels);
    DIO_FREE(cover->standings);
    DIO_FREE(cover->is_outdoors);
    DIO_FREE(cover->rooms);
    free(cover->as_laid);
    cover->as_laid = NULL;
    dio_surfel_index_free(&cover->index);
}
