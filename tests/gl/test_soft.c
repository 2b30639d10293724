// Shadow maps and soft shadows.
#include "support/penumbra.h"
#include "tracing.h"

static const host_view overview = {.eye = {5, -7, 4}, .target = {0, 0, 0.8}};

static void need_hybrid(void) {
    if (!scaphe_gl_describe(SCAPHE_GL_HYBRID)) {
        skip();
    }
}

static double light_at(const host *viewer, size_t pixel) {
    return viewer->mask[pixel] / 255.0;
}

static bool on_floor(const host *viewer, size_t pixel) {
    return viewer->normals[pixel].z == 1 && fabs(viewer->positions[pixel].z) < 1e-9;
}

static void a_map_errs_only_along_edges_under_each_kind_of_light(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    soup_add_ground(&scene, 150); // out to the horizon, so that it takes cascades
    host *viewer = host_create(&scene, &(host_view){.eye = {3, -5, 1.5}, .target = {0, 0, 0.8}});
    const scaphe_light lights[] = {sun_towards((vec3d){-1, 0.4, 0.9}),
                                   point_light_at((vec3d){0.3, -1.5, 1}),
                                   {SCAPHE_SPOT, {0.6, -0.2, -1}, {-3, 1, 5}, 28}};
    for (size_t i = 0; i < sizeof lights / sizeof lights[0]; i++) {
        viewer->frame.light = lights[i];
        host_draw_mask(viewer, SCAPHE_GL_MAP);
        round_mask(viewer);
        mask_errors errors = host_compare(viewer);
        assert_true(errors.lit > 1000 && errors.blocked > 1000);
        assert_in_range(errors.wrong, 0, errors.pixels / 200);
        assert_in_range(errors.wrong_in_flat, 0, errors.pixels / 2000);
    }
    host_destroy(viewer);
    soup_free(&scene);
}

static void a_slope_is_fully_lit_under_a_low_wide_light(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_quad(&scene, (vec3d){-5, -5, -1}, (vec3d){5, -5, 0}, (vec3d){5, 5, 1},
                  (vec3d){-5, 5, 0});
    host *viewer = host_create(&scene, &overview);
    viewer->frame.light_radius = 2;
    for (scaphe_gl_method method = SCAPHE_GL_MAP; scaphe_gl_describe(method); method++) {
        viewer->frame.light = sun_towards((vec3d){1, 0, 0.2});
        assert_int_equal(host_check(viewer, method).wrong, 0);
        viewer->frame.light = point_light_at((vec3d){1, 0, 2.5});
        assert_int_equal(host_check(viewer, method).wrong, 0);
    }
    host_destroy(viewer);
    soup_free(&scene);
}

static double mean_penumbra_error(const host *viewer) {
    double sum = 0, count = 0;
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        vec3d at = viewer->positions[pixel];
        double share = light_past_edge(at, &viewer->frame.light, viewer->frame.light_radius);
        if (on_floor(viewer, pixel) && at.x > 0 && share > 0 && share < 1) {
            sum += fabs(light_at(viewer, pixel) - share);
            count++;
        }
    }
    assert_true(count > 200);
    return sum / count;
}

static void an_edges_penumbra_has_its_closed_form_at_any_zoom(void **state) {
    (void)state;
    static const struct {
        vec3d target;
        double width;
    } zooms[] = {{{2, 0.4, 0}, 4}, {{0.02, 0.004, 0}, 0.04}, {{3, 0.55, 0}, 0.1}};
    soup scene = edge_scene();
    host *viewer = host_create(&scene, &overview);
    for (size_t i = 0; i < 2 * sizeof zooms / sizeof zooms[0]; i++) {
        vec3d target = zooms[i / 2].target;
        vec3d eye = vec3d_along(target, (vec3d){0.1, 0.5, 1}, zooms[i / 2].width);
        host_look(viewer, &(host_view){eye, target, .near = 0.001});
        viewer->frame.light = edge_light(i % 2, 2, &viewer->frame.light_radius);
        for (scaphe_gl_method method = SCAPHE_GL_PCSS; scaphe_gl_describe(method); method++) {
            host_draw_mask(viewer, method);
            assert_near(mean_penumbra_error(viewer), 0, 0.03);
        }
    }
    host_destroy(viewer);
    soup_free(&scene);
}

// The floor casts nothing, and the roof was lying on it when the scene was made.
static void the_suns_penumbra_is_93_millimetres_wide_from_10_metres(void **state) {
    (void)state;
    soup floor = {0}, roof = {0};
    soup_add_ground(&floor, 20);
    soup_add_ground(&roof, 9);
    host_view view = {.eye = {0, 0, 0.2}};
    host *viewer = host_create(&floor, &view), *source = host_create(&roof, &view);
    source->mesh.moving = true;
    host_set_casters(viewer, &source->mesh, 1);
    soup_transform(&roof, 1, (vec3d){-9, 0, 10});
    repose(source);
    viewer->frame.light = sun_towards((vec3d){0, 0, 1});
    viewer->frame.light_radius = 0.533 / 2;
    host_draw_mask(viewer, SCAPHE_GL_BEST);
    double low = INFINITY, high = -INFINITY;
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        double x = viewer->positions[pixel].x, light = light_at(viewer, pixel);
        assert_near(light, disc_share(x / 0.0465), 0.08);
        low = light > 0 ? fmin(low, x) : low;
        high = light < 1 ? fmax(high, x) : high;
    }
    assert_near(high - low, 0.093, 0.005);
    host_destroy(viewer);
    host_destroy(source);
    soup_free(&floor);
    soup_free(&roof);
}

// A sheet half a millimetre over the floor, within the penumbra of a roof 8 up, which hides half
// of the sheet from the map.
static void a_far_blocker_leaves_a_contact_shadow_sharp_and_adds_no_halo(void **state) {
    (void)state;
    need_hybrid();
    soup floor = {0}, casters = {0};
    soup_add_ground(&floor, 5);
    soup_add_quad(&casters, (vec3d){-5, -5, 8}, (vec3d){0, -5, 8}, (vec3d){0, 5, 8},
                  (vec3d){-5, 5, 8});
    soup_add_box(&casters, (vec3d){-2, -0.2, 0.0005}, (vec3d){2, 0.1, 0.001});
    host_view view = {.eye = {0, 0, 1.5}};
    host *viewer = host_create(&floor, &view), *source = host_create(&casters, &view);
    host_set_casters(viewer, (scaphe_gl_mesh[]){viewer->mesh, source->mesh}, 2);
    viewer->frame.light = sun_towards((vec3d){0, 0, 1});
    viewer->frame.light_radius = 4;
    host_draw_mask(viewer, SCAPHE_GL_HYBRID);
    double beside = 0, count = 0, radius = 8 * tan(4 * FULL_TURN / 360);
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        vec3d at = viewer->positions[pixel];
        double outside = fabs(at.y + 0.05) - 0.15;
        if (outside < -0.001) {
            assert_int_equal(viewer->mask[pixel], 0);
        } else if (outside > 0.001 && outside < 0.02 && fabs(at.x) < radius) {
            beside += fabs(light_at(viewer, pixel) - disc_share(at.x / radius));
            count++;
        }
    }
    assert_near(beside / count, 0, 0.08);
    host_destroy(viewer);
    host_destroy(source);
    soup_free(&floor);
    soup_free(&casters);
}

static void with_no_radius_soft_methods_are_their_hard_ones(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    viewer->frame.light = sun_towards((vec3d){-1, 0.4, 0.9});
    for (scaphe_gl_method soft = SCAPHE_GL_PCSS; scaphe_gl_describe(soft); soft++) {
        host_draw_mask(viewer, soft == SCAPHE_GL_PCSS ? SCAPHE_GL_MAP : SCAPHE_GL_FRUSTUM);
        uint8_t *hard = copy_of_mask(viewer);
        host_draw_mask(viewer, soft);
        assert_memory_equal(viewer->mask, hard, pixel_count(viewer));
        free(hard);
    }
    host_destroy(viewer);
    soup_free(&scene);
}

static void the_hybrid_is_the_same_in_each_raster_mode(void **state) {
    (void)state;
    need_hybrid();
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    viewer->frame.light = (scaphe_light){SCAPHE_SPOT, {0.6, -0.2, -1}, {-3, 1, 5}, 40};
    viewer->frame.light_radius = 0.1;
    host_draw_mask(viewer, SCAPHE_GL_HYBRID);
    uint8_t *by_compute = copy_of_mask(viewer);
    viewer->frame.raster = SCAPHE_GL_RASTER_SHADER;
    host_draw_mask(viewer, SCAPHE_GL_HYBRID);
    size_t grey = 0, differing = 0;
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        grey += by_compute[pixel] > 0 && by_compute[pixel] < 255;
        differing += abs(by_compute[pixel] - viewer->mask[pixel]) > 8;
    }
    assert_true(grey > 1000);
    assert_in_range(differing, 0, 2);
    free(by_compute);
    host_destroy(viewer);
    soup_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_errs_only_along_edges_under_each_kind_of_light),
        cmocka_unit_test(a_slope_is_fully_lit_under_a_low_wide_light),
        cmocka_unit_test(an_edges_penumbra_has_its_closed_form_at_any_zoom),
        cmocka_unit_test(the_suns_penumbra_is_93_millimetres_wide_from_10_metres),
        cmocka_unit_test(a_far_blocker_leaves_a_contact_shadow_sharp_and_adds_no_halo),
        cmocka_unit_test(with_no_radius_soft_methods_are_their_hard_ones),
        cmocka_unit_test(the_hybrid_is_the_same_in_each_raster_mode),
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
