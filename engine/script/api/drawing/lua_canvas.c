/* Drawing in 2D: on the layers over and under the scene, and on textures. */
#include "platform/libc.h"
#include "render/canvas/canvas.h"
#include "scene/view.h"
#include "script/api/assets/assets.h"

#include <string.h>

typedef struct hud_layer {
    dio_image image;
    int top, bottom; /* the rows drawn on */
} hud_layer;

static const dio_lua_class hud_class;

static hud_layer *check_layer(lua_State *L) {
    return dio_lua_check(L, 1, &hud_class);
}

static int collect(lua_State *L) {
    free(check_layer(L)->image.pixels);
    return 0;
}

static const dio_lua_class hud_class = {.name = "Hud",
                                        .metamethods = (const luaL_Reg[]){{"__gc", collect}, {0}}};

enum { OVER, UNDER, LAYERS };

static const char *const layer_names[] = {"hud", "hud_under"}; /* in the core */

static hud_layer *find_layer(lua_State *L, int which) {
    dio_lua_push_core(L, layer_names[which]);
    hud_layer *layer = dio_lua_test(L, -1, &hud_class);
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
}

static dio_image drawn_image(const hud_layer *layer) {
    return layer->top < layer->bottom ? layer->image : (dio_image){0};
}

dio_script_layers dio_lua_layers(lua_State *L) {
    const hud_layer *over = find_layer(L, OVER);
    return (dio_script_layers){drawn_image(find_layer(L, UNDER)), drawn_image(over), over->top, over->bottom};
}

/* The picture behind the object at index 1, of which these rows are about to be drawn on. */
static dio_image canvas_for_rows(lua_State *L, int top, int height) {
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

static int check_coordinate(lua_State *L, int index, const char *what) {
    double number = floor(dio_lua_check_number(L, index, what));
    return (int)DIO_CLAMP(number, -1e8, 1e8);
}

/* Of a method whose object may have been left out by a dot in place of a colon. */
static dio_area check_corner(lua_State *L, int index) {
    if (!dio_lua_test(L, 1, &dio_lua_texture_class))
        check_layer(L);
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
    dio_canvas_pixel(canvas_for_rows(L, at.y, 1), at.x, at.y, colour_or_white(L, 4));
    return 0;
}

static int line(lua_State *L) {
    dio_area from = check_corner(L, 2), to = check_corner(L, 4);
    dio_image canvas = canvas_for_rows(L, DIO_MIN(from.y, to.y), abs(to.y - from.y) + 1);
    dio_canvas_line(canvas, from.x, from.y, to.x, to.y, colour_or_white(L, 6));
    return 0;
}

static int rect(lua_State *L) {
    dio_area area = check_rect(L, 2);
    dio_canvas_fill(canvas_for_rows(L, area.y, area.height), area, colour_or_white(L, 6));
    return 0;
}

static int outline(lua_State *L) {
    dio_area area = check_rect(L, 2);
    dio_canvas_outline(canvas_for_rows(L, area.y, area.height), area, colour_or_white(L, 6));
    return 0;
}

static int fill(lua_State *L) {
    dio_image canvas = canvas_for_rows(L, 0, INT_MAX);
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
    dio_image canvas = canvas_for_rows(L, area.y, area.height);
    if (canvas.pixels == source.pixels)
        dio_lua_error(L, "a texture cannot be drawn on itself; draw texture:copy() instead");
    dio_canvas_image(canvas, area, source, colour_or_white(L, 7));
    return 0;
}

/* ---- Text ---- */

typedef struct text_style {
    dio_pixel colour;
    int size;
    int align; /* how many halves of a line's width lie left of x */
    int width; /* to wrap at, or 0 */
} text_style;

/* A colour, or a table of options. */
static text_style check_style(lua_State *L, int index) {
    static const char *const alignments[] = {"left", "centre", "right", NULL};
    text_style style = {.colour = DIO_WHITE, .size = DIO_TEXT_USUAL};
    if (!lua_istable(L, index) || lua_rawlen(L, index)) {
        style.colour = colour_or_white(L, index);
        return style;
    }
    dio_lua_check_options(L, index, (const char *const[]){"colour", "size", "align", "width", NULL});
    if (dio_lua_option(L, index, "colour"))
        style.colour = dio_lua_check_pixel(L, -1, "colour");
    if (dio_lua_option(L, index, "size"))
        style.size = check_coordinate(L, -1, "size");
    if (dio_lua_option(L, index, "align"))
        style.align = dio_lua_check_choice(L, -1, "alignment", alignments);
    if (dio_lua_option(L, index, "width"))
        style.width = check_coordinate(L, -1, "width");
    return style;
}

static const char *check_text(lua_State *L, int index) {
    if (lua_isnoneornil(L, index))
        dio_lua_mismatch(L, index, "the text", "a string");
    return luaL_tolstring(L, index, NULL);
}

/* For the caller to free. */
static char *break_lines(const char *words, text_style style) {
    return style.width > 0 ? dio_text_wrap(words, style.size, style.width) : dio_string_copy(words);
}

static int text(lua_State *L) {
    dio_area at = check_corner(L, 2);
    text_style style = check_style(L, 5);
    const char *words = check_text(L, 4);
    dio_image canvas = canvas_for_rows(L, 0, 0); /* any error comes before the lines are allocated */
    int line_height = dio_text_measure(" ", style.size).height;
    char *lines = break_lines(words, style), *rest = lines;
    for (const char *row; at.y < canvas.height && (row = dio_strsep(&rest, "\n")); at.y += line_height) {
        int left = at.x - (int)((int64_t)dio_text_measure(row, style.size).width * style.align / 2);
        dio_canvas_text(canvas_for_rows(L, at.y, line_height), left, at.y, style.size, style.colour, row);
    }
    free(lines);
    return 0;
}

static int measure(lua_State *L) {
    text_style style = check_style(L, 3);
    char *lines = break_lines(check_text(L, 2), style);
    dio_area size = dio_text_measure(lines, style.size);
    free(lines);
    lua_pushinteger(L, size.width);
    lua_pushinteger(L, size.height);
    return 2;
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
    static const luaL_Reg methods[] = {{"pixel", pixel},     {"line", line},       {"rect", rect},
                                       {"outline", outline}, {"fill", fill},       {"image", image},
                                       {"text", text},       {"measure", measure}, {0}};
    static const dio_lua_field fields[] = {{"width", get_side, NULL, WIDTH},
                                           {"height", get_side, NULL, HEIGHT},
                                           {"under", get_under, NULL, 0},
                                           {0}};
    dio_lua_extend(L, &hud_class, methods, fields);
    dio_lua_extend(L, &dio_lua_texture_class, methods, NULL);
    for (int which = 0; which < LAYERS; which++) {
        dio_lua_new(L, &hud_class, sizeof(hud_layer));
        lua_setfield(L, DIO_LUA_CORE, layer_names[which]);
    }
}
