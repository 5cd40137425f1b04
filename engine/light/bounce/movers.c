#include "light/bounce/movers.h"

#include "asset/animation/deform.h"
#include "light/bounce/cover/walls.h"

/* Shared among all the movers of a frame, though each gets some. */
enum { ALL_RAYS = 100000, MOST_RAYS_IN_A_CELL = 12 };

typedef struct job {
    dio_movers_light *all;
    const dio_solution *solution;
    const dio_frame *frame;
    dio_tracer tracer;
    size_t surfels_each;
    int rays_in_a_cell;
    float *clear_shares; /* for each surfel, of its rays that met no mover */
} job;

static void fit_anchors(void *context, size_t number) {
    const job *j = context;
    const dio_light_object *object = &j->tracer.moving->list.items[number];
    dio_anchors_fit(&j->all->anchors.items[object->instance], object, j->surfels_each);
}

static dio_surfel surfel_at(const dio_anchor *anchor, const dio_anchors *anchors,
                            const dio_light_object *object, const dio_instance *instance) {
    vec3s corners[3];
    dio_object_triangle(object, anchor->at.triangle, corners);
    for (int k = 0; k < 3 && instance->pose; k++) {
        uint32_t source = object->shape->triangles.items[anchor->at.triangle].sources[k];
        corners[k] = glms_mat4_mulv3(object->world,
                                     dio_posed_position(instance->clusters->mesh, instance->pose, source), 1);
    }
    float radius = 2.2f * anchors->spacing + 1e-12f;
    return (dio_surfel){.position = dio_between_corners(corners, anchor->at.u, anchor->at.v),
                        .normal = dio_anchor_normal(anchor, object, corners),
                        .falloff = 1 / (radius * radius),
                        .thinness = 1 / DIO_CLAMP(0.65f * anchors->thickness, 0.005f * radius, radius),
                        .strength = 1};
}

static vec3s just_above(const job *j, const dio_surfel *surfel) {
    return dio_step_along(surfel->position, surfel->normal,
                          dio_lift(j->solution->cover.finest, surfel->position));
}

/* A roof or a partition lies in several rooms, and out of doors. The rays turn with the object, so that they
 * always find the same walls in it. */
static void cut_at_walls(const job *j, dio_surfel *surfel, const dio_light_object *object,
                         uint32_t triangle) {
    vec3s corners[3];
    dio_object_triangle(object, triangle, corners);
    vec3s across = glms_vec3_normalize(glms_vec3_sub(corners[1], corners[0]));
    dio_tracer tracer = j->tracer;
    tracer.meets_minor = false;
    dio_horizon horizon;
    dio_find_horizon(&horizon, &tracer, just_above(j, surfel),
                     &(dio_basis){across, glms_vec3_cross(surfel->normal, across), surfel->normal}, 0);
    float radius = dio_cut_at_walls(surfel, &horizon, dio_surfel_radius(surfel));
    surfel->falloff = 1 / (radius * radius);
}

static void place_mover(job *j, const dio_light_object *object) {
    dio_movers_light *all = j->all;
    const dio_anchors *anchors = &all->anchors.items[object->instance];
    dio_lit_mover mover = {.first_surfel = (uint32_t)all->surfels.count,
                           .surfel_count = (uint32_t)anchors->list.count,
                           .centre = dio_box_centre(object->box),
                           .reach = glms_vec3_norm(dio_box_reach(object->box)) + sqrtf(anchors->area)};
    DIO_EACH (anchor, anchors->list) {
        dio_surfel surfel = surfel_at(anchor, anchors, object, &j->frame->instances[object->instance]);
        if (!object->is_minor)
            cut_at_walls(j, &surfel, object, anchor->at.triangle);
        DIO_PUSH(all->surfels, surfel);
    }
    all->mover_of_instance.items[object->instance] = (int32_t)all->movers.count;
    DIO_PUSH(all->movers, mover);
}

static void light_surfel(void *context, size_t number) {
    const job *j = context;
    const dio_solution *solution = j->solution;
    const dio_surfel *surfel = &j->all->surfels.items[number];
    vec3s origin = just_above(j, surfel);
    dio_ray_source source = {dio_basis_of(surfel->normal), &origin, 1, number % j->surfels_each, false};
    dio_link_world world = {&solution->cover, NULL, &j->tracer, &solution->majors};
    dio_link links[DIO_CELLS * MOST_RAYS_IN_A_CELL];
    dio_ray_counts counts;
    memset(counts.cells, j->rays_in_a_cell, sizeof counts.cells);
    dio_trace_evenly(&world, &source, j->rays_in_a_cell, links);

    dio_gathered gathered = dio_gather(links, &counts, solution->radiance, NULL, surfel->normal);
    dio_gathered from_lamps = dio_lamps_at(&solution->sources, &j->tracer, &origin, surfel->normal);
    gathered.irradiance += from_lamps.irradiance;
    gathered.tilt = glms_vec3_add(gathered.tilt, from_lamps.tilt);
    float let_out = dio_share_let_out(links, &counts);
    dio_surfel_light *light = &j->all->lights.items[number];
    *light = dio_light_gathered(&gathered, let_out * let_out + 1e-3f);
    size_t count = (size_t)DIO_CELLS * (size_t)j->rays_in_a_cell, clear = 0;
    light->probe = dio_probe_by_vote(links, count, solution->lights);
    for (size_t i = 0; i < count; i++)
        clear += !(links[i] & DIO_LINK_TURNED);
    j->clear_shares[number] = (float)clear / (float)count;
}

/* Parts count only as far as they are clear of one another, or a sofa would cast the shadows of all its
 * cushions on top of its own. */
static void add_occluders(const job *j, dio_lit_mover *mover, const dio_light_object *object) {
    dio_movers_light *all = j->all;
    mover->first_occluder = (uint32_t)all->occluders.count;
    float brightness = 1e-20f, reflected = 0;
    vec3s flow = glms_vec3_zero();
    for (uint32_t i = 0; i < mover->surfel_count; i++) {
        const dio_anchor *anchor = &all->anchors.items[object->instance].list.items[i];
        size_t number = mover->first_surfel + i;
        const dio_surfel *surfel = &all->surfels.items[number];
        const dio_surfel_light *light = &all->lights.items[number];
        const dio_coating *coating = dio_coating_of(object, anchor->at.triangle);
        dio_object_point point = {object, anchor->at.triangle, anchor->at.u, anchor->at.v};
        float area = anchor->area * dio_opacity_at(point) * (1 - coating->glass) * j->clear_shares[number];
        if (coating->casts && area > 0)
            DIO_PUSH(all->occluders, (dio_occluder){surfel->position, area});
        float received = j->clear_shares[number] * dio_rgb_brightness(dio_rgb_of(light->irradiance));
        brightness += received;
        reflected += received * dio_rgb_brightness(dio_rgb_of(dio_albedo_at(point)));
        flow = dio_step_along(flow, glms_vec3_add(surfel->normal, light->tilt), received);
    }
    mover->occluder_count = (uint32_t)all->occluders.count - mover->first_occluder;
    flow = glms_vec3_divs(flow, brightness);
    mover->albedo = reflected / brightness;
    mover->toward_light = glms_vec3_normalize(flow);
    mover->directness = DIO_MIN(glms_vec3_norm(flow), 1);
}

static void index_occluders(dio_movers_light *all) {
    dio_box *boxes = DIO_NEW(dio_box, all->movers.count), *box = boxes;
    DIO_EACH (mover, all->movers)
        *box++ = mover->occluder_count ? (dio_box){glms_vec3_subs(mover->centre, mover->reach),
                                                   glms_vec3_adds(mover->centre, mover->reach)}
                                       : DIO_EMPTY_BOX;
    dio_hierarchy_build(&all->hierarchy, boxes, all->movers.count);
    free(boxes);
}

static void relight(job *j, const dio_illumination *lighting, const dio_work *work) {
    dio_movers_light *all = j->all;
    const dio_light_objects *moving = j->tracer.moving;
    while (all->anchors.count < j->frame->instance_count)
        DIO_PUSH(all->anchors, (dio_anchors){0});
    all->mover_of_instance.count = all->movers.count = all->surfels.count = all->occluders.count = 0;
    while (all->mover_of_instance.count < j->frame->instance_count)
        DIO_PUSH(all->mover_of_instance, -1);

    j->surfels_each = dio_anchors_each(moving->list.count);
    dio_work_each(work, moving->list.count, fit_anchors, j);
    DIO_EACH (object, moving->list)
        place_mover(j, object);
    for (j->rays_in_a_cell = MOST_RAYS_IN_A_CELL;
         j->rays_in_a_cell > 1 && (size_t)j->rays_in_a_cell * DIO_CELLS * all->surfels.count > ALL_RAYS;)
        j->rays_in_a_cell /= 2;
    DIO_RESIZE(all->lights, all->surfels.count);
    j->clear_shares = DIO_NEW(float, all->surfels.count);
    dio_work_each(work, all->surfels.count, light_surfel, j);
    for (size_t i = 0; i < moving->list.count; i++)
        if (moving->list.items[i].is_minor)
            add_occluders(j, &all->movers.items[i], &moving->list.items[i]);
    free(j->clear_shares);
    dio_set_openness(&j->solution->probes, lighting, all->surfels.items, all->lights.items, all->lights.count,
                     work);
    index_occluders(all);
}

void dio_light_movers(dio_movers_light *all, const dio_solution *solution, const dio_light_state *state,
                      const dio_frame *frame, const dio_work *work, dio_bounced_light *light) {
    if (!state->tracer.moving)
        return;
    uint64_t key = dio_hash_step(dio_hash_step(solution->state_hash, solution->cover.surfels.count),
                                 frame->instance_count);
    DIO_EACH (object, state->tracer.moving->list)
        key = dio_hash_step(dio_hash_step(key, object->instance), frame->instances[object->instance].stamp);
    if (key != all->key) {
        job j = {all, solution, frame, .tracer = state->tracer};
        j.tracer.meets_minor = true;
        relight(&j, state->lighting, work);
    }
    all->key = key;
    light->mover_of_instance = all->mover_of_instance.items;
    light->movers = all->movers.items;
    light->mover_surfels = all->surfels.items;
    light->mover_lights = all->lights.items;
    light->occluders = all->occluders.items;
    light->mover_hierarchy = &all->hierarchy;
}

void dio_movers_light_free(dio_movers_light *all) {
    DIO_EACH (anchors, all->anchors)
        DIO_FREE(anchors->list);
    DIO_FREE(all->anchors);
    DIO_FREE(all->mover_of_instance);
    DIO_FREE(all->movers);
    DIO_FREE(all->surfels);
    DIO_FREE(all->lights);
    DIO_FREE(all->occluders);
    dio_hierarchy_free(&all->hierarchy);
    *all = (dio_movers_light){0};
}
