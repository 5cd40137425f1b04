#include "runtime/runtime.h"

#include "base/clock.h"
#include "formats/formats.h"
#include "render/canvas/canvas.h"
#include "render/post/linear_picture.h"
#include "render/post/meter.h"
#include "runtime/labels.h"
#include "runtime/light_store.h"
#include "runtime/simulation.h"
#include "scene/camera/view.h"
#include "scene/explain.h"
#include "scene/instances/packet.h"

struct dio_runtime {
    dio_project project;
    dio_simulation *simulation;
    dio_renderer *renderer;
    dio_light_store light_store;
    dio_bounce *bounce;
    dio_runtime_stats stats;
    dio_camera last_view;
    bool showed_something;
};

static bool find_files(dio_project *project, dio_report *report) {
    const dio_runtime_options *options = &project->options;
    for (size_t i = 0; i < options->mount_count; i++)
        if (!dio_files_mount(project->files, options->mounts[i], report))
            return false;
    dio_files_recognise_models(project->files, dio_is_model_name);
    project->file = dio_files_open(project->files, options->file, options->root, report);
    if (project->file && options->scene)
        project->file =
            dio_files_require(project->files, NULL, options->scene, DIO_IN_FILE(options->file), report);
    for (size_t i = 0; project->file && i < options->script_count; i++) {
        const dio_file *script = dio_files_admit(project->files, options->scripts[i], report);
        if (!script)
            return false;
        DIO_PUSH(project->scripts, script);
    }
    return project->file != NULL;
}

dio_runtime *dio_runtime_open(const dio_runtime_options *options, dio_report *report) {
    double start = dio_clock_seconds();
    dio_runtime *runtime = DIO_NEW(dio_runtime, 1);
    dio_project *project = &runtime->project;
    runtime->project.pool = dio_pool_create(options->threads);
    project->options = *options;
    project->files = dio_files_create();
    project->assets = dio_assets_create(project->files, runtime->project.pool);
    if (find_files(project, report))
        runtime->simulation = dio_simulation_create(project, report);
    if (!runtime->simulation) {
        dio_runtime_close(runtime);
        return NULL;
    }
    runtime->renderer = dio_renderer_create(runtime->project.pool, options->simd);
    runtime->light_store = (dio_light_store){project->files, options->light_cache};
    runtime->bounce = dio_bounce_create((dio_bounce_options){project->pool, options->simd,
                                                             options->interactive, options->on_solving_light,
                                                             dio_light_store_open(&runtime->light_store)});
    runtime->stats.load_ms = dio_clock_lap_ms(&start);
    return runtime;
}

void dio_runtime_close(dio_runtime *runtime) {
    if (!runtime)
        return;
    dio_renderer_destroy(runtime->renderer);
    dio_bounce_destroy(runtime->bounce);
    dio_simulation_destroy(runtime->simulation);
    dio_assets_destroy(runtime->project.assets);
    dio_files_destroy(runtime->project.files);
    DIO_FREE(runtime->project.scripts);
    dio_pool_destroy(runtime->project.pool);
    free(runtime);
}

dio_scene *dio_runtime_scene(dio_runtime *runtime) {
    return runtime->simulation->scene;
}

dio_soundtrack *dio_runtime_soundtrack(dio_runtime *runtime) {
    return dio_scn_soundtrack(runtime->simulation->scn);
}

dio_node dio_runtime_subject(const dio_runtime *runtime) {
    return runtime->simulation->subject;
}

dio_node dio_runtime_find_camera(dio_runtime *runtime, const char *name, dio_report *report) {
    return dio_simulation_find_camera(runtime->simulation, name, report);
}

bool dio_runtime_has_scripts(const dio_runtime *runtime) {
    return runtime->simulation->script != NULL;
}

dio_files *dio_runtime_files(dio_runtime *runtime) {
    return runtime->project.files;
}

dio_pool *dio_runtime_pool(dio_runtime *runtime) {
    return runtime->project.pool;
}

/* Starting afresh */

/* The new simulation takes over only if it gets as far as `time`. Until then it hears no input. */
static bool restart(dio_runtime *runtime, double time, double fps, dio_report *report) {
    double start = dio_clock_seconds();
    dio_files_refresh(runtime->project.files);
    dio_scene_picture_size(runtime->simulation->scene, &runtime->project.options.width,
                           &runtime->project.options.height);
    dio_mount_stack old_mounts = dio_files_drop_scene_mounts(runtime->project.files);
    dio_simulation *simulation = dio_simulation_create(&runtime->project, report);
    bool ok = simulation && dio_simulation_play_to(simulation, time, fps, report);
    if (ok) {
        dio_simulation *old = runtime->simulation;
        dio_input unused = simulation->input;
        simulation->input = old->input;
        old->input = unused;
        if (old->controls.mode != old->scripted_mode)
            simulation->controls = old->controls;
        runtime->simulation = simulation;
        dio_simulation_destroy(old);
        dio_assets_sweep(runtime->project.assets);
        DIO_FREE(old_mounts);
    } else {
        dio_simulation_destroy(simulation);
        dio_files_restore_mounts(runtime->project.files, old_mounts);
    }
    runtime->stats.load_ms = dio_clock_lap_ms(&start);
    return ok;
}

bool dio_runtime_files_changed(dio_runtime *runtime) {
    return dio_files_changed(runtime->project.files);
}

bool dio_runtime_reload(dio_runtime *runtime, double fps, dio_report *report) {
    return restart(runtime, dio_runtime_time(runtime), fps, report);
}

/* Time */

bool dio_runtime_advance(dio_runtime *runtime, double time, dio_report *report) {
    double start = dio_clock_seconds();
    bool ok = dio_simulation_advance(runtime->simulation, time, report);
    runtime->stats.update_ms = dio_clock_lap_ms(&start);
    return ok;
}

bool dio_runtime_seek(dio_runtime *runtime, double time, double fps, dio_report *report) {
    double start = dio_clock_seconds();
    bool ok = time < dio_runtime_time(runtime)
                  ? restart(runtime, time, fps, report)
                  : dio_simulation_play_to(runtime->simulation, time, fps, report);
    runtime->stats.update_ms = dio_clock_lap_ms(&start);
    return ok;
}

double dio_runtime_time(const dio_runtime *runtime) {
    return dio_scene_time(runtime->simulation->scene);
}

bool dio_runtime_tasks_ended(const dio_runtime *runtime) {
    return !dio_simulation_is_scripted(runtime->simulation) ||
           !dio_script_is_busy(runtime->simulation->script);
}

double dio_runtime_end_time(const dio_runtime *runtime) {
    return runtime->simulation->script ? dio_script_end_time(runtime->simulation->script) : 0;
}

bool dio_runtime_end_tour(dio_runtime *runtime, dio_report *report) {
    return dio_simulation_is_scripted(runtime->simulation) &&
           dio_script_end_tour(runtime->simulation->script, report);
}

bool dio_runtime_is_idle(const dio_runtime *runtime) {
    const dio_simulation *simulation = runtime->simulation;
    return !(dio_simulation_is_scripted(simulation) && dio_script_is_active(simulation->script)) &&
           !dio_scene_is_animated(simulation->scene) && dio_physics_is_at_rest(simulation->physics);
}

/* Input */

dio_input *dio_runtime_input(dio_runtime *runtime) {
    return &runtime->simulation->input;
}

dio_controls *dio_runtime_controls(dio_runtime *runtime) {
    return &runtime->simulation->controls;
}

bool dio_runtime_steer(dio_runtime *runtime, float seconds) {
    dio_simulation *simulation = runtime->simulation;
    dio_node camera = dio_scene_camera(simulation->scene);
    dio_camera view = dio_node_view(simulation->scene, camera);
    if (!dio_controls_steer(&simulation->controls, &simulation->input, seconds, &view))
        return false;
    dio_node_set_view(simulation->scene, camera, &view);
    return true;
}

void dio_runtime_walk_paused(dio_runtime *runtime, float seconds) {
    dio_physics_walk_paused(runtime->simulation->physics, seconds);
    dio_input_next_frame(&runtime->simulation->input);
}

/* Pictures */

static float better_exposure(dio_runtime *runtime, const dio_frame *frame, const dio_target *target) {
    const float least_change = 1.5f;
    if (!frame->is_physical || frame->film.auto_exposure || target->light ||
        !dio_picture_is_washed_out(target->image))
        return NAN;
    float stops = dio_renderer_meter(runtime->renderer, frame, target);
    return stops != 0 && fabsf(stops - frame->film.exposure) > least_change ? stops : NAN;
}

static void draw_labels(dio_runtime *runtime, const dio_target *target, const dio_camera *view,
                        const dio_script_layers *layers) {
    dio_image picture =
        target->light ? dio_canvas_create(target->image.width, target->image.height) : target->image;
    dio_labels_draw(runtime->simulation->scene, view, layers->labels, layers->label_count, picture,
                    runtime->project.pool);
    if (target->light) {
        dio_light_add_layer(target, picture);
        free(picture.pixels);
    }
}

/* The scene and its labels. It begins a frame, which the caller ends. */
static dio_frame draw_view(dio_runtime *runtime, const dio_target *target, dio_draw_options how,
                           const dio_script_layers *layers) {
    dio_simulation *simulation = runtime->simulation;
    dio_runtime_stats *stats = &runtime->stats;
    double start = dio_clock_seconds();
    dio_frame frame =
        dio_scene_begin_frame(simulation->scene, how.camera, how.culling_camera, runtime->project.pool);
    frame.culling_off = how.culling_off;
    frame.background.underlay = layers->under;
    if (frame.is_physical && frame.bounces && simulation->snapshot)
        frame.bounced = dio_bounce_light(runtime->bounce, simulation->snapshot, &frame);
    if (how.alter)
        how.alter(how.context, &frame);
    stats->packet_ms = dio_clock_lap_ms(&start);

    stats->frame = dio_renderer_draw(runtime->renderer, &frame, target);
    stats->frame.drew_anything &=
        !dio_frame_is_lost_in_fog(&frame, (float)target->image.width / (float)target->image.height);
    if (how.better_exposure)
        *how.better_exposure = better_exposure(runtime, &frame, target);

    start = dio_clock_seconds();
    if (target->light && !frame.is_physical)
        dio_light_from_pixels(target);
    if (layers->label_count && !target->is_panorama)
        draw_labels(runtime, target, &frame.camera, layers);
    stats->overlay_ms += dio_clock_lap_ms(&start);
    return frame;
}

static dio_frame draw_cross_fade(dio_runtime *runtime, const dio_target *target, dio_draw_options how,
                                 const dio_script_layers *layers) {
    size_t values = 4 * (size_t)target->image.width * (size_t)target->image.height;
    dio_target earlier = {dio_canvas_create(target->image.width, target->image.height), target->samples,
                          target->transparent, .light = target->light ? DIO_NEW(float, values) : NULL,
                          .is_panorama = target->is_panorama};
    dio_camera camera = dio_node_view(runtime->simulation->scene, layers->earlier_camera);
    dio_draw_options earlier_how = how;
    earlier_how.camera = &camera;
    draw_view(runtime, &earlier, earlier_how, layers);
    dio_frame frame = draw_view(runtime, target, how, layers);

    dio_canvas_mix(target->image, earlier.image, layers->earlier_share);
    for (size_t i = 0; target->light && i < values; i++)
        target->light[i] = glm_lerp(target->light[i], earlier.light[i], layers->earlier_share);
    free(earlier.image.pixels);
    free(earlier.light);
    return frame;
}

bool dio_runtime_draw(dio_runtime *runtime, const dio_target *target, const dio_draw_options *options,
                      dio_report *report) {
    dio_draw_options how = options ? *options : (dio_draw_options){0};
    dio_simulation *simulation = runtime->simulation;
    dio_runtime_stats *stats = &runtime->stats;
    if (target)
        dio_scene_set_picture_size(simulation->scene, target->image.width, target->image.height);

    double start = dio_clock_seconds();
    dio_script_layers layers = {0};
    bool ok = dio_simulation_draw(simulation, target ? &layers : NULL, report);
    if (how.without_overlay)
        layers = (dio_script_layers){.under = layers.under};
    stats->overlay_ms = dio_clock_lap_ms(&start);
    if (!target)
        return ok;

    if (!simulation->snapshot) /* `draw` may be what turns physical lighting on */
        dio_simulation_snapshot(simulation);
    ok &= dio_simulation_check_light(simulation, report);
    dio_frame frame = layers.earlier_share > 0 ? draw_cross_fade(runtime, target, how, &layers)
                                               : draw_view(runtime, target, how, &layers);
    dio_scene_end_frame(simulation->scene);
    if (dio_simulation_is_scripted(simulation) && !dio_script_check_limits(simulation->script, report)) {
        simulation->stopped = true;
        ok = false;
    }

    start = dio_clock_seconds();
    if (layers.over.pixels && target->light)
        dio_light_add_layer(target, layers.over);
    else if (layers.over.pixels)
        dio_canvas_layer(target->image, layers.over, layers.over_top, layers.over_bottom);
    stats->overlay_ms += dio_clock_lap_ms(&start);
    runtime->last_view = frame.camera;
    bool is_all_sky = !frame.instance_count &&
                      (frame.background.kind != DIO_BACKGROUND_COLOUR || frame.background.star_count);
    runtime->showed_something = stats->frame.drew_anything || is_all_sky || layers.under.pixels ||
                                layers.over.pixels || layers.label_count;
    return ok;
}

bool dio_runtime_can_improve(const dio_runtime *runtime) {
    return runtime->simulation->snapshot && dio_bounce_can_improve(runtime->bounce);
}

dio_bytes dio_runtime_solve_light(dio_runtime *runtime, char **path, dio_report *report) {
    dio_snapshot *snapshot = dio_simulation_snapshot(runtime->simulation);
    dio_bytes bytes = {0};
    uint64_t key = 0;
    if (snapshot && dio_simulation_check_light(runtime->simulation, report))
        bytes.data = dio_bounce_write(runtime->bounce, snapshot, &key, &bytes.size);
    *path = dio_packed_light_path(key);
    return bytes;
}

dio_runtime_stats dio_runtime_statistics(const dio_runtime *runtime) {
    return runtime->stats;
}

char *dio_runtime_explain_empty(dio_runtime *runtime) {
    return runtime->showed_something
               ? NULL
               : dio_scene_explain_empty(runtime->simulation->scene, &runtime->last_view);
}
