/* The sides that time a whole program, from its start to its end. */
#include "bench/bench.h"
#include "bench/peer/peer.h"
#include "files/output.h"
#include "image/image.h"

#include <err.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double time_command(const bench_job *job, void *arguments) {
    return bench_command(job->folder, arguments);
}

/* After a first run that fills the system's caches, and Mesa's of compiled shaders. */
static bench_figures timing(const bench_job *job, const char **arguments) {
    bench_command(job->folder, arguments);
    return (bench_figures){.ms = bench_median(job, time_command, (void *)arguments)};
}

bench_figures bench_start(const bench_job *job) {
    return timing(job, (const char *[]){bench_program("diorama"), "--version", NULL});
}

bench_figures bench_start_nothing(const bench_job *job) {
    return timing(job, (const char *[]){"true", NULL});
}

/* `diorama render` or its llvmpipe twin, which both take these options. */
static bench_figures rendering(const bench_job *job, const char *program, const char *const *words) {
    const bench_settings *settings = &job->settings;
    DIO_ARRAY(const char *) arguments = {0};
    DIO_PUSH(arguments, bench_program(program));
    while (*words)
        DIO_PUSH(arguments, *words++);
    const char *const options[] = {"--size",    bench_text("%dx%d", settings->width, settings->height),
                                   "--aa",      bench_text("%d", settings->samples),
                                   "--threads", bench_text("%d", settings->threads),
                                   "--simd",    bench_simd_names[settings->simd],
                                   NULL};
    for (size_t i = 0; i < DIO_COUNT(options); i++)
        DIO_PUSH(arguments, options[i]);
    bench_figures figures = timing(job, arguments.items);
    DIO_FREE(arguments);
    return figures;
}

bench_figures bench_render(const bench_job *job) {
    return rendering(job, "diorama",
                     (const char *[]){"render", bench_subject_path(job), "-o", "diorama.png", NULL});
}

bench_figures bench_render_with_llvmpipe(const bench_job *job) {
    return rendering(job, "diorama-bench", (const char *[]){"--render", bench_subject_path(job), NULL});
}

/* The cost of each frame past the first, which bears that of starting and loading. */
bench_figures bench_render_video(const bench_job *job) {
    const char *words[] = {"render", job->folder, "-o", "-", "--frames", "1", NULL};
    double first_ms = rendering(job, "diorama", words).ms;
    words[5] = bench_text("%d", job->settings.frames + 1);
    return (bench_figures){.ms = (rendering(job, "diorama", words).ms - first_ms) / job->settings.frames};
}

/* Starts an X server that has no screen, and makes it the display. */
static pid_t start_display(const bench_job *job) {
    int ends[2];
    if (pipe(ends))
        err(1, "pipe");
    const char *screen = bench_text("%dx%dx24", job->settings.width, job->settings.height);
    pid_t server = bench_spawn(job->folder,
                               (const char *[]){"Xvfb", "-displayfd", bench_text("%d", ends[1]), "-nolisten",
                                                "tcp", "-noreset", "-screen", "0", screen, NULL});
    close(ends[1]);
    char display[16] = ":";
    if (!fgets(display + 1, sizeof display - 1, fdopen(ends[0], "r")))
        errx(1, "Xvfb did not start");
    display[strcspn(display, "\n")] = 0;
    setenv("DISPLAY", display, 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    return server;
}

static double processor_ms(pid_t program) {
    clockid_t clock;
    struct timespec used;
    return clock_getcpuclockid(program, &clock) || clock_gettime(clock, &used)
               ? NAN
               : (double)used.tv_sec * 1e3 + (double)used.tv_nsec * 1e-6;
}

/* Returns whether it was still running. */
static bool stop(pid_t program) {
    return waitpid(program, NULL, WNOHANG) == 0 && kill(program, SIGTERM) == 0 &&
           waitpid(program, NULL, 0) > 0;
}

/* The display is running already. */
bench_figures bench_render_with_f3d(const bench_job *job) {
    pid_t server = start_display(job);
    bench_figures figures =
        timing(job, (const char *[]){"f3d", bench_subject_path(job), "--output", "f3d.png", "--resolution",
                                     bench_text("%d,%d", job->settings.width, job->settings.height), NULL});
    stop(server);
    return figures;
}

/* The processor time that a window uses in its second second. */
bench_figures bench_window(const bench_job *job) {
    pid_t server = start_display(job);
    const char *size = bench_text("%dx%d", job->settings.width, job->settings.height);
    pid_t window = bench_spawn(job->folder, (const char *[]){bench_program("diorama"), job->settings.subject,
                                                             "--size", size, "--aa", "1", NULL});
    sleep(1);
    double before = processor_ms(window);
    sleep(1);
    double ms = processor_ms(window) - before;
    bool was_open = stop(window);
    stop(server);
    if (!was_open)
        errx(1, "the window closed: see %s/messages.txt", job->folder);
    return (bench_figures){.ms = ms};
}

bench_figures bench_one_second(const bench_job *job) {
    return (bench_figures){.ms = 1000};
}

void bench_save_picture(dio_image picture, const char *path, dio_pool *pool) {
    dio_bytes png = dio_image_encode_png(picture, false, pool);
    dio_report report = {0};
    bench_check(dio_output_save(path, png.data, png.size, &report), &report);
    free(png.data);
}

void bench_be_llvmpipe_program(bench_settings settings, const char *file) {
    dio_runtime *runtime = bench_open(&(bench_job){.settings = settings}, file);
    peer *gl = peer_create(settings.width, settings.height, settings.samples, settings.threads);
    dio_frame frame = bench_packet(runtime);
    peer_draw(gl, &frame, false);
    dio_image picture = {NULL, settings.width, settings.height, settings.width};
    picture.pixels = DIO_NEW(dio_pixel, (size_t)picture.width * picture.height);
    peer_read(gl, picture);
    bench_save_picture(picture, "llvmpipe.png", dio_runtime_pool(runtime));
    free(picture.pixels);
}
