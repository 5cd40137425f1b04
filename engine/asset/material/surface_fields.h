/* surface_fields.h: the one table of surface commands.
 *
 * Model files, scene files, the .3do writer and Lua all get and set a surface through it, so they
 * agree on names, ranges and errors. A command has a main value and perhaps a second, which goes by
 * a name of its own where fields are set one at a time: `specular r g b power` is two fields. */
#pragma once
#include "asset/material/surface.h"

typedef enum {
    DIO_VALUE_FLAG,
    DIO_VALUE_NUMBER,
    DIO_VALUE_PAIR,
    DIO_VALUE_COLOUR,
    DIO_VALUE_CHOICE,
    DIO_VALUE_TEXTURE,
} dio_value_kind;

typedef union dio_surface_value {
    bool flag;
    float number;
    vec2s pair;
    vec3s colour;
    int choice;           /* an index into the field's words */
    dio_texture *texture; /* NULL for none */
    float numbers[3];     /* a number, pair or colour alike */
} dio_surface_value;

static inline int dio_value_numbers(dio_value_kind kind) {
    return kind == DIO_VALUE_COLOUR ? 3 : kind == DIO_VALUE_PAIR ? 2 : kind == DIO_VALUE_NUMBER;
}

typedef struct dio_field_spec {
    const char *name;
    const char *usage; /* what follows the command's name; NULL for a second value */
    dio_surface_field field;
    dio_value_kind kind;
    size_t offset;            /* in dio_surface */
    float low, high;          /* for each number */
    const char *const *words; /* of a choice, in its enum's order, ending with NULL */
    bool numbered;            /* a choice that may also be given by its index, as in `filling 2` */
} dio_field_spec;

/* In the order of dio_surface_field. Ends with an entry whose name is NULL. */
extern const dio_field_spec dio_surface_fields[];

/* Each field where nothing gives or implies it. */
extern const dio_surface dio_surface_defaults;

/* By exact name, or NULL. */
const dio_field_spec *dio_surface_field_find(const char *name);
/* The optional second value of a command, or NULL. */
const dio_field_spec *dio_surface_field_second(const dio_field_spec *spec);
/* How many words a choice has. */
int dio_field_choices(const dio_field_spec *spec);

/* What is stored: resolve the surface first to see defaults. A texture is borrowed. */
dio_surface_value dio_surface_get(const dio_surface *surface, const dio_field_spec *spec);

/* Sets a field of a kept surface and marks it given, retaining a new texture and releasing the old.
 * Returns NULL; or, having changed nothing, what is wrong with the value, for the caller to free. */
char *dio_surface_set(dio_surface *surface, const dio_field_spec *spec, dio_surface_value value);

/* Takes a field of a kept surface back to not being given. */
void dio_surface_unset(dio_surface *surface, dio_surface_field field);

/* Copies the values of the fields with these DIO_GIVEN bits, and nothing else. Borrows textures. */
void dio_surface_copy_fields(dio_surface *to, const dio_surface *from, uint32_t fields);

/* Whether both give the same fields the same values. Equal surfaces hash alike. */
bool dio_surface_equals(const dio_surface *a, const dio_surface *b);
uint64_t dio_surface_hash(const dio_surface *surface);
