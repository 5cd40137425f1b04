#include "formats/common/surface_commands.h"

#include "asset/mesh/shapes.h"

#include <string.h>

const dio_field_spec *dio_surface_command_find(const dio_tokenizer *tokens) {
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        if (spec->usage && dio_command_is(tokens, spec->name))
            return spec;
    return NULL;
}

void dio_surface_commands_offer(dio_nearest *nearest) {
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        if (spec->usage)
            dio_nearest_offer(nearest, spec->name);
        else if (dio_is_keyword(nearest->word, spec->name)) /* a second value has no command of its own */
            *nearest = (dio_nearest){nearest->word, spec[-1].name, 0};
}

bool dio_means_no_image(const char *name) {
    return !*name || strcmp(name, "0") == 0 || dio_is_keyword(name, "none");
}

/* A texture's name is only passed over here: it is loaded once the whole line has proved sound. */
static bool take_value(dio_tokenizer *tokens, const dio_field_spec *spec, dio_field_value *value) {
    long index;
    double colour[3];
    if (spec->kind == DIO_VALUE_COLOUR && dio_take_named_colour(tokens, colour)) {
        value->colour = dio_vec3((float)colour[0], (float)colour[1], (float)colour[2]);
        return true;
    }
    switch (spec->kind) {
    case DIO_VALUE_FLAG:
        return dio_take_flag(tokens, &value->flag);
    case DIO_VALUE_TEXTURE:
        return dio_take_word(tokens, "a file name") != NULL;
    case DIO_VALUE_CHOICE:
        if (!spec->numbered || !dio_number_is_next(tokens))
            return dio_take_choice(tokens, spec->words, &value->choice);
        if (!dio_take_integer(tokens, "a number", 0, dio_field_choices(spec) - 1, &index))
            return false;
        value->choice = (int)index;
        return true;
    default:
        for (int i = 0; i < dio_value_numbers(spec->kind); i++)
            if (!dio_take_number(tokens, &value->numbers[i]))
                return false;
        return true;
    }
}

static bool load_texture(const dio_tokenizer *tokens, size_t field, const dio_field_spec *command,
                         dio_texture_source textures, dio_texture **texture) {
    const char *name = tokens->fields.items[field].text;
    if (dio_means_no_image(name))
        return true;
    if (command->field == DIO_SURFACE_ENVMAP && dio_is_keyword(name, DIO_CHROME))
        *texture = dio_chrome_create();
    else
        *texture = textures.load(textures.context, name, dio_field_place(tokens, field));
    return *texture != NULL;
}

bool dio_expect_no_problem(const dio_tokenizer *tokens, size_t field, char *problem) {
    if (!problem)
        return true;
    if (dio_expect_no_decimal_comma(tokens))
        dio_error(tokens->report, dio_field_place(tokens, field), "%s", problem);
    free(problem);
    return false;
}

bool dio_take_field(dio_tokenizer *tokens, const dio_field_spec *spec, dio_field_value *value) {
    size_t field = tokens->taken;
    if (!take_value(tokens, spec, value))
        return false;
    /* An error points at the number that is wrong. */
    for (int i = 0; i + 1 < dio_value_numbers(spec->kind) && value->numbers[i] >= spec->low &&
                    value->numbers[i] <= spec->high;
         i++)
        field++;
    return dio_expect_no_problem(tokens, field, dio_field_check(spec, *value));
}

bool dio_surface_command_read(dio_tokenizer *tokens, const dio_field_spec *command,
                              dio_texture_source textures, dio_surface *surface) {
    tokens->usage = command->usage;
    const dio_field_spec *second = dio_field_second(command);
    dio_field_value value = {0}, second_value = {0};
    size_t field = tokens->taken;
    if (!take_value(tokens, command, &value))
        return false;
    size_t second_field = tokens->taken;
    bool has_second =
        second && (second->kind == DIO_VALUE_CHOICE ? dio_fields_left(tokens) : dio_number_is_next(tokens));
    if (has_second && !(dio_expect_no_decimal_comma(tokens) && take_value(tokens, second, &second_value)))
        return false;
    bool is_texture = command->kind == DIO_VALUE_TEXTURE;
    if (!dio_expect_line_end(tokens) ||
        (is_texture && !load_texture(tokens, field, command, textures, &value.texture)))
        return false;
    bool ok = dio_expect_no_problem(tokens, field, dio_surface_set(surface, command, value)) &&
              (!has_second ||
               dio_expect_no_problem(tokens, second_field, dio_surface_set(surface, second, second_value)));
    if (is_texture)
        dio_texture_release(value.texture);
    return ok;
}
