#include "physics/movers.h"

#include "base/sort.h"
#include "rays/search.h"
#include "rays/touch.h"

/* Seconds. Moves that are further apart are not one motion. */
static const double longest_pause = 0.25;

enum { FEW = 16 }; /* objects or queries, which are not worth a hierarchy */

typedef struct dio_move {
    dio_node node;
    uint32_t slot;
    mat4s change;  /* takes a point of it from where it was to where it is */
    float seconds; /* that this took, or 0 if it has only now set off */
    bool by_update;
    dio_box swept; /* empty if the move is an old one, kept for its speed */
} dio_move;

typedef struct dio_last_place {
    dio_node node;
    double time, moved_at;
    double updated_at; /* when `update` last changed it */
    mat4s world;
    vec3s way; /* that its middle went in its last move */
    dio_move move;
} dio_last_place;

static bool is_same_matrix(const mat4s *a, const mat4s *b) {
    bool same = true;
    for (int column = 0; column < 4; column++)
        same &= glms_vec4_eqv(a->col[column], b->col[column]);
    return same;
}

/* Fails for a long jump, unless it carries on from one like it: the object was put elsewhere. */
static bool find_move(dio_last_place *last, const dio_instance *instance, bool was_moving) {
    const mat4s *from = &last->world;
    dio_move *move = &last->move;
    if (instance->pose || !(fabsf(glms_mat4_det(*from) * glms_mat4_det(instance->world)) > 1e-30f))
        return false;
    move->change = glms_mat4_mul(instance->world, glms_mat4_inv(*from));
    dio_box before = dio_box_transform(instance->box, glms_mat4_inv(move->change));
    move->swept = dio_box_join(before, instance->box);
    vec3s way = glms_vec3_sub(dio_box_centre(instance->box), dio_box_centre(before));
    bool carries_on = was_moving && glms_vec3_distance(way, last->way) < glms_vec3_norm(way) / 2;
    last->way = way;
    return carries_on || glms_vec3_norm(way) <= 4 * glms_vec3_norm(dio_box_reach(instance->box));
}

static dio_last_place *last_place(dio_movers *movers, uint32_t slot) {
    while (movers->places.count <= slot)
        DIO_PUSH(movers->places, (dio_last_place){0});
    return &movers->places.items[slot];
}

/* There may be several updates to a frame, so what moves once a frame is timed from its own last move,
 * and keeps its speed until the next is due. */
static void note_move(dio_movers *movers, const dio_layout *layout, uint32_t slot, double time) {
    const dio_instance *instance = &layout->instances[slot];
    dio_node node = layout->owners[slot].node;
    dio_last_place *last = last_place(movers, slot);
    if (!dio_node_equals(last->node, node) || last->time != movers->time) {
        const mat4s *last_still = layout->owners[slot].last_still;
        bool has_left_hierarchy = last_still && !instance->still && movers->has_run;
        *last = (dio_last_place){.node = node,
                                 .moved_at = -INFINITY,
                                 .updated_at = last->updated_at,
                                 .world = has_left_hierarchy ? *last_still : instance->world};
    }
    last->time = time;
    if (is_same_matrix(&last->world, &instance->world)) {
        last->move.swept = DIO_EMPTY_BOX;
        if (last->move.by_update ? last->moved_at == movers->updated_at
                                 : time - last->moved_at < last->move.seconds - 1e-4)
            DIO_PUSH(movers->moves, last->move);
        return;
    }
    /* A move by `update` is met some time after its frame, and is timed by the frames. */
    bool by_update = last->updated_at > last->moved_at && (last->move.by_update || !last->move.seconds);
    double moment = by_update ? last->updated_at : time, since = moment - last->moved_at;
    last->move = (dio_move){.node = node, .slot = slot, .by_update = by_update};
    bool was_moving = since <= fmax(longest_pause, time - movers->time) + 1e-6;
    if (find_move(last, instance, was_moving)) {
        last->move.seconds = was_moving ? (float)since : 0;
        DIO_PUSH(movers->moves, last->move);
    }
    last->world = instance->world;
    last->moved_at = moment;
}

static int by_node(const void *a, const void *b) {
    const dio_move *first = a, *second = b;
    return (first->node.index > second->node.index) - (first->node.index < second->node.index);
}

static void build_hierarchy(dio_movers *movers, const dio_layout *layout) {
    dio_box *boxes = DIO_NEW(dio_box, movers->slots.count), *box = boxes;
    DIO_EACH (slot, movers->slots)
        *box++ = layout->instances[*slot].box;
    dio_hierarchy_build(&movers->hierarchy, boxes, movers->slots.count);
    free(boxes);
    DIO_EACH (item, movers->hierarchy.items)
        if (*item != DIO_NO_ITEM)
            *item = movers->slots.items[*item];
}

static void build_swept_hierarchy(dio_movers *movers, size_t count) {
    dio_box *boxes = DIO_NEW(dio_box, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = movers->moves.items[i].swept;
    dio_hierarchy_build(&movers->swept, boxes, count);
    free(boxes);
}

/* Starts the lists afresh, and leaves the obstacles only the loose instances that count. */
static void narrow(dio_movers *movers, dio_obstacles *obstacles) {
    dio_layout *layout = &obstacles->layout;
    movers->slots.count = movers->moves.count = 0;
    for (size_t i = 0; i < layout->loose_count; i++) {
        const dio_instance_owner *owner = &layout->owners[layout->loose[i]];
        if (owner->mesh && owner->solid && !obstacles->ignores(obstacles->context, owner->node))
            DIO_PUSH(movers->slots, layout->loose[i]);
    }
    layout->loose = movers->slots.items;
    layout->loose_count = movers->slots.count;
}

static void index_moves(dio_movers *movers, dio_obstacles *obstacles, size_t queries) {
    if (movers->moves.count > 1)
        dio_stable_sort(movers->moves.items, movers->moves.count, sizeof(dio_move), by_node);
    build_swept_hierarchy(movers, DIO_MIN(movers->moves.count, queries) > FEW ? movers->moves.count : 0);
    if (DIO_MIN(movers->slots.count, queries) > FEW) {
        build_hierarchy(movers, &obstacles->layout);
        obstacles->loose_trees = &movers->hierarchy;
        obstacles->loose_tree_count = 1;
    }
}

void dio_movers_update(dio_movers *movers, dio_obstacles *obstacles, double time, size_t queries) {
    narrow(movers, obstacles);
    DIO_EACH (slot, movers->slots)
        note_move(movers, &obstacles->layout, *slot, time);
    movers->time = time;
    movers->has_run = true;
    index_moves(movers, obstacles, queries);
}

void dio_movers_note_update(dio_movers *movers, dio_obstacles *obstacles, double time, uint64_t stamp,
                            dio_movers *ahead, size_t queries) {
    movers->updated_at = time;
    narrow(ahead, obstacles);
    DIO_EACH (slot, ahead->slots) {
        const dio_instance *instance = &obstacles->layout.instances[*slot];
        if (instance->stamp <= stamp)
            continue;
        last_place(movers, *slot)->updated_at = time;
        dio_last_place next = *last_place(movers, *slot);
        next.move = (dio_move){.node = obstacles->layout.owners[*slot].node, .slot = *slot};
        if (dio_node_equals(next.node, next.move.node) && next.time == movers->time &&
            find_move(&next, instance, time - next.moved_at <= longest_pause))
            DIO_PUSH(ahead->moves, next.move);
    }
    index_moves(ahead, obstacles, ahead->moves.count ? queries : 0);
}

void dio_movers_shift(dio_movers *movers, vec3s shift) {
    DIO_EACH (last, movers->places) {
        last->world = glms_mat4_mul(glms_translate_make(shift), last->world);
        last->move.seconds = 0;
    }
}

void dio_movers_free(dio_movers *movers) {
    DIO_FREE(movers->slots);
    DIO_FREE(movers->places);
    DIO_FREE(movers->moves);
    dio_hierarchy_free(&movers->hierarchy);
    dio_hierarchy_free(&movers->swept);
}

static const dio_move *move_of(const dio_movers *movers, dio_node node) {
    const dio_move key = {.node = node};
    return movers->moves.count ? bsearch(&key, movers->moves.items, movers->moves.count, sizeof key, by_node)
                               : NULL;
}

float dio_movers_frame_seconds(const dio_movers *movers, dio_node node) {
    const dio_move *move = move_of(movers, node);
    return move && move->by_update ? move->seconds : 0;
}

vec3s dio_movers_velocity(const dio_movers *movers, dio_node node, vec3s point) {
    const dio_move *move = move_of(movers, node);
    if (!move || move->seconds <= 0)
        return glms_vec3_zero();
    return glms_vec3_divs(glms_vec3_sub(glms_mat4_mulv3(move->change, point, 1), point), move->seconds);
}

typedef struct exception {
    const dio_obstacles *obstacles;
    dio_node node;
} exception;

static bool is_excepted(const void *context, dio_node node) {
    const exception *but = context;
    return dio_node_equals(node, but->node) || but->obstacles->ignores(but->obstacles->context, node);
}

/* As the mover sees it, the collider came from where it would be had it moved along too. */
static vec3s push_one(const dio_move *move, const dio_obstacles *obstacles, dio_sweep rest) {
    dio_sweep approach = rest;
    approach.from = glms_mat4_mulv3(move->change, rest.from, 1);
    approach.path = glms_vec3_sub(rest.from, approach.from);
    const dio_solid *solid = dio_mesh_solid(obstacles->layout.owners[move->slot].mesh);
    dio_hit hit;
    if (!dio_collide_solid(solid, obstacles->layout.instances[move->slot].world, obstacles->contents,
                           &approach, &hit) ||
        hit.starts_inside)
        return rest.from;

    rest.path =
        glms_vec3_scale(hit.normal, glms_vec3_dot(glms_vec3_sub(hit.position, rest.from), hit.normal));
    dio_obstacles others = *obstacles;
    others.ignores = is_excepted;
    others.context = &(exception){obstacles, move->node};
    dio_collide_sweep(&others, &rest, &hit);
    return hit.position;
}

static vec3s push_if_swept(const dio_move *move, const dio_obstacles *obstacles, dio_sweep rest,
                           dio_node carrier) {
    vec3s reach = glms_vec3_adds(dio_collider_reach(rest.collider), rest.gap);
    return dio_box_overlaps(move->swept, dio_box_around(rest.from, reach)) &&
                   !dio_node_equals(move->node, carrier)
               ? push_one(move, obstacles, rest)
               : rest.from;
}

vec3s dio_movers_push(const dio_movers *movers, const dio_obstacles *obstacles, dio_sweep rest,
                      dio_node carrier) {
    if (!movers->swept.count) {
        DIO_EACH (move, movers->moves)
            rest.from = push_if_swept(move, obstacles, rest, carrier);
        return rest.from;
    }
    vec3s reach = glms_vec3_adds(dio_collider_reach(rest.collider), rest.gap);
    dio_search search;
    dio_search_begin(&search, &movers->swept, dio_beam_of(rest.from, glms_vec3_zero(), reach));
    for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
        DIO_EACH_ITEM (move, &movers->swept, leaf)
            rest.from = push_if_swept(&movers->moves.items[*move], obstacles, rest, carrier);
    return rest.from;
}
