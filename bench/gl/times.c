// From a finished depth texture to a finished mask, by the CPU's clock.
#include "measures.h"

#include <math.h>

// A method that is this slow gains nothing from further runs.
static const double ENOUGH_MS = 2000;

// NaN if the variant did not run.
static double time_of(const json_t *row, const char *name) {
    const json_t *figure = json_object_get(row, name);
    return figure ? json_number_value(figure) : NAN;
}

static void add_ratios(json_t *row) {
    double frustum = time_of(row, "compute"), map = time_of(row, "map");
    double zfail = time_of(row, "zfail"), filter = time_of(row, "pcss") - map;
    put_number(row, "zfail_over_frustum", zfail / frustum);
    put_number(row, "zfail_over_volume", zfail / time_of(row, "volume"));
    put_number(row, "map_over_frustum", map / frustum);
    put_number(row, "budget_over_hybrid", (1.5 * frustum + filter) / time_of(row, "hybrid"));
    put_number(row, "pcss_over_hybrid", time_of(row, "pcss") / time_of(row, "hybrid"));
}

// The variants take turns. Run 0 compiles their programs and is not counted.
static void take(const subject *seen, json_t *row) {
    for (int run = 0; run <= seen->runs; run++) {
        for (const variant *way = variants; way->name; way++) {
            double best = time_of(row, way->name), milliseconds = 0;
            picture mask;
            if (!(best * (run - 1) > ENOUGH_MS) && draw_variant(seen, way, &mask, &milliseconds)) {
                free(mask.pixels);
                put_number(row, way->name, run > 0 ? fmin(best, milliseconds) : NAN);
            }
        }
    }
    add_ratios(row);
}

static const column columns[] = {
    {"cpu", "cpu", 2},
    {"compute", "compute", 2},
    {"shader", "shader", 2},
    {"hardware", "hardware", 2},
    {"volume", "volume", 2},
    {"zfail", "zfail", 2},
    {"zp+", "zp+", 2},
    {"zpass", "zpass", 2},
    {"xor", "xor", 2},
    {"map", "map", 2},
    {"pcss", "pcss", 2},
    {"hybrid", "hybrid", 2},
    {"zfail_over_frustum", "zf/fr", 2, true},
    {"zfail_over_volume", "zf/vol", 2, true},
    {"map_over_frustum", "map/fr", 2, true},
    {"budget_over_hybrid", "bud/hy", 2, true},
    {"pcss_over_hybrid", "pc/hy", 2, true},
    {NULL},
};

const gl_measure method_times = {take, columns,
                                 "Milliseconds for a mask. The first four are frustum tracing; fr "
                                 "is compute, the default on GL.\n"
                                 "bud is the budget of hybrid: 1.5 x compute + (pcss - map)."};
