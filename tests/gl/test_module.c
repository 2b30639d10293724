// The module's door: layouts that it takes, input that it refuses, and drivers that fail.
#include "host.h"

#include <epoxy/egl.h>

static soup scene;
static host *viewer;

static int set_up(void **state) {
    (void)state;
    soup_add_ground(&scene, 6);
    soup_add_sphere(&scene, (vec3d){0, 0, 1.3}, 1, 6, 0);
    viewer = host_create(&scene, &(host_view){.eye = {3.1, -7.3, 4.2}, .width = 97, .height = 61});
    viewer->frame.light = sun_towards((vec3d){-1, 0.3, 1.4});
    viewer->frame.method = SCAPHE_GL_VOLUME;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    host_destroy(viewer);
    soup_free(&scene);
    return 0;
}

static void assert_shadow_is_right(void) {
    mask_errors errors = host_check(viewer, SCAPHE_GL_VOLUME);
    assert_mask_bar(errors);
    assert_true(errors.blocked > 50);
}

static void takes_interleaved_vertices_short_indices_and_none(void **state) {
    (void)state;
    enum { STRIDE = 7, OFFSET = 5 };
    size_t corners = 3 * scene.triangle_count;
    float *floats = must_allocate(OFFSET + corners * STRIDE, sizeof *floats);
    uint16_t *shorts = must_allocate(1 + corners, sizeof *shorts);
    for (size_t i = 0; i < corners; i++) {
        vec3d_store_floats(&floats[OFFSET + i * STRIDE], scene.vertices[scene.indices[i]]);
        shorts[1 + i] = (uint16_t)scene.indices[i];
    }
    GLuint buffers[] = {host_make_buffer(floats, (OFFSET + corners * STRIDE) * sizeof *floats),
                        host_make_buffer(shorts, (1 + corners) * sizeof *shorts)};
    size_t half = scene.triangle_count / 2;
    scaphe_gl_mesh meshes[3] = {
        {{buffers[0], 4 * OFFSET, 4 * STRIDE}, 3 * half, .triangle_count = half},
        {.vertex_count = 0},
        viewer->mesh};
    meshes[2].indices = (scaphe_gl_indices){buffers[1], 2 * (1 + 3 * half), SCAPHE_GL_UINT16};
    meshes[2].triangle_count -= half;
    for (int moving = 0; moving < 4; moving++) {
        meshes[0].moving = moving & 1;
        meshes[2].moving = moving & 2;
        host_set_casters(viewer, meshes, 3);
        assert_shadow_is_right();
    }
    glDeleteBuffers(2, buffers);
    assert_fails(scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &viewer->frame,
                                     viewer->mask_texture, &error),
                 SCAPHE_BAD_ARGUMENT, "mesh 0: there is no buffer");
    free(floats);
    free(shorts);
}

static void an_empty_scene_blocks_nothing(void **state) {
    (void)state;
    host_set_casters(viewer, NULL, 0);
    for (scaphe_gl_method method = 1; method < SCAPHE_GL_METHOD_COUNT; method++) {
        if (scaphe_gl_describe(method)) {
            mask_errors errors = host_check(viewer, method);
            assert_int_equal(errors.wrong, errors.blocked);
        }
    }
}

#define assert_mesh_refused(change, message)                                                       \
    do {                                                                                           \
        scaphe_gl_mesh meshes[] = {viewer->mesh, viewer->mesh}, *mesh = &meshes[1];                \
        scaphe_gl_scene *made = viewer->scene;                                                     \
        (change);                                                                                  \
        assert_fails(scaphe_gl_scene_create(viewer->shadows, meshes, 2, &made, &error),            \
                     SCAPHE_BAD_ARGUMENT, message);                                                \
        assert_null(made);                                                                         \
    } while (0)

static void names_what_is_wrong_with_a_mesh(void **state) {
    (void)state;
    GLuint not_finite = host_make_buffer((float[9]){[4] = NAN}, 9 * sizeof(float));
    const scaphe_placement far = {{{1e300}}};
    assert_mesh_refused(mesh->vertices.buffer = 9999, "mesh 1: there is no buffer 9999");
    assert_mesh_refused(mesh->vertex_count++, "but the buffer holds");
    assert_mesh_refused(mesh->triangle_count++, "its indices take");
    assert_mesh_refused(mesh->vertices.offset = SIZE_MAX - 3, "but the buffer holds");
    assert_mesh_refused(mesh->vertex_count = 4, "mesh 1, triangle 2: there is no vertex");
    assert_mesh_refused(mesh->vertices.stride = 13, "multiples of 4");
    assert_mesh_refused(mesh->indices.type = 7, "index type");
    assert_mesh_refused(mesh->cutout.texture = 9999, "no texture 9999");
    assert_mesh_refused(mesh->placement_count = 1, "placements are NULL");
    assert_mesh_refused((mesh->placements = &far, mesh->placement_count = 1), "placement 0");
    assert_mesh_refused((*mesh = (scaphe_gl_mesh){{not_finite}, 3, .triangle_count = 1}),
                        "number 1 of its vertices is not finite");
    assert_fails(scaphe_gl_scene_set_placements(viewer->scene, 0, &far, 1, &error),
                 SCAPHE_BAD_ARGUMENT, "created with placements");
    glDeleteBuffers(1, &not_finite);
    assert_shadow_is_right();
}

#define assert_frame_refused(change, message)                                                      \
    do {                                                                                           \
        scaphe_gl_frame frame = viewer->frame;                                                     \
        GLuint mask = viewer->mask_texture;                                                        \
        (change);                                                                                  \
        assert_fails(scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &frame, mask, &error),    \
                     SCAPHE_BAD_ARGUMENT, message);                                                \
    } while (0)

static void names_what_is_wrong_with_a_frame(void **state) {
    (void)state;
    GLuint others[2] = {host_make_texture(GL_R8, 8, 4)};
    glGenTextures(1, &others[1]);
    glBindTexture(GL_TEXTURE_3D, others[1]);
    assert_frame_refused(frame.depth_texture = 0, "the depth texture (0)");
    assert_frame_refused(frame.depth_texture = others[1], "is not a GL_TEXTURE_2D");
    assert_frame_refused(frame.depth_texture = mask, "a depth format");
    assert_frame_refused(frame.normal_texture = others[0], "the normal texture is 8x4");
    assert_frame_refused(mask = others[0], "the mask texture is 8x4, but depth is 97x61");
    assert_frame_refused(mask = frame.normal_texture, "GL_R8");
    assert_frame_refused(frame.camera = (scaphe_gl_camera){0}, "singular");
    assert_frame_refused(frame.camera.view_from_world[13] = NAN, "not finite");
    assert_frame_refused(frame.light = (scaphe_light){0}, "direction is zero");
    assert_frame_refused(frame.light = point_light_at((vec3d){INFINITY}), "position");
    assert_frame_refused((frame.light.kind = SCAPHE_SPOT, frame.light.cone_angle = 181), "cone");
    assert_frame_refused(frame.light_radius = -1, "radius");
    assert_frame_refused(frame.method = SCAPHE_GL_METHOD_COUNT, "unknown");
    assert_fails(scaphe_gl_draw_overlay(viewer->shadows, viewer->scene, &viewer->frame, 9,
                                        viewer->normal_texture, &error),
                 SCAPHE_BAD_ARGUMENT, "overlay");
    glDeleteTextures(2, others);
    glEnable(0); // an error of the host's own is not the module's
    assert_shadow_is_right();
}

// A driver that the tests can spoil ---------------------------------------------------------------

static struct {
    int minor_version;  // 0 means the real one
    const char *hidden; // a function or an extension
    bool refusing, out_of_memory;
    size_t refused[256], refused_count;
} driver;

// Refuses each kind of allocation once.
static bool may_allocate(size_t kind) {
    bool allowed = !driver.refusing;
    for (size_t i = 0; i < driver.refused_count; i++) {
        allowed |= driver.refused[i] == kind;
    }
    if (!allowed) {
        assert_true(driver.refused_count < 256);
        driver.refused[driver.refused_count++] = kind;
        driver.out_of_memory = true;
    }
    return allowed;
}

static void spoilt_buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    glBufferData(target, may_allocate((size_t)size) ? size : 0, data, usage);
}

static void spoilt_storage(GLenum target, GLsizei levels, GLenum format, GLsizei x, GLsizei y) {
    if (may_allocate((size_t)format << 32 | (size_t)x * y)) {
        glTexStorage2D(target, levels, format, x, y);
    }
}

static GLenum spoilt_error(void) {
    GLenum code = driver.out_of_memory ? GL_OUT_OF_MEMORY : glGetError();
    driver.out_of_memory = false;
    return code;
}

static void spoilt_integers(GLenum name, GLint *values) {
    glGetIntegerv(name, values);
    if (name == GL_MINOR_VERSION && driver.minor_version) {
        *values = driver.minor_version;
    }
}

static bool is_hidden(const char *name) {
    return driver.hidden && strcmp(name, driver.hidden) == 0;
}

static const GLubyte *spoilt_strings(GLenum name, GLuint index) {
    const GLubyte *text = glGetStringi(name, index);
    return is_hidden((const char *)text) ? (const GLubyte *)"" : text;
}

static scaphe_gl_function spoilt_loader(const char *name) {
    static const struct {
        const char *name;
        scaphe_gl_function function;
    } spoilt[] = {
        {"glBufferData", (scaphe_gl_function)spoilt_buffer_data},
        {"glTexStorage2D", (scaphe_gl_function)spoilt_storage},
        {"glGetError", (scaphe_gl_function)spoilt_error},
        {"glGetIntegerv", (scaphe_gl_function)spoilt_integers},
        {"glGetStringi", (scaphe_gl_function)spoilt_strings},
    };
    for (size_t i = 0; i < sizeof spoilt / sizeof *spoilt; i++) {
        if (strcmp(name, spoilt[i].name) == 0) {
            return spoilt[i].function;
        }
    }
    return is_hidden(name) ? NULL : eglGetProcAddress(name);
}

static void says_what_the_context_lacks(void **state) {
    (void)state;
    scaphe_gl *shadows;
    driver.minor_version = 1;
    assert_fails(scaphe_gl_create(spoilt_loader, &shadows, &error), SCAPHE_UNSUPPORTED,
                 "OpenGL 4.3 is needed");
    driver.minor_version = 0;
    driver.hidden = "glDispatchCompute";
    assert_fails(scaphe_gl_create(spoilt_loader, &shadows, &error), SCAPHE_UNSUPPORTED,
                 "lacks glDispatchCompute");
    driver.hidden = NULL;

    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    assert_fails(scaphe_gl_create(eglGetProcAddress, &shadows, &error), SCAPHE_BAD_ARGUMENT,
                 "no OpenGL context");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void works_without_clip_control(void **state) {
    (void)state;
    host_view view = viewer->view;
    view.depth = DEPTH_CLASSIC_24;
    host_look(viewer, &view);
    driver.hidden = "GL_ARB_clip_control";
    assert_ok(scaphe_gl_create(spoilt_loader, &viewer->shadows, &error));
    driver.hidden = NULL;
    host_set_casters(viewer, &viewer->mesh, 1);
    for (scaphe_gl_method method = SCAPHE_GL_FRUSTUM; method <= SCAPHE_GL_XOR; method++) {
        assert_mask_bar(host_check(viewer, method));
    }
    scaphe_gl_scene_destroy(viewer->scene);
    viewer->scene = NULL;
    scaphe_gl_destroy(viewer->shadows);
}

// Tries until no allocation is of a kind that has not been refused.
static void draw_despite_refusals(scaphe_gl_method method) {
    viewer->frame.method = method;
    scaphe_gl_scene_destroy(viewer->scene);
    viewer->scene = NULL;
    driver.refusing = true;
    driver.refused_count = 0;
    for (scaphe_status status = SCAPHE_OUT_OF_MEMORY; status != SCAPHE_OK;) {
        size_t before = driver.refused_count;
        status = viewer->scene ? SCAPHE_OK
                               : scaphe_gl_scene_create(viewer->shadows, &viewer->mesh, 1,
                                                        &viewer->scene, NULL);
        if (status == SCAPHE_OK) {
            status = scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &viewer->frame,
                                         viewer->mask_texture, NULL);
        }
        assert_int_equal(status, driver.refused_count > before ? SCAPHE_OUT_OF_MEMORY : SCAPHE_OK);
    }
    driver.refusing = false;
    assert_true(driver.refused_count >= 4);
}

static void running_out_of_memory_is_an_error_and_does_no_harm(void **state) {
    (void)state;
    enum { PIXELS = 97 * 61 };
    static uint8_t expected[SCAPHE_GL_METHOD_COUNT][PIXELS];
    viewer->frame.light_radius = 2;
    for (int spoilt = 0; spoilt < 2; spoilt++) {
        if (spoilt) {
            assert_ok(scaphe_gl_create(spoilt_loader, &viewer->shadows, &error));
        }
        for (scaphe_gl_method method = 1; method < SCAPHE_GL_METHOD_COUNT; method++) {
            if (!scaphe_gl_describe(method)) {
                continue;
            }
            if (spoilt) {
                draw_despite_refusals(method);
            }
            host_draw_mask(viewer, method);
            if (spoilt) {
                assert_memory_equal(viewer->mask, expected[method], PIXELS);
            }
            memcpy(expected[method], viewer->mask, PIXELS);
        }
    }
    scaphe_gl_scene_destroy(viewer->scene);
    viewer->scene = NULL;
    scaphe_gl_destroy(viewer->shadows);
}

#define test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        test(takes_interleaved_vertices_short_indices_and_none),
        test(an_empty_scene_blocks_nothing),
        test(names_what_is_wrong_with_a_mesh),
        test(names_what_is_wrong_with_a_frame),
        test(says_what_the_context_lacks),
        test(works_without_clip_control),
        test(running_out_of_memory_is_an_error_and_does_no_harm),
    };
    return cmocka_run_group_tests(tests, host_set_up, host_tear_down);
}
