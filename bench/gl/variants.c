#include "measures.h"

#include "common/view_table.h"

const variant variants[] = {
    {"cpu", SCAPHE_GL_FRUSTUM, DEVICE_CPU},
    {"compute", SCAPHE_GL_FRUSTUM, DEVICE_GL, SCAPHE_GL_RASTER_COMPUTE},
    {"shader", SCAPHE_GL_FRUSTUM, DEVICE_GL, SCAPHE_GL_RASTER_SHADER},
    {"hardware", SCAPHE_GL_FRUSTUM, DEVICE_GL, SCAPHE_GL_RASTER_HARDWARE},
    {"volume", SCAPHE_GL_VOLUME},
    {"zfail", SCAPHE_GL_ZFAIL},
    {"zp+", SCAPHE_GL_ZP_PLUS},
    {"zpass", SCAPHE_GL_ZPASS},
    {"xor", SCAPHE_GL_XOR},
    {"map", SCAPHE_GL_MAP},
    {"pcss", SCAPHE_GL_PCSS},
    {"hybrid", SCAPHE_GL_HYBRID},
    {NULL},
};

static bool is_chosen(const variant *way, const char *patterns) {
    bool chosen = !patterns;
    for (; patterns; patterns = next_pattern(patterns)) {
        chosen |= name_matches(way->name, patterns);
    }
    return chosen;
}

bool draw_variant(const subject *seen, const variant *way, picture *mask, double *milliseconds) {
    if (!is_chosen(way, seen->only_methods) || !render_describe(way->method)) {
        return false;
    }
    render_frame frame = seen->frame;
    frame.method = way->method;
    frame.device = way->device;
    frame.raster = way->raster;
    render_stats stats;
    scaphe_error error = {0};
    scaphe_status status = render_mask(seen->painter, &frame, mask, &stats, &error);
    if (status == SCAPHE_UNSUPPORTED && way->raster == SCAPHE_GL_RASTER_HARDWARE) {
        return false;
    }
    if (status) {
        give_up("%s: %s", way->name, error.message);
    }
    if (milliseconds) {
        *milliseconds = stats.pass_ms[PASS_SHADOWS];
    }
    return true;
}

picture draw_method(const subject *seen, int method) {
    render_frame frame = seen->frame;
    frame.method = method;
    picture mask;
    must(render_mask(seen->painter, &frame, &mask, NULL, &error));
    return mask;
}

void grey_range(const picture *mask, const picture *counted, int x, int y, int reach,
                int range[2]) {
    range[0] = 255;
    range[1] = 0;
    for (int j = y < reach ? 0 : y - reach; j <= y + reach && j < mask->height; j++) {
        for (int i = x < reach ? 0 : x - reach; i <= x + reach && i < mask->width; i++) {
            int grey = grey_at(mask, i, j);
            if (!counted || grey_at(counted, i, j) == 255) {
                range[0] = grey < range[0] ? grey : range[0];
                range[1] = grey > range[1] ? grey : range[1];
            }
        }
    }
}
