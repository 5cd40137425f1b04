#include "physics/ball_contacts.h"

#include "rays/search.h"
#include "rays/touch.h"

#include <float.h>

/* Shares of a ball's radius. Things within the margin are in contact. Paths are swept with the core,
 * which leaves a ball that rests on something free to roll, and they stop just inside the radius. */
static const float margin = 0.02f, core = 0.8f, stop = 0.999f, leeway = 0.9f;

static dio_box reach_of(const dio_body *body, float share, vec3s path) {
    vec3s from = dio_narrow(body->position);
    float rounding =
        dio_is_far(body->position) ? 2 * FLT_EPSILON * (float)dio_dvec3_extent(body->position) : 0;
    return dio_sweep_bounds(
        &(dio_sweep){.collider.radius = body->ball.radius * share + rounding, .from = from, .path = path});
}

/* Pairs */

static vec3s clear_path(const dio_body *body) {
    return glms_vec3_scale(body->path, body->travelled);
}

/* Balls that are put at one spot would all be pairs. So those with this many centres inside them meet no
 * others, and scatter, until they have room. */
enum { CROWD = 2 };

static bool is_crowded(const dio_balls *balls, const dio_body *body) {
    int inside = -1; /* its own does not count */
    dio_search search;
    dio_search_begin(&search, &balls->hierarchy,
                     dio_beam_of(dio_narrow(body->position), glms_vec3_zero(), glms_vec3_zero()));
    for (int32_t leaf; inside < CROWD && (leaf = dio_search_next(&search, 1)) >= 0;)
        DIO_EACH_ITEM (item, &balls->hierarchy, leaf) {
            const dio_body *other = &balls->bodies.items[*item];
            inside += glms_vec3_norm(dio_offset_from(body->position, other->position)) <
                      fminf(body->ball.radius, other->ball.radius);
        }
    return inside >= CROWD;
}

static void find_crowds(dio_balls *balls) {
    dio_box *boxes = DIO_NEW(dio_box, balls->bodies.count), *box = boxes;
    DIO_EACH (body, balls->bodies)
        *box++ = reach_of(body, 1, glms_vec3_zero());
    dio_hierarchy_build(&balls->hierarchy, boxes, balls->bodies.count);
    free(boxes);
    balls->may_be_crowded = false;
    DIO_EACH (body, balls->bodies) {
        bool was_crowded = body->is_crowded;
        body->is_crowded = is_crowded(balls, body);
        balls->may_be_crowded |= body->is_crowded;
        balls->pairs_stale |= body->is_crowded != was_crowded;
    }
}

/* Each keeps to a step of its own, and those steps fill half a sphere evenly, so a crowd swells evenly. */
static vec3s scattering_step(const dio_body *body) {
    double serial = (double)body->serial;
    float height = (float)fmod(serial * 0.8191725134, 1),
          turn = 2 * GLM_PIf * (float)fmod(serial * 0.6710436067, 1);
    float length = body->ball.radius * cbrtf((float)fmod(serial * 0.5497004779, 1)),
          level = sqrtf(1 - height * height);
    return glms_vec3_scale(dio_vec3(level * cosf(turn), height, level * sinf(turn)), length);
}

static void pair_up(dio_balls *balls) {
    dio_body *bodies = balls->bodies.items;
    size_t count = balls->bodies.count;
    dio_box *ranges = DIO_NEW(dio_box, count);
    for (size_t i = 0; i < count; i++) {
        /* Room for a few more steps like this one, unless it is a long one. */
        vec3s path = clear_path(&bodies[i]);
        float steps = DIO_CLAMP(2 * bodies[i].ball.radius / (glms_vec3_norm(path) + 1e-30f), 1, 6);
        ranges[i] = bodies[i].range = reach_of(&bodies[i], 1.25f, glms_vec3_scale(path, steps));
        if (bodies[i].is_crowded)
            ranges[i] = DIO_EMPTY_BOX;
    }
    dio_hierarchy_build(&balls->hierarchy, ranges, count);

    balls->partners.count = 0;
    for (size_t i = 0; i < count; i++) {
        bodies[i].first_pair = (uint32_t)balls->partners.count;
        dio_search search;
        dio_search_begin(&search, &balls->hierarchy, dio_beam_at(ranges[i]));
        for (int32_t leaf; !bodies[i].is_crowded && (leaf = dio_search_next(&search, 1)) >= 0;)
            DIO_EACH_ITEM (other, &balls->hierarchy, leaf)
                if (*other > i && dio_box_overlaps(ranges[i], ranges[*other]))
                    DIO_PUSH(balls->partners, *other);
        bodies[i].pair_count = (uint32_t)balls->partners.count - bodies[i].first_pair;
    }
    free(ranges);
}

static void keep_pairs_current(dio_balls *balls) {
    bool stale = balls->pairs_stale;
    DIO_EACH (body, balls->bodies)
        stale = stale || !dio_box_holds(body->range, reach_of(body, 1 + margin, clear_path(body)));
    if (stale)
        pair_up(balls);
    balls->pairs_stale = false;
}

static dio_body *partner(const dio_balls *balls, const dio_body *body, uint32_t pair) {
    return &balls->bodies.items[balls->partners.items[body->first_pair + pair]];
}

/* Contacts */

static void add_contact(dio_balls *balls, dio_ball_contact contact) {
    const dio_body *body = contact.body;
    for (uint32_t i = 0; i < body->contact_count; i++) {
        dio_ball_contact *earlier = &balls->earlier_contacts.items[body->first_contact + i];
        if (dio_node_equals(earlier->other_node, contact.other_node) &&
            glms_vec3_dot(earlier->normal, contact.normal) > 0.99f) {
            contact.impulse = earlier->impulse;
            contact.friction_impulse = earlier->friction_impulse;
            earlier->normal = glms_vec3_zero(); /* so that it is taken only once */
            break;
        }
    }
    DIO_PUSH(balls->contacts, contact);
}

static void touch_partners(dio_balls *balls, dio_body *body) {
    for (uint32_t i = 0; i < body->pair_count; i++) {
        dio_body *other = partner(balls, body, i);
        vec3s way = dio_offset_from(other->position, body->position);
        float radii = body->ball.radius + other->ball.radius, distance = glms_vec3_norm(way);
        if (distance >= radii * (1 + margin))
            continue;
        if (distance < radii * core)
            body->is_embedded = other->is_embedded = true;
        /* Balls made at one spot must leave it, and each pair in a different direction. */
        float turn = (float)((body->serial * 7 + other->serial * 13) % 1000);
        vec3s normal =
            distance > radii * 1e-4f ? glms_vec3_divs(way, distance) : dio_vec3(cosf(turn), 0, sinf(turn));
        add_contact(balls, (dio_ball_contact){.body = body,
                                              .other = other,
                                              .other_node = other->node,
                                              .normal = normal,
                                              .clearance = distance - radii});
    }
}

static dio_overlap deepest_of(const dio_overlaps *overlaps) {
    dio_overlap deepest = overlaps->items[0];
    DIO_EACH (overlap, *overlaps)
        if (overlap->depth > deepest.depth)
            deepest = *overlap;
    return deepest;
}

/* On a floor of many pieces, the edges of the neighbouring ones are in reach too, and would be felt as
 * bumps. They lie on or under the surface that the deepest contact touches, and go when that is taken. */
static void drop_those_under(dio_overlaps *overlaps, dio_overlap deepest, float reach) {
    size_t kept = 0;
    DIO_EACH (overlap, *overlaps) {
        float likeness = glms_vec3_dot(overlap->normal, deepest.normal);
        if (likeness < 0.9999f && (reach - overlap->depth) * likeness < reach * 0.999f - deepest.depth)
            overlaps->items[kept++] = *overlap;
    }
    overlaps->count = kept;
}

static void touch_world(dio_balls *balls, dio_body *body, const dio_ball_step *step) {
    enum { MOST_CONTACTS = 12 };
    float spare = body->ball.radius * margin;
    dio_sweep skin = {.collider.radius = body->ball.radius + spare};
    dio_collide_overlaps(step->obstacles, skin.collider, body->position, &balls->overlaps);
    body->depth = 0;
    for (int i = 0; i < MOST_CONTACTS && balls->overlaps.count > 0; i++) {
        dio_overlap deepest = deepest_of(&balls->overlaps);
        drop_those_under(&balls->overlaps, deepest, skin.collider.radius);
        body->depth = DIO_MAX(body->depth, deepest.depth - spare);
        vec3s point = glms_vec3_muladds(deepest.normal, -body->ball.radius, dio_narrow(body->position));
        add_contact(balls, (dio_ball_contact){.body = body,
                                              .other_node = deepest.node,
                                              .other_velocity =
                                                  dio_movers_velocity(step->movers, deepest.node, point),
                                              .normal = deepest.normal,
                                              .clearance = spare - deepest.depth});
    }

    const dio_kinematic_box *walker = &step->walker;
    dio_box box = {dio_offset_from(body->position, dio_widen(walker->box.min)),
                   dio_offset_from(body->position, dio_widen(walker->box.max))};
    dio_touch touch;
    if (!dio_node_is_none(walker->node) && dio_touch_box(&skin, 1, box, &touch))
        add_contact(balls, (dio_ball_contact){.body = body,
                                              .other_node = walker->node,
                                              .other_velocity = walker->velocity,
                                              .normal = touch.normal,
                                              .clearance = spare - touch.depth});
}

static void find_contacts(dio_balls *balls, const dio_ball_step *step) {
    dio_ball_contacts spare = balls->earlier_contacts;
    balls->earlier_contacts = balls->contacts;
    balls->contacts = spare;
    balls->contacts.count = 0;
    DIO_EACH (body, balls->bodies) {
        uint32_t first = (uint32_t)balls->contacts.count;
        touch_partners(balls, body);
        touch_world(balls, body, step);
        body->first_contact = first;
        body->contact_count = (uint32_t)balls->contacts.count - first;
    }
}

/* Moving */

static dio_sweep core_sweep(const dio_body *body, dio_dvec3 position) {
    float radius = body->ball.radius;
    return (dio_sweep){{.radius = radius * core},
                       dio_narrow(position),
                       body->path,
                       radius * (stop - core),
                       dio_residue(position)};
}

dio_dvec3 dio_ball_pushed(const dio_body *body, dio_dvec3 position, const dio_movers *movers,
                          const dio_obstacles *obstacles) {
    dio_sweep rest = core_sweep(body, position);
    return dio_offset_by(dio_widen(dio_movers_push(movers, obstacles, rest, DIO_NO_NODE)), rest.residue);
}

void dio_balls_yield(dio_balls *balls, const dio_movers *movers, const dio_obstacles *obstacles) {
    DIO_EACH (body, balls->bodies) {
        dio_dvec3 pushed = dio_ball_pushed(body, body->position, movers, obstacles);
        body->pushed = glms_vec3_add(body->pushed, dio_offset_from(body->position, pushed));
        body->position = pushed;
    }
}

static void stop_at_world(dio_body *body, const dio_obstacles *obstacles) {
    float radius = body->ball.radius;
    body->travelled = 1;
    if (body->is_held && glms_vec3_norm(body->path) + body->depth < radius * (1 - leeway))
        return; /* too short a way to matter: the next step's contacts will do */
    dio_sweep sweep = core_sweep(body, body->position);
    dio_hit hit;
    if (dio_collide_sweep(obstacles, &sweep, &hit) && hit.starts_inside) {
        /* It was put in something, or crushed. Its centre, at least, crosses no surface. */
        sweep.collider.radius = 0;
        sweep.gap = radius * margin;
        dio_collide_sweep(obstacles, &sweep, &hit);
    }
    body->travelled = hit.starts_inside ? 1 : hit.fraction;
}

/* When, between two times, two balls that move like this strike each other; else INFINITY. */
static float meeting(vec3s apart, vec3s closing, float radii, float start, float end) {
    float deep = fminf(radii * leeway, glms_vec3_norm(apart) * stop);
    if (start + dio_touch_ball(closing, apart, deep) > end)
        return INFINITY;
    return start + dio_touch_ball(closing, apart, radii * stop);
}

/* Both move until one stops, and then the other goes on alone. Returns whether either was cut short. */
static bool stop_at_each_other(dio_body *a, dio_body *b) {
    if (a->travelled < b->travelled)
        return stop_at_each_other(b, a);
    float radii = a->ball.radius + b->ball.radius;
    vec3s apart = dio_offset_from(a->position, b->position), closing = glms_vec3_sub(a->path, b->path);
    /* Those that start in each other would lock together, if they could never come closer on the way out. */
    if ((a->is_embedded || b->is_embedded) && glms_vec3_norm(apart) < radii)
        return false;
    float when = meeting(apart, closing, radii, 0, b->travelled);
    if (when == INFINITY && a->travelled > b->travelled)
        when = meeting(glms_vec3_muladds(closing, -b->travelled, apart), a->path, radii, b->travelled,
                       a->travelled);
    if (when >= a->travelled)
        return false;
    a->travelled = when;
    b->travelled = fminf(b->travelled, when);
    return true;
}

/* What the search for meetings reads of each ball, packed so that a crowd stays in the cache. */
typedef struct sweep_summary {
    dio_box bounds;
    bool is_quick;
    int due_round; /* the last in which its pairs need a look */
} sweep_summary;

static void stop_at_partners(dio_balls *balls) {
    enum { ROUNDS = 4 };
    dio_body *bodies = balls->bodies.items;
    sweep_summary *sweeps = DIO_NEW(sweep_summary, balls->bodies.count);
    for (size_t i = 0; i < balls->bodies.count; i++) {
        sweeps[i].bounds = reach_of(&bodies[i], 1, clear_path(&bodies[i]));
        sweeps[i].is_quick = glms_vec3_norm(bodies[i].path) > bodies[i].ball.radius * (1 - leeway) / 2;
    }
    for (int round = 0, last_due = 0; round <= last_due && round < ROUNDS; round++)
        for (size_t i = 0; i < balls->bodies.count; i++)
            for (uint32_t pair = 0; pair < bodies[i].pair_count; pair++) {
                uint32_t other = balls->partners.items[bodies[i].first_pair + pair];
                sweep_summary *a = &sweeps[i], *b = &sweeps[other];
                if (DIO_MAX(a->due_round, b->due_round) >= round && (a->is_quick || b->is_quick) &&
                    dio_box_overlaps(a->bounds, b->bounds) && stop_at_each_other(&bodies[i], &bodies[other]))
                    a->due_round = b->due_round = last_due = round + 1;
            }
    free(sweeps);
}

static void move(dio_body *body, const dio_ball_step *step) {
    dio_ball *ball = &body->ball;
    body->pushed = body->overdue = glms_vec3_zero();
    body->position = dio_dvec3_stored(dio_offset_by(body->position, clear_path(body)));
    if (!body->is_held) { /* it did not fall for the part of the step that it lost */
        vec3s unfallen = glms_vec3_scale(step->gravity, (1 - body->travelled) * step->seconds);
        ball->velocity = glms_vec3_sub(ball->velocity, unfallen);
    }
    float angle = glms_vec3_norm(ball->spin) * step->seconds;
    if (angle > 1e-6f)
        body->orientation =
            glms_quat_normalize(glms_quat_mul(glms_quatv(angle, ball->spin), body->orientation));
}

void dio_balls_step(dio_balls *balls, const dio_ball_step *step) {
    DIO_EACH (body, balls->bodies) {
        body->previous_position = body->position;
        body->travelled = 0;
        body->is_embedded = false;
    }
    if (balls->may_be_crowded)
        find_crowds(balls);
    keep_pairs_current(balls);
    find_contacts(balls, step);
    dio_ball_contacts_solve(balls, step);

    DIO_EACH (body, balls->bodies) {
        if (body->is_crowded)
            body->path = glms_vec3_add(body->path, scattering_step(body));
        stop_at_world(body, step->obstacles);
    }
    keep_pairs_current(balls);
    stop_at_partners(balls);
    DIO_EACH (body, balls->bodies)
        move(body, step);
}

void dio_balls_free(dio_balls *balls) {
    DIO_FREE(balls->bodies);
    DIO_FREE(balls->partners);
    DIO_FREE(balls->contacts);
    DIO_FREE(balls->earlier_contacts);
    DIO_FREE(balls->overlaps);
    dio_hierarchy_free(&balls->hierarchy);
}
