#include "app/commands/dry_run.h"

#include "app/playback.h"
#include "base/clock.h"

enum { MOST_BYTES_PRINTED = 1 << 20 };

static double animation_seconds(const dio_options *options, dio_runtime *runtime) {
    dio_node subject = dio_runtime_subject(runtime);
    if (!options->animation || dio_node_is_none(subject))
        return 0;
    return dio_player_end_time(dio_node_player(dio_runtime_scene(runtime), subject), 0);
}

typedef struct rehearsal {
    bool failed, endless;
    double seconds; /* of the tour, or to where it failed or was given up */
} rehearsal;

static rehearsal rehearse(const dio_options *options, const dio_runtime_options *setup, dio_report *report) {
    dio_runtime *runtime = dio_playback_start(options, setup, report);
    if (!runtime)
        return (rehearsal){.failed = true};
    rehearsal result = {0};
    double started = dio_clock_seconds(), animation = animation_seconds(options, runtime);
    for (int frame = 1; !dio_runtime_tasks_ended(runtime) && !result.failed && !result.endless; frame++) {
        result.seconds = frame / options->fps;
        result.failed = !dio_runtime_advance(runtime, result.seconds, report);
        result.endless = dio_playback_seems_endless(runtime, started);
    }
    if (!result.failed && !result.endless)
        result.seconds = fmax(dio_runtime_end_time(runtime), animation);
    dio_runtime_close(runtime);
    return result;
}

/* What the scripts print and what is reported would all come again, so it is let out only on failure. */
static rehearsal rehearse_quietly(const dio_options *options, dio_report *report) {
    static char printed[MOST_BYTES_PRINTED + 1];
    dio_runtime_options setup = dio_playback_options(options);
    FILE *aloud = setup.print_to;
    setup.print_to = fmemopen(printed, MOST_BYTES_PRINTED, "w");
    rehearsal result = rehearse(options, &setup, report);
    fclose(setup.print_to);
    if (result.failed)
        fputs(printed, aloud);
    else
        dio_report_clear(report);
    return result;
}

dio_exit dio_tour_length(const dio_options *options, int *frames, dio_report *report) {
    rehearsal result = rehearse_quietly(options, report);
    if (result.failed)
        return DIO_EXIT_FAILED;

    dio_place place = DIO_IN_FILE(options->input);
    if (result.endless) {
        dio_error(
            report, place,
            "the script is still going after %.0f minutes, and may never end: give --duration or --frames",
            result.seconds / 60);
        return DIO_EXIT_USAGE;
    }
    if (result.seconds == 0)
        dio_warning(report, place,
                    "no script waits or moves anything over time, so there is one frame: "
                    "give --duration or --frames for more, or --orbit for a turntable");
    *frames = dio_playback_frames_in(options, result.seconds);
    return DIO_EXIT_OK;
}
