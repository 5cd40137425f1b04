/* A* over a lattice whose spacing is the walker's radius. A pace is tried only when its turn comes, since
 * most never do, and a place that is too near a wall is moved off the lattice, so that every door is found.
 */
#include "base/hash.h"
#include "physics/way.h"

enum {
    MOST_PLACES = 300000,
    DOUBTFUL_PLACES = 16000, /* after so many, it is worth asking whether the goal is shut in */
    /* How many more are explored after one that is near enough, in case there is a way right there. */
    PATIENCE = 800,
    PATIENCE_FOR_EXACT = 30000,
};

static const float climb_cost = 2, cramped_cost = 2.5f;
/* Above 1, the search makes for the goal at the risk of a slightly longer way. */
static const float greed = 1.4f;

#define NO_PLACE UINT32_MAX

typedef struct cell {
    int32_t x, z, storey;
} cell;

typedef struct place {
    cell cell;
    vec3s feet;
    float cost;
    uint32_t previous;
    bool is_cramped;
} place;

typedef struct pace {
    float estimate; /* of the whole way's cost */
    uint32_t from;
    int8_t x, z;
} pace;

typedef struct search {
    const dio_terrain *terrain;
    const dio_goal *goal;
    vec3s start;
    DIO_ARRAY(place) places;
    DIO_ARRAY(uint32_t) slots; /* open addressing, by cell; a place's number plus one */
    DIO_ARRAY(pace) paces;     /* a binary heap */
} search;

float dio_pace_cost(vec3s from, vec3s to, bool is_cramped) {
    return dio_level_distance(from, to) * (is_cramped ? cramped_cost : 1) + climb_cost * fabsf(to.y - from.y);
}

static void push_pace(search *s, pace added) {
    size_t at = s->paces.count;
    DIO_PUSH(s->paces, added);
    for (pace *heap = s->paces.items; at > 0 && added.estimate < heap[(at - 1) / 2].estimate;
         at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    s->paces.items[at] = added;
}

static pace pop_pace(search *s) {
    pace *heap = s->paces.items, first = heap[0], last = heap[--s->paces.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < s->paces.count; at = child) {
        child += child + 1 < s->paces.count && heap[child + 1].estimate < heap[child].estimate;
        if (heap[child].estimate >= last.estimate)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static uint32_t *slot_for(const search *s, cell c) {
    for (size_t i = dio_hash_step((uint64_t)(uint32_t)c.x << 32 | (uint32_t)c.z, (uint32_t)c.storey);; i++) {
        uint32_t *slot = &s->slots.items[i & (s->slots.count - 1)];
        const cell *held = *slot ? &s->places.items[*slot - 1].cell : NULL;
        if (!held || (held->x == c.x && held->z == c.z && held->storey == c.storey))
            return slot;
    }
}

static void make_room(search *s) {
    if (2 * s->places.count < s->slots.count)
        return;
    size_t count = DIO_MAX(4 * s->slots.count, 4096);
    DIO_FREE(s->slots);
    s->slots.items = DIO_NEW(uint32_t, count);
    s->slots.count = s->slots.capacity = count;
    for (uint32_t i = 0; i < s->places.count; i++)
        *slot_for(s, s->places.items[i].cell) = i + 1;
}

static vec3s middle_of(const search *s, cell c, float y) {
    float spacing = s->terrain->gait.radius;
    return dio_vec3(s->start.x + (float)c.x * spacing, y, s->start.z + (float)c.z * spacing);
}

static float least_cost_from(const search *s, vec3s feet) {
    vec3s nearest = dio_box_nearest(s->goal->box, feet);
    nearest.y = s->goal->feet.y;
    return dio_pace_cost(feet, nearest, false);
}

static void add_place(search *s, place added) {
    make_room(s);
    uint32_t number = (uint32_t)s->places.count;
    added.is_cramped = dio_is_cramped(s->terrain, added.feet);
    DIO_PUSH(s->places, added);
    *slot_for(s, added.cell) = number + 1;
    for (int8_t z = -1; z <= 1; z++)
        for (int8_t x = -1; x <= 1; x++) {
            cell next = {added.cell.x + x, added.cell.z + z, added.cell.storey};
            if (*slot_for(s, next))
                continue;
            vec3s there = middle_of(s, next, added.feet.y);
            float cost = added.cost + dio_pace_cost(added.feet, there, added.is_cramped);
            push_pace(s, (pace){cost + greed * least_cost_from(s, there), number, x, z});
        }
}

/* Moves `to` aside, by under half the spacing, if that lets the walker's whole width by. */
static bool squeeze(const dio_terrain *terrain, vec3s from, vec3s *to) {
    static const float shares[] = {0, 0.25f, -0.25f, 0.48f, -0.48f};
    vec3s ahead = glms_vec3_scale_as(glms_vec3_sub(*to, from), terrain->gait.radius);
    for (size_t i = 0; i < DIO_COUNT(shares); i++) {
        vec3s moved = glms_vec3_muladds(dio_vec3(ahead.z, 0, -ahead.x), shares[i], *to);
        if (!dio_is_too_narrow(terrain, from, moved)) {
            *to = moved;
            return true;
        }
    }
    return false;
}

/* Returns whether it led to a new place. */
static bool try_pace(search *s, pace tried) {
    const place *from = &s->places.items[tried.from];
    place next = {{from->cell.x + tried.x, from->cell.z + tried.z, from->cell.storey},
                  from->feet,
                  .previous = tried.from};
    vec3s to = middle_of(s, next.cell, from->feet.y);
    if (*slot_for(s, next.cell) || (from->is_cramped && !squeeze(s->terrain, from->feet, &to)) ||
        !dio_tread(s->terrain, &next.feet, to, 1))
        return false;
    next.cell.storey = (int32_t)lroundf(2 * (next.feet.y - s->start.y) / s->terrain->gait.height);
    if (*slot_for(s, next.cell))
        return false;
    next.cost = from->cost + dio_pace_cost(from->feet, next.feet, from->is_cramped);
    add_place(s, next);
    return true;
}

/* From the nearest part of the body. What is a storey above or below is far, even if it can be seen. */
static float distance_to_goal(const search *s, vec3s feet) {
    dio_box box = s->goal->box;
    float height = s->terrain->gait.height;
    float rise =
        fmaxf(fmaxf(box.min.y - feet.y - 2 * height, feet.y - box.max.y - s->terrain->gait.step_height), 0);
    if (s->goal->is_exact)
        rise = fabsf(feet.y - s->goal->feet.y);
    return hypotf(dio_level_distance(feet, dio_box_nearest(box, feet)), 2 * rise);
}

static bool sees_goal(const search *s, vec3s feet) {
    vec3s eye = dio_raised(feet, s->terrain->gait.eye_height);
    dio_sweep sight = {.from = eye, .path = glms_vec3_sub(dio_box_centre(s->goal->box), eye)};
    dio_hit hit;
    dio_collide_sweep(&s->terrain->obstacles, &sight, &hit);
    return glms_vec3_distance(hit.position, dio_box_nearest(s->goal->box, hit.position)) <
           s->terrain->gait.radius / 16;
}

static bool steps_onto_goal(search *s, place from) {
    place last = {.feet = from.feet, .previous = (uint32_t)s->places.count - 1};
    if (!dio_tread(s->terrain, &last.feet, s->goal->feet, 1) ||
        fabsf(last.feet.y - s->goal->feet.y) > s->terrain->gait.radius)
        return false;
    DIO_PUSH(s->places, last);
    return true;
}

static bool find_next_place(search *s) {
    while (s->paces.count)
        if (try_pace(s, pop_pace(s)))
            return true;
    return false;
}

static void free_search(search *s) {
    DIO_FREE(s->places);
    DIO_FREE(s->slots);
    DIO_FREE(s->paces);
}

/* Explores from the goal, which is quicker than all outdoors. */
static bool is_shut_in(const search *forward) {
    dio_goal start = {.box = {forward->start, forward->start}, .feet = forward->start};
    search s = {.terrain = forward->terrain, .goal = &start, .start = forward->goal->feet};
    add_place(&s, (place){.feet = s.start});
    bool gets_out = false;
    while (!gets_out && find_next_place(&s))
        gets_out = s.places.count > DOUBTFUL_PLACES ||
                   glms_vec3_distance(DIO_LAST(s.places).feet, start.feet) < 2 * s.terrain->gait.radius;
    free_search(&s);
    return !gets_out;
}

/* Sets `end` to the place to end at, or else the nearest. */
static bool explore(search *s, uint32_t *end) {
    const dio_goal *goal = s->goal;
    float least = INFINITY;
    bool is_near_enough = false;
    size_t most = MOST_PLACES;
    add_place(s, (place){.feet = s->start, .previous = NO_PLACE});
    do {
        place latest = DIO_LAST(s->places);
        float distance = distance_to_goal(s, latest.feet);
        bool sees = distance <= goal->tolerance && sees_goal(s, latest.feet);
        if (goal->is_exact ? distance < 2 * s->terrain->gait.radius && steps_onto_goal(s, latest)
                           : sees && distance <= goal->stand_off) {
            *end = (uint32_t)s->places.count - 1;
            return true;
        }
        if (sees && !is_near_enough)
            most = s->places.count + (goal->is_exact ? PATIENCE_FOR_EXACT : PATIENCE);
        /* Going a long way round is not worth a few inches. */
        float score = distance + (sees ? latest.cost / 8 : 0);
        if (sees != is_near_enough ? sees : score < least) {
            least = score;
            is_near_enough = sees;
            *end = (uint32_t)s->places.count - 1;
        }
        if (s->places.count == DOUBTFUL_PLACES && goal->is_exact && is_shut_in(s))
            break;
    } while (s->places.count < most && find_next_place(s));
    return is_near_enough;
}

bool dio_way_search(const dio_terrain *terrain, vec3s start, const dio_goal *goal, dio_way *way) {
    search s = {.terrain = terrain, .goal = goal, .start = start};
    uint32_t end = 0;
    bool found = explore(&s, &end);
    size_t count = 0;
    for (uint32_t at = end; at != NO_PLACE; at = s.places.items[at].previous)
        count++;
    DIO_RESIZE(*way, count);
    for (uint32_t at = end; at != NO_PLACE; at = s.places.items[at].previous)
        way->items[--count] = s.places.items[at].feet;
    free_search(&s);
    return found;
}
