// Soft masks, against the reference.
#include "measures.h"

// A blocker is close if the reference goes from dark to light within this many pixels either way.
enum { CONTACT_REACH = 3, DARK = 13, LIGHT = 242 };

typedef struct error_sum {
    double sum;
    size_t count;
} error_sum;

static void add_error(error_sum *errors, int difference) {
    errors->sum += abs(difference) / 255.0;
    errors->count++;
}

// Over the pixels that face the light's centre. Returns the mean error at contact.
static double add_errors(const subject *seen, int method, const picture *reference,
                         const picture *facing, json_t *row) {
    picture mask = draw_method(seen, method);
    error_sum overall = {0}, contact = {0};
    for (int y = 0; y < mask.height; y++) {
        for (int x = 0; x < mask.width; x++) {
            if (grey_at(facing, x, y) == 255) {
                int range[2], difference = grey_at(&mask, x, y) - grey_at(reference, x, y);
                grey_range(reference, facing, x, y, CONTACT_REACH, range);
                add_error(&overall, difference);
                if (range[0] <= DARK && range[1] >= LIGHT) {
                    add_error(&contact, difference);
                }
            }
        }
    }
    free(mask.pixels);
    const char *name = render_describe(method)->name;
    char key[32];
    snprintf(key, sizeof key, "%s_contact", name);
    put_number(row, name, overall.sum / (double)overall.count);
    put_number(row, key, contact.sum / (double)contact.count);
    put_count(row, "contact_pixels", contact.count);
    return contact.sum / (double)contact.count;
}

static void take(const subject *seen, json_t *row) {
    picture reference = draw_method(seen, RENDER_REFERENCE);
    picture facing = draw_method(seen, RENDER_NO_SHADOWS);
    double pcss = add_errors(seen, SCAPHE_GL_PCSS, &reference, &facing, row);
    if (scaphe_gl_describe(SCAPHE_GL_HYBRID)) {
        double hybrid = add_errors(seen, SCAPHE_GL_HYBRID, &reference, &facing, row);
        put_number(row, "pcss_over_hybrid", pcss / hybrid);
    }
    free(reference.pixels);
    free(facing.pixels);
}

static const column columns[] = {
    {"pcss", "pcss", 4},
    {"hybrid", "hybrid", 4},
    {"contact_pixels", "contact"},
    {"pcss_contact", "pcss", 4},
    {"hybrid_contact", "hybrid", 4},
    {"pcss_over_hybrid", "ratio", 2, true},
    {NULL},
};

const gl_measure soft_errors = {
    take, columns,
    "Mean error against the reference, over all pixels that face the light and then over those at\n"
    "contact, where the reference runs from under 5% to over 95% within 3 pixels either way."};
