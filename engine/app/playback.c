#include "app/playback.h"

#include "app/output/file_names.h"
#include "app/output/progress.h"
#include "app/picture_transform.h"
#include "base/clock.h"
#include "base/terminal.h"
#include "platform/machine.h"
#include "platform/process.h"
#include "scene/camera/view.h"

/* A script is taken to be endless after an hour of scene time, or ten minutes if it is slow to play. */
static const double longest_tour = 3600, longest_slow_tour = 600, most_wall_seconds = 5;

static void end_stuck_script(const char *file, double seconds) {
    dio_terminal_print(stderr, "%s: error: the script ran for %g s without waiting, and would not stop\n",
                       file, seconds);
    dio_exit_at_once(1);
}

static const char *light_cache(void) {
    static char *usual;
    const char *chosen = getenv("DIORAMA_CACHE");
    if (chosen)
        return *chosen ? chosen : NULL;
    return usual ? usual : (usual = dio_user_cache_folder("diorama"));
}

dio_runtime_options dio_playback_options(const dio_options *options) {
    bool stdout_has_data = options->json || options->command == DIO_COMMAND_INFO ||
                           (options->output && dio_name_is_stdout(options->output));
    dio_size size = dio_drawn_size(options, options->size);
    return (dio_runtime_options){
        .file = options->input,
        .root = options->root,
        .scene = options->scene,
        .mounts = options->mounts.items,
        .mount_count = options->mounts.count,
        .scripts = options->scripts.items,
        .script_count = options->scripts.count,
        .settings = options->settings.items,
        .setting_count = options->settings.count,
        .on_stuck_script = end_stuck_script,
        .script_seconds = options->script_seconds,
        .script_bytes = (size_t)(options->script_megabytes * (1 << 20)),
        .adjustment = dio_options_adjustment(options),
        .animation = options->animation,
        .camera = options->camera,
        .no_tour = options->no_tour,
        .framing = {options->orbit > 0 ? DIO_FIT_TURNTABLE : DIO_FIT_VIEW, options->view.is_given,
                    options->view.azimuth, options->view.elevation},
        .lighting = options->lighting,
        .width = size.width,
        .height = size.height,
        .threads = options->threads,
        .simd = (dio_simd)options->simd,
        .interactive = options->command == DIO_COMMAND_WINDOW,
        .light_cache = light_cache(),
        .on_solving_light = dio_progress_of_light,
        .print_to = stdout_has_data ? stderr : stdout,
    };
}

dio_runtime *dio_playback_start(const dio_options *options, const dio_runtime_options *setup,
                                dio_report *report) {
    dio_runtime *runtime = dio_runtime_open(setup, report);
    if (runtime && dio_runtime_advance(runtime, 0, report) && !dio_command_is_stopped(options, report))
        return runtime;
    dio_runtime_close(runtime);
    return NULL;
}

/* The shutter is open for half of a frame. Scripts step as finely through the rest, and through frames that
 * are not drawn, so that a slice of a video is the same as that part of the whole. */
static int steps_per_frame(const dio_options *options) {
    return options->moments > 1 ? 2 * options->moments : 1;
}

bool dio_playback_seek(dio_runtime *runtime, const dio_options *options, double time, dio_report *report) {
    return time == dio_runtime_time(runtime) ||
           dio_runtime_seek(runtime, time, options->fps * steps_per_frame(options), report);
}

dio_camera dio_playback_view(dio_runtime *runtime) {
    dio_scene *scene = dio_runtime_scene(runtime);
    return dio_node_view(scene, dio_scene_camera(scene));
}

int dio_playback_frames_in(const dio_options *options, double seconds) {
    return (int)fmax(ceil(seconds * options->fps - 1e-6), 1);
}

dio_range dio_playback_range(const dio_options *options) {
    if (options->time >= 0) {
        int nearest = (int)lround(options->time * options->fps);
        return (dio_range){nearest, nearest + 1};
    }
    double seconds = options->duration > 0 ? options->duration : options->orbit;
    if (options->frames.end == 0 && seconds > 0)
        return (dio_range){0, dio_playback_frames_in(options, seconds)};
    return options->frames;
}

double dio_playback_moment_of(const dio_options *options, int frame, int moment) {
    double steps = steps_per_frame(options), rate = options->fps * steps;
    return options->time >= 0 ? options->time + moment / rate : (frame * steps + moment) / rate;
}

double dio_playback_time_of(const dio_options *options, int frame) {
    return dio_playback_moment_of(options, frame, 0);
}

bool dio_playback_seems_endless(const dio_runtime *runtime, double started) {
    double time = dio_runtime_time(runtime);
    return time > longest_tour ||
           (time > longest_slow_tour && dio_clock_seconds() - started > most_wall_seconds);
}

/* Callbacks never end, so a dry run plays them for at least this many seconds. */
static const double shortest_run = 5;

static bool play_frame(dio_runtime *runtime, const dio_options *options, int frame, dio_report *report) {
    return dio_playback_seek(runtime, options, dio_playback_time_of(options, frame), report) &&
           dio_runtime_draw(runtime, NULL, NULL, report);
}

static bool play_to_end(dio_runtime *runtime, const dio_options *options, dio_report *report) {
    double started = dio_clock_seconds();
    for (int frame = 0; play_frame(runtime, options, frame, report); frame++)
        if (dio_runtime_is_idle(runtime) || dio_playback_seems_endless(runtime, started) ||
            (dio_runtime_tasks_ended(runtime) && dio_runtime_time(runtime) >= shortest_run))
            return true;
    return false;
}

bool dio_playback_dry_run(dio_runtime *runtime, const dio_options *options, dio_range frames,
                          dio_report *report) {
    if (frames.end == 0)
        return play_to_end(runtime, options, report);
    for (int frame = frames.first; frame < frames.end; frame++)
        if (!play_frame(runtime, options, frame, report))
            return false;
    return true;
}
