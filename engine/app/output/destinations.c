#include "app/output/destinations.h"

#include "app/output/file_names.h"
#include "app/output/stills.h"
#include "app/output/video.h"

#include <unistd.h>

static const dio_place nowhere = {0};

bool dio_destinations_writes_video(const dio_options *options) {
    return options->output && !dio_still_is_named(options->output);
}

bool dio_destinations_has_many_frames(const dio_options *options) {
    return dio_destinations_writes_video(options) ||
           dio_name_is_numbered(options->output ? options->output : options->reference);
}

bool dio_destinations_check_names(const dio_options *options, dio_report *report) {
    const char *output = options->output;
    if (dio_destinations_writes_video(options) && !dio_video_is_named(output))
        return dio_error(
            report, nowhere,
            "cannot tell what to write as '%s': end it in .png, .ppm, .y4m, .mp4, .mov, .mkv, .webm or .gif",
            output);
    if (output && dio_name_is_stdout(output) && isatty(STDOUT_FILENO))
        return dio_error(report, nowhere,
                         "-o %s would fill the terminal with video: pipe it to a program, or name a file",
                         output);
    if (options->transparent && output && !dio_name_ends(output, ".png"))
        return dio_error(report, nowhere, "--transparent needs a .png: '%s' cannot hold alpha", output);
    if (options->depth && !dio_still_is_named(options->depth) && !dio_name_ends(options->depth, ".pfm"))
        return dio_error(report, nowhere, "--depth writes .pfm, .png or .ppm, not '%s'", options->depth);
    if (options->difference && !dio_still_is_named(options->difference))
        return dio_error(report, nowhere, "--diff writes .png or .ppm, not '%s'", options->difference);
    if (options->resume && options->reference)
        return dio_error(report, nowhere, "--resume would skip frames that --ref is to compare");
    if (options->time >= 0 && output && dio_destinations_writes_video(options) &&
        !dio_name_is_stream(output) && !dio_name_ends(output, ".y4m"))
        dio_warning(report, DIO_IN_FILE(output),
                    "--time makes a video of one frame: --duration sets a length, and --frames a part");
    const char *names[] = {output, options->reference, options->depth, options->difference};
    static const char *const roles[] = {"-o", "--ref", "--depth", "--diff"};
    for (size_t i = 0; i < DIO_COUNT(names); i++)
        for (size_t k = 0; k < i; k++)
            if (names[i] && names[k] && dio_name_is_same(names[i], names[k]))
                return dio_error(report, nowhere, "%s and %s both name '%s', and one would replace the other",
                                 roles[k], roles[i], names[i]);
    return true;
}

bool dio_destinations_spares_sources(const dio_options *options, dio_files *files, dio_report *report) {
    const char *names[] = {options->output, options->depth, options->difference};
    dio_file_list sources = dio_files_list_read(files);
    bool spares = true;
    for (size_t i = 0; i < DIO_COUNT(names); i++)
        if (names[i] && access(names[i], F_OK) == 0)
            DIO_EACH (source, sources)
                if (spares && dio_name_is_same(names[i], (*source)->name))
                    spares = dio_error(report, DIO_IN_FILE(names[i]),
                                       "the scene reads this file, so it is not written over");
    DIO_FREE(sources);
    return spares;
}

bool dio_destinations_check_numbering(const dio_options *options, dio_range frames, dio_report *report) {
    const char *stills[] = {dio_destinations_writes_video(options) ? NULL : options->output, options->depth,
                            options->reference, options->difference};
    for (size_t i = 0; i < DIO_COUNT(stills); i++)
        if (frames.end - frames.first > 1 && stills[i] && !dio_name_is_numbered(stills[i]))
            return dio_error(
                report, nowhere,
                "'%s' names one picture, but there are %d frames: number them, as in frames/%%04d.png, or "
                "choose one with --time",
                stills[i], frames.end - frames.first);
    return true;
}
