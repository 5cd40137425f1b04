/* runtime.h: an open file, with its mounts, assets, scene, scripts, clock and renderer. One thread
 * at a time. */
#pragma once
#include "asset/adjust.h"
#include "audio/soundtrack.h"
#include "files/files.h"
#include "input/controls.h"
#include "render/renderer.h"
#include "runtime/lighting_options.h"
#include "scene/camera/framing.h"

enum { DIO_MAX_SECONDS = 100000, DIO_MAX_FPS = 10000 };

/* All but `file` may be zero. `animation`, `camera` and `print_to` must outlast the runtime. */
typedef struct dio_runtime_options {
    const char *file; /* a scene, model, script, folder or archive */
    const char *root;
    const char *scene; /* or NULL; one in the same project, to open in its place */
    const char *const *mounts;
    size_t mount_count;
    const char *const *scripts; /* run after the scene's own */
    size_t script_count;
    const char *const *settings; /* each is "name=value"; they must outlast the runtime */
    size_t setting_count;
    double script_seconds; /* the limits of dio_script_setup */
    size_t script_bytes;
    void (*on_stuck_script)(const char *file, double script_seconds);
    dio_adjustment adjustment; /* for a model opened by itself */
    const char *animation;     /* likewise: a clip to loop */
    const char *camera;        /* the name of one to start with */
    dio_framing framing;       /* if the scene has no camera; under scripts the fit is always a sphere */
    dio_lighting_options lighting;

    int width, height; /* of the picture, until the first draw says otherwise; 640 by 480 if zero */
    int threads;       /* 0 for one a core */
    dio_simd simd;     /* must be supported */
    bool compile_only; /* scripts are checked for syntax, and never run */
    bool no_tour;      /* the scene's own scripts end where they first wait */
    bool interactive;  /* a window: a map opened by itself starts with the walk controls */
    const char
        *light_cache; /* or NULL; a folder in which to keep solved light, which must outlast the runtime */
    void (*on_solving_light)(float share_done); /* or NULL */
    FILE *print_to;                             /* for Lua's print; stdout if NULL */
} dio_runtime_options;

typedef struct dio_runtime dio_runtime;

/* Loads the file and compiles its scripts, which first run in dio_runtime_advance.
 * Returns NULL after reporting errors. */
dio_runtime *dio_runtime_open(const dio_runtime_options *options, dio_report *report);
/* Accepts NULL. */
void dio_runtime_close(dio_runtime *runtime);

/* A reload, or a seek backwards, replaces the scene, and with it every handle. */
dio_scene *dio_runtime_scene(dio_runtime *runtime);
/* What has been played so far. It is replaced along with the scene. */
dio_soundtrack *dio_runtime_soundtrack(dio_runtime *runtime);
/* The object, if the file is a model opened by itself; otherwise DIO_NO_NODE. */
dio_node dio_runtime_subject(const dio_runtime *runtime);
/* DIO_NO_NODE after reporting that no camera has the name. */
dio_node dio_runtime_find_camera(dio_runtime *runtime, const char *name, dio_report *report);
bool dio_runtime_has_scripts(const dio_runtime *runtime);
dio_files *dio_runtime_files(dio_runtime *runtime);

/* Time */

/* One step, to a time no earlier than the last: input events, animation, bodies and the tasks that
 * are due, then `update`. The first call should be for time 0. Returns false after reporting a
 * script's error; the scripts then stay stopped, until a reload or a seek backwards. */
bool dio_runtime_advance(dio_runtime *runtime, double time, dio_report *report);
/* Steps through each multiple of 1/fps on the way to `time`, and then to it. To go back, the scene is
 * started afresh from the cached assets. */
bool dio_runtime_seek(dio_runtime *runtime, double time, double fps, dio_report *report);
double dio_runtime_time(const dio_runtime *runtime);
/* No script has a task left. */
bool dio_runtime_tasks_ended(const dio_runtime *runtime);
/* When the last task ended, which may lie between two frames. */
double dio_runtime_end_time(const dio_runtime *runtime);
/* At the next advance, ends the scripts' main tasks and any that move the camera, and starts walking.
 * False if no script is running. */
bool dio_runtime_end_tour(dio_runtime *runtime, dio_report *report);
/* Until there is input or a reload, advancing would not change the picture. */
bool dio_runtime_is_idle(const dio_runtime *runtime);

/* Input */

/* Feed events to this. Each advance uses them up. */
dio_input *dio_runtime_input(dio_runtime *runtime);
/* To read or write. A new scene starts with the mode DIO_CONTROL_NONE, until a script sets one.
 * A mode that is chosen through this is kept over reloads and seeks. */
dio_controls *dio_runtime_controls(dio_runtime *runtime);
/* Before advancing, or while paused: moves the camera in use by the controls. Returns whether it did. */
bool dio_runtime_steer(dio_runtime *runtime, float seconds);
/* In place of advancing, while paused: lets a walking camera walk, and uses the input up. */
void dio_runtime_walk_paused(dio_runtime *runtime, float seconds);

/* Pictures */

typedef struct dio_draw_options {
    const dio_camera *culling_camera; /* as in dio_frame */
    bool culling_off;
    bool without_overlay; /* leaves out what scripts draw over the picture, with labels, fades and captions */
    const dio_camera *camera; /* or NULL; in place of the scene's */
    /* Or NULL. Has the last word on the packet, before it is drawn. */
    void (*alter)(void *context, dio_frame *frame);
    void *context;
    /* Or NULL. Set to the exposure that would mend a nearly black or white picture, and otherwise to NAN. */
    float *better_exposure;
} dio_draw_options;

/* Runs `draw`, then draws the scene, the 2D layer, fades and captions. `options` may be NULL.
 * Returns false after reporting a script's error, but still fills the target. With no target,
 * it only runs `draw`. A target that wants light gets it under either lighting, and needs pixels too. */
bool dio_runtime_draw(dio_runtime *runtime, const dio_target *target, const dio_draw_options *options,
                      dio_report *report);

/* A window draws with rough bounced light at first. Whether the last picture would now look better. */
bool dio_runtime_can_improve(const dio_runtime *runtime);
/* The solved light of the scene as it is, and the path at which a pack should hold it, both for the caller to
 * free. No data if no light bounces. */
dio_bytes dio_runtime_solve_light(dio_runtime *runtime, char **path, dio_report *report);

typedef struct dio_runtime_stats {
    double load_ms;   /* the last open or reload */
    double update_ms; /* the last advance */
    double packet_ms, overlay_ms;
    dio_frame_stats frame;
} dio_runtime_stats;

dio_runtime_stats dio_runtime_statistics(const dio_runtime *runtime);
/* NULL if the last draw showed something. Otherwise the reason, for the caller to free. */
char *dio_runtime_explain_empty(dio_runtime *runtime);
/* The workers, for the application to borrow between calls. */
dio_pool *dio_runtime_pool(dio_runtime *runtime);

/* Reloading */

/* Whether a file that was read, or looked for, has changed since this was last asked. */
bool dio_runtime_files_changed(dio_runtime *runtime);
/* Loads again, reading only the assets that changed, and plays up to the same time at `fps`.
 * On failure the last good scene carries on. */
bool dio_runtime_reload(dio_runtime *runtime, double fps, dio_report *report);
