// A progress bar on standard error that shows only once the work has proved slow. In a log, it is
// a plain line now and then.
#ifndef SCAPHE_APP_PROGRESS_H
#define SCAPHE_APP_PROGRESS_H

#include <scaphe/scaphe.h>

typedef struct progress_bar {
    const char *label;
    double start_ms, next_draw_ms;
    bool on_screen;
} progress_bar;

// Returns the callback that the library takes; `bar` must outlive its use.
scaphe_progress progress_start(progress_bar *bar, const char *label);
void progress_update(progress_bar *bar, double done); // from 0 to 1
void progress_finish(progress_bar *bar);              // wipes the bar; call it after a failure too

#endif
