#ifndef SCAPHE_RENDER_CLOCK_H
#define SCAPHE_RENDER_CLOCK_H

#include <time.h>

// Since an arbitrary moment.
static inline double clock_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#endif
