// Views of scenes that need no model files. Z is up, and `size` is about the count of triangles.
#include "views.h"

#include <stdlib.h>

static void add_soup(caster_list *casters, soup *shape) {
    scaphe_mesh mesh = soup_mesh(shape);
    mesh.moving = true;
    casters_add(casters, &mesh);
    soup_free(shape);
}

static void add_ground(caster_list *casters) {
    soup shape = {0};
    soup_add_ground(&shape, 12);
    add_soup(casters, &shape);
}

static void generate_scan(caster_list *casters, size_t size) {
    soup shape = {0};
    soup_add_sphere(&shape, (vec3d){0, 0, 2.3}, 2, (int)lround(sqrt((double)size / 4) + 0.5), 0.2);
    add_soup(casters, &shape);
    add_ground(casters);
}

static void generate_city(caster_list *casters, size_t size) {
    soup shape = {0};
    soup_add_city(&shape, &(random_state){1}, 10, (int)lround(sqrt((double)size / 12)));
    add_soup(casters, &shape);
    add_ground(casters);
}

static void generate_hills(caster_list *casters, size_t size) {
    soup shape = {0};
    soup_add_terrain(&shape, 12, 1, (int)lround(sqrt((double)size / 2)));
    add_soup(casters, &shape);
}

static void generate_foliage(caster_list *casters, size_t size) {
    soup shape = {0};
    double leaf_size = 25 / sqrt((double)size);
    soup_add_leaves(&shape, &(random_state){2}, (vec3d){0, 0, 3}, 2.5, leaf_size, size);
    add_soup(casters, &shape);
    add_ground(casters);
}

// Here `size` is the count of copies, each of about 1,000 triangles.
static void generate_boulders(caster_list *casters, size_t size) {
    soup shape = {0};
    soup_add_sphere(&shape, (vec3d){0, 0, 0.8}, 1, 16, 0.25);
    scaphe_placement *placements = must_allocate(size, sizeof *placements);
    random_state random = {3};
    for (size_t i = 0; i < size; i++) {
        double scale = random_between(&random, 3, 8) / sqrt((double)size);
        double turn = random_between(&random, 0, FULL_TURN);
        double c = scale * cos(turn), s = scale * sin(turn);
        vec3d at = random_in_cube(&random, 10);
        placements[i] = (scaphe_placement){{{c, -s, 0, at.x}, {s, c, 0, at.y}, {0, 0, scale, 0}}};
    }
    scaphe_mesh mesh = soup_mesh(&shape);
    mesh.placements = placements;
    mesh.placement_count = size;
    mesh.moving = true;
    casters_add(casters, &mesh);
    free(placements);
    soup_free(&shape);
    add_ground(casters);
}

#define CAMERA(width, height, ...)                                                                 \
    { __VA_ARGS__, {0, 0, 1}, 45, width, height }
#define OVERVIEW_AT(width, height) CAMERA(width, height, {5, -8, 7}, {0, 0, 1})
#define OVERVIEW OVERVIEW_AT(1920, 1080)
#define CLOSE_UP CAMERA(1920, 1080, {1.3, -2.1, 3.1}, {0, 0, 2.3})
#define SUN                                                                                        \
    {                                                                                              \
        SCAPHE_SUN, .direction = { -0.7, -0.4, 0.6 }                                               \
    }
#define LOW_SUN                                                                                    \
    {                                                                                              \
        SCAPHE_SUN, .direction = { -0.8, -0.6, 0.017455 }                                          \
    }
#define LAMP(...)                                                                                  \
    {                                                                                              \
        SCAPHE_POINT, .position = { __VA_ARGS__ }                                                  \
    }

static const view generated[] = {
    {"scan", .generate = generate_scan, 500000, OVERVIEW, SUN},
    {"scan-lamp", .generate = generate_scan, 20000, OVERVIEW, LAMP(-3, -4, 7)},
    {"city", .generate = generate_city, 30000, OVERVIEW, SUN},
    {"city-lamp", .generate = generate_city, 30000, OVERVIEW, LAMP(0.1, -1, 1.5)},
    {"hills", .generate = generate_hills, 250000, OVERVIEW, SUN},
    {"foliage", .generate = generate_foliage, 100000, OVERVIEW, SUN},
};

static const view shapes[] = {
    {"receivers-1k", .generate = generate_scan, 100000, OVERVIEW_AT(50, 28), SUN},
    {"receivers-10k", .generate = generate_scan, 100000, OVERVIEW_AT(158, 89), SUN},
    {"receivers-100k", .generate = generate_scan, 100000, OVERVIEW_AT(500, 281), SUN},
    {"receivers-1m", .generate = generate_scan, 100000, OVERVIEW_AT(1580, 889), SUN},
    {"receivers-10m", .generate = generate_scan, 100000, OVERVIEW_AT(5000, 2812), SUN},
    {"receivers-20m", .generate = generate_scan, 100000, OVERVIEW_AT(7072, 3978), SUN},
    {"triangles-100", .generate = generate_scan, 100, OVERVIEW, SUN},
    {"triangles-1k", .generate = generate_scan, 1000, OVERVIEW, SUN},
    {"triangles-10k", .generate = generate_scan, 10000, OVERVIEW, SUN},
    {"triangles-100k", .generate = generate_scan, 100000, OVERVIEW, SUN},
    {"triangles-1m", .generate = generate_scan, 1000000, OVERVIEW, SUN},
    {"triangles-10m", .generate = generate_scan, 10000000, OVERVIEW, SUN},
    {"small-query", .generate = generate_hills, 2000000, OVERVIEW_AT(44, 25), SUN},
    {"instances", .generate = generate_boulders, 10000, OVERVIEW, SUN},
    {"instances-lamp", .generate = generate_boulders, 10000, OVERVIEW, LAMP(0, -1, 1)},
    {"random-order", .generate = generate_scan, 100000, OVERVIEW, SUN, ORDER_RANDOM},
    {"low-sun", .generate = generate_city, 30000, OVERVIEW, LOW_SUN},
    {"close-up", .generate = generate_scan, 1000000, CLOSE_UP, SUN},
    {"in-foliage", .generate = generate_foliage, 100000, OVERVIEW, LAMP(0.1, 0.2, 3)},
};

static void add_views(view_list *views, const view *rows, size_t count) {
    for (size_t i = 0; i < count && views->count < MAX_VIEWS; i++) {
        views->items[views->count++] = rows[i];
    }
}

void views_add_generated(view_list *views) {
    add_views(views, generated, COUNT_OF(generated));
}

void views_add_shapes(view_list *views) {
    add_views(views, shapes, COUNT_OF(shapes));
}
