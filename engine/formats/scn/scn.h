/* scn.h: .scn files, read into a scene.
 *
 * A reader lives as long as its scene, and remembers the model names and texture slots declared so
 * far, so that a script can place things just as the file would. Whatever fails has reported why. */
#pragma once
#include "audio/soundtrack.h"
#include "base/nearest.h"
#include "formats/assets.h"
#include "formats/common/expression.h"
#include "scene/scene.h"

enum {
    DIO_MAX_SCENE_NESTING = 64,     /* files that include or place one another */
    DIO_MAX_SCENE_LINES = 50000000, /* with every included and placed scene written out in full */
    DIO_MAX_PLACED_SCENES = 100000, /* different ones: each set of `with` values makes another */
};

typedef struct dio_scn dio_scn;

/* Borrows all three. */
dio_scn *dio_scn_create(dio_scene *scene, dio_files *files, dio_assets *assets);
/* Accepts NULL. */
void dio_scn_destroy(dio_scn *scn);

/* Before reading: "name=value" replaces one of the main scene's `let`s. */
void dio_scn_set(dio_scn *scn, const char *assignment);
/* After it: whether each was of use. A script may read any of them. */
bool dio_scn_check_settings(dio_scn *scn, bool has_scripts, dio_report *report);
/* Those, and the main scene's other `let`s, for the caller to free. */
dio_variables dio_scn_settings(const dio_scn *scn);

/* Reads a whole file into the scene, as `include` does, and appends the scripts that it names. */
bool dio_scn_read(dio_scn *scn, const dio_file *file, dio_file_list *scripts, dio_report *report);

/* A name that is looked for beside `user`; a miss is reported at `place`. */
typedef struct dio_scn_name {
    const char *text;
    const dio_file *user;
    dio_place place;
} dio_scn_name;

/* Adds a model, a built-in shape or a scene, as `object` does. `with` may be NULL. DIO_NO_NODE on failure. */
dio_node dio_scn_place(dio_scn *scn, dio_scn_name name, const dio_variables *with, dio_report *report);
/* The dio_shape_kind that `object` would take the name for, or DIO_NONE. */
int dio_scn_shape_kind(dio_scn *scn, dio_scn_name name);
/* An object to give a shape to. DIO_NO_NODE if the scene is full. */
dio_node dio_scn_add_shape(dio_scn *scn);
bool dio_scn_give_shape(dio_scn *scn, dio_node node, const dio_shape *shape, dio_shape_problem *problem);
/* Keeps the bevels of a node, and of all under it, at their size. One that no longer fits is scaled along. */
void dio_scn_rescaled(dio_scn *scn, dio_node top);
/* For a shape's `scale`. */
vec3s dio_scn_world_scale(dio_scene *scene, dio_node node);
/* The scene's material that `nearest->word` names, or else the kit's. If there is neither, gives NULL and a
 * hint. */
const dio_surface *dio_scn_material(dio_scn *scn, dio_nearest *nearest);
/* Each gives a new reference, or NULL. */
dio_model *dio_scn_model(dio_scn *scn, dio_scn_name name, dio_report *report);
dio_texture *dio_scn_texture(dio_scn *scn, dio_scn_name name, dio_report *report);
dio_sound *dio_scn_sound(dio_scn *scn, dio_scn_name name, dio_report *report);
/* What `sound` lines have started, and whatever else is played into it. It lasts as long as the reader. */
dio_soundtrack *dio_scn_soundtrack(dio_scn *scn);
/* The scene's environment becomes `sky`, `studio` or a panorama's file. */
bool dio_scn_set_environment(dio_scn *scn, dio_scn_name name, dio_report *report);
/* The same for a file that is already found. */
bool dio_scn_read_environment(dio_scn *scn, const dio_file *file, const char *name, dio_report *report);

/* The first command in a .3do model that needs physical lighting. NULL if there is none, or it is no .3do. */
const char *dio_scn_physical_command(const dio_file *file, const dio_model *model);
