#include "scene/settings.h"

#include "asset/material/surface_fields.h"
#include "light/environment.h"
#include "scene/graph.h"
#include "scene/lights.h"

#define ROW(id, type, member, ...) \
    [DIO_SET_##id] = {__VA_ARGS__, .field = DIO_SET_##id, DIO_MEMBER(type, member)}
#define LIGHT(id, member, ...) ROW(id, dio_light, member, __VA_ARGS__)
#define CAMERA(id, member, ...) ROW(id, dio_lens, member, __VA_ARGS__)
#define SCENE(id, member, ...) ROW(id, dio_surroundings, member, __VA_ARGS__)
#define NOT_NEGATIVE DIO_RANGE(0, FLT_MAX)
#define PHYSICAL .is_physical = true

// clang-format off
const dio_field_spec dio_settings[DIO_SETTING_COUNT + 1] = {
    LIGHT(LIGHT_KIND,    kind,          "light",       DIO_WORDS("distant", "omni", "spot", "diffuse")),
    LIGHT(LIGHT_COLOUR,  colour,        "colour",      NOT_NEGATIVE),
    LIGHT(LIGHT_SHADOW,  casts_shadows, "shadow"),
    LIGHT(LIGHT_RANGE,   range,         "range",       NOT_NEGATIVE),
    LIGHT(LIGHT_FIXED,   fixed,         "fixed"),
    LIGHT(LIGHT_SIZE,    size,          "size",        NOT_NEGATIVE, PHYSICAL),
    LIGHT(INNER_ANGLE,   inner_angle,   "inner_angle", DIO_RANGE(0, 90), .label = "a spot's inner angle, from its axis,"),
    LIGHT(OUTER_ANGLE,   outer_angle,   "outer_angle", DIO_RANGE(0, 90), .label = "a spot's angle, from its axis,"),

    CAMERA(VIEW_ANGLE,   view_angle,     "fov",        DIO_RANGE(0, 180), .excludes_ends = true, .label = "the view angle (fov)"),
    CAMERA(ORTHO,        ortho_height,   "ortho",      NOT_NEGATIVE),
    CAMERA(FAR,          far_distance,   "far",        NOT_NEGATIVE, .label = "the far distance"),
    CAMERA(FOCUS,        focus_distance, "focus",      NOT_NEGATIVE, PHYSICAL),
    CAMERA(BLUR,         blur,           "blur",       DIO_RANGE(0, 10), PHYSICAL),

    SCENE(AMBIENT,           ambient,                  "ambient",         NOT_NEGATIVE),
    SCENE(RENDER_DISTANCE,   render_distance,          "render_distance", NOT_NEGATIVE, .label = "the render distance"),
    SCENE(FOG_COLOUR,        fog.colour,               "colour",          DIO_RANGE(0, 1)),
    SCENE(FOG_DISTANCE,      fog.distance,             "distance",        NOT_NEGATIVE, .excludes_ends = true, .label = "the fog's distance"),
    SCENE(BACKGROUND_COLOUR, background.colour,        "colour",          DIO_RANGE(0, 1)),
    SCENE(BACKGROUND_BOTTOM, background.bottom_colour, "colour",          DIO_RANGE(0, 1)),
    SCENE(LIGHTING,          lighting,                 "lighting",        DIO_WORDS("classic", "physical")),
    SCENE(ENVIRONMENT_STRENGTH, environment_strength,  "environment_strength", DIO_RANGE(0, 1e6f), PHYSICAL, .label = "the environment's strength"),
    SCENE(ENVIRONMENT_DEGREES,  environment_degrees,   "environment_degrees",  DIO_RANGE(-FLT_MAX, FLT_MAX), PHYSICAL),
    SCENE(EXPOSURE,          film.exposure,            "exposure",        DIO_RANGE(-30, 30), PHYSICAL, .label = "exposure, in stops,"),
    SCENE(TONEMAP,           film.tonemap,             "tonemap",         DIO_WORDS("neutral", "filmic", "none"), PHYSICAL),
    SCENE(BOUNCE,            bounces,                  "bounce",          PHYSICAL),
    SCENE(BLOOM,             film.bloom,               "bloom",           DIO_RANGE(0, 10), PHYSICAL),
};
// clang-format on

static void *holder_of(dio_scene *scene, dio_node node, dio_setting setting) {
    if (setting >= DIO_FIRST_SCENE_SETTING)
        return &scene->environment;
    return setting >= DIO_FIRST_CAMERA_SETTING ? (void *)dio_node_lens(scene, node)
                                               : (void *)dio_node_light(scene, node);
}

dio_field_value dio_setting_get(dio_scene *scene, dio_node node, dio_setting setting) {
    if (setting == DIO_SET_LIGHT_SHADOW)
        return (dio_field_value){.flag = dio_lights_casts(scene, dio_node_light(scene, node))};
    return dio_field_get(holder_of(scene, node, setting), &dio_settings[setting]);
}

/* Surfaces learn of the lighting from an override above every node. */
static void set_lighting(dio_scene *scene, dio_lighting lighting) {
    if (scene->environment.lighting == lighting || scene->environment.lighting_forced)
        return;
    scene->environment.lighting = lighting;
    const dio_surface physical = {DIO_GIVEN(DIO_SURFACE_IS_PHYSICAL), .is_physical = true};
    dio_graph_set_top_override(scene, lighting == DIO_LIGHTING_PHYSICAL ? &physical : NULL);
    dio_scene_set_environment(scene, scene->environment.environment, scene->environment.environment_name);
}

void dio_setting_set(dio_scene *scene, dio_node node, dio_setting setting, dio_field_value value) {
    if (setting == DIO_SET_LIGHTING) {
        set_lighting(scene, (dio_lighting)value.choice);
        return;
    }
    void *holder = holder_of(scene, node, setting);
    dio_field_store(holder, &dio_settings[setting], value);
    dio_light *light = holder;
    switch (setting) {
    case DIO_SET_LIGHT_SHADOW:
        light->shadow_given = true;
        break;
    case DIO_SET_INNER_ANGLE:
        light->outer_angle = fmaxf(light->outer_angle, value.number);
        break;
    case DIO_SET_OUTER_ANGLE:
        light->inner_angle = fminf(light->inner_angle, value.number);
        break;
    case DIO_SET_FOCUS:
        ((dio_lens *)holder)->focus_node = DIO_NO_NODE;
        break;
    case DIO_SET_AMBIENT:
        scene->environment.ambient_given = true;
        break;
    case DIO_SET_EXPOSURE:
        scene->environment.film.auto_exposure = false;
        break;
    default:
        break;
    }
}

void dio_scene_expose_automatically(dio_scene *scene) {
    scene->environment.film.exposure = 0;
    scene->environment.film.auto_exposure = true;
}

void dio_scene_force_lighting(dio_scene *scene, dio_lighting lighting) {
    set_lighting(scene, lighting);
    scene->environment.lighting_forced = true;
}

void dio_scene_set_environment(dio_scene *scene, dio_environment_map *map, const char *name) {
    dio_surroundings *around = &scene->environment;
    char *copy = name ? dio_string_copy(name) : NULL;
    dio_environment_retain(map);
    dio_environment_release(around->environment);
    free(around->environment_name);
    around->environment = map;
    around->environment_name = copy;
    if (!around->ambient_given)
        around->ambient = glms_vec3_broadcast(dio_has_environment(around) ? 0 : DIO_USUAL_AMBIENT);
}

char *dio_scene_check_physical(dio_scene *scene, const char *what, const char *remedy) {
    if (scene->environment.lighting == DIO_LIGHTING_PHYSICAL || scene->environment.lighting_forced)
        return NULL;
    return dio_format("%s needs physical lighting; %s", what, remedy);
}

char *dio_scene_check_field(dio_scene *scene, const dio_field_spec *spec, dio_field_value value,
                            const char *remedy) {
    if (spec != &dio_surface_fields[DIO_SURFACE_EMISSIVE] || glms_vec3_max(value.colour) <= 1)
        return spec->is_physical ? dio_scene_check_physical(scene, spec->name, remedy) : NULL;
    return dio_scene_check_physical(scene, "emissive above 1",
                                    dio_looks_like_bytes(value.colour) ? DIO_DIVIDE_BY_255 : remedy);
}
