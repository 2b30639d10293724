// The text over the picture, set on the CPU and copied to the window.
#include "app/viewer/viewer.h"

#include "render/label.h"

#include <epoxy/gl.h>
#include <string.h>

enum { MAX_LINES = 40, MARGIN = 3, LABEL_COLUMN = 64 }; // lengths are at scale 1

typedef struct panel_line {
    const char *label; // NULL if the text starts at the margin
    const char *text;
} panel_line;

static const uint8_t background[4] = {28, 30, 36, 255};
static const uint8_t text_colour[4] = {232, 234, 238, 255};
static const uint8_t label_colour[4] = {255, 214, 90, 255};

static void describe(const viewer *shown, double frame_ms, char *text, size_t size) {
    static const char *const kinds[] = {"sun", "point light", "spot light"};
    const render_frame *frame = &shown->set->frame;
    const render_light *light = frame->lights;
    render_method method = shown->shadows_off ? RENDER_NO_SHADOWS : render_frame_method(frame);
    char radius[32] = "", clock[96] = "", animation[64] = "";
    if (light->radius > 0) {
        snprintf(radius, sizeof radius, ", radius %.3g", light->radius);
    }
    if (shown->has_clock) {
        snprintf(clock, sizeof clock, "%s at %s", shown->sun_altitude > 0 ? "" : " down",
                 format_time(shown->clock.time, &shown->clock.zone).text);
    }
    if (shown->set->scene.duration > 0) {
        snprintf(animation, sizeof animation, "   %.2f of %.2f s", shown->animation_time,
                 shown->set->scene.duration);
    }
    snprintf(text, size, "%s   %.1f ms   %s%s%s%s   h: help",
             method == RENDER_NO_SHADOWS ? "no shadows" : render_describe(method)->name, frame_ms,
             kinds[light->light.kind], clock, radius, animation);
}

// With its top left corner at the window's.
static void copy_to_window(const picture *image, int window_height) {
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glBlitFramebuffer(0, 0, image->width, image->height, 0, window_height, image->width,
                      window_height - image->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
}

static int indent_of(const panel_line *line) {
    return MARGIN + (line->label ? LABEL_COLUMN : 0);
}

scaphe_status viewer_draw_panel(const viewer *shown, double frame_ms, double density,
                                scaphe_error *error) {
    char status_text[256];
    describe(shown, frame_ms, status_text, sizeof status_text);
    panel_line lines[MAX_LINES] = {{NULL, status_text}, {NULL, shown->notice}};
    int count = shown->notice[0] ? 2 : 1;
    for (const key_row *row = key_rows; row->label && shown->help_shown && count < MAX_LINES;
         row++) {
        lines[count++] = (panel_line){row->label, row->meaning};
    }
    int width = 0, height = count * LABEL_HEIGHT + MARGIN;
    for (int i = 0; i < count; i++) {
        int needed = indent_of(&lines[i]) + label_width(1, lines[i].text) + MARGIN;
        width = needed > width ? needed : width;
    }
    const render_frame *frame = &shown->set->frame;
    int scale = (int)lround(2 * density);
    while (scale > 1 && (scale * width > frame->width || scale * height > frame->height)) {
        scale--;
    }

    picture image;
    scaphe_status status = picture_create(scale * width, scale * height, 4, &image, error);
    if (status) {
        return status;
    }
    fill_box(&image, 0, 0, image.width, image.height, background);
    for (int i = 0; i < count; i++) {
        int y = scale * (MARGIN + i * LABEL_HEIGHT);
        if (lines[i].label) {
            draw_label(&image, scale * MARGIN, y, scale, label_colour, lines[i].label);
        }
        draw_label(&image, scale * indent_of(&lines[i]), y, scale, text_colour, lines[i].text);
    }
    copy_to_window(&image, frame->height);
    free(image.pixels);
    return SCAPHE_OK;
}
