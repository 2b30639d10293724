// Compares a mask from `scaphe render --mask` with the one that Embree traces.
#include "embree_rays.h"
#include "measures.h"

#include <png.h>
#include <stdlib.h>

typedef enum pixel_state { BACKGROUND, DARK, LIT } pixel_state;

typedef struct mask {
    uint8_t *states;
    int width, height;
} mask;

// The rasteriser snaps corners to a grid, which moves edges by a little and nothing else.
enum { MOST_WRONG_PER_MILLION = 1500, MOST_INSIDE_PER_MILLION = 150 };

static mask read_mask(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path)) {
        give_up("%s: %s", path, image.message);
    }
    image.format = PNG_FORMAT_GA;
    size_t count = (size_t)image.width * image.height;
    uint8_t *pixels = must_allocate(count, 2);
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
        give_up("%s: %s", path, image.message);
    }
    for (size_t i = 0; i < count; i++) {
        pixels[i] = pixels[2 * i + 1] < 128 ? BACKGROUND : pixels[2 * i] < 128 ? DARK : LIT;
    }
    return (mask){pixels, (int)image.width, (int)image.height};
}

static mask trace_mask(const bench *self, const workload *work, int width, int height) {
    camera from = work->source->from;
    from.width = width;
    from.height = height;
    const scaphe_light *light = &work->source->light;
    embree_scene scene = embree_scene_create(self, &work->casters, EMBREE_WATERTIGHT);
    receiver_list receivers = receivers_seen(self, &scene, &from, light, ORDER_TILES);
    ray_blocks blocks = ray_blocks_create(&receivers, false);
    embree_trace(&(embree_frame){self, &scene, light, &blocks, self->packet_width});
    uint8_t *shadows = must_allocate(receivers.count, 1);
    ray_blocks_read(&blocks, shadows);

    size_t count = (size_t)width * height;
    mask result = {must_allocate(count, 1), width, height};
    for (size_t pixel = 0; pixel < count; pixel++) {
        result.states[pixel] = receivers.covered[pixel] ? DARK : BACKGROUND;
    }
    for (size_t i = 0; i < receivers.count; i++) {
        result.states[receivers.items[i].pixel] = shadows[i] == SCAPHE_LIT ? LIT : DARK;
    }
    free(shadows);
    ray_blocks_free(&blocks);
    receivers_free(&receivers);
    embree_scene_free(&scene);
    return result;
}

static pixel_state state_at(const mask *image, int x, int y) {
    return image->states[(size_t)y * image->width + x];
}

static bool is_uniform_around(const mask *image, int x, int y) {
    for (int row = y - (y > 0); row <= y + 1 && row < image->height; row++) {
        for (int across = x - (x > 0); across <= x + 1 && across < image->width; across++) {
            if (state_at(image, across, row) != state_at(image, x, y)) {
                return false;
            }
        }
    }
    return true;
}

static void take(const bench *self, const workload *work, json_t *row) {
    mask rendered = read_mask(self->mask_folder, work->source->name);
    mask reference = trace_mask(self, work, rendered.width, rendered.height);
    double wrong = 0, inside = 0, falsely_lit = 0;
    double per_pixel = 1e6 / ((double)rendered.width * rendered.height);
    for (int y = 0; y < rendered.height; y++) {
        for (int x = 0; x < rendered.width; x++) {
            if (state_at(&rendered, x, y) != state_at(&reference, x, y)) {
                wrong += per_pixel;
                inside += is_uniform_around(&reference, x, y) ? per_pixel : 0;
                falsely_lit += state_at(&rendered, x, y) == LIT ? per_pixel : 0;
            }
        }
    }
    put_number(row, "wrong_per_million", wrong);
    put_number(row, "falsely_lit_per_million", falsely_lit);
    put_number(row, "inside_per_million", inside);
    put_count(row, "failed", wrong >= MOST_WRONG_PER_MILLION || inside >= MOST_INSIDE_PER_MILLION);
    free(rendered.states);
    free(reference.states);
}

static const column columns[] = {
    {"wrong_per_million", "wrong ppm", 1},
    {"falsely_lit_per_million", "of it lit", 1},
    {"inside_per_million", "off edges", 1},
    {"failed", "failed"},
    {NULL},
};
const measure mask_check = {take, columns};
