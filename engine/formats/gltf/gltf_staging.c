#include "formats/gltf/gltf_staging.h"

#include "asset/animation/animation.h"
#include "scene/settings.h"

#include <string.h>

/* The names are part of the file format. */
static const struct {
    const char *key;
    dio_setting setting;
} settings[] = {
    {"lighting", DIO_SET_LIGHTING},
    {"ambient", DIO_SET_AMBIENT},
    {"renderDistance", DIO_SET_RENDER_DISTANCE},
    {"fogColour", DIO_SET_FOG_COLOUR},
    {"fogDistance", DIO_SET_FOG_DISTANCE},
    {"backgroundColour", DIO_SET_BACKGROUND_COLOUR},
    {"backgroundBottom", DIO_SET_BACKGROUND_BOTTOM},
    {"environmentStrength", DIO_SET_ENVIRONMENT_STRENGTH},
    {"environmentDegrees", DIO_SET_ENVIRONMENT_DEGREES},
    {"exposure", DIO_SET_EXPOSURE},
    {"tonemap", DIO_SET_TONEMAP},
    {"bounce", DIO_SET_BOUNCE},
    {"bloom", DIO_SET_BLOOM},
};

static json_t *describe_value(const dio_field_spec *spec, dio_field_value value) {
    return spec->kind == DIO_VALUE_FLAG     ? json_boolean(value.flag)
           : spec->kind == DIO_VALUE_CHOICE ? json_string(spec->words[value.choice])
           : spec->kind == DIO_VALUE_NUMBER
               ? json_real(value.number)
               : json_pack("[fff]", value.colour.x, value.colour.y, value.colour.z);
}

static bool is_built_in(const char *environment) {
    return !strcmp(environment, "sky") || !strcmp(environment, "studio");
}

json_t *dio_gltf_describe_staging(dio_save *save, dio_scene *scene) {
    const dio_surroundings *around = dio_scene_surroundings(scene);
    const dio_background *background = &around->background;
    const char *environment = dio_has_environment(around) ? around->environment_name : NULL;
    bool lacks_panorama = environment && !is_built_in(environment);
    if (lacks_panorama || background->kind > DIO_BACKGROUND_GRADIENT || background->star_count)
        dio_warning(save->report, DIO_IN_FILE(save->path), "glTF cannot hold the scene's %s",
                    lacks_panorama ? "environment" : "background images or stars");
    json_t *json =
        json_pack("{ss sb sb sb si}", "environment",
                  lacks_panorama ? "studio"
                  : environment  ? environment
                                 : "none",
                  "autoExposure", around->film.auto_exposure, "background", around->background_given,
                  "gradient", background->kind == DIO_BACKGROUND_GRADIENT, "fog", around->fog.mode);
    for (size_t i = 0; i < DIO_COUNT(settings); i++) {
        dio_setting setting = settings[i].setting;
        if (setting != DIO_SET_AMBIENT || around->ambient_given)
            json_object_set_new(
                json, settings[i].key,
                describe_value(&dio_settings[setting], dio_setting_get(scene, DIO_NO_NODE, setting)));
    }
    return json;
}

/* A value that makes no sense is passed over, as any other program would pass over it. */
static void restore_setting(dio_scene *scene, const json_t *json, const char *key, dio_setting setting) {
    const dio_field_spec *spec = &dio_settings[setting];
    dio_field_value value = dio_setting_get(scene, DIO_NO_NODE, setting);
    if (spec->kind == DIO_VALUE_FLAG)
        value.flag = json_is_true(json_object_get(json, key));
    else if (spec->kind == DIO_VALUE_NUMBER)
        value.number = dio_gltf_number(json, key, value.number);
    else if (spec->kind == DIO_VALUE_COLOUR)
        dio_gltf_vector(json, key, value.numbers, 3);
    for (int i = 0; spec->kind == DIO_VALUE_CHOICE && spec->words[i]; i++)
        if (!strcmp(spec->words[i], dio_gltf_text(json, key)))
            value.choice = i;
    char *problem = dio_field_check(spec, value);
    if (!problem)
        dio_setting_set(scene, DIO_NO_NODE, setting, value);
    free(problem);
}

const char *dio_gltf_restore_staging(dio_scene *scene, dio_node object) {
    const dio_model *model = dio_node_model(scene, object);
    json_t *json = json_loads(model->staging, JSON_DECODE_INT_AS_REAL, NULL);
    for (size_t i = 0; i < DIO_COUNT(settings); i++)
        if (json_object_get(json, settings[i].key))
            restore_setting(scene, json, settings[i].key, settings[i].setting);
    if (json_is_true(json_object_get(json, "autoExposure")))
        dio_scene_expose_automatically(scene);
    const char *environment = dio_gltf_text(json, "environment");
    environment = !strcmp(environment, "sky") ? "sky" : is_built_in(environment) ? "studio" : "none";
    bool is_physical = !strcmp(dio_gltf_text(json, "lighting"), "physical");
    dio_surroundings *around = dio_scene_surroundings(scene);
    around->background_given = json_is_true(json_object_get(json, "background"));
    if (json_is_true(json_object_get(json, "gradient")))
        around->background.kind = DIO_BACKGROUND_GRADIENT;
    size_t fog = dio_gltf_size(json, "fog", DIO_FOG_NONE);
    around->fog.mode = fog <= DIO_FOG_SQUARED && around->fog.distance > 0 ? fog : DIO_FOG_NONE;

    dio_node camera = dio_scene_find(scene, object, dio_gltf_text(json, "camera"));
    if (dio_node_lens(scene, camera))
        dio_scene_set_camera(scene, camera);
    int tour = dio_model_find_clip(model, DIO_GLTF_TOUR, NULL);
    if (tour != DIO_NONE)
        dio_player_play(dio_node_player(scene, object), (dio_playback){.clip = tour, .speed = 1}, 0);
    json_decref(json);
    return is_physical ? environment : NULL;
}
