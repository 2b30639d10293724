// Soft masks, against the reference.
#include "measures.h"

// The closer a blocker, the narrower its penumbra. A pixel is in a zone if the reference runs from
// dark to light within the zone's reach, in pixels either way.
typedef struct zone {
    const char *name;
    int reach; // 0 takes every pixel
} zone;

static const zone zones[] = {{"contact", 1}, {"near", 3}, {"all", 0}};

enum { DARK = 13, LIGHT = 242 };

// Over the zone's pixels that face the light's centre.
static double mean_error(const picture *mask, const picture *reference, const picture *facing,
                         int reach) {
    double sum = 0, count = 0;
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            int range[2];
            grey_range(reference, facing, x, y, reach, range);
            if (grey_at(facing, x, y) == 255 &&
                (reach == 0 || (range[0] <= DARK && range[1] >= LIGHT))) {
                sum += abs(grey_at(mask, x, y) - grey_at(reference, x, y)) / 255.0;
                count++;
            }
        }
    }
    return sum / count;
}

static void put_figure(json_t *row, const zone *where, const char *name, double figure) {
    char key[32];
    snprintf(key, sizeof key, "%s_%s", where->name, name);
    put_number(row, key, figure);
}

static void take(const subject *seen, json_t *row) {
    picture reference = draw_method(seen, RENDER_REFERENCE);
    picture facing = draw_method(seen, RENDER_NO_SHADOWS);
    picture pcss = draw_method(seen, SCAPHE_GL_PCSS), hybrid = {0};
    if (scaphe_gl_describe(SCAPHE_GL_HYBRID)) {
        hybrid = draw_method(seen, SCAPHE_GL_HYBRID);
    }
    for (const zone *where = zones; where < zones + COUNT_OF(zones); where++) {
        double of_pcss = mean_error(&pcss, &reference, &facing, where->reach);
        double of_hybrid = mean_error(&hybrid, &reference, &facing, where->reach);
        put_figure(row, where, "pcss", of_pcss);
        put_figure(row, where, "hybrid", of_hybrid);
        put_figure(row, where, "ratio", of_pcss / of_hybrid);
    }
    free(reference.pixels);
    free(facing.pixels);
    free(pcss.pixels);
    free(hybrid.pixels);
}

static const column columns[] = {
    {"contact_pcss", "pcss", 4},
    {"contact_hybrid", "hybrid", 4},
    {"contact_ratio", "contact", 2, true},
    {"near_pcss", "pcss", 4},
    {"near_hybrid", "hybrid", 4},
    {"near_ratio", "near", 2, true},
    {"all_pcss", "pcss", 4},
    {"all_hybrid", "hybrid", 4},
    {"all_ratio", "all", 2, true},
    {NULL},
};

const gl_measure soft_errors = {
    take, columns,
    "Mean errors against the reference, and their ratio, over the pixels that face the light: at\n"
    "contact (the reference runs from 5% to 95% within 3x3 pixels), near it (within 7x7), and "
    "all."};
