#include "app/viewer/viewer.h"

#include <string.h>

// With as few digits as give the same number back.
static void print_number(FILE *stream, double number) {
    char text[32];
    int digits = 15;
    do {
        snprintf(text, sizeof text, "%.*g", digits++, number + 0.0);
    } while (digits <= 17 && strtod(text, NULL) != number);
    fputs(text, stream);
}

static void print_numbers(FILE *stream, const char *option, const double *numbers, size_t count) {
    fprintf(stream, " --%s", option);
    for (size_t i = 0; i < count; i++) {
        fputc(i == 0 ? '=' : ',', stream);
        print_number(stream, numbers[i]);
    }
}

// Control characters are written as escapes, so that the terminal does not obey them.
static void print_word(FILE *stream, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@=";
    if (word[strspn(word, plain)] == '\0') {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
        if (*c < ' ' || *c == 127) {
            fprintf(stream, "'$'\\%03o''", *c);
        } else if (*c == '\'') {
            fputs("'\\''", stream);
        } else {
            fputc(*c, stream);
        }
    }
    fputc('\'', stream);
}

static void print_camera(FILE *stream, const stage *set) {
    const render_camera *camera = &set->frame.camera;
    fprintf(stream, " --size %dx%d", set->frame.width, set->frame.height);
    if (set->settings.up == SCAPHE_UP_Z) {
        fputs(" --up z", stream);
    }
    if (set->file_camera) {
        fprintf(stream, " --camera %td", set->file_camera - set->scene.cameras);
    } else {
        print_numbers(stream, "eye", camera->eye, 3);
        print_numbers(stream, "target", camera->target, 3);
    }
    if (!set->file_camera || set->settings.camera.fov > 0) {
        print_numbers(stream, "fov", &camera->fov, 1);
    }
}

static void print_moment(FILE *stream, const viewer *shown) {
    const place_options *place = &shown->set->settings.moment.place;
    print_numbers(stream, "lat", &place->latitude.value, 1);
    print_numbers(stream, "lon", &place->longitude.value, 1);
    if (place->north != 0) {
        print_numbers(stream, "north", &place->north, 1);
    }
    if (place->elevation != 0) {
        print_numbers(stream, "elevation", &place->elevation, 1);
    }
    fprintf(stream, " --at %s", format_time(shown->clock.time, &shown->clock.zone).text);
}

static void print_light(FILE *stream, const scaphe_light *light) {
    if (light->kind == SCAPHE_SUN) {
        print_numbers(stream, "sun", light->direction, 3);
    } else if (light->kind == SCAPHE_POINT) {
        print_numbers(stream, "point-light", light->position, 3);
    } else {
        double numbers[7] = {[6] = light->cone_angle};
        memcpy(numbers, light->position, sizeof light->position);
        memcpy(numbers + 3, light->direction, sizeof light->direction);
        print_numbers(stream, "spot-light", numbers, light->cone_angle > 0 ? 7 : 6);
    }
}

static void print_lights(FILE *stream, const viewer *shown) {
    const render_frame *frame = &shown->set->frame;
    bool soft = false;
    for (size_t i = 0; i < frame->light_count; i++) {
        soft |= frame->lights[i].radius > 0;
        if (i == 0 && shown->has_clock) {
            print_moment(stream, shown);
        } else if (!shown->set->file_lights) {
            print_light(stream, &frame->lights[i].light);
        }
    }
    for (size_t i = 0; i < frame->light_count && soft; i++) {
        print_numbers(stream, "light-radius", &frame->lights[i].radius, 1);
    }
}

static void print_scene(FILE *stream, const viewer *shown) {
    const stage_settings *settings = &shown->set->settings;
    const render_frame *frame = &shown->set->frame;
    fputs(settings->no_floor ? " --no-floor" : "", stream);
    fputs(settings->all_opaque ? " --opaque" : "", stream);
    if (frame->has_mirror && settings->mirror.placed) {
        double corners[3][3];
        vec3d corner = vec3d_load(frame->mirror.corner);
        vec3d_store(corners[0], corner);
        vec3d_store(corners[1], vec3d_add(corner, vec3d_load(frame->mirror.across)));
        vec3d_store(corners[2], vec3d_add(corner, vec3d_load(frame->mirror.upward)));
        print_numbers(stream, "mirror-corners", (const double *)corners, 9);
    } else if (frame->has_mirror) {
        fputs(" --mirror", stream);
    }
    if (settings->animation) {
        fputs(" --animation=", stream);
        print_word(stream, settings->animation);
    }
    if (shown->animation_time > 0) {
        print_numbers(stream, "time", &shown->animation_time, 1);
    }
}

static void print_drawing(FILE *stream, const viewer *shown) {
    const render_frame *frame = &shown->set->frame;
    render_method method = shown->shadows_off ? RENDER_NO_SHADOWS : frame->method;
    if (method != RENDER_DEFAULT_METHOD) {
        fprintf(stream, " --method %s", render_describe(method)->name);
    }
    if (frame->device != DEVICE_AUTO) {
        fprintf(stream, " --device %s", device_names[frame->device]);
    }
    if (frame->raster != SCAPHE_GL_RASTER_BEST) {
        fprintf(stream, " --raster %s", raster_names[frame->raster]);
    }
    fputs(frame->antialiasing == AA_NONE ? " --aa none" : "", stream);
    const char *before = " --show ";
    for (unsigned bit = 0; overlay_names[bit]; bit++) {
        if (frame->overlays & 1U << bit) {
            fprintf(stream, "%s%s", before, overlay_names[bit]);
            before = ",";
        }
    }
}

void viewer_print_command(const viewer *shown, FILE *stream) {
    fputs("scaphe render", stream);
    for (size_t i = 0; i < shown->model_count; i++) {
        fputs(shown->models[i][0] == '-' ? " ./" : " ", stream);
        print_word(stream, shown->models[i]);
    }
    print_camera(stream, shown->set);
    print_lights(stream, shown);
    print_scene(stream, shown);
    print_drawing(stream, shown);
    fputs(" -o view.png\n", stream);
}
