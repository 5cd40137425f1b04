#include "formats/common/tokenizer.h"

#include "platform/libc.h"

/* Errors quote no more of a word than this. */
#define SHOWN "%.40s"

typedef enum { WORD, SEPARATOR, QUOTE, STOP } character_kind;

static const uint8_t KINDS[256] = {
    [' '] = SEPARATOR,  ['\t'] = SEPARATOR, [','] = SEPARATOR,  ['\r'] = SEPARATOR,
    ['\f'] = SEPARATOR, ['\v'] = SEPARATOR, [0x1a] = SEPARATOR, /* the mark that DOS ends a file with */
    ['"'] = QUOTE,      ['!'] = STOP,       ['#'] = STOP,       ['\0'] = STOP,
};

static character_kind kind_of(char c) {
    return KINDS[(unsigned char)c];
}

dio_tokenizer dio_tokenizer_open(const char *file, const char *text, dio_report *report) {
    return (dio_tokenizer){
        .place = {.file = file}, .rest = text, .report = report, .earlier_errors = report->errors};
}

bool dio_tokenizer_close(dio_tokenizer *tokens) {
    DIO_FREE(tokens->fields);
    DIO_FREE(tokens->spellings);
    return tokens->report->errors == tokens->earlier_errors;
}

static bool starts_expression(const char *word) {
    return word[*word == '-' || *word == '+'] == '(';
}

/* Past the parenthesis that closes the first, or NULL if none does. */
static char *end_of_parentheses(char *at) {
    for (int depth = 0; kind_of(*at) != STOP && kind_of(*at) != QUOTE; at++) {
        depth += *at == '(';
        if (*at == ')' && --depth == 0)
            return at + 1;
    }
    return NULL;
}

/* Cuts the copy of the line into fields in place. */
static bool split_line(dio_tokenizer *tokens) {
    char *line = tokens->spellings.items;
    bool has_expressions = tokens->variables;
    for (char *at = line;;) {
        while (kind_of(*at) == SEPARATOR)
            at++;
        if (kind_of(*at) == STOP)
            return true;
        bool is_quoted = kind_of(*at) == QUOTE;
        DIO_PUSH(tokens->fields, (dio_token){at + is_quoted, (int)(at - line) + 1});
        if (is_quoted) {
            at = strchr(at + 1, '"');
            if (!at)
                return dio_error(tokens->report, dio_field_place(tokens, tokens->fields.count - 1),
                                 "this quote is never closed");
        } else {
            if (has_expressions && starts_expression(at)) {
                char *end = end_of_parentheses(at);
                has_expressions = end; /* or each later '(' would search the line again */
                at = end ? end : at;
            }
            while (kind_of(*at) == WORD)
                at++;
            if (kind_of(*at) == QUOTE)
                return dio_error(tokens->report, dio_field_place(tokens, tokens->fields.count - 1),
                                 "a quote must go around a whole field");
        }
        bool is_last = kind_of(*at) == STOP;
        *at++ = '\0';
        if (is_last)
            return true;
    }
}

bool dio_next_line(dio_tokenizer *tokens) {
    tokens->taken = 0;
    tokens->usage = NULL;
    while (*tokens->rest && !dio_tokenizer_gave_up(tokens)) {
        const char *start = tokens->rest, *end = dio_strchrnul(start, '\n');
        size_t length = end - start;
        tokens->rest = end + (*end != '\0');
        tokens->place.line++;
        tokens->place.excerpt = start;
        DIO_RESERVE(tokens->spellings, length + 1);
        memcpy(tokens->spellings.items, start, length);
        tokens->spellings.items[length] = '\0';
        tokens->has_comma = memchr(start, ',', length);
        tokens->fields.count = 0;
        if (split_line(tokens) && tokens->fields.count)
            return true;
    }
    tokens->fields.count = 0;
    return false;
}

static void check_after_end(dio_tokenizer *tokens) {
    dio_report *report = tokens->report, discarded = {0};
    int end_line = tokens->place.line;
    size_t earlier_errors = tokens->earlier_errors;
    tokens->report = &discarded; /* notes after the end need not even split into fields */
    tokens->earlier_errors = 0;
    if (dio_fields_left(tokens) || dio_next_line(tokens))
        dio_warning(report, dio_field_place(tokens, tokens->taken),
                    "this is ignored, since it follows the 'end' on line %d", end_line);
    dio_report_clear(&discarded);
    tokens->report = report;
    tokens->earlier_errors = earlier_errors;
}

bool dio_next_command(dio_tokenizer *tokens) {
    if (!dio_next_line(tokens)) {
        if (!dio_tokenizer_gave_up(tokens))
            dio_error(tokens->report,
                      (dio_place){.file = tokens->place.file, .line = DIO_MAX(tokens->place.line, 1)},
                      "the file stops with no 'end' line: add one, unless the file has been cut short");
        return false;
    }
    tokens->taken = 1;
    if (!dio_command_is(tokens, "end"))
        return true;
    check_after_end(tokens);
    return false;
}

const char *dio_peek_word(const dio_tokenizer *tokens) {
    return dio_fields_left(tokens) ? tokens->fields.items[tokens->taken].text : NULL;
}

static const dio_variable *variable_named(const dio_tokenizer *tokens, const char *word) {
    return tokens->variables ? dio_variables_get(tokens->variables, word) : NULL;
}

static bool is_computed(const dio_tokenizer *tokens, const char *word) {
    const char *name = word + (*word == '-' || *word == '+');
    return tokens->variables &&
           (starts_expression(word) || variable_named(tokens, name) || dio_is_keyword(name, "pi"));
}

bool dio_number_is_next(const dio_tokenizer *tokens) {
    double ignored;
    const char *word = dio_peek_word(tokens);
    return word && (dio_parse_number(word, &ignored) || is_computed(tokens, word));
}

static bool read_named_colour(const dio_tokenizer *tokens, size_t field, double colour[3]) {
    if (field >= tokens->fields.count)
        return false;
    const char *word = tokens->fields.items[field].text;
    const dio_variable *variable = variable_named(tokens, word);
    if (!variable || variable->count != 3)
        return dio_parse_colour(word, colour);
    memcpy(colour, variable->numbers, sizeof variable->numbers);
    return true;
}

bool dio_is_named_colour(const dio_tokenizer *tokens, size_t field) {
    double ignored[3];
    return read_named_colour(tokens, field, ignored);
}

bool dio_take_named_colour(dio_tokenizer *tokens, double colour[3]) {
    bool is_one = read_named_colour(tokens, tokens->taken, colour);
    tokens->taken += is_one;
    return is_one;
}

/* Where the text of a field stops in the line, from 0. */
static size_t end_of(const dio_tokenizer *tokens, const dio_token *field) {
    bool is_quoted = tokens->place.excerpt[field->column - 1] == '"';
    return field->column - 1 + strlen(field->text) + (is_quoted ? 2 : 0);
}

dio_place dio_field_place(const dio_tokenizer *tokens, size_t field) {
    dio_place place = tokens->place;
    if (field < tokens->fields.count)
        place.column = tokens->fields.items[field].column;
    else if (tokens->fields.count)
        place.column = (int)end_of(tokens, &DIO_LAST(tokens->fields)) + 1;
    return place;
}

/* Whether the field starts something like `1,25`: two whole numbers, and no more, with only a comma between.
 */
static bool starts_decimal_comma(const dio_tokenizer *tokens, size_t index) {
    if (index + 1 >= tokens->fields.count)
        return false;
    const dio_token *field = &tokens->fields.items[index];
    const char *line = tokens->place.excerpt, *comma = line + end_of(tokens, field);
    if (comma[0] != ',' || !dio_is_digit(comma[1]) || !dio_is_digit(comma[-1]))
        return false;
    const char *end = line + end_of(tokens, field + 1);
    bool is_in_a_list = (field->column > 1 && line[field->column - 2] == ',') ||
                        (end[0] == ',' && end[1] && strchr("0123456789+-.", end[1]));
    double ignored;
    return !is_in_a_list && !strchr(field[0].text, '.') && !strchr(field[1].text, '.') &&
           dio_parse_number(field->text, &ignored);
}

static bool refuse_decimal_comma(const dio_tokenizer *tokens, size_t index) {
    const dio_token *field = &tokens->fields.items[index];
    return dio_error(tokens->report, dio_field_place(tokens, index),
                     "a comma separates fields, and decimals need a dot: write " SHOWN "." SHOWN,
                     field[0].text, field[1].text);
}

/* For a word that is out of place: habits from other languages, and what pasting from a web page or
 * a word processor brings with it unseen. */
static const char *hint_for(const char *word) {
    if (*word == ';' || strncmp(word, "//", 2) == 0)
        return " (a comment starts with '!' or '#')";
    if (*word == '#')
        return " (a colour in quotes has six digits, as in \"#ff8800\")";
    if (strstr(word, "\u00a0"))
        return " (it holds a no-break space: type a plain one)";
    if (strstr(word, "\u2212") || strstr(word, "\u2013"))
        return " (it holds a typographic dash: type '-')";
    return "";
}

/* Frees the problem. */
static bool fail_with_usage(dio_tokenizer *tokens, size_t field, char *problem) {
    dio_place place = dio_field_place(tokens, field);
    if (tokens->usage)
        dio_error(tokens->report, place, "%s; write '" SHOWN "%s%s'", problem, tokens->fields.items[0].text,
                  *tokens->usage ? " " : "", tokens->usage);
    else
        dio_error(tokens->report, place, "%s", problem);
    free(problem);
    return false;
}

/* For a line that ends too soon, when what ended it was meant as `#ff8800`. */
static const char *hint_for_ending(const dio_tokenizer *tokens) {
    const char *rest = tokens->place.excerpt + end_of(tokens, &DIO_LAST(tokens->fields));
    rest += strspn(rest, " \t");
    size_t digits = *rest == '#' ? strspn(rest + 1, "0123456789abcdefABCDEF") : 0;
    return digits == 3 || digits == 6 ? " ('#' starts a comment: put a colour in quotes, as in \"#ff8800\")"
                                      : "";
}

const char *dio_take_word(dio_tokenizer *tokens, const char *what) {
    if (dio_fields_left(tokens))
        return tokens->fields.items[tokens->taken++].text;
    fail_with_usage(tokens, tokens->taken, dio_format("expected %s%s", what, hint_for_ending(tokens)));
    return NULL;
}

/* Of the field last taken. */
static bool evaluate(dio_tokenizer *tokens, double *number) {
    const dio_token *field = &tokens->fields.items[tokens->taken - 1];
    dio_place place = dio_field_place(tokens, tokens->taken - 1);
    bool is_quoted = place.excerpt[field->column - 1] == '"';
    size_t offset;
    char *problem = dio_evaluate(tokens->variables, field->text, number, &offset);
    if (!problem)
        return true;
    place.column += (int)offset + is_quoted;
    dio_error(tokens->report, place, "%s", problem);
    free(problem);
    return false;
}

/* For a word that was meant as a variable, or as an expression without its parentheses. The caller frees it.
 */
static char *hint_for_number(const dio_tokenizer *tokens, const char *word) {
    if (!tokens->variables || *hint_for(word))
        return dio_string_copy(hint_for(word));
    const char *name = word + (*word == '-'), *nearest = dio_names_nearest(&tokens->variables->names, name);
    if (strpbrk(name, "+-*/%^(") || !*name)
        return dio_string_copy(" (an expression goes in parentheses)");
    return nearest ? dio_format(" (did you mean '%s'?)", nearest) : dio_string_copy("");
}

static bool take_double(dio_tokenizer *tokens, const char *what, bool is_real, double *number) {
    const char *word = dio_take_word(tokens, what);
    if (!word)
        return false;
    /* Optional fields would take in the digits after a decimal comma, and hide the mistake. */
    if (is_real && tokens->has_comma && starts_decimal_comma(tokens, tokens->taken - 1) && tokens->usage &&
        strchr(tokens->usage, '['))
        return refuse_decimal_comma(tokens, tokens->taken - 1);
    if (dio_parse_number(word, number))
        return true;
    if (is_computed(tokens, word))
        return evaluate(tokens, number);
    if (!dio_expect_no_decimal_comma(tokens))
        return false;
    char *hint = hint_for_number(tokens, word);
    fail_with_usage(tokens, tokens->taken - 1,
                    dio_format("expected %s, not '" SHOWN "'%s", what, word, hint));
    free(hint);
    return false;
}

static const char *last_taken(const dio_tokenizer *tokens) {
    return tokens->fields.items[tokens->taken - 1].text;
}

bool dio_take_double(dio_tokenizer *tokens, double *number) {
    return take_double(tokens, "a number", true, number) &&
           (isfinite((float)*number) ||
            dio_field_error(tokens, SHOWN " is too large: numbers go up to about 3e38", last_taken(tokens)));
}

bool dio_take_number(dio_tokenizer *tokens, float *number) {
    double value;
    if (!dio_take_double(tokens, &value))
        return false;
    *number = (float)value;
    return true;
}

bool dio_take_place(dio_tokenizer *tokens, dio_dvec3 *place) {
    return dio_take_double(tokens, &place->x) && dio_take_double(tokens, &place->y) &&
           dio_take_double(tokens, &place->z);
}

bool dio_take_vec3(dio_tokenizer *tokens, vec3s *vector) {
    return dio_take_number(tokens, &vector->x) && dio_take_number(tokens, &vector->y) &&
           dio_take_number(tokens, &vector->z);
}

/* Most of a large model is indices, which are just a few digits. Returns -1 for anything else. */
static long plain_index(const char *word) {
    long value = 0;
    int length = 0;
    for (; word && length < 9 && dio_is_digit(word[length]); length++)
        value = value * 10 + (word[length] - '0');
    return length && !word[length] ? value : -1;
}

bool dio_take_integer(dio_tokenizer *tokens, const char *what, long low, long high, long *integer) {
    long index = plain_index(dio_peek_word(tokens));
    if (index >= DIO_MAX(low, 0) && index <= high) {
        tokens->taken++;
        *integer = index;
        return true;
    }
    double value;
    if (!take_double(tokens, what, false, &value))
        return false;
    if (value < (double)low || value > (double)high || fabs(value) > 0x1p53)
        return dio_field_error(tokens, "expected %s from %ld to %ld, not " SHOWN, what, low, high,
                               last_taken(tokens));
    if ((double)(long)value != value)
        return dio_field_error(tokens, "expected %s, which is a whole number, not %.10g", what, value);
    *integer = (long)value;
    return true;
}

bool dio_take_flag(dio_tokenizer *tokens, bool *flag) {
    double value;
    if (!take_double(tokens, "0 or 1", false, &value))
        return false;
    if (value != 0 && value != 1)
        return dio_field_error(tokens, "expected 0 or 1, not " SHOWN, last_taken(tokens));
    *flag = value == 1;
    return true;
}

/* "a, b or c", for the caller to free. */
static char *list_words(const char *const *words) {
    char *list = dio_string_copy(words[0]);
    for (int i = 1; words[i]; i++) {
        char *longer = dio_format("%s%s%s", list, words[i + 1] ? ", " : " or ", words[i]);
        free(list);
        list = longer;
    }
    return list;
}

bool dio_take_choice(dio_tokenizer *tokens, const char *const *words, int *choice) {
    const char *next = dio_peek_word(tokens);
    for (int i = 0; next && words[i]; i++)
        if (dio_is_keyword(next, words[i])) {
            tokens->taken++;
            *choice = i;
            return true;
        }
    char *list = list_words(words);
    dio_nearest nearest = {.word = dio_take_word(tokens, list)};
    for (int i = 0; nearest.word && words[i]; i++)
        dio_nearest_offer(&nearest, words[i]);
    if (nearest.match)
        dio_field_error(tokens, "expected %s, not '" SHOWN "'; did you mean '%s'?", list, nearest.word,
                        nearest.match);
    else if (nearest.word)
        dio_field_error(tokens, "expected %s, not '" SHOWN "'", list, nearest.word);
    free(list);
    return false;
}

bool dio_expect_no_decimal_comma(const dio_tokenizer *tokens) {
    for (size_t i = 0; i < tokens->fields.count; i++)
        if (starts_decimal_comma(tokens, i))
            return refuse_decimal_comma(tokens, i);
    return true;
}

bool dio_expect_line_end(dio_tokenizer *tokens) {
    const char *extra = dio_peek_word(tokens);
    if (!extra)
        return true;
    if (!dio_expect_no_decimal_comma(tokens))
        return false;
    double ignored;
    const char *hint = hint_for(extra);
    if (!*hint && strncmp(last_taken(tokens), "//", 2) == 0) /* taken for a name */
        hint = hint_for(last_taken(tokens));
    if (!*hint && tokens->taken > 1 && !dio_parse_number(last_taken(tokens), &ignored) &&
        !dio_number_is_next(tokens))
        hint = " (a name with spaces needs quotes)";
    return fail_with_usage(tokens, tokens->taken,
                           dio_format("unexpected '" SHOWN "' at the end of the line%s", extra, hint));
}

static dio_place place_of_last_taken(const dio_tokenizer *tokens) {
    return dio_field_place(tokens, tokens->taken ? tokens->taken - 1 : 0);
}

bool dio_field_error(dio_tokenizer *tokens, const char *format, ...) {
    /* Either half of `0,5` may be what is out of range. */
    for (size_t back = 1; back <= 2 && back <= tokens->taken; back++)
        if (starts_decimal_comma(tokens, tokens->taken - back))
            return refuse_decimal_comma(tokens, tokens->taken - back);
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(tokens->report, true, place_of_last_taken(tokens), format, arguments);
    va_end(arguments);
    return false;
}

void dio_field_warning(dio_tokenizer *tokens, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(tokens->report, false, place_of_last_taken(tokens), format, arguments);
    va_end(arguments);
}

bool dio_unknown_word(dio_tokenizer *tokens, const char *kind, dio_nearest nearest) {
    if (nearest.match && !*hint_for(nearest.word))
        return dio_field_error(tokens, "unknown %s '" SHOWN "'; did you mean '%s'?", kind, nearest.word,
                               nearest.match);
    return dio_field_error(tokens, "unknown %s '" SHOWN "'%s", kind, nearest.word, hint_for(nearest.word));
}
