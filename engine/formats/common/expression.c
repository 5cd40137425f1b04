#include "formats/common/expression.h"

#include "base/math.h"
#include "base/nearest.h"
#include "formats/common/words.h"

#include <string.h>

const dio_variable *dio_variables_get(const dio_variables *variables, const char *name) {
    uint32_t index = dio_names_get(&variables->names, name);
    return index == DIO_NOT_FOUND ? NULL : &variables->list.items[index];
}

void dio_variables_set(dio_variables *variables, const char *name, dio_variable value) {
    uint32_t index = dio_names_get(&variables->names, name);
    if (index == DIO_NOT_FOUND) {
        index = (uint32_t)variables->list.count;
        DIO_PUSH(variables->list, value);
    }
    value.name = dio_names_set(&variables->names, name, index);
    variables->list.items[index] = value;
}

void dio_variables_free(dio_variables *variables) {
    dio_names_free(&variables->names);
    DIO_FREE(variables->list);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Of any script. What UTF-8 starts with C2 or E2 is spaces, dashes and signs. */
static bool is_letter(char c) {
    return c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z') || (c & 0x80 && c != '\xc2' && c != '\xe2');
}

size_t dio_name_length(const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) || (length && is_digit(text[length])))
        length++;
    return length;
}

bool dio_parse_colour(const char *word, double colour[3]) {
    if (*word != '#' || strspn(word + 1, "0123456789abcdefABCDEF") != 6 || word[7])
        return false;
    unsigned long bytes = strtoul(word + 1, NULL, 16);
    for (int i = 0; i < 3; i++)
        colour[i] = (double)(bytes >> (16 - 8 * i) & 255) / 255;
    return true;
}

/* So that 0.3 / 0.1 counts as 3. */
static double snapped(double x) {
    return fabs(x - round(x)) <= 1e-12 * fabs(x) ? round(x) : x;
}

/* Exact at quarter turns, so that corners meet. */
static double sine(double degrees) {
    double within = remainder(degrees, 360);
    return sin((fabs(within) > 90 ? copysign(180, within) - within : within) * (GLM_PI / 180));
}

static double cosine(double degrees) {
    return sine(90 - degrees);
}

static double tangent(double degrees) {
    return sine(degrees) / cosine(degrees);
}

static double whole_part(double x) {
    return floor(snapped(x));
}

typedef struct function {
    const char *name;
    double (*of_one)(double), (*of_many)(double, double);
} function;

static const function functions[] = {
    {"sin", .of_one = sine},  {"cos", .of_one = cosine}, {"tan", .of_one = tangent},
    {"sqrt", .of_one = sqrt}, {"abs", .of_one = fabs},   {"floor", .of_one = whole_part},
    {"min", .of_many = fmin}, {"max", .of_many = fmax},
};

static const function *find_function(const char *name) {
    for (size_t i = 0; i < DIO_COUNT(functions); i++)
        if (dio_is_keyword(name, functions[i].name))
            return &functions[i];
    return NULL;
}

bool dio_name_is_reserved(const char *name) {
    return find_function(name) || dio_is_keyword(name, "pi");
}

/* After a failure it is at the end of an empty text, so that every loop stops. */
typedef struct parser {
    const dio_variables *variables;
    const char *at, *culprit;
    char *problem;
    int depth;
} parser;

DIO_PRINTF(3, 4) static double fail(parser *p, const char *culprit, const char *format, ...) {
    if (!p->problem) {
        va_list arguments;
        va_start(arguments, format);
        p->problem = dio_vformat(format, arguments);
        va_end(arguments);
        p->culprit = culprit;
    }
    p->at = "";
    return 1;
}

/* Takes the next character if it is one of these, and returns where it was. */
static const char *take(parser *p, const char *characters) {
    p->at += strspn(p->at, " \t");
    return *p->at && strchr(characters, *p->at) ? p->at++ : NULL;
}

static double finite_or_fail(parser *p, const char *culprit, double result) {
    if (isfinite(result))
        return result;
    return fail(p, culprit, isnan(result) ? "this has no value" : "this is infinite, or too large");
}

static double closed(parser *p, double value) {
    if (take(p, ")"))
        return value;
    if (!*p->at)
        return fail(p, p->at, "a '(' is never closed");
    return fail(p, p->at, "expected + - * / %% ^ or ')'%s",
                *p->at == ',' && is_digit(p->at[1]) ? "; decimals need a dot" : "");
}

static double sum(parser *p);

static double call(parser *p, const char *start, const function *f) {
    if (!take(p, "("))
        return fail(p, start, "write %s(%s)", f->name, f->of_one ? "x" : "a, b");
    double value = sum(p);
    if (f->of_one)
        return finite_or_fail(p, start, f->of_one(closed(p, value)));
    if (!take(p, ","))
        return fail(p, p->at, "expected a comma; write %s(a, b)", f->name);
    do
        value = f->of_many(value, sum(p));
    while (take(p, ","));
    return closed(p, value);
}

static double named(parser *p, const char *start, const char *name) {
    const dio_variable *variable = dio_variables_get(p->variables, name);
    if (variable)
        return variable->count == 1 ? variable->numbers[0]
                                    : fail(p, start, "'%s' is a colour, not a number", name);
    if (dio_name_is_reserved(name))
        return find_function(name) ? call(p, start, find_function(name)) : GLM_PI;
    dio_nearest nearest = {.word = name};
    DIO_EACH (each, p->variables->list)
        dio_nearest_offer(&nearest, each->name);
    for (size_t i = 0; *p->at == '(' && i < DIO_COUNT(functions); i++)
        dio_nearest_offer(&nearest, functions[i].name);
    if (nearest.match)
        return fail(p, start, "unknown name '%.40s'; did you mean '%s'?", name, nearest.match);
    if (*p->at == '(')
        return fail(p, start,
                    "unknown function '%.40s'; there are sin, cos, tan, sqrt, abs, floor, min and max", name);
    return fail(p, start, "unknown name '%.40s'; give it a value above this line, with 'let'", name);
}

static size_t number_length(const char *text) {
    size_t length = strspn(text, "0123456789.");
    if (!length || (text[length] | 32) != 'e')
        return length;
    size_t digits = length + 1 + (text[length + 1] == '-' || text[length + 1] == '+');
    return is_digit(text[digits]) ? digits + strspn(text + digits, "0123456789") : length;
}

static double operand(parser *p) {
    if (take(p, "("))
        return closed(p, sum(p));
    const char *start = p->at;
    size_t letters = dio_name_length(start), length = letters ? letters : number_length(start);
    if (!length)
        return fail(p, start, "expected a number, a name or '('");
    char *word = memcpy(DIO_NEW(char, length + 1), start, length);
    p->at += length;
    double value;
    if (letters)
        value = named(p, start, word);
    else if (!dio_parse_number(word, &value))
        value = fail(p, start, "'%.40s' is not a number", word);
    free(word);
    return value;
}

/* As in mathematics, -2^2 is -4 and 2^3^2 is 2^9. */
static double factor(parser *p) {
    if (p->depth == DIO_MAX_EXPRESSION_DEPTH)
        return fail(p, p->at, "this is nested more than %d deep", DIO_MAX_EXPRESSION_DEPTH);
    p->depth++;
    const char *sign = take(p, "+-");
    double value = !sign ? operand(p) : *sign == '-' ? -factor(p) : factor(p);
    const char *power = take(p, "^");
    if (power)
        value = finite_or_fail(p, power, pow(value, factor(p)));
    p->depth--;
    return value;
}

static double product(parser *p) {
    double value = factor(p);
    for (const char *sign; (sign = take(p, "*/%"));) {
        double other = factor(p);
        if (*sign != '*' && other == 0)
            return fail(p, sign, "this divides by zero");
        value = *sign == '*'   ? value * other
                : *sign == '/' ? value / other
                               : value - whole_part(value / other) * other;
        value = finite_or_fail(p, sign, value);
    }
    return value;
}

static double sum(parser *p) {
    double value = product(p);
    for (const char *sign; (sign = take(p, "+-"));)
        value = finite_or_fail(p, sign, *sign == '+' ? value + product(p) : value - product(p));
    return value;
}

char *dio_evaluate(const dio_variables *variables, const char *text, double *number, size_t *offset) {
    parser p = {variables, .at = text};
    const char *sign = take(&p, "+-");
    *number = snapped(sign && *sign == '-' ? -operand(&p) : operand(&p)) + 0.0;
    if (*p.at)
        fail(&p, p.at, "the whole of an expression goes in parentheses, as in (%.40s)", text);
    *offset = p.problem ? (size_t)(p.culprit - text) : 0;
    return p.problem;
}
