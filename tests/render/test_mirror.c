#include "studio.h"

#include "render/framing.h"

// In x = -2, from y = -2 to 2 and up to z = 2, facing +x.
static const render_mirror mirror = {{-2, -2, 0}, {0, 4, 0}, {0, 0, 2}};

// It lights the mirror, which throws the light on the floor as far as x = 0.
static const vec3d sun = {1, 0, 1};

static vec3d reflected(vec3d point) {
    return (vec3d){-4 - point.x, point.y, point.z};
}

// A tile hangs in the light's way to the mirror, another in its way back, and a post stands behind.
static void build_room(set_up *set) {
    soup shapes = {0};
    soup_add_ground(&shapes, 6);
    soup_add_box(&shapes, (vec3d){-1.2, 0.6, 2.2}, (vec3d){-0.8, 1.2, 2.21});
    soup_add_box(&shapes, (vec3d){-1.2, -1.4, 0.4}, (vec3d){-0.8, -0.8, 0.41});
    soup_add_box(&shapes, (vec3d){-3.2, -0.3, 0}, (vec3d){-2.3, 0.3, 1.9});
    add_soup(set, &shapes);
    soup_free(&shapes);
}

static render_frame mirror_frame(scaphe_light light) {
    render_frame frame =
        frame_of((vec3d){2.5, -3, 3.2}, (vec3d){-1.8, 0, 0.2}, 60, 200, 180, light);
    frame.has_mirror = true;
    frame.mirror = mirror;
    return frame;
}

typedef struct floor_spot {
    const char *name;
    vec3d at;
    bool direct, bounced;
} floor_spot;

static const floor_spot spots[] = {
    {"in the thrown light, opposite the post", {-0.7, 0, 0}, true, true},
    {"beyond the mirror's outline", {0.5, 0.3, 0}, true, false},
    {"shadowed on the way to the mirror", {-0.8, 0.9, 0}, true, false},
    {"shadowed on the way back", {-0.6, -1.3, 0}, true, false},
    {"lit by the mirror alone", {-1.4, -1.3, 0}, false, true},
};

static void assert_spots(const picture *image, const render_frame *frame, const char *way) {
    int sunlit = *pixel_at(image, frame, (vec3d){0.8, -1, 0});
    for (const floor_spot *spot = spots; spot < spots + sizeof spots / sizeof *spots; spot++) {
        const uint8_t *seen = pixel_at(image, frame, spot->at);
        int excess = seen[0] - sunlit;
        bool right = !spot->direct   ? excess < -5 && excess > -30
                     : spot->bounced ? excess > 15
                                     : abs(excess) <= 2;
        if (!right) {
            fail_test("%s: the floor %s is %d, and plain sun gives %d", way, spot->name, seen[0],
                      sunlit);
        }
    }
}

// The reflection of a point has the point's own colour, but for the tint.
static void assert_reflections(const picture *image, const render_frame *frame, const char *way) {
    for (const floor_spot *spot = spots; spot < spots + sizeof spots / sizeof *spots; spot++) {
        vec3d behind = reflected(spot->at);
        vec3d sight = vec3d_sub(vec3d_load(frame->camera.eye), behind);
        vec3d crossing = vec3d_along(behind, sight, (-2 - behind.x) / sight.x);
        assert_true(fabs(crossing.y) < 2 && crossing.z < 2);
        const uint8_t *real = pixel_at(image, frame, spot->at);
        const uint8_t *seen = pixel_at(image, frame, behind);
        if (abs(seen[2] - real[2]) > 5 || fabs(seen[0] - 0.87 * real[0]) > 5) {
            fail_test("%s: the floor %s is %d %d %d, but %d %d %d in the mirror", way, spot->name,
                      real[0], real[1], real[2], seen[0], seen[1], seen[2]);
        }
    }
}

static void light_and_shadow_go_through_the_mirror_under_every_method(void **state) {
    (void)state;
    set_up set = {0};
    build_room(&set);
    render_frame frame = mirror_frame(sun_towards(sun));
    for (int method = 0; method < RENDER_NO_SHADOWS; method++) {
        frame.method = (render_method)method;
        frame.device = method == RENDER_DEFAULT_METHOD ? DEVICE_CPU : DEVICE_GL;
        const scaphe_gl_method_info *info = render_describe(render_frame_method(&frame));
        if (info) {
            picture image = shoot(&set, &frame);
            assert_spots(&image, &frame, info->name);
            assert_reflections(&image, &frame, info->name);
            free(image.pixels);
        }
    }
    strike(&set);
}

static void the_mirror_casts_a_shadow_only_while_it_is_there(void **state) {
    (void)state;
    set_up set = {0};
    build_room(&set);
    render_frame frame = mirror_frame(sun_towards(sun));
    frame.camera.eye[0] = -4;
    for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
        use_way(&frame, way);
        for (int step = 0; step < 3; step++) {
            frame.has_mirror = step > 0;
            frame.mirror.corner[1] = step == 2 ? 0 : -2;
            picture mask = shoot_mask(&set, &frame);
            assert_int_equal(*pixel_at(&mask, &frame, (vec3d){-2.6, -0.9, 0}), step == 1 ? 0 : 255);
            free(mask.pixels);
        }
    }
    strike(&set);
}

static void a_mirror_may_lie_in_a_wall(void **state) {
    (void)state;
    const render_mirror slanted = {{-1.7, -2, 0}, {-0.6, 4, 0}, {0, 0, 2}};
    picture images[2];
    render_frame frame = mirror_frame(sun_towards(sun));
    frame.mirror = slanted;
    for (int walled = 0; walled < 2; walled++) {
        set_up set = {0};
        build_room(&set);
        soup wall = {0};
        soup_add_quad(&wall, (vec3d){-1.55, -3, 0}, (vec3d){-2.45, 3, 0}, (vec3d){-2.45, 3, 2.1},
                      (vec3d){-1.55, -3, 2.1});
        if (walled) {
            add_soup(&set, &wall);
        }
        images[walled] = shoot(&set, &frame);
        strike(&set);
        soup_free(&wall);
    }
    for (int row = 1; row < 10; row++) {
        for (int column = 1; column < 10; column++) {
            vec3d on_mirror =
                vec3d_along((vec3d){-1.7, -2, 0.2 * row}, vec3d_load(slanted.across), 0.1 * column);
            assert_memory_equal(pixel_at(&images[0], &frame, on_mirror),
                                pixel_at(&images[1], &frame, on_mirror), 3);
        }
    }
    vec3d lit_by_mirror = {-1.5, 0, 0};
    assert_memory_equal(pixel_at(&images[0], &frame, lit_by_mirror),
                        pixel_at(&images[1], &frame, lit_by_mirror), 3);
    free(images[0].pixels);
    free(images[1].pixels);
}

static void a_lamp_is_thrown_back_through_the_outline(void **state) {
    (void)state;
    set_up set = {0};
    build_room(&set);
    render_frame frame = mirror_frame(point_light_at((vec3d){0, 0, 6})); // its image is at x = -4
    picture with = shoot(&set, &frame);
    frame.has_mirror = false;
    picture without = shoot(&set, &frame);
    const vec3d points[] = {{-1.2, 0, 0}, {-0.8, 0, 0}}; // the mirror's top throws to x = -1
    for (int i = 0; i < 2; i++) {
        int gain = *pixel_at(&with, &frame, points[i]) - *pixel_at(&without, &frame, points[i]);
        assert_true(i == 0 ? gain > 5 : gain == 0);
    }
    free(with.pixels);
    free(without.pixels);
    strike(&set);
}

static void no_sky_shows_where_the_default_mirror_meets_the_floor(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_box(&shapes, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    set_up set = {.floor = true};
    add_soup(&set, &shapes);
    render_frame frame = frame_of((vec3d){0.3, -0.9, 1.1}, (vec3d){-0.39, -0.3, 0}, 20, 300, 300,
                                  sun_towards((vec3d){0, 0, -1}));
    frame.has_mirror = true;
    frame.mirror = default_mirror(&set.scene.bounds, SCAPHE_UP_Z);
    frame.background = (float[]){1, 0, 0};
    picture image = shoot(&set, &frame);
    int sky = 0;
    for (int i = 0; i < 300 * 300; i++) {
        sky += picture_pixel(&image, i % 300, i / 300)[1] < 60;
    }
    assert_in_range(sky, 0, 3);
    free(image.pixels);
    strike(&set);
    soup_free(&shapes);
}

static void a_transparent_picture_shows_the_mirror(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_box(&shapes, (vec3d){0, 0, 0}, (vec3d){0.1, 0.1, 0.1});
    set_up set = {0};
    add_soup(&set, &shapes);
    render_frame frame = mirror_frame(sun_towards(sun));
    frame.transparent = true;
    picture image = shoot(&set, &frame);
    assert_in_range(pixel_at(&image, &frame, (vec3d){-2, 1.5, 1.5})[3], 40, 100);
    assert_int_equal(pixel_at(&image, &frame, (vec3d){-2, 1.5, 2.3})[3], 0);
    free(image.pixels);
    strike(&set);
    soup_free(&shapes);
}

static void the_reflected_geometry_can_be_shown_in_blue(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_box(&shapes, (vec3d){-1, -0.5, 0}, (vec3d){0, 0.5, 1});
    set_up set = {.floor = true};
    add_soup(&set, &shapes);
    render_frame frame = mirror_frame(point_light_at((vec3d){-1, 1, 1.5}));
    frame.overlays = SHOW_REFLECTED | SHOW_LIGHTS;
    frame.width *= 2;
    frame.height *= 2;
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        frame.has_mirror = mirrored;
        picture image = shoot(&set, &frame);
        const uint8_t *copy = pixel_at(&image, &frame, reflected((vec3d){-0.5, 0, 0.5}));
        assert_true(copy[2] > copy[0] + 80);
        const uint8_t *real = pixel_at(&image, &frame, (vec3d){-0.9, 0, 1});
        assert_true(real[2] < real[0] + 20);
        const uint8_t *dot = pixel_at(&image, &frame, (vec3d){-1, 1, 1.5});
        assert_true(dot[0] == 255 && dot[1] > 200 && dot[2] == 0);
        free(image.pixels);
    }
    strike(&set);
    soup_free(&shapes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_and_shadow_go_through_the_mirror_under_every_method),
        cmocka_unit_test(the_mirror_casts_a_shadow_only_while_it_is_there),
        cmocka_unit_test(a_mirror_may_lie_in_a_wall),
        cmocka_unit_test(a_lamp_is_thrown_back_through_the_outline),
        cmocka_unit_test(no_sky_shows_where_the_default_mirror_meets_the_floor),
        cmocka_unit_test(a_transparent_picture_shows_the_mirror),
        cmocka_unit_test(the_reflected_geometry_can_be_shown_in_blue),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
