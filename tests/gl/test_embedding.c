// What hosts bring: depth conventions, cut-outs, moving meshes, several lights and GL state.
#include "odd_state.h"
#include "tracing.h"

static const host_view overview = {.eye = {5, -7, 4}, .target = {0, 0, 0.8}, .near = 1, .far = 40};

static const scaphe_gl_method light_space_methods[] = {SCAPHE_GL_FRUSTUM, SCAPHE_GL_MAP,
                                                       SCAPHE_GL_PCSS, SCAPHE_GL_HYBRID};

// With a light so small that every method should come close to the hard shadow.
static void assert_all_near_exact(host *viewer, size_t most_wrong, size_t most_in_flat) {
    viewer->frame.light_radius = 0.01;
    for (size_t i = 0; i < 4 && scaphe_gl_describe(light_space_methods[i]); i++) {
        host_draw_mask(viewer, light_space_methods[i]);
        round_mask(viewer);
        mask_errors errors = host_compare(viewer);
        assert_true(errors.lit > 1000 && errors.blocked > 1000);
        if (errors.wrong > most_wrong || errors.wrong_in_flat > most_in_flat) {
            fail_test("%s, depth %d: %zu pixels are wrong, %zu in flat regions",
                      scaphe_gl_describe(light_space_methods[i])->name, viewer->view.depth,
                      errors.wrong, errors.wrong_in_flat);
        }
    }
}

static void every_depth_convention_works_with_or_without_normals(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_terrain(&scene, 6, 0.2, 6);
    soup_add_box(&scene, (vec3d){1, -0.5, -1}, (vec3d){2.1, 0.6, 1.3});
    soup_add_sphere(&scene, (vec3d){-1.2, 0.4, 1.5}, 1.2, 6, 0);
    host *viewer = host_create(&scene, &overview);
    for (int i = 0; i < 3 * DEPTH_KIND_COUNT; i++) {
        host_view view = overview;
        view.depth = i / 3;
        view.no_normals = i % 3 == 1;
        view.orthographic_height = i % 3 == 2 ? 8 : 0;
        host_look(viewer, &view);
        viewer->frame.light =
            i % 2 ? sun_towards((vec3d){-1, 0.4, 0.9}) : point_light_at((vec3d){-4, 1, 5});
        assert_mask_bar(trace_every_way(viewer));
        assert_all_near_exact(viewer, 150, 20);
    }
    host_destroy(viewer);
    soup_free(&scene);
}

static void cutouts_cast_their_shape_with_each_kind_of_wrap(void **state) {
    (void)state;
    enum { SIDE = 5 };
    static const float uvs[4][2] = {{-0.7F, -0.4F}, {1.6F, -0.5F}, {1.9F, 1.3F}, {-0.3F, 1.8F}};
    uint8_t texels[SIDE * SIDE][4] = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        texels[i][3] = (uint8_t)(i * 97);
    }
    soup floor = {0}, sheet = {0};
    soup_add_ground(&floor, 8);
    soup_add_quad(&sheet, (vec3d){-3, -2, 1}, (vec3d){2, -3, 2}, (vec3d){3, 2, 3},
                  (vec3d){-2, 3, 1});
    host *viewer = host_create(&floor, &overview), *source = host_create(&sheet, &overview);
    scaphe_gl_mesh mesh = source->mesh;
    mesh.cutout = (scaphe_gl_cutout){
        host_make_texture(GL_RGBA8, SIDE, SIDE), 0.4F, {host_make_buffer(uvs, sizeof uvs)}};
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    scaphe_mesh exact = soup_mesh(&sheet);
    exact.cutout = (scaphe_cutout){&texels[0][3], SIDE, SIDE, 4, 0.4F, {uvs, 4}};
    for (int wrap = 0; wrap < 3; wrap++) {
        mesh.cutout.wrap_u = exact.cutout.wrap_u = wrap;
        mesh.cutout.wrap_v = exact.cutout.wrap_v = (wrap + 1) % 3;
        replace_casters(viewer, &mesh, &exact);
        viewer->frame.light =
            wrap ? point_light_at((vec3d){-1, 1, 7}) : sun_towards((vec3d){-0.3, 0.4, 1});
        assert_mask_bar(trace_every_way(viewer));
        assert_all_near_exact(viewer, 150, 5);
    }
    glDeleteTextures(1, &mesh.cutout.texture);
    glDeleteBuffers(1, &mesh.cutout.uvs.buffer);
    host_destroy(viewer);
    host_destroy(source);
    soup_free(&floor);
    soup_free(&sheet);
}

static void a_moving_mesh_casts_from_where_it_is_now(void **state) {
    (void)state;
    soup floor = {0}, ball = {0};
    soup_add_ground(&floor, 8);
    soup_add_sphere(&ball, (vec3d){0}, 0.1, 8, 0.1);
    host *viewer = host_create(&floor, &overview), *source = host_create(&ball, &overview);
    source->mesh.moving = true;
    soup_transform(&ball, 20, (vec3d){-6, 3, 14});
    scaphe_mesh exact = soup_mesh(&ball);
    replace_casters(viewer, &source->mesh, &exact);
    repose(source);
    viewer->frame.light = sun_towards((vec3d){-6, 3, 14});
    assert_all_near_exact(viewer, 30, 0);
    host_destroy(viewer);
    host_destroy(source);
    soup_free(&floor);
    soup_free(&ball);
}

static void draw_unread(host *viewer, GLuint mask) {
    assert_ok(scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &viewer->frame, mask, &error));
}

static void assert_texture_holds(const host *viewer, GLuint texture, const uint8_t *expected) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, viewer->mask);
    assert_memory_equal(viewer->mask, expected, pixel_count(viewer));
}

static void a_second_light_leaves_the_firsts_mask_alone(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    GLuint first = host_make_texture(GL_R8, viewer->view.width, viewer->view.height);
    viewer->frame.light_radius = 0.1;
    for (size_t i = 0; i < 4 && scaphe_gl_describe(light_space_methods[i]); i++) {
        viewer->frame.light = sun_towards((vec3d){-1, 0.4, 0.9});
        host_draw_mask(viewer, light_space_methods[i]);
        uint8_t *alone = copy_of_mask(viewer);
        draw_unread(viewer, first);
        viewer->frame.light = point_light_at((vec3d){2, -2, 3});
        draw_unread(viewer, viewer->mask_texture);
        assert_texture_holds(viewer, first, alone);
        free(alone);
    }
    glDeleteTextures(1, &first);
    host_destroy(viewer);
    soup_free(&scene);
}

static void antialiasing_brings_an_edge_nearer_to_its_true_coverage(void **state) {
    (void)state;
    soup scene = {0};
    soup_add_ground(&scene, 9);
    soup_add_triangle(&scene, (vec3d){-50, -10, 20}, (vec3d){50, 10, 20}, (vec3d){0, -50, 20});
    host *viewer = host_create(&scene, &(host_view){.eye = {0, 0, 5}, .orthographic_height = 6});
    viewer->frame.light = sun_towards((vec3d){0, 0, 1});
    double errors[2] = {0};
    for (int smooth = 0; smooth < 2; smooth++) {
        viewer->frame.antialias = smooth;
        host_draw_mask(viewer, SCAPHE_GL_FRUSTUM);
        for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
            vec3d at = viewer->positions[pixel];
            double coverage = fmin(fmax((at.y - at.x / 5) * 192 / 6 + 0.5, 0), 1);
            errors[smooth] += pow(viewer->mask[pixel] / 255.0 - coverage, 2);
        }
    }
    assert_true(errors[0] > 15);
    assert_near(errors[1] / errors[0], 0, 0.5);
    host_destroy(viewer);
    soup_free(&scene);
}

enum { WAY_COUNT = SCAPHE_GL_METHOD_COUNT + 1 };

// Each method, then the shader raster mode with anti-aliasing.
static bool choose_way(host *viewer, int way) {
    bool last = way == WAY_COUNT - 1;
    viewer->frame.method = last ? SCAPHE_GL_FRUSTUM : (scaphe_gl_method)way;
    viewer->frame.raster = last ? SCAPHE_GL_RASTER_SHADER : SCAPHE_GL_RASTER_BEST;
    viewer->frame.antialias = last;
    return scaphe_gl_describe(viewer->frame.method) != NULL;
}

static void odd_state_changes_no_mask_and_is_restored(void **state) {
    (void)state;
    soup scene = cluttered_scene();
    host *viewer = host_create(&scene, &overview);
    viewer->frame.light = point_light_at((vec3d){-3, 1, 5});
    viewer->frame.light_radius = 0.1;
    uint8_t *plain[WAY_COUNT] = {0};
    GLuint masks[WAY_COUNT], colour = host_make_texture(GL_RGBA8, 256, 192);
    for (int way = 0; way < WAY_COUNT; way++) {
        masks[way] = host_make_texture(GL_R8, 256, 192);
        if (choose_way(viewer, way)) {
            host_draw_mask(viewer, viewer->frame.method);
            plain[way] = copy_of_mask(viewer);
        }
    }
    static state_record before;
    make_state_odd();
    record_state(&before);
    host_set_casters(viewer, &viewer->mesh, 1);
    for (int way = 0; way < WAY_COUNT; way++) {
        if (choose_way(viewer, way)) {
            draw_unread(viewer, masks[way]);
            assert_state_is(&before);
        }
    }
    for (int overlay = 0; overlay <= SCAPHE_GL_LIST_LENGTHS; overlay++) {
        assert_ok(scaphe_gl_draw_overlay(viewer->shadows, viewer->scene, &viewer->frame, overlay,
                                         colour, &error));
        assert_state_is(&before);
    }
    assert_fails(
        scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &viewer->frame, colour, &error),
        SCAPHE_BAD_ARGUMENT, "GL_R8");
    assert_state_is(&before);

    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    for (int way = 0; way < WAY_COUNT; way++) {
        if (plain[way]) {
            assert_texture_holds(viewer, masks[way], plain[way]);
            free(plain[way]);
        }
    }
    host_destroy(viewer);
    soup_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_depth_convention_works_with_or_without_normals),
        cmocka_unit_test(cutouts_cast_their_shape_with_each_kind_of_wrap),
        cmocka_unit_test(a_moving_mesh_casts_from_where_it_is_now),
        cmocka_unit_test(a_second_light_leaves_the_firsts_mask_alone),
        cmocka_unit_test(antialiasing_brings_an_edge_nearer_to_its_true_coverage),
        cmocka_unit_test(odd_state_changes_no_mask_and_is_restored), // last: it spoils the context
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
