/* A bar along the foot of the window, to drag through a tour. It shows while paused, or under the pointer. */
#include "app/commands/dry_run.h"
#include "app/window/window.h"
#include "render/canvas/canvas.h"

static const dio_pixel track_colour = 0xdc14181f, played_colour = 0xff4f7fc0, text_colour = 0xfff0f0f0,
                       knob_colour = 0xffffd068;

enum { ENDLESS_SECONDS = 60 };

static dio_area bar_of(const dio_window *window) {
    int height = DIO_MAX(window->size.height / 32, 16);
    return (dio_area){0, window->size.height - height, window->size.width, height};
}

static bool is_pointed_at(const dio_window *window) {
    return !window->captured && window->pointer.y >= (float)bar_of(window).y &&
           window->pointer.y < (float)window->size.height;
}

/* The tour is run through unseen, the first time that this is asked. One that never ends is given a length.
 */
static double tour_seconds(dio_window *window) {
    dio_timeline *timeline = &window->timeline;
    if (!timeline->is_measured) {
        bool may_move = dio_runtime_has_scripts(window->runtime) || window->options.animation;
        timeline->seconds = may_move ? dio_dry_run_seconds(&window->options) : 0;
        timeline->is_measured = true;
    }
    return isfinite(timeline->seconds) ? timeline->seconds
                                       : ENDLESS_SECONDS * (1 + floor(timeline->latest / ENDLESS_SECONDS));
}

int dio_timeline_height(dio_window *window) {
    bool is_wanted = window->paused || window->timeline.is_dragged || is_pointed_at(window);
    return is_wanted && tour_seconds(window) > 0 ? bar_of(window).height : 0;
}

void dio_timeline_draw(dio_window *window, dio_image picture) {
    double time = dio_runtime_time(window->runtime);
    if (!window->timeline.is_dragged)
        window->timeline.latest = fmax(window->timeline.latest, time);
    if (!dio_timeline_height(window))
        return;
    dio_area bar = bar_of(window);
    double seconds = tour_seconds(window);
    int played = (int)(fmin(time / seconds, 1) * (bar.width - 1)), knob = bar.height / 4;
    dio_canvas_fill(picture, bar, track_colour);
    dio_canvas_fill(picture, (dio_area){0, bar.y, played, bar.height}, played_colour);
    dio_canvas_fill(picture, (dio_area){played - knob / 2, bar.y, knob, bar.height}, knob_colour);
    char *text = dio_format("%.1f / %.1f s", fmin(time, seconds), seconds);
    dio_canvas_text(picture, bar.height / 2, bar.y, bar.height, text_colour, text);
    free(text);
}

bool dio_timeline_handle(dio_window *window, const dio_event *event) {
    dio_timeline *timeline = &window->timeline;
    bool is_left = event->kind != DIO_EVENT_MOUSE_MOVED && event->code == DIO_MOUSE_LEFT;
    window->stale |= is_pointed_at(window) != timeline->was_pointed_at;
    timeline->was_pointed_at = is_pointed_at(window);
    if (is_left && event->kind == DIO_EVENT_MOUSE_PRESSED && is_pointed_at(window) &&
        dio_timeline_height(window)) {
        timeline->is_dragged = true;
        timeline->was_paused = window->paused;
    }
    if (!timeline->is_dragged)
        return false;
    timeline->is_dragged = !is_left || event->kind != DIO_EVENT_MOUSE_RELEASED;
    window->paused = timeline->is_dragged || timeline->was_paused;
    double share = DIO_CLAMP(floorf(event->position.x) / (window->size.width - 1.0), 0, 1),
           fps = window->options.fps;
    timeline->wanted = round(share * tour_seconds(window) * fps) / fps;
    timeline->wants_seek = true;
    return true;
}

void dio_timeline_seek(dio_window *window) {
    if (window->timeline.wants_seek) {
        window->steered = false;
        dio_window_seek(window, window->timeline.wanted);
    }
    window->timeline.wants_seek = false;
}
