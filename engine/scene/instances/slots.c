/* The array of instances, and the hierarchy over those that are still.
 *
 * A new instance starts on the loose list, which every frame and query visits. One that leaves the
 * hierarchy leaves a hole. Both cost a little each time, and the hierarchy is built again once they
 * have cost as much as building it would. */
#include "scene/instances/slots.h"

#include "asset/animation/posed_solid.h"

enum { VISITS_PER_INSERT = 64 }; /* what building costs for each instance, in visits to a loose one */

uint32_t dio_slots_take(dio_slots *slots) {
    uint32_t slot = (uint32_t)slots->states.count;
    if (slots->vacant.count) {
        slot = slots->vacant.items[--slots->vacant.count];
    } else {
        DIO_PUSH(slots->instances, (dio_instance){0});
        DIO_PUSH(slots->owners, (dio_instance_owner){0});
        DIO_PUSH(slots->states, (dio_slot){0});
    }
    slots->states.items[slot].next = DIO_NO_SLOT;
    slots->states.items[slot].loose_at = (uint32_t)slots->loose.count;
    DIO_PUSH(slots->loose, slot);
    return slot;
}

static void take_off_loose_list(dio_slots *slots, uint32_t slot) {
    uint32_t place = slots->states.items[slot].loose_at, last = slots->loose.items[--slots->loose.count];
    slots->loose.items[place] = last;
    slots->states.items[last].loose_at = place;
    slots->states.items[slot].loose_at = DIO_NO_SLOT;
    slots->loose_still -= slots->instances.items[slot].still;
}

void dio_owner_drop_shape(dio_instance_owner *owner) {
    if (owner->shape)
        dio_posed_solid_destroy(owner->shape->solid);
    free(owner->shape);
    owner->shape = NULL;
}

void dio_slots_give_back(dio_scene *scene, uint32_t slot) {
    dio_slots *slots = scene->slots;
    dio_slot *state = &slots->states.items[slot];
    if (state->loose_at == DIO_NO_SLOT) {
        DIO_PUSH(slots->retired, slot);
    } else {
        take_off_loose_list(slots, slot);
        DIO_PUSH(slots->vacant, slot);
    }
    dio_drawable_release(scene->overrides, state->drawable);
    free(state->probe);
    free(slots->owners.items[slot].last_still);
    dio_owner_drop_shape(&slots->owners.items[slot]);
    state->drawable = NULL;
    state->probe = NULL;
    slots->instances.items[slot] = (dio_instance){0};
    slots->owners.items[slot] = (dio_instance_owner){0};
}

void dio_slots_maybe_rebuild(dio_slots *slots) {
    size_t built = slots->hierarchy.count, misplaced = slots->loose_still + slots->retired.count;
    slots->wasted += misplaced;
    if (misplaced <= built / 2 && slots->wasted <= VISITS_PER_INSERT * built)
        return;

    size_t count = slots->instances.count;
    dio_box *boxes = DIO_NEW(dio_box, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        const dio_instance *instance = &slots->instances.items[slot];
        boxes[slot] = instance->still ? instance->box : DIO_EMPTY_BOX;
        if (instance->still && slots->states.items[slot].loose_at != DIO_NO_SLOT)
            take_off_loose_list(slots, slot);
    }
    dio_hierarchy_build(&slots->hierarchy, boxes, count);
    free(boxes);

    DIO_EACH (slot, slots->retired)
        DIO_PUSH(slots->vacant, *slot);
    slots->retired.count = 0;
    slots->wasted = 0;
}

void dio_slots_destroy(dio_slots *slots) {
    DIO_FREE(slots->instances);
    DIO_FREE(slots->owners);
    DIO_FREE(slots->states);
    DIO_FREE(slots->vacant);
    DIO_FREE(slots->retired);
    DIO_FREE(slots->loose);
    DIO_FREE(slots->unprepared);
    DIO_FREE(slots->transients);
    dio_hierarchy_free(&slots->hierarchy);
    dio_loose_index_destroy(slots->index);
    free(slots);
}
