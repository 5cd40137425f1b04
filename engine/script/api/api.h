/* api.h: what the host asks of the bindings. */
#pragma once
#include "script/host/host.h"

/* Each adds its part of the API. script.c lists them. */
void dio_lua_open_values(lua_State *L), dio_lua_open_options(lua_State *L), dio_lua_open_vec3(lua_State *L),
    dio_lua_open_noise(lua_State *L), dio_lua_open_scene(lua_State *L),
    dio_lua_open_environment(lua_State *L), dio_lua_open_node(lua_State *L),
    dio_lua_open_placement(lua_State *L), dio_lua_open_surface(lua_State *L),
    dio_lua_open_light(lua_State *L), dio_lua_open_camera(lua_State *L), dio_lua_open_animation(lua_State *L),
    dio_lua_open_model(lua_State *L), dio_lua_open_mesh(lua_State *L), dio_lua_open_texture(lua_State *L),
    dio_lua_open_canvas(lua_State *L), dio_lua_open_immediate(lua_State *L), dio_lua_open_input(lua_State *L),
    dio_lua_open_path(lua_State *L), dio_lua_open_linear_move(lua_State *L), dio_lua_open_aim(lua_State *L),
    dio_lua_open_collision(lua_State *L), dio_lua_open_bodies(lua_State *L),
    dio_lua_open_walker(lua_State *L), dio_lua_open_way(lua_State *L), dio_lua_open_map(lua_State *L),
    dio_lua_open_sound(lua_State *L), dio_lua_open_building(lua_State *L);

/* Pushes the name of the event's callback and its arguments, and returns how many values that is. */
int dio_lua_push_event(lua_State *L, const dio_event *event);

/* Before `draw`: clears the 2D layers, and gives them the picture's size. */
void dio_lua_clear_layers(lua_State *L);
/* After it: what is on them. */
dio_script_layers dio_lua_layers(lua_State *L);
/* Before `draw` and after it. What immediate mode gathers between the two can be shown in any number of
 * frames. */
void dio_lua_clear_immediate(lua_State *L);
void dio_lua_finish_immediate(lua_State *L);
void dio_lua_show_immediate(lua_State *L);
