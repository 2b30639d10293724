#include "app/sun/legend.h"

#include "app/sun/lettering.h"
#include "app/sun/results.h"
#include "render/label.h"

// The layout is in units of `scale` pixels.
enum { STRIP_HEIGHT = 58, STRIP_WIDTH = 640, MARGIN = 12, ARROW_RADIUS = 14, ARROW_ROOM = 64 };
enum { TITLE_SIZE = 18, TEXT_SIZE = 12 };

typedef struct strip {
    picture *image;
    int scale;
    lettering letters;
} strip;

static const uint8_t paper[] = {255, 255, 255}, ink[] = {34, 38, 52}, faint_ink[] = {98, 104, 120};

static int scale_for(int width, int height) {
    int by_width = width / STRIP_WIDTH, by_height = height / (7 * STRIP_HEIGHT);
    int scale = by_width < by_height ? by_width : by_height;
    return scale > 1 ? scale : 1;
}

int legend_height(int width, int height) {
    return STRIP_HEIGHT * scale_for(width, height);
}

// A round step that cuts the range into at most so many parts.
static double tick_step(double range, int parts) {
    double decade = pow(10, floor(log10(range / parts)));
    double least = range / parts / decade;
    return decade * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
}

static void draw_centred(const strip *on, int x, int y, const char *text) {
    int size = TEXT_SIZE * on->scale;
    draw_text(on->image, &on->letters, x - text_width(&on->letters, size, text) / 2, y, size, ink,
              text);
}

static void draw_scale(const strip *on, const legend *key, int left, int top, int width) {
    int scale = on->scale;
    for (int x = 0; x < width; x++) {
        uint8_t colour[3];
        heat_colour((x + 0.5) / width, colour);
        fill_box(on->image, left + x, top, 1, 13 * scale, colour);
    }
    double range = key->high - key->low;
    double step = tick_step(range, 1 + width / (44 * scale));
    for (int tick = (int)ceil(key->low / step); tick * step <= key->high + 1e-6 * step; tick++) {
        int x = left + (int)lround((tick * step - key->low) / range * (width - scale));
        char text[32];
        snprintf(text, sizeof text, "%g", tick * step);
        fill_box(on->image, x, top + 13 * scale, scale, 3 * scale, ink);
        draw_centred(on, x + scale / 2, top + 24 * scale, text);
    }
}

// Of a pixel whose centre is this many radii inside a shape's edge.
static double coverage(double inside, double radius) {
    return fmax(0, fmin(1, 0.5 + inside * radius));
}

static void draw_north_arrow(const strip *on, const legend *key, int x, int y) {
    double angle = atan2(key->north[1], key->north[0]), radius = ARROW_RADIUS * on->scale;
    double right = cos(angle), down = sin(angle);
    int reach = (int)radius + 2;
    for (int row = -reach; row <= reach; row++) {
        for (int column = -reach; column <= reach; column++) {
            double along = (column * right + row * down) / radius;
            double aside = fabs(row * right - column * down) / radius;
            double ring = 0.035 - fabs(hypot(along, aside) - 0.965);
            double dart =
                fmin(0.29 * (0.9 - along) - 0.957 * aside, 0.8 * (along + 0.34) + 0.6 * aside);
            blend_pixel(on->image, x + column, y + row, ink,
                        fmax(0.5 * coverage(ring, radius), coverage(dart, radius)));
        }
    }
    double distance = radius + 7 * on->scale;
    draw_centred(on, x + (int)(right * distance), y + (int)(down * distance), "N");
}

// Returns where the text ends. A small picture has no room for the notes.
static int draw_caption(const strip *on, const legend *key, int top, int right) {
    int scale = on->scale, left = MARGIN * scale;
    int size = (on->image->width < STRIP_WIDTH ? TEXT_SIZE : TITLE_SIZE) * scale;
    draw_text(on->image, &on->letters, left, top + 13 * scale, size, ink, key->title);
    int end = left + text_width(&on->letters, size, key->title);
    for (int i = 0; i < 2; i++) {
        int note_end = left + text_width(&on->letters, TEXT_SIZE * scale, key->notes[i]);
        if (note_end <= right) {
            draw_text(on->image, &on->letters, left, top + (31 + 14 * i) * scale, TEXT_SIZE * scale,
                      faint_ink, key->notes[i]);
            end = note_end > end ? note_end : end;
        }
    }
    return end;
}

void draw_legend(picture *image, const legend *key) {
    int scale = scale_for(image->width, image->height);
    strip on = {image, scale};
    lettering_open(&on.letters);
    int top = image->height - STRIP_HEIGHT * scale;
    int right = image->width - (ARROW_ROOM + MARGIN) * scale;
    fill_box(image, 0, top, image->width, STRIP_HEIGHT * scale, paper);
    int room = right - draw_caption(&on, key, top, right - 160 * scale) - 2 * MARGIN * scale;
    int width = room < 320 * scale ? room : 320 * scale;
    draw_scale(&on, key, right - width, top + 15 * scale, width);
    draw_north_arrow(&on, key, image->width - (ARROW_ROOM / 2 + 2) * scale,
                     top + STRIP_HEIGHT * scale / 2);
    lettering_close(&on.letters);
}
