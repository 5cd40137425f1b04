#include "app/output/progress.h"

#include "base/clock.h"
#include "platform/machine.h"

#include <math.h>
#include <stdio.h>

static const double seconds_between_updates = 0.1;

static void print_bar(double share) {
    static const char bar[] = "========================";
    fprintf(stderr, "[%-*.*s] %3d%%  ", (int)sizeof bar - 1, (int)(share * (sizeof bar - 1)), bar,
            (int)(share * 100));
}

void dio_progress_of_light(float share_done) {
    if (!dio_is_terminal(stderr))
        return;
    if (share_done < 1)
        print_bar(share_done);
    fputs(share_done < 1 ? "solving the light\033[K\r" : "\033[K", stderr);
}

dio_progress dio_progress_start(int total) {
    return (dio_progress){total, .started = dio_clock_seconds(),
                          .is_wanted = total > 1 && dio_is_terminal(stderr)};
}

void dio_progress_step(dio_progress *progress, bool was_skipped) {
    progress->done++;
    progress->skipped += was_skipped;
    double now = dio_clock_seconds();
    if (progress->done - progress->skipped <= 1) { /* the first frame may have waited for its light */
        progress->started = now;
        return;
    }
    if (!progress->is_wanted || was_skipped || now - progress->last_shown < seconds_between_updates)
        return;
    progress->last_shown = now;
    progress->is_showing = true;

    double share = (double)progress->done / progress->total;
    double rate = (progress->done - progress->skipped - 1) / (now - progress->started);
    long left = lround((progress->total - progress->done) / rate);
    /* The cursor waits at the start, so that whatever is printed next replaces the bar. */
    print_bar(share);
    fprintf(stderr, "%d/%d  %.1f fps  %ld:%02ld left\033[K\r", progress->done, progress->total, rate,
            left / 60, left % 60);
}

void dio_progress_end(const dio_progress *progress) {
    if (progress->is_showing)
        fputs("\033[K", stderr);
}
