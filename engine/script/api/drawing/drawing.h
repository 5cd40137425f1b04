/* drawing.h: what the bindings of the 2D layer, of text and of labels share. */
#pragma once
#include "render/canvas/canvas_text.h"
#include "script/api/binding.h"

/* ---- lua_canvas.c ---- */

extern const dio_lua_class dio_lua_hud_class;

/* The hud or texture at index 1, of which these rows are about to be drawn on. It has no pixels if the frame
 * is skipped. */
dio_image dio_lua_canvas_for_rows(lua_State *L, int top, int height);
/* An x and a y, for a method of the canvas at index 1. */
vec2s dio_lua_check_canvas_point(lua_State *L, int index);

/* ---- lua_text.c ---- */

dio_fonts *dio_lua_fonts(lua_State *L);
/* A file's name, or "sans". */
dio_font *dio_lua_check_font(lua_State *L, int index);
/* Any value but nil, which it replaces with its text. */
const char *dio_lua_check_text(lua_State *L, int index);
/* It lasts until the next call. */
const dio_text_layout *dio_lua_lay_out(lua_State *L, dio_text_style style, const char *text);
void dio_lua_open_text(lua_State *L);

/* ---- lua_label.c ---- */

void dio_lua_clear_labels(lua_State *L);
/* Fills in the labels and the cross-fade. */
void dio_lua_add_labels(lua_State *L, dio_script_layers *layers);
void dio_lua_open_labels(lua_State *L);
