/* The .scn lines that belong to the node or material above them. */
#include "asset/animation/animation.h"
#include "formats/scn/scn_reader.h"
#include "scene/rotation.h"

#include <string.h>

static bool read_name(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_scene *scene = pass->scn->scene;
    const char *name = dio_take_word(tokens, "a name");
    if (!name)
        return false;
    if (!*name || strchr(name, '/'))
        return dio_field_error(tokens, "a name cannot be empty or hold '/', which steps into a placed scene");
    dio_node_set_scope(scene, pass->subject.node, pass->destination->group);
    if (dio_node_set_name(scene, pass->subject.node, name))
        return true;
    dio_place holder = dio_node_source(scene, dio_scene_find(scene, pass->destination->group, name));
    if (!holder.file)
        return dio_field_error(tokens, "the name '%s' is taken", name);
    return dio_field_error(tokens, "the name '%s' is already taken by %s:%d", name, holder.file, holder.line);
}

static bool add_link(dio_scn_pass *pass, int kind) {
    if (!dio_take_word(&pass->tokens, "the name of a node"))
        return false;
    dio_scn_name name = dio_scn_taken(pass);
    DIO_ARENA_PUSH(&pass->destination->arena, pass->destination->links,
                   (dio_scn_link){kind, pass->subject.node,
                                  dio_arena_string(&pass->destination->arena, name.text),
                                  .place = name.place});
    return true;
}

static bool read_parent(dio_scn_pass *pass) {
    if (!add_link(pass, DIO_SCN_PARENT))
        return false;
    if (pass->subject.voice)
        pass->subject.voice->node = pass->subject.node;
    if (dio_fields_left(&pass->tokens))
        DIO_LAST(pass->destination->links).bone =
            dio_arena_string(&pass->destination->arena, dio_take_word(&pass->tokens, "a bone"));
    return true;
}

static bool read_target(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_scene *scene = pass->scn->scene;
    pass->subject.unaimed = (dio_place){0};
    if (dio_fields_left(tokens) <= 1 || !dio_number_is_next(tokens))
        return add_link(pass, DIO_SCN_TARGET);
    dio_dvec3 point;
    if (!dio_take_place(tokens, &point))
        return false;
    vec3s direction = dio_offset_from(dio_node_place(scene, pass->subject.node), dio_dvec3_stored(point));
    const dio_light *light = dio_node_light(scene, pass->subject.node);
    if (glms_vec3_eq(direction, 0))
        return dio_error(tokens->report, dio_field_place(tokens, 1),
                         "the target is the point that it stands on, so the direction is zero%s",
                         light && light->kind == DIO_LIGHT_DISTANT ? "; a distant light stands at the origin"
                                                                   : "");
    dio_node_set_orientation(scene, pass->subject.node, dio_rotation_looking(direction, pass->subject.up));
    return true;
}

static bool read_pivot(dio_scn_pass *pass) {
    dio_dvec3 pivot;
    if (!dio_take_place(&pass->tokens, &pivot))
        return false;
    dio_node_set_pivot(pass->scn->scene, pass->subject.node, pivot);
    return true;
}

static bool read_switch(dio_scn_pass *pass, void (*set)(dio_scene *, dio_node, bool)) {
    bool on;
    if (!dio_take_flag(&pass->tokens, &on))
        return false;
    set(pass->scn->scene, pass->subject.node, on);
    return true;
}

static bool read_visible(dio_scn_pass *pass) {
    return read_switch(pass, dio_node_set_visible);
}

static bool read_solid(dio_scn_pass *pass) {
    return read_switch(pass, dio_node_set_solid);
}

/* Lights and cameras */

static dio_light *light_of(dio_scn_pass *pass) {
    return dio_node_light(pass->scn->scene, pass->subject.node);
}

static bool read_range(dio_scn_pass *pass) {
    if (pass->subject.voice)
        return dio_scn_take_positive(&pass->tokens, "the range", &pass->subject.voice->range);
    dio_light *light = light_of(pass);
    if (light && light->kind == DIO_LIGHT_DISTANT)
        return dio_field_error(&pass->tokens,
                               "a distant light reaches everywhere; only other kinds have a range");
    return dio_scn_take_setting(pass, light ? DIO_SET_LIGHT_RANGE : DIO_SET_FAR);
}

static bool read_focus(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    bool ok = dio_number_is_next(tokens)
                  ? dio_scn_take_setting(pass, DIO_SET_FOCUS)
                  : dio_scn_check_lighting(pass, &dio_settings[DIO_SET_FOCUS], (dio_field_value){0}) &&
                        add_link(pass, DIO_SCN_FOCUS);
    return ok && (!dio_fields_left(tokens) ||
                  (dio_expect_no_decimal_comma(tokens) && dio_scn_take_setting(pass, DIO_SET_BLUR)));
}

static bool read_section(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_section section = {0};
    dio_field_value colour = {0};
    if (!dio_take_vec3(tokens, &section.normal))
        return false;
    if (!dio_section_exists(section))
        return dio_field_error(tokens, "a section needs a direction, such as 0 1 0 for a plan");
    if (!dio_take_double(tokens, &section.offset) ||
        (dio_fields_left(tokens) &&
         !(dio_expect_no_decimal_comma(tokens) &&
           dio_take_field(tokens, &dio_settings[DIO_SET_BACKGROUND_COLOUR], &colour))))
        return false;
    section.colour = colour.colour;
    dio_node_lens(pass->scn->scene, pass->subject.node)->section = section;
    return true;
}

/* Surfaces */

static void overlay_kept(dio_surface *kept, const dio_surface *over) {
    dio_surface old = *kept;
    dio_surface_overlay(kept, over);
    dio_surface_retain(kept);
    dio_surface_release(&old);
}

static bool read_use(dio_scn_pass *pass) {
    const dio_surface *material = dio_scn_take_material(pass);
    if (material)
        overlay_kept(&pass->subject.used, material);
    return material;
}

static dio_texture *load_texture(void *context, const char *name, dio_place place) {
    dio_scn_pass *pass = context;
    return dio_scn_texture(pass->scn, (dio_scn_name){name, pass->source->file, place}, pass->tokens.report);
}

/* Two surface commands mean something of their own on a light. */
static bool read_light_surface(dio_scn_pass *pass, dio_surface_field field) {
    dio_tokenizer *tokens = &pass->tokens;
    if (field != DIO_SURFACE_SHADOW && field != DIO_SURFACE_COLOUR)
        return false;
    tokens->usage = field == DIO_SURFACE_SHADOW ? "0/1" : "r g b";
    pass->scn->light_says_shadow |= field == DIO_SURFACE_SHADOW;
    if (field == DIO_SURFACE_SHADOW ? dio_scn_take_setting(pass, DIO_SET_LIGHT_SHADOW)
                                    : dio_scn_take_light_colour(pass, &light_of(pass)->colour))
        dio_expect_line_end(tokens);
    return true;
}

static void read_own_surface(dio_scn_pass *pass, const dio_field_spec *command) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_scn_subject *subject = &pass->subject;
    if (command->field == DIO_SURFACE_COLOUR) {
        subject->colour = dio_field_place(tokens, 0);
        /* As for a whole polygon, the colour may follow a 0. */
        if (dio_fields_left(tokens) == 4 && strcmp(dio_peek_word(tokens), "0") == 0) {
            if (!dio_expect_no_decimal_comma(tokens))
                return;
            tokens->taken++;
        }
    }
    if (dio_surface_command_read(tokens, command, (dio_texture_source){load_texture, pass}, &subject->own) &&
        dio_scn_check_lighting(pass, command, dio_surface_get(&subject->own, command)) &&
        command->field == DIO_SURFACE_SHADOW && subject->own.shadow && !pass->source->declarations->placed)
        pass->scn->stray_shadow = dio_field_place(tokens, 0);
}

bool dio_scn_read_surface(dio_scn_pass *pass) {
    dio_scn_subject *subject = &pass->subject;
    const dio_field_spec *command = dio_surface_command_find(&pass->tokens);
    if (!command)
        return false;
    if (subject->kind == DIO_SCN_LIGHT && read_light_surface(pass, command->field))
        return true;
    if (!dio_scn_suits(pass, DIO_SCN_NODES | DIO_SCN_MATERIAL))
        return true;
    if (subject->kind & (DIO_SCN_LIGHT | DIO_SCN_CAMERA))
        dio_field_warning(&pass->tokens, "this follows a %s, which has no surface of its own",
                          subject->kind == DIO_SCN_LIGHT ? "light" : "camera");
    else if (subject->own.given & DIO_GIVEN(command->field))
        dio_scn_warn_of_repeat(pass);
    read_own_surface(pass, command);
    return true;
}

/* Animation */

static const dio_model *model_of(const dio_scn_pass *pass) {
    return dio_node_model(pass->scn->scene, pass->subject.node);
}

static dio_player *player_of(const dio_scn_pass *pass) {
    return dio_node_player(pass->scn->scene, pass->subject.node);
}

static bool read_animation(dio_scn_pass *pass) {
    static const char *const modes[] = {"loop", "once", NULL};
    dio_tokenizer *tokens = &pass->tokens;
    const char *name = dio_take_word(tokens, "the name of an animation"), *nearest;
    if (!name)
        return false;
    dio_playback playback = {.clip = dio_model_find_clip(model_of(pass), name, &nearest), .speed = 1};
    if (playback.clip == DIO_NONE && !model_of(pass)->clips.count)
        return dio_field_error(tokens, "unknown animation '%s': this model has none", name);
    if (playback.clip == DIO_NONE && !nearest)
        return dio_field_error(tokens, "unknown animation '%s'; 'diorama info' lists a model's, such as '%s'",
                               name, model_of(pass)->clips.items[0].name);
    if (playback.clip == DIO_NONE)
        return dio_unknown_word(tokens, "animation", (dio_nearest){.word = name, .match = nearest});

    int mode = 0;
    if ((dio_number_is_next(tokens) && !dio_take_number(tokens, &playback.speed)) ||
        (dio_fields_left(tokens) && !dio_take_choice(tokens, modes, &mode)))
        return false;
    playback.loop = mode == 0;
    playback.joins = true;
    dio_player_play(player_of(pass), playback, dio_scene_time(pass->scn->scene));
    return true;
}

static bool read_named_skin(dio_scn_pass *pass) {
    const char *name = dio_take_word(&pass->tokens, "a skin"), *nearest;
    int skin = dio_model_find_skin(model_of(pass), name, &nearest);
    if (skin == DIO_NONE)
        return dio_unknown_word(&pass->tokens, "skin", (dio_nearest){.word = name, .match = nearest});
    return dio_player_set_skin(player_of(pass), skin);
}

static bool read_skin(dio_scn_pass *pass) {
    long skin, count = (long)model_of(pass)->skins.count;
    if (dio_fields_left(&pass->tokens) && !dio_number_is_next(&pass->tokens))
        return read_named_skin(pass);
    if (!dio_take_integer(&pass->tokens, "a skin", 0, DIO_MAX(count - 1, 0), &skin))
        return false;
    if (count)
        dio_player_set_skin(player_of(pass), (int)skin);
    return true;
}

static bool read_body(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    const char *name = dio_take_word(tokens, "the name of a body group"), *nearest;
    if (!name)
        return false;
    int group = dio_model_find_body_group(model_of(pass), name, &nearest);
    if (group == DIO_NONE)
        return dio_unknown_word(tokens, "body group", (dio_nearest){.word = name, .match = nearest});
    long choice, count = model_of(pass)->body_groups.items[group].choice_count;
    return dio_take_integer(tokens, "a choice", 0, count - 1, &choice) &&
           dio_player_set_body(player_of(pass), group, (int)choice);
}

/* Mesh tools */

/* The word alone switches a tool on, and so does a 1, as for other switches. */
static bool take_tool(dio_tokenizer *tokens, bool *on) {
    *on = true;
    return !dio_fields_left(tokens) || dio_take_flag(tokens, on);
}

static bool read_normals(dio_scn_pass *pass) {
    dio_adjustment *adjustment = &pass->subject.adjustment;
    adjustment->recalculate_normals = true;
    adjustment->crease = DIO_DEFAULT_CREASE;
    if (dio_fields_left(&pass->tokens) && !dio_take_number(&pass->tokens, &adjustment->crease))
        return false;
    return (adjustment->crease >= 0 && adjustment->crease <= 180) ||
           dio_field_error(&pass->tokens, "the crease angle must be from 0 to 180 degrees");
}

static bool read_flip(dio_scn_pass *pass) {
    return take_tool(&pass->tokens, &pass->subject.adjustment.flip_normals);
}

static bool read_reverse(dio_scn_pass *pass) {
    return take_tool(&pass->tokens, &pass->subject.adjustment.reverse_winding);
}

static bool read_centre(dio_scn_pass *pass) {
    return take_tool(&pass->tokens, &pass->subject.adjustment.centre);
}

static bool read_fit(dio_scn_pass *pass) {
    return dio_scn_take_positive(&pass->tokens, "the size", &pass->subject.adjustment.fit);
}

static bool read_scale(dio_scn_pass *pass) {
    if (dio_fields_left(&pass->tokens) == 3)
        return dio_field_error(&pass->tokens,
                               "'scale' takes one factor; one for each axis ends the object's own "
                               "line, as in 'object box 0 0 0  0 0 0  1 2 3'");
    return dio_scn_take_positive(&pass->tokens, "the factor", &pass->subject.adjustment.scale);
}

static bool read_stand(dio_scn_pass *pass) {
    return take_tool(&pass->tokens, &pass->subject.adjustment.stand);
}

enum { SHAPED = DIO_SCN_OBJECT | DIO_SCN_GROUP };

const dio_scn_command dio_scn_detail_commands[] = {
    {"name", "name", read_name, .suits = DIO_SCN_NODES},
    {"parent", "name [bone]", read_parent, .suits = DIO_SCN_NODES | DIO_SCN_SOUND},
    {"use", "material", read_use, .suits = DIO_SCN_NODES | DIO_SCN_MATERIAL, .repeats = true},
    {"visible", "0/1", read_visible, .suits = DIO_SCN_NODES},
    {"solid", "0/1", read_solid, .suits = SHAPED},
    {"pivot", "x y z", read_pivot, .suits = SHAPED},
    {"with", "name value", dio_scn_read_with, .suits = SHAPED, .declares = true, .repeats = true},
    {"repeat", "n dx dy dz [rx ry rz]", dio_scn_read_repeat, .suits = SHAPED | DIO_SCN_LIGHT,
     .declares = true, .repeats = true},
    {"target", "x y z, or name", read_target, .suits = DIO_SCN_NODES},
    {"range", "distance", read_range, .suits = DIO_SCN_LIGHT | DIO_SCN_CAMERA | DIO_SCN_SOUND},
    {"volume", "factor", dio_scn_read_volume, .suits = DIO_SCN_SOUND},
    {"fixed", "0/1", .setting = DIO_SET_LIGHT_FIXED, .suits = DIO_SCN_LIGHT},
    {"size", "radius, or degrees", .setting = DIO_SET_LIGHT_SIZE, .suits = DIO_SCN_LIGHT},
    {"focus", "distance/name [blur]", read_focus, .suits = DIO_SCN_CAMERA},
    {"section", "nx ny nz d [r g b]", read_section, .suits = DIO_SCN_CAMERA},
    {"ortho", "height", .setting = DIO_SET_ORTHO, .suits = DIO_SCN_CAMERA},
    {"orthographic", "height", .setting = DIO_SET_ORTHO, .suits = DIO_SCN_CAMERA},
    {"animation", "name [speed] [loop/once]", read_animation, .suits = DIO_SCN_OBJECT, .repeats = true},
    {"skin", "n/name", read_skin, .suits = DIO_SCN_OBJECT},
    {"body", "group n", read_body, .suits = DIO_SCN_OBJECT, .repeats = true},
    {"normals", "[crease]", read_normals, .suits = DIO_SCN_OBJECT},
    {"flip", "[0/1]", read_flip, .suits = DIO_SCN_OBJECT},
    {"reverse", "[0/1]", read_reverse, .suits = DIO_SCN_OBJECT},
    {"centre", "[0/1]", read_centre, .suits = DIO_SCN_OBJECT},
    {"center", "[0/1]", read_centre, .suits = DIO_SCN_OBJECT},
    {"fit", "size", read_fit, .suits = DIO_SCN_OBJECT},
    {"scale", "factor", read_scale, .suits = DIO_SCN_OBJECT},
    {"stand", "[0/1]", read_stand, .suits = DIO_SCN_OBJECT},
    {0},
};
