/* diorama-bench: the command line. */
#include "bench/bench.h"

#include <err.h>
#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>

static const char usage[] =
    "Usage: ./dev bench [NAME...] [OPTION...]\n"
    "Runs the rows and groups named, which may have wildcards, or else all of them.\n"
    "Scenes stay in build/bench/NAME, and each side's last frame in build/bench/pictures.\n\n"
    "  --list          name every group and row\n"
    "  --seed N        of the generated scenes (1)\n"
    "  --size WxH      (1920x1080)\n"
    "  --aa N          samples a pixel: 1 or 4 (1)\n"
    "  --threads N     for both sides (one a core)\n"
    "  --simd SET      auto, avx512, avx2 or base, for the engine\n"
    "  --frames N      in a run (30)\n"
    "  --runs N        to take the median of (3)\n"
    "  --alone         time the engine only\n"
    "  --mesa FILE     also time the Mesa that this EGL vendor file names, and take the faster\n"
    "  --write         put the results in docs/performance.md\n"
    "  --render FILE   only draw FILE with llvmpipe, to llvmpipe.png\n";

const char *const bench_simd_names[] = {"auto", "avx512", "avx2", "base"};

typedef struct request {
    bench_settings settings;
    bool alone, list, write;
    const char *render;
    char **names;
    int name_count;
} request;

static int number(const char *text, char stop, long most) {
    char *end;
    long value = strtol(text, &end, 10);
    if (*end != stop || value < 1 || value > most)
        errx(2, "'%s' is not what that option takes; see --help", optarg);
    return (int)value;
}

static dio_simd simd_named(const char *name) {
    for (size_t i = 0; i < DIO_COUNT(bench_simd_names); i++)
        if (strcmp(name, bench_simd_names[i]) == 0 && dio_simd_is_supported((dio_simd)i))
            return (dio_simd)i;
    errx(2, "this processor has no instruction set called '%s'", name);
}

static void read_option(request *wanted, int option) {
    bench_settings *settings = &wanted->settings;
    switch (option) {
    case 'l':
        wanted->list = true;
        break;
    case 'w':
        wanted->write = true;
        break;
    case 'n':
        wanted->render = optarg;
        break;
    case 'm':
        settings->other_mesa = optarg;
        break;
    case 'o':
        wanted->alone = true;
        break;
    case 'e':
        settings->seed = (unsigned)number(optarg, 0, INT_MAX);
        break;
    case 'a':
        settings->samples = number(optarg, 0, DIO_MAX_SAMPLES);
        break;
    case 't':
        settings->threads = number(optarg, 0, DIO_MAX_WORKERS);
        break;
    case 'f':
        settings->frames = number(optarg, 0, 100000);
        break;
    case 'r':
        settings->runs = number(optarg, 0, BENCH_MAX_RUNS);
        break;
    case 'i':
        settings->simd = simd_named(optarg);
        break;
    case 's':
        settings->width = number(optarg, 'x', DIO_MAX_PICTURE_SIDE);
        settings->height = number(strchr(optarg, 'x') + 1, 0, DIO_MAX_PICTURE_SIDE);
        break;
    default:
        fputs(usage, option == 'h' ? stdout : stderr);
        exit(option == 'h' ? 0 : 2);
    }
}

static request read_request(int count, char **arguments) {
    static const struct option options[] = {{"list", 0, NULL, 'l'},   {"alone", 0, NULL, 'o'},
                                            {"seed", 1, NULL, 'e'},   {"size", 1, NULL, 's'},
                                            {"aa", 1, NULL, 'a'},     {"threads", 1, NULL, 't'},
                                            {"frames", 1, NULL, 'f'}, {"runs", 1, NULL, 'r'},
                                            {"simd", 1, NULL, 'i'},   {"mesa", 1, NULL, 'm'},
                                            {"write", 0, NULL, 'w'},  {"render", 1, NULL, 'n'},
                                            {"help", 0, NULL, 'h'},   {0}};
    request wanted = {
        .settings = {.seed = 1, .width = 1920, .height = 1080, .samples = 1, .frames = 30, .runs = 3}};
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;)
        read_option(&wanted, option);
    wanted.names = arguments + optind;
    wanted.name_count = count - optind;

    dio_pool *pool = dio_pool_create(wanted.settings.threads);
    wanted.settings.threads = dio_pool_workers(pool);
    dio_pool_destroy(pool);
    if (wanted.settings.simd == DIO_SIMD_AUTO)
        wanted.settings.simd = dio_simd_best();
    return wanted;
}

static bool names_row(const char *pattern, const bench_group *group, const bench_row *row) {
    return fnmatch(pattern, group->name, 0) == 0 || fnmatch(pattern, row->name, 0) == 0;
}

static void check_name(const char *pattern) {
    for (const bench_group *group = bench_groups; group->name; group++)
        for (const bench_row *row = group->rows; row->name; row++)
            if (names_row(pattern, group, row))
                return;
    errx(2, "no row or group is called '%s'; see --list", pattern);
}

static bool is_wanted(const request *wanted, const bench_group *group, const bench_row *row) {
    for (int i = 0; i < wanted->name_count; i++)
        if (names_row(wanted->names[i], group, row))
            return true;
    return wanted->name_count == 0;
}

static bool run_group(const request *wanted, const bench_group *group, bench_results *results) {
    size_t first = results->count;
    bool ok = true;
    for (const bench_row *row = group->rows; row->name; row++) {
        if (!is_wanted(wanted, group, row))
            continue;
        if (wanted->list) {
            printf("%-12s%-20s%s\n", group->name, row->name, row->what);
            continue;
        }
        if (results->count == first)
            bench_print_heading(group);
        DIO_PUSH(*results, bench_run(group, row, wanted->settings, !wanted->alone));
        bench_print_result(&DIO_LAST(*results));
        ok &= !DIO_LAST(*results).failed;
    }
    bench_print_mean(results, group);
    return ok;
}

static char *describe_run(const request *wanted) {
    const bench_settings *settings = &wanted->settings;
    bench_job job = {.settings = *settings};
    bench_figures mesa = {0}, other = {0};
    if (!wanted->alone && !bench_apart(bench_name_llvmpipe, &job, &mesa))
        errx(1, "without llvmpipe, only --alone can run");
    if (settings->other_mesa && !bench_apart_on_other_mesa(bench_name_llvmpipe, &job, &other))
        errx(1, "%s names no Mesa that works", settings->other_mesa);
    return dio_format("%dx%d, %d threads, %s, seed %u, median of %d runs of %d frames.\n%s%s%s",
                      settings->width, settings->height, settings->threads, bench_simd_names[settings->simd],
                      settings->seed, settings->runs, settings->frames, mesa.note,
                      other.note[0] ? " or " : "", other.note);
}

int main(int count, char **arguments) {
    request wanted = read_request(count, arguments);
    if (wanted.render) {
        bench_be_llvmpipe_program(wanted.settings, wanted.render);
        return 0;
    }
    for (int i = 0; i < wanted.name_count; i++)
        check_name(wanted.names[i]);
    char *conditions = wanted.list ? NULL : describe_run(&wanted);
    if (conditions)
        puts(conditions);

    bench_results results = {0};
    bool ok = true;
    for (const bench_group *group = bench_groups; group->name; group++)
        ok &= run_group(&wanted, group, &results);
    if (wanted.write)
        bench_write_page(&results, conditions);
    DIO_FREE(results);
    free(conditions);
    return ok ? 0 : 1;
}
