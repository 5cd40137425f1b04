/* bench.h: a benchmark is a row of a table: a scene to generate, and two sides that do the same job.
 *
 * One side is the engine. The other is a peer or the plain cost of the job, measured in the same run,
 * so that their ratio means something on any machine. Each side has a process to itself, and ends
 * it with a message if anything goes wrong. */
#pragma once
#include "runtime/runtime.h"

#include <sys/types.h>

enum { BENCH_FPS = 30, BENCH_MAX_RUNS = 99 };

/* The command line gives these, and a row overrides those that it does not leave zero. */
typedef struct bench_settings {
    unsigned seed; /* a row's is added */
    int width, height, samples, threads, frames, runs;
    dio_simd simd;
    int count;              /* of whatever the scene has many of */
    const char *other_mesa; /* an EGL vendor file, or NULL */
    bool moving, two_sided, odd_textures;
    const char *subject; /* a file that is generated, or one of the corpus if it names a folder */
    const char *map;     /* in the paks of $DIORAMA_MAPS */
    const char *line;    /* of a scene or a script, which the maker puts in its place */
    int least_psnr;      /* between the two pictures, where it is not the usual */
} bench_settings;

typedef struct bench_job {
    bench_settings settings;
    const char *folder; /* where the scene is generated */
    dio_image picture;  /* a side that draws leaves its last frame here */
} bench_job;

typedef struct bench_figures {
    double ms;
    double mib; /* peak memory, or 0 */
    bool drew;
    char note[100];
} bench_figures;

/* Returns NULL, or what is missing if the row must be skipped. */
typedef const char *bench_maker(const bench_job *job);
typedef bench_figures bench_side(const bench_job *job);

/* One run of a side, in milliseconds. */
typedef double bench_timer(const bench_job *job, void *context);

typedef struct bench_contest {
    bench_side *ours, *theirs;
    const char *against;
} bench_contest;

typedef struct bench_row {
    const char *name, *what;
    bench_maker *make;
    const bench_contest *contest;
    double target; /* the least that their time over ours should be, or 0 */
    bench_settings settings;
} bench_row;

typedef struct bench_group {
    const char *name;
    const bench_row *rows; /* ends with a zero row */
    double mean_target;    /* for the geometric mean of the ratios, or 0 */
    bool is_brief;         /* draws a third of the frames */
    bool needs_avx512;     /* the targets are halved without it */
} bench_group;

/* Ends with a zero group. */
extern const bench_group bench_groups[];
extern const bench_row bench_physical_rows[], bench_film_rows[], bench_bounce_rows[], bench_label_rows[],
    bench_house_rows[];
extern const bench_row bench_growth_rows[], bench_ray_rows[], bench_release_rows[];
extern const char *const bench_simd_names[DIO_SIMD_BASE + 1];

typedef struct bench_result {
    const bench_group *group;
    const bench_row *row;
    bench_figures ours, theirs; /* a side that was not run took 0 ms */
    double target, mean_target, psnr;
    const char *missing;
    bool failed;
} bench_result;

typedef DIO_ARRAY(bench_result) bench_results;

/* bench_run.c */

bench_result bench_run(const bench_group *group, const bench_row *row, bench_settings settings,
                       bool with_theirs);
/* Calls the side in a new process. Fails if that does. */
bool bench_apart(bench_side *side, const bench_job *job, bench_figures *figures);
bool bench_apart_on_other_mesa(bench_side *side, const bench_job *job, bench_figures *figures);

/* bench_measure.c: for the sides */

/* Prints the report and ends the process, unless `ok`. */
void bench_check(bool ok, const dio_report *report);
/* These strings last as long as the process. */
const char *bench_text(const char *format, ...) DIO_PRINTF(1, 2);
const char *bench_path(const bench_job *job, const char *name);
const char *bench_subject_path(const bench_job *job);
/* Beside the benchmark's own program. */
const char *bench_program(const char *name);
/* With the first step taken. */
dio_runtime *bench_open(const bench_job *job, const char *file);
/* The model of a map's scene. */
const struct dio_model *bench_level(dio_runtime *runtime);
/* Follow it with dio_scene_end_frame. */
dio_frame bench_packet(dio_runtime *runtime);
dio_target bench_target(const bench_job *job);
/* The median over the runs of what `run` returns. */
double bench_median(const bench_job *job, bench_timer *run, void *context);
double bench_ms_since(double seconds);
/* "VmHWM" or "VmRSS" of this process. */
double bench_memory(const char *field);
/* Starts a program in the folder. Its output is dropped, and its messages go to messages.txt. */
pid_t bench_spawn(const char *folder, const char *const *arguments);
/* The same, but waits for it to succeed, and returns the milliseconds taken. */
double bench_command(const char *folder, const char *const *arguments);

/* bench_frames.c */

bench_side bench_draw, bench_draw_other, bench_draw_plainly, bench_draw_on_one_thread;
bench_side bench_draw_with_llvmpipe, bench_name_llvmpipe;

/* bench_tasks.c */

bench_side bench_step, bench_step_other, bench_real_time;
bench_side bench_load, bench_read, bench_load_folder, bench_import, bench_import_obj, bench_first_frame,
    bench_reload;
bench_side bench_decode_map_images;
bench_side bench_encode, bench_encode_with_stb, bench_cast_rays, bench_search_triangles;

/* bench_commands.c */

bench_side bench_start, bench_start_nothing, bench_render, bench_render_with_llvmpipe, bench_render_video;
bench_side bench_render_with_f3d, bench_window, bench_one_second;
void bench_save_picture(dio_image picture, const char *path, dio_pool *pool);
/* What `diorama render` does, with llvmpipe drawing. Writes llvmpipe.png. */
void bench_be_llvmpipe_program(bench_settings settings, const char *file);

/* bench_page.c */

void bench_write_page(const bench_results *results, const char *conditions);

/* bench_table.c */

double bench_ratio(const bench_result *result);
/* Of the group's results that have a ratio, or 0. `target` is set to what it should reach. */
double bench_mean(const bench_results *results, const bench_group *group, double *target);
void bench_print_heading(const bench_group *group);
void bench_print_result(const bench_result *result);
void bench_print_mean(const bench_results *results, const bench_group *group);
