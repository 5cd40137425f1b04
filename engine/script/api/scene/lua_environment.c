/* What surrounds the nodes: the lighting, the view distance, scene.fog and scene.background. */
#include "script/api/assets/assets.h"
#include "script/api/scene/fields.h"
#include "script/api/scene/nodes.h"
#include "script/host/loading.h"

#include <string.h>

enum { MOST_STARS = 1000000, SKY_FACES = 6 };

static const float usual_fog_distance = 100;
static const char *const fog_modes[] = {"none", "linear", "squared", NULL};
static const dio_lua_class fog_class = {.name = "Fog"}, background_class = {.name = "Background"};

static dio_surroundings *surroundings(lua_State *L) {
    return dio_scene_surroundings(dio_lua_scene(L));
}

static void get_environment(lua_State *L, const dio_lua_field *field) {
    lua_pushstring(L, surroundings(L)->environment_name);
}

static void set_environment(lua_State *L, const dio_lua_field *field) {
    if (!lua_toboolean(L, DIO_LUA_VALUE)) {
        dio_scene_set_environment(dio_lua_scene(L), NULL, NULL);
        return;
    }
    dio_lua_require_physical(L, field->name);
    const char *name = dio_lua_check_string(L, DIO_LUA_VALUE, field->name),
               *now = surroundings(L)->environment_name;
    if (now && strcmp(name, now) == 0) /* as when `update` sets it for every frame */
        return;
    const dio_script_loader *loader = &dio_lua_setup(L)->loader;
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, DIO_LUA_VALUE, &report);
    dio_lua_finish_request(L, &request, loader->environment(loader->context, &request));
}

static void get_exposure(lua_State *L, const dio_lua_field *field) {
    dio_lua_get_setting(L, field);
    if (surroundings(L)->film.auto_exposure)
        lua_pushfstring(L, lua_tonumber(L, -1) == 0 ? "auto" : "auto %f", lua_tonumber(L, -1));
}

static void set_exposure(lua_State *L, const dio_lua_field *field) {
    if (lua_type(L, DIO_LUA_VALUE) != LUA_TSTRING || lua_isnumber(L, DIO_LUA_VALUE)) {
        dio_lua_set_setting(L, field);
        return;
    }
    const char *text = lua_tostring(L, DIO_LUA_VALUE);
    if (strcmp(text, "auto") == 0)
        lua_pushnumber(L, 0);
    else if (strncmp(text, "auto ", 5) != 0 || !lua_stringtonumber(L, text + 5))
        dio_lua_mismatch(L, DIO_LUA_VALUE, field->name,
                         "a number of stops, \"auto\", or both, as in \"auto -1\"");
    lua_replace(L, DIO_LUA_VALUE);
    dio_lua_set_setting(L, field);
    surroundings(L)->film.auto_exposure = true;
}

/* ---- Fog. Giving it a colour or a distance turns it on. ---- */

static dio_fog *thickened_fog(lua_State *L) {
    dio_fog *fog = &surroundings(L)->fog;
    if (fog->mode == DIO_FOG_NONE)
        fog->mode = DIO_FOG_LINEAR;
    if (!fog->distance)
        fog->distance = usual_fog_distance;
    return fog;
}

static void set_fog_field(lua_State *L, const dio_lua_field *field) {
    dio_lua_set_setting(L, field);
    thickened_fog(L);
}

static void get_fog_distance(lua_State *L, const dio_lua_field *field) {
    float distance = surroundings(L)->fog.distance;
    lua_pushnumber(L, distance ? distance : usual_fog_distance);
}

static void get_fog_mode(lua_State *L, const dio_lua_field *field) {
    lua_pushstring(L, fog_modes[surroundings(L)->fog.mode]);
}

static void set_fog_mode(lua_State *L, const dio_lua_field *field) {
    int mode = dio_lua_check_choice(L, DIO_LUA_VALUE, "fog mode", fog_modes);
    thickened_fog(L)->mode = (dio_fog_mode)mode;
}

static void get_fog(lua_State *L, const dio_lua_field *field) {
    dio_lua_new(L, &fog_class, 0);
}

static void set_fog(lua_State *L, const dio_lua_field *field) {
    if (!lua_toboolean(L, DIO_LUA_VALUE)) {
        surroundings(L)->fog.mode = DIO_FOG_NONE;
        return;
    }
    get_fog(L, field);
    dio_lua_assign(L, -1, DIO_LUA_VALUE);
}

/* ---- The background. The field last given decides its kind. ---- */

static dio_background *show_background(lua_State *L, dio_background_kind kind, dio_texture *const *images,
                                       int count) {
    dio_background *background = &surroundings(L)->background;
    for (int i = 0; i < SKY_FACES; i++) {
        dio_texture *old = background->images[i];
        background->images[i] = i < count ? dio_texture_retain(images[i]) : NULL;
        dio_texture_release(old);
    }
    dio_show_background(surroundings(L), kind);
    return background;
}

enum { WHOLE, TOP, BOTTOM };

static void get_background_colour(lua_State *L, const dio_lua_field *field) {
    const dio_background *background = &surroundings(L)->background;
    bool lower = field->which == BOTTOM && background->kind == DIO_BACKGROUND_GRADIENT;
    dio_lua_push_field_vec3(L, lower ? background->bottom_colour : background->colour, field->name);
}

static void set_background_colour(lua_State *L, const dio_lua_field *field) {
    vec3s colour = dio_lua_check_field(L, DIO_LUA_VALUE, &dio_settings[DIO_SET_BACKGROUND_COLOUR]).colour;
    dio_background *background = &surroundings(L)->background;
    if (background->kind != DIO_BACKGROUND_GRADIENT)
        background->bottom_colour = background->colour;
    show_background(L, field->which == WHOLE ? DIO_BACKGROUND_COLOUR : DIO_BACKGROUND_GRADIENT, NULL, 0);
    *(field->which == BOTTOM ? &background->bottom_colour : &background->colour) = colour;
}

static void get_background_image(lua_State *L, const dio_lua_field *field) {
    const dio_background *background = &surroundings(L)->background;
    dio_lua_push_texture(L, background->kind == DIO_BACKGROUND_IMAGE ? background->images[0] : NULL);
}

static void set_background_image(lua_State *L, const dio_lua_field *field) {
    dio_texture *image = lua_toboolean(L, DIO_LUA_VALUE) ? dio_lua_check_texture(L, DIO_LUA_VALUE) : NULL;
    show_background(L, image ? DIO_BACKGROUND_IMAGE : DIO_BACKGROUND_COLOUR, &image, 1);
}

static int set_sky(lua_State *L) {
    dio_lua_check(L, 1, &background_class);
    if (!lua_istable(L, 2) || lua_rawlen(L, 2) != SKY_FACES)
        dio_lua_error(L, "a sky box is a list of six images, toward +X, -X, +Y, -Y, +Z and -Z");
    dio_texture *faces[SKY_FACES];
    for (int i = 0; i < SKY_FACES; i++) {
        lua_rawgeti(L, 2, i + 1);
        faces[i] = dio_lua_check_texture(L, -1);
    }
    show_background(L, DIO_BACKGROUND_SKY_BOX, faces, SKY_FACES);
    return 0;
}

enum { STARS, SEED };

static uint32_t *star_setting(lua_State *L, const dio_lua_field *field) {
    dio_background *background = &surroundings(L)->background;
    return field->which == SEED ? &background->star_seed : &background->star_count;
}

static void get_stars(lua_State *L, const dio_lua_field *field) {
    lua_pushinteger(L, *star_setting(L, field));
}

static void set_stars(lua_State *L, const dio_lua_field *field) {
    *star_setting(L, field) = (uint32_t)dio_lua_check_integer(L, DIO_LUA_VALUE, field->name, 0,
                                                              field->which == SEED ? INT_MAX : MOST_STARS);
}

static void get_background(lua_State *L, const dio_lua_field *field) {
    dio_lua_new(L, &background_class, 0);
}

static void set_background(lua_State *L, const dio_lua_field *field) {
    if (lua_type(L, DIO_LUA_VALUE) == LUA_TSTRING &&
        strcmp(lua_tostring(L, DIO_LUA_VALUE), "environment") == 0) {
        dio_lua_require_physical(L, "an environment");
        surroundings(L)->background_given = false;
        return;
    }
    get_background(L, field);
    if (lua_istable(L, DIO_LUA_VALUE) && !lua_rawlen(L, DIO_LUA_VALUE)) {
        dio_lua_assign(L, -1, DIO_LUA_VALUE);
        return;
    }
    bool names_file =
        lua_type(L, DIO_LUA_VALUE) == LUA_TSTRING && strchr(lua_tostring(L, DIO_LUA_VALUE), '.');
    bool is_image = names_file || dio_lua_test(L, DIO_LUA_VALUE, &dio_lua_texture_class);
    lua_pushvalue(L, DIO_LUA_VALUE);
    lua_setfield(L, -2, is_image ? "image" : "colour");
}

void dio_lua_open_environment(lua_State *L) {
    static const dio_lua_field scene_fields[] = {
        DIO_LUA_SETTING("ambient", AMBIENT),
        DIO_LUA_SETTING("render_distance", RENDER_DISTANCE),
        DIO_LUA_SETTING("lighting", LIGHTING),
        {"environment", get_environment, set_environment, 0},
        DIO_LUA_SETTING("environment_strength", ENVIRONMENT_STRENGTH),
        DIO_LUA_SETTING("environment_degrees", ENVIRONMENT_DEGREES),
        {"exposure", get_exposure, set_exposure, DIO_SET_EXPOSURE},
        DIO_LUA_SETTING("tonemap", TONEMAP),
        DIO_LUA_SETTING("bounce", BOUNCE),
        DIO_LUA_SETTING("bloom", BLOOM),
        {"fog", get_fog, set_fog, 0},
        {"background", get_background, set_background, 0},
        {0}};
    static const dio_lua_field fog_fields[] = {
        {"colour", dio_lua_get_setting, set_fog_field, DIO_SET_FOG_COLOUR},
        {"distance", get_fog_distance, set_fog_field, DIO_SET_FOG_DISTANCE},
        {"mode", get_fog_mode, set_fog_mode, 0},
        {0}};
    static const dio_lua_field background_fields[] = {
        {"colour", get_background_colour, set_background_colour, WHOLE},
        {"top", get_background_colour, set_background_colour, TOP},
        {"bottom", get_background_colour, set_background_colour, BOTTOM},
        {"image", get_background_image, set_background_image, 0},
        {"stars", get_stars, set_stars, STARS},
        {"seed", get_stars, set_stars, SEED},
        {0}};
    dio_lua_extend(L, &dio_lua_scene_class, NULL, scene_fields);
    dio_lua_extend(L, &fog_class, NULL, fog_fields);
    dio_lua_extend(L, &background_class, (const luaL_Reg[]){{"set_sky", set_sky}, {0}}, background_fields);
}
