#include "scene/instances/objects.h"

#include "asset/map/map.h"
#include "base/budget.h"
#include "scene/instances/maps.h"
#include "scene/instances/slots.h"
#include "scene/parts.h"

struct dio_objects {
    dio_table usage_table; /* by model */
    dio_usages usages, borrowed;
    dio_nodes animated; /* those with a player of their own, and some that have gone */
    double time;        /* that the players are posed for: the scene's, but for dio_scene_pose_at */
    bool poses_stale;
};

struct dio_objects *dio_objects_create(void) {
    return DIO_NEW(struct dio_objects, 1);
}

void dio_objects_destroy(struct dio_objects *objects) {
    dio_table_free(&objects->usage_table);
    DIO_FREE(objects->usages);
    DIO_FREE(objects->borrowed);
    DIO_FREE(objects->animated);
    free(objects);
}

static uint32_t revision_of(const dio_model *model) {
    uint32_t sum = 0;
    DIO_EACH (part, model->parts)
        sum += part->mesh->revision;
    return sum;
}

static dio_usage *usage_of(dio_scene *scene, dio_model *model) {
    for (dio_link *link = dio_table_chain(&scene->objects->usage_table, (uintptr_t)model); link;
         link = link->next)
        if (((dio_usage *)link)->model == model)
            return (dio_usage *)link;

    /* The revision starts at 0, so that a model which was edited before it came here is measured again. */
    dio_usage *usage = DIO_NEW(dio_usage, 1);
    *usage = (dio_usage){.model = dio_model_retain(model),
                         .shared_player = dio_model_is_still(model) ? NULL : dio_player_create(model),
                         .listed_at = (uint32_t)scene->objects->usages.count};
    dio_table_add(&scene->objects->usage_table, &usage->link, (uintptr_t)model);
    DIO_PUSH(scene->objects->usages, usage);
    return usage;
}

static void free_usage(dio_scene *scene, dio_usage *usage) {
    dio_usage *last = scene->objects->usages.items[--scene->objects->usages.count];
    last->listed_at = usage->listed_at;
    scene->objects->usages.items[usage->listed_at] = last;
    dio_table_remove(&scene->objects->usage_table, &usage->link);
    dio_player_destroy(usage->shared_player);
    dio_split_destroy(usage->split);
    dio_model_release(usage->model);
    free(usage);
}

void dio_graph_use_model(dio_scene *scene, uint32_t index, dio_model *model) {
    dio_record *record = &scene->records.items[index];
    dio_usage *usage = record->usage = usage_of(scene, model);
    record->is_scripted = dio_budget_in_use() != NULL;
    if (record->is_scripted)
        scene->budget = dio_budget_in_use();
    record->previous_user = 0;
    record->next_user = usage->first_user;
    scene->records.items[usage->first_user].previous_user = index;
    usage->first_user = index;
    scene->next_serial += (uint32_t)model->parts.count;
    if (model->map)
        dio_maps_add(scene, dio_graph_handle(scene, index));
}

void dio_graph_drop_model(dio_scene *scene, uint32_t index) {
    dio_record *record = &scene->records.items[index];
    while (record->first_slot != DIO_NO_SLOT) {
        uint32_t slot = record->first_slot;
        record->first_slot = scene->slots->states.items[slot].next;
        dio_slots_give_back(scene, slot);
    }

    dio_usage *usage = record->usage;
    scene->records.items[record->next_user].previous_user = record->previous_user;
    if (record->previous_user)
        scene->records.items[record->previous_user].next_user = record->next_user;
    else
        usage->first_user = record->next_user;
    if (!usage->first_user && !usage->is_borrowed)
        free_usage(scene, usage);
}

dio_model *dio_node_model(const dio_scene *scene, dio_node node) {
    return dio_node_kind_of(scene, node) == DIO_NODE_OBJECT ? scene->records.items[node.index].usage->model
                                                            : NULL;
}

static bool have_same_skeleton(const dio_model *a, const dio_model *b) {
    return a->joints.items == b->joints.items && a->clips.items == b->clips.items &&
           a->weights.items == b->weights.items && a->skins.items == b->skins.items &&
           a->body_groups.items == b->body_groups.items;
}

/* An adjusted copy has the same joints and clips, so it plays on, with all that is attached to it. */
static void change_player(dio_scene *scene, dio_record *record, dio_model *model, bool same_skeleton) {
    dio_player *old = record->extras->player;
    record->extras->player = same_skeleton ? dio_player_clone(old, model) : dio_player_create(model);
    dio_player_destroy(old);
    scene->objects->poses_stale = true;
    for (uint32_t child = record->first_child; child; child = scene->records.items[child].next)
        if (!same_skeleton && scene->records.items[child].extras)
            scene->records.items[child].extras->bone = DIO_NONE;
}

void dio_node_set_model(dio_scene *scene, dio_node node, dio_model *model) {
    const dio_model *old = dio_node_model(scene, node);
    if (!old || old == model)
        return;
    dio_record *record = &scene->records.items[node.index];
    dio_model_retain(model);
    if (record->unpacked)
        dio_parts_repack(scene, node);
    if (record->extras && record->extras->player)
        change_player(scene, record, model, have_same_skeleton(old, model));
    dio_graph_drop_model(scene, node.index);
    dio_graph_use_model(scene, node.index, model);
    dio_graph_mark_reshaped(scene, node.index);
    dio_model_release(model);
}

static void remeasure(dio_scene *scene, dio_usage *usage) {
    uint32_t revision = revision_of(usage->model);
    if (revision == usage->revision)
        return;
    usage->revision = revision;
    dio_model_measure(usage->model);
    for (uint32_t user = usage->first_user; user; user = scene->records.items[user].next_user) {
        dio_record *record = &scene->records.items[user];
        if (record->extras && record->extras->player) /* its boxes were of the old shape */
            change_player(scene, record, usage->model, true);
        dio_graph_mark_reshaped(scene, user);
    }
    if (usage->shared_player && !usage->is_borrowed) {
        dio_player_destroy(usage->shared_player);
        usage->shared_player = dio_player_create(usage->model);
    }
}

void dio_graph_remeasure(dio_scene *scene) {
    DIO_EACH (usage, scene->objects->usages)
        remeasure(scene, *usage);
    dio_parts_follow(scene);
}

const dio_usages *dio_graph_usages(const dio_scene *scene) {
    return &scene->objects->usages;
}

const dio_usage *dio_graph_borrow_model(dio_scene *scene, dio_model *model) {
    dio_usage *usage = usage_of(scene, model);
    remeasure(scene, usage);
    if (!usage->is_borrowed)
        DIO_PUSH(scene->objects->borrowed, usage);
    usage->is_borrowed = true;
    return usage;
}

void dio_graph_return_models(dio_scene *scene) {
    DIO_EACH (usage, scene->objects->borrowed) {
        (*usage)->is_borrowed = false;
        if (!(*usage)->first_user)
            free_usage(scene, *usage);
    }
    scene->objects->borrowed.count = 0;
}

/* Players */

void dio_graph_adopt_player(dio_scene *scene, uint32_t index, dio_player *player) {
    dio_record *record = &scene->records.items[index];
    dio_graph_extras(record)->player = player;
    dio_graph_mark_changed(scene, index);
    DIO_PUSH(scene->objects->animated, dio_graph_handle(scene, index));
    scene->objects->poses_stale = true;
}

dio_player *dio_node_player(dio_scene *scene, dio_node node) {
    dio_model *model = dio_node_model(scene, node);
    if (!model)
        return NULL;
    const dio_extras *extras = dio_graph_extras(&scene->records.items[node.index]);
    if (!extras->player)
        dio_graph_adopt_player(scene, node.index, dio_player_create(model));
    /* The caller may pose it, and then a later pose would not tell of the change. */
    dio_parts_mark_posed(scene, node.index);
    scene->objects->poses_stale = true;
    return extras->player;
}

dio_parenting dio_node_attach(dio_scene *scene, dio_node node, dio_node object, uint32_t bone) {
    dio_parenting result = dio_node_set_parent(scene, node, object);
    const dio_model *model = dio_node_model(scene, object);
    dio_record *record = dio_graph_record(scene, node);
    if (result == DIO_PARENTED && record && model && bone < model->joints.count) {
        dio_node_player(scene, object);
        dio_graph_extras(record)->bone = (int)bone;
    }
    return result;
}

const dio_player *dio_graph_posed(dio_scene *scene, uint32_t index) {
    const dio_record *record = &scene->records.items[index];
    if (!record->extras || !record->extras->player)
        return record->usage->shared_player;
    if (dio_player_pose(record->extras->player, scene->objects->time))
        dio_parts_mark_posed(scene, index);
    return record->extras->player;
}

const dio_player *dio_node_posed(dio_scene *scene, dio_node object) {
    return dio_node_model(scene, object) ? dio_graph_posed(scene, object.index) : NULL;
}

static void pose_one(void *context, size_t index, int worker) {
    const dio_scene *scene = context;
    dio_extras *extras = scene->records.items[scene->objects->animated.items[index].index].extras;
    extras->pose_changed = dio_player_pose(extras->player, scene->objects->time);
}

void dio_scene_pose_at(dio_scene *scene, double time) {
    scene->objects->poses_stale |= time != scene->objects->time;
    scene->objects->time = time;
}

void dio_objects_advance(dio_scene *scene) {
    dio_graph_prune(scene, &scene->objects->animated);
    dio_scene_pose_at(scene, scene->time);
}

void dio_graph_pose_all(dio_scene *scene, dio_pool *pool) {
    if (!scene->objects->poses_stale)
        return;
    scene->objects->poses_stale = false;
    dio_graph_prune(scene, &scene->objects->animated);
    dio_pool_run(pool, scene->objects->animated.count, pose_one, scene);
    DIO_EACH (node, scene->objects->animated)
        if (scene->records.items[node->index].extras->pose_changed)
            dio_parts_mark_posed(scene, node->index);

    /* A model at rest may still have a skin that flickers. */
    DIO_EACH (usage, scene->objects->usages)
        if ((*usage)->shared_player && dio_player_pose((*usage)->shared_player, scene->time))
            for (uint32_t user = (*usage)->first_user; user; user = scene->records.items[user].next_user)
                dio_graph_mark_changed(scene, user);
}

bool dio_scene_plays_clips(const dio_scene *scene, double time) {
    DIO_EACH (node, scene->objects->animated) {
        const dio_record *record = dio_graph_record(scene, *node);
        if (record && dio_player_is_moving(record->extras->player, time))
            return true;
    }
    return false;
}

bool dio_scene_is_animated(const dio_scene *scene) {
    if (dio_scene_plays_clips(scene, scene->time))
        return true;
    DIO_EACH (usage, scene->objects->usages) {
        const dio_map *map = (*usage)->model->map;
        if ((map && (map->motions.count || map->deformed.faces.count)) ||
            ((*usage)->shared_player && dio_player_is_moving((*usage)->shared_player, scene->time)))
            return true;
    }
    return false;
}
