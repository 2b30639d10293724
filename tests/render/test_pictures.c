// Materials, lights and anti-aliasing.
#include "studio.h"

#include "render/framing.h"
#include "render/solids.h"

static const float tile_uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
static const uint32_t tile_indices[] = {0, 1, 2, 0, 2, 3};
static const double tile_corners[] = {0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1};

// A unit square at a height of 1. The slanting sun puts its shadow two units to the west.
static scene_mesh tile(void) {
    return (scene_mesh){"tile",
                        {.base_colour = {1, 1, 1}, .roughness = 1},
                        .vertex_count = 4,
                        .positions = (double *)tile_corners,
                        .uvs = (float *)tile_uvs,
                        .triangle_count = 2,
                        .indices = (uint32_t *)tile_indices};
}

static void add_ground(set_up *set) {
    soup ground = {0};
    soup_add_ground(&ground, 4);
    add_soup(set, &ground);
    soup_free(&ground);
}

static render_frame from_above(void) {
    return frame_of((vec3d){-0.5, -0.5, 7}, (vec3d){-0.5, 0.5, 0}, 40, 160, 120,
                    sun_towards((vec3d){2, 0, 1}));
}

static int light_at(set_up *set, const render_frame *frame, double x, double y) {
    picture mask = shoot_mask(set, frame);
    int light = *pixel_at(&mask, frame, (vec3d){x, y, 0});
    free(mask.pixels);
    return light;
}

static void colours_come_out_as_they_went_in(void **state) {
    (void)state;
    uint8_t texels[] = {200, 30, 90, 255, 5, 128, 250, 255};
    scene_texture texture = {texels, 2, 1};
    scene_mesh textured = tile();
    textured.material.colour_texture = &texture;
    textured.material.wrap_u = SCAPHE_WRAP_CLAMP;
    scene_mesh coloured = tile();
    coloured.colours = (float[]){0.2F, 0.5F, 1, 0.2F, 0.5F, 1, 0.2F, 0.5F, 1, 0.2F, 0.5F, 1};
    coloured.placements = &(scaphe_placement){{{-1, 0, 0, -0.5}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    coloured.placement_count = 1;
    set_up set = {0};
    add_mesh(&set, textured);
    add_mesh(&set, coloured);
    render_frame frame = from_above();
    frame.data_colours = true;
    frame.background = (float[]){1, 1, 1};
    picture image = shoot(&set, &frame);
    const uint8_t expected[][3] = {{200, 30, 90}, {5, 128, 250}, {124, 188, 255}, {255, 255, 255}};
    const double places[] = {0.1, 0.9, -1, -2};
    for (int i = 0; i < 4; i++) {
        const uint8_t *seen = pixel_at(&image, &frame, (vec3d){places[i], 0.5, 1});
        for (int channel = 0; channel < 3; channel++) {
            assert_near(seen[channel], expected[i][channel], 2);
        }
    }
    free(image.pixels);
    strike(&set);
}

static void a_distant_texture_blends_in_linear_colour(void **state) {
    (void)state;
    enum { SIDE = 256 };
    static uint8_t texels[SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++) {
        memset(texels[i], (i + i / SIDE) % 2 ? 255 : 0, 4);
    }
    scene_texture texture = {texels[0], SIDE, SIDE};
    scene_mesh chequered = tile();
    chequered.material.colour_texture = &texture;
    set_up set = {0};
    add_mesh(&set, chequered);
    render_frame frame = from_above();
    frame.data_colours = true;
    picture image = shoot(&set, &frame);
    for (int i = 2; i < 9; i++) {
        assert_near(*pixel_at(&image, &frame, (vec3d){0.1 * i, 0.4, 1}), 185, 6);
    }
    free(image.pixels);
    strike(&set);
}

static void cut_outs_and_glass_let_light_and_sight_through(void **state) {
    (void)state;
    uint8_t texels[] = {255, 255, 255, 255, 255, 255, 255, 0};
    scene_texture texture = {texels, 2, 1};
    scene_mesh holed = tile();
    holed.material = (scene_material){{1, 0, 0}, .cutout_texture = &texture, .cutoff = 0.5F};
    scene_mesh pane = tile();
    pane.material = (scene_material){{0, 1, 0}, .glass = true, .opacity = 0.4F};
    pane.placements = &(scaphe_placement){{{1, 0, 0, 0}, {0, 1, 0, -1.2}, {0, 0, 1, 0}}};
    pane.placement_count = 1;
    for (int opaque = 0; opaque < 2; opaque++) {
        set_up set = {.all_opaque = opaque};
        add_mesh(&set, pane);
        add_mesh(&set, holed);
        add_ground(&set);
        render_frame frame = from_above();
        picture image = shoot(&set, &frame);
        assert_int_equal(pixel_at(&image, &frame, (vec3d){0.25, 0.5, 1})[1], 0);
        assert_int_equal(pixel_at(&image, &frame, (vec3d){0.75, 0.5, 1})[1] > 100, !opaque);
        const uint8_t *through_pane = pixel_at(&image, &frame, (vec3d){0.5, -0.7, 1});
        assert_true(through_pane[1] > through_pane[0] + 40 && (through_pane[0] > 60) == !opaque);
        free(image.pixels);
        for (int way = 0; way < 2; way++) {
            use_way(&frame, &exact_ways[way]);
            assert_int_equal(light_at(&set, &frame, -1.75, 0.5), 0);
            assert_int_equal(light_at(&set, &frame, -1.25, 0.5), opaque ? 0 : 255);
            assert_int_equal(light_at(&set, &frame, -1.5, -0.7), opaque ? 0 : 255);
        }
        strike(&set);
    }
}

static void a_cartoon_outline_hides_nothing_and_casts_nothing(void **state) {
    (void)state;
    soup shell = {0};
    soup_add_sphere(&shell, (vec3d){-0.5, -0.5, -1}, 1.2, 8, 0);
    soup_transform(&shell, -1, (vec3d){0}); // inside out, and round the tile
    scene_mesh outline = mesh_of(&shell);
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        outline.material = (scene_material){.one_sided = one_sided};
        set_up set = {0};
        add_mesh(&set, tile());
        add_mesh(&set, outline);
        render_frame frame = from_above();
        picture image = shoot(&set, &frame);
        assert_int_equal(*pixel_at(&image, &frame, (vec3d){0.5, 0.5, 1}) > 200, one_sided);
        assert_in_range(*pixel_at(&image, &frame, (vec3d){-0.4, 0.5, 1}), 0, 20);
        free(image.pixels);
        strike(&set);
    }
    soup_free(&shell);
}

static void a_mask_shows_a_cartoon_outline_and_its_shadow(void **state) {
    (void)state;
    soup shell = {0};
    soup_add_sphere(&shell, (vec3d){-0.5, -0.5, -1}, 0.9, 8, 0);
    soup_transform(&shell, -1, (vec3d){0});
    scene_mesh outline = mesh_of(&shell);
    outline.material = (scene_material){.one_sided = true};
    set_up set = {0};
    add_mesh(&set, tile());
    add_mesh(&set, outline);
    add_ground(&set);
    render_frame frame = from_above();
    for (int i = 0; i < 2 * EXACT_WAY_COUNT; i++) {
        use_way(&frame, &exact_ways[i / 2]);
        frame.mask_as_pictured = i % 2;
        picture mask = shoot_mask(&set, &frame);
        assert_int_equal(*pixel_at(&mask, &frame, (vec3d){0.02, 0.5, 1}), i % 2 ? 255 : 0);
        assert_int_equal(*pixel_at(&mask, &frame, (vec3d){-2.6, 0.5, 0}), i % 2 ? 255 : 0);
        free(mask.pixels);
    }
    strike(&set);
    soup_free(&shell);
}

static void shadows_follow_moving_vertices_and_placements(void **state) {
    (void)state;
    scene_mesh moving = tile();
    moving.animated = true;
    set_up set = {0};
    add_mesh(&set, moving);
    moving.placements = (scaphe_placement[]){{{{1, 0, 0, 0}, {0, 0.2, 0, -1}, {0, 0, 1, 0}}},
                                             {{{1, 0, 0, 0}, {0, -0.2, 0, -0.3}, {0, 0, 1, 0}}}};
    moving.placement_count = 2;
    add_mesh(&set, moving);
    add_ground(&set);
    render_frame frame = from_above();
    for (int step = 0; step < 2; step++) {
        for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
            use_way(&frame, way);
            assert_int_equal(light_at(&set, &frame, -1.5, 0.2), step ? 255 : 0);
            assert_int_equal(light_at(&set, &frame, -1.5, 1.2), step ? 0 : 255);
            assert_int_equal(light_at(&set, &frame, -1.5, -0.9), 0);
            assert_int_equal(light_at(&set, &frame, -1.5, -0.4), step ? 255 : 0);
        }
        for (int i = 0; i < 4; i++) {
            set.scene.meshes[0].positions[3 * i + 1] += 0.5;
        }
        set.scene.meshes[1].placements[1].m[0][3] += 2;
        assert_ok(renderer_follow_pose(set.painter, &error));
    }
    strike(&set);
}

static void each_light_has_its_own_shadow(void **state) {
    (void)state;
    set_up set = {0};
    add_mesh(&set, tile());
    add_ground(&set);
    render_frame frame = from_above();
    frame.light_count = 3;
    frame.lights[0].colour[0] = 1;
    frame.lights[1] = (render_light){point_light_at((vec3d){0.5, 3, 3}), .colour = {0, 1, 0}};
    frame.lights[2] = (render_light){sun_towards((vec3d){1, -1.2, 1}), .colour = {0, 0, 1}};
    const vec3d shadows[] = {{-1.5, 0.5, 0}, {0.5, -0.9, 0}, {-0.5, 1.7, 0}};
    for (const shadow_way *way = exact_ways; way < exact_ways + EXACT_WAY_COUNT; way++) {
        use_way(&frame, way);
        picture image = shoot(&set, &frame);
        frame.method = RENDER_NO_SHADOWS;
        picture plain = shoot(&set, &frame);
        for (int i = 0; i < 9; i++) {
            int loss = pixel_at(&plain, &frame, shadows[i / 3])[i % 3] -
                       pixel_at(&image, &frame, shadows[i / 3])[i % 3];
            assert_true(i / 3 == i % 3 ? loss > 30 : loss == 0);
        }
        free(image.pixels);
        free(plain.pixels);
    }
    strike(&set);
}

static void a_transparent_picture_keeps_the_floors_shadow(void **state) {
    (void)state;
    soup box = {0};
    soup_add_box(&box, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    set_up set = {.floor = true};
    add_soup(&set, &box);
    render_frame frame = from_above();
    frame.transparent = true;
    for (frame.samples = 1; frame.samples < 3; frame.samples++) {
        picture image = shoot(&set, &frame);
        assert_int_equal(image.channels, 4);
        assert_int_equal(pixel_at(&image, &frame, (vec3d){0.5, 0.5, 1})[3], 255);
        assert_int_equal(pixel_at(&image, &frame, (vec3d){-1, -1, 0})[3], 0);
        const uint8_t *shadow = pixel_at(&image, &frame, (vec3d){-1, 0.5, 0});
        assert_int_equal(shadow[0], 0);
        assert_in_range(shadow[3], 60, 160);
        free(image.pixels);
    }
    strike(&set);
    soup_free(&box);
}

static void the_floor_gives_way_to_a_ground_and_to_an_eye_below_it(void **state) {
    (void)state;
    scene_mesh ground = tile();
    ground.material = (scene_material){{1, 0, 0}};
    set_up set = {.floor = true};
    add_mesh(&set, ground);
    static const double heights[] = {0.3, 1e-3, -0.3};
    for (size_t i = 0; i < 3; i++) {
        vec3d middle = {0.5, 0.5, 1};
        render_frame frame = frame_of(vec3d_along(middle, (vec3d){0.2, -0.7, 1}, heights[i]),
                                      middle, 30, 64, 48, sun_towards((vec3d){0, 0.2, heights[i]}));
        picture image = shoot(&set, &frame);
        for (int p = 0; p < image.width * image.height; p++) {
            assert_int_equal(picture_pixel(&image, p % image.width, p / image.width)[1], 0);
        }
        free(image.pixels);
    }
    strike(&set);
}

static void the_floor_blocks_a_light_below_it(void **state) {
    (void)state;
    soup box = {0};
    soup_add_box(&box, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    set_up set = {.floor = true};
    add_soup(&set, &box);
    for (int i = 0; i < 6; i++) {
        render_frame frame = frame_of((vec3d){4, 0, 2}, (vec3d){1, 0.5, 0.5}, 30, 32, 32,
                                      sun_towards((vec3d){1, 0, i % 2 ? -1 : 1}));
        use_way(&frame, &exact_ways[i < 3 ? 0 : 3]);
        picture mask = shoot_mask(&set, &frame);
        assert_int_equal(*picture_pixel(&mask, 16, 16), i % 2 ? 0 : 255);
        free(mask.pixels);
    }
    strike(&set);
    soup_free(&box);
}

static void only_closed_outward_meshes_are_solid(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_box(&shapes, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    soup_add_sphere(&shapes, (vec3d){9, 0, 0}, 4, 6, 0.2);
    scene_mesh mesh = mesh_of(&shapes);
    assert_true(is_solid(&mesh));
    for (size_t t = 0; t < 12; t++) { // turns the box inside out, a triangle at a time
        uint32_t first = mesh.indices[3 * t];
        mesh.indices[3 * t] = mesh.indices[3 * t + 1];
        mesh.indices[3 * t + 1] = first;
        assert_false(is_solid(&mesh));
    }
    soup_free(&shapes);
    soup_add_open_box(&shapes, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    mesh = mesh_of(&shapes);
    assert_false(is_solid(&mesh));
    soup_free(&shapes);
}

static double distance_from(set_up *set, const render_frame *frame, const picture *ideal) {
    picture image = shoot(set, frame);
    double squares = 0;
    for (int i = 0; i < 3 * image.width * image.height; i++) {
        squares += pow(image.pixels[i] - ideal->pixels[i], 2);
    }
    free(image.pixels);
    return sqrt(squares);
}

static void fxaa_and_samples_come_closer_to_the_ideal_edge(void **state) {
    (void)state;
    set_up set = {0};
    add_mesh(&set, tile());
    add_ground(&set);
    render_frame frame = from_above();
    frame.camera.eye[0] = -0.3; // so that every edge slants
    frame.samples = 64;
    picture ideal = shoot(&set, &frame);
    frame.samples = 1;
    double jagged = distance_from(&set, &frame, &ideal);
    frame.antialiasing = AA_AUTO;
    assert_true(distance_from(&set, &frame, &ideal) < 0.6 * jagged);
    frame.samples = 9;
    assert_true(distance_from(&set, &frame, &ideal) < 0.3 * jagged);
    free(ideal.pixels);
    strike(&set);
}

static void a_framed_scene_fills_the_picture_and_fits_in_it(void **state) {
    (void)state;
    static const vec3d sizes[] = {{1, 1, 1}, {30, 20, 0.1}, {0.01, 0.01, 0.2}, {5e4, 1, 1}};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        soup box = {0};
        soup_add_box(&box, (vec3d){0}, sizes[i / 2]);
        soup_transform(&box, 1, (vec3d){5e5, -5e6, 70});
        set_up set = {0};
        add_soup(&set, &box);
        render_frame frame = {i % 2 ? 300 : 1600, 900, .camera.fov = 35};
        frame_scene(&set.scene, &set.scene.bounds, SCAPHE_UP_Z, frame.width / 900.0, &frame.camera);
        double farthest = 0;
        for (size_t v = 0; v < box.vertex_count; v++) {
            double at[2];
            assert_true(
                project_point(&frame, SCAPHE_UP_Z, set.scene.meshes->positions + 3 * v, at));
            farthest =
                fmax(farthest, fmax(fabs(2 * at[0] / frame.width - 1), fabs(at[1] / 450 - 1)));
        }
        assert_near(farthest, 0.85, 0.1);
        strike(&set);
        soup_free(&box);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_come_out_as_they_went_in),
        cmocka_unit_test(a_distant_texture_blends_in_linear_colour),
        cmocka_unit_test(cut_outs_and_glass_let_light_and_sight_through),
        cmocka_unit_test(a_cartoon_outline_hides_nothing_and_casts_nothing),
        cmocka_unit_test(a_mask_shows_a_cartoon_outline_and_its_shadow),
        cmocka_unit_test(shadows_follow_moving_vertices_and_placements),
        cmocka_unit_test(each_light_has_its_own_shadow),
        cmocka_unit_test(a_transparent_picture_keeps_the_floors_shadow),
        cmocka_unit_test(the_floor_gives_way_to_a_ground_and_to_an_eye_below_it),
        cmocka_unit_test(the_floor_blocks_a_light_below_it),
        cmocka_unit_test(only_closed_outward_meshes_are_solid),
        cmocka_unit_test(fxaa_and_samples_come_closer_to_the_ideal_edge),
        cmocka_unit_test(a_framed_scene_fills_the_picture_and_fits_in_it),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
