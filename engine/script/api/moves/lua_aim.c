/* Keeps a moving node looking the way it should, with no jump at the start and no flip over a pole.
 *
 * The view is carried along in fixed steps, and rolled back upright at a limited rate. Away from the
 * poles that limit is never reached, so the view is simply upright. Angles are in degrees. */
#include "scene/rotation.h"
#include "script/api/scene/nodes.h"
#include "script/api/values/triple.h"

#define STEP (1.0 / 60)

enum {
    ROLL_RATE = 120,     /* a second */
    ROLL_PER_SWING = 3,  /* enough to stay upright while circling with the view 70 degrees down */
    NEARLY_UPRIGHT = 20, /* past this a pole has been crossed, and the view rights itself slowly */
};

enum { X, Y, Z };

/* The upvalues of `aim`. */
enum { NODE = 1, DIRECTION_AT, CURVE, STATE };

static const triple up = {{0, 1, 0}};

typedef struct view {
    triple forward, up;
} view;

typedef struct aim_state {
    view at_step;
    double steps, blend, swing_rate, roll_rate;
    /* What separates the first view from the one wanted then. It is made up as a head turns, about the
     * vertical and then up or down, so that the horizon stays level. */
    double yaw, pitch;
    triple right;
} aim_state;

static double angle_of(double y, double x) {
    return atan2(y, x) * 180 / M_PI;
}

/* About forward; 0 when looking along the vertical. */
static double roll_to_upright(view v) {
    return fabs(v.forward.at[Y]) > 1 - 1e-8 ? 0 : angle_of(cross(v.forward, v.up).at[Y], v.up.at[Y]);
}

/* `wanted` is the new forward, or zero. The swing earns some roll besides `most_roll`. */
static view follow(view v, triple wanted, double most_swing, double most_roll) {
    double swing = length(wanted) > 0 ? fmin(degrees_between(v.forward, wanted), most_swing) : 0;
    if (swing > 1e-9) {
        triple axis = cross(v.forward, wanted);
        if (swing > 1e-3 && length(axis) < 1e-6) /* an about-turn */
            axis = v.up;
        v = (view){rotated(v.forward, axis, swing), rotated(v.up, axis, swing)};
    }
    double roll = roll_to_upright(v);
    if (fabs(roll) < NEARLY_UPRIGHT)
        most_roll += ROLL_PER_SWING * swing;
    return (view){v.forward, rotated(v.up, v.forward, DIO_CLAMP(roll, -most_roll, most_roll))};
}

static double level_length(triple a) {
    return hypot(a.at[X], a.at[Z]);
}

/* Along the vertical, it is the one that up implies. */
static double heading_of(view v) {
    triple along = level_length(v.forward) > 1e-4 ? v.forward : mix(v.up, -v.forward.at[Y], up, 0);
    return angle_of(-along.at[X], -along.at[Z]);
}

static double elevation_of(triple forward) {
    return angle_of(forward.at[Y], level_length(forward));
}

static void call(lua_State *L, int function, double argument) {
    lua_pushvalue(L, function);
    lua_pushnumber(L, argument);
    lua_call(L, 1, 1);
}

/* Unit, or zero where there is none. */
static triple direction_at(lua_State *L, int function, double elapsed) {
    call(L, function, elapsed);
    triple direction = dio_lua_check_triple(L, -1);
    lua_pop(L, 1);
    return length(direction) > 1e-6 ? unit(direction) : (triple){0};
}

static view view_at(lua_State *L, const aim_state *state, double elapsed, double seconds) {
    triple wanted = direction_at(L, lua_upvalueindex(DIRECTION_AT), elapsed);
    if (elapsed < state->blend) {
        call(L, lua_upvalueindex(CURVE), elapsed / state->blend);
        double share = 1 - lua_tonumber(L, -1);
        lua_pop(L, 1);
        wanted = rotated(rotated(wanted, state->right, state->pitch * share), up, state->yaw * share);
    }
    return follow(state->at_step, wanted, state->swing_rate * seconds + 0.01, state->roll_rate * seconds);
}

static vec3s narrowed(triple a) {
    return dio_vec3((float)a.at[X], (float)a.at[Y], (float)a.at[Z]);
}

static triple axis_of(versors orientation, vec3s axis) {
    axis = glms_quat_rotatev(orientation, axis);
    return unit((triple){{axis.x, axis.y, axis.z}});
}

/* aim(elapsed) */
static int aim(lua_State *L) {
    aim_state *state = lua_touserdata(L, lua_upvalueindex(STATE));
    double elapsed = lua_tonumber(L, 1);
    while ((state->steps + 1) * STEP <= elapsed)
        state->at_step = view_at(L, state, ++state->steps * STEP, STEP);
    view v = view_at(L, state, elapsed, elapsed - state->steps * STEP);
    lua_copy(L, lua_upvalueindex(NODE), 1);
    dio_node_set_world_orientation(dio_lua_scene(L), dio_lua_check_node(L, 1),
                                   dio_rotation_looking(narrowed(v.forward), narrowed(v.up)));
    return 0;
}

/* core.aim(node, direction_at, curve, blend, swing_rate) returns aim. direction_at(elapsed) is in the world.
 * The present view gives way to it along the curve in `blend` seconds, and never turns faster than the rate.
 */
static int create(lua_State *L) {
    versors orientation = dio_node_world_orientation(dio_lua_scene(L), dio_lua_check_node(L, NODE));
    view now = {axis_of(orientation, DIO_FORWARD), axis_of(orientation, DIO_UP)};
    aim_state state = {.at_step = now,
                       .blend = lua_tonumber(L, 4),
                       .swing_rate = lua_tonumber(L, 5),
                       .roll_rate = ROLL_RATE,
                       .right = {{1, 0, 0}}};
    triple first = direction_at(L, DIRECTION_AT, 0);
    if (length(first) > 0) {
        double heading = heading_of((view){first, now.up}), turn = heading_of(now) - heading;
        state.yaw = turn - 360 * floor((turn + 180) / 360);
        state.pitch = elevation_of(now.forward) - elevation_of(first);
        state.right = rotated(state.right, up, heading);
    }
    if (state.blend > 0) {
        state.swing_rate = fmax(state.swing_rate, 720 / state.blend);
        state.roll_rate += fabs(roll_to_upright(now)) / state.blend;
    } else {
        state.at_step = follow(now, first, 180, 180);
    }
    lua_settop(L, CURVE);
    *(aim_state *)lua_newuserdatauv(L, sizeof state, 0) = state;
    lua_pushcclosure(L, aim, STATE);
    return 1;
}

void dio_lua_open_aim(lua_State *L) {
    dio_lua_extend_core(L, (const luaL_Reg[]){{"aim", create}, {0}});
}
