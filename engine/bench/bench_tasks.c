/* The sides that time anything but drawing: scripts, loading, encoding and ray casts. */
#include "asset/material/layers.h"
#include "asset/model.h"
#include "base/clock.h"
#include "bench/bench.h"
#include "bench/generate.h"
#include "formats/formats.h"
#include "image/image.h"
#include "physics/collision.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <err.h>
#include <stb/stb_image_write.h>

static bench_figures median_of(const bench_job *job, bench_timer *run, void *context) {
    return (bench_figures){.ms = bench_median(job, run, context)};
}

static void draw(const bench_job *job, dio_runtime *runtime) {
    dio_report report = {0};
    dio_target target = bench_target(job);
    bench_check(dio_runtime_draw(runtime, &target, NULL, &report), &report);
}

/* Scripts and bodies */

/* Asking for the layout makes the scene work through what has moved. */
static double time_steps(const bench_job *job, void *file) {
    dio_runtime *runtime = bench_open(job, bench_path(job, file));
    dio_report report = {0};
    dio_scene_layout(dio_runtime_scene(runtime));
    double start = dio_clock_seconds();
    for (int frame = 1; frame <= job->settings.frames; frame++) {
        bench_check(dio_runtime_advance(runtime, (double)frame / BENCH_FPS, &report), &report);
        dio_scene_layout(dio_runtime_scene(runtime));
    }
    double ms = bench_ms_since(start);
    dio_runtime_close(runtime);
    return ms / job->settings.frames;
}

bench_figures bench_step(const bench_job *job) {
    return median_of(job, time_steps, "main.scn");
}

bench_figures bench_step_other(const bench_job *job) {
    return median_of(job, time_steps, "other.scn");
}

bench_figures bench_real_time(const bench_job *job) {
    return (bench_figures){.ms = 1000.0 / BENCH_FPS};
}

/* Loading */

static double time_load(const bench_job *job, void *file) {
    double start = dio_clock_seconds();
    dio_runtime *runtime = bench_open(job, file);
    bench_packet(runtime);
    double ms = bench_ms_since(start);
    dio_scene_end_frame(dio_runtime_scene(runtime));
    dio_runtime_close(runtime);
    return ms;
}

/* assimp leaves images to its caller. */
static dio_texture *blank_texture(void *cache, const dio_file *file, bool is_raw, dio_report *report) {
    return dio_texture_create((dio_image){DIO_NEW(dio_pixel, 1), 1, 1, 1}, file->name);
}

static double time_read(const bench_job *job, void *path) {
    dio_report report = {0};
    dio_load load = {dio_files_create(), &report, .cached_texture = blank_texture};
    double start = dio_clock_seconds();
    const dio_file *file = dio_files_open(load.files, path, NULL, &report);
    dio_model *model = file ? dio_model_load(&load, file) : NULL;
    double ms = bench_ms_since(start);
    bench_check(model, &report);
    dio_model_release(model);
    dio_files_destroy(load.files);
    dio_report_clear(&report);
    return ms;
}

static double time_import(const bench_job *job, void *file) {
    double start = dio_clock_seconds();
    const struct aiScene *scene = aiImportFile(file, aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
    double ms = bench_ms_since(start);
    if (!scene)
        errx(1, "assimp: %s", aiGetErrorString());
    aiReleaseImport(scene);
    return ms;
}

typedef struct load {
    bench_timer *run;
    const char *file;
    double mib;
} load;

/* Only the first load's peak counts: later ones find the heap in pieces. */
static double time_and_weigh(const bench_job *job, void *context) {
    load *repeated = context;
    double ms = repeated->run(job, (void *)repeated->file);
    if (repeated->mib == 0)
        repeated->mib = bench_memory("VmHWM");
    return ms;
}

static bench_figures loading(const bench_job *job, bench_timer *run, const char *file) {
    load repeated = {run, file, 0};
    double ms = bench_median(job, time_and_weigh, &repeated);
    return (bench_figures){.ms = ms, .mib = repeated.mib};
}

bench_figures bench_load(const bench_job *job) {
    return loading(job, time_load, bench_subject_path(job));
}

bench_figures bench_read(const bench_job *job) {
    return loading(job, time_read, bench_subject_path(job));
}

bench_figures bench_load_folder(const bench_job *job) {
    return loading(job, time_load, job->folder);
}

bench_figures bench_import(const bench_job *job) {
    return loading(job, time_import, bench_subject_path(job));
}

bench_figures bench_import_obj(const bench_job *job) {
    return loading(job, time_import, bench_path(job, "knot.obj"));
}

typedef struct map_files {
    dio_files *files;
    dio_file_list images;
} map_files;

static void list_image(map_files *map, const dio_texture *texture) {
    const dio_file *file = texture && texture->name ? dio_files_find(map->files, NULL, texture->name) : NULL;
    DIO_EACH (known, map->images)
        if (*known == file)
            return;
    if (file)
        DIO_PUSH(map->images, file);
}

static double time_decoding(const bench_job *job, void *context) {
    map_files *map = context;
    dio_report report = {0};
    double start = dio_clock_seconds();
    DIO_EACH (file, map->images) {
        dio_image image;
        bench_check(dio_image_read(map->files, *file, &image, &report), &report);
        free(image.pixels);
    }
    return bench_ms_since(start);
}

/* What no loader can avoid: inflating and decoding, here on one thread, each image that the map shows. */
bench_figures bench_decode_map_images(const bench_job *job) {
    dio_runtime *runtime = bench_open(job, job->folder);
    map_files map = {.files = dio_runtime_files(runtime)};
    DIO_EACH (surface, bench_level(runtime)->parts.items[0].mesh->surfaces) {
        list_image(&map, surface->image);
        for (int i = 0; surface->layers && i < surface->layers->image_count; i++)
            list_image(&map, surface->layers->images[i]);
    }
    bench_figures figures = median_of(job, time_decoding, &map);
    DIO_FREE(map.images);
    return figures;
}

static double time_first_frame(const bench_job *job, void *unused) {
    double start = dio_clock_seconds();
    dio_runtime *runtime = bench_open(job, job->folder);
    draw(job, runtime);
    double ms = bench_ms_since(start);
    dio_runtime_close(runtime);
    return ms;
}

bench_figures bench_first_frame(const bench_job *job) {
    return median_of(job, time_first_frame, NULL);
}

/* Rewrites the scene's first line, which gives the background. The blank line makes the size differ, for
 * edits within one tick of the file system's clock. */
static double time_reload(const bench_job *job, void *runtime) {
    static int edits;
    FILE *scene = fopen(bench_path(job, "main.scn"), "r+");
    if (!scene)
        err(1, "main.scn");
    fprintf(scene, "backcolour 0.%d", 2 + edits++ % 2);
    fseek(scene, 0, SEEK_END);
    fputc('\n', scene);
    close_file(scene);

    dio_report report = {0};
    double start = dio_clock_seconds();
    if (!dio_runtime_files_changed(runtime))
        errx(1, "the edit went unnoticed");
    bench_check(dio_runtime_reload(runtime, BENCH_FPS, &report), &report);
    draw(job, runtime);
    return bench_ms_since(start);
}

bench_figures bench_reload(const bench_job *job) {
    dio_runtime *runtime = bench_open(job, job->folder);
    draw(job, runtime);
    return median_of(job, time_reload, runtime);
}

/* PNG, on one thread */

static double time_png(const bench_job *job, void *size) {
    double start = dio_clock_seconds();
    dio_bytes png = dio_image_encode_png(job->picture, false, NULL);
    *(size_t *)size = png.size;
    free(png.data);
    return bench_ms_since(start);
}

static void count_bytes(void *total, void *data, int size) {
    *(size_t *)total += (size_t)size;
}

static double time_stb(const bench_job *job, void *size) {
    dio_image image = job->picture;
    uint8_t *rgb = DIO_NEW(uint8_t, (size_t)3 * image.width * image.height), *next = rgb;
    for (int y = 0; y < image.height; y++)
        for (int i = 0; i < 3 * image.width; i++)
            *next++ = (uint8_t)(image.pixels[y * image.stride + i / 3] >> (16 - i % 3 * 8));
    *(size_t *)size = 0;
    double start = dio_clock_seconds();
    stbi_write_png_to_func(count_bytes, size, image.width, image.height, 3, rgb, 0);
    free(rgb);
    return bench_ms_since(start);
}

static bench_figures encoding(const bench_job *job, bench_timer *run) {
    draw(job, bench_open(job, job->folder));
    size_t size = 0;
    bench_figures figures = median_of(job, run, &size);
    snprintf(figures.note, sizeof figures.note, "%zu KiB", size / 1024);
    return figures;
}

bench_figures bench_encode(const bench_job *job) {
    return encoding(job, time_png);
}

bench_figures bench_encode_with_stb(const bench_job *job) {
    return encoding(job, time_stb);
}

/* Ray casts */

enum { RAYS = 100000 };

static double time_rays(const bench_job *job, void *obstacles) {
    dice random = dice_for(job);
    int hits = 0;
    double start = dio_clock_seconds();
    for (int i = 0; i < RAYS; i++) {
        vec3s from = glms_vec3_scale_as(roll_vec3(&random, -1, 1), 8), to = roll_vec3(&random, -2, 2);
        dio_hit hit;
        hits += dio_collide_ray(obstacles, dio_widen(from), glms_vec3_normalize(glms_vec3_sub(to, from)),
                                INFINITY, &hit);
    }
    if (hits < RAYS / 4)
        errx(1, "only %d rays hit the knot", hits);
    return bench_ms_since(start);
}

bench_figures bench_cast_rays(const bench_job *job) {
    dio_obstacles obstacles = dio_obstacles_of(dio_runtime_scene(bench_open(job, job->folder)));
    dio_hit hit;
    dio_collide_ray(&obstacles, dio_widen(dio_vec3(0, 0, 0)), dio_vec3(1, 0, 0), INFINITY,
                    &hit); /* builds the tree */
    bench_figures figures = median_of(job, time_rays, &obstacles);
    snprintf(figures.note, sizeof figures.note, "%.2f million a second", RAYS / figures.ms / 1000);
    return figures;
}

typedef vec3s triangle[3];

static int compare_first_numbers(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double time_searches(const bench_job *job, void *triangles) {
    dice random = dice_for(job);
    size_t count = (size_t)job->settings.count;
    double start = dio_clock_seconds();
    for (int i = 0; i < RAYS; i++) {
        float key = floorf(roll(&random, 0, (float)count - 1));
        if (!bsearch(&key, triangles, count, sizeof(triangle), compare_first_numbers))
            errx(1, "triangle %g is missing", key);
    }
    return bench_ms_since(start);
}

/* The least that a ray could cost: one straight walk down a tree to the right triangle. */
bench_figures bench_search_triangles(const bench_job *job) {
    triangle *triangles = DIO_NEW(triangle, job->settings.count);
    for (int i = 0; i < job->settings.count; i++)
        triangles[i][0].x = (float)i;
    bench_figures figures = median_of(job, time_searches, triangles);
    free(triangles);
    return figures;
}
