// Where each kind of shadow volume is right, and the failure that it is known for.
#include "host.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

static const scaphe_gl_method robust[] = {SCAPHE_GL_VOLUME, SCAPHE_GL_ZFAIL};
static const vec3d up = {0, 0, 1};
static const host_view outside = {.eye = {3.1, -7.3, 4.2}, .target = {0, 0, 0.5}};

static void assert_right(host *viewer, scaphe_gl_method method) {
    mask_errors errors = host_check(viewer, method);
    if (!meets_mask_bar(&errors) || errors.blocked < errors.pixels / 200) {
        fail_test("%s: %zu pixels are wrong, %zu of them in flat regions; %zu are in shadow",
                  scaphe_gl_describe(method)->name, errors.wrong, errors.wrong_in_flat,
                  errors.blocked);
    }
}

static void assert_robust_methods_right(host *viewer) {
    viewer->frame.casters_in_depth = false;
    for (size_t i = 0; i < COUNT(robust); i++) {
        assert_right(viewer, robust[i]);
    }
    viewer->frame.casters_in_depth = true;
    assert_right(viewer, SCAPHE_GL_VOLUME);
}

static void assert_leaks(host *viewer, scaphe_gl_method method) {
    mask_errors errors = host_check(viewer, method);
    assert_in_range(errors.leaks, errors.pixels / 200, errors.pixels);
}

static void add_sheet(soup *scene, double half_width, double height) {
    soup_add_quad(scene, (vec3d){-half_width, -half_width, height},
                  (vec3d){half_width, -half_width, height}, (vec3d){half_width, half_width, height},
                  (vec3d){-half_width, half_width, height});
}

static void finish(host *viewer, soup *scene) {
    host_destroy(viewer);
    soup_free(scene);
}

static void all_are_right_for_one_solid_seen_from_the_light(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 6);
    soup_add_sphere(&scene, (vec3d){0, 0, 1.3}, 1, 12, 0);
    host *viewer = host_create(&scene, &outside);
    const scaphe_light lights[] = {
        sun_towards((vec3d){-1, 0.3, 1.4}),
        point_light_at((vec3d){-2, 1, 5}),
        {SCAPHE_SPOT, .position = {-2, 1, 5}, .direction = {2, -1, -4}, .cone_angle = 22},
    };
    for (size_t i = 0; i < COUNT(lights); i++) {
        viewer->frame.light = lights[i];
        for (scaphe_gl_method method = SCAPHE_GL_VOLUME; method <= SCAPHE_GL_XOR; method++) {
            assert_right(viewer, method);
        }
    }
    finish(viewer, &scene);
}

static void xor_cancels_where_shadows_overlap(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 6);
    soup_add_box(&scene, (vec3d){-1.5, -1, 1}, (vec3d){1, 1, 1.2});
    soup_add_box(&scene, (vec3d){-1, -1.5, 2}, (vec3d){1.5, 0.7, 2.2});
    host *viewer = host_create(&scene, &outside);
    viewer->frame.light = sun_towards((vec3d){-0.1, 0.2, 1});
    assert_leaks(viewer, SCAPHE_GL_XOR);
    assert_right(viewer, SCAPHE_GL_ZPASS);
    assert_right(viewer, SCAPHE_GL_ZP_PLUS);
    assert_robust_methods_right(viewer);
    finish(viewer, &scene);
}

static void zpass_fails_once_the_near_rectangle_is_in_shadow(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 8);
    soup_add_box(&scene, (vec3d){-2, -2, 3}, (vec3d){2, 2, 3.3});
    const host_view inside = {.eye = {0.3, -1.2, 1.5}, .target = {0.5, 3, 0}};
    const host_view astride = {.eye = {2.02, -1.2, 1.5}, .target = {1.9, 3, 0}, .near = 0.5};
    host *viewer = host_create(&scene, &inside);
    for (int i = 0; i < 4; i++) {
        host_look(viewer, i % 2 ? &astride : &inside);
        viewer->frame.light = i / 2 ? point_light_at((vec3d){2.01, 0.3, 9}) : sun_towards(up);
        assert_leaks(viewer, SCAPHE_GL_XOR);
        assert_leaks(viewer, SCAPHE_GL_ZPASS);
        assert_right(viewer, SCAPHE_GL_ZP_PLUS);
        assert_robust_methods_right(viewer);
    }
    finish(viewer, &scene);
}

static void zp_plus_fails_when_the_light_is_in_the_near_plane(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 12);
    add_sheet(&scene, 6, 3);
    host *viewer = host_create(&scene, &(host_view){.eye = {0.3, -4, 1}, .target = {0.3, 4, 1}});
    viewer->frame.light = sun_towards((vec3d){0.2, 0.05, 1});
    assert_right(viewer, SCAPHE_GL_ZP_PLUS);
    viewer->frame.light = sun_towards((vec3d){0.2, 0, 1});
    assert_leaks(viewer, SCAPHE_GL_ZP_PLUS);
    assert_robust_methods_right(viewer);
    finish(viewer, &scene);
}

static void only_volume_outlasts_eight_bits(void **state) {
    (void)state;
    for (int count = 128; count <= 512; count *= 2) {
        soup scene = {0};
        soup_add_ground(&scene, 6);
        for (int i = 0; i < count; i++) {
            add_sheet(&scene, 1, 2 + 0.001 * i);
        }
        host_view view = {.eye = {3.1, -7.3, 1.7}, .width = 128, .height = 96};
        host *viewer = host_create(&scene, &view);
        viewer->frame.light = sun_towards((vec3d){0.01, 0.02, 1});
        assert_right(viewer, SCAPHE_GL_VOLUME);
        (count < 256 ? assert_right : assert_leaks)(viewer, SCAPHE_GL_ZFAIL);

        view.eye = (vec3d){0.2, -0.7, 0.6};
        view.target = (vec3d){0, 1, 0};
        host_look(viewer, &view);
        assert_right(viewer, SCAPHE_GL_VOLUME);
        finish(viewer, &scene);
    }
}

// Open, loose, doubled, turned any way, crossing each other, and with several on one edge.
static soup untidy_scene(random_state *random) {
    soup tidy = {0}, scene = {0};
    soup_add_sphere(&tidy, (vec3d){-1, 0.5, 1.2}, 1, 8, 0.3);
    soup_add_sphere(&tidy, (vec3d){-0.3, 0.2, 1.6}, 0.8, 6, 0);
    soup_add_open_box(&tidy, (vec3d){1, -1, 0.4}, (vec3d){2, 0, 1.4});
    soup_add_box(&tidy, (vec3d){2, 0, 0.4}, (vec3d){3, 1, 1.4});
    soup_add_leaves(&tidy, random, (vec3d){0, -1.5, 2.5}, 1, 0.5, 60);
    for (int fin = 0; fin < 5; fin++) {
        soup_add_triangle(&tidy, (vec3d){-2, -2, 0.2}, (vec3d){-2, -2, 2},
                          (vec3d){-2 + cos(fin), -2 + sin(fin), 1});
    }
    soup_add_triangle(&tidy, up, up, (vec3d){1, 1, 1});
    soup_add_ground(&scene, 8);
    for (size_t t = 0; t < tidy.triangle_count; t++) {
        vec3d c[3];
        soup_corners(&tidy, t, c);
        size_t fate = random_below(random, 20);
        for (int copies = fate == 0 ? 0 : fate == 1 ? 2 : 1; copies > 0; copies--) {
            size_t flip = random_below(random, 2);
            soup_add_triangle(&scene, c[0], c[1 + flip], c[2 - flip]);
        }
    }
    soup_free(&tidy);
    return scene;
}

static void any_mesh_is_right_from_any_camera(void **state) {
    (void)state;
    random_state random = {4};
    soup scene = untidy_scene(&random);
    host *viewer = host_create(&scene, &outside);
    size_t blocked = 0, pixels = 0;
    for (int i = 0; i < 24; i++) {
        host_view view = {.eye = random_in_box(&random, (vec3d){-3, -3, 0.1}, (vec3d){3, 3, 3}),
                          .target = {0, 0, 0.3},
                          .fov = 70,
                          .near = i % 3 ? 0.01 : 0.7, // the larger cuts into casters
                          .depth = i % 4 == 3 ? DEPTH_CLASSIC_24 : DEPTH_REVERSED_FLOAT};
        host_look(viewer, &view);
        vec3d light = random_in_box(&random, (vec3d){-3, -3, 0.5}, (vec3d){3, 3, 4});
        viewer->frame.light = i % 2 ? point_light_at(light) : sun_towards(light);
        viewer->frame.casters_in_depth = true;
        for (size_t m = 0; m < COUNT(robust); m++) {
            mask_errors errors = host_check(viewer, robust[m]);
            assert_mask_bar(errors);
            blocked += errors.blocked;
            pixels += errors.pixels;
        }
    }
    assert_true(blocked > pixels / 10);
    finish(viewer, &scene);
}

static void the_eye_may_lie_on_a_volumes_boundary(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 8);
    add_sheet(&scene, 2, 3);
    soup_add_box(&scene, (vec3d){-1, 3, 0}, (vec3d){0, 4, 1});
    // Under the sheet's edge, corner and diagonal, and then a hair to either side of its edge.
    const vec3d eyes[] = {{2, -1, 1.5},        {2, -2, 1.5},        {-1, -1, 1.5},
                          {2 + 3e-7, -1, 1.5}, {2 - 3e-7, -1, 1.5}, {2 + 1e-3, -1, 1.5}};
    host *viewer = host_create(&scene, &outside);
    for (size_t i = 0; i < COUNT(eyes); i++) {
        host_look(viewer, &(host_view){.eye = eyes[i], .target = {0.4, 2, 0}});
        viewer->frame.light = sun_towards(up);
        assert_robust_methods_right(viewer);
        viewer->frame.light = point_light_at(vec3d_along(eyes[i], up, 5));
        assert_robust_methods_right(viewer);
    }
    finish(viewer, &scene);
}

static void a_light_at_the_eye_shadows_nothing(void **state) {
    (void)state;
    random_state random = {5};
    soup scene = untidy_scene(&random);
    host *viewer = host_create(&scene, &outside);
    viewer->frame.light = point_light_at(outside.eye);
    for (size_t i = 0; i < COUNT(robust); i++) {
        mask_errors errors = host_check(viewer, robust[i]);
        assert_mask_bar(errors);
        assert_true(errors.lit > errors.pixels / 2);
    }
    finish(viewer, &scene);
}

static void a_solid_may_hold_the_light_or_the_eye(void **state) {
    (void)state;
    for (int inside_out = 0; inside_out < 2; inside_out++) {
        soup scene = {0};
        soup_add_box(&scene, (vec3d){-1, -1, -0.5}, (vec3d){1, 1, 2});
        for (size_t t = 0; inside_out && t < scene.triangle_count; t++) {
            uint32_t first = scene.indices[3 * t];
            scene.indices[3 * t] = scene.indices[3 * t + 1];
            scene.indices[3 * t + 1] = first;
        }
        soup_add_ground(&scene, 6);
        host *viewer = host_create(&scene, &outside);
        viewer->frame.light = point_light_at((vec3d){0.2, 0.1, 1});
        assert_robust_methods_right(viewer);
        host_look(viewer, &(host_view){.eye = {0.3, -0.8, 1.5}, .target = {0, 1, 0}});
        viewer->frame.light = sun_towards((vec3d){0.3, -0.5, 1});
        assert_robust_methods_right(viewer);
        finish(viewer, &scene);
    }
}

static void every_depth_convention_and_projection_works(void **state) {
    (void)state;
    random_state random = {6};
    soup scene = untidy_scene(&random);
    host *viewer = host_create(&scene, &outside);
    for (int i = 0; i < 2 * DEPTH_KIND_COUNT; i++) {
        host_view view = outside;
        view.depth = i / 2;
        view.orthographic_height = i % 2 ? 7 : 0;
        view.near = 3;
        view.far = 13; // within the ground
        host_look(viewer, &view);
        viewer->frame.light = sun_towards((vec3d){-1, 0.3, 1.4});
        assert_robust_methods_right(viewer);
        viewer->frame.light = point_light_at((vec3d){1.2, -3, 4.5});
        assert_robust_methods_right(viewer);
    }
    finish(viewer, &scene);
}

static void a_plan_view_shows_shadows_from_behind_the_camera(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 6);
    add_sheet(&scene, 1, 9);
    host *viewer = host_create(
        &scene,
        &(host_view){.eye = {0.1, 0.2, 5}, .target = {0.1, 0.2, 0}, .orthographic_height = 7});
    viewer->frame.light = sun_towards(up);
    assert_robust_methods_right(viewer);
    finish(viewer, &scene);
}

static void the_scenes_scale_does_not_matter(void **state) {
    (void)state;
    const double scales[] = {1e-6, 1e-3, 1e3, 1e9};
    for (size_t i = 0; i < COUNT(scales); i++) {
        random_state random = {7};
        soup scene = untidy_scene(&random);
        soup_transform(&scene, scales[i], (vec3d){0});
        host_view view = {.eye = vec3d_scale((vec3d){0.4, -0.9, 0.5}, scales[i]),
                          .target = vec3d_scale((vec3d){-1, 3, 0}, scales[i]),
                          .near = 0.01 * scales[i]};
        host *viewer = host_create(&scene, &view);
        viewer->frame.light = sun_towards((vec3d){-0.7, 0.8, 1});
        assert_robust_methods_right(viewer);
        viewer->frame.light = point_light_at(vec3d_scale((vec3d){-2, 2, 4}, scales[i]));
        assert_robust_methods_right(viewer);
        finish(viewer, &scene);
    }
}

// The host draws only the ground, which is the first two triangles.
static host *create_with_unseen_casters(soup *ground, const soup *scene) {
    soup_add_ground(ground, 8);
    host *whole = host_create(scene, &outside), *viewer = host_create(ground, &outside);
    scaphe_scene *exact = viewer->exact_scene;
    viewer->exact_scene = whole->exact_scene;
    whole->exact_scene = exact;
    host_set_casters(viewer, &whole->mesh, 1);
    host_destroy(whole);
    return viewer;
}

static void casters_need_not_be_drawn(void **state) {
    (void)state;
    random_state random = {8};
    soup scene = untidy_scene(&random), ground = {0};
    host *viewer = create_with_unseen_casters(&ground, &scene);
    viewer->frame.light = sun_towards((vec3d){-1, 0.3, 1.4});
    for (scaphe_gl_method method = SCAPHE_GL_VOLUME; method <= SCAPHE_GL_ZPASS; method++) {
        assert_right(viewer, method);
    }
    viewer->frame.casters_in_depth = true; // untrue, so the caps are missed
    mask_errors errors = host_check(viewer, SCAPHE_GL_VOLUME);
    assert_false(meets_mask_bar(&errors));
    finish(viewer, &scene);
    soup_free(&ground);
}

static void a_cutout_casts_whole_even_where_depth_has_its_holes(void **state) {
    (void)state;
    soup sheet = {0}, ground = {0};
    add_sheet(&sheet, 1, 1.5);
    host *viewer = create_with_unseen_casters(&ground, &sheet);
    host *source = host_create(&sheet, &outside);
    scaphe_gl_mesh mesh = source->mesh;
    mesh.cutout = (scaphe_gl_cutout){host_make_texture(GL_RGBA8, 1, 1), .uvs = mesh.vertices};
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[4]){0});
    host_set_casters(viewer, &mesh, 1);
    viewer->frame.light = sun_towards((vec3d){-1, 0.3, 1.4});
    assert_robust_methods_right(viewer);
    assert_false(scaphe_gl_describe(SCAPHE_GL_VOLUME)->cutouts);
    glDeleteTextures(1, &mesh.cutout.texture);
    finish(source, &sheet);
    finish(viewer, &ground);
}

static void add_placed(soup *scene, const soup *part, const scaphe_placement *placement) {
    uint32_t first = (uint32_t)scene->vertex_count;
    for (size_t i = 0; i < part->vertex_count; i++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) {
            const double *row = placement->m[axis];
            p[axis] = vec3d_dot(vec3d_load(row), part->vertices[i]) + row[3];
        }
        soup_add_vertex(scene, vec3d_load(p));
    }
    for (const uint32_t *c = part->indices; c < part->indices + 3 * part->triangle_count; c += 3) {
        soup_add_face(scene, first + c[0], first + c[1], first + c[2]);
    }
}

static void placed_copies_cast_in_several_chunks(void **state) {
    (void)state;
    enum { COPIES = 1500, SEEN = 3 };
    soup part = {0}, scene = {0};
    soup_add_sphere(&part, (vec3d){0}, 1, 12, 0.2);
    soup_add_ground(&scene, 8);
    // The copies that matter come first, midway and last. The rest lie far under the ground.
    static const scaphe_placement seen[SEEN] = {
        {{{1, 0, 0, -2}, {0, 1, 0, 0}, {0, 0, 1, 1.5}}},
        {{{-0.5, 0, 0, 0}, {0, 1, 0, 1}, {0, 0, 1, 2}}},
        {{{0, -1, 0.5, 2}, {1, 0, 0, -1}, {0, 0, 0.5, 1}}},
    };
    scaphe_placement *placements = must_allocate(COPIES, sizeof *placements);
    for (size_t i = 0; i < COPIES; i++) {
        placements[i] = (scaphe_placement){{{1, 0, 0, 9}, {0, 1, 0, -9}, {0, 0, 1, -20}}};
    }
    for (size_t i = 0; i < SEEN; i++) {
        placements[i * (COPIES - 1) / (SEEN - 1)] = seen[i];
        add_placed(&scene, &part, &seen[i]);
    }
    host *source = host_create(&part, &outside), *viewer = host_create(&scene, &outside);
    scaphe_gl_mesh mesh = source->mesh;
    mesh.placements = placements;
    mesh.placement_count = COPIES;
    host_set_casters(viewer, &mesh, 1);
    viewer->frame.light = sun_towards((vec3d){-1, 0.3, 1.4});
    viewer->frame.casters_in_depth = true;
    assert_right(viewer, SCAPHE_GL_VOLUME);

    assert_ok(scaphe_gl_scene_set_placements(viewer->scene, 0, seen, SEEN, &error));
    assert_robust_methods_right(viewer);
    assert_ok(scaphe_gl_scene_set_placements(viewer->scene, 0, NULL, 0, &error));
    assert_leaks(viewer, SCAPHE_GL_VOLUME);
    free(placements);
    finish(source, &part);
    finish(viewer, &scene);
}

static void a_moving_mesh_may_come_apart(void **state) {
    (void)state;
    random_state random = {9};
    soup before = untidy_scene(&random);
    random = (random_state){9};
    soup after = untidy_scene(&random);
    for (size_t i = 4; i < after.vertex_count; i++) {
        after.vertices[i].x += i < after.vertex_count / 4 ? -0.5 : 0.25;
        after.vertices[i].z += i % 7 == 0 ? 0.125 : 0;
    }
    host *first = host_create(&before, &outside), *second = host_create(&after, &outside);
    first->mesh.moving = true;
    host_set_casters(second, &first->mesh, 1);
    second->frame.light = point_light_at((vec3d){-2, 1, 5});
    assert_leaks(second, SCAPHE_GL_VOLUME);

    glBindBuffer(GL_COPY_READ_BUFFER, second->vertex_buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, first->vertex_buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                        (GLsizeiptr)(12 * after.vertex_count));
    assert_robust_methods_right(second);
    finish(first, &before);
    finish(second, &after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_are_right_for_one_solid_seen_from_the_light),
        cmocka_unit_test(xor_cancels_where_shadows_overlap),
        cmocka_unit_test(zpass_fails_once_the_near_rectangle_is_in_shadow),
        cmocka_unit_test(zp_plus_fails_when_the_light_is_in_the_near_plane),
        cmocka_unit_test(only_volume_outlasts_eight_bits),
        cmocka_unit_test(any_mesh_is_right_from_any_camera),
        cmocka_unit_test(the_eye_may_lie_on_a_volumes_boundary),
        cmocka_unit_test(a_light_at_the_eye_shadows_nothing),
        cmocka_unit_test(a_solid_may_hold_the_light_or_the_eye),
        cmocka_unit_test(every_depth_convention_and_projection_works),
        cmocka_unit_test(a_plan_view_shows_shadows_from_behind_the_camera),
        cmocka_unit_test(the_scenes_scale_does_not_matter),
        cmocka_unit_test(casters_need_not_be_drawn),
        cmocka_unit_test(a_cutout_casts_whole_even_where_depth_has_its_holes),
        cmocka_unit_test(placed_copies_cast_in_several_chunks),
        cmocka_unit_test(a_moving_mesh_may_come_apart),
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
