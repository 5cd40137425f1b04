/* The lines under `object wall` and the other shapes that are built from a description. */
#include "formats/scn/scn_reader.h"

#include <string.h>

typedef DIO_ARRAY(dio_place) places;

struct dio_scn_shape {
    dio_shape shape;
    dio_place said[DIO_SHAPE_PROPERTIES]; /* where each was last given */
    places points, hole_points, openings;
    char *string;
    const dio_file *font;
    bool is_spoilt; /* one of its lines was an error */
};

static struct dio_scn_shape *shape_of(dio_scn_subject *subject) {
    if (!subject->shape) {
        subject->shape = DIO_NEW(struct dio_scn_shape, 1);
        subject->shape->shape = dio_shape_begin(subject->shape_kind);
    }
    return subject->shape;
}

static bool take_points(dio_tokenizer *tokens, dio_shape_kind kind, dio_points *points, places *where) {
    size_t dimensions = (size_t)dio_shape_dimensions(kind), count = dio_fields_left(tokens);
    tokens->usage = dio_shape_point_usage(kind);
    do {
        dio_place place = dio_field_place(tokens, tokens->taken);
        dio_dvec3 point = DIO_DVEC3_ZERO;
        if (count && dio_fields_left(tokens) < dimensions && dio_number_is_next(tokens))
            return dio_expect_no_decimal_comma(tokens) &&
                   dio_error(tokens->report, place,
                             "this point is cut short: each is %zu numbers, as in '%s %s'", dimensions,
                             tokens->fields.items[0].text, tokens->usage);
        for (size_t i = 0; i < dimensions; i++)
            if (!dio_take_double(tokens, &point.raw[i]))
                return false;
        if (points->count == DIO_MAX_SHAPE_POINTS)
            return dio_error(tokens->report, place, "a shape has at most %d points", DIO_MAX_SHAPE_POINTS);
        DIO_PUSH(*points, point);
        DIO_PUSH(*where, place);
    } while (dio_fields_left(tokens));
    return true;
}

static bool take_opening(dio_tokenizer *tokens, struct dio_scn_shape *s) {
    dio_opening opening;
    int form = DIO_OPENING_SQUARE;
    if (!dio_take_double(tokens, &opening.along) || !dio_take_double(tokens, &opening.sill) ||
        !dio_take_double(tokens, &opening.width) || !dio_take_double(tokens, &opening.height) ||
        (dio_fields_left(tokens) && !dio_take_choice(tokens, dio_opening_forms, &form)))
        return false;
    if (s->openings.count == DIO_MAX_SHAPE_POINTS)
        return dio_field_error(tokens, "a wall has at most %d openings", DIO_MAX_SHAPE_POINTS);
    opening.form = form;
    DIO_PUSH(s->shape.openings, opening);
    DIO_PUSH(s->openings, dio_field_place(tokens, 1));
    return true;
}

static bool take_number(dio_tokenizer *tokens, dio_shape *shape, dio_shape_property property) {
    double number = 1; /* a switch's word alone turns it on */
    bool is_switch = property == DIO_SHAPE_CLOSED || property == DIO_SHAPE_SMOOTH;
    return ((is_switch && !dio_fields_left(tokens)) || dio_take_double(tokens, &number)) &&
           dio_expect_no_decimal_comma(tokens) &&
           dio_expect_no_problem(tokens, 1, dio_shape_set(shape, property, number));
}

/* Each is a line of the text. */
static bool take_string(dio_tokenizer *tokens, struct dio_scn_shape *s) {
    enum { MOST_BYTES = 64 * DIO_MAX_OUTLINED_GLYPHS };
    const char *line = dio_take_word(tokens, "the text");
    if (!line)
        return false;
    if (s->string && strlen(s->string) > MOST_BYTES)
        return dio_field_error(tokens, "solid text has at most %d letters", DIO_MAX_OUTLINED_GLYPHS);
    char *longer = s->string ? dio_format("%s\n%s", s->string, line) : dio_string_copy(line);
    free(s->string);
    s->string = longer;
    return true;
}

static bool take_font(dio_scn_pass *pass, struct dio_scn_shape *s) {
    if (!dio_take_word(&pass->tokens, "a font file"))
        return false;
    dio_scn_name name = dio_scn_taken(pass);
    s->font = dio_files_require(pass->scn->files, name.user, name.text, name.place, pass->tokens.report);
    return s->font;
}

static bool take_property(dio_scn_pass *pass, struct dio_scn_shape *s, dio_shape_property property) {
    dio_tokenizer *tokens = &pass->tokens;
    dio_shape *shape = &s->shape;
    const dio_surface *material;
    switch (property) {
    case DIO_SHAPE_PATH:
    case DIO_SHAPE_OUTLINE:
        return take_points(tokens, shape->kind, &shape->points, &s->points);
    case DIO_SHAPE_HOLE:
        if (!take_points(tokens, shape->kind, &shape->hole_points, &s->hole_points))
            return false;
        DIO_PUSH(shape->hole_ends, (uint32_t)shape->hole_points.count);
        return true;
    case DIO_SHAPE_OPENING:
        return take_opening(tokens, s);
    case DIO_SHAPE_INSIDE:
        if ((material = dio_scn_take_material(pass)))
            dio_shape_set_inside(shape, material);
        return material;
    case DIO_SHAPE_STRING:
        return take_string(tokens, s);
    case DIO_SHAPE_FONT:
        return take_font(pass, s);
    default:
        if (s->said[property].line)
            dio_scn_warn_of_repeat(pass);
        return take_number(tokens, shape, property);
    }
}

static int find_property(const dio_tokenizer *tokens) {
    for (int property = 0; property < DIO_SHAPE_PROPERTIES; property++)
        if (dio_command_is(tokens, dio_shape_properties[property].name))
            return property;
    return DIO_NONE;
}

static void refuse_property(dio_scn_pass *pass, dio_shape_property property) {
    dio_scn_subject *subject = &pass->subject;
    char *problem = dio_shape_misplaced(subject->has_shape ? (int)subject->shape_kind : DIO_NONE, property);
    dio_expect_no_problem(&pass->tokens, 0, problem);
    if (subject->has_shape)
        shape_of(subject)->is_spoilt = true;
}

bool dio_scn_read_shape_line(dio_scn_pass *pass) {
    dio_scn_subject *subject = &pass->subject;
    int property = find_property(&pass->tokens);
    if (property == DIO_NONE)
        return false;
    if (!subject->has_shape || !dio_shape_kind_has(subject->shape_kind, property)) {
        if (dio_surface_command_find(&pass->tokens)) /* glass has a `thickness` too */
            return false;
        if (subject->kind != DIO_SCN_BROKEN)
            refuse_property(pass, property);
        return true;
    }
    struct dio_scn_shape *s = shape_of(subject);
    pass->tokens.usage = dio_shape_properties[property].usage;
    s->is_spoilt |= !take_property(pass, s, property) || !dio_expect_line_end(&pass->tokens);
    s->said[property] = dio_field_place(&pass->tokens, 1);
    return true;
}

static dio_place place_of(const struct dio_scn_shape *s, const dio_shape_problem *problem,
                          dio_place otherwise) {
    const places *list = problem->property == DIO_SHAPE_HOLE      ? &s->hole_points
                         : problem->property == DIO_SHAPE_OPENING ? &s->openings
                         : problem->property == DIO_SHAPE_PATH || problem->property == DIO_SHAPE_OUTLINE
                             ? &s->points
                             : NULL;
    if (list && problem->index < list->count)
        return list->items[problem->index];
    return s->said[problem->property].line ? s->said[problem->property] : otherwise;
}

bool dio_scn_give_shape(dio_scn *scn, dio_node node, const dio_shape *shape, dio_shape_problem *problem) {
    dio_model *model = dio_assets_built(scn->assets, shape, problem);
    if (model)
        dio_node_set_model(scn->scene, node, model);
    scn->has_bevels |= shape->numbers[DIO_SHAPE_BEVEL] > 0;
    dio_model_release(model);
    return model;
}

void dio_scn_end_shape(dio_scn_pass *pass) {
    dio_scn_subject *subject = &pass->subject;
    if (!subject->shape && !(subject->has_shape && dio_shape_needs_points(subject->shape_kind)))
        return;
    struct dio_scn_shape *s = shape_of(subject);
    float factor = subject->adjustment.scale > 0 ? subject->adjustment.scale : 1;
    s->shape.scale = glms_vec3_scale(dio_node_scale(pass->scn->scene, subject->node), factor);
    if (s->string && !s->is_spoilt)
        s->is_spoilt = !dio_text_outline_make(pass->scn->files, s->font, s->string, s->said[DIO_SHAPE_STRING],
                                              pass->tokens.report, &s->shape.letters);
    dio_shape_problem problem = {0};
    if (!s->is_spoilt && !dio_scn_give_shape(pass->scn, subject->node, &s->shape, &problem))
        dio_error(pass->tokens.report, place_of(s, &problem, subject->named), "%s", problem.message);
    else if (s->shape.numbers[DIO_SHAPE_BEVEL] > 0 && !s->is_spoilt) /* a later parent may scale it */
        DIO_ARENA_PUSH(&pass->scn->pending.arena, pass->scn->pending.bevelled,
                       (dio_scn_bevelled){subject->node, s->said[DIO_SHAPE_BEVEL]});
    free(problem.message);
    dio_shape_free(&s->shape);
    DIO_FREE(s->points);
    DIO_FREE(s->hole_points);
    DIO_FREE(s->openings);
    free(s->string);
    free(s);
}

vec3s dio_scn_world_scale(dio_scene *scene, dio_node node) {
    mat4s world = dio_node_transform(scene, node).matrix;
    vec3s scale = glms_vec3_abs(dio_node_scale(scene, node));
    for (int axis = 0; axis < 3; axis++) {
        float length = glms_vec3_norm(glms_vec3(world.col[axis]));
        if (fabsf(length - scale.raw[axis]) >
            1e-4f * length) /* else it differs only by a rotation's rounding */
            scale.raw[axis] = length;
    }
    return scale;
}

/* Builds a bevelled shape again if its scale has changed, unless its mesh has been adjusted or edited.
 * Returns NULL, or what is wrong, for the caller to free. */
static char *refit_bevel(dio_scn *scn, dio_node node) {
    const dio_model *model = dio_node_model(scn->scene, node);
    if (!model || !model->bevelled || model->original ||
        model->parts.items[0].mesh->revision != model->built_revision)
        return NULL;
    dio_shape shape = *model->bevelled;
    shape.scale = dio_scn_world_scale(scn->scene, node);
    dio_shape_problem problem = {0};
    if (!glms_vec3_eqv(shape.scale, glms_vec3_abs(model->bevelled->scale)))
        dio_scn_give_shape(scn, node, &shape, &problem);
    return problem.message;
}

void dio_scn_refit_bevels(dio_scn *scn, dio_report *report) {
    DIO_EACH (each, scn->pending.bevelled) {
        char *problem = refit_bevel(scn, each->node);
        if (problem)
            dio_error(report, each->place, "%s", problem);
        free(problem);
    }
}

void dio_scn_rescaled(dio_scn *scn, dio_node top) {
    for (dio_node node = top; scn->has_bevels && !dio_node_is_none(node);
         node = dio_node_next_under(scn->scene, top, node))
        free(refit_bevel(scn, node));
}
