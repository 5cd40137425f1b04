/* field.h: named, typed and checked members of a struct.
 *
 * Surfaces, lights, cameras and the scene's settings each list theirs in a table. Scene files, model files
 * and Lua all go through those tables, so they agree on names, ranges and errors. A command has a main value
 * and perhaps a second, which goes by a name of its own where fields are set one at a time: `specular r g b
 * power` is two fields. */
#pragma once
#include "asset/material/texture_map.h"

#include <float.h>

typedef enum {
    DIO_VALUE_FLAG,
    DIO_VALUE_NUMBER,
    DIO_VALUE_PAIR,
    DIO_VALUE_COLOUR,
    DIO_VALUE_CHOICE,
    DIO_VALUE_TEXTURE,
} dio_value_kind;

typedef union dio_field_value {
    bool flag;
    float number;
    vec2s pair;
    vec3s colour;
    int choice;           /* an index into the field's words */
    dio_texture *texture; /* NULL for none */
    float numbers[3];     /* a number, pair or colour alike */
} dio_field_value;

static inline int dio_value_numbers(dio_value_kind kind) {
    return kind == DIO_VALUE_COLOUR ? 3 : kind == DIO_VALUE_PAIR ? 2 : kind == DIO_VALUE_NUMBER;
}

/* A table of these ends with one whose name is NULL. */
typedef struct dio_field_spec {
    const char *name;
    const char *usage; /* what follows the command's name; NULL for a second value */
    int field;         /* its index in the table */
    dio_value_kind kind;
    uint16_t offset, size;
    const char *label;        /* what messages call it, where its name would not do */
    float low, high;          /* for each number */
    const char *const *words; /* of a choice, in its enum's order, ending with NULL */
    bool numbered;            /* a choice that may also be given by its index, as in `filling 2` */
    bool excludes_ends;       /* of its range */
    bool is_physical;         /* means nothing under classic lighting */
} dio_field_spec;

/* For the rows of a table. An enum is a choice. */
// clang-format off
#define DIO_MEMBER(type, member)                                                       \
    .kind = _Generic(((type *)0)->member,                                              \
                     bool: DIO_VALUE_FLAG, float: DIO_VALUE_NUMBER,                    \
                     vec2s: DIO_VALUE_PAIR, vec3s: DIO_VALUE_COLOUR,                   \
                     dio_texture *: DIO_VALUE_TEXTURE, dio_texture_map *: DIO_VALUE_TEXTURE, \
                     default: DIO_VALUE_CHOICE),                                       \
    .offset = offsetof(type, member), .size = sizeof(__typeof__(((type *)0)->member))
#define DIO_WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define DIO_RANGE(least, greatest) .low = (least), .high = (greatest)
// clang-format on

/* By exact name, or NULL. */
const dio_field_spec *dio_field_find(const dio_field_spec *table, const char *name);
/* The optional second value of a command, or NULL. */
const dio_field_spec *dio_field_second(const dio_field_spec *spec);
/* How many words a choice has. */
int dio_field_choices(const dio_field_spec *spec);

/* Whether a colour seems to have been typed out of 255. */
bool dio_looks_like_bytes(vec3s colour);
#define DIO_DIVIDE_BY_255 "divide values out of 255 by 255"

/* NULL, or what is wrong with the value, for the caller to free. */
char *dio_field_check(const dio_field_spec *spec, dio_field_value value);

/* The bytes as they are: neither checks nor retains. */
dio_field_value dio_field_get(const void *record, const dio_field_spec *spec);
void dio_field_store(void *record, const dio_field_spec *spec, dio_field_value value);
