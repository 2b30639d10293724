// Hard masks, against the CPU tracer's.
#include "measures.h"

enum { MOST_PER_MILLION = 100 };

typedef struct difference {
    size_t differing;
    size_t cracks; // lit, where the CPU's 3x3 block is all dark
} difference;

static difference compare(const picture *mask, const picture *exact) {
    difference found = {0};
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            if ((grey_at(mask, x, y) > 127) != (grey_at(exact, x, y) > 127)) {
                int range[2];
                grey_range(exact, NULL, x, y, 1, range);
                found.differing++;
                found.cracks += range[1] == 0;
            }
        }
    }
    return found;
}

static void take(const subject *seen, json_t *row) {
    subject every_way = *seen;
    every_way.only_methods = NULL;
    picture exact, mask;
    draw_variant(&every_way, &variants[0], &exact, NULL);
    for (const variant *way = variants + 1; way->name; way++) {
        const scaphe_gl_method_info *info = render_describe(way->method);
        if (!info || info->soft || !draw_variant(seen, way, &mask, NULL)) {
            continue;
        }
        difference found = compare(&mask, &exact);
        double per_million = 1e6 * (double)found.differing / mask.width / mask.height;
        char key[32];
        snprintf(key, sizeof key, "%s_cracks", way->name);
        put_number(row, way->name, per_million);
        put_count(row, key, found.cracks);
        if (way->method == SCAPHE_GL_FRUSTUM && per_million >= MOST_PER_MILLION) {
            put_count(row, "failed", 1);
        }
        free(mask.pixels);
    }
    free(exact.pixels);
}

static const column columns[] = {
    {"compute", "compute", 1},
    {"compute_cracks", "cracks"},
    {"shader", "shader", 1},
    {"shader_cracks", "cracks"},
    {"hardware", "hardware", 1},
    {"hardware_cracks", "cracks"},
    {"volume", "volume", 1},
    {"zfail", "zfail", 1},
    {"zp+", "zp+", 1},
    {"zpass", "zpass", 1},
    {"xor", "xor", 1},
    {"map", "map", 1},
    {NULL},
};

const gl_measure mask_differences = {
    take, columns,
    "Pixels per million that differ from the CPU tracer's mask; frustum tracing fails at 100.\n"
    "A crack is a lit pixel where the CPU's 3x3 block is dark."};
