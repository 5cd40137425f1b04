#include "light/bounce/sources.h"

#include "light/bounce/major_movers.h"
#include "rays/search.h"

enum {
    SCOUTING_RAYS = 256,
    MOST_SHADES = 16,
    /* A patch far from a light is taken to be hidden from it if this many rays are all blocked. */
    TRIAL_RAYS = 3,
    /* More shine as one source, whose cost grows more slowly but is paid again whenever any of them changes.
     */
    MOST_SEPARATE_LAMPS = 200,
    MOST_KEPT_WHILE_OFF = 64,
    MOST_KEPT_PATCHES = 1 << 22, /* of all the lights; the rest are shone again whenever they are needed */
};

/* Lights */

static float within_cone(const dio_light *light, vec3s toward) {
    float inner = cosf(glm_rad(light->inner_angle)), outer = cosf(glm_rad(light->outer_angle));
    float t = (-glms_vec3_dot(toward, light->direction) - outer) / DIO_MAX(inner - outer, 1e-6f);
    t = DIO_CLAMP(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* For a light of 1. */
static dio_rgb light_on(const dio_light *light, const dio_receiver *r, uint32_t *lit_points) {
    dio_rgb sum = {0};
    for (int i = 0, blocked = 0; i < r->point_count; i++) {
        vec3s toward = glms_vec3_negate(light->direction);
        float distance = 1e18f, share = 1;
        if (light->kind != DIO_LIGHT_DISTANT) {
            toward = glms_vec3_sub(light->position, r->points[i]);
            float squared = glms_vec3_norm2(toward);
            float fade = light->range > 0 ? DIO_MAX(1 - squared / (light->range * light->range), 0) : 1;
            distance = sqrtf(squared);
            toward = glms_vec3_divs(toward, distance);
            share = fade * fade / (squared + r->point_area / GLM_PIf);
        }
        float facing = glms_vec3_dot(toward, r->normal);
        share *= light->kind == DIO_LIGHT_DIFFUSE ? 1 : facing;
        if (share > 0 && light->kind == DIO_LIGHT_SPOT)
            share *= within_cone(light, toward);
        if (!(share > 0))
            continue;
        dio_rgb through = {1, 1, 1};
        if (light->casts_shadows)
            through =
                dio_trace_shadow(r->tracer, r->points[i], toward, distance, light->kind != DIO_LIGHT_DISTANT);
        sum += through * share;
        *lit_points |= (uint32_t)(light->kind == DIO_LIGHT_DISTANT && dio_rgb_brightness(through) > 0) << i;
        blocked += dio_rgb_brightness(through) == 0;
        if (i + 1 == TRIAL_RAYS && blocked == TRIAL_RAYS && r->is_far)
            break;
    }
    return sum / (float)r->point_count;
}

/* Shining on every patch */

/* Whether a hit is on the source's own object, or on a shade that its light passes. */
static bool lets_out(const dio_light_source *source, const dio_object_hit *hit, bool is_near) {
    const dio_light_object *object = hit->point.object;
    return (object->emits && dio_box_holds(object->box, source->box)) ||
           (is_near && (dio_box_holds(source->box, object->box) || object->emits ||
                        dio_coating_of(object, hit->point.triangle)->glass > 0));
}

/* Finds how far a source's light goes, so that a house of many lamps costs each only its own rooms. It goes
 * by the scene as that was solved, and so need not be done again when a door opens. */
static void scout(dio_light_source *source, const dio_link_world *world) {
    const dio_tracer tracer = {.settled = world->tracer->settled, .simd = world->tracer->simd};
    float lengths[SCOUTING_RAYS], finest = world->cover->finest, least = 20 * finest;
    for (uint32_t i = 0; i < SCOUTING_RAYS; i++) {
        vec3s direction = dio_on_sphere(i, SCOUTING_RAYS);
        vec3s origin = source->lamp
                           ? source->lamp->discs.items[i * source->lamp->discs.count / SCOUTING_RAYS].position
                           : source->box.min;
        dio_object_hit hit;
        lengths[i] = 0;
        int passed = 0;
        do {
            origin = dio_step_along(origin, direction, dio_lift(finest, origin));
            if (!dio_trace_light(&tracer, origin, direction, INFINITY, i, &hit))
                hit = (dio_object_hit){.distance = INFINITY};
            lengths[i] += hit.distance;
            origin = dio_step_along(origin, direction, hit.distance);
        } while (hit.point.object && lets_out(source, &hit, lengths[i] < least) && ++passed < MOST_SHADES);
    }
    float short_way = DIO_MAX(dio_quantile(lengths, SCOUTING_RAYS, 0.33f), least / 2),
          usual_way = dio_quantile(lengths, SCOUTING_RAYS, 0.75f),
          long_way = dio_quantile(lengths, SCOUTING_RAYS, 0.95f);
    source->near = DIO_CLAMP(1.5f * usual_way, least, 4 * least);
    source->reach = DIO_CLAMP(3 * long_way, 3 * least, 40 * short_way);
}

static dio_light_source source_of_light(const dio_link_world *world, const dio_light *light) {
    dio_light_source source = {
        .box = {light->position, light->position}, .near = INFINITY, .reach = INFINITY};
    if (light->kind != DIO_LIGHT_DISTANT && light->casts_shadows)
        scout(&source, world);
    if (light->kind != DIO_LIGHT_DISTANT && light->range > 0)
        source.reach = DIO_MIN(source.reach, light->range);
    return source;
}

static dio_light_source source_of_lamp(const dio_link_world *world, dio_lamp *lamp) {
    dio_light_source source = {.lamp = lamp, .box = lamp->box};
    if (lamp->discs.count)
        scout(&source, world);
    return source;
}

typedef struct shining {
    const dio_link_world *world;
    const dio_boxes *changed;
    const dio_work *work;
    dio_sources *sources, old;

    /* The source in hand. */
    dio_light_source *source;
    const dio_light *light;
    bool is_new;
    dio_lit_patch *lit; /* for every surfel */
} shining;

static bool may_have_changed(const shining *s, const dio_surfel *surfel) {
    bool is_distant = s->light && s->light->kind == DIO_LIGHT_DISTANT;
    vec3s path = is_distant ? glms_vec3_negate(s->light->direction)
                            : glms_vec3_sub(dio_box_centre(s->source->box), surfel->position);
    vec3s reach = glms_vec3_maxv(dio_box_reach(s->source->box),
                                 glms_vec3_fill(DIO_PATCH_REACH * dio_surfel_spacing(surfel)));
    dio_beam beam = dio_beam_of(surfel->position, path, reach);
    DIO_EACH (box, *s->changed)
        if (dio_beam_meets(&beam, box, is_distant ? 1e18f : 1) < INFINITY)
            return true;
    return false;
}

static void shine_on_patch(void *context, size_t number) {
    const shining *s = context;
    const dio_light_source *source = s->source;
    const dio_surfel *surfel = &s->world->cover->surfels.items[number];
    const dio_patch *patch = &s->world->patches[number];
    float spacing = dio_surfel_spacing(surfel),
          distance = dio_distance_to_box(surfel->position, source->box) - spacing;
    if (distance > source->reach || !(s->is_new || may_have_changed(s, surfel)))
        return;
    vec3s room[DIO_PATCH_POINTS];
    const vec3s *points = dio_open_points(&s->world->majors->cuts, s->world->patches, number, room);
    dio_receiver r = {s->world->tracer,       points,         patch->point_count,
                      patch->centroid,        surfel->normal, spacing * spacing / (float)patch->point_count,
                      distance > source->near};
    uint32_t lit_points = 0;
    dio_gathered light = source->lamp ? dio_lamp_on(source->lamp, &r)
                                      : (dio_gathered){.irradiance = light_on(s->light, &r, &lit_points)};
    s->lit[number] =
        (dio_lit_patch){dio_rgb_colour(light.irradiance), (uint32_t)number, light.tilt, lit_points};
}

static void shine_on_patches(shining *s) {
    size_t count = s->world->cover->surfels.count;
    s->lit = DIO_NEW(dio_lit_patch, count);
    DIO_EACH (lit, s->source->lit)
        s->lit[lit->surfel] = *lit;
    dio_work_each(s->work, count, shine_on_patch, s);
    s->source->lit.count = 0;
    for (size_t i = 0; i < count; i++)
        if (glms_vec3_max(s->lit[i].irradiance) > 0)
            DIO_PUSH(s->source->lit, s->lit[i]);
    free(s->lit);
}

/* Adds the source of a light, or else of some objects, to the list. An old one is used again. */
static dio_light_source *switch_on(shining *s, const dio_light *light, const dio_light_object *const *objects,
                                   size_t count) {
    uint64_t key = light ? dio_light_form_hash(light) : 0;
    for (size_t i = 0; i < count; i++)
        key = dio_hash_step(dio_hash_step(key + 1, objects[i]->form_hash), objects[i]->colour_hash);
    size_t found = 0;
    while (found < s->old.count && s->old.items[found].key != key)
        found++;
    s->is_new = found == s->old.count;
    DIO_PUSH(*s->sources,
             !s->is_new ? s->old.items[found]
             : light    ? source_of_light(s->world, light)
                        : source_of_lamp(s->world, dio_lamp_create(objects, count, s->world->cover->finest)));
    if (!s->is_new)
        s->old.items[found] = (dio_light_source){0};
    s->source = &DIO_LAST(*s->sources);
    s->source->key = key;
    s->source->is_on = true;
    s->light = light;
    if (s->is_new || s->changed->count)
        shine_on_patches(s);
    return s->source;
}

static void shine_lamp(shining *s, const dio_light_object *const *objects, size_t count,
                       dio_gathered *from_lamps) {
    const dio_light_source *source = switch_on(s, NULL, objects, count);
    DIO_EACH (lit, source->lit) {
        from_lamps[lit->surfel].irradiance += dio_rgb_of(lit->irradiance);
        from_lamps[lit->surfel].tilt = glms_vec3_add(from_lamps[lit->surfel].tilt, lit->tilt);
    }
}

static void shine_lamps(shining *s, dio_gathered *from_lamps) {
    const dio_tracer *tracer = s->world->tracer;
    DIO_ARRAY(const dio_light_object *) lamps = {0};
    for (size_t i = 0; i < tracer->settled->list.count; i++)
        if (dio_settled_object(tracer, i) && dio_settled_object(tracer, i)->is_lamp)
            DIO_PUSH(lamps, dio_settled_object(tracer, i));
    size_t together = lamps.count > MOST_SEPARATE_LAMPS ? lamps.count : 1;
    for (size_t i = 0; i < lamps.count; i += together)
        shine_lamp(s, lamps.items + i, together, from_lamps);
    DIO_FREE(lamps);
    for (size_t i = 0; tracer->moving && i < tracer->moving->list.count; i++)
        if (tracer->moving->list.items[i].is_lamp)
            shine_lamp(s, &(const dio_light_object *){&tracer->moving->list.items[i]}, 1, from_lamps);
}

/* A lamp that is switched off may well be switched on again. */
static void keep_some(shining *s) {
    size_t kept = 0;
    DIO_EACH (source, s->old)
        if (!s->changed->count && source->key && source->reach < INFINITY && kept++ < MOST_KEPT_WHILE_OFF) {
            source->is_on = false;
            DIO_PUSH(*s->sources, *source);
            *source = (dio_light_source){0};
        }
    dio_sources_free(&s->old);
}

static void add_light(dio_direct_light *sum, const dio_lit_patch *lit, const dio_light *light) {
    dio_rgb irradiance = dio_rgb_of(lit->irradiance) * dio_rgb_of(light->colour);
    sum->irradiance += irradiance;
    if (lit->lit_points && dio_rgb_brightness(irradiance) > dio_rgb_brightness(sum->from_sun)) {
        sum->from_sun = irradiance;
        sum->lit_points = lit->lit_points;
    }
}

void dio_sources_shine(dio_sources *sources, const dio_link_world *world, const dio_boxes *changed,
                       const dio_illumination *lighting, dio_direct_light *from_lights,
                       dio_gathered *from_lamps, const dio_work *work) {
    shining s = {world, changed, work, sources, .old = *sources};
    *sources = (dio_sources){0};
    size_t patches = 0;
    DIO_EACH (light, lighting->lights) {
        if (glms_vec3_max(light->colour) <= 0)
            continue;
        dio_light_source *source = switch_on(&s, light, NULL, 0);
        DIO_EACH (lit, source->lit)
            add_light(&from_lights[lit->surfel], lit, light);
        patches += source->lit.count;
        if (patches > MOST_KEPT_PATCHES) {
            DIO_FREE(source->lit);
            sources->count--;
        }
    }
    shine_lamps(&s, from_lamps);
    keep_some(&s);
}

dio_gathered dio_lamps_at(const dio_sources *sources, const dio_tracer *tracer, const vec3s *point,
                          vec3s normal) {
    dio_gathered sum = {0};
    DIO_EACH (source, *sources) {
        if (!source->is_on || !source->lamp || dio_distance_to_box(*point, source->box) > source->reach)
            continue;
        dio_gathered light =
            dio_lamp_on(source->lamp, &(dio_receiver){tracer, point, 1, *point, normal, 0, false});
        sum.irradiance += light.irradiance;
        sum.tilt = glms_vec3_add(sum.tilt, light.tilt);
    }
    return sum;
}

dio_rgb dio_lights_at(const dio_illumination *lighting, const dio_tracer *tracer, const vec3s *point,
                      vec3s normal, float area) {
    dio_rgb sum = {0};
    DIO_EACH (light, lighting->lights)
        if (glms_vec3_max(light->colour) > 0)
            sum += dio_rgb_of(light->colour) *
                   light_on(light, &(dio_receiver){tracer, point, 1, *point, normal, area, false},
                            &(uint32_t){0});
    return sum;
}

void dio_sources_free(dio_sources *sources) {
    DIO_EACH (source, *sources) {
        dio_lamp_destroy(source->lamp);
        DIO_FREE(source->lit);
    }
    DIO_FREE(*sources);
}
