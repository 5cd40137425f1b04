#include "physics/triggers.h"

#include "asset/model.h"
#include "base/sort.h"
#include "rays/search.h"
#include "rays/touch.h"

typedef struct dio_trigger_state {
    dio_trigger trigger; /* its node is DIO_NO_NODE once it is removed */
    dio_dvec3 place;     /* of its node, from the floating origin; the next two are measured from here */
    mat4s world;
    dio_box world_box;
    dio_solid *block;   /* the box as a brush, if it has no other shape */
    dio_serials inside; /* as of the last step */
} dio_trigger_state;

static void free_state(dio_trigger_state *state) {
    dio_model_release(state->trigger.owner);
    dio_solid_destroy(state->block);
    DIO_FREE(state->inside);
    *state = (dio_trigger_state){0};
}

void dio_triggers_remove(dio_triggers *triggers, dio_node node) {
    if (node.index >= triggers->by_node.count || !triggers->by_node.items[node.index])
        return;
    free_state(&triggers->states.items[triggers->by_node.items[node.index] - 1]);
    triggers->by_node.items[node.index] = 0;
}

void dio_triggers_set(dio_triggers *triggers, const dio_trigger *trigger) {
    dio_model_retain(trigger->owner);
    dio_triggers_remove(triggers, trigger->node);
    dio_solid *block =
        trigger->volume || trigger->is_round ? NULL : dio_solid_box(trigger->box, DIO_CONTENTS_TRIGGER);
    DIO_PUSH(triggers->states, (dio_trigger_state){.trigger = *trigger, .block = block});
    while (triggers->by_node.count <= trigger->node.index)
        DIO_PUSH(triggers->by_node, 0);
    triggers->by_node.items[trigger->node.index] = (uint32_t)triggers->states.count;
}

void dio_triggers_free(dio_triggers *triggers) {
    DIO_EACH (state, triggers->states)
        free_state(state);
    DIO_FREE(triggers->states);
    DIO_FREE(triggers->by_node);
    DIO_FREE(triggers->spare);
    DIO_FREE(triggers->boxes);
    DIO_FREE(triggers->pairs);
    dio_hierarchy_free(&triggers->hierarchy);
}

/* Most triggers never move, so the hierarchy is kept until one does. */
static void update_hierarchy(dio_triggers *triggers) {
    bool changed = triggers->boxes.count != triggers->states.count;
    DIO_RESERVE(triggers->boxes, triggers->states.count);
    triggers->boxes.count = triggers->states.count;
    for (size_t i = 0; i < triggers->states.count; i++) {
        const dio_trigger_state *state = &triggers->states.items[i];
        dio_box box = {dio_narrow(dio_offset_by(state->place, state->world_box.min)),
                       dio_narrow(dio_offset_by(state->place, state->world_box.max))};
        if (!glms_vec3_isvalid(glms_vec3_sub(box.max, box.min)))
            box = DIO_EMPTY_BOX;
        dio_box *old = &triggers->boxes.items[i];
        changed = changed || !glms_vec3_eqv(old->min, box.min) || !glms_vec3_eqv(old->max, box.max);
        *old = box;
    }
    if (changed)
        dio_hierarchy_build(&triggers->hierarchy, triggers->boxes.items, triggers->boxes.count);
}

void dio_triggers_place(dio_triggers *triggers, dio_scene *scene) {
    size_t kept = 0;
    DIO_EACH (state, triggers->states) {
        dio_node node = state->trigger.node;
        if (dio_node_is_none(node) || !dio_node_exists(scene, node)) {
            dio_triggers_remove(triggers, node);
            continue;
        }
        dio_transform world = dio_node_transform(scene, node);
        dio_transform_shift(&world, state->trigger.origin);
        state->place = dio_dvec3_sub(dio_transform_place(&world), dio_scene_origin(scene));
        state->world = dio_transform_matrix(&world, dio_transform_place(&world));
        state->world_box = dio_box_transform(state->trigger.box, state->world);
        if (state->trigger.is_round) {
            vec3s reach =
                glms_vec3_mul(dio_box_reach(state->trigger.box), glms_decompose_scalev(state->world));
            state->world_box =
                dio_box_around(dio_box_centre(state->world_box), glms_vec3_broadcast(glms_vec3_max(reach)));
        }
        triggers->states.items[kept++] = *state;
        triggers->by_node.items[node.index] = (uint32_t)kept;
    }
    triggers->states.count = kept;
    update_hierarchy(triggers);
}

static bool touches_sphere(dio_box bounds, const dio_sweep *sweep) {
    /* As the body sees it, the sphere is what moves. */
    float radius = dio_box_reach(bounds).x + sweep->collider.radius;
    dio_sweep sphere = {.collider.radius = radius, .path = glms_vec3_negate(sweep->path)};
    vec3s body = glms_vec3_sub(sweep->from, dio_box_centre(bounds));
    if (glms_vec3_max(sweep->collider.reach) == 0)
        return glms_vec3_norm(body) < radius || dio_touch_ball(sphere.path, body, radius) <= 1;
    dio_touch touch;
    return dio_touch_box(&sphere, 1, dio_box_around(body, sweep->collider.reach), &touch);
}

static bool touches(const dio_trigger_state *state, const dio_sweep *sweep) {
    if (!dio_box_overlaps(dio_sweep_bounds(sweep), state->world_box))
        return false;
    if (state->trigger.is_round)
        return touches_sphere(state->world_box, sweep);
    dio_hit hit;
    return dio_collide_solid(state->block ? state->block : state->trigger.volume, state->world,
                             DIO_CONTENTS_TRIGGER, sweep, &hit);
}

static void add_event(dio_body_events *events, dio_body_event_kind kind, const dio_trigger_state *state,
                      dio_node body) {
    DIO_PUSH(*events, (dio_body_event){.kind = kind, .subject = state->trigger.node, .other = body});
}

/* A trigger, and a body that may be in it, by their places in their lists. */
typedef struct dio_trigger_pair {
    uint32_t trigger, body;
} dio_trigger_pair;

static int by_trigger_and_body(const void *a, const void *b) {
    const dio_trigger_pair *first = a, *second = b;
    return first->trigger != second->trigger
               ? (first->trigger > second->trigger) - (first->trigger < second->trigger)
               : (first->body > second->body) - (first->body < second->body);
}

static int by_serial(const void *serial, const void *body) {
    uint64_t first = *(const uint64_t *)serial, second = ((const dio_body_path *)body)->serial;
    return (first > second) - (first < second);
}

/* Those that are near each other, and those that were together a step ago. Some are listed twice. */
static void find_pairs(dio_triggers *triggers, const dio_body_paths *paths) {
    triggers->pairs.count = 0;
    for (uint32_t body = 0; body < paths->count; body++) {
        const dio_sweep *sweep = &paths->items[body].sweep;
        dio_search search;
        dio_search_begin(&search, &triggers->hierarchy,
                         dio_beam_of(sweep->from, sweep->path, dio_collider_reach(sweep->collider)));
        for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
            DIO_EACH_ITEM (trigger, &triggers->hierarchy, leaf)
                if (dio_beam_meets(&search.beam, &triggers->boxes.items[*trigger], 1) < INFINITY)
                    DIO_PUSH(triggers->pairs, (dio_trigger_pair){*trigger, body});
    }
    for (uint32_t trigger = 0; trigger < triggers->states.count; trigger++)
        DIO_EACH (serial, triggers->states.items[trigger].inside) {
            const dio_body_path *body = bsearch(serial, paths->items, paths->count, sizeof *body, by_serial);
            if (body)
                DIO_PUSH(triggers->pairs, (dio_trigger_pair){trigger, (uint32_t)(body - paths->items)});
        }
    if (triggers->pairs.count > 1)
        dio_stable_sort(triggers->pairs.items, triggers->pairs.count, sizeof(dio_trigger_pair),
                        by_trigger_and_body);
}

/* Returns whether the body ends the step inside. */
static bool step_pair(const dio_trigger_state *state, const dio_body_path *body, bool was_in,
                      dio_body_events *events) {
    dio_dvec3 from = dio_offset_by(dio_widen(body->sweep.from), body->sweep.residue);
    dio_sweep sweep = {body->sweep.collider, dio_offset_from(state->place, from), .path = body->sweep.path};
    if (!was_in && !touches(state, &sweep))
        return false;
    if (!was_in)
        add_event(events, DIO_ENTERED, state, body->node);
    bool is_in = touches(state, &(dio_sweep){sweep.collider, .from = glms_vec3_add(sweep.from, sweep.path)});
    if (!is_in)
        add_event(events, DIO_LEFT, state, body->node);
    return is_in;
}

void dio_triggers_step(dio_triggers *triggers, const dio_body_paths *paths, dio_body_events *events) {
    find_pairs(triggers, paths);
    const dio_trigger_pair *pairs = triggers->pairs.items;
    for (size_t trigger = 0, i = 0; trigger < triggers->states.count; trigger++) {
        dio_trigger_state *state = &triggers->states.items[trigger];
        dio_serials inside = triggers->spare;
        inside.count = 0;
        for (size_t known = 0; i < triggers->pairs.count && pairs[i].trigger == trigger; i++) {
            if (i > 0 && by_trigger_and_body(&pairs[i - 1], &pairs[i]) == 0)
                continue;
            const dio_body_path *body = &paths->items[pairs[i].body];
            while (known < state->inside.count && state->inside.items[known] < body->serial)
                known++;
            bool was_in = known < state->inside.count && state->inside.items[known] == body->serial;
            if (step_pair(state, body, was_in, events))
                DIO_PUSH(inside, body->serial);
        }
        triggers->spare = state->inside;
        state->inside = inside;
    }
}
