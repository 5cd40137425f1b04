/* Drawing in 2D: on the layers over and under the scene, and on textures. */
#include "scene/camera/view.h"
#include "script/api/assets/assets.h"
#include "script/api/drawing/drawing.h"

#include <string.h>

typedef struct hud_layer {
    dio_image image;
    int top, bottom; /* the rows drawn on */
} hud_layer;

static hud_layer *check_layer(lua_State *L) {
    return dio_lua_check(L, 1, &dio_lua_hud_class);
}

static int collect(lua_State *L) {
    free(check_layer(L)->image.pixels);
    return 0;
}

const dio_lua_class dio_lua_hud_class = {.name = "Hud",
                                         .metamethods = (const luaL_Reg[]){{"__gc", collect}, {0}}};

enum { OVER, UNDER, LAYERS };

static const char *const layer_names[] = {"hud", "hud_under"}; /* in the core */

static hud_layer *find_layer(lua_State *L, int which) {
    dio_lua_push_core(L, layer_names[which]);
    hud_layer *layer = dio_lua_test(L, -1, &dio_lua_hud_class);
    lua_pop(L, 1);
    return layer;
}

void dio_lua_clear_layers(lua_State *L) {
    int width, height;
    dio_scene_picture_size(dio_lua_scene(L), &width, &height);
    for (int which = 0; which < LAYERS; which++) {
        hud_layer *layer = find_layer(L, which);
        if (layer->image.width != width || layer->image.height != height) {
            free(layer->image.pixels);
            layer->image = (dio_image){.width = width, .height = height};
        }
        for (int y = layer->top; layer->image.pixels && y < layer->bottom; y++)
            memset(dio_canvas_row(layer->image, y), 0, (size_t)width * sizeof(dio_pixel));
        layer->top = layer->bottom = 0;
    }
    dio_lua_clear_labels(L);
}

static dio_image drawn_image(const hud_layer *layer) {
    return layer->top < layer->bottom ? layer->image : (dio_image){0};
}

dio_script_layers dio_lua_layers(lua_State *L) {
    const hud_layer *over = find_layer(L, OVER);
    dio_script_layers layers = {drawn_image(find_layer(L, UNDER)), drawn_image(over), over->top,
                                .over_bottom = over->bottom};
    dio_lua_add_labels(L, &layers);
    return layers;
}

dio_image dio_lua_canvas_for_rows(lua_State *L, int top, int height) {
    if (dio_lua_test(L, 1, &dio_lua_texture_class))
        return dio_lua_edit_texture(L, 1);
    hud_layer *layer = check_layer(L);
    if (!dio_lua_context_of(L)->drawing)
        dio_lua_error(L, "the hud can be drawn on only in diorama.draw");
    if (dio_lua_context_of(L)->discarding)
        return (dio_image){0};
    if (!layer->image.pixels) { /* its size is not the script's doing, so it is not counted */
        layer->image.stride = layer->image.width;
        layer->image.pixels =
            calloc((size_t)layer->image.width * (size_t)layer->image.height, sizeof(dio_pixel));
    }
    if (!layer->image.pixels)
        dio_lua_error(L, "there is no memory for a hud of %dx%d pixels", layer->image.width,
                      layer->image.height);
    int bottom = (int)DIO_MIN((int64_t)top + height, layer->image.height);
    top = DIO_MAX(top, 0);
    if (top < bottom) {
        layer->top = layer->top < layer->bottom ? DIO_MIN(layer->top, top) : top;
        layer->bottom = DIO_MAX(layer->bottom, bottom);
    }
    return layer->image;
}

static double check_position(lua_State *L, int index, const char *what) {
    double number = dio_lua_check_number(L, index, what);
    return DIO_CLAMP(number, -1e8, 1e8);
}

static int check_coordinate(lua_State *L, int index, const char *what) {
    return (int)floor(check_position(L, index, what));
}

/* The object may have been left out, by a dot in place of a colon. */
static void check_canvas(lua_State *L) {
    if (!dio_lua_test(L, 1, &dio_lua_texture_class))
        check_layer(L);
}

vec2s dio_lua_check_canvas_point(lua_State *L, int index) {
    check_canvas(L);
    return dio_vec2((float)check_position(L, index, "x"), (float)check_position(L, index + 1, "y"));
}

static dio_area check_corner(lua_State *L, int index) {
    check_canvas(L);
    return (dio_area){check_coordinate(L, index, "x"), check_coordinate(L, index + 1, "y"), 1, 1};
}

static dio_area check_rect(lua_State *L, int index) {
    dio_area rect = check_corner(L, index);
    rect.width = check_coordinate(L, index + 2, "the width");
    rect.height = check_coordinate(L, index + 3, "the height");
    return rect;
}

static dio_pixel colour_or_white(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? DIO_WHITE : dio_lua_check_channels(L, index, "the colour");
}

static int pixel(lua_State *L) {
    dio_area at = check_corner(L, 2);
    dio_canvas_pixel(dio_lua_canvas_for_rows(L, at.y, 1), at.x, at.y, colour_or_white(L, 4));
    return 0;
}

/* hud:line(x0, y0, x1, y1, { colour =, width = }) */
static int smooth_line(lua_State *L) {
    vec2s from = dio_lua_check_canvas_point(L, 2), to = dio_lua_check_canvas_point(L, 4);
    dio_lua_check_options(L, 6, (const char *const[]){"colour", "width", NULL});
    dio_pixel colour = dio_lua_option(L, 6, "colour") ? dio_lua_check_pixel(L, -1, "colour") : DIO_WHITE;
    float width = dio_lua_option(L, 6, "width") ? (float)dio_lua_check_range(L, -1, "width", 0, 1e6) : 1;
    dio_image canvas = dio_lua_canvas_for_rows(L, (int)(fminf(from.y, to.y) - width / 2) - 2,
                                               (int)(fabsf(to.y - from.y) + width) + 5);
    dio_canvas_stroke(canvas, from, to, width, colour);
    return 0;
}

/* A colour may be a table too, of numbers or of r, g and b. */
static bool is_line_style(lua_State *L, int index) {
    if (!lua_istable(L, index) || lua_rawlen(L, index))
        return false;
    int top = lua_gettop(L);
    bool is_colour = dio_lua_option(L, index, "r") || dio_lua_option(L, index, "x");
    lua_settop(L, top);
    return !is_colour;
}

static int line(lua_State *L) {
    if (is_line_style(L, 6))
        return smooth_line(L);
    dio_area from = check_corner(L, 2), to = check_corner(L, 4);
    dio_image canvas = dio_lua_canvas_for_rows(L, DIO_MIN(from.y, to.y), abs(to.y - from.y) + 1);
    dio_canvas_line(canvas, from.x, from.y, to.x, to.y, colour_or_white(L, 6));
    return 0;
}

static int rect(lua_State *L) {
    dio_area area = check_rect(L, 2);
    dio_canvas_fill(dio_lua_canvas_for_rows(L, area.y, area.height), area, colour_or_white(L, 6));
    return 0;
}

static int outline(lua_State *L) {
    dio_area area = check_rect(L, 2);
    dio_canvas_outline(dio_lua_canvas_for_rows(L, area.y, area.height), area, colour_or_white(L, 6));
    return 0;
}

static int fill(lua_State *L) {
    dio_image canvas = dio_lua_canvas_for_rows(L, 0, INT_MAX);
    dio_canvas_fill(canvas, (dio_area){0, 0, canvas.width, canvas.height}, colour_or_white(L, 2));
    return 0;
}

/* hud:image(texture, x, y [, width, height [, tint]]) */
static int image(lua_State *L) {
    dio_area area = lua_isnoneornil(L, 5) ? check_corner(L, 3) : check_rect(L, 3);
    dio_image source = dio_texture_image(dio_lua_check_texture(L, 2));
    if (lua_isnoneornil(L, 5)) {
        area.width = source.width;
        area.height = source.height;
    }
    dio_image canvas = dio_lua_canvas_for_rows(L, area.y, area.height);
    if (canvas.pixels == source.pixels)
        dio_lua_error(L, "a texture cannot be drawn on itself; draw texture:copy() instead");
    dio_canvas_image(canvas, area, source, colour_or_white(L, 7));
    return 0;
}

/* ---- The layers ---- */

enum { WIDTH, HEIGHT };

static void get_side(lua_State *L, const dio_lua_field *field) {
    dio_image picture = check_layer(L)->image;
    lua_pushinteger(L, field->which == WIDTH ? picture.width : picture.height);
}

static void get_under(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_core(L, layer_names[UNDER]);
}

void dio_lua_open_canvas(lua_State *L) {
    static const luaL_Reg methods[] = {{"pixel", pixel},
                                       {"line", line},
                                       {"rect", rect},
                                       {"outline", outline},
                                       {"fill", fill},
                                       {"image", image},
                                       {0}};
    static const dio_lua_field fields[] = {{"width", get_side, NULL, WIDTH},
                                           {"height", get_side, NULL, HEIGHT},
                                           {"under", get_under, NULL, 0},
                                           {0}};
    dio_lua_extend(L, &dio_lua_hud_class, methods, fields);
    dio_lua_extend(L, &dio_lua_texture_class, methods, NULL);
    for (int which = 0; which < LAYERS; which++) {
        dio_lua_new(L, &dio_lua_hud_class, sizeof(hud_layer));
        lua_setfield(L, DIO_LUA_CORE, layer_names[which]);
    }
    dio_lua_open_text(L);
    dio_lua_open_labels(L);
}
