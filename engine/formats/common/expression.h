/* expression.h: named values, and the arithmetic that may stand for a number in a scene. */
#pragma once
#include "base/names.h"
#include "base/report.h"

enum { DIO_MAX_EXPRESSION_DEPTH = 100 };

typedef struct dio_variable {
    const char *name; /* held by its dio_variables */
    int count;        /* 1 for a number, 3 for a colour, or 0 for what is only text */
    double numbers[3];
    const char *text; /* borrowed: what `--set` gave, or NULL */
    dio_place place;  /* where it was given, if that matters */
} dio_variable;

/* All zero is an empty set. */
typedef struct dio_variables {
    dio_names names;
    DIO_ARRAY(dio_variable) list;
} dio_variables;

/* NULL if there is none. It lasts until another is set. */
const dio_variable *dio_variables_get(const dio_variables *variables, const char *name);
void dio_variables_set(dio_variables *variables, const char *name, dio_variable value);
void dio_variables_free(dio_variables *variables);

/* How much of the text's start could be a variable's name. */
size_t dio_name_length(const char *text);
/* `pi`, or a function. */
bool dio_name_is_reserved(const char *name);

/* "#rrggbb", with each channel from 0 to 1. */
bool dio_parse_colour(const char *word, double colour[3]);

/* Returns NULL; or what is wrong, for the caller to free, with its place in the text in `offset`. */
char *dio_evaluate(const dio_variables *variables, const char *text, double *number, size_t *offset);
