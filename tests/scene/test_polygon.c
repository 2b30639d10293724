#include "scene/polygon.h"
#include "support/assertions.h"
#include "support/random.h"

enum { MOST_CORNERS = 5000 };

typedef struct outline {
    vec3d corners[MOST_CORNERS];
    uint32_t count;
} outline;

static outline shape;

static void add(double x, double y) {
    shape.corners[shape.count++] = (vec3d){x, y, 0};
}

// Triangles that all turn the outline's way, and sum to its area, cover it exactly once.
static void assert_covered(uint32_t start, bool reversed, vec3d across, vec3d along) {
    static vec3d positions[MOST_CORNERS];
    static uint32_t vertices[MOST_CORNERS];
    double area = 0, covered = 0;
    for (uint32_t i = 0; i < shape.count; i++) {
        vec3d corner = shape.corners[i];
        area += vec3d_cross(corner, shape.corners[(i + 1) % shape.count]).z;
        positions[i] = vec3d_along(vec3d_scale(across, corner.x), along, corner.y);
        vertices[i] = (start + (reversed ? shape.count - i : i)) % shape.count;
    }
    triangulator scratch = {0};
    const uint32_t *order = triangulate(&scratch, &positions->x, vertices, shape.count);
    for (size_t t = 0; t + 2 < shape.count; t++, order += 3) {
        vec3d corners[] = {shape.corners[vertices[order[0]]], shape.corners[vertices[order[1]]],
                           shape.corners[vertices[order[2]]]};
        covered += fabs(vec3d_triangle_normal(corners).z);
    }
    triangulator_free(&scratch);
    assert_near(covered, fabs(area), 1e-9 * fabs(area));
}

static void assert_covered_every_way(random_state *random) {
    for (uint32_t start = 0; start < shape.count; start++) {
        assert_covered(start, start % 2, (vec3d){1, 0, 0}, (vec3d){0, 0, 1});
        vec3d across = random_direction(random);
        assert_covered(start, start % 3, across,
                       vec3d_unit(vec3d_cross(across, random_direction(random))));
    }
    shape.count = 0;
}

static void staircases_with_corners_in_line(void **state) {
    (void)state;
    random_state random = {2};
    for (int trial = 0; trial < 300; trial++) {
        int width = 2 + (int)random_below(&random, 8);
        for (int side = -1; side <= 1; side += 2) {
            for (int step = 0; step < width; step++) { // equal heights repeat a corner
                double height = side * (1 + (double)random_below(&random, 3));
                add(side < 0 ? step : width - step, height);
                add(side < 0 ? step + 1 : width - step - 1, height);
            }
        }
        assert_covered_every_way(&random);
    }
}

static void add_star(random_state *random, int count) {
    for (int i = 0; i < count; i++) {
        double radius = random_between(random, 0.1, 1), angle = FULL_TURN * i / count;
        add(radius * cos(angle), radius * sin(angle));
    }
}

static void stars_and_darts(void **state) {
    (void)state;
    random_state random = {3};
    for (int trial = 0; trial < 200; trial++) {
        add_star(&random, 4 + trial % 30);
        assert_covered_every_way(&random);
    }
    add(0, 0), add(2, 1), add(4, 0), add(2, 3);
    assert_covered_every_way(&random);
    add_star(&random, MOST_CORNERS);
    assert_covered(0, false, (vec3d){1, 0, 0}, (vec3d){0, 1, 0});
    shape.count = 0;
}

static void walls_with_windows_reached_by_cuts(void **state) {
    (void)state;
    random_state random = {4};
    for (int trial = 0; trial < 100; trial++) {
        int windows = 1 + trial % 4;
        for (int i = 0; i < windows; i++) {
            double x = 5 * i, left = x + 1 + (double)random_below(&random, 2),
                   sill = 1 + (double)random_below(&random, 2);
            double foot = trial % 2 ? x : left;
            if (!i && foot) {
                add(0, 0);
            }
            add(foot, 0), add(left, sill), add(left, 4), add(x + 4, 4), add(x + 4, sill),
                add(left, sill), add(foot, 0);
        }
        add(5 * windows, 0), add(5 * windows, 5), add(0, 5);
        assert_covered_every_way(&random);
    }
}

static void a_tangle_still_gives_triangles(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    random_state random = {5};
    uint32_t vertices[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        shape.corners[vertices[i] = i] = random_in_cube(&random, 1);
    }
    triangulator scratch = {0};
    const uint32_t *order = triangulate(&scratch, &shape.corners->x, vertices, COUNT);
    bool used[COUNT] = {0};
    for (size_t i = 0; i < 3 * (size_t)(COUNT - 2); i++) {
        assert_in_range(order[i], 0, COUNT - 1);
        used[order[i]] = true;
    }
    assert_null(memchr(used, false, sizeof used));
    triangulator_free(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staircases_with_corners_in_line),
        cmocka_unit_test(stars_and_darts),
        cmocka_unit_test(walls_with_windows_reached_by_cuts),
        cmocka_unit_test(a_tangle_still_gives_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
