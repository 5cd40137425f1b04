/* script.h: the sandboxed Lua state that animates one scene.
 *
 * A frame is: send its events, advance to its time, and draw. The first error
 * stops every script for good: that call words it in its report, and it and all later ones return
 * false. Warnings go to the same reports. One thread at a time. */
#pragma once
#include "audio/soundtrack.h"
#include "formats/scn/scn.h"
#include "input/controls.h"
#include "physics/physics.h"
#include "scene/label.h"

typedef struct dio_script dio_script;

/* A script asks for a file: `name` is looked for beside `user` first, and a miss is reported at `place`. */
typedef struct dio_script_request {
    const char *name;
    const dio_file *user;
    dio_place place;
    dio_report *report;
} dio_script_request;

/* How scripts reach the asset cache. */
typedef struct dio_script_loader {
    void *context;
    /* A reference for the caller to release, or NULL. */
    dio_texture *(*texture)(void *context, const dio_script_request *request);
    /* The same, for a model file or a built-in shape. */
    struct dio_model *(*model)(void *context, const dio_script_request *request);
    /* Reads a scene into this one, as `include NAME` does. It may call dio_script_run. */
    bool (*include)(void *context, const dio_script_request *request);
    /* Sets the scene's environment, as `environment NAME` does. */
    bool (*environment)(void *context, const dio_script_request *request);
    /* As `texture`, for a sound. */
    dio_sound *(*sound)(void *context, const dio_script_request *request);
} dio_script_loader;

/* All that it points to must outlive the script. */
typedef struct dio_script_setup {
    dio_scene *scene;
    dio_files *files;
    dio_scn *scn; /* places things as the scene's own lines would */
    dio_script_loader loader;
    const dio_file_list *extra_scripts; /* or NULL; they may take the camera from the others */
    const dio_input *input;             /* what is held down */
    dio_controls *controls;             /* behind camera:control */
    dio_physics *physics;               /* stepped between the tasks */
    dio_soundtrack *soundtrack;
    FILE *output;        /* for print; NULL: stdout */
    double time_limit;   /* seconds without yielding; 0: 10 */
    size_t memory_limit; /* bytes; 0: 1 GiB */
    /* Or NULL. Called on another thread if one call into the engine goes on well past the time limit. */
    void (*on_stuck)(const char *file, double time_limit);
} dio_script_setup;

/* NULL after reporting that the system has no room for it. */
dio_script *dio_script_create(const dio_script_setup *setup, dio_report *report);
/* Accepts NULL. Call it before destroying the scene. */
void dio_script_destroy(dio_script *script);

/* Compiles the file. It starts at the next advance, after the scripts given before it. */
bool dio_script_run(dio_script *script, const dio_file *file, dio_report *report);

/* Sets the doors, jump pads and the like of the scene's maps going, at the next advance. */
bool dio_script_play_maps(dio_script *script, dio_report *report);

/* Hands the camera over to walking, at the next advance. */
bool dio_script_end_tour(dio_script *script, dio_report *report);

/* The scripts that were given so far end where they first wait, and show no titles. */
bool dio_script_skip_tour(dio_script *script, bool keeps_view, dio_report *report);

/* Queues an event. Its callback starts as a task at the next advance. */
void dio_script_send(dio_script *script, const dio_event *event);

/* Runs the tasks that are due, poses the moves under way and calls diorama.update. Time never goes back. */
bool dio_script_advance(dio_script *script, double time, dio_report *report);

/* Whether some task has yet to end. Callbacks and background tasks do not count. */
bool dio_script_is_busy(const dio_script *script);
/* The time at which the last such task ended, which may lie between two frames. */
double dio_script_end_time(const dio_script *script);
/* Whether advancing could change the picture with no event: there is a task, or a callback for each frame. */
bool dio_script_is_active(const dio_script *script);
/* Whether no task or callback was left after the last advance, but for those of balls and triggers. */
bool dio_script_has_ended(const dio_script *script);

/* What scripts drew in 2D: premultiplied, of the scene's picture size, and theirs until the next draw.
 * A layer that was not drawn on has no pixels. */
typedef struct dio_script_layers {
    dio_image under, over;
    int over_top, over_bottom; /* rows of `over` outside top to bottom - 1 are clear */
    const dio_label *labels;   /* for the caller to draw, between the scene and `over` */
    size_t label_count;
    dio_node earlier_camera; /* in a cross-fade, its view is mixed in by this share */
    float earlier_share;
} dio_script_layers;

/* Call just before dio_scene_begin_frame, any number of times for one time. Runs diorama.draw, which may
 * show things in immediate mode, and adds the titles. For a frame that is skipped, `layers` is
 * NULL. After an error they are left as they were. */
bool dio_script_draw(dio_script *script, dio_script_layers *layers, dio_report *report);

/* Call after drawing a frame, which may have cost the scripts memory. */
bool dio_script_check_limits(dio_script *script, dio_report *report);
