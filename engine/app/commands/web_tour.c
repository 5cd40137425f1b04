#include "app/commands/web_tour.h"

#include "app/commands/dry_run.h"
#include "app/commands/result.h"
#include "app/output/progress.h"
#include "app/output/resume.h"
#include "app/playback.h"
#include "app/viewport.h"
#include "app/web/stops.h"
#include "files/output.h"
#include "files/path.h"
#include "image/image.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/process.h"
#include "render/canvas/canvas.h"

#include <string.h>

enum { MOST_STOPS = 200, USUAL_WIDTH = 4096, SMALLEST_PLAN = 256 };

static const double least_storey = 1.4, cut_height = 1.2;
static const float plan_margin = 0.6f;

typedef struct web_tour {
    const dio_options *options;
    dio_report *report;
    dio_runtime *runtime;
    dio_size size; /* of a panorama */
    dio_stops stops;
    dio_page page;
} web_tour;

/* Empty after an error. */
static dio_bytes draw_jpeg(web_tour *tour, dio_size size, bool is_panorama, dio_draw_options how) {
    const dio_options *options = tour->options;
    dio_target target = {.image = dio_canvas_create(size.width, size.height),
                         .samples = options->samples ? options->samples : DIO_DEFAULT_SAMPLES,
                         .is_panorama = is_panorama};
    how.without_overlay = true;
    dio_bytes jpeg = {0};
    if (dio_runtime_draw(tour->runtime, &target, &how, tour->report))
        jpeg = dio_image_encode_jpeg(target.image, (options->quality + 100) / 2);
    free(target.image.pixels);
    return jpeg;
}

/* Panoramas */

static bool add_stop(web_tour *tour, size_t index) {
    const dio_stop *stop = &tour->stops.items[index];
    if (!dio_playback_seek(tour->runtime, tour->options, stop->time, tour->report))
        return false;
    dio_page_stop shown = {.name =
                               stop->name ? dio_string_copy(stop->name) : dio_format("View %zu", index + 1)};
    dio_stops_mark(&tour->stops, index, dio_runtime_scene(tour->runtime), &shown);
    shown.panorama = draw_jpeg(tour, tour->size, true, (dio_draw_options){.camera = &stop->view});
    DIO_PUSH(tour->page.stops, shown);
    return shown.panorama.size > 0;
}

static bool add_stops(web_tour *tour) {
    dio_progress progress = dio_progress_start((int)tour->stops.count);
    size_t index = 0;
    for (; index < tour->stops.count && add_stop(tour, index); index++)
        dio_progress_step(&progress, false);
    dio_progress_end(&progress);
    return index == tour->stops.count;
}

/* Plans */

/* Evenly, since the roof that is cut away would still shade the rooms. */
static void light_as_plan(void *context, dio_frame *frame) {
    static const dio_light slanting = {.direction = {{0.48f, -0.8f, 0.36f}}, .colour = {{0.5f, 0.5f, 0.5f}}};
    frame->lights = &slanting;
    frame->light_count = 1;
    frame->ambient = glms_vec3_broadcast(frame->is_physical ? 0.85f : 0.6f);
    frame->panorama = (dio_panorama){0};
    frame->bounced = NULL;
    frame->film = (dio_film){0};
    frame->fog.mode = DIO_FOG_NONE;
    frame->background = (dio_background){.colour = {{0.9f, 0.9f, 0.9f}}};
}

static bool is_on_floor(const dio_stop *stop, double floor) {
    return stop->floor >= floor && stop->floor < floor + least_storey;
}

/* Some of a floor's stops may stand on stairs or over a table. */
static double commonest_height(const dio_stops *stops, double floor) {
    double commonest = floor;
    int most = 0;
    DIO_EACH (stop, *stops) {
        int count = 0;
        DIO_EACH (other, *stops)
            count += is_on_floor(stop, floor) && fabs(other->floor - stop->floor) < 0.05;
        commonest = count > most ? stop->floor : commonest;
        most = DIO_MAX(most, count);
    }
    return commonest;
}

static bool add_plan(web_tour *tour, double floor) {
    dio_dvec3 origin = dio_stop_place(tour->stops.items);
    dio_box box = DIO_EMPTY_BOX;
    DIO_EACH (stop, tour->stops)
        if (is_on_floor(stop, floor))
            box = dio_stop_add_surroundings(stop, dio_runtime_scene(tour->runtime), origin, box);
    vec3s centre = dio_box_centre(box),
          span = glms_vec3_adds(glms_vec3_sub(box.max, box.min), 2 * plan_margin);
    span = glms_vec3_maxv(span, glms_vec3_broadcast(fmaxf(span.x, span.z) / 2));
    for (size_t i = 0; i < tour->stops.count; i++) {
        if (!is_on_floor(&tour->stops.items[i], floor))
            continue;
        vec3s from_centre =
            glms_vec3_sub(dio_offset_from(origin, dio_stop_place(&tour->stops.items[i])), centre);
        tour->page.stops.items[i].plan = tour->page.plans.count;
        tour->page.stops.items[i].on_plan =
            dio_vec2(0.5f + from_centre.x / span.x, 0.5f + from_centre.z / span.z);
    }
    double cut = commonest_height(&tour->stops, floor) + cut_height;
    dio_camera above = {.position = dio_vec3(centre.x, (float)(cut + 1 - origin.y), centre.z),
                        .right = {{1, 0, 0}},
                        .up = {{0, 0, -1}},
                        .forward = {{0, -1, 0}},
                        .ortho_height = span.z,
                        .section = {.normal = {{0, 1, 0}}, .colour = {{0.1f, 0.1f, 0.12f}}, .offset = cut},
                        .origin = origin};
    float scale = fmaxf((float)tour->size.width / 4, SMALLEST_PLAN) / fmaxf(span.x, span.z);
    DIO_PUSH(tour->page.plans,
             draw_jpeg(tour, (dio_size){(int)(span.x * scale), (int)(span.z * scale)}, false,
                       (dio_draw_options){.camera = &above, .alter = light_as_plan}));
    return DIO_LAST(tour->page.plans).size > 0;
}

static double lowest_floor_from(const dio_stops *stops, double height) {
    double lowest = INFINITY;
    DIO_EACH (stop, *stops)
        if (stop->floor >= height)
            lowest = fmin(lowest, stop->floor);
    return lowest;
}

static bool add_plans(web_tour *tour) {
    double floor = lowest_floor_from(&tour->stops, -INFINITY);
    while (isfinite(floor) && add_plan(tour, floor))
        floor = lowest_floor_from(&tour->stops, floor + least_storey);
    return !isfinite(floor);
}

/* The film */

static dio_bytes take_file(const char *path, dio_report *report) {
    dio_files *files = dio_files_create();
    const dio_file *file = dio_files_admit(files, path, report);
    dio_bytes bytes = {0};
    if (file)
        dio_files_read(files, file, &bytes, report);
    dio_files_destroy(files);
    dio_disk_remove(path);
    dio_resume_forget(path);
    return bytes;
}

/* The page is worth having without it, so a failure, such as there being no ffmpeg, is only a warning. */
static void add_film(web_tour *tour, dio_range frames) {
    char *path = dio_format("%s.%ld.mp4", tour->options->output, dio_own_process_id());
    dio_options film = *tour->options;
    int unit = DIO_MAX(tour->size.width * 5 / 512, 1); /* 1280x720 goes with the usual panorama */
    film.size = (dio_size){32 * unit, 18 * unit};
    film.output = path;
    film.frames = frames;
    film.duration = 0;
    film.json = film.strict = film.resume = film.panorama = false;
    dio_report own = {0};
    if (dio_command_render(&film, &own) == DIO_EXIT_OK)
        tour->page.film = take_file(path, &own);
    DIO_EACH (problem, own.diagnostics)
        if (problem->is_error)
            dio_warning(tour->report, DIO_IN_FILE(tour->options->output), "the film is left out: %s",
                        problem->message);
    dio_report_clear(&own);
    free(path);
}

/* The whole */

static bool choose_stops(web_tour *tour, dio_range frames) {
    const dio_options *options = tour->options;
    if (!dio_playback_seek(tour->runtime, options, dio_playback_time_of(options, frames.first), tour->report))
        return false;
    tour->stops = dio_stops_at_cameras(tour->runtime);
    if (tour->stops.count < 2 && frames.end - frames.first > 1) {
        dio_stops_free(&tour->stops);
        tour->stops = dio_stops_along_tour(tour->runtime, options, frames, tour->report);
    }
    dio_place place = DIO_IN_FILE(options->input);
    if (tour->stops.count > MOST_STOPS)
        return dio_error(tour->report, place, "a page holds at most %d cameras, and the scene has %zu",
                         MOST_STOPS, tour->stops.count);
    return !tour->report->errors &&
           (tour->stops.count ||
            dio_error(tour->report, place,
                      "a page needs a camera that is neither orthographic nor a section"));
}

/* The name of the page, less its ending. */
static char *title_of(const char *output) {
    const char *leaf = dio_path_leaf(output);
    return dio_format("%.*s", (int)(strrchr(leaf, '.') - leaf), leaf);
}

static bool make_page(web_tour *tour, dio_range frames) {
    const dio_options *options = tour->options;
    if (!choose_stops(tour, frames) || !add_stops(tour) || !add_plans(tour))
        return false;
    if (frames.end - frames.first > 1)
        add_film(tour, frames);
    tour->page.title = title_of(options->output);
    if (dio_command_is_stopped(options, tour->report) ||
        !dio_page_save(&tour->page, options->output, tour->report))
        return false;
    if (options->json)
        dio_result_add(json_pack("{si si sb}", "panoramas", (int)tour->page.stops.count, "plans",
                                 (int)tour->page.plans.count, "film", tour->page.film.size > 0));
    return true;
}

/* That a scene has no tour is no cause for a warning here. */
static dio_exit count_frames(const dio_options *options, dio_range *frames, dio_report *report) {
    *frames = dio_playback_range(options);
    dio_exit status = frames->end ? DIO_EXIT_OK : dio_dry_run_count_frames(options, &frames->end, report);
    if (status == DIO_EXIT_OK && frames->end == 1)
        dio_report_clear(report);
    return status;
}

dio_exit dio_web_tour_render(const dio_options *options, dio_report *report) {
    dio_range frames;
    dio_exit status = count_frames(options, &frames, report);
    if (status != DIO_EXIT_OK)
        return status;
    web_tour tour = {options, report,
                     .size = options->size_given ? options->size : (dio_size){USUAL_WIDTH, USUAL_WIDTH / 2}};
    char unread[1];
    dio_runtime_options setup = dio_playback_options(options);
    bool has_film = frames.end - frames.first > 1; /* which will print what the scripts do, once */
    if (has_film)
        setup.print_to = dio_buffer_stream_open(unread, sizeof unread);
    tour.runtime = dio_playback_start(options, &setup, report);
    bool is_made = tour.runtime && dio_output_check(options->output, report) && make_page(&tour, frames);
    dio_runtime_close(tour.runtime);
    if (has_film)
        fclose(setup.print_to);
    dio_stops_free(&tour.stops);
    dio_page_free(&tour.page);
    return is_made ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}
