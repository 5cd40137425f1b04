/* What every side needs: opening its scene, and reading the clock and the memory in use. */
#include "base/clock.h"
#include "bench/bench.h"
#include "scene/instances/packet.h"

#include <err.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void bench_check(bool ok, const dio_report *report) {
    if (ok)
        return;
    dio_report_print(report, stderr);
    exit(1);
}

const char *bench_text(const char *format, ...) {
    static DIO_ARRAY(char *) kept;
    va_list arguments;
    va_start(arguments, format);
    DIO_PUSH(kept, dio_vformat(format, arguments));
    va_end(arguments);
    return DIO_LAST(kept);
}

const char *bench_path(const bench_job *job, const char *name) {
    return bench_text("%s/%s", job->folder, name);
}

const char *bench_subject_path(const bench_job *job) {
    const char *subject = job->settings.subject, *corpus = getenv("DIORAMA_CORPUS");
    return corpus && strchr(subject, '/') ? bench_text("%s/%s", corpus, subject) : bench_path(job, subject);
}

const char *bench_program(const char *name) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        err(1, "/proc/self/exe");
    const char *path = bench_text("%s/%s", dirname(self), name);
    free(self);
    return path;
}

dio_runtime *bench_open(const bench_job *job, const char *file) {
    const bench_settings *settings = &job->settings;
    static const char *paks[3];
    static dio_runtime_options options;
    options = (dio_runtime_options){.file = file,
                                    .mounts = paks,
                                    .width = settings->width,
                                    .height = settings->height,
                                    .threads = settings->threads,
                                    .simd = settings->simd};
    static const char *const pak_names[] = {"pak0", "pak1-maps", "pak4-textures"};
    for (size_t i = 0; settings->map && i < DIO_COUNT(paks); i++)
        paks[options.mount_count++] = bench_text("%s/%s.pk3", getenv("DIORAMA_MAPS"), pak_names[i]);
    dio_report report = {0};
    dio_runtime *runtime = dio_runtime_open(&options, &report);
    bench_check(runtime && dio_runtime_advance(runtime, 0, &report), &report);
    dio_report_clear(&report);
    return runtime;
}

const struct dio_model *bench_level(dio_runtime *runtime) {
    dio_scene *scene = dio_runtime_scene(runtime);
    return dio_node_model(scene, dio_scene_find(scene, DIO_NO_NODE, "level"));
}

dio_frame bench_packet(dio_runtime *runtime) {
    return dio_scene_begin_frame(dio_runtime_scene(runtime), NULL, NULL, dio_runtime_pool(runtime));
}

dio_target bench_target(const bench_job *job) {
    return (dio_target){.image = job->picture, .samples = job->settings.samples};
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(const bench_job *job, bench_timer *run, void *context) {
    double times[BENCH_MAX_RUNS];
    int runs = job->settings.runs;
    for (int i = 0; i < runs; i++)
        times[i] = run(job, context);
    qsort(times, (size_t)runs, sizeof *times, compare_times);
    return (times[(runs - 1) / 2] + times[runs / 2]) / 2;
}

double bench_ms_since(double seconds) {
    return (dio_clock_seconds() - seconds) * 1000;
}

double bench_memory(const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        err(1, "/proc/self/status");
    double kib = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, field, strlen(field)) == 0)
            kib = strtod(line + strlen(field) + 1, NULL);
    fclose(status);
    return kib / 1024;
}

pid_t bench_spawn(const char *folder, const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, bench_text("%s/messages.txt", folder),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    pid_t child;
    int status = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    if (status)
        errx(1, "%s: %s", arguments[0], strerror(status));
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

double bench_command(const char *folder, const char *const *arguments) {
    double start = dio_clock_seconds();
    int status;
    if (waitpid(bench_spawn(folder, arguments), &status, 0) < 0 || status)
        errx(1, "%s failed: see %s/messages.txt", arguments[0], folder);
    return bench_ms_since(start);
}
