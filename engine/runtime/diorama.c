#include "runtime/diorama.h"

#include "runtime/runtime.h"
#include "scene/view.h"

#include <locale.h>

struct diorama {
    dio_runtime *runtime;
    int samples;
    double fps;
};

static char *messages;

/* The host may write numbers with a decimal comma; scripts and files never do. */
static locale_t enter(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", 0));
}

/* Publishes the report, and returns whether it held no error. */
static bool leave(locale_t hosts, dio_report *report) {
    freelocale(uselocale(hosts));
    bool ok = report->errors == 0;
    free(messages);
    messages = report->diagnostics.count ? dio_report_text(report) : NULL;
    dio_report_clear(report);
    return ok;
}

const char *diorama_messages(void) {
    return messages ? messages : "";
}

static bool check_options(const char *file, const diorama_options *options, dio_report *report) {
    int samples = options->samples;
    if (!file)
        return dio_error(report, (dio_place){0}, "no file was given");
    if (samples < 0 || samples > DIO_MAX_SAMPLES || (samples & (samples - 1)))
        return dio_error(report, (dio_place){0}, "samples must be 1, 2, 4 or 8, not %d", samples);
    if (options->threads < 0 || options->threads > DIO_MAX_WORKERS)
        return dio_error(report, (dio_place){0}, "threads must be from 0 to %d", DIO_MAX_WORKERS);
    return (options->fps >= 0 && isfinite(options->fps)) ||
           dio_error(report, (dio_place){0}, "fps must be finite, and not negative");
}

diorama *diorama_open(const char *file, const diorama_options *options) {
    diorama_options given = options ? *options : (diorama_options){0};
    dio_runtime_options how = {
        .file = file, .root = given.root, .mounts = given.mounts, .threads = given.threads};
    while (how.mounts && how.mounts[how.mount_count])
        how.mount_count++;

    locale_t hosts = enter();
    dio_report report = {0};
    dio_runtime *runtime = check_options(file, &given, &report) ? dio_runtime_open(&how, &report) : NULL;
    leave(hosts, &report);
    diorama scene = {runtime, given.samples ? given.samples : 1, given.fps > 0 ? given.fps : 30};
    return runtime ? dio_duplicate(&scene, sizeof scene) : NULL;
}

void diorama_close(diorama *scene) {
    if (scene)
        dio_runtime_close(scene->runtime);
    free(scene);
}

static bool check_picture(dio_image image, double seconds, dio_report *report) {
    if (!image.pixels || DIO_MIN(image.width, image.height) < 1 ||
        DIO_MAX(image.width, image.height) > DIO_MAX_PICTURE_SIDE || image.stride < image.width)
        return dio_error(report, (dio_place){0},
                         "a picture needs pixels, sides from 1 to %d, and a stride of at least its width",
                         DIO_MAX_PICTURE_SIDE);
    return (seconds >= 0 && isfinite(seconds)) ||
           dio_error(report, (dio_place){0}, "the time must be finite, and not negative");
}

bool diorama_render(diorama *scene, double seconds, uint32_t *pixels, int width, int height, int stride) {
    locale_t hosts = enter();
    dio_report report = {0};
    dio_target target = {.image = {pixels, width, height, stride}, .samples = scene->samples};
    if (check_picture(target.image, seconds, &report)) {
        dio_scene_set_picture_size(dio_runtime_scene(scene->runtime), width, height);
        if (dio_runtime_seek(scene->runtime, seconds, scene->fps, &report))
            dio_runtime_draw(scene->runtime, &target, NULL, &report);
    }
    return leave(hosts, &report);
}
