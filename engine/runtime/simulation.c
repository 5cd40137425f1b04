#include "runtime/simulation.h"

#include "asset/animation/animation.h"
#include "formats/gltf/gltf_staging.h"
#include "scene/camera/view.h"
#include "scene/explain.h"

#include <string.h>

/* What scripts load */

static dio_scn_name name_of(const dio_script_request *request) {
    return (dio_scn_name){request->name, request->user, request->place};
}

static dio_texture *load_texture(void *simulation, const dio_script_request *request) {
    return dio_scn_texture(((dio_simulation *)simulation)->scn, name_of(request), request->report);
}

static dio_sound *load_sound(void *simulation, const dio_script_request *request) {
    return dio_scn_sound(((dio_simulation *)simulation)->scn, name_of(request), request->report);
}

static dio_model *load_model(void *simulation, const dio_script_request *request) {
    return dio_scn_model(((dio_simulation *)simulation)->scn, name_of(request), request->report);
}

static bool load_environment(void *simulation, const dio_script_request *request) {
    return dio_scn_set_environment(((dio_simulation *)simulation)->scn, name_of(request), request->report);
}

static bool read_scene(dio_simulation *simulation, const dio_file *file, dio_report *report);

static bool load_scene(void *context, const dio_script_request *request) {
    dio_simulation *simulation = context;
    const dio_file *file = dio_files_require(simulation->project->files, request->user, request->name,
                                             request->place, request->report);
    return file && read_scene(simulation, file, request->report);
}

static dio_script *script_of(dio_simulation *simulation, dio_report *report) {
    const dio_runtime_options *options = &simulation->project->options;
    if (!simulation->script)
        simulation->script = dio_script_create(
            &(dio_script_setup){
                .scene = simulation->scene,
                .files = simulation->project->files,
                .scn = simulation->scn,
                .loader = {simulation, load_texture, load_model, load_scene, load_environment,
                           .sound = load_sound},
                .extra_scripts = &simulation->project->scripts,
                .input = &simulation->input,
                .controls = &simulation->controls,
                .physics = simulation->physics,
                .soundtrack = dio_scn_soundtrack(simulation->scn),
                .output = options->print_to,
                .time_limit = options->script_seconds,
                .memory_limit = options->script_bytes,
                .on_stuck = options->on_stuck_script,
            },
            report);
    return simulation->script;
}

static bool run_script(dio_simulation *simulation, const dio_file *file, dio_report *report) {
    return script_of(simulation, report) && dio_script_run(simulation->script, file, report);
}

static bool run_scripts(dio_simulation *simulation, const dio_file_list *scripts, dio_report *report) {
    DIO_EACH (file, *scripts)
        if (!run_script(simulation, *file, report))
            return false;
    return true;
}

/* Opening */

/* The scripts are compiled even if the scene has errors, so that one run reports both. */
static bool read_scene(dio_simulation *simulation, const dio_file *file, dio_report *report) {
    dio_file_list scripts = {0};
    bool ok = dio_scn_read(simulation->scn, file, &scripts, report);
    if (ok || !simulation->started)
        ok &= run_scripts(simulation, &scripts, report);
    DIO_FREE(scripts);
    return ok;
}

static bool report_unknown(const dio_simulation *simulation, const char *kind, const char *name,
                           const char *nearest, dio_report *report) {
    dio_place place = DIO_IN_FILE(simulation->project->file->name);
    return nearest ? dio_error(report, place, "no %s is named '%s'; did you mean '%s'?", kind, name, nearest)
                   : dio_error(report, place, "no %s is named '%s'", kind, name);
}

static bool play_clip(dio_simulation *simulation, const char *name, dio_report *report) {
    const char *nearest;
    int clip = dio_model_find_clip(dio_node_model(simulation->scene, simulation->subject), name, &nearest);
    if (clip == DIO_NONE)
        return report_unknown(simulation, "animation", name, nearest, report);
    dio_player_play(dio_node_player(simulation->scene, simulation->subject),
                    (dio_playback){.clip = clip, .loop = true, .speed = 1}, 0);
    return true;
}

static bool show_model(dio_simulation *simulation, dio_report *report) {
    const dio_project *project = simulation->project;
    dio_model *read =
        dio_assets_model(project->assets, project->file, &(dio_load){.report = report, .by_itself = true});
    if (!read)
        return false;
    if (!dio_adjustment_suits(&project->options.adjustment, read)) {
        dio_model_release(read);
        return dio_error(report, DIO_IN_FILE(project->file->name),
                         DIO_MAPS_TAKE_NO_TOOLS ", in a scene or a script");
    }
    dio_model *model = dio_assets_adjusted(project->assets, read, &project->options.adjustment);
    dio_node node = dio_scene_add_object(simulation->scene, model);
    dio_light_lone_model(&project->options.lighting, simulation->scene, project->file, model);
    bool is_map = model->map != NULL;
    dio_model_release(model);
    dio_model_release(read);
    dio_node_set_source(simulation->scene, node, project->file->name, 0);
    dio_node_set_name(simulation->scene, node, is_map ? "map" : "model");

    if (is_map) {
        simulation->controls.mode = project->options.interactive ? DIO_CONTROL_WALK : DIO_CONTROL_NONE;
        return script_of(simulation, report) && dio_script_play_maps(simulation->script, report);
    }
    simulation->subject = node;
    const char *environment = dio_node_model(simulation->scene, node)->staging
                                  ? dio_gltf_restore_staging(simulation->scene, node)
                                  : NULL;
    if (environment)
        dio_scn_set_environment(simulation->scn, (dio_scn_name){.text = environment}, &(dio_report){0});
    return !project->options.animation || play_clip(simulation, project->options.animation, report);
}

static bool open_file(dio_simulation *simulation, dio_report *report) {
    const dio_file *file = simulation->project->file;
    bool is_scene = strcmp(file->extension, "scn") == 0;
    if (!is_scene && strcmp(file->extension, "lua") != 0)
        return show_model(simulation, report);
    if (simulation->project->options.animation ||
        !dio_adjustment_is_empty(&simulation->project->options.adjustment))
        dio_warning(report, DIO_IN_FILE(file->name),
                    "--animation and the mesh tools are for a model opened by itself, and do nothing here");
    return is_scene ? read_scene(simulation, file, report) : run_script(simulation, file, report);
}

dio_node dio_simulation_find_camera(const dio_simulation *simulation, const char *name, dio_report *report) {
    dio_node camera = dio_scene_find(simulation->scene, DIO_NO_NODE, name);
    if (dio_node_is_none(camera))
        camera = dio_scene_find(simulation->scene, simulation->subject, name);
    if (dio_node_kind_of(simulation->scene, camera) == DIO_NODE_CAMERA)
        return camera;
    char *nearest = dio_scene_nearest_path(simulation->scene, simulation->subject, name);
    report_unknown(simulation, "camera", name, nearest, report);
    free(nearest);
    return DIO_NO_NODE;
}

static bool choose_camera(dio_simulation *simulation, const char *name, dio_report *report) {
    dio_node camera = dio_simulation_find_camera(simulation, name, report);
    if (!dio_node_is_none(camera))
        dio_scene_set_camera(simulation->scene, camera);
    return !dio_node_is_none(camera);
}

static void warn_if_dark(dio_simulation *simulation, dio_report *report) {
    char *reason = dio_scene_explain_dark(simulation->scene, !simulation->script);
    if (reason)
        dio_warning(report, DIO_IN_FILE(simulation->project->file->name), "the lights reach nothing: %s",
                    reason);
    free(reason);
}

dio_simulation *dio_simulation_create(const dio_project *project, dio_report *report) {
    const dio_runtime_options *options = &project->options;
    dio_simulation *simulation = DIO_NEW(dio_simulation, 1);
    simulation->project = project;
    simulation->scene = dio_scene_create();
    simulation->scn = dio_scn_create(simulation->scene, project->files, project->assets);
    simulation->physics = dio_physics_create(simulation->scene, &simulation->controls, &simulation->input);
    if (options->width > 0 && options->height > 0)
        dio_scene_set_picture_size(simulation->scene, options->width, options->height);

    dio_assets_begin(project->assets);
    dio_lighting_options_begin(&options->lighting, simulation->scene);
    for (size_t i = 0; i < options->setting_count; i++)
        dio_scn_set(simulation->scn, options->settings[i]);
    if (!open_file(simulation, report) ||
        !dio_scn_check_settings(simulation->scn, simulation->script || project->scripts.count, report) ||
        !dio_lighting_options_apply(&options->lighting, simulation->scene, simulation->scn, project->files,
                                    project->assets, report) ||
        (options->camera && !choose_camera(simulation, options->camera, report)) ||
        (options->no_tour && simulation->script &&
         !dio_script_skip_tour(simulation->script, options->camera != NULL, report)) ||
        !run_scripts(simulation, &project->scripts, report)) {
        dio_simulation_destroy(simulation);
        return NULL;
    }
    dio_framing framing = options->framing;
    if (simulation->script)
        framing.fit = DIO_FIT_SPHERE;
    dio_scene_set_framing(simulation->scene, framing);
    simulation->scripted_mode = simulation->controls.mode;
    if (!simulation->script)
        warn_if_dark(simulation, report);
    return simulation;
}

void dio_simulation_destroy(dio_simulation *simulation) {
    if (!simulation)
        return;
    dio_script_destroy(simulation->script);
    dio_physics_destroy(simulation->physics);
    dio_scn_destroy(simulation->scn);
    dio_scene_destroy(simulation->scene);
    dio_snapshot_release(simulation->snapshot);
    dio_input_free(&simulation->input);
    free(simulation);
}

/* Playing */

bool dio_simulation_draw(dio_simulation *simulation, dio_script_layers *layers, dio_report *report) {
    bool ok = !dio_simulation_is_scripted(simulation) || dio_script_draw(simulation->script, layers, report);
    simulation->stopped |= !ok;
    simulation->awaits_draw = false;
    if (!layers)
        dio_scene_end_frame(simulation->scene);
    return ok;
}

bool dio_simulation_advance(dio_simulation *simulation, double time, dio_report *report) {
    /* `draw` may keep state, so it runs for skipped frames too. */
    bool ok = !simulation->awaits_draw || dio_simulation_draw(simulation, NULL, report);
    bool is_first = !simulation->started;
    simulation->started = true;
    double before = dio_scene_time(simulation->scene);
    time = DIO_MAX(time, before);
    dio_scene_advance(simulation->scene, time);
    dio_physics_steer(simulation->physics, (float)(time - before));

    if (dio_simulation_is_scripted(simulation)) {
        DIO_EACH (event, simulation->input.events)
            dio_script_send(simulation->script, event);
        dio_control_mode mode = simulation->controls.mode;
        ok = dio_script_advance(simulation->script, time, report);
        if (simulation->controls.mode != mode)
            simulation->scripted_mode = simulation->controls.mode;
        simulation->stopped = !ok;
        simulation->awaits_draw = ok;
        if (ok && is_first) /* a script may set up the lighting */
            warn_if_dark(simulation, report);
        if (ok && is_first && dio_script_has_ended(simulation->script) &&
            dio_physics_is_at_rest(simulation->physics))
            dio_scene_set_fit(simulation->scene, simulation->project->options.framing.fit);
    } else {
        while (dio_physics_advance(simulation->physics, time, time))
            continue;
        dio_soundtrack_note_levels(dio_scn_soundtrack(simulation->scn), simulation->scene, time);
    }
    dio_scene_update_origin(simulation->scene);
    dio_simulation_snapshot(simulation);
    dio_input_next_frame(&simulation->input);
    return ok;
}

bool dio_simulation_play_to(dio_simulation *simulation, double time, double fps, dio_report *report) {
    if (!simulation->started && !dio_simulation_advance(simulation, 0, report))
        return false;
    /* Without scripts, all that moves is a function of the time, and there is no need to step. */
    double now = dio_scene_time(simulation->scene);
    for (int64_t frame = (int64_t)(now * fps);
         dio_simulation_is_scripted(simulation) && (double)frame / fps < time; frame++)
        if ((double)frame / fps > now && !dio_simulation_advance(simulation, (double)frame / fps, report))
            return false;
    return time <= now || dio_simulation_advance(simulation, time, report);
}
