#include "physics/physics.h"

#include "physics/character.h"
#include "rays/touch.h"
#include "scene/instances/loose_index.h"

static const float step_seconds = 1.0f / DIO_STEPS_PER_SECOND;

/* The steps run a little ahead of the scene's time, and the nodes are shown part of the way through
 * the last one. So motion is smooth at any frame rate, and never late. */
struct dio_physics {
    dio_scene *scene;
    const dio_controls *controls;
    const dio_input *input;
    dio_dvec3 origin; /* the scene's, when the bodies were last measured from it */
    int64_t steps;
    double shown_time;
    bool is_deferred;  /* the balls' nodes have yet to be shown at that time */
    float paused_lead; /* the share of a step by which the walker is ahead, while the time stands still */
    int quiet_steps;   /* since anything moved */
    bool has_gravity;
    vec3s gravity;

    dio_character character;
    dio_balls balls;
    DIO_ARRAY(uint32_t) ball_by_node; /* for a node's index, one more than its place among the balls */
    uint64_t balls_made, balls_woken;
    dio_triggers triggers;
    dio_body_paths paths;
    dio_body_events events;
    dio_movers movers;
    dio_movers ahead;      /* the moves of the last `update` */
    uint64_t stamp;        /* the latest of any obstacle, before that */
    bool has_added_drifts; /* since the last advance */
};

dio_physics *dio_physics_create(dio_scene *scene, const dio_controls *controls, const dio_input *input) {
    dio_physics *physics = DIO_NEW(dio_physics, 1);
    *physics = (dio_physics){.scene = scene, .controls = controls, .input = input};
    return physics;
}

void dio_physics_destroy(dio_physics *physics) {
    if (!physics)
        return;
    dio_balls_free(&physics->balls);
    dio_triggers_free(&physics->triggers);
    dio_movers_free(&physics->movers);
    dio_movers_free(&physics->ahead);
    DIO_FREE(physics->ball_by_node);
    DIO_FREE(physics->paths);
    DIO_FREE(physics->events);

    free(physics);
}

vec3s dio_physics_gravity(dio_physics *physics) {
    if (physics->has_gravity)
        return physics->gravity;
    float unit = dio_scene_map_unit(physics->scene);
    return dio_vec3(0, unit > 0 ? -800 * unit : -9.81f, 0);
}

void dio_physics_set_gravity(dio_physics *physics, vec3s gravity) {
    physics->gravity = gravity;
    physics->has_gravity = true;
    physics->quiet_steps = 0;
}

/* Has the scene bring its origin to the camera, and measures the bodies from there. */
static void follow_origin(dio_physics *physics) {
    if (dio_physics_is_walking(physics))
        dio_scene_update_origin(physics->scene);
    dio_dvec3 shift = dio_dvec3_sub(physics->origin, dio_scene_origin(physics->scene));
    if (dio_dvec3_equals(shift, DIO_DVEC3_ZERO))
        return;
    physics->origin = dio_scene_origin(physics->scene);
    DIO_EACH (body, physics->balls.bodies) {
        body->position = dio_dvec3_add(body->position, shift);
        body->previous_position = dio_dvec3_add(body->previous_position, shift);
    }
    physics->balls.pairs_stale = true;
    dio_character_shift(&physics->character, dio_narrow(shift));
    dio_movers_shift(&physics->movers, dio_narrow(shift));
}

/* The walker */

bool dio_physics_is_walking(const dio_physics *physics) {
    return physics->controls && physics->controls->mode == DIO_CONTROL_WALK;
}

static void read_camera(dio_physics *physics) {
    follow_origin(physics);
    dio_node camera = dio_physics_is_walking(physics) ? dio_scene_camera(physics->scene) : DIO_NO_NODE;
    if (dio_character_follow(&physics->character, physics->scene, camera))
        physics->quiet_steps = 0;
}

dio_walker *dio_physics_walker(dio_physics *physics) {
    read_camera(physics);
    dio_character_choose_gait(&physics->character, physics->scene);
    return &physics->character.walker;
}

dio_stride *dio_physics_stride(dio_physics *physics) {
    physics->quiet_steps = 0;
    return &physics->character.ordered;
}

void dio_physics_steer(dio_physics *physics, float seconds) {
    read_camera(physics);
    if (dio_physics_is_walking(physics))
        dio_character_steer(&physics->character, physics->scene, physics->input, seconds);
}

/* Balls */

static dio_body *body_of(const dio_physics *physics, dio_node node) {
    uint32_t number = node.index < physics->ball_by_node.count ? physics->ball_by_node.items[node.index] : 0;
    dio_body *body = number ? &physics->balls.bodies.items[number - 1] : NULL;
    return body && dio_node_equals(body->node, node) ? body : NULL;
}

const dio_ball *dio_physics_ball(const dio_physics *physics, dio_node node) {
    const dio_body *body = body_of(physics, node);
    return body ? &body->ball : NULL;
}

static void place_body(dio_physics *physics, dio_body *body) {
    body->shown_at = dio_node_world_place(physics->scene, body->node);
    body->position = body->previous_position = dio_dvec3_sub(body->shown_at, physics->origin);
    body->orientation = dio_node_world_orientation(physics->scene, body->node);
    physics->balls.may_be_crowded = true;
    physics->quiet_steps = 0;
}

void dio_physics_set_ball(dio_physics *physics, dio_node node, const dio_ball *ball) {
    dio_balls *balls = &physics->balls;
    physics->quiet_steps = 0;
    dio_body *body = body_of(physics, node);
    if (body) {
        body->ball = *ball;
        return;
    }
    DIO_PUSH(balls->bodies, (dio_body){.ball = *ball, .node = node, .serial = ++physics->balls_made});
    place_body(physics, &DIO_LAST(balls->bodies));
    while (physics->ball_by_node.count <= node.index)
        DIO_PUSH(physics->ball_by_node, 0);
    physics->ball_by_node.items[node.index] = (uint32_t)balls->bodies.count;
    balls->pairs_stale = true;
}

void dio_physics_remove_ball(dio_physics *physics, dio_node node) {
    dio_body *body = body_of(physics, node);
    if (body) {
        body->node = DIO_NO_NODE;
        physics->ball_by_node.items[node.index] = 0;
    }
}

/* Follows the nodes that a script has moved, and drops the balls that have ended. */
static void read_balls(dio_physics *physics) {
    dio_balls *balls = &physics->balls;
    size_t kept = 0;
    DIO_EACH (body, balls->bodies) {
        if (dio_node_is_none(body->node) || !dio_node_exists(physics->scene, body->node)) {
            dio_physics_remove_ball(physics, body->node);
            balls->pairs_stale = true;
            physics->quiet_steps = 0;
            continue;
        }
        if (!dio_dvec3_equals(dio_node_world_place(physics->scene, body->node), body->shown_at))
            place_body(physics, body);
        if (body != &balls->bodies.items[kept])
            balls->bodies.items[kept] = *body;
        physics->ball_by_node.items[body->node.index] = (uint32_t)++kept;
    }
    balls->bodies.count = kept;
}

/* Triggers */

void dio_physics_set_trigger(dio_physics *physics, const dio_trigger *trigger) {
    dio_triggers_set(&physics->triggers, trigger);
    physics->quiet_steps = 0;
}

void dio_physics_remove_trigger(dio_physics *physics, dio_node node) {
    dio_triggers_remove(&physics->triggers, node);
}

static void step_triggers(dio_physics *physics) {
    const dio_character *character = &physics->character;
    dio_body_path camera = {.node = dio_scene_camera(physics->scene)};
    if (dio_node_is_none(character->camera)) {
        camera.sweep.from = dio_node_world_position(physics->scene, camera.node);
    } else {
        vec3s path = glms_vec3_sub(dio_walker_eye(&character->walker), character->previous_eye);
        camera.sweep = (dio_sweep){dio_walker_collider(&character->walker),
                                   glms_vec3_sub(dio_walker_centre(&character->walker), path), .path = path};
    }
    physics->paths.count = 0;
    DIO_PUSH(physics->paths, camera);
    DIO_EACH (body, physics->balls.bodies) {
        dio_sweep sweep = dio_sweep_from(body->previous_position);
        sweep.collider.radius = body->ball.radius;
        sweep.path = dio_offset_from(body->previous_position, body->position);
        DIO_PUSH(physics->paths, (dio_body_path){body->serial, body->node, sweep});
    }
    dio_triggers_step(&physics->triggers, &physics->paths, &physics->events);
}

/* Stepping */

/* Bodies meet one another as spheres and boxes, not as whatever they show or carry. */
static bool belongs_to_a_body(const void *context, dio_node node) {
    const dio_physics *physics = context;
    for (; !dio_node_is_none(node); node = dio_node_parent(physics->scene, node))
        if (body_of(physics, node) || dio_node_equals(node, physics->character.camera))
            return true;
    return false;
}

static dio_obstacles obstacles_of(dio_physics *physics) {
    dio_obstacles obstacles = dio_obstacles_of(physics->scene);
    obstacles.ignores = belongs_to_a_body;
    obstacles.context = physics;
    return obstacles;
}

/* Takes the obstacles as they now stand, and lets those that have moved push the bodies before them. */
static dio_obstacles meet_obstacles(dio_physics *physics, double time) {
    /* Bodies are left out of the loose instances once a step, but out of the still ones once a query. */
    DIO_EACH (body, physics->balls.bodies)
        if (body->serial > physics->balls_woken)
            dio_node_wake(physics->scene, body->node);
    physics->balls_woken = physics->balls_made;
    dio_obstacles obstacles = obstacles_of(physics);
    dio_movers_update(&physics->movers, &obstacles, time, physics->balls.bodies.count);
    dio_balls_yield(&physics->balls, &physics->movers, &obstacles);
    if (!dio_node_is_none(physics->character.camera))
        dio_walker_yield(&physics->character.walker, &physics->movers, &obstacles);
    return obstacles;
}

static bool anything_moved(const dio_physics *physics) {
    const dio_character *character = &physics->character;
    bool moved = !dio_node_is_none(character->camera) &&
                 !glms_vec3_eqv(character->previous_eye, dio_walker_eye(&character->walker));
    DIO_EACH (body, physics->balls.bodies)
        moved |= glms_vec3_norm(dio_offset_from(body->previous_position, body->position)) >
                 1e-4f * body->ball.radius;
    return moved;
}

static void step(dio_physics *physics, const dio_obstacles *obstacles) {
    const dio_character *character = &physics->character;
    dio_ball_step ball_step = {.obstacles = obstacles,
                               .movers = &physics->movers,
                               .gravity = dio_physics_gravity(physics),
                               .start = (double)physics->steps / DIO_STEPS_PER_SECOND,
                               .seconds = step_seconds,
                               .events = &physics->events};
    if (!dio_node_is_none(character->camera)) {
        dio_character_step(&physics->character, physics->scene, *obstacles, -ball_step.gravity.y,
                           step_seconds);
        dio_box box = dio_box_around(dio_walker_centre(&character->walker),
                                     dio_walker_collider(&character->walker).reach);
        ball_step.walker = (dio_kinematic_box){character->camera, box, character->walker.velocity};
    }
    dio_balls_step(&physics->balls, &ball_step);
    if (physics->triggers.states.count > 0)
        step_triggers(physics);
    physics->quiet_steps =
        anything_moved(physics) ? 0 : DIO_MIN(physics->quiet_steps + 1, DIO_STEPS_PER_SECOND);
    physics->steps++;
}

/* Returns the node's place in the world, as it then reads back. */
static dio_dvec3 place_between(dio_physics *physics, dio_node node, dio_dvec3 from, dio_dvec3 to,
                               float share) {
    dio_dvec3 place = dio_offset_by(from, glms_vec3_scale(dio_offset_from(from, to), share));
    place = dio_dvec3_stored(dio_dvec3_add(physics->origin, place));
    if (!dio_dvec3_equals(place, dio_node_world_place(physics->scene, node)))
        dio_node_set_world_place(physics->scene, node, place);
    return dio_node_world_place(physics->scene, node);
}

static void place_camera(dio_physics *physics, float share) {
    dio_character *character = &physics->character;
    character->shown_at = place_between(physics, character->camera, dio_widen(character->previous_eye),
                                        dio_widen(dio_walker_eye(&character->walker)), share);
}

static void write_ball(dio_physics *physics, dio_body *body, float share) {
    if (glms_vec3_norm2(body->ball.spin) > 0)
        dio_node_set_world_orientation(physics->scene, body->node, body->orientation);
    body->shown_at = place_between(physics, body->node, body->previous_position, body->position, share);
    body->shown_time = physics->shown_time;
}

/* How far the time shown is through the last step. */
static float shown_share(const dio_physics *physics) {
    return (float)DIO_CLAMP(physics->shown_time * DIO_STEPS_PER_SECOND - (double)physics->steps + 1, 0, 1);
}

static void write_nodes(dio_physics *physics, float share) {
    if (!dio_node_is_none(physics->character.camera))
        place_camera(physics, share);
    DIO_EACH (body, physics->balls.bodies)
        write_ball(physics, body, share);
    physics->is_deferred = physics->has_added_drifts = false;
}

static bool has_bodies(const dio_physics *physics) {
    return dio_physics_is_walking(physics) || physics->balls.bodies.count > 0;
}

static int64_t steps_to_reach(double time) {
    return (int64_t)fmin(ceil(time * DIO_STEPS_PER_SECOND - 1e-4), 1e18);
}

bool dio_physics_next_step(const dio_physics *physics, double time, double *start) {
    *start = (double)physics->steps / DIO_STEPS_PER_SECOND;
    return has_bodies(physics) && physics->steps < steps_to_reach(time);
}

bool dio_physics_defer(dio_physics *physics, double time) {
    enum { FEW = 16 };
    if (physics->balls.bodies.count + physics->triggers.states.count < FEW || physics->events.count > 0 ||
        physics->steps < steps_to_reach(time))
        return false;
    if (time != physics->shown_time) {
        physics->shown_time = time;
        physics->is_deferred = true;
        read_camera(physics);
        if (!dio_node_is_none(physics->character.camera))
            place_camera(physics, shown_share(physics));
    }
    return true;
}

bool dio_physics_is_deferred(const dio_physics *physics) {
    return physics->is_deferred;
}

static bool show_ball(dio_physics *physics, dio_body *body) {
    if (!body || body->shown_time == physics->shown_time || !dio_node_exists(physics->scene, body->node))
        return false;
    if (!dio_dvec3_equals(dio_node_world_place(physics->scene, body->node), body->shown_at))
        place_body(physics, body);
    write_ball(physics, body, shown_share(physics));
    return true;
}

bool dio_physics_show(dio_physics *physics, dio_node node) {
    bool any = false;
    for (; physics->is_deferred && !dio_node_is_none(node); node = dio_node_parent(physics->scene, node))
        any |= show_ball(physics, body_of(physics, node));
    return any;
}

void dio_physics_add_drifts(dio_physics *physics) {
    if (!physics->is_deferred || physics->has_added_drifts)
        return;
    physics->has_added_drifts = true;
    DIO_EACH (body, physics->balls.bodies) {
        if (dio_node_is_none(body->node) || !dio_node_exists(physics->scene, body->node))
            continue;
        float distance = glms_vec3_norm(dio_offset_from(body->previous_position, body->position));
        dio_node_add_drift(physics->scene, body->node,
                           distance * dio_node_stretch(physics->scene, body->node), true);
    }
}

void dio_physics_show_all(dio_physics *physics) {
    for (size_t i = 0; physics->is_deferred && i < physics->balls.bodies.count; i++)
        show_ball(physics, &physics->balls.bodies.items[i]);
    physics->is_deferred = false;
}

bool dio_physics_advance(dio_physics *physics, double time, double posed_at) {
    int64_t last = steps_to_reach(time);
    bool interrupted = physics->events.count > 0;
    physics->events.count = 0;
    if (time == physics->shown_time && !interrupted && !physics->is_deferred)
        return false;
    physics->shown_time = time;
    read_camera(physics);
    read_balls(physics);
    dio_triggers_place(&physics->triggers, physics->scene);

    if (!has_bodies(physics)) /* only the camera can set a trigger off, and it stays put between steps */
        physics->steps = DIO_MAX(physics->steps, last - 1);
    dio_obstacles obstacles = {0};
    for (int64_t first = physics->steps; physics->steps < last && physics->events.count == 0;) {
        double start = (double)physics->steps / DIO_STEPS_PER_SECOND;
        /* A step after a clip's end, its last move has yet to be met. */
        if (has_bodies(physics) && dio_scene_plays_clips(physics->scene, start - step_seconds)) {
            dio_scene_pose_at(physics->scene, start);
            obstacles = meet_obstacles(physics, start);
        } else if (has_bodies(physics) && physics->steps == first) {
            obstacles = meet_obstacles(physics, posed_at);
        }
        step(physics, &obstacles);
    }
    dio_scene_pose_at(physics->scene, dio_scene_time(physics->scene));
    interrupted = physics->events.count > 0;
    write_nodes(physics, interrupted ? 1 : shown_share(physics));
    return interrupted;
}

void dio_physics_begin_update(dio_physics *physics) {
    if (!has_bodies(physics))
        return;
    dio_layout layout = obstacles_of(physics).layout;
    for (size_t i = 0; i < layout.loose_count; i++)
        physics->stamp = DIO_MAX(physics->stamp, layout.instances[layout.loose[i]].stamp);
}

void dio_physics_end_update(dio_physics *physics) {
    if (!has_bodies(physics))
        return;
    follow_origin(physics);
    dio_obstacles obstacles = obstacles_of(physics);
    dio_movers_note_update(&physics->movers, &obstacles, dio_scene_time(physics->scene), physics->stamp,
                           &physics->ahead, physics->balls.bodies.count);
    for (size_t i = 0; physics->ahead.moves.count && i < physics->balls.bodies.count; i++) {
        dio_body *body = &physics->balls.bodies.items[i];
        if (dio_node_is_none(body->node) || !dio_node_exists(physics->scene, body->node) ||
            !dio_dvec3_equals(dio_node_world_place(physics->scene, body->node), body->shown_at))
            continue; /* `update` has removed it, or put it elsewhere */
        dio_dvec3 shown = dio_dvec3_sub(body->shown_at, physics->origin);
        dio_dvec3 pushed = dio_ball_pushed(body, shown, &physics->ahead, &obstacles);
        if (!glms_vec3_eqv(dio_narrow(pushed), dio_narrow(shown)))
            body->shown_at = place_between(physics, body->node, pushed, pushed, 0);
    }
}

void dio_physics_walk_paused(dio_physics *physics, float seconds) {
    dio_physics_steer(physics, seconds);
    dio_character *character = &physics->character;
    if (dio_node_is_none(character->camera))
        return;
    vec3s ordered = character->ordered.direction;
    character->ordered.direction = glms_vec3_zero(); /* the script is standing still too */
    dio_obstacles obstacles = obstacles_of(physics);
    float due = seconds * DIO_STEPS_PER_SECOND - physics->paused_lead, steps = fmaxf(ceilf(due), 0);
    for (int i = 0; i < (int)steps; i++)
        dio_character_step(character, physics->scene, obstacles, -dio_physics_gravity(physics).y,
                           step_seconds);
    physics->paused_lead = steps - due;
    physics->quiet_steps = 0;
    character->ordered.direction = ordered;
    place_camera(physics, 1 - physics->paused_lead);
}

bool dio_physics_is_at_rest(const dio_physics *physics) {
    return !has_bodies(physics) || physics->quiet_steps > DIO_STEPS_PER_SECOND / 4;
}

const dio_body_events *dio_physics_events(const dio_physics *physics) {
    return &physics->events;
}

double dio_physics_time(const dio_physics *physics) {
    return (double)(physics->steps - 1) / DIO_STEPS_PER_SECOND;
}
