/* stage.h: one run of a file: its scene, and the scripts and bodies that move it.
 *
 * A reload sets a second stage beside the first, and only then strikes one of them. */
#pragma once
#include "formats/scn/scn.h"
#include "physics/physics.h"
#include "runtime/runtime.h"
#include "script/script.h"

/* What outlasts every stage. */
typedef struct dio_theatre {
    dio_runtime_options options; /* the size follows the last picture drawn */
    dio_files *files;
    dio_assets *assets;
    const dio_file *file;
    dio_file_list scripts; /* from the options */
} dio_theatre;

typedef struct dio_stage {
    const dio_theatre *theatre;
    dio_scene *scene;
    dio_scn *scn;
    dio_physics *physics;
    dio_script *script; /* NULL if there are none */
    dio_controls controls;
    dio_control_mode own_mode; /* as the file and its scripts left it; any other is the user's choice */
    dio_input input;
    dio_node subject;
    bool started, stopped; /* stopped: by a script's error */
} dio_stage;

/* NULL after reporting errors. */
dio_stage *dio_stage_create(const dio_theatre *theatre, dio_report *report);
/* Accepts NULL. */
void dio_stage_destroy(dio_stage *stage);

/* As dio_runtime_advance, and a dio_runtime_seek that only goes forward. */
bool dio_stage_advance(dio_stage *stage, double time, dio_report *report);
bool dio_stage_play_to(dio_stage *stage, double time, double fps, dio_report *report);

static inline bool dio_stage_is_scripted(const dio_stage *stage) {
    return stage->script && !stage->stopped && !stage->theatre->options.compile_only;
}
