#include "light/bounce/geometry/tracer.h"

#include "rays/search.h"

/* What is left once one face of a pane has reflected its share. */
#define PAST_ONE_FACE 0.96f

/* One ray, as it goes from tree to tree. */
typedef struct trace {
    const dio_tracer *tracer;
    dio_ray_query query;
    bool (*stops_at)(struct trace *t, const dio_object_hit *hit);
    dio_object_hit hit;
    bool has_hit;

    const dio_light_objects *objects;
    uint32_t instanced; /* the object whose own tree is being searched, or DIO_NO_ITEM */

    uint64_t seed;
    dio_rgb transmitted;
    const vec3s *lamp;
    float least_width;
    int *crossings;
} trace;

static bool accepts(void *context, const dio_ray_hit *found) {
    trace *t = context;
    const dio_tracer *tracer = t->tracer;
    dio_merged_triangle met = t->instanced == DIO_NO_ITEM
                                  ? t->objects->merged_triangles.items[found->triangle]
                                  : (dio_merged_triangle){t->instanced, found->triangle};
    bool is_moving = t->objects != tracer->settled;
    const dio_light_object *object =
        is_moving ? &t->objects->list.items[met.object] : dio_settled_object(tracer, met.object);
    if (!object || object == tracer->ignored || (object->is_minor && !tracer->meets_minor))
        return false;
    vec3s normal = found->normal;
    if (t->instanced != DIO_NO_ITEM) {
        normal = glms_mat3_mulv(glms_mat3_transpose(glms_mat4_pick3(object->inverse)), normal);
        normal = object->is_mirrored ? glms_vec3_negate(normal) : normal;
    }
    bool is_counter_clockwise = glms_vec3_dot(normal, t->query.direction) < 0;
    dio_object_hit hit = {{object, met.triangle, found->u, found->v},
                          found->distance,
                          is_counter_clockwise ? normal : glms_vec3_negate(normal),
                          dio_is_buried_side(object, met.triangle, is_counter_clockwise),
                          is_moving,
                          is_counter_clockwise == object->is_mirrored};
    if (!t->stops_at(t, &hit))
        return false;
    t->hit = hit;
    return true;
}

static void search_tree(trace *t, const dio_triangle_tree *tree, const dio_ray_query *query) {
    dio_ray_hit found;
    if (dio_triangle_tree_cast(tree, query, t->tracer->simd, &found)) {
        t->has_hit = true;
        t->query.far = t->query.any_will_do ? 0 : found.distance;
    }
}

static void search_instanced(trace *t) {
    const dio_hierarchy *hierarchy = &t->objects->instanced;
    dio_beam beam = dio_beam_of(t->query.origin, t->query.direction, glms_vec3_zero());
    dio_search search;
    dio_search_begin(&search, hierarchy, beam);
    for (int32_t leaf; t->query.far > 0 && (leaf = dio_search_next(&search, t->query.far)) >= 0;)
        DIO_EACH_ITEM (item, hierarchy, leaf) {
            const dio_light_object *object = &t->objects->list.items[*item];
            if (dio_beam_meets(&beam, &object->box, t->query.far) == INFINITY)
                continue;
            dio_ray_query local = t->query;
            local.origin = glms_mat4_mulv3(object->inverse, local.origin, 1);
            local.direction = glms_mat4_mulv3(object->inverse, local.direction, 0);
            t->instanced = *item;
            search_tree(t, &object->shape->tree, &local);
        }
}

static void search_objects(trace *t, const dio_light_objects *objects) {
    t->objects = objects;
    t->instanced = DIO_NO_ITEM;
    search_tree(t, &objects->merged, &t->query);
    if (objects->instanced.count)
        search_instanced(t);
}

static bool run(trace *t, vec3s origin, vec3s direction, float far, dio_object_hit *hit) {
    t->query = (dio_ray_query){origin, direction, 0, DIO_MIN(far, 1e18f), !hit, accepts, t};
    t->has_hit = false;
    search_objects(t, t->tracer->settled);
    if (t->tracer->moving && t->query.far > 0)
        search_objects(t, t->tracer->moving);
    if (t->has_hit && hit) {
        *hit = t->hit;
        hit->normal = glms_vec3_scale(hit->normal, 1 / sqrtf(glms_vec3_norm2(hit->normal) + 1e-37f));
    }
    return t->has_hit;
}

static bool is_seen(trace *t, const dio_object_hit *hit) {
    return !hit->is_buried;
}

bool dio_trace_surface(const dio_tracer *tracer, vec3s origin, vec3s direction, float far,
                       dio_object_hit *hit) {
    return run(&(trace){.tracer = tracer, .stops_at = is_seen}, origin, direction, far, hit);
}

static bool always(trace *t, const dio_object_hit *hit) {
    return true;
}

bool dio_trace_anything(const dio_tracer *tracer, vec3s origin, vec3s direction, dio_object_hit *hit) {
    return run(&(trace){.tracer = tracer, .stops_at = always}, origin, direction, INFINITY, hit);
}

static bool is_sheet(trace *t, const dio_object_hit *hit) {
    const dio_coating *coating = dio_coating_of(hit->point.object, hit->point.triangle);
    return coating->casts && !coating->uses_alpha && dio_width_at(hit->point) > t->least_width;
}

bool dio_trace_sheet(const dio_tracer *tracer, vec3s origin, vec3s direction, float far, float least_width,
                     dio_object_hit *hit) {
    return run(&(trace){.tracer = tracer, .stops_at = is_sheet, .least_width = least_width}, origin,
               direction, far, hit);
}

static bool stops_light(trace *t, const dio_object_hit *hit) {
    dio_object_point point = hit->point;
    if (point.object->is_opaque)
        return true;
    uint64_t chance = dio_seed(t->seed, point.triangle ^ point.object->shape->hash);
    chance = dio_hash_floats(chance, &hit->distance, 1);
    return dio_coating_of(point.object, point.triangle)->casts &&
           dio_fraction((uint32_t)chance) < dio_opacity_at(point);
}

bool dio_trace_light(const dio_tracer *tracer, vec3s origin, vec3s direction, float far, uint64_t seed,
                     dio_object_hit *hit) {
    return run(&(trace){.tracer = tracer, .stops_at = stops_light, .seed = seed}, origin, direction, far,
               hit);
}

dio_rgb dio_glass_tint(dio_object_point point) {
    return dio_rgb_of(dio_colour_at(point)) * PAST_ONE_FACE;
}

static bool blocks_all(trace *t, const dio_object_hit *hit) {
    dio_object_point point = hit->point;
    const dio_coating *coating = dio_coating_of(point.object, point.triangle);
    if (t->lamp && point.object->emits && glms_vec3_max(coating->emission) > 0 &&
        dio_box_holds(point.object->box, (dio_box){*t->lamp, *t->lamp}))
        return false;
    if (point.object->is_opaque || !coating->casts)
        return coating->casts;
    float opacity = dio_opacity_at(point);
    dio_rgb through = coating->glass > 0 ? dio_glass_tint(point) * coating->glass : (dio_rgb){0};
    t->transmitted *= through * opacity + (1 - opacity);
    return dio_rgb_brightness(t->transmitted) < 1e-3f;
}

dio_rgb dio_trace_shadow(const dio_tracer *tracer, vec3s origin, vec3s direction, float far,
                         bool ends_at_lamp) {
    vec3s end = dio_step_along(origin, direction, far);
    trace t = {.tracer = tracer,
               .stops_at = blocks_all,
               .transmitted = {1, 1, 1},
               .lamp = ends_at_lamp ? &end : NULL};
    return run(&t, origin, direction, far, NULL) ? (dio_rgb){0} : t.transmitted;
}

bool dio_is_in_sight(const dio_tracer *tracer, vec3s origin, vec3s offset, float share) {
    float distance = glms_vec3_norm(offset) + 1e-20f;
    return dio_rgb_brightness(dio_trace_shadow(tracer, origin, glms_vec3_divs(offset, distance),
                                               distance * share, false)) > 0;
}

static bool count_crossing(trace *t, const dio_object_hit *hit) {
    dio_object_point point = hit->point;
    if (point.object->shape->triangles.items[point.triangle].outside)
        t->crossings[point.object - t->objects->list.items] += hit->is_buried ? 1 : -1;
    return false;
}

/* A ray from inside a shell leaves it once more than it enters. */
void dio_mark_hollow_around(dio_light_objects *objects, vec3s point, const dio_light_object *except) {
    dio_tracer tracer = {.settled = objects};
    trace t = {.tracer = &tracer, .stops_at = count_crossing, .crossings = DIO_NEW(int, objects->list.count)};
    run(&t, point, glms_vec3_normalize(dio_vec3(0.231f, 0.917f, 0.349f)), INFINITY, NULL);
    for (size_t i = 0; i < objects->list.count; i++)
        objects->list.items[i].is_hollow |= t.crossings[i] > 0 && &objects->list.items[i] != except;
    free(t.crossings);
}
