#include "light/bounce/snapshot.h"

#include "base/sort.h"

/* With more emissive objects than this, rays find plenty of them by themselves. */
enum { MOST_LAMPS = 2000 };

#define LARGEST_LAMP_AREA 8.0f

static int by_order(const void *a, const void *b, void *context) {
    const dio_instance *instances = context;
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    if (instances[first].order != instances[second].order)
        return instances[first].order > instances[second].order ? 1 : -1;
    return (first > second) - (first < second);
}

void dio_sort_instances(const dio_frame *frame, uint32_t *numbers, size_t count) {
    if (count)
        dio_stable_sort_with(numbers, count, sizeof *numbers, by_order, (void *)frame->instances);
}

static float area_of(dio_box box) {
    vec3s size = glms_vec3_sub(box.max, box.min);
    return 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

static bool is_settled(const dio_instance *instance) {
    return instance->is_settled && !dio_box_is_empty(instance->box);
}

bool dio_counts_as_lamp(const dio_snapshot *snapshot, const dio_light_object *object) {
    if (!object->emits || !snapshot->has_lamps || object->is_untraced)
        return false;
    float area = dio_emitting_area(object);
    /* Beside a landscape a glowing room is as small as a bulb, but the eye is inside it. */
    if (area > area_of(object->box) / 2 &&
        dio_box_holds(object->box, (dio_box){snapshot->eye, snapshot->eye}))
        return false;
    return area < 0.05f * snapshot->area &&
           area < DIO_MAX(LARGEST_LAMP_AREA, 1e-5f * snapshot->detailed_area);
}

dio_snapshot *dio_snapshot_take(const dio_frame *frame) {
    dio_snapshot *s = DIO_NEW(dio_snapshot, 1);
    s->library = dio_shape_library_create();
    s->eye = frame->camera.position;
    s->references = 1;
    dio_illumination_update(&s->lighting, frame);
    s->hash = s->lighting.hash;

    DIO_ARRAY(uint32_t) settled = {0};
    for (uint32_t i = 0; i < frame->instance_count; i++) {
        DIO_PUSH(s->object_of_instance, DIO_NO_ITEM);
        DIO_PUSH(s->boxes, frame->instances[i].box);
        if (frame->instances[i].clusters && is_settled(&frame->instances[i]))
            DIO_PUSH(settled, i);
    }
    dio_sort_instances(frame, settled.items, settled.count);
    size_t emitting = 0;
    DIO_EACH (number, settled) {
        dio_light_object object = dio_light_object_of(&s->objects, s->library, frame, *number);
        s->object_of_instance.items[*number] = (uint32_t)s->objects.list.count;
        DIO_PUSH(s->objects.list, object);
        s->hash = dio_hash_step(dio_hash_step(s->hash, object.form_hash), object.colour_hash);
        s->area += area_of(object.box);
        s->detailed_area += dio_is_plain_sheet(&object) ? 0 : area_of(object.box);
        emitting += object.emits;
    }
    DIO_FREE(settled);
    s->has_lamps = emitting <= MOST_LAMPS;
    DIO_EACH (object, s->objects.list)
        object->is_lamp = dio_counts_as_lamp(s, object);
    return s;
}

dio_snapshot *dio_snapshot_retain(dio_snapshot *snapshot) {
    if (snapshot)
        snapshot->references++;
    return snapshot;
}

void dio_snapshot_release(dio_snapshot *snapshot) {
    if (!snapshot || --snapshot->references)
        return;
    dio_light_objects_free(&snapshot->objects);
    dio_shape_library_destroy(snapshot->library);
    DIO_FREE(snapshot->lighting.lights);
    DIO_FREE(snapshot->object_of_instance);
    DIO_FREE(snapshot->boxes);
    free(snapshot);
}

/* Sizes are compared rather than areas, or a wide ground would outweigh a whole new house. */
bool dio_snapshot_is_outgrown(const dio_snapshot *snapshot, const dio_instance *instances, size_t count) {
    float kept = 0, added = 0, largest_kept = 0;
    for (size_t i = 0; i < count; i++) {
        dio_box box = instances[i].box;
        if (!is_settled(&instances[i]))
            continue;
        float size = glms_vec3_distance(box.min, box.max);
        bool is_kept = i < snapshot->boxes.count && glms_vec3_eqv(box.min, snapshot->boxes.items[i].min) &&
                       glms_vec3_eqv(box.max, snapshot->boxes.items[i].max);
        *(is_kept ? &kept : &added) += size;
        largest_kept = is_kept ? DIO_MAX(largest_kept, size) : largest_kept;
    }
    return added > kept - 0.75f * largest_kept;
}

uint64_t dio_snapshot_build(dio_snapshot *s) {
    if (!s->is_built) {
        dio_light_objects_build(&s->objects, true);
        dio_mark_hollow_around(&s->objects, s->eye, NULL);
        DIO_EACH (light, s->lighting.lights)
            if (light->kind != DIO_LIGHT_DISTANT)
                dio_mark_hollow_around(&s->objects, light->position, NULL);
        DIO_EACH (object, s->objects.list)
            if (object->emits && s->has_lamps)
                dio_mark_hollow_around(&s->objects, dio_box_centre(object->box),
                                       object->is_lamp ? object : NULL);
        s->is_built = true;
    }
    uint64_t hash = s->hash;
    DIO_EACH (object, s->objects.list)
        hash = dio_hash_step(hash, 1 + object->is_hollow + 2 * object->is_lamp);
    return hash;
}

dio_light_state dio_snapshot_state(const dio_snapshot *snapshot, dio_simd simd) {
    return (dio_light_state){.tracer = {.settled = &snapshot->objects, .simd = simd},
                             .lighting = &snapshot->lighting};
}
