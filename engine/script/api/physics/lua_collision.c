/* Asking the scene what is in the way: picks, rays, sweeps and overlaps. */
#include "scene/camera/view.h"
#include "scene/instances/loose_index.h"
#include "script/api/physics/bodies.h"
#include "script/api/scene/nodes.h"

vec3s dio_lua_check_magnitude(lua_State *L, vec3s value, const char *what) {
    if (glms_vec3_max(glms_vec3_abs(value)) > DIO_MAX_MAGNITUDE)
        dio_lua_error(L, "%s must be within %g along each axis", what, DIO_MAX_MAGNITUDE);
    return value;
}

/* From the floating origin. */
static dio_dvec3 check_point(lua_State *L, int index, const char *what) {
    dio_dvec3 point = dio_lua_check_point(L, index, what);
    dio_lua_check_magnitude(L, dio_narrow(point), what);
    return dio_dvec3_sub(point, dio_scene_origin(dio_lua_scene(L)));
}

dio_collider dio_lua_check_collider(lua_State *L, int index) {
    dio_collider collider = {0};
    bool is_round = dio_lua_option(L, index, "radius");
    if (is_round)
        collider.radius = (float)dio_lua_check_range(L, -1, "radius", 0, DIO_MAX_MAGNITUDE);
    if (dio_lua_option(L, index, "size")) {
        vec3s size = dio_lua_check_magnitude(L, dio_lua_check_scale(L, lua_gettop(L)), "size");
        if (is_round)
            dio_lua_error(L, "give a radius or a size, not both");
        if (glms_vec3_min(size) < 0)
            dio_lua_error(L, "size must not be negative");
        collider.reach = glms_vec3_scale(size, 0.5f);
    }
    return collider;
}

typedef struct exclusion {
    const dio_scene *scene;
    dio_node tops[2];
} exclusion;

static bool is_excluded(const void *context, dio_node node) {
    const exclusion *excluded = context;
    return dio_node_is_within(excluded->scene, node, excluded->tops[0]) ||
           dio_node_is_within(excluded->scene, node, excluded->tops[1]);
}

/* The option `ignore`, and the node, if it is one, that the query starts from at index 2. */
static exclusion check_exclusion(lua_State *L, int options) {
    dio_lua_check(L, 1, &dio_lua_scene_class);
    exclusion excluded = {.scene = dio_lua_scene(L)};
    if (dio_lua_is_node(L, 2))
        excluded.tops[0] = dio_lua_check_node(L, 2);
    if (dio_lua_option(L, options, "ignore"))
        excluded.tops[1] = dio_lua_check_node(L, lua_gettop(L));
    return excluded;
}

static dio_obstacles obstacles_but(lua_State *L, const exclusion *excluded) {
    dio_obstacles obstacles = dio_indexed_obstacles_of(dio_lua_scene(L));
    if (!dio_node_is_none(excluded->tops[0]) || !dio_node_is_none(excluded->tops[1])) {
        obstacles.ignores = is_excluded;
        obstacles.context = excluded;
    }
    return obstacles;
}

/* Calls a function of the core that poses nodes, with the values on top of the stack. */
static bool call_posing(lua_State *L, const char *name, int argument_count) {
    dio_lua_context_of(L)->poses_stale = false;
    dio_lua_push_core(L, name);
    lua_insert(L, -argument_count - 1);
    lua_call(L, argument_count, 1);
    dio_lua_context_of(L)->poses_stale = true;
    bool result = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return result;
}

/* Poses every move; or else returns true, and leaves most to pose_along. */
static bool poses_lazily(lua_State *L) {
    if (dio_lua_context_of(L)->poses_stale && call_posing(L, "bound_motions", 0)) {
        dio_physics_add_drifts(dio_lua_physics(L));
        return true;
    }
    dio_lua_pose_all(L);
    return false;
}

static void list_node(void *state, dio_node node) {
    lua_State *L = state;
    dio_lua_push_node(L, node);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* Poses what may be in the way, up to a fraction of the path. Returns whether any of it had to move. */
static bool pose_along(lua_State *L, const dio_sweep *sweep, float limit) {
    vec3s reach = glms_vec3_adds(dio_collider_reach(sweep->collider), sweep->gap);
    lua_newtable(L);
    dio_scene_visit_drifting(dio_lua_scene(L), dio_beam_of(sweep->from, sweep->path, reach), limit, list_node,
                             L);
    bool moved = false;
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
        moved |= dio_physics_show(dio_lua_physics(L),
                                  *(const dio_node *)dio_lua_check(L, -1, &dio_lua_node_class));
    lua_pop(L, 1);
    return call_posing(L, "pose_nodes", 1) || moved;
}

/* For a query that stays where it is. */
static dio_obstacles obstacles_around(lua_State *L, const exclusion *excluded, const dio_sweep *rest) {
    if (poses_lazily(L)) {
        obstacles_but(L, excluded);
        pose_along(L, rest, 1);
    }
    return obstacles_but(L, excluded);
}

static int push_hit(lua_State *L, bool found, const dio_hit *hit, float distance) {
    if (!found) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 6);
    dio_lua_push_node(L, hit->node);
    lua_setfield(L, -2, "node");
    dio_lua_push_place(
        L, dio_offset_by(dio_offset_by(dio_scene_origin(dio_lua_scene(L)), hit->position), hit->residue),
        NULL);
    lua_setfield(L, -2, "position");
    dio_lua_push_vec3(L, hit->normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, distance);
    lua_setfield(L, -2, "distance");
    lua_pushboolean(L, hit->starts_inside);
    lua_setfield(L, -2, "inside");
    if (hit->polygon != DIO_NO_POLYGON) {
        lua_pushinteger(L, (lua_Integer)hit->polygon + 1);
        lua_setfield(L, -2, "polygon");
    }
    return 1;
}

/* scene:pick(x, y) */
static int pick(lua_State *L) {
    dio_lua_check(L, 1, &dio_lua_scene_class);
    vec2s point = dio_vec2((float)dio_lua_check_range(L, 2, "x", -DIO_MAX_MAGNITUDE, DIO_MAX_MAGNITUDE),
                           (float)dio_lua_check_range(L, 3, "y", -DIO_MAX_MAGNITUDE, DIO_MAX_MAGNITUDE));
    dio_lua_pose_all(L);
    dio_lua_update_origin(L);
    int width, height;
    dio_scene_picture_size(dio_lua_scene(L), &width, &height);
    dio_hit hit;
    bool found = dio_scene_pick(dio_lua_scene(L), point, width, height, &hit);
    return push_hit(L, found, &hit, hit.fraction);
}

/* scene:raycast(from, direction [, range] [, options]) */
static int raycast(lua_State *L) {
    lua_settop(L, 5);
    bool has_range = !lua_isnil(L, 4) && !lua_istable(L, 4);
    int options = lua_istable(L, 4) ? 4 : 5;
    dio_lua_check_options(L, options, (const char *const[]){"ignore", NULL});
    exclusion excluded = check_exclusion(L, options);
    dio_dvec3 from = check_point(L, 2, "the start");
    vec3s direction = dio_lua_check_vec3(L, 3, "the direction");
    float longest = glms_vec3_max(glms_vec3_abs(direction));
    if (longest == 0)
        dio_lua_error(L, "the direction must not be zero");
    float range = INFINITY;
    if (has_range && lua_tonumber(L, 4) != HUGE_VAL)
        range = (float)dio_lua_check_range(L, 4, "the range", 0, INFINITY);
    dio_hit hit;
    dio_sweep ray = dio_sweep_from(from);
    ray.path = glms_vec3_normalize(glms_vec3_divs(direction, longest));
    bool is_lazy = poses_lazily(L), found;
    do {
        dio_obstacles obstacles = obstacles_but(L, &excluded);
        found = dio_collide_ray(&obstacles, from, ray.path, range, &hit);
    } while (is_lazy && pose_along(L, &ray, hit.fraction));
    return push_hit(L, found, &hit, hit.fraction);
}

static const char *const shape_options[] = {"radius", "size", "ignore", NULL};

/* scene:sweep(from, to [, options]) */
static int sweep(lua_State *L) {
    lua_settop(L, 4);
    dio_lua_check_options(L, 4, shape_options);
    exclusion excluded = check_exclusion(L, 4);
    dio_dvec3 from = check_point(L, 2, "the start");
    dio_sweep path = dio_sweep_from(from);
    path.collider = dio_lua_check_collider(L, 4);
    path.path = dio_offset_from(from, check_point(L, 3, "the end"));
    /* Enough that a sweep from where this one stops does not start inside. */
    path.gap = 1e-4f * (path.collider.radius + glms_vec3_max(path.collider.reach)) +
               1e-6f * ((dio_is_far(from) ? 0 : glms_vec3_norm(path.from)) + glms_vec3_norm(path.path));
    dio_hit hit;
    bool is_lazy = poses_lazily(L), found;
    do {
        dio_obstacles obstacles = obstacles_but(L, &excluded);
        found = dio_collide_sweep(&obstacles, &path, &hit);
    } while (is_lazy && pose_along(L, &path, hit.fraction));
    return push_hit(L, found, &hit, hit.fraction * glms_vec3_norm(path.path));
}

static const dio_lua_class overlaps_class;

static int free_overlaps(lua_State *L) {
    dio_overlaps *overlaps = dio_lua_check(L, 1, &overlaps_class);
    DIO_FREE(*overlaps);
    return 0;
}

/* Owns a query's results, so that no error can leak them. */
static const dio_lua_class overlaps_class = {
    .name = "Overlaps",
    .metamethods = (const luaL_Reg[]){{"__close", free_overlaps}, {"__gc", free_overlaps}, {0}}};

/* scene:overlap(centre, options) */
static int overlap(lua_State *L) {
    lua_settop(L, 3);
    dio_lua_check_options(L, 3, shape_options);
    exclusion excluded = check_exclusion(L, 3);
    dio_overlaps *overlaps = dio_lua_new(L, &overlaps_class, sizeof *overlaps);
    lua_toclose(L, -1);
    dio_collider collider = dio_lua_check_collider(L, 3);
    dio_dvec3 centre = check_point(L, 2, "the centre");
    dio_obstacles obstacles =
        obstacles_around(L, &excluded, &(dio_sweep){collider, .from = dio_narrow(centre)});
    dio_collide_overlaps(&obstacles, collider, centre, overlaps);

    lua_newtable(L);
    int list = lua_gettop(L), listed = list + 1;
    lua_newtable(L);
    for (size_t i = 0; i < overlaps->count; i++) {
        dio_node node = overlaps->items[i].node;
        if (lua_rawgeti(L, listed, node.index) == LUA_TNIL) {
            lua_pushboolean(L, true);
            lua_rawseti(L, listed, node.index);
            dio_lua_push_node(L, node);
            lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
        }
        lua_settop(L, listed);
    }
    lua_settop(L, list);
    return 1;
}

/* scene:contents(point) */
static int contents(lua_State *L) {
    static const struct {
        dio_contents kind;
        const char *name;
    } kinds[] = {{DIO_CONTENTS_SOLID, "solid"},
                 {DIO_CONTENTS_LAVA, "lava"},
                 {DIO_CONTENTS_SLIME, "slime"},
                 {DIO_CONTENTS_WATER, "water"},
                 {DIO_CONTENTS_BARRIER, "barrier"}};
    lua_settop(L, 3);
    dio_lua_check_options(L, 3, (const char *const[]){"ignore", NULL});
    exclusion excluded = check_exclusion(L, 3);
    dio_sweep point = dio_sweep_from(check_point(L, 2, "the point"));
    dio_obstacles obstacles = obstacles_around(L, &excluded, &point);
    const char *name = NULL;
    for (size_t i = 0; !name && i < DIO_COUNT(kinds); i++) {
        dio_hit hit;
        obstacles.contents = kinds[i].kind;
        name = dio_collide_sweep(&obstacles, &point, &hit) ? kinds[i].name : NULL;
    }
    lua_pushstring(L, name);
    return 1;
}

/* core.add_drift(node, distance, turns) */
static int add_drift(lua_State *L) {
    dio_node node = *(const dio_node *)dio_lua_check(L, 1, &dio_lua_node_class);
    if (dio_node_exists(dio_lua_scene(L), node))
        dio_node_add_drift(dio_lua_scene(L), node, (float)fmin(lua_tonumber(L, 2), DIO_MAX_MAGNITUDE),
                           lua_toboolean(L, 3));
    return 0;
}

/* core.stretch_of(node): the most that a unit of the world measures, in the space of the node's position. */
static int stretch_of(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = *(const dio_node *)dio_lua_check(L, 1, &dio_lua_node_class);
    lua_pushnumber(L, dio_node_exists(scene, node) ? dio_node_stretch(scene, node) : 0);
    return 1;
}

/* core.show_body(node) */
static int show_body(lua_State *L) {
    dio_physics_show(dio_lua_physics(L), *(const dio_node *)dio_lua_check(L, 1, &dio_lua_node_class));
    return 0;
}

void dio_lua_open_collision(lua_State *L) {
    dio_lua_extend_core(
        L, (const luaL_Reg[]){
               {"add_drift", add_drift}, {"stretch_of", stretch_of}, {"show_body", show_body}, {0}});
    static const luaL_Reg methods[] = {{"pick", pick},       {"raycast", raycast},   {"sweep", sweep},
                                       {"overlap", overlap}, {"contents", contents}, {0}};
    dio_lua_extend(L, &overlaps_class, NULL, NULL);
    dio_lua_extend(L, &dio_lua_scene_class, methods, NULL);
}
