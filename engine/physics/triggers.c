#include "physics/triggers.h"

#include "asset/model.h"
#include "rays/touch.h"

typedef struct dio_watch {
    dio_trigger trigger; /* its node is DIO_NO_NODE once it is removed */
    mat4s world;
    dio_box world_box;
    dio_solid *block;    /* the box as a brush, if it has no other shape */
    dio_visitors inside; /* as of the last step */
} dio_watch;

static void end_watch(dio_watch *watch) {
    dio_model_release(watch->trigger.owner);
    dio_solid_destroy(watch->block);
    DIO_FREE(watch->inside);
    *watch = (dio_watch){0};
}

void dio_triggers_remove(dio_triggers *triggers, dio_node node) {
    if (node.index >= triggers->by_node.count || !triggers->by_node.items[node.index])
        return;
    end_watch(&triggers->watches.items[triggers->by_node.items[node.index] - 1]);
    triggers->by_node.items[node.index] = 0;
}

void dio_triggers_set(dio_triggers *triggers, const dio_trigger *trigger) {
    dio_model_retain(trigger->owner);
    dio_triggers_remove(triggers, trigger->node);
    dio_solid *block =
        trigger->volume || trigger->is_round ? NULL : dio_solid_box(trigger->box, DIO_CONTENTS_TRIGGER);
    DIO_PUSH(triggers->watches, (dio_watch){.trigger = *trigger, .block = block});
    while (triggers->by_node.count <= trigger->node.index)
        DIO_PUSH(triggers->by_node, 0);
    triggers->by_node.items[trigger->node.index] = (uint32_t)triggers->watches.count;
}

void dio_triggers_free(dio_triggers *triggers) {
    DIO_EACH (watch, triggers->watches)
        end_watch(watch);
    DIO_FREE(triggers->watches);
    DIO_FREE(triggers->by_node);
    DIO_FREE(triggers->spare);
}

void dio_triggers_place(dio_triggers *triggers, dio_scene *scene) {
    size_t kept = 0;
    DIO_EACH (watch, triggers->watches) {
        dio_node node = watch->trigger.node;
        if (dio_node_is_none(node) || !dio_node_exists(scene, node)) {
            dio_triggers_remove(triggers, node);
            continue;
        }
        watch->world = dio_node_world(scene, node);
        watch->world_box = dio_box_transform(watch->trigger.box, watch->world);
        if (watch->trigger.is_round) {
            vec3s reach =
                glms_vec3_mul(dio_box_reach(watch->trigger.box), glms_decompose_scalev(watch->world));
            watch->world_box =
                dio_box_around(dio_box_centre(watch->world_box), glms_vec3_broadcast(glms_vec3_max(reach)));
        }
        triggers->watches.items[kept++] = *watch;
        triggers->by_node.items[node.index] = (uint32_t)kept;
    }
    triggers->watches.count = kept;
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

static bool touches(const dio_watch *watch, const dio_sweep *sweep) {
    if (!dio_box_overlaps(dio_sweep_bounds(sweep), watch->world_box))
        return false;
    if (watch->trigger.is_round)
        return touches_sphere(watch->world_box, sweep);
    dio_hit hit;
    return dio_collide_solid(watch->block ? watch->block : watch->trigger.volume, watch->world,
                             DIO_CONTENTS_TRIGGER, sweep, &hit);
}

static void announce(dio_notices *notices, dio_notice_kind kind, const dio_watch *watch, dio_node body) {
    DIO_PUSH(*notices, (dio_notice){.kind = kind, .subject = watch->trigger.node, .other = body});
}

static void step_watch(const dio_watch *watch, const dio_visitors *visitors, dio_visitors *inside,
                       dio_notices *notices) {
    size_t known = 0;
    DIO_EACH (visitor, *visitors) {
        while (known < watch->inside.count && watch->inside.items[known].serial < visitor->serial)
            known++;
        bool was_in = known < watch->inside.count && watch->inside.items[known].serial == visitor->serial;
        if (!was_in && !touches(watch, &visitor->sweep))
            continue;
        if (!was_in)
            announce(notices, DIO_ENTERED, watch, visitor->node);
        dio_sweep end = {
            visitor->sweep.collider, glms_vec3_add(visitor->sweep.from, visitor->sweep.path), {{0}}, 0};
        if (touches(watch, &end))
            DIO_PUSH(*inside, *visitor);
        else
            announce(notices, DIO_LEFT, watch, visitor->node);
    }
}

void dio_triggers_step(dio_triggers *triggers, const dio_visitors *visitors, dio_notices *notices) {
    DIO_EACH (watch, triggers->watches) {
        dio_visitors inside = triggers->spare;
        inside.count = 0;
        step_watch(watch, visitors, &inside, notices);
        triggers->spare = watch->inside;
        watch->inside = inside;
    }
}
