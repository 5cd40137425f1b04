/* obj_lines.h: the lines and words of OBJ and MTL files. A `#` starts a comment, a `\` at the end of a line
 * joins the next, and a name runs to the end of its line, spaces and all. */
#pragma once
#include "formats/import/import.h"

typedef struct dio_obj_lines {
    dio_arena *arena;
    dio_place place; /* of the last word taken */
    const char *at;
    DIO_ARRAY(char) word;
} dio_obj_lines;

/* Borrows the name and the text. */
dio_obj_lines dio_obj_lines_open(dio_arena *arena, const char *file, const char *text);
bool dio_obj_next_line(dio_obj_lines *lines);
/* Moves `at` to the next word, and says whether the line has one. */
bool dio_obj_has_word(dio_obj_lines *lines);

/* Both give NULL at the end of the line. What they return lasts until the next call. */
char *dio_obj_next_word(dio_obj_lines *lines);
/* A `#` belongs to a name, as in `Material #25`, unless it stands alone. */
char *dio_obj_name(dio_obj_lines *lines);
/* Cuts from a name what may be a comment after all. Returns whether there was any. */
bool dio_obj_cut_comment(char *name);

/* Takes words, up to `most`, while they are finite numbers, and returns how many. A comma may be their point.
 */
int dio_obj_take_numbers(dio_obj_lines *lines, double *numbers, int most);

/* One of an MTL file's materials. */
typedef struct dio_obj_material {
    uint32_t number;    /* among the import's */
    mat3s uv_transform; /* from the file's coordinates into ours */
    const char *text;   /* of its lines, which are read when it is first used */
    dio_place place;
} dio_obj_material;

/* Adds the material to the import, and fills in its number and transform. */
void dio_obj_read_material(dio_import *import, dio_obj_material *material, const char *name);
