/* scn.h: .scn files, read into a scene.
 *
 * A reader lives as long as its scene, and remembers the model names and texture slots declared so
 * far, so that a script can place things just as the file would. Whatever fails has reported why. */
#pragma once
#include "formats/assets.h"
#include "scene/scene.h"

enum {
    DIO_MAX_SCENE_NESTING = 64,     /* files that include or place one another */
    DIO_MAX_SCENE_LINES = 50000000, /* with every included and placed scene written out in full */
};

typedef struct dio_scn dio_scn;

/* Borrows all three. */
dio_scn *dio_scn_create(dio_scene *scene, dio_files *files, dio_assets *assets);
/* Accepts NULL. */
void dio_scn_destroy(dio_scn *scn);

/* Reads a whole file into the scene, as `include` does, and appends the scripts that it names. */
bool dio_scn_read(dio_scn *scn, const dio_file *file, dio_file_list *scripts, dio_report *report);

/* A name that is looked for beside `user`; a miss is reported at `place`. */
typedef struct dio_scn_name {
    const char *text;
    const dio_file *user;
    dio_place place;
} dio_scn_name;

/* Adds a model, a built-in shape or a scene, as `object` does. DIO_NO_NODE on failure. */
dio_node dio_scn_place(dio_scn *scn, dio_scn_name name, dio_report *report);
/* Each gives a new reference, or NULL. */
dio_model *dio_scn_model(dio_scn *scn, dio_scn_name name, dio_report *report);
dio_texture *dio_scn_texture(dio_scn *scn, dio_scn_name name, dio_report *report);
/* The scene's environment becomes `sky`, `studio` or a panorama's file. */
bool dio_scn_set_environment(dio_scn *scn, dio_scn_name name, dio_report *report);
/* The same for a file that is already found. */
bool dio_scn_read_environment(dio_scn *scn, const dio_file *file, const char *name, dio_report *report);

/* The first command in a .3do model that needs physical lighting. NULL if there is none, or it is no .3do. */
const char *dio_scn_physical_command(const dio_file *file, const dio_model *model);
