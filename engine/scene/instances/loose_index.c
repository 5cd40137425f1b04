#include "scene/instances/loose_index.h"

#include "rays/sweep.h"
#include "scene/instances/slots.h"

enum { FEW = 32 }; /* instances or queries */

typedef struct drift {
    dio_node node;
    double time;
    float distance;
    bool turns;
} drift;

struct dio_loose_index {
    dio_forest forest;
    DIO_ARRAY(dio_box) boxes; /* by slot: the last that it was added with */
    dio_indices changed;      /* slots, since the forest was brought up to date */
    DIO_ARRAY(drift) drifts;  /* by node */
    double time;              /* of the scene, for the rest */
    size_t queries;
    bool is_built, has_drifts;
};

static struct dio_loose_index *index_of(dio_scene *scene) {
    if (!scene->slots->index)
        scene->slots->index = DIO_NEW(struct dio_loose_index, 1);
    struct dio_loose_index *index = scene->slots->index;
    if (index->time != scene->time) {
        index->time = scene->time;
        index->queries = 0;
        index->is_built = index->has_drifts = false;
    }
    return index;
}

void dio_loose_index_destroy(struct dio_loose_index *index) {
    if (!index)
        return;
    dio_forest_free(&index->forest);
    DIO_FREE(index->boxes);
    DIO_FREE(index->changed);
    DIO_FREE(index->drifts);
    free(index);
}

void dio_slots_note_change(dio_slots *slots, uint32_t slot) {
    struct dio_loose_index *index = slots->index;
    if (!index || !index->is_built)
        return;
    DIO_PUSH(index->changed, slot);
    if (index->changed.count > slots->loose.count / 2) {
        index->is_built = false;
        index->queries = 0;
    }
}

static drift *drift_of(const dio_scene *scene, dio_node node) {
    const struct dio_loose_index *index = scene->slots->index;
    drift *found = node.index < index->drifts.count ? &index->drifts.items[node.index] : NULL;
    return found && found->time == scene->time && dio_node_equals(found->node, node) ? found : NULL;
}

void dio_node_add_drift(dio_scene *scene, dio_node node, float distance, bool turns) {
    struct dio_loose_index *index = index_of(scene);
    while (index->drifts.count <= node.index)
        DIO_PUSH(index->drifts, (drift){0});
    drift *own = &index->drifts.items[node.index];
    if (!drift_of(scene, node))
        *own = (drift){.node = node, .time = scene->time};
    own->distance += distance;
    own->turns |= turns;
    index->has_drifts = true;
    dio_node_wake(scene, node);
    dio_graph_list_dirty(scene, node.index);
}

float dio_node_stretch(dio_scene *scene, dio_node node) {
    vec3s scale = glms_decompose_scalev(dio_node_world(scene, dio_node_parent(scene, node)));
    return 1 / fmaxf(glms_vec3_min(scale), 1e-9f);
}

/* Around wherever the instance may be. */
static dio_box range_of(dio_scene *scene, uint32_t slot) {
    dio_box box = scene->slots->instances.items[slot].box;
    for (dio_node node = scene->slots->owners.items[slot].node; !dio_node_is_none(node);
         node = dio_node_parent(scene, node)) {
        const drift *own = drift_of(scene, node);
        if (!own)
            continue;
        vec3s scale = glms_decompose_scalev(dio_node_world(scene, dio_node_parent(scene, node)));
        if (own->turns) {
            vec3s pivot = dio_node_world_position(scene, node);
            float radius =
                glms_vec3_norm(glms_vec3_maxv(glms_vec3_sub(box.max, pivot), glms_vec3_sub(pivot, box.min)));
            box = dio_box_around(pivot, glms_vec3_broadcast(radius * glms_vec3_max(scale) /
                                                            fmaxf(glms_vec3_min(scale), 1e-9f)));
        }
        float distance = own->distance * glms_vec3_max(scale);
        box = (dio_box){glms_vec3_subs(box.min, distance), glms_vec3_adds(box.max, distance)};
    }
    return box;
}

/* One that keeps moving gets ever more room, so that it is added only a few times. */
static void add_slot(dio_scene *scene, struct dio_loose_index *index, uint32_t slot) {
    if (!scene->slots->owners.items[slot].mesh || scene->slots->states.items[slot].loose_at == DIO_NO_SLOT)
        return;
    while (index->boxes.count <= slot)
        DIO_PUSH(index->boxes, DIO_EMPTY_BOX);
    dio_box *held = &index->boxes.items[slot], box = range_of(scene, slot);
    if (dio_box_is_empty(box) || dio_box_holds(*held, box))
        return;
    if (!dio_box_is_empty(*held)) {
        box = dio_box_join(box, *held);
        box =
            dio_box_join(box, dio_box_around(dio_box_centre(box), glms_vec3_scale(dio_box_reach(box), 1.5f)));
    }
    dio_forest_add(&index->forest, slot, *held = box);
}

const dio_forest *dio_scene_loose_forest(dio_scene *scene) {
    struct dio_loose_index *index = index_of(scene);
    const dio_indices *slots = &index->changed;
    if (!index->is_built) {
        slots = &scene->slots->loose;
        if (!index->has_drifts && (slots->count < FEW || ++index->queries < FEW))
            return NULL;
        dio_forest_clear(&index->forest);
        index->boxes.count = 0;
        index->is_built = true;
    }
    DIO_EACH (slot, *slots)
        add_slot(scene, index, *slot);
    index->changed.count = 0;
    dio_forest_update(&index->forest);
    return &index->forest;
}

void dio_scene_visit_drifting(dio_scene *scene, dio_beam beam, float limit,
                              void (*visit)(void *context, dio_node node), void *context) {
    DIO_EACH (node, scene->aimed)
        if (dio_node_exists(scene, dio_node_target(scene, *node))) {
            visit(context, *node);
            visit(context, dio_node_target(scene, *node));
        }
    const struct dio_loose_index *index = scene->slots->index;
    for (size_t i = 0; i < index->forest.tree_count; i++) {
        dio_search search;
        dio_search_begin(&search, &index->forest.trees[i], beam);
        for (int32_t leaf; (leaf = dio_search_next(&search, limit)) >= 0;)
            DIO_EACH_ITEM (slot, &index->forest.trees[i], leaf)
                if (dio_beam_meets(&beam, &index->boxes.items[*slot], limit) < INFINITY)
                    visit(context, scene->slots->owners.items[*slot].node);
    }
}
