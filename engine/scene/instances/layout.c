/* From nodes to instances: each changed branch of the tree is walked once, and the rest is left alone. */
#include "scene/instances/maps.h"
#include "scene/instances/objects.h"
#include "scene/instances/slots.h"
#include "scene/parts.h"

enum { MOVE_BATCH = 1024 };

/* All that a node hands down. */
typedef struct inherited {
    dio_transform world;
    dio_override *override; /* a reference */
    bool hidden, not_solid, moved;
    bool has_player; /* the node itself, whatever its parent has */
    bool is_carried; /* it has moved for some other reason than that */
} inherited;

/* One mesh, ready to be put in a slot. */
typedef struct placed_part {
    dio_mesh *mesh;
    const dio_surface *skin;
    const dio_pose *pose;
    bool is_animated;
    mat4s world;
    vec3s residue;
    dio_box box;
} placed_part;

/* Not the scene's own count, since a renderer's caches outlive a reload. Scenes on other threads share it. */
static _Atomic uint64_t last_stamp;

static inherited inherit(dio_scene *scene, const inherited *from, uint32_t index) {
    const dio_record *record = &scene->records.items[index];
    /* One that only chooses a skin moves nothing. */
    bool has_player = record->extras && record->extras->player && !record->unpacked &&
                      (record->usage->model->clips.count || record->usage->model->body_groups.count ||
                       (record->usage->model->joints.count && !record->usage->model->joints_are_fixed));
    bool is_carried =
        from->moved || record->moved || (record->extras && dio_part_follows_player(scene, record));
    return (inherited){.world = dio_graph_descend(scene, index, &from->world),
                       .override = dio_override_combine(scene->overrides, from->override, record->override),
                       .hidden = from->hidden || record->hidden,
                       .not_solid = from->not_solid || record->not_solid,
                       .moved = is_carried || has_player,
                       .has_player = has_player,
                       .is_carried = is_carried};
}

static inherited inherited_by(dio_scene *scene, uint32_t index) {
    if (index == 0)
        return (inherited){.world = DIO_NO_TRANSFORM,
                           .override = dio_override_retain(scene->records.items->override)};
    inherited above = inherited_by(scene, scene->records.items[index].parent);
    inherited own = inherit(scene, &above, index);
    dio_override_release(scene->overrides, above.override);
    return own;
}

/* An object's model, as measured from the floating origin. */
typedef struct placed_model {
    mat4s world;
    vec3s residue;
} placed_model;

static inline placed_model place_model(const dio_scene *scene, const dio_model *model, dio_transform world) {
    world = dio_transform_for_model(world, model);
    if (dio_dvec3_equals(world.base, scene->origin))
        return (placed_model){.world = world.matrix};
    return (placed_model){dio_transform_matrix(&world, scene->origin),
                          dio_residue(dio_dvec3_sub(dio_transform_place(&world), scene->origin))};
}

/* Fails if the part has nothing to show. The player is NULL for a still model. */
static bool place_part(const dio_model *model, const dio_player *player, size_t index,
                       const placed_model *where, placed_part *result) {
    const dio_part *part = &model->parts.items[index];
    const dio_posed_part *posed = player ? &dio_player_parts(player)[index] : NULL;
    if (posed && !posed->visible)
        return false;
    const mat4s *world = &where->world;
    result->residue = where->residue;
    result->mesh = part->mesh;
    result->skin = posed && posed->surfaces != part->mesh->surfaces.items ? posed->surfaces : NULL;
    result->pose = posed ? posed->pose : NULL;
    result->is_animated = posed && (posed->pose || part->is_animated);
    result->world = posed ? glms_mat4_mul(*world, posed->matrix) : *world;
    result->box = dio_box_transform(posed ? posed->box : part->box, *world);
    return dio_box_is_finite(result->box);
}

static void fill_slot(dio_scene *scene, uint32_t slot, const placed_part *content, const inherited *from,
                      dio_node node, uint32_t order) {
    dio_slots *slots = scene->slots;
    dio_slot *state = &slots->states.items[slot];
    dio_instance *instance = &slots->instances.items[slot];
    dio_instance_owner *owner = &slots->owners.items[slot];

    bool same_surfaces = owner->visible == !from->hidden && !dio_maps_any(scene); /* a map lights by place */
    dio_drawable_key key = {content->mesh, content->skin, from->override,
                            scene->records.items[node.index].is_scripted ? scene->budget : NULL};
    if (!dio_drawable_is(state->drawable, key)) {
        dio_drawable *old = state->drawable;
        state->drawable = dio_drawable_get(scene->overrides, key);
        dio_drawable_release(scene->overrides, old);
        same_surfaces = false;
    }
    if (!state->unprepared && !(same_surfaces && dio_drawable_is_ready(state->drawable))) {
        state->unprepared = true;
        DIO_PUSH(slots->unprepared, slot);
    }

    if (state->loose_at != DIO_NO_SLOT)
        slots->loose_still += (size_t)!from->moved - (size_t)instance->still;
    instance->world = content->world;
    instance->box = content->box;
    instance->pose = content->pose;
    instance->order = order;
    instance->stamp = ++last_stamp;
    instance->still = !from->moved;
    instance->is_settled = !from->is_carried && !content->is_animated;
    if (owner->mesh != content->mesh)
        dio_owner_drop_shape(owner);
    if (!owner->shape && content->pose && from->has_player)
        owner->shape = DIO_NEW(dio_own_shape, 1);
    owner->node = node;
    owner->mesh = content->mesh;
    owner->residue = content->residue;
    owner->visible = !from->hidden;
    owner->solid = !from->not_solid;
    dio_slots_note_change(slots, slot);
}

/* A slot in the hierarchy only suits a still instance in the very box that it was built with. */
static bool suits(const dio_slots *slots, uint32_t slot, const placed_part *content, bool moved) {
    if (slots->states.items[slot].loose_at != DIO_NO_SLOT)
        return true;
    const dio_box *built = &slots->instances.items[slot].box;
    return !moved && glms_vec3_eqv(built->min, content->box.min) &&
           glms_vec3_eqv(built->max, content->box.max);
}

/* `old` is the slot that held the piece until now, which may be the same one. */
static void note_waking(dio_slots *slots, uint32_t slot, uint32_t old) {
    if (old == DIO_NO_SLOT || !slots->instances.items[old].still)
        return;
    free(slots->owners.items[slot].last_still);
    slots->owners.items[slot].last_still = dio_duplicate(&slots->instances.items[old].world, sizeof(mat4s));
}

static uint32_t discard(dio_scene *scene, uint32_t slot) {
    uint32_t next = scene->slots->states.items[slot].next;
    dio_slots_give_back(scene, slot);
    return next;
}

static void place_object(dio_scene *scene, uint32_t index, const inherited *own) {
    dio_slots *slots = scene->slots;
    dio_record *record = &scene->records.items[index];
    const dio_model *model = record->usage->model;
    const dio_player *player = dio_graph_posed(scene, index);

    placed_model where = place_model(scene, model, own->world);

    uint32_t spare = record->first_slot, last = DIO_NO_SLOT;
    record->first_slot = DIO_NO_SLOT;
    for (uint32_t part = 0; !record->unpacked && part < model->parts.count; part++) {
        placed_part content;
        if (!place_part(model, player, part, &where, &content))
            continue;
        bool reuses = spare != DIO_NO_SLOT && suits(slots, spare, &content, own->moved);
        uint32_t slot = reuses ? spare : dio_slots_take(slots);
        if (own->moved)
            note_waking(slots, slot, spare);
        if (spare != DIO_NO_SLOT)
            spare = reuses ? slots->states.items[spare].next : discard(scene, spare);
        fill_slot(scene, slot, &content, own, dio_graph_handle(scene, index), record->serial + part);
        slots->states.items[slot].next = DIO_NO_SLOT;
        *(last == DIO_NO_SLOT ? &record->first_slot : &slots->states.items[last].next) = slot;
        last = slot;
    }
    while (spare != DIO_NO_SLOT)
        spare = discard(scene, spare);
    record->matrix_only = own->moved && !player && model->parts.count == 1 && last != DIO_NO_SLOT;
}

static void update_branch(dio_scene *scene, uint32_t index, const inherited *from) {
    dio_record *record = &scene->records.items[index];
    inherited own = inherit(scene, from, index);
    if (record->kind == DIO_NODE_OBJECT)
        place_object(scene, index, &own);
    for (uint32_t child = record->first_child; child; child = scene->records.items[child].next)
        update_branch(scene, child, &own);
    record->dirty = false;
    dio_override_release(scene->overrides, own.override);
}

static uint32_t topmost_dirty(const dio_scene *scene, uint32_t index) {
    for (uint32_t above = index; (above = scene->records.items[above].parent);)
        if (scene->records.items[above].dirty)
            index = above;
    return index;
}

/* Most of what moves is a plain object that moved before. Such a node needs only a new matrix and box,
 * and shares nothing with any other, so the workers take these first. */
static void move_batch(void *context, size_t batch, int worker) {
    dio_scene *scene = context;
    uint32_t parent = 0;
    dio_transform parent_world = DIO_NO_TRANSFORM;
    size_t end = DIO_MIN((batch + 1) * MOVE_BATCH, scene->dirty.count);
    uint64_t stamp = (last_stamp += MOVE_BATCH) - MOVE_BATCH;
    for (size_t i = batch * MOVE_BATCH; i < end; i++) {
        uint32_t index = scene->dirty.items[i];
        dio_record *record = &scene->records.items[index];
        if (!record->matrix_only || !record->in_use || record->first_child ||
            topmost_dirty(scene, index) != index)
            continue;
        if (record->parent != parent) {
            parent = record->parent;
            parent_world = dio_graph_world(scene, parent);
        }
        dio_instance *instance = &scene->slots->instances.items[record->first_slot];
        placed_model where =
            place_model(scene, record->usage->model, dio_graph_descend(scene, index, &parent_world));
        instance->world = where.world;
        scene->slots->owners.items[record->first_slot].residue = where.residue;
        instance->box = dio_box_transform(record->usage->model->parts.items[0].box, instance->world);
        instance->stamp = ++stamp;
        record->dirty = !dio_box_is_finite(instance->box);
    }
}

void dio_graph_update_instances(dio_scene *scene, dio_pool *pool) {
    dio_graph_remeasure(scene);
    dio_graph_pose_all(scene, pool);
    dio_graph_aim(scene);
    if (!dio_maps_any(scene)) /* in a map, a new place means new light */
        dio_pool_run(pool, (scene->dirty.count + MOVE_BATCH - 1) / MOVE_BATCH, move_batch, scene);

    /* Nodes that change together are mostly siblings, so the last parent's values are kept. */
    uint32_t parent = 0;
    inherited from = inherited_by(scene, parent);
    for (size_t i = 0; i < scene->dirty.count; i++) {
        dio_record *record = &scene->records.items[scene->dirty.items[i]];
        record->dirty &= record->in_use;
        if (!record->dirty) {
            if (record->in_use && record->matrix_only)
                dio_slots_note_change(scene->slots, record->first_slot);
            continue;
        }
        uint32_t top = topmost_dirty(scene, scene->dirty.items[i]);
        if (scene->records.items[top].parent != parent) {
            dio_override_release(scene->overrides, from.override);
            parent = scene->records.items[top].parent;
            from = inherited_by(scene, parent);
        }
        update_branch(scene, top, &from);
    }
    dio_override_release(scene->overrides, from.override);
    scene->dirty.count = 0;
    dio_slots_maybe_rebuild(scene->slots);
}

dio_layout dio_scene_layout(dio_scene *scene) {
    dio_graph_update_instances(scene, NULL);
    const dio_slots *slots = scene->slots;
    return (dio_layout){.instances = slots->instances.items,
                        .owners = slots->owners.items,
                        .count = slots->instances.count,
                        .hierarchy = &slots->hierarchy,
                        .loose = slots->loose.items,
                        .loose_count = slots->loose.count};
}

/* For one frame */

static void show_part(dio_scene *scene, const placed_part *content, const dio_surface *over) {
    dio_override *own = dio_override_get(scene->overrides, over);
    inherited from = {.override = dio_override_combine(scene->overrides, scene->records.items->override, own),
                      .not_solid = true,
                      .moved = true};
    uint32_t slot = dio_slots_take(scene->slots);
    fill_slot(scene, slot, content, &from, DIO_NO_NODE,
              scene->next_serial + (uint32_t)scene->slots->transients.count);
    DIO_PUSH(scene->slots->transients, slot);
    dio_override_release(scene->overrides, own);
    dio_override_release(scene->overrides, from.override);
}

void dio_scene_show_mesh(dio_scene *scene, dio_mesh *mesh, mat4s world, const dio_surface *over) {
    placed_part content = {
        .mesh = mesh, .world = world, .box = dio_box_transform(dio_mesh_bounds(mesh), world)};
    if (dio_box_is_finite(content.box))
        show_part(scene, &content, over);
}

void dio_scene_show_model(dio_scene *scene, dio_model *model, dio_transform world, const dio_surface *over) {
    placed_model where = place_model(scene, model, world);
    const dio_player *player = dio_graph_borrow_model(scene, model)->shared_player;
    for (size_t part = 0; part < model->parts.count; part++) {
        placed_part content;
        if (place_part(model, player, part, &where, &content))
            show_part(scene, &content, over);
    }
}

void dio_graph_drop_transients(dio_scene *scene) {
    DIO_EACH (slot, scene->slots->transients)
        dio_slots_give_back(scene, *slot);
    scene->slots->transients.count = 0;
    dio_graph_return_models(scene);
}
