/* The .scn lines that start something: object, group, part, light, camera, material and include. */
#include "formats/scn/scn_reader.h"
#include "scene/rotation.h"

bool dio_scn_take_positive(dio_tokenizer *tokens, const char *what, float *number) {
    return dio_take_number(tokens, number) &&
           (*number > 0 || dio_field_error(tokens, "%s must be above 0", what));
}

bool dio_scn_take_light_colour(dio_scn_pass *pass, vec3s *colour) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_place place = dio_field_place(tokens, tokens->taken);
    dio_field_value value;
    if (!dio_take_field(tokens, &dio_settings[DIO_SET_LIGHT_COLOUR], &value))
        return false;
    *colour = value.colour;
    /* A physical lamp that is to reach across a hall is that bright. */
    bool is_classic = dio_scene_surroundings(pass->scn->scene)->lighting == DIO_LIGHTING_CLASSIC;
    if (dio_looks_like_bytes(*colour) && glms_vec3_max(*colour) >= (is_classic ? 128 : 255))
        dio_warning(tokens->report, place, "a white light is 1 1 1, not 255 255 255; divide by 255");
    return true;
}

static bool take_direction(dio_tokenizer *tokens, vec3s *direction) {
    dio_place place = dio_field_place(tokens, tokens->taken);
    return dio_take_vec3(tokens, direction) &&
           (!glms_vec3_eq(*direction, 0) || dio_error(tokens->report, place, "the direction cannot be zero"));
}

/* Makes a new node the subject. */
static bool adopt(dio_scn_pass *pass, dio_scn_kind kind, dio_node node, dio_dvec3 position) {
    dio_scene *scene = pass->scn->scene;
    if (!node.index)
        return dio_scn_refuse_node(pass->tokens.place, pass->tokens.report);
    if (pass->destination->group.index &&
        dio_node_set_parent(scene, node, pass->destination->group) != DIO_PARENTED)
        return dio_error(pass->tokens.report, pass->tokens.place, "nodes are nested more than %d deep",
                         DIO_MAX_DEPTH);
    dio_node_set_source(scene, node, pass->source->file->name, pass->tokens.place.line);
    dio_node_set_place(scene, node, position);
    pass->subject.kind = kind;
    pass->subject.node = node;
    pass->subject.first_link = pass->destination->links.count;
    pass->subject.up = DIO_UP;
    return true;
}

typedef struct placing {
    dio_dvec3 position;
    vec3s angles, scale;
} placing;

static bool take_placing(dio_scn_pass *pass, placing *result) {
    dio_tokenizer *tokens = &pass->tokens;
    *result = (placing){.scale = glms_vec3_one()};
    dio_place angles_place = dio_field_place(tokens, tokens->taken + 3);
    if (dio_fields_left(tokens) && !dio_take_place(tokens, &result->position))
        return false;
    vec3s *const triples[] = {&result->angles, &result->scale};
    for (size_t i = 0; i < DIO_COUNT(triples) && dio_fields_left(tokens); i++)
        if (!dio_take_vec3(tokens, triples[i]))
            return false;
    if (!pass->knows_angles)
        dio_scn_watch_angles(pass, result->angles, angles_place);
    if (pass->radians)
        result->angles = glms_vec3_scale(result->angles, 180 / GLM_PIf);
    return glms_vec3_isvalid(result->angles) || dio_field_error(tokens, "an angle is too large");
}

static bool adopt_placed(dio_scn_pass *pass, dio_scn_kind kind, dio_node node, const placing *where) {
    dio_node_set_rotation(pass->scn->scene, node, where->angles);
    dio_node_set_scale(pass->scn->scene, node, where->scale);
    return adopt(pass, kind, node, where->position);
}

static bool read_group(dio_scn_pass *pass) {
    placing where;
    return take_placing(pass, &where) &&
           adopt_placed(pass, DIO_SCN_GROUP, dio_scene_add_group(pass->scn->scene), &where);
}

static bool read_object(dio_scn_pass *pass) {
    dio_scn *scn = pass->scn;
    dio_tokenizer *tokens = &pass->tokens;
    if (!dio_take_word(tokens, "a model, a scene or a shape"))
        return false;
    dio_scn_name name = dio_scn_taken(pass);
    if (!pass->destination) {
        pass->subject.kind = DIO_SCN_GROUP;
        pass->subject.placing = dio_names_set(&pass->placed_names, name.text, 0);
        return false;
    }
    const char *next = dio_peek_word(tokens);
    if (next && dio_is_model_name(next))
        return dio_field_error(tokens, "a file name that holds a space needs quotes: \"%s %s\"", name.text,
                               next);

    placing where;
    float ignored; /* the original format's files end with a tenth number */
    if (!take_placing(pass, &where) || (dio_fields_left(tokens) == 1 && !dio_take_number(tokens, &ignored)))
        return false;
    dio_scn_resolved resolved = dio_scn_resolve(scn, pass->source, name, tokens->report);
    dio_node node = dio_scn_add(scn, resolved, name.place, tokens->report);
    if (!node.index || !adopt_placed(pass, resolved.model ? DIO_SCN_OBJECT : DIO_SCN_GROUP, node, &where))
        return false;
    pass->subject.named = name.place;
    pass->subject.scene = resolved.scene;
    pass->subject.has_shape = resolved.is_shape;
    pass->subject.shape_kind = resolved.shape_kind;
    return true;
}

/* Makes a node from higher up the subject. */
static bool take_subject(dio_scn_pass *pass, const char *what) {
    static const dio_scn_kind kinds[] = {[DIO_NODE_GROUP] = DIO_SCN_GROUP,
                                         [DIO_NODE_OBJECT] = DIO_SCN_OBJECT,
                                         [DIO_NODE_LIGHT] = DIO_SCN_LIGHT,
                                         [DIO_NODE_CAMERA] = DIO_SCN_CAMERA};
    dio_scene *scene = pass->scn->scene;
    const char *path = dio_take_word(&pass->tokens, "a name, such as house/Door");
    dio_node node = path ? dio_scene_find(scene, pass->destination->group, path) : DIO_NO_NODE;
    if (node.index) {
        pass->subject.kind = kinds[dio_node_kind_of(scene, node)];
        pass->subject.node = node;
        pass->subject.up = DIO_UP;
    } else if (path && !pass->scn->lost_names) {
        char *nearest = dio_scene_nearest_path(scene, pass->destination->group, path);
        if (nearest)
            dio_field_error(&pass->tokens, "no %s is named '%s'; did you mean '%s'?", what, path, nearest);
        else
            dio_field_error(&pass->tokens,
                            "no %s above this line is named '%s'; 'diorama info' lists a model's", what,
                            path);
        free(nearest);
    }
    return node.index;
}

/* Its numbers add to the part's own, along and about its parent's axes. */
static bool read_part(dio_scn_pass *pass) {
    dio_scene *scene = pass->scn->scene;
    placing by;
    if (!take_subject(pass, "part") || !take_placing(pass, &by))
        return false;
    dio_node node = pass->subject.node;
    dio_node_set_place(scene, node, dio_dvec3_add(dio_node_place(scene, node), by.position));
    if (!glms_vec3_eq(by.angles, 0))
        dio_node_set_orientation(
            scene, node,
            glms_quat_mul(dio_rotation_from_angles(by.angles), dio_node_orientation(scene, node)));
    dio_node_set_scale(scene, node, glms_vec3_mul(dio_node_scale(scene, node), by.scale));
    return true;
}

static bool read_ambient(dio_scn_pass *pass) {
    vec3s colour;
    if (!dio_scn_take_light_colour(pass, &colour))
        return false;
    pass->subject.kind = DIO_SCN_AMBIENT;
    if (!pass->source->declarations->placed)
        dio_setting_set(pass->scn->scene, DIO_NO_NODE, DIO_SET_AMBIENT, (dio_field_value){.colour = colour});
    return true;
}

static bool take_cone(dio_scn_pass *pass, dio_light *light) {
    dio_tokenizer *tokens = &pass->tokens;
    if (!dio_scn_take_setting(pass, DIO_SET_OUTER_ANGLE))
        return false;
    float outer = light->outer_angle;
    light->inner_angle = outer * 2 / 3;
    return (!dio_fields_left(tokens) || dio_scn_take_setting(pass, DIO_SET_INNER_ANGLE)) &&
           (light->inner_angle <= outer ||
            dio_field_error(tokens, "the inner angle must lie between 0 and the outer, %g", outer));
}

static bool read_light(dio_scn_pass *pass) {
    static const char *const kinds[] = {"distant", "omni", "spot", "diffuse", "ambient", NULL};
    static const char *const usages[] = {"distant dx dy dz r g b", "omni x y z r g b",
                                         "spot x y z dx dy dz r g b [outer [inner]]", "diffuse x y z r g b",
                                         "ambient r g b"};
    dio_tokenizer *tokens = &pass->tokens;
    dio_scene *scene = pass->scn->scene;
    int kind;
    if (!dio_take_choice(tokens, kinds, &kind))
        return false;
    tokens->usage = usages[kind];
    if (kind > DIO_LIGHT_DIFFUSE)
        return read_ambient(pass);

    dio_dvec3 position = DIO_DVEC3_ZERO;
    vec3s direction = DIO_FORWARD, colour;
    bool is_short = kind == DIO_LIGHT_SPOT && dio_fields_left(tokens) < 9 &&
                    !dio_is_named_colour(tokens, tokens->taken + 6);
    bool is_aimed = kind == DIO_LIGHT_DISTANT || (kind == DIO_LIGHT_SPOT && !is_short);
    if ((kind != DIO_LIGHT_DISTANT && !dio_take_place(tokens, &position)) ||
        (is_aimed && !take_direction(tokens, &direction)) || !dio_scn_take_light_colour(pass, &colour) ||
        !adopt(pass, DIO_SCN_LIGHT, dio_scene_add_light(scene, kind), position))
        return false;
    dio_node_set_orientation(scene, pass->subject.node, dio_rotation_looking(direction, DIO_UP));
    dio_light *light = dio_node_light(scene, pass->subject.node);
    light->colour = colour;
    if (is_short)
        pass->subject.unaimed = dio_field_place(tokens, tokens->fields.count);
    return kind != DIO_LIGHT_SPOT || !dio_fields_left(tokens) || take_cone(pass, light);
}

static bool take_view_angle(dio_tokenizer *tokens, float *angle) {
    dio_field_value value;
    if (!dio_take_field(tokens, &dio_settings[DIO_SET_VIEW_ANGLE], &value))
        return false;
    *angle = value.number;
    if (*angle < 3.2f)
        dio_field_warning(tokens,
                          "the view angle is in degrees, not radians; if %g was meant as radians, write %.3g",
                          *angle, glm_deg(*angle));
    return true;
}

/* It is the first camera, or not, as any other would be here. */
static bool read_named_camera(dio_scn_pass *pass) {
    dio_scene *scene = pass->scn->scene;
    if (!take_subject(pass, "camera"))
        return false;
    if (pass->subject.kind != DIO_SCN_CAMERA)
        return dio_field_error(&pass->tokens, "this is not a camera; 'diorama info' lists a model's");
    if (!dio_scene_chosen_camera(scene).index)
        dio_scene_set_camera(scene, pass->subject.node);
    return true;
}

static bool read_camera(dio_scn_pass *pass) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_scene *scene = pass->scn->scene;
    if (dio_fields_left(tokens) == 1 && !dio_number_is_next(tokens))
        return read_named_camera(pass);
    bool is_short = dio_fields_left(tokens) <= 4;
    dio_dvec3 position;
    vec3s direction = DIO_FORWARD, up = DIO_UP;
    float angle = DIO_VIEW_ANGLE;
    if (!dio_expect_no_decimal_comma(tokens) || !dio_take_place(tokens, &position) ||
        (!is_short && (!take_direction(tokens, &direction) || !dio_take_vec3(tokens, &up))) ||
        ((!is_short || dio_fields_left(tokens)) && !take_view_angle(tokens, &angle)) ||
        !adopt(pass, DIO_SCN_CAMERA, dio_scene_add_camera(scene), position))
        return false;
    dio_node_set_orientation(scene, pass->subject.node, dio_rotation_looking(direction, up));
    dio_node_lens(scene, pass->subject.node)->view_angle = angle;
    pass->subject.up = up;
    if (is_short)
        pass->subject.unaimed = dio_field_place(tokens, tokens->taken);
    return true;
}

static bool read_sound(dio_scn_pass *pass) {
    dio_voice *voice = pass->subject.voice = dio_scn_take_voice(pass);
    if (!voice || !adopt(pass, DIO_SCN_SOUND, dio_scene_add_group(pass->scn->scene), DIO_DVEC3_ZERO))
        return false;
    if (pass->destination->group.index)
        voice->node = pass->subject.node;
    return true;
}

static bool read_material(dio_scn_pass *pass) {
    const char *name = dio_take_word(&pass->tokens, "a name for the material");
    if (!name)
        return false;
    pass->subject.kind = DIO_SCN_MATERIAL;
    if (pass->follows_shape)
        pass->subject.like_use = dio_field_place(&pass->tokens, 0);
    pass->subject.material = dio_scn_material_key(pass->source->declarations, name);
    return true;
}

static bool read_include(dio_scn_pass *pass) {
    dio_scn *scn = pass->scn;
    dio_report *report = pass->tokens.report;
    if (!dio_take_word(&pass->tokens, "a scene file") || !dio_expect_line_end(&pass->tokens))
        return false;
    dio_scn_name name = dio_scn_taken(pass);
    const dio_file *file = dio_files_require(scn->files, name.user, name.text, name.place, report);
    if (!file)
        return false;
    if (dio_is_model_name(file->path))
        return dio_field_error(&pass->tokens, "'%s' is a model; place it with 'object'", name.text);

    dio_scn_source *source = dio_scn_source_of(scn, pass->source->declarations, file);
    if (!pass->destination) {
        dio_scn_note(pass, (dio_scn_reference){.included = source});
        dio_scn_prescan(scn, source);
    } else if (!dio_scn_build(scn, source, pass->destination, pass->radians, name.place, report)) {
        return false;
    }
    pass->subject.kind = DIO_SCN_NOTHING;
    return true;
}

const dio_scn_command dio_scn_node_commands[] = {
    {"object", "file [x y z [rx ry rz [sx sy sz]]]", read_object, .is_subject = true, .makes_node = true,
     .declares = true},
    {"group", "[x y z [rx ry rz [sx sy sz]]]", read_group, .is_subject = true, .makes_node = true},
    {"part", "object/part [x y z [rx ry rz [sx sy sz]]]", read_part, .is_subject = true},
    {"light", "distant/omni/spot/diffuse/ambient ...", read_light, .is_subject = true, .makes_node = true},
    {"camera", "x y z dx dy dz ux uy uz angle", read_camera, .is_subject = true, .makes_node = true},
    {"sound", "file [loop]", read_sound, .is_subject = true, .makes_node = true},
    {"material", "name", read_material, .is_subject = true, .declares = true},
    {"include", "file", read_include, .is_subject = true, .declares = true},
    {0},
};
