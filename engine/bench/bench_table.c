/* Results as a table on the terminal. */
#include "bench/bench.h"

double bench_ratio(const bench_result *result) {
    return result->ours.ms > 0 ? result->theirs.ms / result->ours.ms : 0;
}

double bench_mean(const bench_results *results, const bench_group *group, double *target) {
    double logs = 0;
    int count = 0;
    DIO_EACH (result, *results) {
        if (result->group != group || bench_ratio(result) <= 0)
            continue;
        logs += log(bench_ratio(result));
        count++;
        *target = result->mean_target;
    }
    return count > 1 && group->mean_target > 0 ? exp(logs / count) : 0;
}

void bench_print_heading(const bench_group *group) {
    printf("\n%-20s%10s%10s%8s%8s      %8s%8s%7s  %s\n", group->name, "ms", "other ms", "ratio", "target",
           "MiB", "other", "PSNR", "against");
}

static void print_figure(int width, int decimals, double figure) {
    if (figure > 0)
        printf("%*.*f", width, decimals, figure);
    else
        printf("%*s", width, "-");
}

static void print_ratio(double ratio, double target) {
    print_figure(8, 2, ratio);
    print_figure(8, 2, target);
    printf("%-6s", ratio > 0 && ratio < target ? " short" : "");
}

void bench_print_result(const bench_result *result) {
    printf("  %-18s", result->row->name);
    if (result->missing) {
        printf("skipped: needs %s\n", result->missing);
        return;
    }
    print_figure(10, 3, result->ours.ms);
    print_figure(10, 3, result->theirs.ms);
    print_ratio(bench_ratio(result), result->target);
    print_figure(8, 0, result->ours.mib);
    print_figure(8, 0, result->theirs.mib);
    print_figure(7, 1, result->psnr);
    printf("  %s", result->row->contest->against);
    if (result->theirs.note[0])
        printf(" (%s)", result->theirs.note);
    printf("%s%s%s\n", result->ours.note[0] ? "; ours " : "", result->ours.note,
           result->failed ? "; FAILED" : "");
}

void bench_print_mean(const bench_results *results, const bench_group *group) {
    double target = 0, mean = bench_mean(results, group, &target);
    if (mean <= 0)
        return;
    printf("  %-38s", "geometric mean");
    print_ratio(mean, target);
    putchar('\n');
}
