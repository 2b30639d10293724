// Small scenes with known shadows, seen through a camera.
#include "studio.h"

#include "support/penumbra.h"

enum { WIDTH = 161, HEIGHT = 119 }; // neither is a whole number of blocks

static const vec3d map_place = {528980.85, 5300126.1, 0};

static render_frame sunny(vec3d eye, vec3d target, double fov, vec3d sun) {
    return frame_of(eye, target, fov, WIDTH, HEIGHT, sun_towards(sun));
}

static void add_slope(soup *shapes, double lift, double margin) {
    const double reach[4][2] = {{-margin, -margin},
                                {10 + margin, -margin},
                                {10 + margin, 10 + margin},
                                {-margin, 10 + margin}};
    vec3d corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] =
            (vec3d){reach[i][0], reach[i][1], 0.3 * reach[i][0] + 0.7 * reach[i][1] + lift};
    }
    soup_add_quad(shapes, corners[0], corners[1], corners[2], corners[3]);
}

static void a_slope_has_no_acne_even_in_grazing_light(void **state) {
    (void)state;
    soup shapes = {0};
    add_slope(&shapes, 0, 0);
    render_frame frames[] = {sunny((vec3d){3, -6, 16}, (vec3d){5, 5, 5}, 50, (vec3d){0, 0, 1}),
                             sunny((vec3d){3, -6, 16}, (vec3d){5, 5, 5}, 50, (vec3d){10, 0, 3.01}),
                             sunny((vec3d){5, -9, -4}, (vec3d){5, 5, 5}, 30, (vec3d){0, 0, 1})};
    assert_true(assert_exact_everywhere(&shapes, frames, 3) == 1);
    soup_free(&shapes);
}

static void a_sheet_a_millimetre_above_casts(void **state) {
    (void)state;
    soup shapes = {0};
    add_slope(&shapes, 0, 0);
    add_slope(&shapes, 0.001, 1);
    render_frame frame =
        sunny((vec3d){5, 5, 5.0005}, (vec3d){5.001, 5, 4.998}, 60, (vec3d){0, 0, 1});
    assert_true(assert_exact_everywhere(&shapes, &frame, 1) == 0);
    soup_free(&shapes);
}

static void map_coordinates_keep_their_millimetres(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 10);
    soup_add_quad(&shapes, (vec3d){0, 0, 0}, (vec3d){8, 6, 0}, (vec3d){8, 6, 3}, (vec3d){0, 0, 3});
    soup_transform(&shapes, 1, map_place);
    vec3d eye = vec3d_add(map_place, (vec3d){-0.05, 0.02, 0.08}); // a pixel is under a millimetre
    vec3d target = vec3d_add(map_place, (vec3d){0.001, 0.002, 0});
    render_frame frames[] = {
        sunny(eye, target, 40, (vec3d){0.6, -0.8, 0.7}),
        frame_of(eye, target, 40, WIDTH, HEIGHT,
                 point_light_at(vec3d_add(map_place, (vec3d){0.013, -0.021, 0.05}))),
        sunny(vec3d_add(map_place, (vec3d){-6, -7, 9}), target, 60, (vec3d){0.6, -0.8, 0.3}),
    };
    assert_near(assert_exact_everywhere(&shapes, frames, 3), 0.6, 0.3);
    soup_free(&shapes);
}

static void a_low_sun_casts_to_the_centimetre(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 80);
    soup_add_quad(&shapes, (vec3d){-5, 0, 0}, (vec3d){5, 0, 0}, (vec3d){5, 0, 1},
                  (vec3d){-5, 0, 1});
    render_frame frame = sunny((vec3d){0.3, 57.2, 0.6}, (vec3d){0, 57.29, 0}, 40,
                               (vec3d){0, -1, tan(FULL_TURN / 360)});
    set_up set = {0};
    add_soup(&set, &shapes);
    for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
        use_way(&frame, way);
        picture mask = shoot_mask(&set, &frame);
        int near = *pixel_at(&mask, &frame, (vec3d){0, 57.28, 0});
        int far = *pixel_at(&mask, &frame, (vec3d){0, 57.30, 0});
        if (near != 0 || far != 255) {
            fail_test("%s: %d at 57.28 m, and %d at 57.30 m", way->name, near, far);
        }
        free(mask.pixels);
    }
    strike(&set);
    soup_free(&shapes);
}

static void a_small_shadow_is_the_same_on_any_floor(void **state) {
    (void)state;
    static const double widths[] = {1, 32, 1000};
    for (size_t i = 0; i < 3; i++) {
        soup shapes = {0};
        soup_add_ground(&shapes, widths[i] / 2);
        soup_add_quad(&shapes, (vec3d){-0.0025, 0, 0}, (vec3d){0.0025, 0, 0},
                      (vec3d){0.0025, 0, 0.1}, (vec3d){-0.0025, 0, 0.1});
        render_frame frame =
            sunny((vec3d){0.16, -0.03, 0.17}, (vec3d){0, 0.04, 0.02}, 40, (vec3d){0, -1, 1});
        assert_near(assert_exact_everywhere(&shapes, &frame, 1), 0.99, 0.005);
        soup_free(&shapes);
    }
}

static void a_sealed_room_is_dark_at_any_scale(void **state) {
    (void)state;
    static const double scales[] = {0.001, 1, 1000};
    random_state random = {7};
    for (size_t s = 0; s < 3; s++) {
        soup shapes = {0};
        soup_add_room(&shapes, (vec3d){0, 0, 0}, (vec3d){4, 4, 3});
        soup_transform(&shapes, scales[s], (vec3d){0});
        set_up set = {0};
        add_soup(&set, &shapes);
        for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
            int lit = 0;
            for (int i = 0; i < (way == exact_ways ? 16 : 2); i++) {
                vec3d eye = vec3d_along((vec3d){2, 2, 1.5}, random_direction(&random), 1.3);
                eye = vec3d_scale(eye, scales[s]);
                vec3d target = vec3d_along(eye, random_direction(&random), scales[s]);
                render_frame frame =
                    frame_of(eye, target, 100, 320, 200, sun_towards(random_direction(&random)));
                use_way(&frame, way);
                picture mask = shoot_mask(&set, &frame);
                for (int p = 0; p < mask.width * mask.height; p++) {
                    lit += mask.pixels[2 * p] != 0;
                }
                free(mask.pixels);
            }
            if (lit > (way == exact_ways)) { // one in a million
                fail_test("%s, at scale %g: %d pixels are lit", way->name, scales[s], lit);
            }
        }
        strike(&set);
        soup_free(&shapes);
    }
}

static void an_open_box_casts_from_every_camera_and_light(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 4);
    soup_add_open_box(&shapes, (vec3d){0, 0, 1}, (vec3d){1, 1, 2});
    vec3d sun = {0.2, 0.1, 1};
    scaphe_light spot = {SCAPHE_SPOT, {-0.3, 0.1, -1}, {1.4, 0.2, 4}, 24};
    render_frame frames[] = {
        sunny((vec3d){2, -1.3, 5}, (vec3d){0.3, 0.4, 1}, 45, sun),
        sunny((vec3d){0.4, 0.4, 0.6}, (vec3d){-0.5, 0.1, 0}, 90, sun), // in the shadow
        frame_of((vec3d){3, -2, 5}, (vec3d){0.3, 0.4, 1}, 45, WIDTH, HEIGHT, spot),
        frame_of((vec3d){3, -2, 5}, (vec3d){0.3, 0.4, 1}, 45, WIDTH, HEIGHT,
                 point_light_at((vec3d){0.4, 0.5, 1.7})),
        sunny((vec3d){2, -1.3, 5}, (vec3d){0.3, 0.4, 1}, 0, sun),
    };
    frames[4].camera.height = 4;
    assert_near(assert_exact_everywhere(&shapes, frames, 5), 0.5, 0.3);
    soup_free(&shapes);
}

static void a_picture_of_several_bands_has_no_seam(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 4);
    soup_add_triangle(&shapes, (vec3d){-1, -3, 1}, (vec3d){1, -2, 1}, (vec3d){0, 3, 1});
    render_frame frame =
        frame_of((vec3d){2, -3, 5}, (vec3d){0}, 45, 501, 602, sun_towards((vec3d){1, 0.1, 1}));
    assert_near(assert_exact_everywhere(&shapes, &frame, 1), 0.97, 0.01);
    soup_free(&shapes);
}

static void no_plane_cuts_what_is_near_or_far(void **state) {
    (void)state;
    soup shapes = {0};
    for (int i = 0; i < 2; i++) {
        double y = i ? 1000 : 1e-5;
        double side = i ? y : -y;
        soup_add_triangle(&shapes, (vec3d){0.1 * side, y, -0.2 * y},
                          (vec3d){0.5 * side, y, -0.2 * y}, (vec3d){0.3 * side, y, 0.3 * y});
    }
    render_frame frame = sunny((vec3d){0}, (vec3d){0, 100, 0}, 50, (vec3d){0.1, -1, 0.2});
    assert_true(assert_exact_everywhere(&shapes, &frame, 1) == 1);
    soup_free(&shapes);
}

static void zp_plus_is_right_by_a_low_lamp_and_inside_a_shadow(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 6);
    soup_add_box(&shapes, (vec3d){0, 0, 0.5}, (vec3d){1, 1, 1.5});
    set_up set = {0};
    add_soup(&set, &shapes);
    render_frame frames[] = {
        frame_of((vec3d){4, -5, 3}, (vec3d){0, 0, 0.5}, 45, WIDTH, HEIGHT,
                 point_light_at((vec3d){2, -1, 0.01})),
        frame_of((vec3d){0.3, 0.3, 0.2}, (vec3d){3, 2, 0}, 80, WIDTH, HEIGHT,
                 point_light_at((vec3d){0.6, 0.4, 3})),
    };
    for (render_frame *frame = frames; frame < frames + 2; frame++) {
        picture truth = shoot_mask(&set, frame);
        frame->method = (render_method)SCAPHE_GL_ZP_PLUS;
        picture mask = shoot_mask(&set, frame);
        int wrong = 0;
        for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) {
            wrong += mask.pixels[i] != truth.pixels[i];
        }
        assert_in_range(wrong, 0, 20);
        free(truth.pixels);
        free(mask.pixels);
    }
    strike(&set);
    soup_free(&shapes);
}

static void a_wider_picture_has_the_same_middle(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_box(&shapes, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    set_up set = {.floor = true};
    add_soup(&set, &shapes);
    render_frame frame = frame_of((vec3d){3, -2.2, 2.1}, (vec3d){0.5, 0.5, 0.4}, 40, 512, 512,
                                  sun_towards((vec3d){-1, -0.4, 1.2}));
    picture square = shoot(&set, &frame);
    frame.width = 1024;
    picture wide = shoot(&set, &frame);
    int different = 0;
    for (int i = 0; i < 512 * 512 * 3; i++) {
        different += abs(square.pixels[i] - picture_pixel(&wide, 256, i / 1536)[i % 1536]) > 1;
    }
    assert_in_range(different, 0, 3 * 8);
    free(square.pixels);
    free(wide.pixels);
    strike(&set);
    soup_free(&shapes);
}

// The largest step between neighbouring pixels of a unit ball, away from its outline.
static int largest_step(const picture *image, const render_frame *frame) {
    double radius = 0.85 * image->height / frame->camera.height;
    int largest = 0;
    for (int y = 1; y < image->height; y++) {
        for (int x = 1; x < image->width; x++) {
            if (hypot(x - image->width / 2.0, y - image->height / 2.0) < radius) {
                int here = *picture_pixel(image, x, y);
                largest = (int)fmax(largest, fmax(abs(here - *picture_pixel(image, x - 1, y)),
                                                  abs(here - *picture_pixel(image, x, y - 1))));
            }
        }
    }
    return largest;
}

static void a_coarse_smooth_ball_has_no_saw_teeth(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_sphere(&shapes, (vec3d){0}, 1, 8, 0);
    scene_mesh ball = mesh_of(&shapes);
    ball.normals = must_allocate(3 * ball.vertex_count, sizeof(float));
    for (size_t i = 0; i < ball.vertex_count; i++) {
        vec3d_store_floats(ball.normals + 3 * i, shapes.vertices[i]);
    }
    set_up set = {0};
    add_mesh(&set, ball);
    render_frame frame =
        frame_of((vec3d){0.5, -6, 1}, (vec3d){0}, 0, 256, 256, sun_towards((vec3d){1, 0.15, 0.55}));
    frame.camera.height = 2.2;
    for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
        use_way(&frame, way);
        picture image = shoot(&set, &frame);
        assert_in_range(largest_step(&image, &frame), 1, 5);
        free(image.pixels);
    }
    free(ball.normals);
    strike(&set);
    soup_free(&shapes);
}

// Over the pixels that the closed form puts in the penumbra.
static double mean_error_past_edge(bool sun, double angle) {
    soup shapes = edge_scene();
    set_up set = {0};
    add_soup(&set, &shapes);
    double radius = 0;
    render_frame frame = frame_of((vec3d){2.4, 0.2, 3}, (vec3d){2, 0.4, 0}, 50, 160, 160,
                                  edge_light(sun, angle, &radius));
    frame.lights[0].radius = radius;
    frame.method = RENDER_REFERENCE;
    picture mask = shoot_mask(&set, &frame);
    double total = 0;
    int count = 0;
    for (int i = 0; i < mask.width * mask.height; i++) {
        vec3d point;
        if (cast_pixel(&shapes, &frame, i % mask.width, i / mask.width, &point, &(vec3d){0}) &&
            point.x > 0) {
            double share = light_past_edge(point, &frame.lights[0].light, radius);
            double miss = fabs(mask.pixels[2 * i] / 255.0 - share);
            assert_true(miss < 0.05);
            total += share > 0 && share < 1 ? miss : 0;
            count += share > 0 && share < 1;
        }
    }
    free(mask.pixels);
    strike(&set);
    soup_free(&shapes);
    assert_true(count > 100);
    return total / count;
}

static void the_reference_penumbra_has_its_closed_form(void **state) {
    (void)state;
    assert_near(mean_error_past_edge(true, 0.2665), 0, 0.01);
    assert_near(mean_error_past_edge(true, 4), 0, 0.01);
    assert_near(mean_error_past_edge(false, 4), 0, 0.01);
}

static void the_real_suns_penumbra_is_93_millimetres_wide(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 5);
    soup_add_quad(&shapes, (vec3d){-5, -5, 10}, (vec3d){0, -5, 10}, (vec3d){0, 5, 10},
                  (vec3d){-5, 5, 10});
    set_up set = {0};
    add_soup(&set, &shapes);
    render_frame frame =
        frame_of((vec3d){0, 0, 1}, (vec3d){0}, 0, 200, 4, sun_towards((vec3d){0, 0, 1}));
    frame.camera.height = 0.004; // a millimetre for each pixel, with x to the right
    frame.lights[0].radius = 0.533 / 2;
    frame.method = RENDER_REFERENCE;
    picture mask = shoot_mask(&set, &frame);
    double total = 0;
    for (int x = 100 - 47; x < 100 + 47; x++) {
        total += fabs(*picture_pixel(&mask, x, 1) / 255.0 - disc_share((x - 99.5) / 46.5));
    }
    assert_near(total / 94, 0, 0.01);
    assert_int_equal(*picture_pixel(&mask, 100 - 48, 1), 0);
    assert_int_equal(*picture_pixel(&mask, 100 + 47, 1), 255);
    free(mask.pixels);
    strike(&set);
    soup_free(&shapes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_has_no_acne_even_in_grazing_light),
        cmocka_unit_test(a_sheet_a_millimetre_above_casts),
        cmocka_unit_test(map_coordinates_keep_their_millimetres),
        cmocka_unit_test(a_low_sun_casts_to_the_centimetre),
        cmocka_unit_test(a_small_shadow_is_the_same_on_any_floor),
        cmocka_unit_test(a_sealed_room_is_dark_at_any_scale),
        cmocka_unit_test(an_open_box_casts_from_every_camera_and_light),
        cmocka_unit_test(a_picture_of_several_bands_has_no_seam),
        cmocka_unit_test(no_plane_cuts_what_is_near_or_far),
        cmocka_unit_test(zp_plus_is_right_by_a_low_lamp_and_inside_a_shadow),
        cmocka_unit_test(a_wider_picture_has_the_same_middle),
        cmocka_unit_test(a_coarse_smooth_ball_has_no_saw_teeth),
        cmocka_unit_test(the_reference_penumbra_has_its_closed_form),
        cmocka_unit_test(the_real_suns_penumbra_is_93_millimetres_wide),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
