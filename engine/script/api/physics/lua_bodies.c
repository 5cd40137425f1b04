/* Balls, triggers and gravity, and the steps that move them between the scripts' tasks. */
#include "asset/model.h"
#include "rays/touch.h"
#include "script/api/physics/bodies.h"
#include "script/api/scene/nodes.h"
#include "script/host/limits.h"

static const dio_lua_class ball_class = {.name = "Ball"};

/* Callbacks, by dio_body_event_kind. The core has a table for each, from nodes to functions. */

static const char *const callback_names[] = {"on_enter", "on_leave", "on_hit"};

static void push_callback(lua_State *L, dio_body_event_kind kind, dio_node node) {
    dio_lua_push_core(L, callback_names[kind]);
    dio_lua_push_node(L, node);
    lua_rawget(L, -2);
    lua_remove(L, -2);
}

/* Pops the function, or nil. */
static void set_callback(lua_State *L, dio_body_event_kind kind, dio_node node) {
    if (!lua_isnil(L, -1) && !lua_isfunction(L, -1))
        dio_lua_mismatch(L, -1, callback_names[kind], "a function");
    dio_lua_push_core(L, callback_names[kind]);
    dio_lua_push_node(L, node);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

/* core.simulate(time, posed_at): the time at which something happened on the way, if anything did. */
static int simulate(lua_State *L) {
    dio_lua_stop_clock(L);
    bool has_events = dio_physics_advance(dio_lua_physics(L), lua_tonumber(L, 1), lua_tonumber(L, 2));
    dio_lua_start_clock(L);
    if (!has_events)
        return 0;
    lua_pushnumber(L, fmax(dio_physics_time(dio_lua_physics(L)), dio_lua_time(L)));
    return 1;
}

/* core.defer_bodies(time): whether that will do in place of simulating. */
static int defer_bodies(lua_State *L) {
    lua_pushboolean(L, dio_physics_defer(dio_lua_physics(L), lua_tonumber(L, 1)));
    dio_lua_context_of(L)->poses_stale |= dio_physics_is_deferred(dio_lua_physics(L));
    return 1;
}

/* core.next_step(time): when it starts and ends, if the scene should be posed for it. */
static int next_step(lua_State *L) {
    double start;
    if (!dio_physics_next_step(dio_lua_physics(L), lua_tonumber(L, 1), &start))
        return 0;
    lua_pushnumber(L, start);
    lua_pushnumber(L, start + 1.0 / DIO_STEPS_PER_SECOND);
    return 2;
}

/* core.begin_update() */
static int begin_update(lua_State *L) {
    dio_physics_begin_update(dio_lua_physics(L));
    return 0;
}

/* core.end_update() */
static int end_update(lua_State *L) {
    dio_lua_stop_clock(L);
    dio_physics_end_update(dio_lua_physics(L));
    dio_lua_start_clock(L);
    return 0;
}

/* core.deliver_contacts() */
static int deliver_contacts(lua_State *L) {
    DIO_EACH (notice, *dio_physics_events(dio_lua_physics(L))) {
        lua_settop(L, 0);
        dio_lua_push_core(L, "start_callback");
        push_callback(L, notice->kind, notice->subject);
        if (lua_isnil(L, -1))
            continue;
        dio_lua_push_node(L, notice->other);
        if (notice->kind == DIO_STRUCK) {
            lua_pushnumber(L, notice->speed);
            dio_lua_push_vec3(L, notice->normal);
        }
        lua_call(L, lua_gettop(L) - 1, 0);
    }
    return 0;
}

/* Balls */

/* A Ball is only its node: what it holds is the simulation's. */
static dio_node ball_node(lua_State *L) {
    return *(const dio_node *)dio_lua_check(L, 1, &ball_class);
}

static dio_ball check_ball(lua_State *L) {
    if (dio_lua_context_of(L)->poses_stale && dio_node_exists(dio_lua_scene(L), ball_node(L))) {
        dio_lua_push_node(L, ball_node(L));
        dio_lua_check_node(L, -1); /* brings its tweens up to date */
        lua_pop(L, 1);
    }
    const dio_ball *ball = dio_physics_ball(dio_lua_physics(L), ball_node(L));
    if (!ball || !dio_node_exists(dio_lua_scene(L), ball_node(L)))
        dio_lua_error(L, "this ball has been removed");
    return *ball;
}

static void keep_ball(lua_State *L, const dio_ball *ball) {
    dio_physics_set_ball(dio_lua_physics(L), ball_node(L), ball);
}

enum { RADIUS, MASS, BOUNCE, FRICTION, VELOCITY, SPIN };

static float *ball_number(dio_ball *ball, const dio_lua_field *field) {
    return (float *[]){&ball->radius, &ball->mass, &ball->bounce, &ball->friction}[field->which];
}

static void get_number(lua_State *L, const dio_lua_field *field) {
    dio_ball ball = check_ball(L);
    lua_pushnumber(L, *ball_number(&ball, field));
}

static void set_number(lua_State *L, const dio_lua_field *field) {
    dio_ball ball = check_ball(L);
    double low = field->which == RADIUS || field->which == MASS ? 1 / DIO_MAX_MAGNITUDE : 0;
    double high = field->which == BOUNCE ? 1 : DIO_MAX_MAGNITUDE;
    *ball_number(&ball, field) = (float)dio_lua_check_range(L, DIO_LUA_VALUE, field->name, low, high);
    keep_ball(L, &ball);
}

static void get_motion(lua_State *L, const dio_lua_field *field) {
    dio_ball ball = check_ball(L);
    vec3s motion = field->which == SPIN ? glms_vec3_scale(ball.spin, glm_deg(1)) : ball.velocity;
    dio_lua_push_field_vec3(L, motion, field->name);
}

static void set_motion(lua_State *L, const dio_lua_field *field) {
    dio_ball ball = check_ball(L);
    vec3s motion = dio_lua_check_magnitude(L, dio_lua_check_vec3(L, DIO_LUA_VALUE, field->name), field->name);
    if (field->which == SPIN)
        ball.spin = glms_vec3_scale(motion, glm_rad(1));
    else
        ball.velocity = motion;
    keep_ball(L, &ball);
}

static void get_on_hit(lua_State *L, const dio_lua_field *field) {
    push_callback(L, DIO_STRUCK, ball_node(L));
}

static void set_on_hit(lua_State *L, const dio_lua_field *field) {
    dio_ball ball = check_ball(L);
    lua_pushvalue(L, DIO_LUA_VALUE);
    set_callback(L, DIO_STRUCK, ball_node(L));
    ball.reports_hits = !lua_isnil(L, DIO_LUA_VALUE);
    keep_ball(L, &ball);
}

static void get_node(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_node(L, ball_node(L));
}

/* ball:impulse(momentum) */
static int impulse(lua_State *L) {
    dio_ball ball = check_ball(L);
    vec3s change = glms_vec3_divs(dio_lua_check_vec3(L, 2, "the impulse"), ball.mass);
    ball.velocity = dio_lua_check_magnitude(L, glms_vec3_add(ball.velocity, change), "the velocity");
    keep_ball(L, &ball);
    return 0;
}

static int remove_ball(lua_State *L) {
    dio_physics_remove_ball(dio_lua_physics(L), ball_node(L));
    return 0;
}

static void push_ball(lua_State *L, dio_node node) {
    if (dio_physics_ball(dio_lua_physics(L), node))
        *(dio_node *)dio_lua_new(L, &ball_class, sizeof node) = node;
    else
        lua_pushnil(L);
}

static void get_ball(lua_State *L, const dio_lua_field *field) {
    push_ball(L, dio_lua_check_node(L, 1));
}

/* The model's bounds in the node's own space, or a unit cube if it has none. */
static dio_box own_box(lua_State *L, dio_node node) {
    const dio_model *model = dio_node_model(dio_lua_scene(L), node);
    bool has_bounds = model && !dio_box_is_empty(model->bounds);
    return has_bounds ? model->bounds : dio_box_around(glms_vec3_zero(), glms_vec3_broadcast(0.5f));
}

/* node:add_ball([fields]) */
static int add_ball(lua_State *L) {
    dio_node node = dio_lua_check_node(L, 1);
    lua_settop(L, 2);
    vec3s scale = glms_decompose_scalev(dio_node_world(dio_lua_scene(L), node));
    float radius = glms_vec3_max(glms_vec3_mul(dio_box_reach(own_box(L, node)), scale));
    dio_ball ball = {.radius = (float)DIO_CLAMP(radius, 1 / DIO_MAX_MAGNITUDE, DIO_MAX_MAGNITUDE),
                     .mass = 1,
                     .bounce = 0.5f,
                     .friction = 0.5f};
    dio_physics_set_ball(dio_lua_physics(L), node, &ball);
    push_ball(L, node);
    dio_lua_assign(L, -1, 2);
    return 1;
}

/* Triggers */

void dio_lua_set_trigger(lua_State *L, const dio_trigger *trigger, int handlers) {
    for (dio_body_event_kind kind = DIO_ENTERED; kind <= DIO_LEFT; kind++) {
        if (!dio_lua_option(L, handlers, callback_names[kind]))
            lua_pushnil(L);
        set_callback(L, kind, trigger->node);
    }
    dio_physics_set_trigger(dio_lua_physics(L), trigger);
}

/* node:add_trigger(options) */
static int add_trigger(lua_State *L) {
    dio_node node = dio_lua_check_node(L, 1);
    lua_settop(L, 2);
    dio_lua_check_options(L, 2, (const char *const[]){"radius", "size", "on_enter", "on_leave", NULL});
    dio_collider shape = dio_lua_check_collider(L, 2);
    dio_trigger trigger = {.node = node, .is_round = shape.radius > 0};
    trigger.box = dio_box_around(glms_vec3_zero(), dio_collider_reach(shape));
    if (glms_vec3_max(trigger.box.max) == 0) {
        const dio_model *model = dio_node_model(dio_lua_scene(L), node);
        trigger.box = own_box(L, node);
        trigger.origin = model ? model->origin : DIO_DVEC3_ZERO;
        dio_node_set_solid(dio_lua_scene(L), node, false); /* or nothing could get in */
    }
    dio_lua_set_trigger(L, &trigger, 2);
    return 0;
}

static int remove_trigger(lua_State *L) {
    dio_physics_remove_trigger(dio_lua_physics(L), dio_lua_check_node(L, 1));
    return 0;
}

static void get_gravity(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_field_vec3(L, dio_physics_gravity(dio_lua_physics(L)), field->name);
}

static void set_gravity(lua_State *L, const dio_lua_field *field) {
    vec3s gravity = dio_lua_check_vec3(L, DIO_LUA_VALUE, field->name);
    dio_physics_set_gravity(dio_lua_physics(L), dio_lua_check_magnitude(L, gravity, field->name));
}

void dio_lua_open_bodies(lua_State *L) {
    static const dio_lua_field ball_fields[] = {{"radius", get_number, set_number, RADIUS},
                                                {"mass", get_number, set_number, MASS},
                                                {"bounce", get_number, set_number, BOUNCE},
                                                {"friction", get_number, set_number, FRICTION},
                                                {"velocity", get_motion, set_motion, VELOCITY},
                                                {"spin", get_motion, set_motion, SPIN},
                                                {"on_hit", get_on_hit, set_on_hit, 0},
                                                {"node", get_node, NULL, 0},
                                                {0}};
    static const dio_lua_field node_fields[] = {{"ball", get_ball, NULL, 0}, {0}};
    static const dio_lua_field scene_fields[] = {{"gravity", get_gravity, set_gravity, 0}, {0}};
    static const luaL_Reg node_methods[] = {
        {"add_ball", add_ball}, {"add_trigger", add_trigger}, {"remove_trigger", remove_trigger}, {0}};
    dio_lua_extend(L, &ball_class, (const luaL_Reg[]){{"impulse", impulse}, {"remove", remove_ball}, {0}},
                   ball_fields);
    dio_lua_extend(L, &dio_lua_node_class, node_methods, node_fields);
    dio_lua_extend(L, &dio_lua_scene_class, NULL, scene_fields);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"simulate", simulate},
                                              {"next_step", next_step},
                                              {"begin_update", begin_update},
                                              {"end_update", end_update},
                                              {"defer_bodies", defer_bodies},
                                              {"deliver_contacts", deliver_contacts},
                                              {0}});
}
