/* diorama convert: a model or a scene, through the mesh tools, into another format. */
#include "app/commands/commands.h"
#include "app/playback.h"
#include "base/clock.h"
#include "formats/assets.h"
#include "formats/formats.h"

static dio_model *read_model(const dio_options *options, dio_files *files, dio_assets *assets,
                             dio_report *report) {
    DIO_EACH (mount, options->mounts)
        if (!dio_files_mount(files, *mount, report))
            return NULL;
    dio_files_recognise_models(files, dio_is_model_name);
    const dio_file *file = dio_files_open(files, options->input, options->root, report);
    /* Another format gets the model as the viewer shows it; its own format gets it as it was written. */
    bool by_itself = dio_model_format_of(options->input) != dio_model_format_of(options->output);
    return file ? dio_assets_model(assets, file, &(dio_load){.report = report, .by_itself = by_itself})
                : NULL;
}

static bool convert_model(const dio_options *options, dio_save *save) {
    dio_files *files = dio_files_create();
    dio_assets *assets = dio_assets_create(files, NULL);
    dio_assets_begin(assets);
    dio_model *model = read_model(options, files, assets, save->report);
    bool ok = model && !dio_command_is_stopped(options, save->report) && dio_model_save(save, model);
    dio_model_release(model);
    dio_assets_destroy(assets);
    dio_files_destroy(files);
    return ok;
}

typedef struct tour {
    const dio_options *options;
    dio_runtime *runtime;
    dio_report *report;
    double start, clips_end; /* in the scene's time */
    double started;          /* by the clock */
    int frame;
} tour;

/* When every clip that is playing has been through once. */
static double end_of_clips(dio_scene *scene) {
    double end = 0;
    for (dio_node node = DIO_NO_NODE;
         !dio_node_is_none(node = dio_node_next_under(scene, DIO_NO_NODE, node));) {
        const dio_player *player = dio_node_posed(scene, node);
        double own = player ? dio_player_end_time(player, dio_scene_time(scene)) : 0;
        end = isfinite(own) ? fmax(end, own) : end;
    }
    return end;
}

static dio_tour_step step(void *context) {
    tour *t = context;
    double now = dio_runtime_time(t->runtime), duration = t->options->duration;
    if (duration > 0 ? now >= t->start + duration
                     : dio_runtime_tasks_ended(t->runtime) && now >= t->clips_end)
        return DIO_TOUR_ENDED;
    if (duration <= 0 && dio_playback_seems_endless(t->runtime, t->started)) {
        dio_error(t->report, DIO_IN_FILE(t->options->input),
                  "the script is still going after %.0f minutes, and may never end: give --duration",
                  now / 60);
        return DIO_TOUR_FAILED;
    }
    return dio_runtime_advance(t->runtime, t->start + ++t->frame / t->options->fps, t->report)
               ? DIO_TOUR_GOES_ON
               : DIO_TOUR_FAILED;
}

static bool convert_scene(const dio_options *options, dio_save *save) {
    dio_runtime_options setup = dio_playback_options(options);
    setup.adjustment = (dio_adjustment){0};
    tour t = {options, dio_playback_start(options, &setup, save->report), save->report,
              fmax(options->time, 0), .started = dio_clock_seconds()};
    bool ok = t.runtime && dio_playback_seek(t.runtime, options, t.start, save->report);
    if (ok) {
        dio_scene *scene = dio_runtime_scene(t.runtime);
        dio_model *lone = dio_node_model(scene, dio_runtime_subject(t.runtime));
        t.clips_end = end_of_clips(scene);
        ok = lone && !options->scripts.count ? dio_model_save(save, lone)
                                             : dio_scene_save(save, scene, &(dio_tour){step, &t});
    }
    dio_runtime_close(t.runtime);
    return ok;
}

dio_exit dio_command_convert(const dio_options *options, dio_report *report) {
    dio_save save = {.path = options->output,
                     .report = report,
                     .adjustment = dio_options_adjustment(options),
                     .strips = options->strips,
                     .strict = options->strict};
    if (!dio_save_check(&save))
        return DIO_EXIT_USAGE;
    bool is_model = dio_is_model_name(options->input) && !options->scripts.count;
    return (is_model ? convert_model : convert_scene)(options, &save) ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}
