/* What people write from habits formed elsewhere, and what they should write here. */
#include "asset/mesh/shapes.h"
#include "formats/scn/scn_reader.h"

#include <string.h>

static const struct {
    const char *words[6], *hint;
} guesses[] = {
    {{"vert", "norm", "poly", "texvert", "texmap", "texunits"},
     "it belongs in a .3do model, which a scene places with 'object'"},
    {{"position", "translate", "move", "at"},
     "a place is given on the node's own line, as in 'object box 1 2 3'"},
    {{"rotation", "rotate"},
     "angles follow the place on the node's own line, as in 'object box 1 2 3  0 45 0'"},
    {{"var", "set", "const", "define", "local"}, "write 'let name value'"},
    {{"array", "copies", "for"}, "write 'repeat n dx dy dz' under an object"},
    {{"door", "window"},
     "cut one with 'opening along sill width height', and fill it with 'object door' or 'object window'"},
    {{"metallic", "metalness"}, "write 'metal 1'"},
    {{"roughness"}, "write 'rough 0.5'"},
    {{"transmission", "ior"}, "write 'glass 1', or with an index of refraction 'glass 1 1.33'"},
    {{"clearcoat"}, "write 'coat 1'"},
    {{"hdri", "sky"}, "write 'environment FILE' or 'environment sky'"},
    {{"ambient"}, "write 'light ambient r g b'"},
    {{"intensity", "brightness"}, "a light is as bright as its colour, which may exceed 1"},
    {{"lookat", "look_at", "look"}, "write 'target x y z' or 'target name'"},
    {{"fov", "angle"}, "an angle ends the camera's or the spot's own line, as in 'camera 0 2 5  40'"},
    {{"alpha", "transparent", "transparency"}, "write 'opacity 0.5'"},
    {{"shininess"}, "write 'specular r g b power'"},
    {{"chrome", "reflect"}, "write 'envmap chrome'"},
    {{"skybox", "gradient"}, "put 'background' before it"},
};

bool dio_scn_hint_at_command(dio_tokenizer *tokens) {
    const char *word = tokens->fields.items[0].text;
    for (const char *const *shape = dio_shape_names; *shape; shape++)
        if (dio_command_is(tokens, *shape))
            return !dio_field_error(tokens, "unknown command '%s'; write 'object %s'", word, *shape);
    if (dio_shape_find_kind(word) != DIO_NONE)
        return !dio_field_error(tokens, "unknown command '%s'; write 'object %s'", word, word);
    for (size_t i = 0; i < DIO_COUNT(guesses); i++)
        for (size_t j = 0; j < DIO_COUNT(guesses[i].words) && guesses[i].words[j]; j++)
            if (dio_command_is(tokens, guesses[i].words[j]))
                return !dio_field_error(tokens, "unknown command '%s'; %s", word, guesses[i].hint);
    return false;
}

bool dio_scn_hint_at_size(dio_scn_pass *pass) {
    return pass->subject.kind & (DIO_SCN_OBJECT | DIO_SCN_GROUP) && dio_command_is(&pass->tokens, "size") &&
           !dio_field_error(&pass->tokens, "'size' is a light's; sizes end the object's own line, as in "
                                           "'object box 0 0 0  0 0 0  1 2 3'");
}

void dio_scn_watch_angles(dio_scn_pass *pass, vec3s angles, dio_place place) {
    for (int i = 0; i < 3; i++) {
        float eighths = fabsf(angles.raw[i]) / GLM_PI_4f;
        if (eighths > 8.01f)
            pass->knows_angles = true;
        else if (eighths > 0.5f && fabsf(eighths - roundf(eighths)) < 0.003f && !pass->like_radians.line)
            pass->like_radians = place;
    }
}

void dio_scn_warn_about_angles(const dio_scn_pass *pass) {
    if (pass->like_radians.line && !pass->knows_angles)
        dio_warning(pass->tokens.report, pass->like_radians,
                    "this looks like radians, but angles are in degrees; put 'angles radians' above it, or "
                    "'angles degrees' if they are meant");
}

void dio_scn_warn_about_subject(const dio_scn_pass *pass) {
    const dio_scn_subject *subject = &pass->subject;
    dio_report *report = pass->tokens.report;
    bool is_empty = !subject->used.given && !subject->own.given;
    if (subject->like_use.line && is_empty)
        dio_warning(report, subject->like_use,
                    "this starts a new material, with nothing in it; to apply one, write 'use'");
    if (subject->colour.line && subject->own.image && !(subject->own.given & DIO_GIVEN(DIO_SURFACE_FILLING)))
        dio_warning(report, subject->colour, "an image ignores 'colour'; to multiply it, write 'tint'");
}

void dio_scn_warn_about_scene(dio_scn *scn, bool has_scripts, dio_report *report) {
    DIO_EACH (declarations, scn->declaration_sets) {
        if ((*declarations)->stray_texture.line && !(*declarations)->slots_used)
            dio_warning(report, (*declarations)->stray_texture,
                        "'texture' fills a slot, and no model here uses one; to put a picture on an object, "
                        "write 'image'");
        (*declarations)->stray_texture = (dio_place){0};
    }
    bool is_classic = dio_scene_surroundings(scn->scene)->lighting == DIO_LIGHTING_CLASSIC;
    if (scn->stray_shadow.line && !scn->light_says_shadow && !has_scripts && is_classic)
        dio_warning(report, scn->stray_shadow, "no light casts shadows; write 'shadow 1' under a light");
    scn->stray_shadow = (dio_place){0};
}

const char *dio_scn_physical_command(const dio_file *file, const dio_model *model) {
    if (strcmp(file->extension, "3do") != 0)
        return NULL;
    DIO_EACH (part, model->parts)
        DIO_EACH (surface, part->mesh->surfaces)
            DIO_EACH_FIELD (spec, surface->given)
                if (spec->is_physical)
                    return spec->name;
    return NULL;
}
