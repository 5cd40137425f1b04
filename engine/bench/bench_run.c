/* One row: generate its scene, measure each side in a process of its own, and compare the pictures. */
#include "bench/bench.h"

#include <err.h>
#include <errno.h>
#include <malloc.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* In dB. Pictures that are less alike than this do not show the same work. */
enum { LEAST_PSNR = 38 };

static void *allocate_shared(size_t bytes) {
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        err(1, "sharing %zu bytes", bytes);
    return block;
}

/* llvmpipe's calling thread works beside its helpers, so equal threads must mean equal cores. */
static void keep_to_cores(int count) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && count-- <= 0)
            CPU_CLR(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

bool bench_apart(bench_side *side, const bench_job *job, bench_figures *figures) {
    bench_figures *shared = allocate_shared(sizeof *shared);
    fflush(NULL);
    malloc_trim(0); /* or what was freed here would count as the side's */
    pid_t child = fork();
    if (child == 0) {
        keep_to_cores(job->settings.threads);
        *shared = side(job);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(1, "starting a process");
    if (WIFSIGNALED(status))
        warnx("%s", strsignal(WTERMSIG(status)));
    *figures = *shared;
    munmap(shared, sizeof *shared);
    return status == 0;
}

static bench_settings settings_for(const bench_row *row, bench_settings given) {
    bench_settings own = row->settings;
    own.seed += given.seed;
    own.width = own.width ? own.width : given.width;
    own.height = own.height ? own.height : given.height;
    own.samples = own.samples ? own.samples : given.samples;
    own.threads = own.threads ? own.threads : given.threads;
    own.simd = own.simd ? own.simd : given.simd;
    own.frames = given.frames;
    own.runs = DIO_MAX(own.runs, given.runs);
    own.other_mesa = given.other_mesa;
    return own;
}

static double psnr_between(dio_image a, dio_image b) {
    double squares = 0;
    for (int y = 0; y < a.height; y++) {
        const uint8_t *left = (const uint8_t *)(a.pixels + (size_t)y * a.stride);
        const uint8_t *right = (const uint8_t *)(b.pixels + (size_t)y * b.stride);
        for (int i = 0; i < 4 * a.width; i++) /* both are opaque, so alpha adds nothing */
            squares += (left[i] - right[i]) * (left[i] - right[i]);
    }
    return 10 * log10(255.0 * 255 * 3 * a.width * a.height / squares);
}

static void save_picture(dio_image picture, const char *row, const char *side) {
    bench_save_picture(picture, bench_program(bench_text("bench/pictures/%s-%s.png", row, side)), NULL);
}

static const char *make_folder(const char *name) {
    const char *path = bench_program(name);
    if (mkdir(path, 0777) && errno != EEXIST)
        err(1, "%s", path);
    return path;
}

bool bench_apart_on_other_mesa(bench_side *side, const bench_job *job, bench_figures *figures) {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", job->settings.other_mesa, 1);
    bool ok = bench_apart(side, job, figures);
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    return ok;
}

static bool measure_theirs(const bench_contest *contest, const bench_job *job, bench_figures *figures) {
    if (!bench_apart(contest->theirs, job, figures))
        return false;
    if (!job->settings.other_mesa || strcmp(contest->against, "llvmpipe") != 0)
        return true;
    bench_figures other;
    if (!bench_apart_on_other_mesa(contest->theirs, job, &other))
        return false;
    if (other.ms < figures->ms)
        *figures = other;
    return true;
}

static void measure(bench_result *result, bench_job job, bool with_theirs) {
    const bench_row *row = result->row;
    dio_image ours = {NULL, job.settings.width, job.settings.height, (job.settings.width + 15) & -16};
    dio_image theirs = ours;
    size_t pixels = (size_t)ours.stride * ours.height;
    ours.pixels = allocate_shared(2 * pixels * sizeof(dio_pixel));
    theirs.pixels = ours.pixels + pixels;

    job.picture = ours;
    result->failed = !bench_apart(row->contest->ours, &job, &result->ours);
    job.picture = theirs;
    result->failed |= with_theirs && !measure_theirs(row->contest, &job, &result->theirs);

    if (result->ours.drew)
        save_picture(ours, row->name, "diorama");
    if (result->theirs.drew)
        save_picture(theirs, row->name, row->contest->against);
    if (result->ours.drew && result->theirs.drew) {
        result->psnr = psnr_between(ours, theirs);
        result->failed |= result->psnr < (row->settings.least_psnr ? row->settings.least_psnr : LEAST_PSNR);
    }
    munmap(ours.pixels, 2 * pixels * sizeof(dio_pixel));
}

bench_result bench_run(const bench_group *group, const bench_row *row, bench_settings settings,
                       bool with_theirs) {
    make_folder("bench");
    make_folder("bench/pictures");
    bench_job job = {settings_for(row, settings), make_folder(bench_text("bench/%s", row->name)), {0}};

    if (group->is_brief)
        job.settings.frames = (job.settings.frames + 2) / 3;
    double share = group->needs_avx512 && job.settings.simd != DIO_SIMD_AVX512 ? 0.5 : 1;
    bench_result result = {
        .group = group, .row = row, .target = row->target * share, .mean_target = group->mean_target * share};
    result.missing = dio_simd_is_supported(job.settings.simd) ? row->make(&job) : "that instruction set";
    if (!result.missing)
        measure(&result, job, with_theirs);
    return result;
}
