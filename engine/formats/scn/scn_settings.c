/* The .scn lines that stand alone: declarations, and the scene's surroundings. */
#include "formats/scn/scn_reader.h"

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

static dio_environment *environment_of(const dio_scn_pass *pass) {
    return dio_scene_environment(pass->scn->scene);
}

static bool read_render_distance(dio_scn_pass *pass) {
    return dio_scn_take_positive(&pass->tokens, "the distance", &environment_of(pass)->render_distance);
}

static bool read_fog(dio_scn_pass *pass) {
    static const char *const modes[] = {"linear", "squared", NULL};
    dio_tokenizer *tokens = &pass->tokens;
    dio_fog fog;
    int mode = 0;
    if (!dio_scn_take_colour(tokens, 1, &fog.colour) ||
        !dio_scn_take_positive(tokens, "the fog's distance", &fog.distance) ||
        (dio_fields_left(tokens) && !dio_take_choice(tokens, modes, &mode)))
        return false;
    fog.mode = DIO_FOG_LINEAR + mode;
    environment_of(pass)->fog = fog;
    return true;
}

static bool read_back_colour(dio_scn_pass *pass) {
    dio_background *background = &environment_of(pass)->background;
    background->kind = DIO_BACKGROUND_COLOUR;
    return dio_scn_take_colour(&pass->tokens, 1, &background->colour);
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
    dio_background *background = &environment_of(pass)->background;
    int kind = DIO_BACKGROUND_COLOUR;
    if (!dio_number_is_next(tokens) && !dio_take_choice(tokens, kinds, &kind))
        return false;
    tokens->usage = usages[kind];
    bool ok = kind >= DIO_BACKGROUND_IMAGE
                  ? take_images(pass, kind == DIO_BACKGROUND_IMAGE ? 1 : 6, background->images)
                  : dio_scn_take_colour(tokens, 1, &background->colour) &&
                        (kind == DIO_BACKGROUND_COLOUR ||
                         dio_scn_take_colour(tokens, 1, &background->bottom_colour));
    if (ok)
        background->kind = kind;
    return ok;
}

static bool read_stars(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    long count, seed = 0;
    if (!dio_take_integer(tokens, "a number of stars", 0, MAX_STARS, &count) ||
        (dio_fields_left(tokens) && !dio_take_integer(tokens, "a seed", 0, INT32_MAX, &seed)))
        return false;
    environment_of(pass)->background.star_count = (uint32_t)count;
    environment_of(pass)->background.star_seed = (uint32_t)seed;
    return true;
}

const dio_scn_command dio_scn_setting_commands[] = {
    {"model", "name file", read_model, .declares = true},
    {"texture", "file", read_texture, .declares = true},
    {"mount", "archive", read_mount, .declares = true},
    {"script", "file", .read = read_script},
    {"angles", "degrees/radians", .read = read_angles},
    {"renderdistance", "distance", read_render_distance, .surrounding = true},
    {"fog", "r g b distance [linear/squared]", read_fog, .surrounding = true},
    {"backcolour", "r g b", read_back_colour, .surrounding = true},
    {"background", "colour/gradient/image/skybox ...", read_background, .surrounding = true},
    {"stars", "count [seed]", read_stars, .surrounding = true},
    {0},
};
