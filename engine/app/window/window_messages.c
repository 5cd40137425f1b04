#include "app/window/window.h"
#include "base/clock.h"

#include <string.h>

static const double notice_seconds = 3, notice_seconds_per_character = 0.03;

int dio_window_text_size(dio_size size) {
    return DIO_MAX(DIO_MIN(size.width / 64, size.height / 40), 14);
}

char *dio_point_text(dio_dvec3 point, float scale, const char *separator) {
    double step = fmin(pow(10, floor(log10(fmax(scale, 1e-9))) - 3), 1e-3), rounded[3];
    for (int axis = 0; axis < 3; axis++)
        rounded[axis] = round(point.raw[axis] / step) * step + 0.0; /* adding 0 turns -0 into 0 */
    return dio_format("%.12g%s%.12g%s%.12g", rounded[0], separator, rounded[1], separator, rounded[2]);
}

void dio_window_notify(dio_window *window, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    free(window->notice);
    window->notice = dio_vformat(format, arguments);
    va_end(arguments);
    window->notice_until =
        dio_clock_seconds() + notice_seconds + notice_seconds_per_character * (double)strlen(window->notice);
    window->stale = true;
}

void dio_window_report_briefly(dio_window *window, dio_report *report) {
    if (report->diagnostics.count) {
        char *text = dio_report_text(report);
        fputs(text, stderr);
        dio_window_notify(window, "%s", text);
        free(text);
    }
    dio_report_clear(report);
}

/* Without the warnings, which could push them off the screen. */
static char *errors_text(const dio_report *report) {
    dio_report errors = {.errors = report->errors};
    DIO_EACH (each, report->diagnostics)
        if (each->is_error)
            DIO_PUSH(errors.diagnostics, *each);
    char *text = dio_report_text(&errors);
    DIO_FREE(errors.diagnostics);
    return text;
}

void dio_window_report(dio_window *window, dio_report *report) {
    if (!report->errors) {
        dio_window_report_briefly(window, report);
        return;
    }
    free(window->error);
    window->error = errors_text(report);
    window->stale = true;
    dio_report_print(report, stderr);
    dio_report_clear(report);
}
