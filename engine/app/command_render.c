#include "app/easel.h"
#include "app/file_names.h"
#include "app/output/progress.h"
#include "app/output/stills.h"
#include "app/output/tour_length.h"
#include "app/output/video.h"
#include "app/playback.h"
#include "app/result.h"
#include "render/canvas.h"

#include <libgen.h>
#include <sys/stat.h>

typedef struct render {
    const dio_options *options;
    dio_report *report;
    dio_runtime *runtime;
    dio_range frames;
    dio_easel easel;
    dio_image picture;
    float *depth;
    dio_video *video;

    int drawn, differing;
    bool showed_something;
    dio_difference worst;
} render;

static const dio_place nowhere = {0};

static bool writes_video(const dio_options *options) {
    return options->output && !dio_still_is_named(options->output);
}

static bool has_many_frames(const dio_options *options) {
    return writes_video(options) ||
           dio_name_is_numbered(options->output ? options->output : options->reference);
}

static bool check_names(const dio_options *options, dio_report *report) {
    const char *output = options->output;
    if (writes_video(options) && !dio_video_is_named(output))
        return dio_error(
            report, nowhere,
            "cannot tell what to write as '%s': end it in .png, .ppm, .y4m, .mp4, .mov, .mkv, .webm or .gif",
            output);
    if (options->transparent && output && !dio_name_ends(output, ".png"))
        return dio_error(report, nowhere, "--transparent needs a .png: '%s' cannot hold alpha", output);
    if (options->depth && !dio_still_is_named(options->depth) && !dio_name_ends(options->depth, ".pfm"))
        return dio_error(report, nowhere, "--depth writes .pfm, .png or .ppm, not '%s'", options->depth);
    if (options->difference && !dio_still_is_named(options->difference))
        return dio_error(report, nowhere, "--diff writes .png or .ppm, not '%s'", options->difference);
    if (options->resume && options->reference)
        return dio_error(report, nowhere, "--resume would skip frames that --ref is to compare");
    const char *names[] = {output, options->reference, options->depth, options->difference};
    static const char *const roles[] = {"-o", "--ref", "--depth", "--diff"};
    for (size_t i = 0; i < DIO_COUNT(names); i++)
        for (size_t k = 0; k < i; k++)
            if (names[i] && names[k] && dio_name_is_same(names[i], names[k]))
                return dio_error(report, nowhere, "%s and %s both name '%s', and one would replace the other",
                                 roles[k], roles[i], names[i]);
    return true;
}

static bool check_numbering(const dio_options *options, dio_range frames, dio_report *report) {
    const char *stills[] = {writes_video(options) ? NULL : options->output, options->depth,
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

/* A frame's name, for the caller to free. Numbered pictures are given their folder if it is missing. */
static char *name_to_write(const char *pattern, int frame) {
    char *name = dio_name_numbered(pattern, frame);
    if (dio_name_is_numbered(pattern)) {
        char *copy = dio_string_copy(name);
        mkdir(dirname(copy), 0777); /* if this fails, so does the write, with the reason */
        free(copy);
    }
    return name;
}

/* Files get their names only once they are whole, so one that exists is finished. */
static bool is_written(const char *pattern, int frame) {
    char *name = dio_name_numbered(pattern, frame);
    struct stat status;
    bool exists = stat(name, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    free(name);
    return exists;
}

static bool is_finished(const dio_options *options, int frame) {
    return options->resume && !writes_video(options) && is_written(options->output, frame) &&
           (!options->depth || is_written(options->depth, frame));
}

static bool save(const render *job, const char *pattern, int frame, dio_image picture, bool has_alpha) {
    char *name = name_to_write(pattern, frame);
    bool saved = dio_still_save(name, picture, has_alpha, dio_runtime_pool(job->runtime), job->report);
    free(name);
    return saved;
}

static bool save_depth(const render *job, int frame) {
    char *name = name_to_write(job->options->depth, frame);
    bool saved = dio_still_save_depth(name, job->depth, job->picture.width, job->picture.height,
                                      dio_runtime_pool(job->runtime), job->report);
    free(name);
    return saved;
}

/* A difference is no reason to stop, so it is kept out of the report, which would. */
static bool compare_with(render *job, int frame, const char *name, dio_image reference) {
    dio_image picture = job->picture;
    if (reference.width != picture.width || reference.height != picture.height) {
        fprintf(stderr, "%s: differs: it is %dx%d, and the picture %dx%d\n", name, reference.width,
                reference.height, picture.width, picture.height);
        job->differing++;
        return true;
    }
    dio_difference difference = dio_still_compare(picture, reference, job->options->tolerance);
    job->worst.largest = DIO_MAX(job->worst.largest, difference.largest);
    job->worst.pixels += difference.pixels;
    job->differing += difference.pixels > 0;
    if (difference.pixels)
        fprintf(stderr, "%s: differs in %zu of %zu pixels, by up to %d levels; the first is at %d, %d\n",
                name, difference.pixels, (size_t)picture.width * (size_t)picture.height, difference.largest,
                difference.first_x, difference.first_y);
    return !job->options->difference || save(job, job->options->difference, frame, reference, false);
}

static bool compare(render *job, int frame) {
    char *name = dio_name_numbered(job->options->reference, frame);
    dio_image reference = {0};
    bool is_good = dio_still_load(name, &reference, job->report) && compare_with(job, frame, name, reference);
    free(reference.pixels);
    free(name);
    return is_good;
}

static void warn_if_all_empty(render *job, int frame) {
    char *reason = job->showed_something ? NULL : dio_runtime_explain_empty(job->runtime);
    job->showed_something = !reason;
    if (reason && frame == job->frames.end - 1)
        dio_warning(job->report, DIO_IN_FILE(job->options->input), "%s empty: %s",
                    job->drawn > 1 ? "every frame is" : "the picture is", reason);
    free(reason);
}

static bool render_frame(render *job, int frame) {
    const dio_options *options = job->options;
    if (!dio_playback_go(job->runtime, options, dio_playback_time_of(options, frame), job->report) ||
        !dio_easel_draw(&job->easel, job->runtime, job->picture, job->depth, job->report))
        return false;
    job->drawn++;
    warn_if_all_empty(job, frame);
    if (dio_command_is_stopped(options, job->report))
        return false;
    if (options->transparent)
        dio_still_straighten(job->picture);
    if (job->depth && !save_depth(job, frame))
        return false;
    if (job->video && !dio_video_add(job->video, job->picture))
        return false;
    if (!job->video && options->output &&
        !save(job, options->output, frame, job->picture, options->transparent))
        return false;
    return !options->reference || compare(job, frame);
}

static void render_frames(render *job) {
    dio_progress progress = dio_progress_start(job->frames.end - job->frames.first);
    for (int frame = job->frames.first; frame < job->frames.end; frame++) {
        bool is_skipped = is_finished(job->options, frame);
        if (!is_skipped && !render_frame(job, frame))
            break;
        dio_progress_step(&progress, is_skipped);
    }
    dio_progress_end(&progress);
}

static void render_video(render *job) {
    const dio_options *options = job->options;
    dio_video_setup setup = {options->output,
                             job->picture.width,
                             job->picture.height,
                             options->fps,
                             job->frames.end - job->frames.first,
                             options->quality,
                             dio_runtime_pool(job->runtime)};
    job->video = dio_video_open(&setup, job->report);
    if (!job->video)
        return;
    render_frames(job);
    if (dio_command_is_stopped(options, job->report))
        dio_video_abandon(job->video);
    else
        dio_video_finish(job->video, job->report);
}

static dio_exit render_all(render *job) {
    const dio_options *options = job->options;
    dio_size size = options->size;
    job->easel = dio_easel_create(options, job->runtime, DIO_USUAL_SAMPLES);
    job->picture = dio_canvas_create(size.width, size.height);
    job->depth = options->depth ? DIO_NEW(float, (size_t)size.width *(size_t)size.height) : NULL;
    if (!writes_video(options))
        render_frames(job);
    else if (!options->resume || !is_written(options->output, job->frames.first))
        render_video(job);
    free(job->depth);
    free(job->picture.pixels);
    dio_easel_free(&job->easel);

    if (options->json)
        dio_result_add(json_pack("{si si si si}", "width", size.width, "height", size.height, "frames",
                                 job->frames.end - job->frames.first, "frames_drawn", job->drawn));
    if (options->json && options->reference)
        dio_result_add(json_pack("{si sI si}", "differing_frames", job->differing, "differing_pixels",
                                 (json_int_t)job->worst.pixels, "largest_difference", job->worst.largest));
    if (dio_command_is_stopped(options, job->report))
        return DIO_EXIT_FAILED;
    return job->differing ? DIO_EXIT_DIFFERENT : DIO_EXIT_OK;
}

static bool take_size_from_reference(dio_options *options, int frame, dio_report *report) {
    char *name = dio_name_numbered(options->reference, frame);
    dio_image reference = {0};
    bool loaded = dio_still_load(name, &reference, report);
    options->size = (dio_size){reference.width, reference.height};
    free(reference.pixels);
    free(name);
    return loaded;
}

static dio_exit open_and_render(const dio_options *options, dio_range frames, dio_report *report) {
    dio_exit status = frames.end ? DIO_EXIT_OK : dio_tour_length(options, &frames.end, report);
    if (status != DIO_EXIT_OK)
        return status;
    if (!check_numbering(options, frames, report))
        return DIO_EXIT_USAGE;
    dio_runtime_options setup = dio_playback_options(options);
    render job = {options, report, dio_playback_start(options, &setup, report), .frames = frames};
    status = job.runtime ? render_all(&job) : DIO_EXIT_FAILED;
    dio_runtime_close(job.runtime);
    return status;
}

dio_exit dio_command_render(const dio_options *options, dio_report *report) {
    if (!check_names(options, report))
        return DIO_EXIT_USAGE;
    dio_range frames = dio_playback_range(options);
    if (!has_many_frames(options) && options->frames.end == 0 && options->duration == 0)
        frames.end = frames.first + 1;
    dio_options sized = *options;
    if (options->reference && !options->size_given && !take_size_from_reference(&sized, frames.first, report))
        return DIO_EXIT_FAILED;
    return open_and_render(&sized, frames, report);
}
