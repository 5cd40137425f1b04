#include "light/bounce/solution.h"

#include "light/bounce/baring.h"
#include "light/bounce/importance.h"
#include "light/bounce/transport.h"

enum { TRACING_STEPS = 40 };

/* A spacing that is quick to try, yet tells how many surfels a finer one would need. */
#define FIRST_TRIAL 0.8f
/* A hall needs no more detail for its size than a bedroom does. This is a share of how far one sees in it. */
#define WIDEST_IN_A_ROOM 0.036f
/* A surfel out of doors uses up this much more of the budget, so that a forest is coarsened before a palace.
 */
#define OUTDOOR_SURCHARGE 3

/* How finely to solve. Lengths suit a scene in metres; any other ends at one of the counts instead. */
typedef struct budget {
    size_t surfels;      /* to aim for */
    size_t most_surfels; /* for a scene so large that those would lie wider apart than `widest` */
    float widest;
    float shares_of_size; /* surfels need never be closer than the scene's size over this, */
    float closest;        /* unless that is more than this: a house is no coarser for a barn far off */
    float first_shares;   /* the first trial is no closer than the size over this */
    float effort;
    size_t rays_a_surfel;
} budget;

static const budget budgets[] = {
    [DIO_SOLVE_ROUGHLY] = {11000, 24000, INFINITY, 90, 0.2f, 90, 0.3f, 120},
    [DIO_SOLVE_FINALLY] = {60000, 400000, 0.15f, 160, 0.075f, 300, 1, 420},
};

/* Covering */

/* Of the part that has the detail, which a ground that runs to the horizon does not. */
static float size_of_scene(const dio_light_objects *objects) {
    dio_box whole = DIO_EMPTY_BOX, detailed = DIO_EMPTY_BOX;
    DIO_EACH (object, objects->list) {
        whole = dio_box_join(whole, object->box);
        if (!dio_is_plain_sheet(object))
            detailed = dio_box_join(detailed, object->box);
    }
    dio_box box = dio_box_is_empty(detailed) ? whole : detailed;
    return dio_box_is_empty(box) ? 1 : DIO_MAX(glms_vec3_distance(box.min, box.max), 1e-6f);
}

/* By Newton's method, since libm's cube root may differ between machines. */
static float two_thirds_power(float value) {
    float root = sqrtf(sqrtf(value));
    for (int i = 0; i < 8; i++)
        root = (2 * root + value / (root * root)) / 3;
    return root * root;
}

/* A still life needs fewer than a house. */
static float aim_for(const budget *b, float size) {
    return (float)b->surfels * DIO_CLAMP(size / 14, 0.2f, 1);
}

/* The count grows about as the spacing to the power -3/2, so coarse trials soon find the one to use. */
static void cover_within(dio_surfel_cover *cover, const dio_light_state *state, const budget *b,
                         const dio_work *work) {
    float size = size_of_scene(state->tracer.settled);
    float closest = DIO_MIN(size / b->shares_of_size, b->closest),
          finest = DIO_CLAMP(FIRST_TRIAL, size / b->first_shares, size / 24);
    for (bool is_last = false; !dio_work_is_cancelled(work);) {
        if (!dio_cover_objects(cover, &state->tracer, state->lighting, finest, 2 * b->most_surfels, work) &&
            finest < size) {
            finest *= 1.6f;
            is_last = true;
            continue;
        }
        float count = (float)cover->surfels.count + 1;
        float outdoors = 0;
        DIO_EACH (is_outdoors, cover->is_outdoors)
            outdoors += *is_outdoors;
        float wanted = finest * two_thirds_power(count / aim_for(b, size));
        float room = cover->rooms.count ? dio_quantile(cover->rooms.items, cover->rooms.count, 0.85f) : 0,
              widest = DIO_MAX(b->widest, WIDEST_IN_A_ROOM * room);
        if (wanted > widest)
            wanted = DIO_MAX(widest, finest * two_thirds_power((count + OUTDOOR_SURCHARGE * outdoors) /
                                                               (float)b->most_surfels));
        wanted = DIO_MAX(wanted, closest);
        if (is_last || wanted > 0.8f * finest)
            return;
        is_last = wanted > finest / 6;
        finest = is_last ? wanted : DIO_MAX(finest / 4, 4 * wanted);
    }
}

static void index_some_discs(void *context, size_t is_first) {
    dio_solution *s = context;
    dio_disc_tree *tree = is_first ? &s->first_discs : &s->discs;
    dio_box *boxes = DIO_NEW(dio_box, s->cover.surfels.count), *box = boxes;
    DIO_EACH (surfel, s->cover.surfels)
        *box++ = is_first && surfel->is_last_resort ? DIO_EMPTY_BOX
                                                    : dio_surfel_box(surfel, dio_surfel_radius(surfel));
    dio_hierarchy_build(&tree->hierarchy, boxes, s->cover.surfels.count);
    tree->leaves = dio_hierarchy_leaves(&tree->hierarchy, boxes);
    free(boxes);
}

static void index_discs(dio_solution *s, const dio_work *work) {
    dio_work_each(work, 2, index_some_discs, s);
}

static void free_discs(dio_disc_tree *tree) {
    dio_hierarchy_free(&tree->hierarchy);
    free(tree->leaves);
}

/* Lighting */

static dio_link_world world_of(const dio_solution *s, const dio_light_state *state) {
    return (dio_link_world){&s->cover, s->patches, &state->tracer, &s->majors};
}

typedef struct lighting_job {
    dio_solution *solution;
    dio_link_world world;
    dio_transport transport;
    dio_direct_light *from_lights;
    dio_gathered *from_lamps, *gathered;
    DIO_ARRAY(dio_shadow_edge) edges;
} lighting_job;

/* Returns how many there now are, or 0 if the patch has none. */
static size_t add_shadow_edge(lighting_job *j, size_t surfel) {
    const dio_direct_light *direct = &j->from_lights[surfel];
    int lit = __builtin_popcount(direct->lit_points), all = j->solution->patches[surfel].point_count;
    if (!lit || lit == all)
        return 0;
    dio_rgb mean = direct->from_sun * j->solution->albedos[surfel];
    DIO_PUSH(j->edges,
             (dio_shadow_edge){{-mean, mean * ((float)(all - lit) / (float)lit)}, direct->lit_points});
    return j->edges.count;
}

static lighting_job begin_lighting(dio_solution *s, const dio_light_state *state, const dio_boxes *changed,
                                   const dio_work *work) {
    size_t count = s->cover.surfels.count;
    lighting_job j = {s,
                      world_of(s, state),
                      {count, s->albedos, &s->quick, &s->majors, work},
                      DIO_NEW(dio_direct_light, count),
                      DIO_NEW(dio_gathered, count),
                      DIO_NEW(dio_gathered, count),
                      {0}};
    dio_sources_shine(&s->sources, &j.world, changed, state->lighting, j.from_lights, j.from_lamps, work);
    dio_major_movers_shine(&j.world, &s->sources, state->lighting, s->radiance, work);
    memcpy(s->radiance, state->lighting->sky, sizeof state->lighting->sky);
    for (size_t i = 0; i < count; i++) {
        dio_rgb *radiance = &s->radiance[DIO_TARGET_SURFELS + i];
        *radiance =
            s->emissions[i] + s->albedos[i] * (j.from_lights[i].irradiance + j.from_lamps[i].irradiance);
        (*radiance)[3] = (float)add_shadow_edge(&j, i);
    }
    return j;
}

static void end_lighting(lighting_job *j) {
    free(j->from_lights);
    free(j->from_lamps);
    free(j->gathered);
    DIO_FREE(j->edges);
}

static void gather_surfel(void *context, size_t i) {
    lighting_job *j = context;
    const dio_solution *s = j->solution;
    const dio_link *links = s->links.items + s->links.firsts[i];
    dio_gathered gathered =
        dio_gather(links, &s->links.counts[i], s->radiance, j->edges.items, s->cover.surfels.items[i].normal);
    j->solution->irradiances[i] = gathered.irradiance;
    gathered.irradiance += j->from_lamps[i].irradiance;
    gathered.tilt = glms_vec3_add(gathered.tilt, j->from_lamps[i].tilt);
    j->gathered[i] = gathered;
}

/* The first bounce and the last use every ray, since one is of small bright things and the other is seen. */
static void relight(dio_solution *s, const dio_light_state *state, const dio_boxes *changed,
                    const dio_work *work) {
    size_t count = s->cover.surfels.count;
    lighting_job j = begin_lighting(s, state, changed, work);
    dio_work_each(work, count, gather_surfel, &j);
    dio_add_bounces(&j.transport, s->irradiances, s->radiance);
    dio_work_each(work, count, gather_surfel, &j);
    dio_denoise(&s->cover, s->majors.cuts.surfels, s->patches, s->neighbourhoods, j.gathered, s->lights,
                work);
    for (size_t i = 0; i < count; i++) {
        dio_rgb albedo = s->albedos[i] + 1e-3f;
        s->irradiances[i] =
            j.from_lights[i].irradiance + dio_rgb_of(s->lights[i].irradiance) + s->emissions[i] / albedo;
        s->irradiances[i][3] = 0;
    }
    end_lighting(&j);
    dio_probes_paint(&s->probes, s->irradiances, s->radiance, work);
    dio_set_openness(&s->probes, state->lighting, s->cover.surfels.items, s->lights, count, work);
    s->state_hash = dio_light_state_hash(state);
}

/* Solving */

/* Rays go where this lighting is uneven, and where a plain sky would be: the sun and the lamps may change,
 * but the windows stay. */
static dio_ray_counts *plan_rays(dio_solution *s, const dio_light_state *state, const budget *b,
                                 const dio_work *work) {
    size_t count = s->cover.surfels.count;
    dio_importance *importance = DIO_NEW(dio_importance, count);
    lighting_job j = begin_lighting(s, state, &(dio_boxes){0}, work);
    for (int pass = 0; pass < 2; pass++) {
        dio_gather_quickly(&j.transport, s->radiance, s->irradiances);
        dio_add_bounces(&j.transport, s->irradiances, s->radiance);
        dio_importance_add(importance, &s->cover, s->neighbourhoods, &s->quick, s->radiance, pass ? 0.5f : 1,
                           work);
        for (size_t i = 0; i < DIO_TARGET_SURFELS + count; i++)
            s->radiance[i] = i < DIO_SKY_BINS ? (dio_rgb){1, 1, 1} : (dio_rgb){0};
    }
    end_lighting(&j);
    /* Fewer surfels can have more rays each, and a vast scene's must do with fewer. */
    size_t most_rays = b->rays_a_surfel * (count + 2 * b->surfels) / 3;
    dio_ray_counts *counts = dio_allot_rays(importance, &s->cover, b->effort, most_rays);
    free(importance);
    return counts;
}

static void tell(dio_solve_progress progress, float share) {
    if (progress)
        progress(share);
}

/* One that is partly in a gap, as behind a door's lining, is darker than what can be seen around it. A buried
 * one counts once what covered it has gone. */
static void expose_surfel(void *context, size_t i) {
    dio_solution *s = context;
    float share = dio_share_let_out(s->quick.items + i * DIO_CELLS, NULL);
    share *= share;
    if (dio_is_buried(&s->cover, i))
        s->lights[i].exposure = s->barings && s->barings[i] == DIO_BARED ? share : 0;
    else
        s->lights[i].exposure = DIO_MAX(share * share * (share * share), 0.01f);
}

static void prepare(dio_solution *s, const dio_link_world *world, const dio_work *work) {
    size_t count = s->cover.surfels.count;
    s->lights = DIO_NEW(dio_surfel_light, count);
    s->irradiances = DIO_NEW(dio_rgb, count);
    s->radiance = DIO_NEW(dio_rgb, DIO_TARGET_SURFELS + count);
    s->albedos = DIO_NEW(dio_rgb, count);
    s->emissions = DIO_NEW(dio_rgb, count);
    index_discs(s, work);
    s->neighbourhoods = dio_neighbourhoods_of(&s->cover, s->patches, &s->discs.hierarchy, work);
    dio_colour_patches(&s->cover, s->patches, world->tracer, s->albedos, s->emissions, work);
    dio_links_allocate(&s->quick, NULL, count);
    dio_links_trace(&s->quick, world, 0, count, work);
    dio_work_each(work, count, expose_surfel, s);
}

static void trace_links(dio_solution *s, const dio_link_world *world, const dio_work *work,
                        dio_solve_progress progress) {
    size_t count = s->cover.surfels.count;
    for (size_t step = 0; step < TRACING_STEPS; step++) {
        tell(progress, 0.3f + 0.65f * (float)step / TRACING_STEPS);
        dio_links_trace(&s->links, world, count * step / TRACING_STEPS, count * (step + 1) / TRACING_STEPS,
                        work);
    }
}

/* Each stage reads what the last made, so none may start once the work is cancelled. */
static bool run_stages(dio_solution *s, const dio_light_state *state, const budget *b, const dio_work *work,
                       dio_solve_progress progress) {
    const dio_work whole = {work->pool, NULL};
    tell(progress, 0);
    cover_within(&s->cover, state, b, work);
    dio_cover_sort(&s->cover);
    dio_cover_index(&s->cover, state->tracer.simd);
    s->patches = dio_patches_of(&s->cover, &state->tracer, work);
    dio_link_world world = world_of(s, state);
    tell(progress, 0.15f);
    if (dio_work_is_cancelled(work))
        return false;
    prepare(s, &world, work);
    if (dio_work_is_cancelled(work))
        return false;
    dio_links_allocate(&s->links, plan_rays(s, state, b, &whole), s->cover.surfels.count);
    trace_links(s, &world, work, progress);
    if (dio_work_is_cancelled(work))
        return false;
    dio_site_probes(&s->probes.sites, &world, &s->quick, s->lights, &whole);
    dio_probes_trace(&s->probes, &world, NULL, &whole);
    relight(s, state, &(dio_boxes){0}, &whole);
    tell(progress, 1);
    return true;
}

dio_solution *dio_solve(const dio_light_state *state, dio_solve_quality quality, const dio_work *work,
                        dio_solve_progress progress) {
    dio_solution *s = DIO_NEW(dio_solution, 1);
    if (run_stages(s, state, &budgets[quality], work, progress))
        return s;
    dio_solution_destroy(s);
    return NULL;
}

void dio_solution_restore(dio_solution *s, const dio_light_state *state, const dio_work *work) {
    dio_cover_index(&s->cover, state->tracer.simd);
    index_discs(s, work);
    dio_link_world world = world_of(s, state);
    dio_probes_trace(&s->probes, &world, NULL, work);
    dio_probes_paint(&s->probes, s->irradiances, s->radiance, work);
    s->state_hash = dio_light_state_hash(state);
}

/* Following */

static bool is_among(uint64_t hash, const dio_obstacle_change *changes, size_t count) {
    size_t low = 0; /* they are in order of their hashes */
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (changes[middle].hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && changes[low].hash == hash;
}

/* Neighbours become one box where that looks no larger from afar than the two did. */
static void add_box(dio_boxes *boxes, dio_box box) {
    DIO_EACH (other, *boxes) {
        dio_box both = dio_box_join(*other, box);
        if (glms_vec3_norm2(dio_box_reach(both)) <=
            glms_vec3_norm2(dio_box_reach(*other)) + glms_vec3_norm2(dio_box_reach(box))) {
            *other = both;
            return;
        }
        if (other - boxes->items == DIO_MOST_MAJOR_MOVERS) /* or hiding a forest would take its square */
            break;
    }
    DIO_PUSH(*boxes, box);
}

/* Returns where they differ from those that were followed last. */
static dio_boxes take_changes(dio_solution *s, const dio_light_state *state) {
    dio_boxes boxes = {0};
    DIO_EACH (old, s->changes)
        if (!is_among(old->hash, state->changes, state->change_count))
            add_box(&boxes, old->box);
    for (size_t i = 0; i < state->change_count; i++)
        if (!is_among(state->changes[i].hash, s->changes.items, s->changes.count))
            add_box(&boxes, state->changes[i].box);
    s->changes.count = 0;
    for (size_t i = 0; i < state->change_count; i++)
        DIO_PUSH(s->changes, state->changes[i]);
    return boxes;
}

static void mend_cover(dio_solution *s, const dio_light_state *state, const dio_work *work) {
    free(s->barings);
    s->barings = dio_find_bared(&s->cover, &s->discs.hierarchy, &state->tracer);
    dio_mend_walls(&s->cover, s->barings, &state->tracer, work);
    free(s->neighbourhoods);
    s->neighbourhoods = dio_neighbourhoods_of(&s->cover, s->patches, &s->discs.hierarchy, work);
}

void dio_solution_follow(dio_solution *s, const dio_light_state *state, const dio_work *work) {
    if (s->state_hash == dio_light_state_hash(state))
        return;
    dio_link_world world = world_of(s, state);
    dio_boxes changed = take_changes(s, state);
    bool is_bared = s->gone_hash != state->gone_hash;
    if (is_bared)
        mend_cover(s, state, work);
    if (changed.count)
        dio_major_movers_place(&s->majors, &world, work);
    dio_links_renew(&s->quick, &world, &changed, work);
    dio_links_renew(&s->links, &world, &changed, work);
    if (is_bared)
        dio_mend_rays(&s->links, &world, s->barings, work);
    if (changed.count)
        dio_work_each(work, s->cover.surfels.count, expose_surfel, s);
    bool is_repainted = is_bared || s->colours_hash != state->colours_hash;
    if (is_repainted)
        dio_colour_patches(&s->cover, s->patches, &state->tracer, s->albedos, s->emissions, work);
    if (is_repainted || changed.count)
        dio_probes_trace(&s->probes, &world, is_repainted ? NULL : &changed, work);
    s->gone_hash = state->gone_hash;
    s->colours_hash = state->colours_hash;
    relight(s, state, &changed, work);
    DIO_FREE(changed);
}

void dio_solution_drop_links(dio_solution *s) {
    free(s->patches);
    free(s->neighbourhoods);
    free(s->albedos);
    free(s->emissions);
    s->patches = NULL;
    s->neighbourhoods = NULL;
    s->albedos = s->emissions = NULL;
    dio_links_free(&s->quick);
    dio_links_free(&s->links);
}

void dio_solution_destroy(dio_solution *s) {
    if (!s)
        return;
    dio_cover_free(&s->cover);
    free_discs(&s->discs);
    free_discs(&s->first_discs);
    free(s->lights);
    free(s->irradiances);
    free(s->radiance);
    dio_probes_free(&s->probes);
    dio_sources_free(&s->sources);
    dio_solution_drop_links(s);
    dio_major_movers_free(&s->majors);
    DIO_FREE(s->changes);
    free(s->barings);
    free(s);
}
