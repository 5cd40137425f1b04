/* The host: builds the Lua state, and makes every call into it under protection. */
#include "base/embed.h"
#include "scene/camera/view.h"
#include "script/api/api.h"
#include "script/host/class.h"
#include "script/host/errors.h"
#include "script/host/limits.h"
#include "script/host/loading.h"
#include "script/host/sandbox.h"
#include "script/host/state.h"

#include <string.h>

DIO_EMBED(sandbox_source, "script/builtin/sandbox.lua");
DIO_EMBED(motions_source, "script/builtin/motions.lua");
DIO_EMBED(tasks_source, "script/builtin/tasks.lua");
DIO_EMBED(tweened_tables_source, "script/builtin/tweened_tables.lua");
DIO_EMBED(callbacks_source, "script/builtin/callbacks.lua");
DIO_EMBED(easings_source, "script/builtin/easings.lua");
DIO_EMBED(moves_source, "script/builtin/moves.lua");
DIO_EMBED(keyed_paths_source, "script/builtin/keyed_paths.lua");
DIO_EMBED(walks_source, "script/builtin/walks.lua");
DIO_EMBED(takeover_source, "script/builtin/takeover.lua");
DIO_EMBED(titles_source, "script/builtin/titles.lua");
DIO_EMBED(sounds_source, "script/builtin/sounds.lua");
DIO_EMBED(bodies_source, "script/builtin/bodies.lua");
DIO_EMBED(maps_source, "script/builtin/maps.lua");

static void (*const openers[])(lua_State *) = {
    dio_lua_open_sandbox, dio_lua_open_tables,    dio_lua_open_patterns,    dio_lua_open_order,
    dio_lua_open_errors,  dio_lua_open_files,     dio_lua_open_classes,     dio_lua_open_values,
    dio_lua_open_options, dio_lua_open_vec3,      dio_lua_open_scene,       dio_lua_open_environment,
    dio_lua_open_node,    dio_lua_open_placement, dio_lua_open_surface,     dio_lua_open_light,
    dio_lua_open_camera,  dio_lua_open_model,     dio_lua_open_animation,   dio_lua_open_mesh,
    dio_lua_open_texture, dio_lua_open_canvas,    dio_lua_open_immediate,   dio_lua_open_input,
    dio_lua_open_path,    dio_lua_open_noise,     dio_lua_open_collision,   dio_lua_open_bodies,
    dio_lua_open_walker,  dio_lua_open_map,       dio_lua_open_linear_move, dio_lua_open_aim,
    dio_lua_open_sound,   dio_lua_open_way,       dio_lua_open_building,
};

static const struct {
    const char *name, *source;
} builtins[] = {
    {"=sandbox", sandbox_source},     {"=motions", motions_source},
    {"=tasks", tasks_source},         {"=tweened_tables", tweened_tables_source},
    {"=callbacks", callbacks_source}, {"=easings", easings_source},
    {"=moves", moves_source},         {"=keyed_paths", keyed_paths_source},
    {"=walks", walks_source},         {"=takeover", takeover_source},
    {"=titles", titles_source},       {"=sounds", sounds_source},
    {"=bodies", bodies_source},       {"=maps", maps_source},
};

static int set_clock(lua_State *L) {
    dio_script *script = dio_lua_script(L);
    script->context.clock = lua_tonumber(L, 1);
    script->context.poses_stale =
        lua_toboolean(L, 2) || dio_physics_is_deferred(script->context.setup.physics);
    return 0;
}

/* The built-in Lua has globals of its own, so that a script is free to reuse a name such as `table`. */
static void push_copy_of_globals(lua_State *L) {
    lua_newtable(L);
    lua_pushglobaltable(L);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -5);
    }
    lua_pop(L, 1);
}

static int build_state(lua_State *L) {
    dio_lua_create_core(L);
    luaL_getsubtable(L, DIO_LUA_CORE, "functions");
    luaL_getsubtable(L, DIO_LUA_CORE, "members");
    dio_lua_extend_core(L, (const luaL_Reg[]){{"set_clock", set_clock}, {0}});
    for (size_t i = 0; i < DIO_COUNT(openers); i++) {
        lua_settop(L, DIO_LUA_CORE);
        openers[i](L);
    }

    push_copy_of_globals(L);
    for (size_t i = 0; i < DIO_COUNT(builtins); i++) {
        if (luaL_loadbuffer(L, builtins[i].source, strlen(builtins[i].source), builtins[i].name))
            return lua_error(L);
        lua_pushvalue(L, -2);
        lua_setupvalue(L, -2, 1);
        lua_pushvalue(L, DIO_LUA_CORE);
        lua_pushglobaltable(L);
        lua_call(L, 2, 0);
    }
    return 0;
}

/* Runs `job`, which finds `argument` at index 1. A script that loads a scene comes through here again. */
static bool protect(dio_script *script, lua_CFunction job, void *argument, dio_report *report) {
    if (script->failed)
        return false;
    lua_State *L = script->running;
    bool outermost = !script->context.report;
    dio_budget *callers_budget = dio_budget_use(&script->memory.budget);
    if (outermost) {
        script->context.report = report;
        dio_watchdog_begin(script->watchdog,
                           script->sources.count ? script->sources.items->file->name : "Lua");
    }
    lua_pushcfunction(L, job);
    lua_pushlightuserdata(L, argument);
    if (lua_pcall(L, 1, 0, 0)) {
        dio_lua_report_failure(L, lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    dio_budget_use(callers_budget);
    if (outermost) {
        dio_watchdog_end(script->watchdog);
        if (dio_script_is_over_limit(script))
            dio_lua_report_failure(L, NULL);
        script->context.report = NULL;
    }
    return !script->failed;
}

dio_script *dio_script_create(const dio_script_setup *setup, dio_report *report) {
    dio_script *script = DIO_NEW(dio_script, 1);
    dio_script_setup *own = &script->context.setup;
    *own = *setup;
    own->output = setup->output ? setup->output : stdout;
    own->time_limit = setup->time_limit ? setup->time_limit : 10;
    own->memory_limit = setup->memory_limit ? setup->memory_limit : (size_t)1 << 30;

    dio_script_open_state(script);
    if (!script->state || !script->watchdog) {
        dio_error(report, (dio_place){0}, "the system has no memory or thread left for scripts");
    } else if (lua_pushcfunction(script->state, build_state), lua_pcall(script->state, 0, 0, 0)) {
        dio_error(report, (dio_place){0}, "cannot start Lua: %s", lua_tostring(script->state, -1));
    } else {
        script->memory.budget.limit = own->memory_limit;
        return script;
    }
    dio_script_destroy(script);
    return NULL;
}

void dio_script_destroy(dio_script *script) {
    if (!script)
        return;
    dio_script_close_state(script);
    DIO_EACH (source, script->sources)
        free(source->text);
    DIO_FREE(script->sources);
    DIO_FREE(script->events);
    free(script);
}

static int start_file(lua_State *L) {
    const dio_script_source *source = lua_touserdata(L, 1);
    if (!dio_lua_compile(L, source->file, source->text, strlen(source->text)))
        return lua_error(L);
    const dio_file_list *extras = dio_lua_setup(L)->extra_scripts;
    bool is_extra = false;
    for (size_t i = 0; extras && i < extras->count; i++)
        is_extra |= extras->items[i] == source->file;
    lua_pushboolean(L, is_extra);
    dio_lua_call_core(L, "start_file", 2, 0);
    return 0;
}

static int end_tour(lua_State *L) {
    dio_lua_call_core(L, "end_tour", 0, 0);
    return 0;
}

bool dio_script_end_tour(dio_script *script, dio_report *report) {
    script->active = true;
    return protect(script, end_tour, NULL, report);
}

static int skip_tour(lua_State *L) {
    lua_pushboolean(L, *(const bool *)lua_touserdata(L, 1));
    dio_lua_call_core(L, "skip_tour", 1, 0);
    return 0;
}

bool dio_script_skip_tour(dio_script *script, bool keeps_view, dio_report *report) {
    return protect(script, skip_tour, &keeps_view, report);
}

bool dio_script_run(dio_script *script, const dio_file *file, dio_report *report) {
    dio_script_source source = {file, dio_files_read_text(script->context.setup.files, file, NULL, report)};
    bool started = source.text && protect(script, start_file, &source, report);
    free(source.text);
    script->busy |= started;
    script->active |= started;
    return started;
}

static int play_maps(lua_State *L) {
    dio_lua_push_core(L, "play_maps");
    dio_lua_call_core(L, "start_callback", 1, 0);
    return 0;
}

bool dio_script_play_maps(dio_script *script, dio_report *report) {
    script->active = true;
    return protect(script, play_maps, NULL, report);
}

void dio_script_send(dio_script *script, const dio_event *event) {
    if (!script->failed)
        DIO_PUSH(script->events, *event);
}

static int advance(lua_State *L) {
    dio_script *script = dio_lua_script(L);
    DIO_EACH (event, script->events)
        dio_lua_call_core(L, "send", dio_lua_push_event(L, event), 0);
    script->events.count = 0;
    script->has_drawn = false;
    dio_lua_pace_collector(L);

    lua_pushnumber(L, *(double *)lua_touserdata(L, 1));
    dio_lua_call_core(L, "advance", 1, 4);
    script->busy = lua_toboolean(L, -4);
    script->active = lua_toboolean(L, -3);
    script->end_time = lua_tonumber(L, -2);
    script->has_ended = lua_toboolean(L, -1);
    return 0;
}

bool dio_script_advance(dio_script *script, double time, dio_report *report) {
    return protect(script, advance, &time, report);
}

bool dio_script_is_busy(const dio_script *script) {
    return script->busy && !script->failed;
}

double dio_script_end_time(const dio_script *script) {
    return script->end_time;
}

bool dio_script_is_active(const dio_script *script) {
    return script->active && !script->failed;
}

bool dio_script_has_ended(const dio_script *script) {
    return script->has_ended;
}

static dio_script_picture picture_of(dio_scene *scene) {
    dio_script_picture picture = {.view = dio_node_view(scene, dio_scene_camera(scene))};
    dio_scene_picture_size(scene, &picture.width, &picture.height);
    return picture;
}

static bool suits_picture(const dio_script *script) {
    dio_script_picture now = picture_of(script->context.setup.scene);
    const dio_script_picture *drawn = &script->drawn_for;
    return now.width == drawn->width && now.height == drawn->height &&
           dio_controls_same_view(&now.view, &drawn->view);
}

/* `draw` may keep state, so what it drew is shown again for as long as that would be right. */
static int draw(lua_State *L) {
    dio_script *script = dio_lua_script(L);
    dio_script_layers *layers = lua_touserdata(L, 1);
    if (!script->has_drawn || (layers && !suits_picture(script))) {
        dio_lua_clear_layers(L);
        dio_lua_clear_immediate(L);
        lua_pushboolean(L, layers != NULL);
        dio_lua_call_core(L, "draw", 1, 0);
        dio_lua_finish_immediate(L);
        script->has_drawn = true;
        script->drawn_for = layers ? picture_of(dio_lua_scene(L)) : (dio_script_picture){0};
    }
    if (layers) {
        dio_lua_show_immediate(L);
        *layers = dio_lua_layers(L);
    }
    return 0;
}

bool dio_script_draw(dio_script *script, dio_script_layers *layers, dio_report *report) {
    script->context.drawing = true;
    script->context.discarding = !layers;
    bool succeeded = protect(script, draw, layers, report);
    script->context.drawing = false;
    return succeeded;
}

static int enforce_limits(lua_State *L) {
    dio_lua_enforce_limits(L, L);
    return 0;
}

bool dio_script_check_limits(dio_script *script, dio_report *report) {
    return protect(script, enforce_limits, NULL, report);
}
