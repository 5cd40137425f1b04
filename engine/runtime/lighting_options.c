#include "runtime/lighting_options.h"

#include "formats/common/tokenizer.h"
#include "light/environment.h"
#include "platform/libc.h"
#include "scene/settings.h"

#include <string.h>

static const dio_place nowhere = {0};

/* Reads that many numbers with commas or spaces between, which the setting must allow. */
static bool parse_setting(const char *text, dio_setting setting, dio_field_value *value) {
    const dio_field_spec *spec = &dio_settings[setting];
    for (int i = 0; i < dio_value_numbers(spec->kind); i++) {
        char *end;
        text += i && *text == ',';
        value->numbers[i] = (float)dio_strtod(text, &end);
        if (end == text)
            return false;
        text = end;
    }
    char *problem = dio_field_check(spec, *value);
    bool is_good = !problem && !*text;
    free(problem);
    return is_good;
}

static bool parse_colour(const char *text, dio_field_value *value) {
    const char *digits = text + (*text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return parse_setting(text, DIO_SET_BACKGROUND_COLOUR, value);
    value->colour = dio_pixel_colour((dio_pixel)strtoul(digits, NULL, 16));
    return true;
}

static bool is(const char *option, const char *word) {
    return option && dio_is_keyword(option, word);
}

static bool names_file(const char *text) {
    const char *dot = strrchr(text, '.');
    return dot && ((dot[1] | 0x20) >= 'a' && (dot[1] | 0x20) <= 'z');
}

static bool needs_physical(const dio_lighting_options *options) {
    return options->environment || options->exposure || is(options->background, "environment");
}

bool dio_lighting_options_check(const dio_lighting_options *options, dio_report *report) {
    const char *exposure = options->exposure, *background = options->background,
               *around = options->environment;
    dio_field_value value = {0};
    if (needs_physical(options) && options->lighting - 1 == DIO_LIGHTING_CLASSIC)
        return dio_error(report, nowhere,
                         "an environment or an exposure needs physical lighting, not --lighting classic");
    if (around && !is(around, "sky") && !is(around, "studio") && !is(around, "none") && !names_file(around))
        return dio_error(report, nowhere,
                         "--environment takes sky, studio, none, or a .hdr or .exr file, not '%s'", around);
    if (exposure && !is(exposure, "auto") && !parse_setting(exposure, DIO_SET_EXPOSURE, &value))
        return dio_error(report, nowhere, "--exposure takes stops from %g to %g, or auto, not '%s'",
                         dio_settings[DIO_SET_EXPOSURE].low, dio_settings[DIO_SET_EXPOSURE].high, exposure);
    if (background && !is(background, "environment") && !names_file(background) &&
        !parse_colour(background, &value))
        return dio_error(
            report, nowhere,
            "--background takes r,g,b from 0 to 1, rrggbb, an image file or environment, not '%s'",
            background);
    return true;
}

void dio_lighting_options_begin(const dio_lighting_options *options, dio_scene *scene) {
    if (options->lighting || needs_physical(options))
        dio_scene_force_lighting(scene, options->lighting ? options->lighting - 1 : DIO_LIGHTING_PHYSICAL);
}

static bool set_background(const char *text, dio_scene *scene, dio_files *files, dio_assets *assets,
                           dio_report *report) {
    dio_surroundings *around = dio_scene_surroundings(scene);
    dio_field_value value = {0};
    if (is(text, "environment")) {
        around->background_given = false;
    } else if (parse_colour(text, &value)) {
        around->background.colour = value.colour;
        dio_show_background(around, DIO_BACKGROUND_COLOUR);
    } else {
        const dio_file *file = dio_files_admit(files, text, report);
        dio_texture *image = file ? dio_assets_texture(assets, file, report) : NULL;
        if (!image)
            return false;
        dio_texture_release(around->background.images[0]);
        around->background.images[0] = image;
        dio_show_background(around, DIO_BACKGROUND_IMAGE);
    }
    return true;
}

bool dio_lighting_options_apply(const dio_lighting_options *options, dio_scene *scene, dio_scn *scn,
                                dio_files *files, dio_assets *assets, dio_report *report) {
    const char *name = options->environment;
    dio_field_value stops = {0};
    if (is(options->exposure, "auto"))
        dio_scene_expose_automatically(scene);
    else if (options->exposure && parse_setting(options->exposure, DIO_SET_EXPOSURE, &stops))
        dio_setting_set(scene, DIO_NO_NODE, DIO_SET_EXPOSURE, stops);
    if (name &&
        !(names_file(name) ? dio_scn_read_environment(scn, dio_files_admit(files, name, report), name, report)
                           : dio_scn_set_environment(scn, (dio_scn_name){.text = name}, report)))
        return false;
    return !options->background || set_background(options->background, scene, files, assets, report);
}

void dio_light_lone_model(const dio_lighting_options *options, dio_scene *scene, const dio_file *file,
                          const dio_model *model) {
    bool is_gltf = is(file->extension, "gltf") || is(file->extension, "glb");
    if ((is_gltf && !model->is_classic) || dio_scn_physical_command(file, model))
        dio_setting_set(scene, DIO_NO_NODE, DIO_SET_LIGHTING,
                        (dio_field_value){.choice = DIO_LIGHTING_PHYSICAL});
    dio_surroundings *around = dio_scene_surroundings(scene);
    if (around->lighting != DIO_LIGHTING_PHYSICAL || options->environment)
        return;
    dio_environment_map *studio = dio_environment_studio();
    dio_scene_set_environment(scene, studio, "studio");
    dio_environment_release(studio);
    around->background_given = true;
}
