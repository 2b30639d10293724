// Each measure adds its figures for one view to a row of the report. All go through the renderer.
#ifndef SCAPHE_BENCH_GL_MEASURES_H
#define SCAPHE_BENCH_GL_MEASURES_H

#include "common/give_up.h"
#include "common/report.h"
#include "render/render.h"

// A loaded view.
typedef struct subject {
    renderer *painter;
    render_frame frame; // its light has a radius, which only the soft methods use
    int runs;
    const char *only_methods; // patterns with commas between, or NULL
} subject;

typedef struct gl_measure {
    void (*take)(const subject *seen, json_t *row);
    const column *columns;
    const char *legend;
} gl_measure;

extern const gl_measure method_times, mask_differences, soft_errors;

// Measures scenes of its own, and adds their rows.
void measure_penumbras(scaphe_tracer *tracer, int width, int height, json_t *rows);

// A method, and where and how it runs.
typedef struct variant {
    const char *name;
    int method; // a render_method
    render_device device;
    scaphe_gl_raster raster;
} variant;

// Ends with a NULL name. The first is the CPU tracer.
extern const variant variants[];

// False if the user left the variant out, or the driver or the build lacks it. The caller frees the
// mask's pixels. `milliseconds` may be NULL.
bool draw_variant(const subject *seen, const variant *way, picture *mask, double *milliseconds);

// Gives up if the method cannot run.
picture draw_method(const subject *seen, int method);

static inline int grey_at(const picture *mask, int x, int y) {
    return picture_pixel(mask, x, y)[0];
}

// The least and the most grey within `reach` pixels, of those where `counted` is 255.
void grey_range(const picture *mask, const picture *counted, int x, int y, int reach, int range[2]);

#endif
