/* Results as the tables and the chart of docs/performance.md.
 *
 * The page marks each place to fill with a line `<!-- NAME -->`, naming a group or `conditions`,
 * and closes it with `<!-- end -->`. A group that was not run whole keeps the table that it has. */
#include "bench/bench.h"
#include "files/output.h"

#include <err.h>
#include <string.h>

static void write_figure(FILE *page, double figure, const char *unit) {
    int decimals = figure < 10 ? 2 : figure < 100 ? 1 : 0;
    if (figure > 0)
        fprintf(page, "%.*f%s", decimals, figure, unit);
}

static void write_ratio(FILE *page, double ratio, double target) {
    fputs(" | **", page);
    write_figure(page, ratio, "** | ");
    if (target > 0)
        fprintf(page, target < 1000 ? "%.3g%s" : "%.0f%s", target, ratio < target ? " (short)" : "");
    fputs(" | ", page);
}

static void write_result(FILE *page, const bench_result *result) {
    const bench_figures *ours = &result->ours, *theirs = &result->theirs;
    fprintf(page, "| `%s` | %s | ", result->row->name, result->row->what);
    write_figure(page, ours->ms, " ms");
    fprintf(page, " | %s: ", result->row->contest->against);
    write_figure(page, theirs->ms, " ms");
    write_ratio(page, bench_ratio(result), result->target);
    const char *comma = "";
    if (ours->mib > 0 && theirs->mib > 0) {
        fprintf(page, "%.0f / %.0f MiB", ours->mib, theirs->mib);
        comma = ", ";
    }
    if (result->psnr > 0)
        fprintf(page, "%s%.0f dB", comma, result->psnr);
    else if (ours->note[0])
        fprintf(page, "%s%s%s%s", comma, ours->note, theirs->note[0] ? " / " : "", theirs->note);
    fputs(" |\n", page);
}

static bool was_run_whole(const bench_results *results, const bench_group *group) {
    const bench_row *row = group->rows;
    DIO_EACH (result, *results)
        row += result->row == row && !result->failed && bench_ratio(result) > 0;
    return !row->name;
}

static void write_table(FILE *page, const bench_results *results, const bench_group *group) {
    if (group == bench_groups)
        fputs("![The five scenes, as multiples of llvmpipe's speed](performance.svg)\n\n", page);
    fputs("| Row | Job | Diorama | Against | Ratio | Target | Also |\n|---|---|--:|--:|--:|--:|---|\n", page);
    DIO_EACH (result, *results)
        if (result->group == group)
            write_result(page, result);
    double target = 0, mean = bench_mean(results, group, &target);
    if (mean > 0) {
        fputs("| | Geometric mean | |", page);
        write_ratio(page, mean, target);
        fputs("|\n", page);
    }
}

static void write_conditions(FILE *page, const char *conditions) {
    FILE *processors = fopen("/proc/cpuinfo", "r");
    char line[256], name[200] = "unknown";
    while (processors && fgets(line, sizeof line, processors) &&
           sscanf(line, "model name : %199[^\n]", name) < 1)
        continue;
    if (processors)
        fclose(processors);
    fprintf(page, "Processor: %s. Compiler: %s.\n%s\n", name, "GCC " __VERSION__, conditions);
}

/* Returns whether the line opens a place that this run can fill. */
static bool fill(FILE *page, const char *line, const bench_results *results, const char *conditions) {
    char name[40];
    if (sscanf(line, "<!-- %39s -->", name) < 1)
        return false;
    for (const bench_group *group = bench_groups; group->name; group++) {
        if (!was_run_whole(results, group))
            continue;
        if (strcmp(name, "conditions") == 0)
            write_conditions(page, conditions);
        else if (strcmp(name, group->name) == 0)
            write_table(page, results, group);
        else
            continue;
        return true;
    }
    return false;
}

/* A bar for each ratio of the first group, with a tick at its target. */
static void write_chart(FILE *chart, const bench_results *results) {
    enum { WIDTH = 640, LEFT = 70, LONGEST = 380, TOP = 44, STEP = 30 };
    double most = 1;
    int rows = 0;
    for (; bench_groups->rows[rows].name; rows++)
        most = fmax(most, fmax(bench_ratio(&results->items[rows]), results->items[rows].target));
    fprintf(chart,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
            "font-size='14'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='24'>Times the speed of llvmpipe (grey). A black tick is the target.</text>\n",
            WIDTH, TOP + STEP * rows, LEFT);
    for (int i = 0; i < rows; i++) {
        const bench_result *result = &results->items[i];
        double scale = LONGEST / most, ratio = bench_ratio(result);
        fprintf(chart,
                "<g transform='translate(%d %d)'><text x='-8' y='15' text-anchor='end'>%s</text>"
                "<rect width='%.1f' height='20' fill='#2b7bba'/><rect width='%.1f' height='20' fill='#bbb'/>"
                "<rect x='%.1f' y='-2' width='2' height='24'/>"
                "<text x='%.1f' y='15'>%.1f&#215; (%.2f ms)</text></g>\n",
                LEFT, TOP + STEP * i - 6, result->row->name, ratio * scale, scale, result->target * scale - 1,
                fmax(ratio, result->target) * scale + 8, ratio, result->ours.ms);
    }
    fputs("</svg>\n", chart);
}

static dio_output *begin_output(const char *path) {
    dio_report report = {0};
    dio_output *output = dio_output_open(path, &report);
    bench_check(output, &report);
    return output;
}

static void end_output(dio_output *output) {
    dio_report report = {0};
    bench_check(dio_output_commit(output, &report), &report);
}

void bench_write_page(const bench_results *results, const char *conditions) {
    static const char path[] = "docs/performance.md";
    FILE *old = fopen(path, "r");
    if (!old)
        err(1, "%s", path);
    dio_output *page = begin_output(path);
    char *line = NULL;
    bool replacing = false;
    for (size_t room = 0; getline(&line, &room, old) > 0;) {
        if (replacing && strcmp(line, "<!-- end -->\n") != 0)
            continue;
        fputs(line, dio_output_stream(page));
        replacing = fill(dio_output_stream(page), line, results, conditions);
    }
    free(line);
    fclose(old);
    end_output(page);

    if (was_run_whole(results, bench_groups)) {
        dio_output *chart = begin_output("docs/performance.svg");
        write_chart(dio_output_stream(chart), results);
        end_output(chart);
    }
}
