#include "physics/walk.h"

#include "scene/rotation.h"

const dio_gait dio_person_gait = {.height = 1.8f,
                                  .radius = 0.25f,
                                  .eye_height = 1.7f,
                                  .step_height = 0.35f,
                                  .slope = 45.57f,
                                  .speed = 3,
                                  .jump_speed = 3.5f};

const dio_gait dio_map_gait = {.height = 56,
                               .radius = 15,
                               .eye_height = 50,
                               .step_height = 18,
                               .slope = 45.57f,
                               .speed = 320,
                               .jump_speed = 270};

/* Rates are a second. They are Quake III's, and suit any size. */
static const float ground_friction = 6, ground_acceleration = 10, air_acceleration = 1;
static const float water_friction = 3, water_acceleration = 4, eye_catch_up = 12;

enum { MAX_BUMPS = 5, LIQUIDS = DIO_CONTENTS_WATER | DIO_CONTENTS_SLIME | DIO_CONTENTS_LAVA };

/* A step under way. */
typedef struct pace {
    dio_walker *walker;
    const dio_obstacles *obstacles;
    dio_collider box;
    float gap, level; /* ground whose normal's Y is below the level is too steep */
    vec3s centre, velocity;
} pace;

dio_collider dio_walker_collider(const dio_walker *walker) {
    return (dio_collider){.reach =
                              dio_vec3(walker->gait.radius, walker->gait.height / 2, walker->gait.radius)};
}

vec3s dio_walker_centre(const dio_walker *walker) {
    return glms_vec3_muladds(DIO_UP, walker->gait.height / 2, walker->feet);
}

vec3s dio_walker_eye(const dio_walker *walker) {
    return glms_vec3_muladds(DIO_UP, walker->gait.eye_height - walker->climbed, walker->feet);
}

void dio_walker_place(dio_walker *walker, vec3s eye) {
    walker->feet = glms_vec3_muladds(DIO_UP, -walker->gait.eye_height, eye);
    walker->ground = DIO_NO_NODE;
    walker->climbed = 0;
    walker->velocity = glms_vec3_zero();
    walker->just_placed = true;
}

/* Far from the origin, it must still be many times a float's precision. */
float dio_gait_gap(const dio_gait *gait, vec3s feet) {
    return fmaxf(gait->height / 448, glms_vec3_max(glms_vec3_abs(feet)) * 2e-6f);
}

void dio_walker_yield(dio_walker *walker, const dio_movers *movers, const dio_obstacles *obstacles) {
    dio_sweep rest = {dio_walker_collider(walker), dio_walker_centre(walker),
                      .gap = dio_gait_gap(&walker->gait, walker->feet)};
    vec3s pushed = dio_movers_push(movers, obstacles, rest, walker->ground);
    walker->feet = glms_vec3_add(walker->feet, glms_vec3_sub(pushed, rest.from));
}

static bool trace(const pace *p, vec3s from, vec3s path, dio_hit *hit) {
    return dio_collide_sweep(p->obstacles, &(dio_sweep){p->box, from, path, .gap = p->gap}, hit);
}

static bool is_clear(const pace *p, vec3s centre) {
    dio_hit hit;
    return !trace(p, centre, glms_vec3_zero(), &hit);
}

/* An eye that was put low over a floor leaves the feet under it. */
static void stand_up(pace *p) {
    vec3s eye = dio_walker_eye(p->walker);
    dio_hit floor;
    if (dio_collide_ray(p->obstacles, dio_widen(eye), glms_vec3_negate(DIO_UP), p->walker->gait.eye_height,
                        &floor) &&
        !floor.starts_inside)
        p->centre.y = floor.position.y + p->box.reach.y + p->gap;
}

static bool push_free(pace *p) {
    dio_overlaps overlaps = {0};
    vec3s centre = p->centre;
    for (int tries = 0; tries < 8; tries++) {
        dio_collide_overlaps(p->obstacles, p->box, dio_widen(centre), &overlaps);
        const dio_overlap *deepest = NULL;
        DIO_EACH (overlap, overlaps)
            if (!deepest || overlap->depth > deepest->depth)
                deepest = overlap;
        if (!deepest) {
            p->centre = centre;
            break;
        }
        centre = glms_vec3_muladds(deepest->normal, deepest->depth + p->gap, centre);
    }
    bool freed = overlaps.count == 0;
    DIO_FREE(overlaps);
    return freed;
}

/* Wedged between things: takes the nearest clear place on a lattice around it, the higher first. */
static bool search_free(pace *p) {
    for (int ring = 1; ring <= 32; ring++)
        for (int i = 0; i < 27; i++) {
            int x = i % 3, z = i / 3 % 3, y = i / 9;
            vec3s way = dio_vec3((float)(x - 1), (float)(1 - y), (float)(z - 1));
            vec3s centre = glms_vec3_muladds(way, (float)ring * p->walker->gait.height / 16, p->centre);
            if (is_clear(p, centre)) {
                p->centre = centre;
                return true;
            }
        }
    return false;
}

/* Goes along with the ground, unless that would carry it into something. */
static void ride(pace *p) {
    vec3s there = glms_vec3_add(p->centre, p->walker->carried);
    if (!glms_vec3_eqv(there, p->centre) && is_clear(p, there))
        p->centre = there;
    p->walker->carried = glms_vec3_zero();
}

/* Takes out the part that goes into a plane, and a little more, so as to drift clear of it. */
static vec3s deflect(vec3s velocity, vec3s normal) {
    float into = fmaxf(-glms_vec3_dot(velocity, normal), 0);
    vec3s along = glms_vec3_muladds(normal, into, velocity);
    return glms_vec3_muladds(normal, 0.001f * fminf(into, glms_vec3_norm(along)), along);
}

static bool enters_none(vec3s velocity, const vec3s *normals, int count) {
    for (int i = 0; i < count; i++)
        if (glms_vec3_dot(velocity, normals[i]) < -1e-5f * glms_vec3_norm(velocity))
            return false;
    return true;
}

/* What is left of a velocity among the planes met so far: along one, along a crease, or nothing. */
static vec3s slip_past(vec3s velocity, const vec3s *normals, int count) {
    for (int i = count - 1; i >= 0; i--)
        if (enters_none(deflect(velocity, normals[i]), normals, count))
            return deflect(velocity, normals[i]);
    for (int i = count - 1; i > 0; i--)
        for (int j = 0; j < i; j++) {
            vec3s crease = glms_vec3_normalize(glms_vec3_cross(normals[i], normals[j]));
            vec3s along = glms_vec3_scale(crease, glms_vec3_dot(crease, velocity));
            if (glms_vec3_norm2(along) > 0 && enters_none(along, normals, count))
                return along;
        }
    return glms_vec3_zero();
}

/* Moves as far as it can, sliding along what it meets. Returns whether that included a wall. */
static bool slide(pace *p, float seconds) {
    vec3s normals[MAX_BUMPS + 1], wish = p->velocity;
    int count = 0;
    bool on_ground = !dio_node_is_none(p->walker->ground), met_wall = false;
    if (on_ground)
        normals[count++] = p->walker->ground_normal;
    for (int bump = 0; bump < MAX_BUMPS; bump++) {
        dio_hit hit;
        bool blocked = trace(p, p->centre, glms_vec3_scale(p->velocity, seconds), &hit);
        p->centre = hit.position;
        if (!blocked)
            break;
        seconds *= 1 - hit.fraction;
        met_wall |= hit.normal.y < p->level;
        if (on_ground && hit.normal.y > 0 && hit.normal.y < p->level) /* too steep to run up */
            hit.normal = glms_vec3_normalize(dio_vec3(hit.normal.x, 0, hit.normal.z));
        normals[count++] = hit.normal;
        p->velocity = slip_past(wish, normals, count);
    }
    return met_wall;
}

static float level_distance2(vec3s a, vec3s b) {
    return glms_vec2_distance2(dio_vec2(a.x, a.z), dio_vec2(b.x, b.z));
}

/* Slides; and if a wall was in the way, tries again from a step higher, and keeps the better. */
static void slide_or_climb(pace *p, float step_height, float seconds) {
    pace start = *p, high = *p;
    if (!slide(p, seconds) || step_height <= 0)
        return;
    dio_hit hit;
    trace(p, start.centre, glms_vec3_scale(DIO_UP, step_height + p->gap), &hit);
    float lift = hit.position.y - start.centre.y;
    high.centre = hit.position;
    slide(&high, seconds);
    if (!trace(p, high.centre, glms_vec3_scale(DIO_UP, -lift - p->gap), &hit) || hit.starts_inside ||
        hit.normal.y < p->level ||
        level_distance2(hit.position, start.centre) <= level_distance2(p->centre, start.centre))
        return;
    p->walker->climbed += hit.position.y - p->centre.y;
    p->centre = hit.position;
    p->velocity = high.velocity;
}

/* Settles onto ground within `drop` below, or else finds itself in the air. */
static void find_ground(pace *p, float drop) {
    dio_walker *walker = p->walker;
    dio_hit hit;
    walker->ground = DIO_NO_NODE;
    if (!trace(p, p->centre, glms_vec3_scale(DIO_UP, -drop - 2 * p->gap), &hit) || hit.normal.y < p->level)
        return;
    if (drop == 0 && p->velocity.y > 0 && glms_vec3_dot(p->velocity, hit.normal) > walker->gait.speed / 32)
        return; /* thrown off it */
    walker->climbed += hit.position.y - p->centre.y;
    walker->ground = hit.node;
    walker->ground_normal = hit.normal;
    p->centre = hit.position;
}

/* `least` keeps friction from fading away with the speed, so that the walker comes to a stop. */
static vec3s slow_down(vec3s velocity, float friction, float least, float seconds) {
    float speed = glms_vec3_norm(velocity), left = speed - fmaxf(speed, least) * friction * seconds;
    return left > 0 ? glms_vec3_scale(velocity, left / speed) : glms_vec3_zero();
}

static vec3s speed_up(vec3s velocity, vec3s wish, float acceleration, float seconds) {
    float speed = glms_vec3_norm(wish);
    vec3s direction = glms_vec3_normalize(wish);
    float lacking = speed - glms_vec3_dot(velocity, direction);
    return glms_vec3_muladds(direction, DIO_CLAMP(lacking, 0, acceleration * speed * seconds), velocity);
}

static void run(pace *p, vec3s wish, float seconds) {
    vec3s normal = p->walker->ground_normal, level = dio_vec3(p->velocity.x, 0, p->velocity.z);
    float least = glms_vec3_norm2(wish) > 0 ? 0 : p->walker->gait.speed / 3;
    level = slow_down(level, ground_friction, least, seconds);
    /* Or leaning on a wall would be faster than walking. */
    float most = fmaxf(glms_vec3_norm(level), glms_vec3_norm(wish));
    p->velocity = speed_up(level, wish, ground_acceleration, seconds);
    if (glms_vec3_norm(p->velocity) > most)
        p->velocity = glms_vec3_scale_as(p->velocity, most);
    p->velocity.y = -glms_vec3_dot(p->velocity, normal) / normal.y;
    slide_or_climb(p, p->walker->gait.step_height, seconds);
    p->velocity.y = 0; /* the top of a ramp is no launch pad */
    find_ground(p, p->walker->gait.step_height);
}

static void fall(pace *p, vec3s wish, float gravity, float seconds) {
    p->velocity = speed_up(p->velocity, wish, air_acceleration, seconds);
    /* Half before and half after makes the arc an exact parabola. */
    p->velocity.y -= gravity * seconds / 2;
    slide_or_climb(p, p->velocity.y <= 0 ? p->walker->gait.step_height : 0, seconds);
    p->velocity.y -= gravity * seconds / 2;
    find_ground(p, 0);
}

static void swim(pace *p, dio_stride stride, float seconds) {
    const dio_gait *gait = &p->walker->gait;
    vec3s wish = stride.direction;
    if (stride.jump)
        wish.y = 1;
    else if (glms_vec3_norm2(wish) == 0)
        wish.y = -0.3f;
    p->walker->ground = DIO_NO_NODE;
    p->velocity = speed_up(slow_down(p->velocity, water_friction, 0, seconds),
                           glms_vec3_scale(wish, gait->speed / 2), water_acceleration, seconds);
    slide_or_climb(p, gait->height, seconds); /* high enough to get out onto a bank */
}

static bool is_in_liquid(const pace *p) {
    dio_obstacles liquids = *p->obstacles;
    liquids.contents = LIQUIDS;
    dio_hit hit;
    return dio_collide_sweep(&liquids, &(dio_sweep){.from = p->centre}, &hit);
}

static void move(pace *p, dio_stride stride, float gravity, float seconds) {
    dio_walker *walker = p->walker;
    walker->swimming = is_in_liquid(p);
    if (walker->swimming) {
        swim(p, stride, seconds);
        return;
    }
    vec3s level = glms_vec3_normalize(dio_vec3(stride.direction.x, 0, stride.direction.z));
    vec3s wish = glms_vec3_scale(level, walker->gait.speed * glms_vec3_norm(stride.direction));
    find_ground(p, 0);
    if (stride.jump && !dio_node_is_none(walker->ground)) {
        p->velocity.y = walker->gait.jump_speed;
        walker->ground = DIO_NO_NODE;
    }
    if (dio_node_is_none(walker->ground))
        fall(p, wish, gravity, seconds);
    else
        run(p, wish, seconds);
}

void dio_walker_step(dio_walker *walker, const dio_obstacles *obstacles, dio_stride stride, float gravity,
                     float seconds) {
    const dio_gait *gait = &walker->gait;
    pace p = {.walker = walker,
              .obstacles = obstacles,
              .box = dio_walker_collider(walker),
              .gap = dio_gait_gap(&walker->gait, walker->feet),
              .level = cosf(glm_rad(gait->slope)),
              .centre = dio_walker_centre(walker),
              .velocity = walker->velocity};
    if (walker->just_placed)
        stand_up(&p);
    walker->just_placed = false;
    ride(&p);
    if (!is_clear(&p, p.centre) && !push_free(&p) && !search_free(&p))
        return;
    move(&p, stride, gravity, seconds);

    walker->velocity = p.velocity;
    if (!dio_node_is_none(walker->ground))
        walker->velocity.y = 0;
    if (!glms_vec3_eqv(p.centre, dio_walker_centre(walker)))
        walker->feet = glms_vec3_muladds(DIO_UP, -gait->height / 2, p.centre);
    float lag = DIO_CLAMP(walker->climbed, -gait->step_height, 2 * gait->step_height);
    walker->climbed = fabsf(lag) > p.gap / 16 ? lag * expf(-eye_catch_up * seconds) : 0;
}
