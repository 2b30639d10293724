#include "app/progress.h"

#include "render/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, QUIET_MS = 1000, TERMINAL_INTERVAL_MS = 100, LOG_INTERVAL_MS = 5000 };

static bool report(void *bar, double done) {
    progress_update(bar, done);
    return true;
}

scaphe_progress progress_start(progress_bar *bar, const char *label) {
    double now = clock_milliseconds();
    *bar = (progress_bar){label, now, now + (isatty(STDERR_FILENO) ? QUIET_MS : LOG_INTERVAL_MS)};
    return (scaphe_progress){report, bar};
}

void progress_update(progress_bar *bar, double done) {
    double now = clock_milliseconds();
    if (now < bar->next_draw_ms || done <= 0 || done >= 1) {
        return;
    }
    double seconds_left = (now - bar->start_ms) * 1e-3 * (1 - done) / done;
    bar->on_screen = isatty(STDERR_FILENO);
    if (bar->on_screen) {
        int filled = (int)(done * BAR_WIDTH);
        fprintf(stderr, "\r%s [%.*s%*s] %3.0f%%, %.0f s left\033[K", bar->label, filled,
                "##############################", BAR_WIDTH - filled, "", done * 100, seconds_left);
    } else {
        fprintf(stderr, "%s: %.0f%%, %.0f s left\n", bar->label, done * 100, seconds_left);
    }
    bar->next_draw_ms = now + (bar->on_screen ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
}

void progress_finish(progress_bar *bar) {
    if (bar->on_screen) {
        fputs("\r\033[K", stderr);
        bar->on_screen = false;
    }
}
