/* Fonts, and text on the 2D layers and on textures. */
#include "script/api/assets/assets.h"
#include "script/api/drawing/drawing.h"
#include "script/host/loading.h"

#include <string.h>

typedef struct script_fonts {
    dio_fonts *fonts;
    dio_text_layout layout;
} script_fonts;

static int collect(lua_State *L);

static const dio_lua_class fonts_class = {.name = "Fonts",
                                          .metamethods = (const luaL_Reg[]){{"__gc", collect}, {0}}};
/* A font that the built-in Lua has looked up while the user's line was known. */
static const dio_lua_class font_class = {.name = "Font"};

static int collect(lua_State *L) {
    script_fonts *own = dio_lua_check(L, 1, &fonts_class);
    dio_fonts_destroy(own->fonts);
    dio_text_layout_free(&own->layout);
    return 0;
}

static script_fonts *find_fonts(lua_State *L) {
    dio_lua_push_core(L, "fonts");
    script_fonts *own = dio_lua_test(L, -1, &fonts_class);
    lua_pop(L, 1);
    if (!own->fonts)
        own->fonts = dio_fonts_create(dio_lua_setup(L)->files);
    return own;
}

dio_fonts *dio_lua_fonts(lua_State *L) {
    return find_fonts(L)->fonts;
}

dio_font *dio_lua_check_font(lua_State *L, int index) {
    dio_font **found = dio_lua_test(L, index, &font_class);
    if (found)
        return *found;
    dio_fonts *fonts = dio_lua_fonts(L);
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, index, &report);
    bool is_sans = strcmp(request.name, "sans") == 0;
    const dio_file *file = is_sans ? NULL
                                   : dio_files_require(dio_lua_setup(L)->files, request.user, request.name,
                                                       request.place, &report);
    dio_font *font = is_sans ? dio_fonts_sans(fonts, &report)
                     : file  ? dio_fonts_open(fonts, file, &report)
                             : NULL;
    dio_lua_finish_request(L, &request, true);
    return font;
}

/* core.font(name) */
static int find_font(lua_State *L) {
    dio_font *font = dio_lua_check_font(L, 1);
    *(dio_font **)dio_lua_new(L, &font_class, sizeof(dio_font *)) = font;
    return 1;
}

const char *dio_lua_check_text(lua_State *L, int index) {
    if (lua_isnoneornil(L, index))
        dio_lua_mismatch(L, index, "the text", "a string");
    const char *text = luaL_tolstring(L, index, NULL);
    lua_replace(L, index);
    return text;
}

const dio_text_layout *dio_lua_lay_out(lua_State *L, dio_text_style style, const char *text) {
    script_fonts *own = find_fonts(L);
    dio_report report = {0};
    dio_script_request request = {.name = "the text", .place = dio_lua_place(L, NULL), .report = &report};
    dio_lua_finish_request(L, &request,
                           dio_text_lay_out(&own->layout, own->fonts, style, text, request.place, &report));
    return &own->layout;
}

typedef struct text_options {
    dio_text_style style;
    dio_pixel colour;
    float angle;
} text_options;

/* A colour, or a table of options. */
static text_options check_text_options(lua_State *L, int index) {
    static const char *const alignments[] = {"left", "centre", "right", NULL};
    text_options options = {.style.size = DIO_TEXT_USUAL, .colour = DIO_WHITE};
    if (lua_isnoneornil(L, index))
        return options;
    if (!lua_istable(L, index) || lua_rawlen(L, index)) {
        options.colour = dio_lua_check_channels(L, index, "the colour");
        return options;
    }
    dio_lua_check_options(L, index,
                          (const char *const[]){"colour", "size", "align", "width", "font", "angle", NULL});
    if (dio_lua_option(L, index, "colour"))
        options.colour = dio_lua_check_pixel(L, -1, "colour");
    if (dio_lua_option(L, index, "align"))
        options.style.align = (dio_alignment)dio_lua_check_choice(L, -1, "alignment", alignments);
    if (dio_lua_option(L, index, "font"))
        options.style.font = dio_lua_check_font(L, lua_gettop(L));
    options.style.size = (float)dio_lua_number_option(L, index, "size", DIO_TEXT_USUAL);
    options.style.width = (float)dio_lua_number_option(L, index, "width", 0);
    options.angle = (float)dio_lua_number_option(L, index, "angle", 0);
    return options;
}

/* A skipped frame's text is laid out too, so that `check` and `pack` learn of its fonts. */
static int text(lua_State *L) {
    vec2s at = dio_lua_check_canvas_point(L, 2);
    const char *words = dio_lua_check_text(L, 4);
    text_options options = check_text_options(L, 5);
    const dio_text_layout *layout = dio_lua_lay_out(L, options.style, words);
    dio_image canvas = dio_lua_canvas_for_rows(L, 0, 0);
    if (!canvas.pixels)
        return 0;
    dio_span rows = dio_canvas_glyphs(canvas, dio_lua_fonts(L), layout, at, options.angle, options.colour);
    dio_lua_canvas_for_rows(L, rows.first, rows.end - rows.first);
    return 0;
}

static int measure(lua_State *L) {
    const char *words = dio_lua_check_text(L, 2);
    const dio_text_layout *layout = dio_lua_lay_out(L, check_text_options(L, 3).style, words);
    lua_pushinteger(L, layout->width);
    lua_pushinteger(L, layout->height);
    return 2;
}

void dio_lua_open_text(lua_State *L) {
    static const luaL_Reg methods[] = {{"text", text}, {"measure", measure}, {0}};
    dio_lua_extend(L, &dio_lua_hud_class, methods, NULL);
    dio_lua_extend(L, &dio_lua_texture_class, methods, NULL);
    dio_lua_extend(L, &fonts_class, NULL, NULL);
    dio_lua_extend(L, &font_class, NULL, NULL);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"font", find_font}, {0}});
    dio_lua_new(L, &fonts_class, sizeof(script_fonts));
    lua_setfield(L, DIO_LUA_CORE, "fonts");
}
