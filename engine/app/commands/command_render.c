#include "app/commands/commands.h"
#include "app/commands/dry_run.h"
#include "app/commands/result.h"
#include "app/output/destinations.h"
#include "app/output/file_names.h"
#include "app/output/picture_queue.h"
#include "app/output/progress.h"
#include "app/output/resume.h"
#include "app/output/stills.h"
#include "app/output/video.h"
#include "app/playback.h"
#include "app/viewport.h"

#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct render {
    const dio_options *options;
    dio_report *report;
    dio_runtime *runtime;
    dio_range frames;
    dio_viewport viewport;
    dio_picture_queue *queue;
    dio_image picture; /* the queue's */
    float *depth;
    dio_video *video;
    dio_recipe recipe;

    int drawn, stale, unmarked, differing;
    bool showed_something;
    dio_difference worst;
} render;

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

/* Resuming */

/* A picture by itself is spared the cost of reading the scene twice. */
static uint64_t recipe_sum(render *job) {
    return job->options->resume || dio_destinations_has_many_frames(job->options)
               ? dio_recipe_sum(&job->recipe)
               : 0;
}

static dio_work judge(render *job, const char *pattern, int frame) {
    char *name = dio_name_numbered(pattern, frame);
    dio_work work = dio_recipe_judge(&job->recipe, name);
    free(name);
    return work;
}

/* Files get their names only once they are whole, so all that matters is what they were made from.
 * Ask at the frame's time: scripts may read more files on the way. */
static bool is_finished(render *job, int frame) {
    const dio_options *options = job->options;
    dio_work work = dio_destinations_writes_video(options) ? dio_recipe_judge(&job->recipe, options->output)
                                                           : judge(job, options->output, frame);
    dio_work depth_work = options->depth ? judge(job, options->depth, frame) : work;
    work = DIO_MIN(work, depth_work);
    job->stale += work == DIO_WORK_STALE;
    job->unmarked += work == DIO_WORK_UNMARKED;
    return work >= DIO_WORK_UNMARKED;
}

/* These are not warnings, which under --strict would fail a render that is whole. */
static void tell_of_resuming(const render *job) {
    const char *name = job->options->output;
    if (job->stale)
        fprintf(stderr, "%s: note: %d of the files came from another scene or other options\n", name,
                job->stale);
    if (job->unmarked)
        fprintf(stderr,
                "%s: note: %d of the files were kept for being newer than the scene, with no record "
                "of their options\n",
                name, job->unmarked);
}

/* Writing and comparing */

static bool save_difference(const render *job, int frame, dio_image picture) {
    char *name = name_to_write(job->options->difference, frame);
    bool saved = dio_still_save(name, picture, false, dio_runtime_pool(job->runtime), job->report);
    free(name);
    return saved;
}

static bool save_depth(render *job, int frame) {
    char *name = name_to_write(job->options->depth, frame);
    bool saved = dio_still_save_depth(name, job->depth, job->picture.width, job->picture.height,
                                      dio_runtime_pool(job->runtime), job->report);
    if (saved)
        dio_recipe_mark(name, recipe_sum(job));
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
    return !job->options->difference || save_difference(job, frame, reference);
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

static bool go_to(const render *job, int frame) {
    return dio_playback_seek(job->runtime, job->options, dio_playback_time_of(job->options, frame),
                             job->report);
}

static bool render_frame(render *job, int frame) {
    const dio_options *options = job->options;
    job->picture = dio_picture_queue_next(job->queue);
    if (!dio_viewport_draw(&job->viewport, job->runtime, job->picture, job->depth, job->report))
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
        !dio_picture_queue_submit(job->queue, name_to_write(options->output, frame), recipe_sum(job),
                                  job->report))
        return false;
    return !options->reference || compare(job, frame);
}

static void render_frames(render *job) {
    dio_progress progress = dio_progress_start(job->frames.end - job->frames.first);
    for (int frame = job->frames.first; frame < job->frames.end && go_to(job, frame); frame++) {
        bool is_skipped = job->options->resume && !job->video && is_finished(job, frame);
        if (!is_skipped && !render_frame(job, frame))
            break;
        dio_progress_step(&progress, is_skipped);
    }
    dio_progress_end(&progress);
}

static void render_video(render *job) {
    const dio_options *options = job->options;
    dio_video_setup setup = {options->output,
                             options->size.width,
                             options->size.height,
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
    else if (dio_video_finish(job->video, job->report) && !dio_name_is_stream(options->output))
        dio_recipe_mark(options->output, recipe_sum(job));
}

static bool video_is_finished(render *job) {
    const dio_options *options = job->options;
    int last = job->frames.end - 1;
    return options->resume && !dio_name_is_stream(options->output) && access(options->output, F_OK) == 0 &&
           (!go_to(job, last) || is_finished(job, last));
}

static dio_exit render_all(render *job) {
    const dio_options *options = job->options;
    dio_size size = options->size;
    job->viewport = dio_viewport_create(options, job->runtime, DIO_DEFAULT_SAMPLES);
    job->queue = dio_picture_queue_create(size.width, size.height, job->frames.end - job->frames.first,
                                          options->transparent, dio_runtime_pool(job->runtime));
    job->recipe = dio_recipe_create(options, job->viewport.samples,
                                    dio_destinations_writes_video(options) ? job->frames : (dio_range){0},
                                    dio_runtime_files(job->runtime));
    job->depth = options->depth ? DIO_NEW(float, (size_t)size.width *(size_t)size.height) : NULL;
    if (!dio_destinations_writes_video(options))
        render_frames(job);
    else if (!video_is_finished(job))
        render_video(job);
    dio_picture_queue_close(job->queue, job->report);
    tell_of_resuming(job);
    dio_recipe_free(&job->recipe);
    free(job->depth);
    dio_viewport_free(&job->viewport);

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
    if (!dio_destinations_check_numbering(options, frames, report))
        return DIO_EXIT_USAGE;
    dio_runtime_options setup = dio_playback_options(options);
    render job = {options, report, dio_playback_start(options, &setup, report), .frames = frames};
    if (!job.runtime)
        return DIO_EXIT_FAILED;
    status = dio_destinations_spares_sources(options, dio_runtime_files(job.runtime), report)
                 ? render_all(&job)
                 : DIO_EXIT_USAGE;
    dio_runtime_close(job.runtime);
    return status;
}

dio_exit dio_command_render(const dio_options *options, dio_report *report) {
    if (!dio_destinations_check_names(options, report))
        return DIO_EXIT_USAGE;
    dio_range frames = dio_playback_range(options);
    if (!dio_destinations_has_many_frames(options) && options->frames.end == 0 && options->duration == 0)
        frames.end = frames.first + 1;
    dio_options sized = *options;
    if (options->reference && !options->size_given && !take_size_from_reference(&sized, frames.first, report))
        return DIO_EXIT_FAILED;
    return open_and_render(&sized, frames, report);
}
