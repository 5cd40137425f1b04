/* What sound and a panorama add to the frames of the lamp-lit room. */
#include "base/clock.h"
#include "bench/generate.h"
#include "render/canvas/canvas.h"

enum { SAMPLES_PER_FRAME = DIO_SAMPLE_RATE / BENCH_FPS };

/* Each sound moves and fades, so that no loudness stays the same. */
static const char *make_sounds(const bench_job *job) {
    write_file(job, "other.scn", "include main.scn\nscript sounds.lua\nend\n");
    write_file(job, "sounds.lua",
               "for i = 1, %d do\n"
               "  local hum = diorama.sound(0.5, function(t) return math.sin(t * 400 * i) / 50 end, {rate = "
               "44100})\n"
               "  local source = scene:add_group({position = {i / 4 - 4, 0, -6}})\n"
               "  spawn(function() source:move_by({0, 0, 12}, 100) end)\n"
               "  spawn(tween, hum:play {loop = true, node = source}, {volume = 0.1}, 100)\n"
               "end\n",
               job->settings.count);
    return make_lamp_lit_room(job);
}

typedef struct film {
    dio_runtime *runtime;
    dio_target target;
} film;

static double play_film(const bench_job *job, void *context) {
    const film *f = context;
    dio_report report = {0};
    float stereo[2 * SAMPLES_PER_FRAME];
    bench_check(dio_runtime_seek(f->runtime, 0, BENCH_FPS, &report) &&
                    dio_runtime_draw(f->runtime, &f->target, NULL, &report),
                &report);
    double start = dio_clock_seconds();
    for (int frame = 1; frame <= job->settings.frames; frame++) {
        bench_check(dio_runtime_advance(f->runtime, (double)frame / BENCH_FPS, &report) &&
                        dio_runtime_draw(f->runtime, &f->target, NULL, &report),
                    &report);
        dio_soundtrack_mix(dio_runtime_soundtrack(f->runtime), (int64_t)(frame - 1) * SAMPLES_PER_FRAME,
                           SAMPLES_PER_FRAME, stereo);
    }
    return bench_ms_since(start) / job->settings.frames;
}

static bench_figures time_film(const bench_job *job, const char *file, bool is_panorama) {
    film f = {bench_open(job, bench_path(job, file)), bench_target(job)};
    f.target.image = dio_canvas_create(job->settings.width, job->settings.height);
    f.target.is_panorama = is_panorama;
    bench_figures figures = {.ms = bench_median(job, play_film, &f)};
    free(f.target.image.pixels);
    dio_runtime_close(f.runtime);
    return figures;
}

static bench_figures plain_film(const bench_job *job) {
    return time_film(job, "main.scn", false);
}

static bench_figures film_with_sound(const bench_job *job) {
    return time_film(job, "other.scn", false);
}

static bench_figures panoramic_film(const bench_job *job) {
    return time_film(job, "main.scn", true);
}

static const bench_contest silence = {film_with_sound, plain_film, "silence"};
static const bench_contest plain = {panoramic_film, plain_film, "a plain picture"};

/* clang-format off */
const bench_row bench_film_rows[] = {
    {"sounds", "The lamp-lit room, with 32 moving sounds mixed", make_sounds, &silence, 1 / 1.05,
     {.count = 32, .width = 1280, .height = 720, .samples = 4}},
    {"panorama", "The same room as a 2048x1024 panorama", make_lamp_lit_room, &plain, 0.5,
     {.width = 2048, .height = 1024, .samples = 4}},
    {"panorama-city", "The city, in classic lighting, likewise", make_city, &plain, 0.5,
     {.width = 2048, .height = 1024, .samples = 4}},
    {0},
};
/* clang-format on */
