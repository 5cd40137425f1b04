/* Straight moves and turns. They are what scripts start by the thousand, so a frame poses them all in one
 * call, without visiting the closures and coroutines of their tasks. */
#include "script/host/host.h"

typedef struct glide {
    dio_node node;
    bool turns;    /* it changes the rotation, not the position */
    bool adds;     /* it keeps what others add meanwhile, so that such moves sum */
    bool over;     /* its task has finished with it */
    vec3s written; /* its last value, to tell what others have added */
    double from[3], to[3];
    double start, duration;
} glide;

static const dio_lua_class glide_class = {.name = "Glide"};

static void place(lua_State *L, glide *move, double progress) {
    dio_scene *scene = dio_lua_scene(L);
    vec3s found =
        move->adds ? (move->turns ? dio_node_rotation : dio_node_position)(scene, move->node) : move->written;
    for (int i = 0; i < 3; i++) {
        double added = (double)found.raw[i] - move->written.raw[i];
        move->from[i] += added;
        move->to[i] += added;
        double value = progress == 1 ? move->to[i] : move->from[i] + (move->to[i] - move->from[i]) * progress;
        move->written.raw[i] = (float)DIO_CLAMP(value, -FLT_MAX, FLT_MAX);
    }
    (move->turns ? dio_node_set_rotation : dio_node_set_position)(scene, move->node, move->written);
}

/* core.glide(node, turns, from, to, adds) */
static int create(lua_State *L) {
    glide move = {.node = dio_lua_check_node(L, 1),
                  .turns = lua_toboolean(L, 2),
                  .adds = lua_toboolean(L, 5),
                  .written = dio_lua_check_vec3(L, 3, "the start")};
    vec3s to = dio_lua_check_vec3(L, 4, "the end of the move");
    for (int i = 0; i < 3; i++) {
        move.from[i] = move.written.raw[i];
        move.to[i] = to.raw[i];
    }
    *(glide *)dio_lua_new(L, &glide_class, sizeof move) = move;
    return 1;
}

/* core.place(glide, progress) */
static int place_one(lua_State *L) {
    place(L, dio_lua_check(L, 1, &glide_class), lua_tonumber(L, 2));
    return 0;
}

/* core.start_glide(glide, start, duration, curve), where the curve cannot fail. */
static int start(lua_State *L) {
    glide *move = dio_lua_check(L, 1, &glide_class);
    move->start = lua_tonumber(L, 2);
    move->duration = lua_tonumber(L, 3);
    lua_setiuservalue(L, 1, 1);
    return 0;
}

static int stop(lua_State *L) {
    ((glide *)dio_lua_check(L, 1, &glide_class))->over = true;
    return 0;
}

/* Of the glide on top of the stack. */
static double progress_of(lua_State *L, const glide *move) {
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

/* core.pose_glides(list) also drops from the list those that are over. */
static int pose_all(lua_State *L) {
    lua_Integer count = (lua_Integer)lua_rawlen(L, 1), kept = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_settop(L, 1);
        lua_rawgeti(L, 1, i);
        glide *move = dio_lua_check(L, 2, &glide_class);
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

void dio_lua_open_glide(lua_State *L) {
    dio_lua_extend(L, &glide_class, NULL, NULL);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"glide", create},
                                              {"place", place_one},
                                              {"start_glide", start},
                                              {"stop_glide", stop},
                                              {"pose_glides", pose_all},
                                              {0}});
}
