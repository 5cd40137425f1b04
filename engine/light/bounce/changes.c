#include "light/bounce/changes.h"

#include "base/sort.h"

enum { MOST_MOVING_LAMPS = 16 };

/* The area of an object's broadest side, from which it can shut light out of a room, as a door does. */
#define LEAST_MAJOR_AREA 0.9f
/* The same for all the slabs together, which may be shutters, or the slats of a blind. */
#define LEAST_AREA_OF_SLABS 0.25f
#define THICKEST_SLAB 0.2f /* of its width */

typedef struct comparison {
    dio_changes *changes;
    const dio_snapshot *taken, *solved;
    const dio_frame *frame;
    dio_light_state state;
} comparison;

static uint32_t settled_number(const comparison *c, uint32_t instance) {
    return instance < c->taken->object_of_instance.count ? c->taken->object_of_instance.items[instance]
                                                         : DIO_NO_ITEM;
}

/* Returns false if it is not where a settled object was. */
static bool match_settled(comparison *c, dio_light_object object) {
    uint32_t number = settled_number(c, object.instance);
    const dio_light_object *settled = number == DIO_NO_ITEM ? NULL : &c->solved->objects.list.items[number];
    if (!settled || settled->form_hash != object.form_hash || c->frame->instances[object.instance].pose)
        return false;
    c->changes->present.items[number] = settled;
    if (settled->colour_hash == object.colour_hash) {
        c->changes->unchanged_stamps.items[object.instance] = c->frame->instances[object.instance].stamp;
        return true;
    }
    dio_light_object *repainted = DIO_ARENA_NEW(&c->changes->moving.arena, dio_light_object, 1);
    *repainted = object;
    repainted->shape = settled->shape;
    repainted->is_hollow = settled->is_hollow;
    repainted->is_lamp = dio_counts_as_lamp(c->solved, repainted);
    c->changes->present.items[number] = repainted;
    c->state.colours_hash =
        dio_hash_step(dio_hash_step(c->state.colours_hash + 1, number), object.colour_hash);
    return true;
}

static vec3s size_of(const dio_light_object *object) {
    vec3s size = glms_vec3_scale(dio_box_reach(object->shape->box), 2);
    for (int axis = 0; axis < 3; axis++)
        size.raw[axis] *= glms_vec3_norm(glms_vec3(object->world.col[axis]));
    return size;
}

static float broadest_side(vec3s size) {
    return DIO_MAX(DIO_MAX(size.x * size.y, size.y * size.z), size.z * size.x);
}

/* It goes by sizes and never by places, so that no object changes its class as it moves. */
static void classify_movers(comparison *c) {
    size_t larges = 0, slabs = 0, lamps = 0;
    float slab_area = 0;
    DIO_EACH (object, c->changes->moving.list) {
        const dio_instance *instance = &c->frame->instances[object->instance];
        vec3s size = size_of(object);
        object->is_untraced = instance->pose || (instance->clusters->mesh->rest && !instance->still);
        object->is_minor = object->is_untraced || !(broadest_side(size) > LEAST_MAJOR_AREA);
        object->is_lamp = lamps < MOST_MOVING_LAMPS && dio_counts_as_lamp(c->solved, object);
        bool is_slab = !object->is_untraced && dio_is_slab(size, THICKEST_SLAB);
        slab_area += is_slab ? broadest_side(size) : 0;
        slabs += is_slab && object->is_minor;
        larges += !object->is_minor;
        lamps += object->is_lamp;
    }
    bool slabs_count = slab_area > LEAST_AREA_OF_SLABS && larges + slabs <= DIO_MOST_MAJOR_MOVERS;
    DIO_EACH (object, c->changes->moving.list) {
        uint64_t hash = dio_hash_step(object->form_hash, object->colour_hash);
        if (slabs_count && !object->is_untraced && dio_is_slab(size_of(object), THICKEST_SLAB))
            object->is_minor = false;
        object->is_minor |= larges > DIO_MOST_MAJOR_MOVERS;
        if (!object->is_minor)
            DIO_PUSH(c->changes->obstacles, (dio_obstacle_change){hash, object->box});
        if (object->is_lamp)
            c->state.moving_lamps_hash = dio_hash_step(c->state.moving_lamps_hash + 1, hash);
    }
}

static int by_hash(const void *a, const void *b) {
    uint64_t first = ((const dio_obstacle_change *)a)->hash, second = ((const dio_obstacle_change *)b)->hash;
    return (first > second) - (first < second);
}

static void list_obstacles(comparison *c) {
    dio_changes *changes = c->changes;
    for (size_t i = 0; i < changes->present.count; i++)
        if (!changes->present.items[i]) {
            DIO_PUSH(changes->obstacles,
                     (dio_obstacle_change){dio_seed(i, 0), c->solved->objects.list.items[i].box});
            c->state.gone_hash = dio_seed(c->state.gone_hash, i) | 1;
        }
    if (changes->obstacles.count)
        dio_stable_sort(changes->obstacles.items, changes->obstacles.count, sizeof *changes->obstacles.items,
                        by_hash);
    DIO_EACH (change, changes->obstacles)
        c->state.obstacles_hash = dio_hash_step(c->state.obstacles_hash + 1, change->hash);
    c->state.changes = changes->obstacles.items;
    c->state.change_count = changes->obstacles.count;
}

static void compare_instances(comparison *c) {
    dio_changes *changes = c->changes;
    const dio_frame *frame = c->frame;
    DIO_ARRAY(uint32_t) doubtful = {0};
    while (changes->unchanged_stamps.count < frame->instance_count)
        DIO_PUSH(changes->unchanged_stamps, UINT64_MAX);
    for (uint32_t i = 0; i < frame->instance_count; i++) {
        const dio_instance *instance = &frame->instances[i];
        if (!instance->clusters || dio_box_is_empty(instance->box))
            continue;
        if (instance->stamp == changes->unchanged_stamps.items[i])
            changes->present.items[settled_number(c, i)] =
                &c->solved->objects.list.items[settled_number(c, i)];
        else
            DIO_PUSH(doubtful, i);
    }
    dio_sort_instances(frame, doubtful.items, doubtful.count);
    DIO_EACH (number, doubtful) {
        dio_light_object object = dio_light_object_of(&changes->moving, changes->library, frame, *number);
        if (!match_settled(c, object) && object.shape->triangles.count)
            DIO_PUSH(changes->moving.list, object);
    }
    DIO_FREE(doubtful);
}

dio_light_state dio_changes_find(dio_changes *changes, const dio_snapshot *taken, const dio_snapshot *solved,
                                 const dio_frame *frame, dio_simd simd) {
    comparison c = {changes, taken, solved, frame, dio_snapshot_state(solved, simd)};
    if (!changes->library)
        changes->library = dio_shape_library_create();
    dio_light_objects_free(&changes->moving);
    changes->obstacles.count = changes->present.count = 0;
    while (changes->present.count < solved->objects.list.count)
        DIO_PUSH(changes->present, NULL);
    compare_instances(&c);
    dio_shape_library_sweep(changes->library);
    classify_movers(&c);
    list_obstacles(&c);
    dio_illumination_update(&changes->lighting, frame);
    c.state.lighting = &changes->lighting;
    if (c.state.gone_hash || c.state.colours_hash)
        c.state.tracer.present = changes->present.items;
    if (changes->moving.list.count) {
        dio_light_objects_build(&changes->moving, false);
        c.state.tracer.moving = &changes->moving;
    }
    return c.state;
}

void dio_changes_forget(dio_changes *changes) {
    changes->unchanged_stamps.count = 0;
}

void dio_changes_free(dio_changes *changes) {
    dio_light_objects_free(&changes->moving);
    dio_shape_library_destroy(changes->library);
    DIO_FREE(changes->lighting.lights);
    DIO_FREE(changes->present);
    DIO_FREE(changes->obstacles);
    DIO_FREE(changes->unchanged_stamps);
}
