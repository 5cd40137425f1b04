#include "app/commands/commands.h"
#include "app/commands/dry_run.h"
#include "app/commands/result.h"
#include "app/commands/web_tour.h"
#include "app/output/destinations.h"
#include "app/output/file_names.h"
#include "app/output/picture_queue.h"
#include "app/output/progress.h"
#include "app/output/resume.h"
#include "app/output/stills.h"
#include "app/output/video.h"
#include "app/playback.h"
#include "app/viewport.h"
#include "base/hash.h"
#include "base/terminal.h"
#include "files/path.h"
#include "platform/disk.h"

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
    uint64_t options_sum;

    int drawn, unproven, differing;
    bool showed_something;
    float better_exposure;
    dio_difference worst;
} render;

/* A frame's name, for the caller to free. Numbered pictures are given their folder if it is missing. */
static char *name_to_write(const char *pattern, int frame) {
    char *name = dio_name_numbered(pattern, frame);
    if (dio_name_is_numbered(pattern)) {
        char *folder = dio_path_folder(name);
        dio_disk_make_folder(folder); /* if this fails, so does the write, with the reason */
        free(folder);
    }
    return name;
}

/* Resuming */

/* 0 for a picture by itself, which is marked only under --resume. */
static uint64_t checksum(const render *job, dio_resume_content content, int frame) {
    if (!job->options->resume && !dio_destinations_has_many_frames(job->options))
        return 0;
    uint64_t files_sum = dio_files_checksum(dio_runtime_files(job->runtime));
    if (content == DIO_RESUME_VIDEO)
        return dio_resume_sum(dio_hash_step(job->options_sum, (uint64_t)job->options->quality), files_sum,
                              content, job->frames);
    return dio_resume_sum(job->options_sum, files_sum, content, (dio_range){frame, frame + 1});
}

/* Takes over the name. Ask at the frame's time: scripts may read more files on the way. */
static bool is_current(render *job, char *name, dio_resume_content content, int frame) {
    dio_resume_state state = dio_resume_check(name, checksum(job, content, frame));
    job->unproven += state == DIO_RESUME_UNPROVEN;
    free(name);
    return state == DIO_RESUME_CURRENT;
}

static bool depth_is_current(render *job, int frame) {
    const char *pattern = job->options->depth;
    return !pattern || is_current(job, dio_name_numbered(pattern, frame), DIO_RESUME_DEPTH, frame);
}

static bool frame_is_current(render *job, int frame) {
    return is_current(job, dio_name_numbered(job->options->output, frame), DIO_RESUME_PICTURE, frame) &&
           depth_is_current(job, frame);
}

/* Writing and comparing */

static bool save_difference(const render *job, int frame, dio_image picture) {
    char *name = name_to_write(job->options->difference, frame);
    bool saved =
        dio_still_save(name, picture, (dio_still_kind){0}, dio_runtime_pool(job->runtime), job->report);
    free(name);
    return saved;
}

static bool save_depth(render *job, int frame) {
    char *name = name_to_write(job->options->depth, frame);
    bool saved = dio_still_save_depth(name, job->depth, job->picture.width, job->picture.height,
                                      dio_runtime_pool(job->runtime), job->report);
    if (saved)
        dio_resume_mark(name, checksum(job, DIO_RESUME_DEPTH, frame));
    free(name);
    return saved;
}

static bool save_light(render *job, int frame) {
    char *name = name_to_write(job->options->output, frame);
    bool saved = dio_still_save_light(name, job->viewport.light, job->picture.width, job->picture.height,
                                      job->options->transparent, job->report);
    if (saved)
        dio_resume_mark(name, checksum(job, DIO_RESUME_PICTURE, frame));
    free(name);
    return saved;
}

/* A difference is printed and not reported, since an error would stop the remaining frames. */
static bool compare_with(render *job, int frame, const char *name, dio_image reference) {
    dio_image picture = job->picture;
    if (reference.width != picture.width || reference.height != picture.height) {
        dio_terminal_print(stderr, "%s: differs: it is %dx%d, and the picture %dx%d\n", name, reference.width,
                           reference.height, picture.width, picture.height);
        job->differing++;
        return true;
    }
    dio_difference difference = dio_still_compare(picture, reference, job->options->tolerance);
    job->worst.largest = DIO_MAX(job->worst.largest, difference.largest);
    job->worst.pixels += difference.pixels;
    job->differing += difference.pixels > 0;
    if (difference.pixels)
        dio_terminal_print(stderr,
                           "%s: differs in %zu of %zu pixels, by up to %d levels; the first is at %d, %d\n",
                           name, difference.pixels, (size_t)picture.width * (size_t)picture.height,
                           difference.largest, difference.first_x, difference.first_y);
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

/* One frame that is well exposed settles it. */
static void note_if_all_badly_exposed(render *job, int frame) {
    if (isnan(job->better_exposure) || job->options->panorama)
        job->viewport.draw.better_exposure = NULL;
    else if (frame == job->frames.end - 1)
        dio_terminal_print(stderr,
                           "%s: note: %s nearly black or white: try `exposure %g`, or `exposure auto`\n",
                           job->options->input, job->drawn > 1 ? "every frame is" : "the picture is",
                           roundf(2 * job->better_exposure) / 2 + 0.0);
}

static bool go_to(const render *job, int frame) {
    return dio_playback_seek(job->runtime, job->options, dio_playback_time_of(job->options, frame),
                             job->report);
}

static bool draw_moments(render *job, int frame) {
    for (int moment = 0; moment < job->options->moments; moment++) {
        job->viewport.moment = moment;
        if (!dio_playback_seek(job->runtime, job->options,
                               dio_playback_moment_of(job->options, frame, moment), job->report) ||
            !dio_viewport_draw(&job->viewport, job->runtime, job->picture, job->depth, job->report))
            return false;
    }
    return true;
}

static bool render_frame(render *job, int frame) {
    const dio_options *options = job->options;
    job->picture = dio_picture_queue_next(job->queue);
    if (!draw_moments(job, frame))
        return false;
    job->drawn++;
    warn_if_all_empty(job, frame);
    note_if_all_badly_exposed(job, frame);
    if (dio_command_is_stopped(options, job->report))
        return false;
    if (options->transparent)
        dio_still_straighten(job->picture);
    if (job->depth && !save_depth(job, frame))
        return false;
    if (job->viewport.light)
        return save_light(job, frame);
    if (job->video && !dio_video_add(job->video, job->picture))
        return false;
    if (!job->video && options->output &&
        !dio_picture_queue_submit(job->queue, name_to_write(options->output, frame),
                                  checksum(job, DIO_RESUME_PICTURE, frame), job->report))
        return false;
    return !options->reference || compare(job, frame);
}

static void render_frames(render *job) {
    dio_progress progress = dio_progress_start(job->frames.end - job->frames.first);
    for (int frame = job->frames.first; frame < job->frames.end && go_to(job, frame); frame++) {
        bool is_skipped = job->options->resume && !job->video && frame_is_current(job, frame);
        if (!is_skipped && !render_frame(job, frame))
            break;
        dio_progress_step(&progress, is_skipped);
    }
    dio_progress_end(&progress);
}

/* Plays on to the end of the last frame, and to the level of loudness after that. An error there is past what
 * was asked for. */
static dio_excerpt finish_sound(const render *job) {
    const dio_options *options = job->options;
    double start = dio_playback_time_of(options, job->frames.first),
           end =
               options->time >= 0 ? start + 1 / options->fps : dio_playback_time_of(options, job->frames.end);
    dio_report ignored = {0};
    if (dio_runtime_soundtrack(job->runtime)->voices.count || !dio_runtime_tasks_ended(job->runtime))
        dio_playback_seek(job->runtime, options, end + 1.0 / DIO_LEVELS_PER_SECOND, &ignored);
    dio_report_clear(&ignored);
    return (dio_excerpt){dio_runtime_soundtrack(job->runtime), dio_sample_at(start), dio_sample_at(end)};
}

static dio_exit render_sound(const render *job) {
    if (!go_to(job, job->frames.end - 1))
        return DIO_EXIT_FAILED;
    dio_excerpt sound = finish_sound(job);
    if (!sound.track->voices.count)
        dio_warning(job->report, DIO_IN_FILE(job->options->input),
                    "no sound is played, so the file is silent");
    if (dio_command_is_stopped(job->options, job->report) ||
        !dio_wav_save(sound, job->options->output, job->report))
        return DIO_EXIT_FAILED;
    if (job->options->json)
        dio_result_add(
            json_pack("{sI si}", "samples", (json_int_t)(sound.end - sound.first), "rate", DIO_SAMPLE_RATE));
    return DIO_EXIT_OK;
}

static void render_video(render *job) {
    const dio_options *options = job->options;
    dio_video_setup setup = {options->output,
                             options->size.width,
                             options->size.height,
                             options->fps,
                             job->frames.end - job->frames.first,
                             options->quality,
                             (dio_yuv_matrix)options->matrix,
                             dio_runtime_pool(job->runtime),
                             options->transparent,
                             options->panorama};
    job->video = dio_video_open(&setup, job->report);
    if (!job->video)
        return;
    render_frames(job);
    if (dio_command_is_stopped(options, job->report)) {
        dio_video_abandon(job->video);
        return;
    }
    dio_excerpt sound = dio_video_holds_sound(options->output) ? finish_sound(job) : (dio_excerpt){0};
    bool has_sound = sound.track && sound.track->voices.count;
    if (dio_video_finish(job->video, has_sound ? &sound : NULL, job->report) &&
        !dio_name_is_stream(options->output))
        dio_resume_mark(options->output, checksum(job, DIO_RESUME_VIDEO, 0));
}

/* An error on the way also leaves nothing to draw. */
static bool video_is_current(render *job) {
    const char *name = job->options->output;
    if (!job->options->resume || dio_name_is_stream(name) || dio_disk_examine(name).kind == DIO_DISK_MISSING)
        return false;
    for (int frame = job->frames.first; frame < job->frames.end; frame++) {
        if (!go_to(job, frame))
            return true;
        if (!depth_is_current(job, frame))
            return false;
    }
    if (dio_video_holds_sound(name))
        finish_sound(job);
    return is_current(job, dio_string_copy(name), DIO_RESUME_VIDEO, 0);
}

static dio_exit render_all(render *job) {
    const dio_options *options = job->options;
    dio_size size = options->size;
    job->viewport = dio_viewport_create(options, job->runtime, DIO_DEFAULT_SAMPLES);
    job->viewport.draw.better_exposure = &job->better_exposure;
    if (options->output && dio_still_holds_floats(options->output))
        job->viewport.light = DIO_NEW(float, 4 * (size_t)size.width * (size_t)size.height);
    job->queue = dio_picture_queue_create(size.width, size.height, job->frames.end - job->frames.first,
                                          (dio_still_kind){options->transparent, options->panorama},
                                          dio_runtime_pool(job->runtime));
    job->options_sum = dio_resume_options_sum(options, job->viewport.samples);
    job->depth = options->depth ? DIO_NEW(float, (size_t)size.width *(size_t)size.height) : NULL;
    if (!dio_destinations_writes_video(options))
        render_frames(job);
    else if (!video_is_current(job))
        render_video(job);
    dio_picture_queue_close(job->queue, job->report);
    if (job->unproven) /* not a warning, which under --strict would fail a render that is whole */
        dio_terminal_print(
            stderr, "%s: note: %d of the files were not known to come from this scene and these options\n",
            options->output, job->unproven);
    free(job->depth);
    free(job->viewport.light);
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
    dio_exit status = frames.end ? DIO_EXIT_OK : dio_dry_run_count_frames(options, &frames.end, report);
    if (status != DIO_EXIT_OK)
        return status;
    if (!dio_destinations_check_numbering(options, frames, report))
        return DIO_EXIT_USAGE;
    /* A script may load, late on, a file that an early frame would by then have replaced. */
    if (frames.end - frames.first > 1 && dio_destinations_any_frame_exists(options, frames))
        dio_dry_run_find_inputs(options, frames);
    dio_runtime_options setup = dio_playback_options(options);
    render job = {options, report, dio_playback_start(options, &setup, report), .frames = frames};
    if (!job.runtime)
        return DIO_EXIT_FAILED;
    if (!dio_destinations_check_inputs(options, frames, report))
        status = DIO_EXIT_USAGE;
    else
        status = dio_destinations_writes_sound(options) ? render_sound(&job) : render_all(&job);
    dio_runtime_close(job.runtime);
    return status;
}

dio_exit dio_command_render(const dio_options *options, dio_report *report) {
    if (!dio_destinations_check_names(options, report))
        return DIO_EXIT_USAGE;
    if (dio_destinations_writes_page(options))
        return dio_web_tour_render(options, report);
    dio_range frames = dio_playback_range(options);
    if (!dio_destinations_has_many_frames(options) && options->frames.end == 0 && options->duration == 0)
        frames.end = frames.first + 1;
    dio_options sized = *options;
    if (options->reference && !options->size_given && !take_size_from_reference(&sized, frames.first, report))
        return DIO_EXIT_FAILED;
    return open_and_render(&sized, frames, report);
}
