/* simulation.h: one run of a file: its scene, and the scripts and bodies that move it.
 *
 * A reload builds a second one, which replaces the first only if it loads and plays without error. */
#pragma once
#include "formats/scn/scn.h"
#include "light/bounce/snapshot.h"
#include "physics/physics.h"
#include "runtime/runtime.h"
#include "script/script.h"

/* What outlasts every simulation. */
typedef struct dio_project {
    dio_runtime_options options; /* the size follows the last picture drawn */
    dio_files *files;
    dio_assets *assets;
    dio_pool *pool;
    const dio_file *file;
    dio_file_list scripts; /* from the options */
} dio_project;

typedef struct dio_simulation {
    const dio_project *project;
    dio_scene *scene;
    dio_scn *scn;
    dio_physics *physics;
    dio_script *script; /* NULL if there are none */
    dio_controls controls;
    dio_control_mode scripted_mode; /* as the file and its scripts left it; any other is the user's choice */
    dio_input input;
    dio_node subject;
    dio_snapshot *snapshot; /* that its bounced light is solved for; NULL until it has any */
    bool is_past_light_limit;
    bool started, stopped; /* stopped: by a script's error */
    bool awaits_draw;      /* `draw` has yet to run for the last step */
} dio_simulation;

/* NULL after reporting errors. */
dio_simulation *dio_simulation_create(const dio_project *project, dio_report *report);
/* Accepts NULL. */
void dio_simulation_destroy(dio_simulation *simulation);

/* As dio_runtime_find_camera. */
dio_node dio_simulation_find_camera(const dio_simulation *simulation, const char *name, dio_report *report);

/* As dio_runtime_advance, and a dio_runtime_seek that only goes forward. */
bool dio_simulation_advance(dio_simulation *simulation, double time, dio_report *report);
bool dio_simulation_play_to(dio_simulation *simulation, double time, double fps, dio_report *report);

/* Runs the scripts' `draw`. `layers` is NULL for a frame that nobody will see. */
bool dio_simulation_draw(dio_simulation *simulation, dio_script_layers *layers, dio_report *report);

/* Takes a snapshot if light bounces and there is none that will do. Every step does this, drawn or not, so
 * that a frame's light does not depend on which others were drawn. Returns NULL if no light bounces. */
dio_snapshot *dio_simulation_snapshot(dio_simulation *simulation);
/* Call before solving. After it has failed, no more light bounces. */
bool dio_simulation_check_light(dio_simulation *simulation, dio_report *report);

static inline bool dio_simulation_is_scripted(const dio_simulation *simulation) {
    return simulation->script && !simulation->stopped && !simulation->project->options.compile_only;
}
