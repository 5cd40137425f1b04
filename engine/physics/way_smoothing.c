/* The lattice's zigzags are cut short, and the way is then let go like a springy strip between the things on
 * either side of it. Whatever is changed is walked again, so the result can always be walked. */
#include "physics/way.h"

enum { ROUNDS = 3, RELAXATIONS = 300 };

/* In radii of the walker: how far to feel to each side, and how much room to keep where there is enough. */
static const float feeling = 5, margin = 2.5f;
/* Against a stiffness of 1. */
static const float tension = 0.03f, push = 0.04f;

/* Appends a straight way from the last place, unless that is blocked or costs more than `most`. */
static bool add_straight(const dio_terrain *terrain, dio_way *way, vec3s to, float most) {
    size_t count = way->count;
    vec3s from = DIO_LAST(*way), feet = from;
    int paces = DIO_MAX((int)lroundf(dio_level_distance(from, to) / terrain->gait.radius), 1);
    bool is_clear = true;
    for (int i = 1; i <= paces && is_clear; i++) {
        vec3s before = feet;
        bool is_cramped = dio_is_cramped(terrain, before);
        is_clear = dio_tread(terrain, &feet,
                             i < paces ? glms_vec3_lerp(from, to, (float)i / (float)paces) : to, 1) &&
                   !(is_cramped && dio_is_too_narrow(terrain, before, feet)) &&
                   (most -= dio_pace_cost(before, feet, is_cramped)) >= 0;
        DIO_PUSH(*way, feet);
    }
    if (is_clear && fabsf(feet.y - to.y) < terrain->gait.radius / 8)
        return true;
    way->count = count;
    return false;
}

/* As Douglas and Peucker do. `costs` are from the way's start to each place. */
static void straighten(const dio_terrain *terrain, const vec3s *places, const float *costs, size_t last,
                       dio_way *result) {
    if (last == 1) {
        DIO_PUSH(*result, places[1]);
        return;
    }
    if (add_straight(terrain, result, places[last], costs[last] - costs[0] + terrain->gait.radius))
        return;
    size_t split = last / 2;
    float greatest = 0;
    for (size_t i = 1 + last / 8; i < last - last / 8; i++) {
        float detour = glms_vec3_distance(places[0], places[i]) + glms_vec3_distance(places[i], places[last]);
        if (detour > greatest) {
            greatest = detour;
            split = i;
        }
    }
    straighten(terrain, places, costs, split, result);
    straighten(terrain, places + split, costs + split, last - split, result);
}

static void cut_short(const dio_terrain *terrain, dio_way *way) {
    const vec3s *places = way->items;
    float *costs = DIO_NEW(float, way->count);
    for (size_t i = 1; i < way->count; i++)
        costs[i] =
            costs[i - 1] + dio_pace_cost(places[i - 1], places[i], dio_is_cramped(terrain, places[i - 1]));
    dio_way result = {0};
    DIO_PUSH(result, places[0]);
    straighten(terrain, places, costs, way->count - 1, &result);
    free(costs);
    DIO_FREE(*way);
    *way = result;
}

/* One place of the strip, seen from above. */
typedef struct bead {
    vec2s home, at, aside;
    float least, most; /* the offsets along `aside` that are free */
    float freedom;     /* 1, or less where moving it made a pace fail */
} bead;

static float room_toward(const dio_terrain *terrain, vec3s home, vec2s aside) {
    vec3s feet = home, step = dio_vec3(aside.x, 0, aside.y);
    float room = 0, pace = feeling / 4 * terrain->gait.radius;
    for (bool goes_on = true; goes_on && room < 3.5f * pace;) {
        goes_on = dio_tread(terrain, &feet, glms_vec3_muladds(step, pace, feet), 3);
        if (fabsf(feet.y - home.y) > 0.75f * terrain->gait.step_height) /* as onto a low table */
            break;
        room = dio_level_distance(home, feet);
    }
    return room;
}

static void thread_beads(const dio_terrain *terrain, const dio_way *way, bead *beads) {
    size_t last = way->count - 1;
    for (size_t i = 0; i <= last; i++) {
        vec3s feet = way->items[i];
        vec3s ahead = glms_vec3_sub(way->items[DIO_MIN(i + 2, last)], way->items[i > 2 ? i - 2 : 0]);
        bead *b = &beads[i];
        *b = (bead){.home = dio_vec2(feet.x, feet.z),
                    .aside = glms_vec2_normalize(dio_vec2(ahead.z, -ahead.x))};
        b->at = b->home;
        b->freedom = i > 0 && i < last;
        b->least = -room_toward(terrain, feet, glms_vec2_negate(b->aside));
        b->most = room_toward(terrain, feet, b->aside);
    }
}

/* Where its neighbours would have it. Past an end, the strip goes straight on. */
static vec2s spring_target(const bead *beads, size_t i, size_t last) {
    vec2s before = beads[i - 1].at, at = beads[i].at, after = beads[i + 1].at;
    vec2s earlier = i > 1 ? beads[i - 2].at : glms_vec2_lerp(at, before, 2);
    vec2s later = i + 1 < last ? beads[i + 2].at : glms_vec2_lerp(at, after, 2);
    vec2s sum = glms_vec2_scale(glms_vec2_add(before, after), 4 + tension);
    return glms_vec2_divs(glms_vec2_sub(sum, glms_vec2_add(earlier, later)), 6 + 2 * tension);
}

static void relax(bead *beads, size_t last, float radius) {
    for (int pass = 0; pass < RELAXATIONS; pass++)
        for (size_t i = 1; i < last; i++) {
            bead *b = &beads[i];
            vec2s ahead = dio_vec2(-b->aside.y, b->aside.x);
            vec2s wanted = glms_vec2_sub(spring_target(beads, i, last), b->home);
            float across = glms_vec2_dot(wanted, b->aside), along = glms_vec2_dot(wanted, ahead);
            float kept = fminf(margin * radius, (b->most - b->least) / 2);
            /* Near an end, which may be by a wall, the strip is not pushed, or it would set off sideways. */
            float share = fminf((float)DIO_MIN(i, last - i) / 6, 1),
                  firm = fminf(0.8f * kept, 0.7f * radius) * share;
            across += (DIO_CLAMP(across, b->least + kept, b->most - kept) - across) * share * push;
            across = DIO_CLAMP(across, b->least + firm, b->most - firm);
            along = DIO_CLAMP(along, -radius, radius);
            b->at = glms_vec2_muladds(b->aside, across * b->freedom,
                                      glms_vec2_muladds(ahead, along * b->freedom, b->home));
        }
}

/* Walks from bead to bead, and holds back those around each pace that fails. */
static bool walk_beads(const dio_terrain *terrain, bead *beads, const dio_way *way, vec3s *walked) {
    bool is_clear = true;
    walked[0] = way->items[0];
    for (size_t i = 1; i < way->count; i++) {
        vec3s to = dio_vec3(beads[i].at.x, way->items[i].y, beads[i].at.y);
        walked[i] = walked[i - 1];
        if (!beads[i - 1].freedom && !beads[i].freedom) {
            walked[i] = way->items[i];
        } else if (!dio_tread(terrain, &walked[i], to, 2) ||
                   fabsf(walked[i].y - to.y) > 2 * terrain->gait.step_height + terrain->gait.radius) {
            is_clear = false;
            walked[i] = to;
            for (size_t k = i - 1; k <= i; k++)
                beads[k].freedom = beads[k].freedom > 0.5f ? 0.5f : 0;
        }
    }
    return is_clear;
}

void dio_way_smooth(const dio_terrain *terrain, dio_way *way) {
    if (way->count < 3)
        return;
    cut_short(terrain, way);
    bead *beads = DIO_NEW(bead, way->count);
    vec3s *walked = DIO_NEW(vec3s, way->count);
    for (int round = 0; round < ROUNDS; round++) {
        thread_beads(terrain, way, beads);
        do
            relax(beads, way->count - 1, terrain->gait.radius);
        while (!walk_beads(terrain, beads, way, walked));
        for (size_t i = 0; i < way->count; i++)
            way->items[i] = walked[i];
    }
    free(beads);
    free(walked);
}
