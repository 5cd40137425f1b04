/* Textures: those of files, which are shared and read-only, and those that a script makes and edits. */
#include "asset/mesh/shapes.h"
#include "render/canvas/canvas.h"
#include "script/api/assets/arrays.h"
#include "script/api/assets/assets.h"
#include "script/host/limits.h"
#include "script/host/loading.h"

#include <string.h>

typedef struct texture_owner {
    dio_texture *texture;
} texture_owner;

/* In place of a file's name. No file can have it. */
static const char made_by_script[] = "/script";

static int collect(lua_State *L) {
    texture_owner *owner = dio_lua_check(L, 1, &dio_lua_texture_class);
    dio_texture_release(owner->texture);
    return 0;
}

static int equals(lua_State *L) {
    const texture_owner *a = dio_lua_test(L, 1, &dio_lua_texture_class),
                        *b = dio_lua_test(L, 2, &dio_lua_texture_class);
    lua_pushboolean(L, a && b && a->texture == b->texture);
    return 1;
}

const dio_lua_class dio_lua_texture_class = {
    .name = "Texture", .metamethods = (const luaL_Reg[]){{"__gc", collect}, {"__eq", equals}, {0}}};

static texture_owner *push_owner(lua_State *L) {
    return dio_lua_new(L, &dio_lua_texture_class, sizeof(texture_owner));
}

void dio_lua_push_texture(lua_State *L, dio_texture *texture) {
    if (!texture) {
        lua_pushnil(L);
        return;
    }
    texture_owner *owner = push_owner(L);
    owner->texture = dio_texture_retain(texture);
}

dio_texture *dio_lua_check_texture(lua_State *L, int index) {
    texture_owner *owner = dio_lua_test(L, index, &dio_lua_texture_class);
    if (owner)
        return owner->texture;
    if (lua_type(L, index) != LUA_TSTRING)
        dio_lua_mismatch(L, index, "the image", "a file's name or a Texture");
    index = lua_absindex(L, index);
    owner = push_owner(L);
    const dio_script_loader *loader = &dio_lua_setup(L)->loader;
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, index, &report);
    owner->texture = strcasecmp(request.name, DIO_CHROME) == 0 ? dio_chrome_create()
                                                               : loader->texture(loader->context, &request);
    dio_lua_finish_request(L, &request, owner->texture);
    lua_replace(L, index);
    return owner->texture;
}

static dio_texture *check_self(lua_State *L, int index) {
    return ((texture_owner *)dio_lua_check(L, index, &dio_lua_texture_class))->texture;
}

dio_image dio_lua_edit_texture(lua_State *L, int index) {
    dio_texture *texture = check_self(L, index);
    if (!texture->name || strcmp(texture->name, made_by_script) != 0)
        dio_lua_error(L,
                      "a texture from a file is shared and cannot be changed; change texture:copy() instead");
    return dio_texture_edit(texture);
}

/* With no pixels, the new texture is clear. */
static void push_made(lua_State *L, dio_image image) {
    texture_owner *owner = push_owner(L);
    size_t bytes = (size_t)(image.width + DIO_TEXTURE_APRON) * (size_t)(image.height + DIO_TEXTURE_APRON) *
                   sizeof(dio_pixel);
    dio_lua_check_room(L, bytes + bytes / 2); /* with the smaller levels */
    dio_image source = image.pixels ? image : dio_canvas_create(image.width, image.height);
    owner->texture = dio_texture_create(source, made_by_script);
    if (!image.pixels)
        free(source.pixels);
}

static void fill_from(lua_State *L, int texture, int source) {
    dio_image image = dio_lua_edit_texture(L, texture);
    int top = lua_gettop(L);
    size_t count;
    const dio_pixel *pixels =
        lua_isfunction(L, source) ? NULL : dio_lua_check_pixels(L, source, "colours", &count);
    if (pixels)
        dio_lua_check_count(L, "colours", count, (size_t)image.width * (size_t)image.height, "pixels");
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) {
            if (pixels) {
                dio_canvas_row(image, y)[x] = *pixels++;
                continue;
            }
            lua_pushvalue(L, source);
            lua_pushinteger(L, x);
            lua_pushinteger(L, y);
            lua_call(L, 2, 4);
            dio_canvas_row(image, y)[x] =
                dio_lua_check_channels(L, top + 1, "the colour that the function returns");
            lua_settop(L, top);
        }
    lua_settop(L, top);
}

/* diorama.texture(name), or diorama.texture(width, height [, colour or function]) */
static int create(lua_State *L) {
    if (lua_type(L, 1) != LUA_TNUMBER) {
        lua_settop(L, 1);
        dio_lua_check_texture(L, 1);
        return 1;
    }
    lua_settop(L, 3);
    push_made(L, (dio_image){.width = dio_lua_check_integer(L, 1, "the width", 1, DIO_MAX_IMAGE_SIDE),
                             .height = dio_lua_check_integer(L, 2, "the height", 1, DIO_MAX_IMAGE_SIDE)});
    if (lua_isfunction(L, 3))
        fill_from(L, 4, 3);
    else if (!lua_isnil(L, 3))
        dio_canvas_clear(dio_lua_edit_texture(L, 4), dio_lua_check_pixel(L, 3, "the colour"));
    return 1;
}

static int set_pixels(lua_State *L) {
    fill_from(L, 1, 2);
    return 0;
}

static dio_pixel *check_texel(lua_State *L, dio_image image) {
    int x = dio_lua_check_integer(L, 2, "x", 0, image.width - 1);
    return dio_canvas_row(image, dio_lua_check_integer(L, 3, "y", 0, image.height - 1)) + x;
}

static int get_pixel(lua_State *L) {
    dio_pixel pixel = *check_texel(L, dio_texture_image(check_self(L, 1)));
    static const int shifts[] = {16, 8, 0, 24};
    for (int i = 0; i < 4; i++)
        lua_pushnumber(L, (pixel >> shifts[i] & 255) / 255.0);
    return 4;
}

static int set_pixel(lua_State *L) {
    *check_texel(L, dio_lua_edit_texture(L, 1)) = dio_lua_check_channels(L, 4, "the colour");
    return 0;
}

static int copy(lua_State *L) {
    push_made(L, dio_texture_image(check_self(L, 1)));
    return 1;
}

/* texture:frames(columns [, rows]) */
static int frames(lua_State *L) {
    dio_image sheet = dio_texture_image(check_self(L, 1));
    int columns = dio_lua_check_integer(L, 2, "columns", 1, sheet.width);
    int rows = lua_isnoneornil(L, 3) ? 1 : dio_lua_check_integer(L, 3, "rows", 1, sheet.height);
    if (sheet.width % columns || sheet.height % rows)
        dio_lua_error(L, "%dx%d pixels do not divide into %d by %d frames", sheet.width, sheet.height,
                      columns, rows);
    dio_image frame = {NULL, sheet.width / columns, sheet.height / rows, sheet.stride};
    lua_newtable(L);
    for (int i = 0; i < columns * rows; i++) {
        frame.pixels =
            dio_canvas_row(sheet, i / columns * frame.height) + (size_t)(i % columns * frame.width);
        push_made(L, frame);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

enum { WIDTH, HEIGHT };

static void get_side(lua_State *L, const dio_lua_field *field) {
    dio_image image = dio_texture_image(check_self(L, 1));
    lua_pushinteger(L, field->which == WIDTH ? image.width : image.height);
}

void dio_lua_open_texture(lua_State *L) {
    static const luaL_Reg methods[] = {{"get_pixel", get_pixel},   {"set_pixel", set_pixel},
                                       {"set_pixels", set_pixels}, {"copy", copy},
                                       {"frames", frames},         {0}};
    static const dio_lua_field fields[] = {
        {"width", get_side, NULL, WIDTH}, {"height", get_side, NULL, HEIGHT}, {0}};
    dio_lua_extend(L, &dio_lua_texture_class, methods, fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"texture", create}, {0}});
}
