// The text over the picture, set on the CPU and copied to the window.
#include "app/viewer/viewer.h"

#include "render/label.h"

#include <epoxy/gl.h>

enum { MAX_LINES = 40, MAX_LINE_LENGTH = 256 };
enum { MARGIN = 3, LABEL_COLUMN = 64 }; // lengths are at scale 1

typedef struct panel_line {
    const char *label; // NULL if the text starts at the margin
    char text[MAX_LINE_LENGTH];
} panel_line;

typedef struct panel {
    panel_line lines[MAX_LINES];
    int count, width, height;
} panel;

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

static void add_line(panel *text, const char *label, const char *words) {
    if (text->count < MAX_LINES) {
        panel_line *line = &text->lines[text->count++];
        line->label = label;
        snprintf(line->text, sizeof line->text, "%s", words);
        int width = indent_of(line) + label_width(1, line->text) + MARGIN;
        text->width = width > text->width ? width : text->width;
        text->height = text->count * LABEL_HEIGHT + MARGIN;
    }
}

// Breaks at spaces where it can.
static void add_paragraph(panel *text, const char *words, int width) {
    while (*words) {
        char line[MAX_LINE_LENGTH] = "";
        size_t length = 0, after_space = 0;
        while (words[length] && length + 1 < sizeof line &&
               (length == 0 || label_width(1, line) + LABEL_HEIGHT < width)) {
            line[length] = words[length];
            after_space = line[length++] == ' ' ? length : after_space;
        }
        length = words[length] && after_space > 0 ? after_space : length;
        line[length] = '\0';
        add_line(text, NULL, line);
        words += length;
    }
}

scaphe_status viewer_draw_panel(const viewer *shown, double frame_ms, double density,
                                scaphe_error *error) {
    char summary[MAX_LINE_LENGTH];
    describe(shown, frame_ms, summary, sizeof summary);
    panel text = {0};
    add_line(&text, NULL, summary);
    for (const key_row *row = key_rows; row->label && shown->help_shown; row++) {
        add_line(&text, row->label, row->meaning);
    }
    const render_frame *frame = &shown->set->frame;
    int scale = (int)lround(fmax(2 * density, 1));
    while (scale > 1 &&
           (scale * text.width > frame->width || scale * text.height > frame->height)) {
        scale--;
    }
    add_paragraph(&text, shown->notice, frame->width / scale);

    picture image;
    scaphe_status status =
        picture_create(scale * text.width, scale * text.height, 4, &image, error);
    if (status) {
        return status;
    }
    fill_box(&image, 0, 0, image.width, image.height, background);
    for (int i = 0; i < text.count; i++) {
        const panel_line *line = &text.lines[i];
        int y = scale * (MARGIN + i * LABEL_HEIGHT);
        if (line->label) {
            draw_label(&image, scale * MARGIN, y, scale, label_colour, line->label);
        }
        draw_label(&image, scale * indent_of(line), y, scale, text_colour, line->text);
    }
    copy_to_window(&image, frame->height);
    free(image.pixels);
    return SCAPHE_OK;
}
