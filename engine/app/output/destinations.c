#include "app/output/destinations.h"

#include "app/output/file_names.h"
#include "app/output/stills.h"
#include "app/output/video.h"
#include "files/inputs.h"
#include "files/output.h"
#include "platform/disk.h"

static const dio_place nowhere = {0};

/* All that it writes goes into one file. */
static bool writes_one_file(const dio_options *options) {
    return options->output && !dio_still_is_named(options->output);
}

bool dio_destinations_writes_sound(const dio_options *options) {
    return options->output && dio_name_ends(options->output, ".wav");
}

bool dio_destinations_writes_page(const dio_options *options) {
    return options->output &&
           (dio_name_ends(options->output, ".html") || dio_name_ends(options->output, ".htm"));
}

bool dio_destinations_writes_video(const dio_options *options) {
    return writes_one_file(options) && !dio_destinations_writes_sound(options) &&
           !dio_destinations_writes_page(options);
}

bool dio_destinations_has_many_frames(const dio_options *options) {
    return writes_one_file(options) ||
           dio_name_is_numbered(options->output ? options->output : options->reference);
}

bool dio_destinations_check_names(const dio_options *options, dio_report *report) {
    const char *output = options->output;
    if (dio_destinations_writes_video(options) && !dio_video_is_named(output))
        return dio_error(report, nowhere,
                         "cannot tell what to write as '%s': end it in .png, .jpg, .ppm, .exr, .pfm, .y4m, "
                         ".mp4, .mov, .mkv, .webm, .gif, .wav or .html",
                         output);
    if (options->matrix && !(output && dio_video_is_y4m(output)))
        return dio_error(report, nowhere, "--matrix is for y4m, the one format that cannot name its own");
    if (options->transparent && output && !dio_name_ends(output, ".png") && !dio_name_ends(output, ".exr") &&
        !dio_name_ends(output, ".webm"))
        return dio_error(report, nowhere,
                         "--transparent needs a .png, an .exr or a .webm: '%s' cannot hold alpha", output);
    if (writes_one_file(options) && !dio_destinations_writes_video(options) &&
        (options->depth || options->reference))
        return dio_error(report, nowhere, "--depth and --ref go with pictures or a video, and not with '%s'",
                         output);
    if (options->depth && !dio_still_is_named(options->depth))
        return dio_error(report, nowhere, "--depth writes .pfm, .exr, .png or .ppm, not '%s'",
                         options->depth);
    if (options->difference &&
        (!dio_still_is_named(options->difference) || dio_still_holds_floats(options->difference)))
        return dio_error(report, nowhere, "--diff writes .png or .ppm, not '%s'", options->difference);
    if (options->reference && output && dio_still_holds_floats(output))
        return dio_error(report, nowhere, "--ref compares finished pictures, and '%s' holds linear light",
                         output);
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

/* Whether `test` holds for the name of every frame, or for the one name of a pattern with no number. */
static bool for_all_names(const char *pattern, dio_range frames, bool (*test)(const char *, dio_report *),
                          dio_report *report) {
    bool holds = true;
    int end = !pattern ? frames.first : dio_name_is_numbered(pattern) ? frames.end : frames.first + 1;
    for (int frame = frames.first; holds && frame < end; frame++) {
        char *name = dio_name_numbered(pattern, frame);
        holds = test(name, report);
        free(name);
    }
    return holds;
}

static bool for_all_pictures(const dio_options *options, dio_range frames,
                             bool (*test)(const char *, dio_report *), dio_report *report) {
    return (writes_one_file(options) || for_all_names(options->output, frames, test, report)) &&
           for_all_names(options->depth, frames, test, report) &&
           for_all_names(options->difference, frames, test, report);
}

static bool is_missing(const char *name, dio_report *report) {
    return dio_disk_examine(name).kind == DIO_DISK_MISSING;
}

bool dio_destinations_any_frame_exists(const dio_options *options, dio_range frames) {
    return !for_all_pictures(options, frames, is_missing, NULL);
}

static bool add_input(const char *name, dio_report *report) {
    dio_inputs_add(name);
    return true;
}

bool dio_destinations_check_inputs(const dio_options *options, dio_range frames, dio_report *report) {
    for_all_names(options->reference, frames, add_input, report);
    return for_all_pictures(options, frames, dio_output_check, report) &&
           (!writes_one_file(options) || dio_output_check(options->output, report));
}

bool dio_destinations_check_numbering(const dio_options *options, dio_range frames, dio_report *report) {
    const char *stills[] = {writes_one_file(options) ? NULL : options->output, options->depth,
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
