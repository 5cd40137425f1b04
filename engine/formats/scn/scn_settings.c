/* The .scn lines that stand alone: declarations, and the scene's surroundings. */
#include "formats/scn/scn_reader.h"
#include "image/image.h"
#include "light/environment.h"

#include <string.h>

enum { MAX_STARS = 1000000 };

static bool take_name(dio_scn_pass *pass, const char *what, dio_scn_name *name) {
    if (!dio_take_word(&pass->tokens, what))
        return false;
    *name = dio_scn_taken(pass);
    return true;
}

static bool take_file_name(dio_scn_pass *pass, dio_scn_name *name) {
    return take_name(pass, "a file name", name) && dio_expect_line_end(&pass->tokens);
}

static bool read_mount(dio_scn_pass *pass) {
    dio_scn_name name;
    return take_file_name(pass, &name) &&
           dio_files_mount_inner(pass->scn->files, name.user, name.text, name.place, pass->tokens.report);
}

static bool read_script(dio_scn_pass *pass) {
    dio_scn_name name;
    if (!take_file_name(pass, &name))
        return false;
    const dio_file *file =
        dio_files_require(pass->scn->files, name.user, name.text, name.place, pass->tokens.report);
    if (file && pass->destination->scripts)
        DIO_PUSH(*pass->destination->scripts, file);
    else if (file)
        dio_field_warning(&pass->tokens, "a scene that is placed with 'object' gives only its nodes, so this "
                                         "script is not run; 'include' would run it");
    return file != NULL;
}

static bool read_model(dio_scn_pass *pass) {
    dio_scn_name alias, name;
    if (!take_name(pass, "a name for the model", &alias) || !take_file_name(pass, &name))
        return false;
    dio_scn_set_alias(pass->scn, pass->source->declarations, alias.text, name);
    if (pass->destination) { /* loading it now puts any error on the line that names the file */
        name.text = alias.text;
        dio_scn_resolve(pass->scn, pass->source, name, pass->tokens.report);
    } else {
        dio_scn_note(pass, (dio_scn_reference){.alias = dio_arena_string(&pass->scn->arena, alias.text),
                                               dio_arena_string(&pass->scn->arena, name.text)});
    }
    return true;
}

/* The prescan fills the slot. A file that cannot be read only matters once a polygon uses it. */
static bool read_texture(dio_scn_pass *pass) {
    dio_scn_name name;
    if (!take_file_name(pass, &name))
        return false;
    double slot;
    if (dio_parse_number(name.text, &slot))
        return dio_field_error(&pass->tokens,
                               "only a polygon in a .3do can choose a slot; to put a picture on "
                               "an object, write 'image file'");
    dio_report problems = {0};
    dio_texture *texture = dio_scn_texture(pass->scn, name, &problems);
    if (pass->destination) {
        DIO_EACH (each, problems.diagnostics)
            dio_field_warning(&pass->tokens, "%s", each->message);
        if (texture && pass->subject.kind & (DIO_SCN_OBJECT | DIO_SCN_GROUP | DIO_SCN_MATERIAL))
            pass->source->declarations->stray_texture = dio_field_place(&pass->tokens, 0);
        dio_texture_release(texture);
    } else {
        DIO_ARENA_PUSH(&pass->scn->arena, pass->source->declarations->slots,
                       (dio_texture_slot){dio_arena_string(&pass->scn->arena, name.text), texture});
    }
    dio_report_clear(&problems);
    return true;
}

static bool read_angles(dio_scn_pass *pass) {
    static const char *const units[] = {"degrees", "radians", NULL};
    int unit;
    if (!dio_take_choice(&pass->tokens, units, &unit))
        return false;
    pass->radians = unit == 1;
    pass->knows_angles = true;
    return true;
}

/* Surroundings */

bool dio_scn_check_lighting(dio_scn_pass *pass, const dio_field_spec *spec, dio_field_value value) {
    /* A prescan may not have come to the `lighting` line yet, and the kit serves both kinds. */
    return !pass->destination || pass->source->file->contents ||
           dio_expect_no_problem(&pass->tokens, 0,
                                 dio_scene_check_field(pass->scn->scene, spec, value, DIO_SCN_ADD_PHYSICAL));
}

bool dio_scn_take_setting(dio_scn_pass *pass, dio_setting setting) {
    dio_field_value value = {0};
    if (!dio_take_field(&pass->tokens, &dio_settings[setting], &value) ||
        !dio_scn_check_lighting(pass, &dio_settings[setting], value))
        return false;
    dio_setting_set(pass->scn->scene, pass->subject.node, setting, value);
    return true;
}

static dio_surroundings *surroundings_of(const dio_scn_pass *pass) {
    return dio_scene_surroundings(pass->scn->scene);
}

static bool use_environment(dio_scn *scn, dio_environment_map *map, const char *name) {
    dio_scene_set_environment(scn->scene, map, name);
    dio_environment_release(map);
    return true;
}

bool dio_scn_read_environment(dio_scn *scn, const dio_file *file, const char *name, dio_report *report) {
    dio_environment_map *map = file ? dio_assets_environment(scn->assets, file, report) : NULL;
    return map && use_environment(scn, map, name);
}

bool dio_scn_set_environment(dio_scn *scn, dio_scn_name name, dio_report *report) {
    if (dio_is_keyword(name.text, "sky"))
        return use_environment(scn, dio_environment_sky(), "sky");
    if (dio_is_keyword(name.text, "studio"))
        return use_environment(scn, dio_environment_studio(), "studio");
    if (dio_means_no_image(name.text))
        return use_environment(scn, NULL, NULL);
    if (!strchr(name.text, '.'))
        return dio_error(
            report, name.place,
            "unknown environment '%s'; write sky, studio, or a .hdr or .exr file with its ending", name.text);
    const dio_file *file = dio_files_require(scn->files, name.user, name.text, name.place, report);
    return dio_scn_read_environment(scn, file, name.text, report);
}

static bool read_environment(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_scn_name name;
    return dio_expect_no_problem(
               tokens, 0, dio_scene_check_physical(pass->scn->scene, "environment", DIO_SCN_ADD_PHYSICAL)) &&
           take_name(pass, "a file name, sky or studio", &name) && dio_expect_no_decimal_comma(tokens) &&
           (!dio_fields_left(tokens) || dio_scn_take_setting(pass, DIO_SET_ENVIRONMENT_STRENGTH)) &&
           (!dio_fields_left(tokens) || dio_scn_take_setting(pass, DIO_SET_ENVIRONMENT_DEGREES)) &&
           dio_expect_line_end(tokens) && dio_scn_set_environment(pass->scn, name, tokens->report);
}

static bool read_exposure(dio_scn_pass *pass) {
    if (!dio_fields_left(&pass->tokens) || !dio_is_keyword(dio_peek_word(&pass->tokens), "auto"))
        return dio_scn_take_setting(pass, DIO_SET_EXPOSURE);
    pass->tokens.taken++;
    dio_scene_expose_automatically(pass->scn->scene);
    dio_field_value stops = {0};
    if (dio_fields_left(&pass->tokens) &&
        !dio_take_field(&pass->tokens, &dio_settings[DIO_SET_EXPOSURE], &stops))
        return false;
    surroundings_of(pass)->film.exposure = stops.number;
    return dio_scn_check_lighting(pass, &dio_settings[DIO_SET_EXPOSURE], (dio_field_value){0});
}

static bool read_fog(dio_scn_pass *pass) {
    static const char *const modes[] = {"linear", "squared", NULL};
    int mode = 0;
    if (!dio_scn_take_setting(pass, DIO_SET_FOG_COLOUR) ||
        !dio_scn_take_setting(pass, DIO_SET_FOG_DISTANCE) ||
        (dio_fields_left(&pass->tokens) && !dio_take_choice(&pass->tokens, modes, &mode)))
        return false;
    surroundings_of(pass)->fog.mode = DIO_FOG_LINEAR + mode;
    return true;
}

static bool read_back_colour(dio_scn_pass *pass) {
    dio_show_background(surroundings_of(pass), DIO_BACKGROUND_COLOUR);
    return dio_scn_take_setting(pass, DIO_SET_BACKGROUND_COLOUR);
}

static bool take_images(dio_scn_pass *pass, int count, dio_texture **images) {
    for (int i = 0; i < count; i++) {
        dio_scn_name name;
        if (!take_name(pass, "an image file", &name))
            return false;
        dio_texture *texture = dio_scn_texture(pass->scn, name, pass->tokens.report);
        if (!texture)
            return false;
        dio_texture_release(images[i]);
        images[i] = texture;
    }
    return true;
}

static bool read_background(dio_scn_pass *pass) {
    static const char *const kinds[] = {"colour", "gradient", "image", "skybox", NULL};
    static const char *const usages[] = {"colour r g b", "gradient r g b r g b", "image file",
                                         "skybox right left top bottom back front"};
    dio_tokenizer *tokens = &pass->tokens;
    dio_background *background = &surroundings_of(pass)->background;
    int kind = DIO_BACKGROUND_COLOUR;
    if (!dio_number_is_next(tokens) && !dio_is_named_colour(tokens, tokens->taken) &&
        !dio_take_choice(tokens, kinds, &kind))
        return false;
    tokens->usage = usages[kind];
    bool ok =
        kind >= DIO_BACKGROUND_IMAGE
            ? take_images(pass, kind == DIO_BACKGROUND_IMAGE ? 1 : 6, background->images)
            : dio_scn_take_setting(pass, DIO_SET_BACKGROUND_COLOUR) &&
                  (kind == DIO_BACKGROUND_COLOUR || dio_scn_take_setting(pass, DIO_SET_BACKGROUND_BOTTOM));
    if (ok)
        dio_show_background(surroundings_of(pass), kind);
    return ok;
}

static bool read_stars(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    long count, seed = 0;
    if (!dio_take_integer(tokens, "a number of stars", 0, MAX_STARS, &count) ||
        (dio_fields_left(tokens) && !dio_take_integer(tokens, "a seed", 0, INT32_MAX, &seed)))
        return false;
    surroundings_of(pass)->background.star_count = (uint32_t)count;
    surroundings_of(pass)->background.star_seed = (uint32_t)seed;
    return true;
}

const dio_scn_command dio_scn_setting_commands[] = {
    {"let", "name value", dio_scn_read_let, .declares = true},
    {"model", "name file", read_model, .declares = true},
    {"texture", "file", read_texture, .declares = true},
    {"mount", "archive", read_mount, .declares = true},
    {"script", "file", .read = read_script},
    {"angles", "degrees/radians", .read = read_angles},
    {"renderdistance", "distance", .setting = DIO_SET_RENDER_DISTANCE, .surrounding = true},
    {"fog", "r g b distance [linear/squared]", read_fog, .surrounding = true},
    {"backcolour", "r g b", read_back_colour, .surrounding = true},
    {"background", "colour/gradient/image/skybox ...", read_background, .surrounding = true},
    {"stars", "count [seed]", read_stars, .surrounding = true},
    {"lighting", "classic/physical", .setting = DIO_SET_LIGHTING, .declares = true, .surrounding = true},
    {"environment", "file/sky/studio [strength [degrees]]", read_environment, .surrounding = true},
    {"exposure", "stops, or auto [stops]", read_exposure, .surrounding = true},
    {"tonemap", "neutral/filmic/none", .setting = DIO_SET_TONEMAP, .surrounding = true},
    {"bounce", "0/1", .setting = DIO_SET_BOUNCE, .surrounding = true},
    {"bloom", "strength", .setting = DIO_SET_BLOOM, .surrounding = true},
    {0},
};
