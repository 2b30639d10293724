// A tiny host for libscaphe_gl: it draws a soup's depth and normals, asks for a mask, and compares
// that with libscaphe's answer. Z is up. Any failure ends the test.
//
//     host *viewer = host_create(&scene, &(host_view){.eye = {4, -6, 3}});
//     viewer->frame.light = sun_towards((vec3d){1, 1, 2});
//     mask_errors errors = host_check(viewer, SCAPHE_GL_VOLUME);
#ifndef SCAPHE_TESTS_GL_HOST_H
#define SCAPHE_TESTS_GL_HOST_H

#include "support/assertions.h"
#include "support/soup.h"

#include <epoxy/gl.h>
#include <scaphe/scaphe_gl.h>

// cmocka group fixtures. They make the GL context, and the one module that all hosts share.
int host_set_up(void **state);
int host_tear_down(void **state);

typedef enum host_depth {
    DEPTH_REVERSED_FLOAT, // from 0 to 1, with no far plane unless the view is orthographic
    DEPTH_CLASSIC_24,     // from -1 to 1, with a stencil buffer
    DEPTH_INFINITE_24,    // likewise, with no far plane
    DEPTH_ZERO_TO_ONE_16,
    DEPTH_KIND_COUNT,
} host_depth;

typedef struct host_view {
    vec3d eye, target;
    double fov;                 // 0 means 45
    double orthographic_height; // 0 means perspective
    double near, far;           // 0 means 0.05 and 200
    int width, height;          // 0 means 256 and 192
    host_depth depth;
    bool no_normals; // the module gets no normal texture
} host_view;

typedef struct host {
    scaphe_gl *shadows;
    const soup *geometry; // borrowed
    host_view view;       // with its defaults filled in

    // One mesh in `vertex_buffer` and `index_buffer`. A test may change the description and call
    // host_set_casters, or pass other meshes.
    scaphe_gl_mesh mesh;
    scaphe_gl_scene *scene;

    // What the CPU traces. By default the same soup; a test may replace it.
    scaphe_scene *exact_scene;
    scaphe_tracer *tracer;

    scaphe_gl_frame frame; // a test sets the light, and whatever else it likes

    // Per pixel, bottom row first. The normal is zero on the background, and faces the eye.
    uint8_t *mask;
    vec3d *positions, *normals;

    GLuint vertex_buffer, index_buffer, vertex_array, framebuffer;
    GLuint depth_texture, normal_texture, triangle_texture, mask_texture;
} host;

typedef struct mask_errors {
    size_t pixels;
    size_t lit, blocked; // by the exact answer
    size_t wrong;
    size_t wrong_in_flat; // where the exact answer's 3x3 block is uniform
    size_t leaks;         // those of wrong_in_flat that should be dark
} mask_errors;

host *host_create(const soup *geometry, const host_view *view);
void host_destroy(host *viewer);

// Draws depth again, from another view.
void host_look(host *viewer, const host_view *view);
void host_set_casters(host *viewer, const scaphe_gl_mesh *meshes, size_t count);

// Fills viewer->mask.
void host_draw_mask(host *viewer, scaphe_gl_method method);

// Compares viewer->mask with the exact answer for the frame's light.
mask_errors host_compare(const host *viewer);

// Both of those.
mask_errors host_check(host *viewer, scaphe_gl_method method);

// Under 0.15% of pixels wrong, and under 150 per million in flat regions.
bool meets_mask_bar(const mask_errors *errors);

#define assert_mask_bar(errors)                                                                    \
    do {                                                                                           \
        mask_errors errors_ = (errors);                                                            \
        if (!meets_mask_bar(&errors_)) {                                                           \
            fail_test("%s: of %zu pixels, %zu are wrong, and %zu of those in flat regions",        \
                      #errors, errors_.pixels, errors_.wrong, errors_.wrong_in_flat);              \
        }                                                                                          \
    } while (0)

GLuint host_make_buffer(const void *data, size_t size);
GLuint host_make_texture(GLenum format, int width, int height);

#endif
