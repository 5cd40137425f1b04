/* surface_commands.h: reads one line such as `specular 1 1 1 40` into a surface. */
#pragma once
#include "asset/material/surface_fields.h"
#include "formats/common/tokenizer.h"

typedef struct dio_texture_source {
    /* Returns a new reference, or NULL having reported why at `place`. */
    dio_texture *(*load)(void *context, const char *name, dio_place place);
    void *context;
} dio_texture_source;

/* Takes and checks the value of any field but a texture. */
bool dio_take_field(dio_tokenizer *tokens, const dio_field_spec *spec, dio_field_value *value);
/* Reports a problem, unless it is NULL, at a field of the line, and frees it. Returns whether it was NULL. */
bool dio_expect_no_problem(const dio_tokenizer *tokens, size_t field, char *problem);

/* The surface command that the current line starts with, or NULL. */
const dio_field_spec *dio_surface_command_find(const dio_tokenizer *tokens);
/* Offers every command's name, for the hint about an unknown one. */
void dio_surface_commands_offer(dio_nearest *nearest);

/* Reads the rest of the line into a kept surface, or reports what is wrong with it.
 * `envmap chrome` is the built-in sphere map. */
bool dio_surface_command_read(dio_tokenizer *tokens, const dio_field_spec *command,
                              dio_texture_source textures, dio_surface *surface);

/* `none`, `0` and "" stand where there is no image. */
bool dio_means_no_image(const char *name);
