#include "runtime/stage.h"

#include "asset/animation/animation.h"
#include "scene/explain.h"
#include "scene/view.h"

#include <string.h>

/* What scripts load */

static dio_scn_name name_of(const dio_script_request *request) {
    return (dio_scn_name){request->name, request->user, request->place};
}

static dio_texture *load_texture(void *stage, const dio_script_request *request) {
    return dio_scn_texture(((dio_stage *)stage)->scn, name_of(request), request->report);
}

static dio_model *load_model(void *stage, const dio_script_request *request) {
    return dio_scn_model(((dio_stage *)stage)->scn, name_of(request), request->report);
}

static dio_node load_object(void *stage, const dio_script_request *request) {
    return dio_scn_place(((dio_stage *)stage)->scn, name_of(request), request->report);
}

static bool read_scene(dio_stage *stage, const dio_file *file, dio_report *report);

static bool load_scene(void *context, const dio_script_request *request) {
    dio_stage *stage = context;
    const dio_file *file = dio_files_require(stage->theatre->files, request->user, request->name,
                                             request->place, request->report);
    return file && read_scene(stage, file, request->report);
}

static dio_script *script_of(dio_stage *stage) {
    const dio_runtime_options *options = &stage->theatre->options;
    if (!stage->script)
        stage->script = dio_script_create(&(dio_script_setup){
            .scene = stage->scene,
            .files = stage->theatre->files,
            .loader = {stage, load_texture, load_model, load_object, load_scene},
            .input = &stage->input,
            .controls = &stage->controls,
            .physics = stage->physics,
            .output = options->print_to,
            .time_limit = options->script_seconds,
            .memory_limit = options->script_bytes,
        });
    return stage->script;
}

static bool run_scripts(dio_stage *stage, const dio_file_list *scripts, dio_report *report) {
    DIO_EACH (file, *scripts)
        if (!dio_script_run(script_of(stage), *file, report))
            return false;
    return true;
}

/* Opening */

/* The scripts are compiled even if the scene has errors, so that one run reports both. */
static bool read_scene(dio_stage *stage, const dio_file *file, dio_report *report) {
    dio_file_list scripts = {0};
    bool ok = dio_scn_read(stage->scn, file, &scripts, report);
    if (ok || !stage->started)
        ok &= run_scripts(stage, &scripts, report);
    DIO_FREE(scripts);
    return ok;
}

static bool report_unknown(const dio_stage *stage, const char *kind, const char *name, const char *nearest,
                           dio_report *report) {
    dio_place place = DIO_IN_FILE(stage->theatre->file->name);
    return nearest ? dio_error(report, place, "no %s is named '%s'; did you mean '%s'?", kind, name, nearest)
                   : dio_error(report, place, "no %s is named '%s'", kind, name);
}

static bool play_clip(dio_stage *stage, const char *name, dio_report *report) {
    const char *nearest;
    int clip = dio_model_find_clip(dio_node_model(stage->scene, stage->subject), name, &nearest);
    if (clip == DIO_NONE)
        return report_unknown(stage, "animation", name, nearest, report);
    dio_player_play(dio_node_player(stage->scene, stage->subject),
                    (dio_playback){.clip = clip, .loop = true, .speed = 1}, 0);
    return true;
}

static bool show_model(dio_stage *stage, dio_report *report) {
    const dio_theatre *theatre = stage->theatre;
    dio_model *read =
        dio_assets_model(theatre->assets, theatre->file, &(dio_load){.report = report, .by_itself = true});
    if (!read)
        return false;
    if (!dio_adjustment_suits(&theatre->options.adjustment, read)) {
        dio_model_release(read);
        return dio_error(report, DIO_IN_FILE(theatre->file->name),
                         DIO_MAPS_TAKE_NO_TOOLS ", in a scene or a script");
    }
    dio_model *model = dio_assets_adjusted(theatre->assets, read, &theatre->options.adjustment);
    dio_node node = dio_scene_add_object(stage->scene, model);
    bool is_map = model->map != NULL;
    dio_model_release(model);
    dio_model_release(read);
    dio_node_set_source(stage->scene, node, theatre->file->name, 0);
    dio_node_set_name(stage->scene, node, is_map ? "map" : "model");

    if (is_map) {
        stage->controls.mode = theatre->options.interactive ? DIO_CONTROL_WALK : DIO_CONTROL_NONE;
        return dio_script_play_maps(script_of(stage), report);
    }
    stage->subject = node;
    return !theatre->options.animation || play_clip(stage, theatre->options.animation, report);
}

static bool open_file(dio_stage *stage, dio_report *report) {
    const dio_file *file = stage->theatre->file;
    bool is_scene = strcmp(file->extension, "scn") == 0;
    if (!is_scene && strcmp(file->extension, "lua") != 0)
        return show_model(stage, report);
    if (stage->theatre->options.animation || !dio_adjustment_is_empty(&stage->theatre->options.adjustment))
        dio_warning(report, DIO_IN_FILE(file->name),
                    "--animation and the mesh tools are for a model opened by itself, and do nothing here");
    return is_scene ? read_scene(stage, file, report) : dio_script_run(script_of(stage), file, report);
}

static bool choose_camera(dio_stage *stage, const char *name, dio_report *report) {
    dio_node camera = dio_scene_find(stage->scene, DIO_NO_NODE, name);
    if (dio_node_kind_of(stage->scene, camera) == DIO_NODE_CAMERA) {
        dio_scene_set_camera(stage->scene, camera);
        return true;
    }
    char *nearest = dio_scene_nearest_path(stage->scene, DIO_NO_NODE, name);
    report_unknown(stage, "camera", name, nearest, report);
    free(nearest);
    return false;
}

static void warn_if_dark(dio_stage *stage, dio_report *report) {
    char *reason = dio_scene_explain_dark(stage->scene, !stage->script);
    if (reason)
        dio_warning(report, DIO_IN_FILE(stage->theatre->file->name), "the lights reach nothing: %s", reason);
    free(reason);
}

dio_stage *dio_stage_create(const dio_theatre *theatre, dio_report *report) {
    const dio_runtime_options *options = &theatre->options;
    dio_stage *stage = DIO_NEW(dio_stage, 1);
    stage->theatre = theatre;
    stage->scene = dio_scene_create();
    stage->scn = dio_scn_create(stage->scene, theatre->files, theatre->assets);
    stage->physics = dio_physics_create(stage->scene, &stage->controls, &stage->input);
    if (options->width > 0 && options->height > 0)
        dio_scene_set_picture_size(stage->scene, options->width, options->height);

    dio_assets_begin(theatre->assets);
    if (!open_file(stage, report) || !run_scripts(stage, &theatre->scripts, report) ||
        (options->camera && !choose_camera(stage, options->camera, report))) {
        dio_stage_destroy(stage);
        return NULL;
    }
    stage->own_mode = stage->controls.mode;
    if (!stage->script)
        warn_if_dark(stage, report);
    return stage;
}

void dio_stage_destroy(dio_stage *stage) {
    if (!stage)
        return;
    dio_script_destroy(stage->script);
    dio_physics_destroy(stage->physics);
    dio_scn_destroy(stage->scn);
    dio_scene_destroy(stage->scene);
    dio_input_free(&stage->input);
    free(stage);
}

/* Playing */

bool dio_stage_advance(dio_stage *stage, double time, dio_report *report) {
    bool is_first = !stage->started, ok = true;
    stage->started = true;
    double before = dio_scene_time(stage->scene);
    time = DIO_MAX(time, before);
    dio_scene_advance(stage->scene, time);
    dio_physics_steer(stage->physics, (float)(time - before));

    if (dio_stage_is_scripted(stage)) {
        DIO_EACH (event, stage->input.events)
            dio_script_send(stage->script, event);
        dio_control_mode mode = stage->controls.mode;
        ok = dio_script_advance(stage->script, time, report);
        if (stage->controls.mode != mode)
            stage->own_mode = stage->controls.mode;
        stage->stopped = !ok;
        if (ok && is_first) /* a script may set up the lighting */
            warn_if_dark(stage, report);
    } else {
        while (dio_physics_advance(stage->physics, time, time))
            continue;
    }
    dio_input_next_frame(&stage->input);
    return ok;
}

bool dio_stage_play_to(dio_stage *stage, double time, double fps, dio_report *report) {
    if (!stage->started && !dio_stage_advance(stage, 0, report))
        return false;
    /* Without scripts, all that moves is a function of the time, and there is no need to step. */
    double now = dio_scene_time(stage->scene);
    for (int64_t frame = (int64_t)(now * fps); dio_stage_is_scripted(stage) && (double)frame / fps < time;
         frame++)
        if ((double)frame / fps > now && !dio_stage_advance(stage, (double)frame / fps, report))
            return false;
    return time <= now || dio_stage_advance(stage, time, report);
}
