/* obj_lines.h: the lines and words of OBJ and MTL files. A `#` starts a comment, a `\` at the end of a line
 * joins the next, and a name runs to the end of its line, spaces and all. */
#pragma once
#include "formats/assimp/import.h"

typedef struct dio_obj_lines {
    dio_place place; /* of the last word taken */
    const char *at;
    DIO_ARRAY(char) word;
} dio_obj_lines;

/* Borrows both. Free `word` when done. */
dio_obj_lines dio_obj_lines_open(const char *file, const char *text);
bool dio_obj_next_line(dio_obj_lines *lines);

/* Both give NULL at the end of the line. What they return lasts until the next call. */
char *dio_obj_next_word(dio_obj_lines *lines);
char *dio_obj_rest_of_line(dio_obj_lines *lines);
/* Counts up to 8, and takes none. */
int dio_obj_words_left(const dio_obj_lines *lines);
/* Takes the next word only if it is a finite number, which is left in `word` with a dot for any comma. */
bool dio_obj_take_number(dio_obj_lines *lines, double *number);

/* Writes the materials of an MTL file to `out`, in their plainest form and named by number, and adds
 * their true names to `numbers`. */
void dio_mend_mtl(dio_import *import, dio_obj_lines *lines, dio_names *numbers, FILE *out);
