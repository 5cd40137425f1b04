/* The frame, phase by phase. pass.h describes the stages. */
#include "render/renderer.h"

#include "base/clock.h"
#include "render/canvas/canvas.h"
#include "render/frame/cube_faces.h"
#include "render/frame/filter.h"
#include "render/frame/glass.h"
#include "render/frame/place.h"
#include "render/frame/schedule.h"
#include "render/frame/section.h"
#include "render/frame/wrapped_background.h"
#include "render/post/meter.h"
#include "render/post/post.h"
#include "render/shadow/shadows.h"

#include <string.h>

enum { PLACEMENTS_PER_JOB = 32, BAND_ROWS = 32, MOST_CACHED_PIXELS = 4 << 20 };

typedef enum { PLACING, BINNING, MAP_TILES, BEHIND_TILES, PICTURE_TILES, PHASES } phase;

/* Each worker's counts have a cache line to themselves. */
typedef struct worker_slot {
    _Alignas(64) dio_worker *worker;
    dio_frame_stats stats;
} worker_slot;

struct dio_renderer {
    dio_pool *pool;
    worker_slot *workers;
    dio_pass pass;
    dio_instance_caches caches;
    dio_shadows shadows;
    dio_stars stars;
    dio_mirrors mirrors[DIO_MAX_MIRROR_DEPTH + 1]; /* of the views being drawn, by their depth */
    DIO_ARRAY(dio_pixel) mirror_pixels, coarse_pixels;
    DIO_ARRAY(dio_view_light) lights;
    dio_albedos *albedos; /* NULL until a frame is physical */
    dio_pyramid behind[DIO_GLASS_RANKS], metered;
    dio_post post;
    dio_cube_faces cube;
    dio_cut_faces cut_faces;
    dio_schedule schedules[PHASES];
    dio_frame_stats stats;
};

dio_renderer *dio_renderer_create(dio_pool *pool, dio_simd simd) {
    dio_renderer *r = DIO_NEW(dio_renderer, 1);
    r->pool = pool;
    r->pass.kernels = dio_kernels_for(simd);
    r->workers = dio_allocate_aligned(sizeof *r->workers * dio_pool_workers(pool));
    for (int i = 0; i < dio_pool_workers(pool); i++)
        r->workers[i] = (worker_slot){.worker = r->pass.kernels->create_worker()};
    return r;
}

void dio_renderer_destroy(dio_renderer *r) {
    if (!r)
        return;
    for (int i = 0; i < dio_pool_workers(r->pool); i++)
        r->pass.kernels->destroy_worker(r->workers[i].worker);
    free(r->workers);
    dio_sorter_free(&r->pass.seen);
    DIO_FREE(r->pass.first_orders);
    DIO_FREE(r->pass.placements);
    DIO_FREE(r->pass.placed_early);
    DIO_FREE(r->pass.runs);
    DIO_FREE(r->pass.bins);
    DIO_FREE(r->pass.top_lefts);
    DIO_FREE(r->pass.bottom_rights);
    dio_instance_caches_free(&r->caches);
    dio_shadows_free(&r->shadows);
    dio_sorter_free(&r->stars);
    for (size_t i = 0; i < DIO_COUNT(r->mirrors); i++)
        dio_mirrors_free(&r->mirrors[i]);
    DIO_FREE(r->mirror_pixels);
    DIO_FREE(r->coarse_pixels);
    DIO_FREE(r->lights);
    free(r->albedos);
    for (int i = 0; i < DIO_GLASS_RANKS; i++)
        DIO_FREE(r->behind[i].floats);
    DIO_FREE(r->metered.floats);
    dio_post_free(&r->post);
    dio_cube_faces_free(&r->cube);
    dio_cut_faces_free(&r->cut_faces);
    for (int i = 0; i < PHASES; i++)
        dio_schedule_free(&r->schedules[i]);
    free(r);
}

/* Returns the milliseconds that it took. */
static double run_phase(dio_renderer *r, phase which, size_t count, dio_job *job) {
    double start = dio_clock_seconds();
    dio_schedule_run(&r->schedules[which], r->pool, count, job, r);
    return dio_clock_lap_ms(&start);
}

/* Few instances may each be a lot of work, if they are posed. */
static size_t placements_per_job(const dio_pass *pass) {
    return DIO_CLAMP(pass->placed_early.count / PLACEMENTS_PER_JOB, 1, PLACEMENTS_PER_JOB);
}

static void place_job(void *context, size_t job, int worker) {
    dio_renderer *r = context;
    size_t each = placements_per_job(&r->pass);
    for (size_t i = job * each; i < DIO_MIN((job + 1) * each, r->pass.placed_early.count); i++)
        dio_place_instance(&r->pass, &r->caches, r->pass.placed_early.items[i]);
}

static void bin_job(void *context, size_t job, int worker) {
    dio_renderer *r = context;
    dio_place_run(&r->pass, &r->caches, &r->pass.runs.items[job]);
    r->pass.kernels->bin(&r->pass, &r->pass.runs.items[job]);
    if (dio_pass_is_physical(&r->pass))
        dio_sort_glass(&r->pass, &r->pass.runs.items[job]);
}

static int tiles_along(const dio_pass *pass, int pixels) {
    return (pixels + pass->tile_size - 1) / pass->tile_size;
}

/* Tiles are numbered by rows. */
static void tile_job(void *context, size_t number, int worker) {
    dio_renderer *r = context;
    const dio_pass *pass = &r->pass;
    int size = pass->tile_size, across = tiles_along(pass, pass->view.width);
    int left = (int)number % across * size, top = (int)number / across * size;
    dio_rect tile = {left, top, DIO_MIN(left + size, pass->view.width) - 1,
                     DIO_MIN(top + size, pass->view.height) - 1};
    dio_rect wanted = dio_pass_is_physical(pass) ? pass->physical.light_rect : pass->view.window;
    if (left < wanted.left || left > wanted.right || top < wanted.top || top > wanted.bottom)
        return;
    pass->kernels->draw_tile(r->workers[worker].worker, pass, tile, &r->workers[worker].stats);
}

/* A smaller tile keeps several samples or layers of glass in the cache, and gives a small picture
 * enough to share out. */
static int tile_size_for(const dio_pass *pass) {
    int64_t pixels = (int64_t)pass->view.width * pass->view.height, blended = 0;
    DIO_EACH (run, pass->runs)
        blended += run->blended_pixels;
    _Static_assert(DIO_WINDOW_STEP == DIO_TILE_SIZE / 2, "a window holds whole tiles");
    return pass->is_in_mirror || dio_pass_is_physical(pass) || pass->view.samples > 2 ||
                   blended > 2 * pixels || pixels < 1 << 19
               ? DIO_TILE_SIZE / 2
               : DIO_TILE_SIZE;
}

/* Draws what lies behind any glass that refracts, from the same bins. */
static void draw_behind_glass(dio_renderer *r, size_t tiles, dio_frame_stats *times) {
    dio_physical_pass *physical = &r->pass.physical;
    memset((void *)physical->behind, 0, sizeof physical->behind);
    for (int rank = dio_rank_glass(&r->pass, physical->behind_rects) - 1; rank >= 0; rank--) {
        dio_physical_pass wanted = *physical;
        dio_rect rect = physical->light_rect = physical->behind_rects[rank];
        dio_pyramid_resize(&r->behind[rank], rect.right - rect.left + 1, rect.bottom - rect.top + 1);
        physical->light = r->behind[rank].floats.items;
        times->tiles_ms += run_phase(r, BEHIND_TILES, tiles, tile_job);
        dio_pyramid_reduce(&r->behind[rank], r->pool);
        *physical = wanted;
        physical->behind[rank] = &r->behind[rank];
    }
}

/* Draws the instances in `seen`. */
static void draw_pass(dio_renderer *r, dio_frame_stats *times) {
    dio_pass *pass = &r->pass;
    dio_list_placements(pass, &r->caches);
    size_t each = placements_per_job(pass);
    times->deform_ms += run_phase(r, PLACING, (pass->placed_early.count + each - 1) / each, place_job);
    times->bin_ms += run_phase(r, BINNING, pass->runs.count, bin_job);

    pass->tile_size = tile_size_for(pass);
    pass->outgrows_cache = pass->target && (int64_t)pass->view.width * pass->view.height > MOST_CACHED_PIXELS;
    size_t tiles = (size_t)tiles_along(pass, pass->view.width) * tiles_along(pass, pass->view.height);
    pass->physical.has_shadows = false;
    for (size_t i = 0; i < pass->light_count; i++)
        pass->physical.has_shadows |= pass->lights[i].shadow != NULL;
    if (dio_pass_is_physical(pass))
        draw_behind_glass(r, tiles, times);
    times->tiles_ms += run_phase(r, pass->target ? PICTURE_TILES : MAP_TILES, tiles, tile_job);
}

static void silhouette_job(void *context, size_t row, int worker) {
    const dio_pass *pass = context;
    pass->kernels->find_silhouettes(pass->shadow_map, (int)row);
}

static void penumbra_job(void *context, size_t row, int worker) {
    const dio_pass *pass = context;
    pass->kernels->spread_penumbras(pass->shadow_map, (int)row);
}

static void draw_shadow_map(void *context) {
    dio_renderer *r = context;
    draw_pass(r, &(dio_frame_stats){0});
    r->pass.shadow_map->tile_bits = __builtin_ctz((unsigned)r->pass.tile_size);
    if (r->pass.shadow_map->shadow->level_count) {
        size_t rows = (size_t)tiles_along(&r->pass, r->pass.view.height);
        dio_pool_run(r->pool, rows, silhouette_job, &r->pass);
        dio_pool_run(r->pool, rows, penumbra_job, &r->pass);
    }
    r->stats.shadow_maps_drawn++;
}

static void bring_lights_into_view(dio_renderer *r, const dio_frame *frame, const dio_view *view) {
    DIO_RESIZE(r->lights, frame->light_count);
    for (size_t i = 0; i < frame->light_count; i++)
        r->lights.items[i] = dio_light_in_view(&frame->lights[i], view);
}

static void draw_shadows(dio_renderer *r, const dio_camera *camera, size_t camera_number,
                         const dio_view *view) {
    double start = dio_clock_seconds();
    r->pass.target = NULL;
    r->pass.is_in_mirror = false;
    r->pass.culling_view = NULL;
    r->pass.light_count = 0;
    dio_shadows_update(&r->shadows, &r->pass, camera, camera_number, view, r->lights.items, draw_shadow_map,
                       r);
    r->stats.shadow_ms += dio_clock_lap_ms(&start);
}

static void ready_background(dio_renderer *r, const dio_background *background, const dio_target *target) {
    r->stars.count = 0;
    if (!target->transparent)
        dio_stars_project(&r->stars, background, &r->pass.view);
    r->pass.stars = &r->stars;
    for (size_t i = 0; i < DIO_COUNT(background->images); i++)
        if (background->images[i])
            dio_texture_refresh(background->images[i]);
}

static void filter(dio_renderer *r, const dio_view *view) {
    dio_pass *pass = &r->pass;
    double start = dio_clock_seconds();
    dio_filter_instances(pass->frame, pass->frame->culling_off ? NULL : view, &pass->seen);
    r->stats.filter_ms += dio_clock_lap_ms(&start);
}

static void draw_picture(dio_renderer *r) {
    int workers = dio_pool_workers(r->pool);
    for (int i = 0; i < workers; i++)
        r->workers[i].stats = (dio_frame_stats){0};
    draw_pass(r, &r->stats);
    for (int i = 0; i < workers; i++) {
        const dio_frame_stats *counts = &r->workers[i].stats;
        r->stats.clusters_met += counts->clusters_met;
        r->stats.clusters_drawn += counts->clusters_drawn;
        r->stats.triangles_set_up += counts->triangles_set_up;
        r->stats.triangles_drawn += counts->triangles_drawn;
    }
    r->stats.drew_anything = r->stats.triangles_drawn > 0;
}

/* One of the frame's views, or what a mirror in it shows. */
typedef struct view_job {
    const dio_frame_view *wanted;
    const dio_camera *root_camera; /* which shadows are fitted to */
    size_t root_number;
    int depth;           /* of mirrors */
    size_t mirror_views; /* that it may still have, at all depths */
    dio_rect window;     /* in a mirror */
    vec4s clip_plane;    /* likewise */
} view_job;

static view_job root_job(const dio_frame_view *wanted, size_t number) {
    return (view_job){wanted, &wanted->camera, number, .mirror_views = DIO_MAX_MIRROR_VIEWS};
}

static dio_view view_from(const dio_camera *camera, const dio_frame *frame, const dio_target *target) {
    dio_box bounds = camera->ortho_height > 0 ? dio_frame_bounds(frame) : DIO_EMPTY_BOX;
    return dio_view_make(camera, target->image.width, target->image.height, target->samples, bounds);
}

static dio_view view_of(const view_job *job, const dio_frame *frame, const dio_target *target) {
    dio_view view = view_from(&job->wanted->camera, frame, target);
    dio_view_clip(&view, job->depth ? job->clip_plane : dio_section_plane(&job->wanted->camera));
    if (job->depth)
        view.window = job->window;
    return view;
}

static void light_view(dio_renderer *r, const view_job *job) {
    dio_view view = view_of(job, r->pass.frame, &job->wanted->target);
    bring_lights_into_view(r, r->pass.frame, &view);
    draw_shadows(r, job->root_camera, job->root_number, &view);
}

static void draw_into(dio_renderer *r, const view_job *job, const dio_target *target, float stops);

/* Draws the view in each of the job's mirrors. Those share its further views by their size. */
static void draw_mirrors(dio_renderer *r, const view_job *job, const dio_view *view, float stops) {
    dio_mirrors *mirrors = &r->mirrors[job->depth];
    bool is_physical = r->pass.frame->is_physical;
    float all_pixels = 0;
    DIO_EACH (mirror, mirrors->planes)
        all_pixels += mirror->pixels;
    for (size_t i = 0; i < mirrors->planes.count; i++) {
        const dio_mirror *mirror = &mirrors->planes.items[i];
        dio_pyramid *picture = &mirrors->pictures[i];
        int width = mirror->window.right - mirror->window.left + 1,
            height = mirror->window.bottom - mirror->window.top + 1;
        dio_pyramid_resize(picture, width, height);
        dio_frame_view reflected = {
            .camera = job->wanted->camera,
            .target = {.image = {.width = view->width, .height = view->height, .stride = width},
                       .samples = view->samples}};
        vec4s clip_plane;
        dio_reflect_camera(mirror, view, &reflected.camera, &clip_plane);
        if (is_physical) {
            reflected.target.light = picture->floats.items;
        } else {
            /* The mirrors within it are no larger, and are done with these before it needs them. */
            DIO_RESERVE(r->mirror_pixels, (size_t)width * height);
            reflected.target.image.pixels = r->mirror_pixels.items;
        }
        size_t share =
            (size_t)((float)(job->mirror_views - mirrors->planes.count) * mirror->pixels / all_pixels);
        view_job inner = {&reflected,
                          job->root_camera,
                          job->root_number,
                          job->depth + 1,
                          job->depth + 1 < DIO_MAX_MIRROR_DEPTH ? share : 0,
                          mirror->window,
                          clip_plane};
        light_view(r, &inner);
        draw_into(r, &inner, &reflected.target, stops);
        if (!is_physical)
            dio_picture_from_pixels(picture, r->mirror_pixels.items);
        if (mirror->is_rough)
            dio_pyramid_reduce(picture, r->pool);
    }
}

/* Draws a view that has been lit, into a target of any size. */
static void draw_into(dio_renderer *r, const view_job *job, const dio_target *target, float stops) {
    dio_pass *pass = &r->pass;
    const dio_frame *frame = pass->frame;
    const dio_frame_view *wanted = job->wanted;
    dio_view view = view_of(job, frame, target);
    dio_view culling_view = wanted->culling_camera ? view_from(wanted->culling_camera, frame, target) : view;
    filter(r, &culling_view);
    dio_mirrors *mirrors = &r->mirrors[job->depth];
    dio_find_mirrors(mirrors, frame, &view, &pass->seen, job->mirror_views);
    if (mirrors->planes.count) {
        /* Their views use the pass and the lights. */
        draw_mirrors(r, job, &view, stops);
        light_view(r, job);
        filter(r, &culling_view);
    }
    r->stats.instances_in_view += pass->seen.count;

    pass->view = view;
    pass->culling_view = wanted->culling_camera ? &culling_view : NULL;
    pass->target = target;
    pass->mirrors = mirrors;
    pass->is_in_mirror = job->depth;
    const dio_camera *culler = wanted->culling_camera ? wanted->culling_camera : &wanted->camera;
    pass->uses_pvs = !frame->culling_off && !job->depth && culler->ortho_height <= 0;
    pass->pvs_eye = culler->position;
    pass->lights = r->lights.items;
    pass->light_count = r->lights.count;
    pass->physical =
        (dio_physical_pass){.albedos = r->albedos,
                            .exposure = exp2f(stops),
                            .smooths_bright_edges = target->image.pixels && !wanted->target.light,
                            .light = target->light,
                            .light_rect = pass->view.window};
    ready_background(r, &frame->background, target);
    draw_picture(r);
    pass->culling_view = NULL;
}

/* The faces share their shadow maps, which are fitted to an eye that looks no way in particular. */
static void draw_faces(dio_renderer *r, const view_job *job, const dio_target *whole, float stops) {
    const dio_frame *frame = r->pass.frame;
    dio_target target = dio_cube_faces_begin(&r->cube, whole);
    int side = target.image.width;
    dio_camera heading = dio_cube_face_camera(&job->wanted->camera, 0, side), eye = heading;
    eye.forward = glms_vec3_zero();
    dio_frame wrapped = *frame;
    bool owns_sky = dio_wrap_background(&wrapped.background, &heading, side, r->pool);
    dio_image underlay = frame->background.underlay;
    wrapped.background.underlay = underlay.pixels ? dio_canvas_create(side, side) : underlay;
    r->pass.frame = &wrapped;
    dio_frame_view face = *job->wanted;
    view_job face_job = root_job(&face, job->root_number);
    face_job.root_camera = &eye;
    for (int i = 0; i < DIO_CUBE_FACES; i++) {
        face.camera = dio_cube_face_camera(&job->wanted->camera, i, side);
        face.target.image.width = face.target.image.height = dio_cube_face_side(job->wanted->target.image);
        if (underlay.pixels)
            dio_wrap_picture(underlay, &heading, &face.camera, wrapped.background.underlay, r->pool);
        light_view(r, &face_job);
        draw_into(r, &face_job, &target, stops);
        if (r->pass.view.is_clipped)
            dio_fill_cut_faces(&r->cut_faces, &r->pass, face.camera.section.colour, &target);
        dio_cube_face_paste(&r->cube, i, &target, whole, r->pool);
    }
    r->pass.frame = frame;
    for (size_t i = 0; owns_sky && i < DIO_COUNT(wrapped.background.images); i++)
        dio_texture_release(wrapped.background.images[i]);
    if (underlay.pixels)
        free(wrapped.background.underlay.pixels);
}

static void draw_whole(dio_renderer *r, const view_job *job, const dio_target *target, float stops) {
    (job->wanted->target.is_panorama ? draw_faces : draw_into)(r, job, target, stops);
}

static float meter_view(dio_renderer *r, const view_job *job) {
    const dio_frame_view *wanted = job->wanted;
    dio_image image = wanted->target.image;
    float aspect = DIO_CLAMP((float)image.width / (float)image.height, 0.1f, 10);
    int height = (int)sqrtf(DIO_METERED_PIXELS / aspect), width = DIO_METERED_PIXELS / height;
    dio_pyramid_resize(&r->metered, width, height);
    dio_target small = {.image = {.width = width, .height = height},
                        .samples = 2,
                        .transparent = wanted->target.transparent,
                        .light = r->metered.floats.items};
    r->metered.wraps = wanted->target.is_panorama;
    draw_whole(r, job, &small, 0);
    return dio_meter_exposure(dio_pyramid_image(&r->metered, 0));
}

static void draw_view(dio_renderer *r, const dio_frame_view *wanted, size_t number) {
    const dio_frame *frame = r->pass.frame;
    view_job job = root_job(wanted, number);
    if (!wanted->target.is_panorama)
        light_view(r, &job);
    bool is_metered = frame->is_physical && frame->film.auto_exposure && !wanted->target.light;
    float stops = frame->film.exposure + (is_metered ? meter_view(r, &job) : 0);
    if (dio_post_is_needed(frame, wanted)) {
        dio_target unfinished = dio_post_begin(&r->post, wanted);
        draw_whole(r, &job, &unfinished, stops);
        r->pass.target = &wanted->target;
        dio_post_finish(&r->post, &r->pass, wanted, r->pool);
    } else {
        dio_target target = wanted->target;
        target.light = frame->is_physical ? target.light : NULL;
        draw_whole(r, &job, &target, stops);
        dio_shutter_add(&r->post.shutter, &target, r->pool);
    }
    if (r->pass.view.is_clipped && !wanted->target.is_panorama)
        dio_fill_cut_faces(&r->cut_faces, &r->pass, wanted->camera.section.colour, &wanted->target);
}

typedef struct enlargement {
    const dio_kernels *kernels;
    dio_image from, to;
} enlargement;

static void enlarge_job(void *context, size_t band, int worker) {
    const enlargement *e = context;
    for (int y = (int)band * BAND_ROWS; y < DIO_MIN(((int)band + 1) * BAND_ROWS, e->to.height); y++)
        e->kernels->enlarge_row(e->from, e->to, y);
}

static void draw_view_coarsely(dio_renderer *r, const dio_frame_view *wanted, size_t number) {
    dio_frame_view coarse = *wanted;
    dio_image *small = &coarse.target.image;
    small->width = (int)ceilf((float)small->width * wanted->target.resolution);
    small->height = (int)ceilf((float)small->height * wanted->target.resolution);
    small->stride = dio_row_length(small->width);
    DIO_RESERVE(r->coarse_pixels, (size_t)small->stride * small->height);
    small->pixels = r->coarse_pixels.items;
    draw_view(r, &coarse, number);
    dio_pool_run(r->pool, (size_t)(wanted->target.image.height + BAND_ROWS - 1) / BAND_ROWS, enlarge_job,
                 &(enlargement){r->pass.kernels, *small, wanted->target.image});
}

/* An underlay has the picture's own pixels. */
static bool is_coarse(const dio_frame *frame, const dio_target *target) {
    return target->resolution > 0 && target->resolution < 1 && !frame->background.underlay.pixels;
}

static void begin_frame(dio_renderer *r, const dio_frame *frame) {
    r->stats = (dio_frame_stats){0};
    r->pass.frame = frame;
    dio_instance_caches_update(&r->caches, frame);
    dio_shadows_begin_frame(&r->shadows, frame);
    if (frame->is_physical && !r->albedos)
        r->albedos = dio_albedos_create();
}

dio_frame_stats dio_renderer_draw_views(dio_renderer *r, const dio_frame *frame, const dio_frame_view *views,
                                        size_t count) {
    double start = dio_clock_seconds(), shared_before = dio_pool_shared_ms(r->pool);
    begin_frame(r, frame);
    for (size_t i = 0; i < count; i++)
        (is_coarse(frame, &views[i].target) ? draw_view_coarsely : draw_view)(r, &views[i], i);
    r->stats.serial_ms = dio_clock_lap_ms(&start) - (dio_pool_shared_ms(r->pool) - shared_before);
    return r->stats;
}

dio_frame_stats dio_renderer_draw(dio_renderer *r, const dio_frame *frame, const dio_target *target) {
    dio_frame_view view = {
        .camera = frame->camera, .culling_camera = frame->culling_camera, .target = *target};
    return dio_renderer_draw_views(r, frame, &view, 1);
}

float dio_renderer_meter(dio_renderer *r, const dio_frame *frame, const dio_target *target) {
    dio_frame_view view = {.camera = frame->camera, .target = *target};
    begin_frame(r, frame);
    view_job job = root_job(&view, 0);
    light_view(r, &job);
    return meter_view(r, &job);
}
