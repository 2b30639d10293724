// Small scenes with known answers, seen through a camera and traced on GL.
#include "tracing.h"

// The pixels that show the floor, z = 0, and the box around those of them that are dark.
typedef struct floor_shadow {
    size_t dark;
    vec3d low, high;
} floor_shadow;

static floor_shadow shadow_on_floor(const host *viewer) {
    floor_shadow shadow = {0, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        vec3d at = viewer->positions[pixel];
        if (viewer->normals[pixel].z == 1 && fabs(at.z) < 1e-9 && viewer->mask[pixel] == 0) {
            shadow.dark++;
            shadow.low = (vec3d){fmin(shadow.low.x, at.x), fmin(shadow.low.y, at.y)};
            shadow.high = (vec3d){fmax(shadow.high.x, at.x), fmax(shadow.high.y, at.y)};
        }
    }
    return shadow;
}

static void add_upright(soup *scene, double y, double left, double right, double foot, double top) {
    soup_add_quad(scene, (vec3d){left, y, foot}, (vec3d){right, y, foot}, (vec3d){right, y, top},
                  (vec3d){left, y, top});
}

static void a_slope_has_no_acne_and_a_sheet_a_millimetre_above_it_blocks(void **state) {
    (void)state;
    soup slope = {0}, sheet = {0};
    soup_add_quad(&slope, (vec3d){0, 0, 0}, (vec3d){10, 0, 3}, (vec3d){10, 10, 10},
                  (vec3d){0, 10, 7});
    soup_add_quad(&sheet, (vec3d){-10, -10, -10}, (vec3d){20, -10, -1}, (vec3d){20, 20, 20},
                  (vec3d){-10, 20, 11});
    soup_transform(&sheet, 1, (vec3d){0, 0, 0.001});
    host_view view = {.eye = {4, -2, 14}, .target = {5, 5, 5}};
    host *viewer = host_create(&slope, &view), *cover = host_create(&sheet, &view);
    for (int i = 0; i < 4; i++) {
        view.no_normals = i % 2 == 0;
        host_look(viewer, &view);
        viewer->frame.light = sun_towards(i & 2 ? (vec3d){10, 0, 3.01} : (vec3d){0, 0, 1});
        mask_errors errors = trace_every_way(viewer);
        assert_true(errors.lit > 10000);
        assert_int_equal(errors.wrong + errors.blocked, 0);
    }
    scaphe_mesh exact = soup_mesh(&sheet);
    replace_casters(viewer, &cover->mesh, &exact);
    viewer->frame.light = sun_towards((vec3d){0, 0, 1});
    mask_errors errors = trace_every_way(viewer);
    assert_int_equal(errors.wrong + errors.lit, 0);
    host_destroy(viewer);
    host_destroy(cover);
    soup_free(&slope);
    soup_free(&sheet);
}

static void a_concave_outline_casts_its_own_area(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 10);
    add_upright(&scene, -2, -0.25, 0.25, 0, 2);
    add_upright(&scene, -2, -2, 2, 2, 5);
    host *viewer = host_create(
        &scene,
        &(host_view){.eye = {0, 0, 9}, .orthographic_height = 8, .width = 256, .height = 256});
    viewer->frame.light = sun_towards((vec3d){0, -1, 1});
    assert_int_equal(trace_every_way(viewer).wrong, 0);
    assert_int_equal(shadow_on_floor(viewer).dark, 13 * 32 * 32);
    host_destroy(viewer);
    soup_free(&scene);
}

static void a_low_sun_casts_to_the_right_centimetre(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 100);
    add_upright(&scene, 0, -5, 5, 0, 1);
    host *viewer =
        host_create(&scene, &(host_view){.eye = {0, 57.1, 0.4}, .target = {0, 57.29, 0}});
    viewer->frame.light = sun_towards((vec3d){0, -1, tan(FULL_TURN / 360)});
    trace_every_way(viewer);
    assert_near(shadow_on_floor(viewer).high.y, 57.29, 0.01);
    host_destroy(viewer);
    soup_free(&scene);
}

static void a_small_strip_casts_alike_on_floors_of_any_size(void **state) {
    (void)state;
    static const double widths[] = {1, 32, 1000};
    for (size_t i = 0; i < sizeof widths / sizeof widths[0]; i++) {
        soup scene = {0};
        soup_add_ground(&scene, widths[i] / 2);
        add_upright(&scene, 0, 0, 0.005, 0, 0.1);
        host *viewer = host_create(&scene, &(host_view){.eye = {0.003, 0.06, 0.16},
                                                        .target = {0.0025, 0.05, 0},
                                                        .near = 0.01,
                                                        .height = 320});
        viewer->frame.light = sun_towards((vec3d){0, -1, 1});
        trace_every_way(viewer);
        floor_shadow shadow = shadow_on_floor(viewer);
        assert_near(shadow.low.x, 0, 0.0005);
        assert_near(shadow.high.x, 0.005, 0.0005);
        assert_near(shadow.low.y, 0, 0.0005);
        assert_near(shadow.high.y, 0.1, 0.0005);
        host_destroy(viewer);
        soup_free(&scene);
    }
}

static void a_sealed_room_stays_dark_at_any_scale(void **state) {
    (void)state;
    random_state random = {3};
    static const double scales[] = {0.001, 1, 1000};
    for (size_t i = 0; i < sizeof scales / sizeof scales[0]; i++) {
        soup scene = {0};
        soup_add_room(&scene, (vec3d){0, 0, 0}, (vec3d){4, 4, 3});
        soup_transform(&scene, scales[i], (vec3d){0});
        host *viewer = host_create(&scene, &(host_view){.eye = {1, 1, 1}});
        for (int turn = 0; turn < 4; turn++) {
            vec3d eye = random_in_box(&random, (vec3d){0.5, 0.5, 0.5}, (vec3d){3.5, 3.5, 2.5});
            eye = vec3d_scale(eye, scales[i]);
            vec3d target = vec3d_along(eye, random_direction(&random), scales[i]);
            host_look(viewer, &(host_view){eye, target, 100, .near = 0.05 * scales[i]});
            viewer->frame.light = sun_towards(random_direction(&random));
            trace_every_way(viewer);
            assert_null(memchr(viewer->mask, 255, pixel_count(viewer)));
        }
        host_destroy(viewer);
        soup_free(&scene);
    }
}

static void an_open_box_casts_like_a_closed_one(void **state) {
    (void)state;
    static const host_view views[] = {{.eye = {1.5, -2, 5}, .target = {0.3, 0.3, 1}},
                                      {.eye = {0.3, 0.3, 0.5}, .target = {-1, 0, 0}, .fov = 100}};
    soup open = {0}, closed = {0};
    soup_add_ground(&open, 5);
    soup_add_ground(&closed, 5);
    soup_add_open_box(&open, (vec3d){0, 0, 1}, (vec3d){1, 1, 2});
    soup_add_box(&closed, (vec3d){0, 0, 1}, (vec3d){1, 1, 2});
    for (size_t i = 0; i < 2; i++) {
        host *viewer = host_create(&open, &views[i]), *control = host_create(&closed, &views[i]);
        viewer->frame.light = control->frame.light = sun_towards((vec3d){0.2, 0.1, 1});
        assert_mask_bar(trace_every_way(viewer));
        trace_every_way(control);
        assert_true(shadow_on_floor(control).dark > 300);
        assert_int_equal(shadow_on_floor(viewer).dark, shadow_on_floor(control).dark);
        size_t lit_inside = 0;
        for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
            double z = viewer->positions[pixel].z;
            lit_inside += z > 0.9 && viewer->mask[pixel] && viewer->normals[pixel].y > 0.5;
            lit_inside += fabs(z - 1) < 1e-9 && viewer->mask[pixel];
        }
        assert_int_equal(lit_inside > 100, i == 0);
        host_destroy(viewer);
        host_destroy(control);
    }
    soup_free(&open);
    soup_free(&closed);
}

static void a_wider_picture_has_the_same_middle(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host_view view = {.eye = {5, -7, 4}, .width = 256, .height = 256};
    host *square = host_create(&scene, &view);
    view.width = 512;
    host *wide = host_create(&scene, &view);
    square->frame.light = wide->frame.light = sun_towards((vec3d){-1, 0.4, 0.9});
    trace_every_way(square);
    trace_every_way(wide);
    size_t differing = 0;
    for (int pixel = 0; pixel < 256 * 256; pixel++) {
        differing += square->mask[pixel] != wide->mask[pixel / 256 * 512 + 128 + pixel % 256];
    }
    assert_in_range(differing, 0, 6); // the two rasterisations round a little differently
    host_destroy(square);
    host_destroy(wide);
    soup_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_has_no_acne_and_a_sheet_a_millimetre_above_it_blocks),
        cmocka_unit_test(a_concave_outline_casts_its_own_area),
        cmocka_unit_test(a_low_sun_casts_to_the_right_centimetre),
        cmocka_unit_test(a_small_strip_casts_alike_on_floors_of_any_size),
        cmocka_unit_test(a_sealed_room_stays_dark_at_any_scale),
        cmocka_unit_test(an_open_box_casts_like_a_closed_one),
        cmocka_unit_test(a_wider_picture_has_the_same_middle),
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
