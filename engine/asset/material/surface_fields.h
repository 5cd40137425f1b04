/* surface_fields.h: a surface's fields, one at a time. */
#pragma once
#include "asset/field.h"
#include "asset/material/surface.h"

/* In the order of dio_surface_field. Those with no name, which end the list of commands, come last. */
extern const dio_field_spec dio_surface_fields[];

/* Each field where nothing gives or implies it. */
extern const dio_surface dio_surface_defaults;

/* The fields that hold a dio_texture, and those that hold a dio_texture_map. */
extern const dio_field_set dio_surface_texture_fields, dio_surface_map_fields;

/* Takes the first field out of a set. NULL if it was empty. */
static inline const dio_field_spec *dio_surface_take_field(dio_field_set *fields) {
    uint64_t low = (uint64_t)*fields, high = (uint64_t)(*fields >> 64);
    *fields &= *fields - 1;
    return low    ? &dio_surface_fields[__builtin_ctzll(low)]
           : high ? &dio_surface_fields[64 + __builtin_ctzll(high)]
                  : NULL;
}

/* A loop that `break` cannot leave. */
#define DIO_EACH_FIELD(spec, fields)                         \
    for (dio_field_set spec##_left = (fields); spec##_left;) \
        for (const dio_field_spec *spec; (spec = dio_surface_take_field(&spec##_left));)

/* What is stored: resolve the surface first to see defaults. A texture, or a map's, is borrowed. */
dio_field_value dio_surface_get(const dio_surface *surface, const dio_field_spec *spec);
dio_texture_map *dio_surface_map(const dio_surface *surface, dio_surface_field field);

/* Sets a field of a kept surface and marks it given, retaining a new texture and releasing the old.
 * Returns NULL; or, having changed nothing, what is wrong with the value, for the caller to free. */
char *dio_surface_set(dio_surface *surface, const dio_field_spec *spec, dio_field_value value);
/* The same for a map with a layout or channel of its own. */
void dio_surface_set_map(dio_surface *surface, dio_surface_field field, dio_texture_map map);

/* Takes a field of a kept surface back to not being given. */
void dio_surface_unset(dio_surface *surface, dio_surface_field field);

/* Copies the values of these fields, and nothing else. Borrows textures. */
void dio_surface_copy_fields(dio_surface *to, const dio_surface *from, dio_field_set fields);

/* Whether both give the same fields the same values. Equal surfaces hash alike. */
bool dio_surface_equals(const dio_surface *a, const dio_surface *b);
uint64_t dio_surface_hash(const dio_surface *surface);
