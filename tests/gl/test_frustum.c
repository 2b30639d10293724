// Frustum tracing, in each raster mode that the driver has.
#include "tracing.h"

#include "gl/module.h"

static const host_view overview = {.eye = {5, -7, 4}, .target = {0, 0, 0.8}};

static void sun_spot_and_point_lights_give_the_exact_mask(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    const scaphe_light lights[] = {
        sun_towards((vec3d){-1, 0.4, 0.9}),
        sun_towards((vec3d){0, 0, 1}),
        point_light_at((vec3d){0.3, -1.5, 1}), // among the casters, so every face is in use
        point_light_at((vec3d){-30, 20, 40}),
        {SCAPHE_SPOT, {0.6, -0.2, -1}, {-3, 1, 5}, 28},
        {SCAPHE_SPOT, {1, 0, -0.2}, {-0.5, -1.5, 2}, 130},
    };
    for (size_t i = 0; i < sizeof lights / sizeof lights[0]; i++) {
        viewer->frame.light = lights[i];
        mask_errors errors = trace_every_way(viewer);
        assert_true(errors.lit > 1000 && errors.blocked > 1000);
        assert_mask_bar(errors);
    }
    host_destroy(viewer);
    soup_free(&scene);
}

static void random_lights_and_cameras_give_the_exact_mask(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    soup_add_room(&scene, (vec3d){-6, -6, -1}, (vec3d){6, 6, 5});
    host *viewer = host_create(&scene, &overview);
    random_state random = {7};
    size_t blocked = 0;
    for (int i = 0; i < 8; i++) {
        host_view view = {.eye = random_in_box(&random, (vec3d){-5, -5, 0.1}, (vec3d){5, 5, 4})};
        view.fov = random_between(&random, 5, 120);
        host_look(viewer, &view);
        viewer->frame.light =
            point_light_at(random_in_box(&random, (vec3d){-5, -5, 0.01}, (vec3d){5, 5, 4}));
        mask_errors errors = trace_every_way(viewer);
        assert_mask_bar(errors);
        blocked += errors.blocked;
    }
    assert_true(blocked > 10000);
    host_destroy(viewer);
    soup_free(&scene);
}

// Seen from below, so that every receiver lies under the roof.
static void assert_roof_is_tight(const soup *scene) {
    host *viewer = host_create(scene, &(host_view){.eye = {0.3, -0.6, 1}, .width = 400});
    const scaphe_light lights[] = {sun_towards((vec3d){0, 0, 1}), sun_towards((vec3d){1, 2, 9}),
                                   point_light_at((vec3d){0, 0, 9})};
    for (size_t i = 0; i < sizeof lights / sizeof lights[0]; i++) {
        viewer->frame.light = lights[i];
        mask_errors errors = trace_every_way(viewer);
        assert_int_equal(errors.blocked, errors.pixels);
        assert_int_equal(errors.wrong, 0);
    }
    host_destroy(viewer);
}

static void triangles_smaller_than_a_cell_leave_no_crack(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_terrain(&scene, 2.5, 0.2, 120);
    soup_transform(&scene, 1, (vec3d){0, 0, 3});
    soup_add_ground(&scene, 5);
    assert_roof_is_tight(&scene);
    soup_free(&scene);
}

static void a_fan_of_slivers_leaves_no_crack(void **state) {
    (void)state;
    enum { SLIVERS = 700 };
    soup scene = {0};
    uint32_t hub = soup_add_vertex(&scene, (vec3d){0, 0, 3});
    for (uint32_t i = 0; i < SLIVERS; i++) {
        double angle = FULL_TURN * i / SLIVERS;
        soup_add_vertex(&scene, (vec3d){40 * cos(angle), 40 * sin(angle), 2 + i % 2 * 0.5});
        soup_add_face(&scene, hub, hub + 1 + i, hub + 1 + (i + 1) % SLIVERS);
    }
    soup_add_ground(&scene, 5);
    assert_roof_is_tight(&scene);
    soup_free(&scene);
}

// A speck far above the floor stretches the grid until the floor's 300,000 receivers share one
// cell: far more than llvmpipe lets a loop visit. The roof's triangles are slivers, which are
// expected to bring little work.
static void a_crowded_cell_is_traced_to_its_end(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 1000);
    soup_add_quad(&scene, (vec3d){-1e5, 0, 450}, (vec3d){1e5, 0, 450}, (vec3d){1e5, 400, 450},
                  (vec3d){-1e5, 400, 450});
    soup_add_triangle(&scene, (vec3d){0, 0, 4e6}, (vec3d){9, 0, 4e6}, (vec3d){0, 9, 4e6});
    host *viewer = host_create(&scene, &(host_view){.eye = {0, 0, 4.1e6},
                                                    .orthographic_height = 1000,
                                                    .far = 4.2e6,
                                                    .width = 160,
                                                    .height = 1920});
    viewer->frame.light = sun_towards((vec3d){0, 1, 1});
    mask_errors errors = trace_every_way(viewer);
    assert_true(errors.blocked > 30000);
    assert_true(errors.wrong < errors.blocked / 20); // at this scale, depth is coarse
    host_destroy(viewer);
    soup_free(&scene);
}

// Over 2^18 triangles in all, so they take two rounds, and the second starts within a copy.
static void placed_copies_cast_in_every_round(void **state) {
    (void)state;
    enum { SIDE = 17, COPIES = SIDE * SIDE };
    soup floor = {0}, ball = {0};
    soup_add_ground(&floor, 12);
    soup_add_sphere(&ball, (vec3d){0}, 0.3, 16, 0);
    assert_true(ball.triangle_count * COPIES > 1 << 18);
    scaphe_placement placements[COPIES];
    for (int i = 0; i < COPIES; i++) {
        int column = i % SIDE, row = i / SIDE;
        placements[i] =
            (scaphe_placement){{{1, 0, 0, column - 8}, {0, -1, 0, row - 8}, {0, 0, 1, 1}}};
    }
    host *source = host_create(&ball, &overview);
    host *viewer = host_create(&floor, &(host_view){.eye = {0, -1, 24}});
    scaphe_gl_mesh mesh = source->mesh;
    scaphe_mesh exact = soup_mesh(&ball);
    mesh.placements = exact.placements = placements;
    mesh.placement_count = exact.placement_count = COPIES;
    replace_casters(viewer, &mesh, &exact);
    viewer->frame.light = sun_towards((vec3d){1, 1, 3});
    mask_errors errors = trace_every_way(viewer);
    assert_true(errors.blocked > 5000);
    assert_mask_bar(errors);
    assert_int_equal(errors.leaks, 0);
    host_destroy(viewer);
    host_destroy(source);
    soup_free(&floor);
    soup_free(&ball);
}

static void a_picture_in_bands_has_the_same_mask(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    viewer->frame.light = point_light_at((vec3d){-3, 1, 4});
    host_draw_mask(viewer, SCAPHE_GL_FRUSTUM);
    uint8_t *whole = copy_of_mask(viewer);
    size_t limit = viewer->shadows->max_storage_bytes;
    viewer->shadows->max_storage_bytes = 16 * (size_t)viewer->view.width * 50;
    trace_every_way(viewer);
    viewer->shadows->max_storage_bytes = limit;
    assert_memory_equal(viewer->mask, whole, pixel_count(viewer));
    free(whole);
    host_destroy(viewer);
    soup_free(&scene);
}

static void nothing_to_trace_is_no_fault(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 3);
    soup_add_triangle(&scene, (vec3d){0, 0, 1}, (vec3d){1, 1, 1}, (vec3d){2, 2, 1});
    soup_add_triangle(&scene, (vec3d){1, 0, 1}, (vec3d){1, 0, 1}, (vec3d){1, 0, 1});
    host *viewer = host_create(&scene, &overview);
    viewer->frame.light = point_light_at((vec3d){0.1, 0.7, 2});
    assert_int_equal(trace_every_way(viewer).wrong, 0);
    viewer->frame.light = sun_towards((vec3d){0, 0, -1}); // no receiver is exposed
    assert_int_equal(trace_every_way(viewer).wrong, 0);
    host_set_casters(viewer, NULL, 0);
    viewer->frame.light = sun_towards((vec3d){0.1, 0.3, 1});
    assert_int_equal(trace_every_way(viewer).wrong, 0);
    host_destroy(viewer);
    soup_free(&scene);
}

static void a_raster_mode_that_the_driver_lacks_is_refused(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    scaphe_gl before = *viewer->shadows;
    viewer->shadows->has.conservative_nv = viewer->shadows->has.conservative_intel = false;
    viewer->frame.light = sun_towards((vec3d){1, 1, 1});
    viewer->frame.raster = SCAPHE_GL_RASTER_HARDWARE;
    assert_fails(scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &viewer->frame,
                                     viewer->mask_texture, &error),
                 SCAPHE_UNSUPPORTED, "GL_NV_conservative_raster");
    viewer->shadows->has = before.has;
    assert_mask_bar(trace_every_way(viewer));
    host_destroy(viewer);
    soup_free(&scene);
}

static void the_heat_map_colours_just_the_listed_pixels(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    vec3d sun = {-1, 0.4, 0.9};
    viewer->frame.light = sun_towards(sun);
    uint8_t(*colours)[4] = must_allocate(pixel_count(viewer), 4);
    GLuint picture = host_make_texture(GL_RGBA8, viewer->view.width, viewer->view.height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, viewer->view.width, viewer->view.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, colours);
    assert_ok(scaphe_gl_draw_overlay(viewer->shadows, viewer->scene, &viewer->frame,
                                     SCAPHE_GL_LIST_LENGTHS, picture, &error));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, colours);
    size_t cool = 0, hot = 0;
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        double facing = vec3d_dot(viewer->normals[pixel], sun);
        if (facing == 0 || fabs(facing) > 1e-3) {
            assert_int_equal(colours[pixel][3] > 0, facing > 0);
        }
        cool += colours[pixel][2] > colours[pixel][0];
        hot += colours[pixel][2] < colours[pixel][0];
    }
    assert_true(cool > 100 && hot > 100);
    glDeleteTextures(1, &picture);
    free(colours);
    host_destroy(viewer);
    soup_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sun_spot_and_point_lights_give_the_exact_mask),
        cmocka_unit_test(random_lights_and_cameras_give_the_exact_mask),
        cmocka_unit_test(triangles_smaller_than_a_cell_leave_no_crack),
        cmocka_unit_test(a_fan_of_slivers_leaves_no_crack),
        cmocka_unit_test(a_crowded_cell_is_traced_to_its_end),
        cmocka_unit_test(placed_copies_cast_in_every_round),
        cmocka_unit_test(a_picture_in_bands_has_the_same_mask),
        cmocka_unit_test(nothing_to_trace_is_no_fault),
        cmocka_unit_test(a_raster_mode_that_the_driver_lacks_is_refused),
        cmocka_unit_test(the_heat_map_colours_just_the_listed_pixels),
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
