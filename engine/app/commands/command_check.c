#include "app/commands/commands.h"
#include "app/commands/result.h"
#include "app/playback.h"
#include "base/terminal.h"

static void print_length(dio_runtime *runtime, const dio_options *options) {
    bool ended = dio_runtime_tasks_ended(runtime);
    double seconds = ended ? dio_runtime_end_time(runtime) : dio_runtime_time(runtime);
    int frames = dio_playback_frames_in(options, seconds);
    if (options->json)
        dio_result_add(json_pack("{sb sf si}", "ended", ended, "seconds", seconds, "frames", frames));
    else if (!ended)
        dio_terminal_print(stdout, "%s: the script is still going after %g s\n", options->input, seconds);
    else if (seconds > 0)
        dio_terminal_print(stdout, "%s: the script ends after %g s, which is %d frames at %g a second\n",
                           options->input, seconds, frames, options->fps);
}

dio_exit dio_command_check(const dio_options *options, dio_report *report) {
    bool runs = options->run || dio_playback_range(options).end > 0;
    dio_runtime_options setup = dio_playback_options(options);
    setup.compile_only = !runs;
    dio_runtime *runtime = dio_runtime_open(&setup, report);
    if (runtime && runs && dio_runtime_advance(runtime, 0, report) &&
        dio_playback_dry_run(runtime, options, dio_playback_range(options), report))
        print_length(runtime, options);
    dio_runtime_close(runtime);
    if (dio_command_is_stopped(options, report))
        return DIO_EXIT_FAILED;
    if (!options->json)
        dio_result_conclude(stdout, "%s: no errors, %zu warning%s", options->input, report->warnings,
                            report->warnings == 1 ? "" : "s");
    return DIO_EXIT_OK;
}
