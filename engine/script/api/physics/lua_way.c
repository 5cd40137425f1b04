/* The search behind node:walk_to. builtin/walks.lua makes a move of what it finds. */
#include "physics/way.h"
#include "script/api/physics/bodies.h"
#include "script/host/limits.h"

typedef struct exclusion {
    dio_physics *physics;
    const dio_scene *scene;
    const dio_node *tops;
    size_t count;
} exclusion;

static bool is_excluded(const void *context, dio_node node) {
    const exclusion *excluded = context;
    for (; !dio_node_is_none(node); node = dio_node_parent(excluded->scene, node)) {
        if (dio_physics_ball(excluded->physics, node))
            return true;
        for (size_t i = 0; i < excluded->count; i++)
            if (dio_node_equals(node, excluded->tops[i]))
                return true;
    }
    return false;
}

static exclusion check_exclusion(lua_State *L, int list) {
    size_t count = lua_rawlen(L, list);
    dio_node *tops = lua_newuserdatauv(L, count * sizeof *tops, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        tops[i] = dio_lua_check_node(L, lua_gettop(L));
        lua_pop(L, 1);
    }
    return (exclusion){dio_lua_physics(L), dio_lua_scene(L), tops, count};
}

static const dio_lua_class way_class;

static int free_way(lua_State *L) {
    dio_way *way = dio_lua_check(L, 1, &way_class);
    DIO_FREE(*way);
    return 0;
}

/* Owns the places, so that no error can leak them. */
static const dio_lua_class way_class = {.name = "Way",
                                        .metamethods = (const luaL_Reg[]){{"__gc", free_way}, {0}}};

static void push_places(lua_State *L, const dio_way *way) {
    lua_createtable(L, (int)way->count, 0);
    for (size_t i = 0; i < way->count; i++) {
        dio_lua_push_offset(L, way->items[i], NULL);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* core.find_way(node, height, goal, ignored), for a node that is usually this high above the floor. Returns
 * the places for its feet, whether they reach the goal, the goal's middle, and whether they end before it so
 * as to see it. Returns nothing if the node has nowhere to stand. */
static int find_way(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_lua_pose_all(L);
    dio_lua_update_origin(L);
    exclusion excluded = check_exclusion(L, 4);
    dio_terrain terrain = {.gait = dio_physics_walker(excluded.physics)->gait,
                           .has_liquids = !dio_node_is_none(dio_scene_first_map(scene))};
    terrain.obstacles = dio_indexed_obstacles_of(scene);
    terrain.obstacles.contents |= DIO_CONTENTS_BARRIER;
    terrain.obstacles.ignores = is_excluded;
    terrain.obstacles.context = &excluded;

    dio_goal goal;
    if (dio_lua_is_node(L, 3)) {
        goal = dio_goal_for(&terrain, scene, dio_lua_check_node(L, 3));
    } else {
        vec3s point = dio_offset_from(dio_scene_origin(scene), dio_lua_check_place(L, 3, "the place"));
        goal = dio_goal_at(&terrain, dio_lua_check_magnitude(L, point, "the place"));
    }
    vec3s start;
    if (!dio_find_start(&terrain, dio_node_world_position(scene, dio_lua_check_node(L, 1)),
                        (float)lua_tonumber(L, 2), &start))
        return 0;
    dio_way *way = dio_lua_new(L, &way_class, sizeof *way);
    dio_lua_stop_clock(L); /* the search has a limit of its own */
    bool found = dio_way_search(&terrain, start, &goal, way);
    if (found)
        dio_way_smooth(&terrain, way);
    dio_lua_start_clock(L);
    push_places(L, way);
    lua_pushboolean(L, found);
    dio_lua_push_offset(L, dio_box_centre(goal.box), NULL);
    lua_pushboolean(L, goal.stand_off > 0);
    return 4;
}

void dio_lua_open_way(lua_State *L) {
    dio_lua_extend(L, &way_class, NULL, NULL);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"find_way", find_way}, {0}});
}
