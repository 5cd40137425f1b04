/* Whole films of real scenes, beside the first release and beside ffmpeg. */
#include "bench/generate.h"

#include <sys/wait.h>
#include <unistd.h>

#define RELEASE "dbda4b8"

static const double showcase_seconds = 41.4, house_seconds = 25, sponza_seconds = 6;

static bool succeeds(const char *folder, const char *script) {
    int status;
    const char *arguments[] = {"sh", "-c", script, "sh", bench_program(".."), NULL};
    return waitpid(bench_spawn(folder, arguments), &status, 0) > 0 && status == 0;
}

static const char *in_release(const char *path) {
    return bench_program(bench_text("bench/release/%s", path));
}

static const char *make_release(const bench_job *job) {
    if (access(in_release("build/diorama"), X_OK) == 0)
        return NULL;
    if (!succeeds(job->folder, "git -C \"$1\" archive " RELEASE " >release.tar"))
        return "git, and a clone whose history has commit " RELEASE;
    bench_command(job->folder, (const char *[]){"sh", "-c",
                                                "mkdir -p ../release && tar xf release.tar -C ../release && "
                                                "../release/dev build",
                                                NULL});
    return NULL;
}

static const char *make_house_and_release(const bench_job *job) {
    make_house_template(job);
    return make_release(job);
}

static const char *make_sponza(const bench_job *job) {
    const char *missing = need_corpus(job),
               *rest =
                   "shadow 1\ncamera -9 1.7 0  1 0.1 0  0 1 0  60\nobject sponza.glb\nscript main.lua\nend\n";
    if (missing)
        return missing;
    bench_command(job->folder, (const char *[]){"cp", "-f", bench_subject_path(job), "sponza.glb", NULL});
    write_file(job, "main.lua", "scene.camera:move_by({15, 0, 0}, %g)\n", sponza_seconds);
    write_file(job, "classic.scn", "light distant 0.3 -1 0.2  1 1 1\n%s", rest);
    write_file(job, "main.scn", "lighting physical\nenvironment sky\nlight distant 0.3 -1 0.2  4 4 4\n%s",
               rest);
    return make_release(job);
}

/* The time of `diorama bench` or `render`, at as many frames to a second as a run has. The words end it. */
static double time_frames(const bench_job *job, const char *program, int frames, const char *const *words) {
    const bench_settings *settings = &job->settings;
    /* clang-format off */
    const char *options[] = {
        "--fps", bench_text("%d", settings->frames), "--frames", bench_text("%d", frames),
        "--size", bench_text("%dx%d", settings->width, settings->height), "--aa", bench_text("%d", settings->samples),
        "--threads", bench_text("%d", settings->threads), "--simd", bench_simd_names[settings->simd], NULL};
    /* clang-format on */
    DIO_ARRAY(const char *) arguments = {0};
    DIO_PUSH(arguments, program);
    while (*words)
        DIO_PUSH(arguments, *words++);
    for (size_t i = 0; i < DIO_COUNT(options); i++)
        DIO_PUSH(arguments, options[i]);
    double ms = bench_command(job->folder, arguments.items);
    DIO_FREE(arguments);
    return ms;
}

/* A frame's share of the film, without loading, and with the light solved already. */
static bench_figures film(const bench_job *job, const char *program, double seconds,
                          const char *const *words) {
    int frames = (int)(seconds * job->settings.frames);
    setenv("DIORAMA_CACHE", bench_program("bench/solved"), 1);
    bench_job sparse = *job;
    sparse.settings.frames = 1;
    sparse.settings.width = sparse.settings.height = 64;
    time_frames(&sparse, program, (int)seconds, words);
    double first_ms = time_frames(job, program, 1, words);
    return (bench_figures){.ms = (time_frames(job, program, frames, words) - first_ms) / (frames - 1)};
}

static bench_figures old_showcase_with(const bench_job *job, const char *program) {
    return film(job, program, showcase_seconds,
                (const char *[]){"bench", in_release("scenes/showcase.scn"), NULL});
}

static bench_figures old_showcase(const bench_job *job) {
    return old_showcase_with(job, bench_program("diorama"));
}

static bench_figures old_showcase_as_released(const bench_job *job) {
    return old_showcase_with(job, in_release("build/diorama"));
}

static bench_figures house(const bench_job *job) {
    return film(job, bench_program("diorama"), house_seconds,
                (const char *[]){"bench", ".", "--set", job->settings.line, NULL});
}

static bench_figures house_as_video(const bench_job *job) {
    return film(job, bench_program("diorama"), house_seconds,
                (const char *[]){"render", ".", "--set", job->settings.line, "-o", "../house.mp4", NULL});
}

/* ffmpeg encodes that video again with the same settings, and its time to decode is taken off. */
static bench_figures drawing_or_encoding(const bench_job *job) {
    double decoding_ms = bench_command(
        job->folder, (const char *[]){"ffmpeg", "-nostdin", "-i", "../house.mp4", "-f", "null", "-", NULL});
    double both_ms = bench_command(job->folder, (const char *[]){"ffmpeg", "-nostdin", "-i", "../house.mp4",
                                                                 "-c:v", "libx264", "-preset", "fast", "-crf",
                                                                 "18", "-f", "null", "-", NULL});
    double encoding_ms = (both_ms - decoding_ms) / (house_seconds * job->settings.frames);
    bench_figures figures = house(job);
    snprintf(figures.note, sizeof figures.note, "drawing %.0f ms, ffmpeg %.0f ms", figures.ms, encoding_ms);
    figures.ms = DIO_MAX(figures.ms, encoding_ms);
    return figures;
}

static bench_figures sponza(const bench_job *job) {
    return film(job, bench_program("diorama"), sponza_seconds, (const char *[]){"bench", "main.scn", NULL});
}

static bench_figures classic_sponza_as_released(const bench_job *job) {
    return film(job, in_release("build/diorama"), sponza_seconds,
                (const char *[]){"bench", "classic.scn", NULL});
}

static const bench_contest showcases = {old_showcase, old_showcase_as_released, "version 1.0.0"};
static const bench_contest houses = {house, old_showcase_as_released, "1.0.0's showcase"};
static const bench_contest sponzas = {sponza, classic_sponza_as_released, "1.0.0, classic"};
static const bench_contest videos = {house_as_video, drawing_or_encoding, "the slower half"};

#define FILM .width = 1280, .height = 720, .samples = 4
#define AVX2 .simd = DIO_SIMD_AVX2

/* clang-format off */
const bench_row bench_release_rows[] = {
    {"house-day", "The tour of the house template, in which a door opens", make_house_and_release, &houses, 1, {FILM, .line = "evening=0"}},
    {"house-day-avx2", "The same with AVX2", make_house_and_release, &houses, 1, {FILM, AVX2, .line = "evening=0"}},
    {"house-lamps", "The same by lamplight", make_house_and_release, &houses, 1, {FILM, .line = "evening=1"}},
    {"house-mp4", "`render` of the day's tour to MP4", make_house_template, &videos, 0.8, {FILM, .line = "evening=0"}},
    {"sponza-lit", "Through Sponza, with bounced light", make_sponza, &sponzas, 1 / 1.3, {FILM, .subject = "gltf/sponza.glb"}},
    {"showcase", "The tour of 1.0.0's showcase, in classic lighting", make_release, &showcases, 2, {FILM}},
    {"showcase-avx2", "The same with AVX2", make_release, &showcases, 2, {FILM, AVX2}},
    {0},
};
/* clang-format on */
