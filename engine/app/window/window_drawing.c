#include "app/picture_transform.h"
#include "app/window/window.h"
#include "base/clock.h"
#include "render/canvas/canvas.h"

enum { STAR_COUNT = 3000 };

static const double profile_seconds = 0.5;

static void see_frame(void *context, dio_frame *frame) {
    dio_window *window = context;
    window->guides.view = frame->camera;
    if (window->viewer.stars)
        frame->background.star_count = STAR_COUNT;
}

static void forget_frames(dio_window *window) {
    window->profile = (dio_profile){0};
    window->draw_ms = 0;
}

static void count_frame(dio_window *window, double ms, bool settings_changed) {
    if (settings_changed)
        forget_frames(window);
    dio_profile_add(&window->profile, window->runtime);
    window->draw_ms += ms;
    double now = dio_clock_seconds(), seconds = now - window->profile_since;
    if (!settings_changed && seconds < profile_seconds)
        return;
    char *rows = dio_profile_text(&window->profile);
    double resolution = window->viewport.resolution;
    free(window->profile_text);
    window->profile_text = dio_format(
        "%.0fx%.0f, aa %d, %.0f fps%s\n%-18s%7.2f ms\n%s", ceil(window->size.width * resolution),
        ceil(window->size.height * resolution), window->viewport.samples, window->profile.frames / seconds,
        dio_os_window_is_synced(window->os_window) ? ", vsync" : "", "whole draw",
        window->draw_ms / window->profile.frames, rows);
    free(rows);
    forget_frames(window);
    window->profile_since = now;
}

static void paint(dio_window *window, dio_image picture, bool is_still) {
    dio_quality quality = is_still ? (dio_quality){0} : window->quality;
    int samples = window->options.samples          ? window->options.samples
                  : dio_quality_is_smooth(quality) ? DIO_DEFAULT_SAMPLES
                                                   : 1;
    bool is_resized = picture.width != window->size.width || picture.height != window->size.height;
    bool settings_changed = is_resized || samples != window->viewport.samples;
    window->size = (dio_size){picture.width, picture.height};
    window->viewport.samples = samples;
    window->viewport.resolution = dio_quality_resolution(quality);
    window->is_rough = quality.step > 0;
    window->viewport.draw.alter = see_frame;
    window->viewport.draw.context = window;

    dio_report report = {0};
    double started = dio_clock_seconds();
    float *depth =
        window->guides.are_shown ? DIO_NEW(float, (size_t)picture.width *(size_t)picture.height) : NULL;
    dio_viewport_draw(&window->viewport, window->runtime, picture, depth, &report);
    double ms = (dio_clock_seconds() - started) * 1000;
    if (!is_still)
        dio_quality_adapt(&window->quality, ms, dio_runtime_statistics(window->runtime).frame.tiles_ms,
                          1000 * dio_os_window_refresh_seconds(window->os_window));
    dio_window_report(window, &report);
    count_frame(window, ms, settings_changed);
    if (depth)
        dio_window_draw_guides(window, picture, depth);
    free(depth);
    window->viewport.resolution = 1; /* for a screenshot */
    dio_window_draw_overlay(window, picture);
}

void dio_window_draw(dio_window *window, bool is_still) {
    dio_image picture = dio_os_window_picture(window->os_window);
    if (window->rotation) {
        dio_size size = dio_upright_size(window->rotation, (dio_size){picture.width, picture.height});
        dio_canvas_resize(&window->upright, size.width, size.height);
        paint(window, window->upright, is_still);
        dio_transform_picture(window->upright, picture, window->rotation, 1,
                              dio_runtime_pool(window->runtime));
    } else {
        paint(window, picture, is_still);
    }
    dio_os_window_show(window->os_window);
    window->stale = false;
}
