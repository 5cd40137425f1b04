#include "app/commands/dry_run.h"

#include "app/playback.h"
#include "base/clock.h"
#include "base/terminal.h"
#include "platform/libc.h"

enum { MOST_BYTES_PRINTED = 1 << 20 };

static double animation_seconds(const dio_options *options, dio_runtime *runtime) {
    dio_node subject = dio_runtime_subject(runtime);
    if (!options->animation || dio_node_is_none(subject))
        return 0;
    return dio_player_end_time(dio_node_player(dio_runtime_scene(runtime), subject), 0);
}

typedef struct tour_length {
    bool failed, endless;
    double seconds; /* of the tour, or to where it failed or was given up */
} tour_length;

static tour_length measure(const dio_options *options, const dio_runtime_options *setup, dio_report *report) {
    dio_runtime *runtime = dio_playback_start(options, setup, report);
    if (!runtime)
        return (tour_length){.failed = true};
    tour_length result = {0};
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

/* What the scripts print and what is reported would all come again, so it is shown only on failure. */
static tour_length measure_quietly(const dio_options *options, dio_report *report) {
    static char printed[MOST_BYTES_PRINTED + 1];
    dio_runtime_options setup = dio_playback_options(options);
    FILE *real_stream = setup.print_to;
    setup.print_to = dio_buffer_stream_open(printed, MOST_BYTES_PRINTED);
    tour_length result = measure(options, &setup, report);
    dio_buffer_stream_close(setup.print_to, printed, MOST_BYTES_PRINTED);
    if (result.failed)
        dio_terminal_write(real_stream, printed, strlen(printed));
    else
        dio_report_clear(report);
    return result;
}

dio_exit dio_dry_run_count_frames(const dio_options *options, int *frames, dio_report *report) {
    tour_length result = measure_quietly(options, report);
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

double dio_dry_run_seconds(const dio_options *options) {
    char unread[1];
    dio_report ignored = {0};
    dio_runtime_options setup = dio_playback_options(options);
    setup.print_to = dio_buffer_stream_open(unread, sizeof unread);
    tour_length result = measure(options, &setup, &ignored);
    fclose(setup.print_to);
    dio_report_clear(&ignored);
    return result.endless ? INFINITY : result.seconds;
}

void dio_dry_run_find_inputs(const dio_options *options, dio_range frames) {
    char unread[1];
    dio_report ignored = {0};
    dio_runtime_options setup = dio_playback_options(options);
    setup.print_to = dio_buffer_stream_open(unread, sizeof unread);
    dio_runtime *runtime = dio_playback_start(options, &setup, &ignored);
    if (runtime && dio_runtime_has_scripts(runtime))
        dio_playback_dry_run(runtime, options, frames, &ignored);
    dio_runtime_close(runtime);
    fclose(setup.print_to);
    dio_report_clear(&ignored);
}
