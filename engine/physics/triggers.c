#include "physics/triggers.h"

#include "asset/model.h"
#include "rays/touch.h"

typedef struct dio_trigger_state {
    dio_trigger trigger; /* its node is DIO_NO_NODE once it is removed */
    mat4s world;
    dio_box world_box;
    dio_solid *block;      /* the box as a brush, if it has no other shape */
    dio_body_paths inside; /* as of the last step */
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
}

void dio_triggers_place(dio_triggers *triggers, dio_scene *scene) {
    size_t kept = 0;
    DIO_EACH (state, triggers->states) {
        dio_node node = state->trigger.node;
        if (dio_node_is_none(node) || !dio_node_exists(scene, node)) {
            dio_triggers_remove(triggers, node);
            continue;
        }
        state->world = dio_node_world(scene, node);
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

static void step_trigger(const dio_trigger_state *state, const dio_body_paths *paths, dio_body_paths *inside,
                         dio_body_events *events) {
    size_t known = 0;
    DIO_EACH (body, *paths) {
        while (known < state->inside.count && state->inside.items[known].serial < body->serial)
            known++;
        bool was_in = known < state->inside.count && state->inside.items[known].serial == body->serial;
        if (!was_in && !touches(state, &body->sweep))
            continue;
        if (!was_in)
            add_event(events, DIO_ENTERED, state, body->node);
        dio_sweep end = {body->sweep.collider, glms_vec3_add(body->sweep.from, body->sweep.path), {{0}}, 0};
        if (touches(state, &end))
            DIO_PUSH(*inside, *body);
        else
            add_event(events, DIO_LEFT, state, body->node);
    }
}

void dio_triggers_step(dio_triggers *triggers, const dio_body_paths *paths, dio_body_events *events) {
    DIO_EACH (state, triggers->states) {
        dio_body_paths inside = triggers->spare;
        inside.count = 0;
        step_trigger(state, paths, &inside, events);
        triggers->spare = state->inside;
        state->inside = inside;
    }
}
