/* Playing a model's own animations, and its bones, parts, skins and body groups. */
#include "asset/animation/animation.h"
#include "asset/animation/clip.h"
#include "script/api/scene/nodes.h"

typedef struct animated {
    const dio_model *model;
    dio_player *player;
} animated;

/* Holds only until a script next runs, so read any table of options first. */
static animated check_animated(lua_State *L, const char *member) {
    dio_node node = dio_lua_check_kind(L, DIO_NODE_OBJECT, member);
    return (animated){dio_node_model(dio_lua_scene(L), node), dio_node_player(dio_lua_scene(L), node)};
}

static int check_named(lua_State *L, int index, const dio_model *model, const char *what,
                       int (*find)(const dio_model *, const char *, const char **)) {
    const char *name = dio_lua_check_string(L, index, what), *nearest;
    int found = find(model, name, &nearest);
    if (found == DIO_NONE)
        dio_lua_unknown(L, what, name, nearest);
    return found;
}

/* By name, or by number from 1; nil is the rest pose. */
static int check_clip(lua_State *L, int index, const dio_model *model) {
    if (lua_isnoneornil(L, index))
        return DIO_NONE;
    if (!model->clips.count)
        dio_lua_error(L, "this model has no animations");
    if (lua_type(L, index) == LUA_TNUMBER)
        return dio_lua_check_integer(L, index, "the animation's number", 1, (int)model->clips.count) - 1;
    return check_named(L, index, model, "animation", dio_model_find_clip);
}

static float seconds_option(lua_State *L, int index, const char *name) {
    return dio_lua_option(L, index, name) ? (float)dio_lua_check_range(L, -1, name, 0, INFINITY) : 0;
}

static int play(lua_State *L) {
    lua_settop(L, 3);
    dio_lua_check_options(L, 3, (const char *const[]){"loop", "speed", "fade", "from", "to", "join", NULL});
    dio_playback playback = {.loop = dio_lua_flag_option(L, 3, "loop", true),
                             .speed = (float)dio_lua_number_option(L, 3, "speed", 1),
                             .fade = seconds_option(L, 3, "fade"),
                             .from = seconds_option(L, 3, "from"),
                             .to = seconds_option(L, 3, "to"),
                             .joins = dio_lua_flag_option(L, 3, "join", false)};
    animated subject = check_animated(L, "play");
    playback.clip = check_clip(L, 2, subject.model);
    if (playback.from && !playback.to && playback.clip != DIO_NONE)
        playback.to = dio_clip_duration(subject.model, playback.clip);
    if (playback.from && playback.to <= playback.from)
        dio_lua_error(L, "'from' must come before the end, which is at %g s", playback.to);
    dio_player_play(subject.player, playback, dio_lua_time(L));
    return 0;
}

static void get_animation(lua_State *L, const dio_lua_field *field) {
    animated subject = check_animated(L, field->name);
    int clip = dio_player_playback(subject.player).clip;
    lua_pushstring(L, clip == DIO_NONE        ? NULL
                      : clip == DIO_ALL_CLIPS ? "all"
                                              : subject.model->clips.items[clip].name);
}

static void set_animation(lua_State *L, const dio_lua_field *field) {
    animated subject = check_animated(L, field->name);
    dio_playback playback = {.clip = check_clip(L, DIO_LUA_VALUE, subject.model), .loop = true, .speed = 1};
    if (playback.clip != dio_player_playback(subject.player).clip)
        dio_player_play(subject.player, playback, dio_lua_time(L));
}

static void get_speed(lua_State *L, const dio_lua_field *field) {
    lua_pushnumber(L, dio_player_playback(check_animated(L, field->name).player).speed);
}

static void set_speed(lua_State *L, const dio_lua_field *field) {
    float speed = (float)dio_lua_check_number(L, DIO_LUA_VALUE, field->name);
    dio_player_set_speed(check_animated(L, field->name).player, speed, dio_lua_time(L));
}

static void get_loop(lua_State *L, const dio_lua_field *field) {
    lua_pushboolean(L, dio_player_playback(check_animated(L, field->name).player).loop);
}

static void set_loop(lua_State *L, const dio_lua_field *field) {
    bool loop = dio_lua_check_flag(L, DIO_LUA_VALUE, field->name);
    dio_player_set_loop(check_animated(L, field->name).player, loop, dio_lua_time(L));
}

static void get_skin(lua_State *L, const dio_lua_field *field) {
    lua_pushinteger(L, dio_player_skin(check_animated(L, field->name).player));
}

static void set_skin(lua_State *L, const dio_lua_field *field) {
    animated subject = check_animated(L, field->name);
    int last = (int)DIO_MAX(subject.model->skins.count, 1) - 1;
    dio_player_set_skin(subject.player,
                        lua_type(L, DIO_LUA_VALUE) == LUA_TSTRING
                            ? check_named(L, DIO_LUA_VALUE, subject.model, "skin", dio_model_find_skin)
                            : dio_lua_check_integer(L, DIO_LUA_VALUE, field->name, 0, last));
}

static int set_body(lua_State *L) {
    animated subject = check_animated(L, "set_body");
    int group = check_named(L, 2, subject.model, "body group", dio_model_find_body_group);
    int last = subject.model->body_groups.items[group].choice_count - 1;
    dio_player_set_body(subject.player, group, dio_lua_check_integer(L, 3, "the choice", 0, last));
    return 0;
}

static const dio_model *check_model_of(lua_State *L, const char *member) {
    return dio_node_model(dio_lua_scene(L), dio_lua_check_kind(L, DIO_NODE_OBJECT, member));
}

static int animations(lua_State *L) {
    const dio_model *model = check_model_of(L, "animations");
    lua_newtable(L);
    for (size_t i = 0; i < model->clips.count; i++) {
        lua_pushstring(L, model->clips.items[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int animation_length(lua_State *L) {
    const dio_model *model = check_model_of(L, "animation_length");
    lua_pushnumber(L, dio_clip_duration(model, check_clip(L, 2, model)));
    return 1;
}

static int bones(lua_State *L) {
    const dio_model *model = check_model_of(L, "bones");
    lua_newtable(L);
    for (size_t i = 0; i < model->joints.count; i++) {
        lua_pushstring(L, model->joints.items[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int skins(lua_State *L) {
    const dio_model *model = check_model_of(L, "skins");
    lua_newtable(L);
    DIO_EACH (skin, model->skins)
        if (skin->name) {
            lua_pushstring(L, skin->name);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    return 1;
}

static int parts(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node object = dio_lua_check_kind(L, DIO_NODE_OBJECT, "parts");
    dio_node_unpack(scene, object);
    lua_newtable(L);
    lua_Integer count = 0;
    for (dio_node node = object; !dio_node_is_none(node = dio_node_next_under(scene, object, node));)
        if (dio_node_name(scene, node) && dio_node_equals(dio_node_whole(scene, node, NULL), object)) {
            dio_lua_push_node(L, node);
            lua_rawseti(L, -2, ++count);
        }
    return 1;
}

/* node:attach(object, bone) */
static int attach(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = dio_lua_check_node(L, 1), object = dio_lua_check_node(L, 2);
    const dio_model *model = dio_node_model(scene, object);
    if (!model || !model->joints.count)
        dio_lua_error(L, "%s has no bones", luaL_tolstring(L, 2, NULL));
    int bone = check_named(L, 3, model, "bone", dio_model_find_joint);
    dio_lua_check_parenting(L, dio_node_attach(scene, node, object, (uint32_t)bone));
    return 0;
}

/* core.animation_end(node) */
static int animation_end(lua_State *L) {
    lua_pushnumber(L, dio_player_end_time(check_animated(L, "wait_animation").player, dio_lua_time(L)));
    return 1;
}

void dio_lua_open_animation(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"play", play},     {"animations", animations}, {"animation_length", animation_length},
        {"bones", bones},   {"parts", parts},           {"skins", skins},
        {"attach", attach}, {"set_body", set_body},     {0}};
    static const dio_lua_field fields[] = {{"animation", get_animation, set_animation, 0},
                                           {"animation_speed", get_speed, set_speed, 0},
                                           {"animation_loop", get_loop, set_loop, 0},
                                           {"skin", get_skin, set_skin, 0},
                                           {0}};
    dio_lua_extend(L, &dio_lua_node_class, methods, fields);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"animation_end", animation_end}, {0}});
}
