/* `let`, and what replaces its value: `with` under a placed scene, or `--set` for the main one. */
#include "formats/scn/scn_reader.h"

#include <string.h>

static bool take_variable_name(dio_tokenizer *tokens, const char **name) {
    *name = dio_take_word(tokens, "a name");
    if (!*name)
        return false;
    size_t length = dio_name_length(*name);
    if ((*name)[length] == '=' || (dio_fields_left(tokens) && *dio_peek_word(tokens) == '='))
        return dio_field_error(tokens, "there is no '='; write '%s name value'",
                               tokens->fields.items[0].text);
    if (!length || (*name)[length])
        return dio_field_error(tokens, "a name is letters, digits and '_', and does not start with a digit");
    return !dio_name_is_reserved(*name) ||
           dio_field_error(tokens, "'%s' already has a meaning; choose another name", *name);
}

static bool take_variable(dio_tokenizer *tokens, dio_variable *value) {
    *value = (dio_variable){.count = 1, .numbers = {1}, .place = dio_field_place(tokens, 1)};
    if (dio_take_named_colour(tokens, value->numbers)) {
        value->count = 3;
        return true;
    }
    if (!dio_take_double(tokens, value->numbers))
        return false;
    const char *next = dio_peek_word(tokens);
    return !next || !strchr("+-*/%^", *next) || strncmp(next, "//", 2) == 0 ||
           dio_error(tokens->report, dio_field_place(tokens, 2),
                     "an expression goes in parentheses, as in 'let half (width / 2)'");
}

/* A name that has a mistake in its value is given one all the same, so that its uses are not reported too. */
bool dio_scn_read_let(dio_scn_pass *pass) {
    const char *name;
    if (!take_variable_name(&pass->tokens, &name))
        return false;
    dio_variable value;
    bool ok = take_variable(&pass->tokens, &value);
    dio_variables *variables = dio_scn_variables_of(pass);
    const dio_variable *given = dio_variables_get(&pass->source->declarations->given, name);
    if (given && given->count == value.count && !dio_variables_get(variables, name))
        value = *given;
    dio_variables_set(variables, name, value);
    return ok;
}

bool dio_scn_read_with(dio_scn_pass *pass) {
    const char *name;
    dio_variable value;
    if (pass->destination && !pass->subject.scene)
        return dio_field_error(&pass->tokens, "'with' belongs under an 'object' that places a scene");
    if (!take_variable_name(&pass->tokens, &name) || !take_variable(&pass->tokens, &value))
        return false;
    if (dio_variables_get(&pass->subject.with, name))
        dio_scn_warn_of_repeat(pass);
    dio_variables_set(&pass->subject.with, name, value);
    return true;
}

static bool check_kind(const dio_variable *given, const dio_variable *own, dio_report *report) {
    return given->count == own->count ||
           dio_error(report, given->place, "%s'%s' must be %s", given->text ? "--set: " : "", given->name,
                     own->count == 1 ? "a number" : "a colour, as in \"#c04030\"");
}

/* "a, b, c", for the caller to free. */
static char *list_names(const dio_variables *variables) {
    enum { MOST = 12 };
    char *list = dio_string_copy(variables->list.count ? variables->list.items->name : "none");
    for (size_t i = 1; i < variables->list.count && i <= MOST; i++) {
        char *longer = dio_format("%s, %s", list, i < MOST ? variables->list.items[i].name : "...");
        free(list);
        list = longer;
    }
    return list;
}

static bool refuse_unknown(const dio_variable *given, const dio_variables *own, const char *file,
                           dio_report *report) {
    const char *nearest = dio_names_nearest(&own->names, given->name);
    if (nearest)
        return dio_error(report, given->place, "%s has no 'let %s'; did you mean '%s'?", file, given->name,
                         nearest);
    char *list = list_names(own);
    dio_error(report, given->place, "%s has no 'let %s'; it has %s", file, given->name, list);
    free(list);
    return false;
}

bool dio_scn_check_with(const dio_scn_source *source, const dio_variables *with, dio_report *report) {
    const dio_variables *own = &source->declarations->prescanned;
    bool ok = true;
    DIO_EACH (given, with->list) {
        const dio_variable *replaced = dio_variables_get(own, given->name);
        ok &= replaced ? check_kind(given, replaced, report)
                       : refuse_unknown(given, own, source->file->path, report);
    }
    return ok;
}

void dio_scn_set(dio_scn *scn, const char *assignment) {
    const char *equals = strchr(assignment, '=');
    char *name = dio_arena_format(&scn->arena, "%.*s", (int)(equals - assignment), assignment);
    dio_variable value = {.text = dio_arena_string(&scn->arena, equals + 1)};
    size_t offset;
    char *problem = dio_evaluate(&(dio_variables){0}, value.text, value.numbers, &offset);
    value.count = !problem ? 1 : dio_parse_colour(value.text, value.numbers) ? 3 : 0;
    free(problem);
    dio_variables_set(&scn->declaration_sets.items[0]->given, name, value);
}

bool dio_scn_check_settings(dio_scn *scn, bool has_scripts, dio_report *report) {
    const dio_scn_declarations *top = scn->declaration_sets.items[0];
    bool ok = true;
    DIO_EACH (given, top->given.list) {
        const dio_variable *replaced = dio_variables_get(&top->built, given->name);
        const char *nearest = replaced ? NULL : dio_names_nearest(&top->built.names, given->name);
        if (replaced)
            ok &= check_kind(given, replaced, report);
        else if (!has_scripts)
            ok &= refuse_unknown(given, &top->built, "--set: the scene", report);
        else if (nearest)
            dio_warning(report, given->place, "--set: the scene has no 'let %s'; did you mean '%s'?",
                        given->name, nearest);
    }
    return ok;
}

dio_variables dio_scn_settings(const dio_scn *scn) {
    const dio_scn_declarations *top = scn->declaration_sets.items[0];
    dio_variables all = {0};
    DIO_EACH (each, top->built.list)
        dio_variables_set(&all, each->name, *each);
    DIO_EACH (each, top->given.list)
        dio_variables_set(&all, each->name, *each);
    return all;
}
