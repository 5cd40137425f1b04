/* tokenizer.h: lines of fields, the text form that .scn, .3do and PLG share.
 *
 * Spaces, tabs and commas separate fields, quotes protect them, and `!` or `#` starts a comment.
 * A reader steps from line to line and takes each line's fields in order. Whatever returns false
 * or NULL has reported why, with the place, so the reader just moves on to the next line.
 *
 *     dio_tokenizer tokens = dio_tokenizer_open(path, text, report);
 *     while (dio_next_command(&tokens))
 *         if (dio_command_is(&tokens, "vert") && dio_take_vec3(&tokens, &at) && dio_expect_line_end(&tokens))
 *             ...
 *     bool ok = dio_tokenizer_close(&tokens); */
#pragma once
#include "base/dvec3.h"
#include "base/nearest.h"
#include "formats/common/expression.h"
#include "formats/common/words.h"

typedef struct dio_token {
    const char *text; /* without its quotes; lasts until the next line is read */
    int column;
} dio_token;

typedef struct dio_tokenizer {
    DIO_ARRAY(dio_token) fields; /* of the current line; a command's keyword is the first */
    bool has_comma;              /* somewhere in this line */
    size_t taken;                /* index of the next field to take */
    /* What the line should hold after its keyword, such as "x y z", for errors to quote.
     * Each line starts with NULL. */
    const char *usage;
    /* With these, one of them or an expression in parentheses may stand for any number. May be NULL. */
    const dio_variables *variables;
    dio_place place; /* of the current line */
    const char *rest;
    DIO_ARRAY(char) spellings;
    dio_report *report;
    size_t earlier_errors;
} dio_tokenizer;

/* Borrows the name and the text, which is UTF-8 and ends with a NUL. Places point into both. */
dio_tokenizer dio_tokenizer_open(const char *file, const char *text, dio_report *report);
/* Returns whether the report has gained no error since opening. */
bool dio_tokenizer_close(dio_tokenizer *tokens);

static inline bool dio_tokenizer_gave_up(const dio_tokenizer *tokens) {
    return tokens->report->errors - tokens->earlier_errors >= DIO_REPORT_LIMIT;
}

/* Moves to the next line that has fields. False when the text runs out, or on giving up. */
bool dio_next_line(dio_tokenizer *tokens);
/* The same, with the keyword already taken. Also false at `end`: it is an error to run out before
 * that, and a command after it gets a warning. */
bool dio_next_command(dio_tokenizer *tokens);

static inline bool dio_command_is(const dio_tokenizer *tokens, const char *keyword) {
    return dio_is_keyword(tokens->fields.items[0].text, keyword);
}

static inline size_t dio_fields_left(const dio_tokenizer *tokens) {
    return tokens->fields.count - tokens->taken;
}

/* The next field without taking it, or NULL; and whether it is a number. Neither reports. */
const char *dio_peek_word(const dio_tokenizer *tokens);
bool dio_number_is_next(const dio_tokenizer *tokens);

/* Whether a field is a whole colour by itself: "#rrggbb", or a variable that holds one. */
bool dio_is_named_colour(const dio_tokenizer *tokens, size_t field);
/* Takes the next field if it is one, and reports nothing. */
bool dio_take_named_colour(dio_tokenizer *tokens, double colour[3]);

/* `what` completes "expected ...", as in "a file name". */
const char *dio_take_word(dio_tokenizer *tokens, const char *what);
bool dio_take_number(dio_tokenizer *tokens, float *number);
bool dio_take_double(dio_tokenizer *tokens, double *number);
bool dio_take_vec3(dio_tokenizer *tokens, vec3s *vector);
/* The same in doubles, for a position. */
bool dio_take_place(dio_tokenizer *tokens, dio_dvec3 *place);
bool dio_take_integer(dio_tokenizer *tokens, const char *what, long low, long high, long *integer);
/* 0 or 1. */
bool dio_take_flag(dio_tokenizer *tokens, bool *flag);
/* One of `words`, which ends with NULL. */
bool dio_take_choice(dio_tokenizer *tokens, const char *const *words, int *choice);
/* Fails if fields are left over, with a hint when they look like decimal commas or an unquoted name. */
bool dio_expect_line_end(dio_tokenizer *tokens);
/* Fails if the line holds something like `0,5`. For commands whose optional fields could swallow it. */
bool dio_expect_no_decimal_comma(const dio_tokenizer *tokens);

/* Where a field of this line is; past the last one, where the next would be. */
dio_place dio_field_place(const dio_tokenizer *tokens, size_t field);
/* These point at the field last taken. The error returns false. */
bool dio_field_error(dio_tokenizer *tokens, const char *format, ...) DIO_PRINTF(2, 3);
void dio_field_warning(dio_tokenizer *tokens, const char *format, ...) DIO_PRINTF(2, 3);
/* "unknown command 'colur'; did you mean 'colour'?", at the field last taken, for `kind` "command"
 * and a search that has been offered every known word. Returns false. */
bool dio_unknown_word(dio_tokenizer *tokens, const char *kind, dio_nearest nearest);
