#include "host.h"

enum { WIDTH = 256, HEIGHT = 192 };

typedef struct census {
    size_t untouched, red, green, blue, cyan, magenta;
} census;

// Draws the overlay on black, and sorts the pixels by which channels are strong in them.
static census take_census(host *viewer, scaphe_gl_overlay overlay) {
    uint8_t(*pixels)[4] = must_allocate(WIDTH * HEIGHT, sizeof *pixels);
    GLuint texture = host_make_texture(GL_RGBA8, WIDTH, HEIGHT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_ok(scaphe_gl_draw_overlay(viewer->shadows, viewer->scene, &viewer->frame, overlay,
                                     texture, &error));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    census found = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int half = pixels[i][3] / 2;
        bool red = pixels[i][0] > half, green = pixels[i][1] > half, blue = pixels[i][2] > half;
        found.untouched += pixels[i][3] == 0;
        found.red += red && !green && !blue;
        found.green += !red && green && !blue;
        found.blue += !red && !green && blue;
        found.cyan += !red && green && blue;
        found.magenta += red && !green && blue;
    }
    glDeleteTextures(1, &texture);
    free(pixels);
    return found;
}

// From above, at 16 pixels a unit, a ground that fills the view and two 2 x 2 sheets. Their shadows
// fall 4 units to the right, and overlap by half.
static host *create_plan(soup *scene) {
    soup_add_ground(scene, 50);
    for (int i = 0; i < 2; i++) {
        double x = -3 + i, z = 1 + 0.001 * i;
        soup_add_quad(scene, (vec3d){x, -1, z}, (vec3d){x + 2, -1, z}, (vec3d){x + 2, 1, z},
                      (vec3d){x, 1, z});
    }
    host *viewer = host_create(scene, &(host_view){.eye = {0, 0, 9}, .orthographic_height = 12});
    viewer->frame.light = sun_towards((vec3d){-4, 0, 1});
    return viewer;
}

static void heat_shows_how_many_casters_block(void **state) {
    (void)state;
    soup scene = {0};
    host *viewer = create_plan(&scene);
    const scaphe_gl_method methods[] = {SCAPHE_GL_BEST, SCAPHE_GL_ZFAIL, SCAPHE_GL_ZPASS};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        viewer->frame.method = methods[i];
        census found = take_census(viewer, SCAPHE_GL_STENCIL_COUNTS);
        assert_int_equal(found.blue, 2 * 2 * 16 * 16);
        assert_int_equal(found.cyan, 1 * 2 * 16 * 16);
        assert_int_equal(found.untouched, WIDTH * HEIGHT - found.blue - found.cyan);
    }
    host_destroy(viewer);
    soup_free(&scene);
}

static void heat_shows_zpass_counting_below_zero(void **state) {
    (void)state;
    soup scene = {0};
    host *viewer = create_plan(&scene);
    host_look(viewer, &(host_view){.eye = {-0.5, 0, 0.5}, .target = {0, 5, 0}});
    viewer->frame.method = SCAPHE_GL_ZPASS;
    assert_true(take_census(viewer, SCAPHE_GL_STENCIL_COUNTS).magenta > WIDTH * HEIGHT / 4);
    viewer->frame.method = SCAPHE_GL_VOLUME;
    assert_int_equal(take_census(viewer, SCAPHE_GL_STENCIL_COUNTS).magenta, 0);
    host_destroy(viewer);
    soup_free(&scene);
}

static void silhouettes_are_red_outlines_and_sides_are_green(void **state) {
    (void)state;
    soup scene = {0};
    host *viewer = create_plan(&scene);
    // The outlines cover 14 units together, and 2 pixels wide. The diagonals are left out.
    census found = take_census(viewer, SCAPHE_GL_SILHOUETTES);
    assert_in_range(found.red, 13 * 16 * 2, 14 * 16 * 2);
    assert_int_equal(found.untouched, WIDTH * HEIGHT - found.red);

    // Sides show from the upper sheet's right edge to where they meet the ground.
    found = take_census(viewer, SCAPHE_GL_POLYGONS);
    assert_int_equal(found.green, 4 * 2 * 16 * 16);
    assert_int_equal(found.untouched, WIDTH * HEIGHT - found.green);
    host_destroy(viewer);
    soup_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_shows_how_many_casters_block),
        cmocka_unit_test(heat_shows_zpass_counting_below_zero),
        cmocka_unit_test(silhouettes_are_red_outlines_and_sides_are_green),
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
