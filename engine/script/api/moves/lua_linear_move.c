/* Straight moves and turns. They are what scripts start by the thousand, so a frame poses them all in one
 * call, without visiting the closures and coroutines of their tasks. */
#include "script/api/scene/nodes.h"

typedef struct linear_move {
    dio_node node;
    bool turns;        /* it changes the rotation, not the position */
    bool adds;         /* it keeps what others add meanwhile, so that such moves sum */
    bool over;         /* its task has finished with it */
    dio_dvec3 written; /* its last value, to tell what others have added */
    double from[3], to[3];
    double start, duration;
} linear_move;

static const dio_lua_class move_class = {.name = "LinearMove"};

static dio_dvec3 as_stored(const linear_move *move, dio_dvec3 value) {
    return move->turns ? dio_dvec3_rounded(value) : dio_dvec3_stored(value);
}

static void place(lua_State *L, linear_move *move, double progress) {
    dio_scene *scene = dio_lua_scene(L);
    dio_dvec3 found = move->written;
    if (move->adds)
        found =
            move->turns ? dio_widen(dio_node_rotation(scene, move->node)) : dio_node_place(scene, move->node);
    for (int i = 0; i < 3; i++) {
        double added = found.raw[i] - move->written.raw[i];
        move->from[i] += added;
        move->to[i] += added;
        double value = progress == 1 ? move->to[i] : move->from[i] + (move->to[i] - move->from[i]) * progress;
        move->written.raw[i] = DIO_CLAMP(value, -FLT_MAX, FLT_MAX);
    }
    move->written = as_stored(move, move->written);
    if (move->turns)
        dio_node_set_rotation(scene, move->node, dio_narrow(move->written));
    else
        dio_node_set_place(scene, move->node, move->written);
}

/* core.linear_move(node, turns, from, to, adds) */
static int create(lua_State *L) {
    linear_move move = {
        .node = dio_lua_check_node(L, 1), .turns = lua_toboolean(L, 2), .adds = lua_toboolean(L, 5)};
    move.written = as_stored(&move, dio_lua_check_place(L, 3, "the start"));
    dio_dvec3 to = as_stored(&move, dio_lua_check_place(L, 4, "the end of the move"));
    for (int i = 0; i < 3; i++) {
        move.from[i] = move.written.raw[i];
        move.to[i] = to.raw[i];
    }
    *(linear_move *)dio_lua_new(L, &move_class, sizeof move) = move;
    return 1;
}

/* core.place(move, progress) */
static int place_one(lua_State *L) {
    place(L, dio_lua_check(L, 1, &move_class), lua_tonumber(L, 2));
    return 0;
}

/* core.start_linear(move, start, duration, curve), where the curve cannot fail. */
static int start(lua_State *L) {
    linear_move *move = dio_lua_check(L, 1, &move_class);
    move->start = lua_tonumber(L, 2);
    move->duration = lua_tonumber(L, 3);
    lua_setiuservalue(L, 1, 1);
    return 0;
}

static int stop(lua_State *L) {
    ((linear_move *)dio_lua_check(L, 1, &move_class))->over = true;
    return 0;
}

/* Of the move on top of the stack. */
static double progress_of(lua_State *L, const linear_move *move) {
    double elapsed = DIO_MAX(dio_lua_time(L) - move->start, 0);
    if (elapsed >= move->duration)
        return 1;
    lua_getiuservalue(L, -1, 1);
    lua_pushnumber(L, elapsed / move->duration);
    lua_call(L, 1, 1);
    double progress = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return progress;
}

/* core.pose_linear_moves(list) also drops from the list those that are over. */
static int pose_all(lua_State *L) {
    lua_Integer count = (lua_Integer)lua_rawlen(L, 1), kept = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_settop(L, 1);
        lua_rawgeti(L, 1, i);
        linear_move *move = dio_lua_check(L, 2, &move_class);
        if (move->over)
            continue;
        place(L, move, progress_of(L, move));
        if (++kept < i)
            lua_rawseti(L, 1, kept);
    }
    while (count > kept) {
        lua_pushnil(L);
        lua_rawseti(L, 1, count--);
    }
    return 0;
}

void dio_lua_open_linear_move(lua_State *L) {
    dio_lua_extend(L, &move_class, NULL, NULL);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"linear_move", create},
                                              {"place", place_one},
                                              {"start_linear", start},
                                              {"stop_linear", stop},
                                              {"pose_linear_moves", pose_all},
                                              {0}});
}
