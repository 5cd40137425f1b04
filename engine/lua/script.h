/* script.h: the sandboxed Lua state that animates one scene.
 *
 * A frame is: send its events, advance to its time, and, only if it is drawn, draw. The first error
 * stops every script for good: that call words it in its report, and it and all later ones return
 * false. Warnings go to the same reports. Main thread only. */
#pragma once
#include "base/report.h"
#include "files/files.h"
#include "render/canvas.h"
#include "scene/controls.h"
#include "scene/input.h"
#include "scene/scene.h"

typedef struct dio_script dio_script;

/* How scripts reach the asset cache. `place` is the script line that asks: a name is looked for beside
 * place.file first, and a failure is reported there. */
typedef struct dio_script_loader {
    void *context;
    /* A reference for the caller to release, or NULL. */
    dio_texture *(*texture)(void *context, const char *name, dio_place place, dio_report *report);
    /* Adds a node with no parent, as `object NAME` does: a model, a built-in shape or a scene. */
    bool (*object)(void *context, const char *name, dio_place place, dio_node *node, dio_report *report);
    /* Reads a scene into this one, as `include NAME` does, and starts its scripts with dio_script_run. */
    bool (*include)(void *context, const char *name, dio_place place, dio_report *report);
} dio_script_loader;

/* All that it points to must outlive the script. */
typedef struct dio_script_setup {
    dio_scene *scene;
    dio_files *files;
    dio_script_loader loader;
    const dio_input *input; /* what is held down */
    dio_controls *controls; /* behind camera:control */
    FILE *output;           /* for print; NULL: stdout */
    double time_limit;      /* seconds without yielding; 0: 10 */
    size_t memory_limit;    /* bytes; 0: 1 GiB */
} dio_script_setup;

dio_script *dio_script_create(const dio_script_setup *setup);
/* Accepts NULL. Call it before destroying the scene. */
void dio_script_destroy(dio_script *script);

/* Compiles the file at `path`, a name that dio_files has resolved. It starts at the next advance,
 * after the scripts given before it. */
bool dio_script_run(dio_script *script, const char *path, dio_report *report);

/* The size of the picture, which scene:pick, node:in_view and diorama.size go by. */
void dio_script_set_size(dio_script *script, int width, int height);

/* Queues an event. Its callback starts as a task at the next advance. */
void dio_script_send(dio_script *script, const dio_event *event);

/* Runs the tasks that are due, poses the moves under way and calls diorama.update. Time never goes back. */
bool dio_script_advance(dio_script *script, double time, dio_report *report);

/* Whether some task has yet to end. Callbacks do not count. */
bool dio_script_is_busy(const dio_script *script);
/* The time at which the last task so far ended, which may lie between two frames. */
double dio_script_end_time(const dio_script *script);

/* Before building the frame packet: calls diorama.draw_under with `under`, and diorama.draw with `over`,
 * then adds the fade and the caption to `over`. What they draw in immediate mode is in the scene until the
 * next draw or advance. It may be called any number of times for one time. */
bool dio_script_draw(dio_script *script, dio_canvas *under, dio_canvas *over, dio_report *report);
/* Whether dio_script_draw would use `under`; if not, that may be NULL. */
bool dio_script_draws_under(dio_script *script);
/* Whether advancing could change the picture with no event: there is a task, or an update or draw callback. */
bool dio_script_is_lively(dio_script *script);
