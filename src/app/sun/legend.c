#include "app/sun/legend.h"

#include "app/sun/results.h"
#include "render/label.h"

// The layout is in units of the font's pixels.
enum { STRIP_HEIGHT = 58, STRIP_WIDTH = 640, MARGIN = 12, ARROW_RADIUS = 14, ARROW_ROOM = 64 };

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

static void draw_scale(picture *image, const legend *key, int left, int top, int width, int scale) {
    for (int x = 0; x < width; x++) {
        uint8_t colour[3];
        heat_colour((x + 0.5) / width, colour);
        fill_box(image, left + x, top, 1, 13 * scale, colour);
    }
    double range = key->high - key->low;
    double step = tick_step(range, 1 + width / (34 * scale));
    for (int tick = (int)ceil(key->low / step); tick * step <= key->high + 1e-6 * step; tick++) {
        int x = left + (int)lround((tick * step - key->low) / range * (width - scale));
        char text[32];
        snprintf(text, sizeof text, "%g", tick * step);
        fill_box(image, x, top + 13 * scale, scale, 3 * scale, ink);
        draw_label(image, x + scale - label_width(scale, text) / 2, top + 20 * scale, scale, ink,
                   text);
    }
}

// How much of a pixel at (along, aside), in radii from the centre, a shape covers.
static double coverage(double distance_inside, double radius) {
    return fmax(0, fmin(1, 0.5 + distance_inside * radius));
}

static void draw_north_arrow(picture *image, const legend *key, int x, int y, int scale) {
    double angle = atan2(key->north[1], key->north[0]), radius = ARROW_RADIUS * scale;
    double right = cos(angle), down = sin(angle);
    int reach = (int)radius + 2;
    for (int row = -reach; row <= reach; row++) {
        for (int column = -reach; column <= reach; column++) {
            double along = (column * right + row * down) / radius;
            double aside = fabs(row * right - column * down) / radius;
            double ring = 0.035 - fabs(hypot(along, aside) - 0.965);
            double dart =
                fmin(0.29 * (0.9 - along) - 0.957 * aside, 0.8 * (along + 0.34) + 0.6 * aside);
            double dark = fmax(0.5 * coverage(ring, radius), coverage(dart, radius));
            uint8_t colour[3];
            for (int i = 0; i < 3; i++) {
                colour[i] = (uint8_t)lround(paper[i] + dark * (ink[i] - paper[i]));
            }
            fill_box(image, x + column, y + row, 1, 1, colour);
        }
    }
    double distance = radius + 7 * scale;
    draw_label(image, x + (int)(right * distance) - label_width(scale, "N") / 2,
               y + (int)(down * distance) - 7 * scale / 2, scale, ink, "N");
}

void draw_legend(picture *image, const legend *key) {
    int scale = scale_for(image->width, image->height);
    int top = image->height - STRIP_HEIGHT * scale, left = MARGIN * scale;
    fill_box(image, 0, top, image->width, STRIP_HEIGHT * scale, paper);
    draw_label(image, left, top + 10 * scale, scale, ink, key->title);
    int text_width = label_width(scale, key->title);
    int scale_right = image->width - (ARROW_ROOM + MARGIN) * scale;
    for (int i = 0; i < 2; i++) {
        int width = label_width(scale, key->notes[i]);
        if (left + width + 140 * scale < scale_right) { // a small picture has no room for notes
            draw_label(image, left, top + (26 + 13 * i) * scale, scale, faint_ink, key->notes[i]);
            text_width = width > text_width ? width : text_width;
        }
    }
    int room = scale_right - left - text_width - 2 * MARGIN * scale;
    int width = room < 320 * scale ? room : 320 * scale;
    draw_scale(image, key, scale_right - width, top + 15 * scale, width, scale);
    draw_north_arrow(image, key, image->width - ARROW_ROOM * scale / 2 - 2 * scale,
                     top + STRIP_HEIGHT * scale / 2, scale);
}
