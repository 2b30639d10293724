#include "host.h"

#include "render/context.h"

#include <epoxy/egl.h>

static headless_context *context;
static scaphe_gl *module;
static scaphe_tracer *tracer;
static GLuint program;

static const char vertex_source[] = "#version 430 core\n"
                                    "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 0) uniform mat4 view_from_world;\n"
                                    "layout(location = 1) uniform mat4 clip_from_view;\n"
                                    "void main() {\n"
                                    "    vec4 seen = view_from_world * vec4(position, 1);\n"
                                    "    gl_Position = clip_from_view * seen;\n"
                                    "}\n";
static const char fragment_source[] = "#version 430 core\n"
                                      "out int triangle;\n"
                                      "void main() { triangle = gl_PrimitiveID; }\n";

static void add_stage(GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

int host_set_up(void **state) {
    (void)state;
    assert_ok(headless_context_create(&context, &error));
    assert_ok(scaphe_gl_create(eglGetProcAddress, &module, &error));
    assert_ok(scaphe_tracer_create(NULL, &tracer, &error));
    program = glCreateProgram();
    add_stage(GL_VERTEX_SHADER, vertex_source);
    add_stage(GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    return 0;
}

int host_tear_down(void **state) {
    (void)state;
    glDeleteProgram(program);
    scaphe_tracer_destroy(tracer);
    scaphe_gl_destroy(module);
    headless_context_destroy(context);
    return 0;
}

GLuint host_make_buffer(const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

GLuint host_make_texture(GLenum format, int width, int height) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    return texture;
}

// Right, up and backwards.
static void view_axes(const host_view *view, vec3d axes[3]) {
    axes[2] = vec3d_unit(vec3d_sub(view->eye, view->target));
    bool upright = axes[2].x == 0 && axes[2].y == 0;
    axes[0] = upright ? (vec3d){1, 0, 0} : vec3d_unit(vec3d_cross((vec3d){0, 0, 1}, axes[2]));
    axes[1] = vec3d_cross(axes[2], axes[0]);
}

// At a distance of 1, or anywhere if the view is orthographic.
static double half_height(const host_view *view) {
    return view->orthographic_height > 0 ? view->orthographic_height / 2
                                         : tan(view->fov * FULL_TURN / 720);
}

static scaphe_gl_camera make_camera(const host_view *view) {
    scaphe_gl_camera camera = {.reversed = view->depth == DEPTH_REVERSED_FLOAT};
    camera.zero_to_one = camera.reversed || view->depth == DEPTH_ZERO_TO_ONE_16;
    vec3d axes[3];
    view_axes(view, axes);
    float *v = camera.view_from_world, *p = camera.clip_from_view;
    for (int i = 0; i < 3; i++) {
        v[i] = (float)axes[i].x;
        v[4 + i] = (float)axes[i].y;
        v[8 + i] = (float)axes[i].z;
        v[12 + i] = (float)-vec3d_dot(axes[i], view->eye);
    }
    v[15] = 1;
    p[0] = (float)(view->height / (view->width * half_height(view)));
    p[5] = (float)(1 / half_height(view));

    double at_near = camera.reversed ? 1 : camera.zero_to_one ? 0 : -1, at_far = !camera.reversed;
    if (view->orthographic_height > 0) {
        double rate = (at_far - at_near) / (view->far - view->near);
        p[10] = (float)-rate;
        p[14] = (float)(at_near - rate * view->near);
        p[15] = 1;
    } else {
        double over_far = camera.reversed || view->depth == DEPTH_INFINITE_24 ? 0 : 1 / view->far;
        double rate = (at_near - at_far) / (1 / view->near - over_far);
        p[10] = (float)(rate * over_far - at_far);
        p[14] = (float)rate;
        p[11] = -1;
    }
    return camera;
}

static void release_view(host *viewer) {
    glDeleteTextures(4, (GLuint[]){viewer->depth_texture, viewer->normal_texture,
                                   viewer->triangle_texture, viewer->mask_texture});
    free(viewer->mask);
    free(viewer->positions);
    free(viewer->normals);
}

static void draw_triangles(host *viewer, int32_t *triangles) {
    const scaphe_gl_camera *camera = &viewer->frame.camera;
    int width = viewer->view.width, height = viewer->view.height;
    glBindFramebuffer(GL_FRAMEBUFFER, viewer->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, viewer->triangle_texture, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, viewer->depth_texture, 0);
    glViewport(0, 0, width, height);
    glClipControl(GL_LOWER_LEFT, camera->zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glClearBufferiv(GL_COLOR, 0, (GLint[4]){-1});
    glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){camera->reversed ? 0.0f : 1.0f});
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(camera->reversed ? GL_GREATER : GL_LESS);
    glUseProgram(program);
    glUniformMatrix4fv(0, 1, GL_FALSE, camera->view_from_world);
    glUniformMatrix4fv(1, 1, GL_FALSE, camera->clip_from_view);
    glBindVertexArray(viewer->vertex_array);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * viewer->geometry->triangle_count), GL_UNSIGNED_INT,
                   NULL);
    glReadPixels(0, 0, width, height, GL_RED_INTEGER, GL_INT, triangles);
}

// Where the ray through the pixel's centre meets the plane of the triangle that was drawn there.
static void find_receiver(host *viewer, int pixel, size_t triangle) {
    const host_view *view = &viewer->view;
    vec3d axes[3], corners[3];
    view_axes(view, axes);
    int column = pixel % view->width, row = pixel / view->width;
    double step = 2 * half_height(view) / view->height;
    vec3d sideways = vec3d_along(vec3d_scale(axes[0], (column + 0.5 - view->width / 2.0) * step),
                                 axes[1], (row + 0.5 - view->height / 2.0) * step);
    bool parallel = view->orthographic_height > 0;
    vec3d start = parallel ? vec3d_add(view->eye, sideways) : view->eye;
    vec3d ray = vec3d_sub(parallel ? (vec3d){0} : sideways, axes[2]);

    soup_corners(viewer->geometry, triangle, corners);
    vec3d normal = vec3d_unit(vec3d_triangle_normal(corners));
    double approach = vec3d_dot(normal, ray);
    if (approach != 0) {
        double distance = vec3d_dot(normal, vec3d_sub(corners[0], start)) / approach;
        viewer->positions[pixel] = vec3d_along(start, ray, distance);
        viewer->normals[pixel] = vec3d_scale(normal, approach > 0 ? -1 : 1);
    }
}

static host_view with_defaults(host_view view) {
    view.fov = view.fov > 0 ? view.fov : 45;
    view.near = view.near > 0 ? view.near : 0.05;
    view.far = view.far > 0 ? view.far : 200;
    view.width = view.width ? view.width : 256;
    view.height = view.height ? view.height : 192;
    return view;
}

void host_look(host *viewer, const host_view *view) {
    static const GLenum depth_formats[DEPTH_KIND_COUNT] = {
        GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT16};
    release_view(viewer);
    viewer->view = with_defaults(*view);
    int width = viewer->view.width, height = viewer->view.height, count = width * height;
    viewer->depth_texture = host_make_texture(depth_formats[view->depth], width, height);
    viewer->triangle_texture = host_make_texture(GL_R32I, width, height);
    viewer->mask_texture = host_make_texture(GL_R8, width, height);
    viewer->normal_texture = host_make_texture(GL_RGBA16_SNORM, width, height);
    viewer->mask = must_allocate(count, 1);
    viewer->positions = must_allocate(count, sizeof(vec3d));
    viewer->normals = must_allocate(count, sizeof(vec3d));
    viewer->frame.camera = make_camera(&viewer->view);
    viewer->frame.depth_texture = viewer->depth_texture;
    viewer->frame.normal_texture = view->no_normals ? 0 : viewer->normal_texture;

    int32_t *triangles = must_allocate(count, sizeof *triangles);
    float(*normals)[3] = must_allocate(count, sizeof *normals);
    draw_triangles(viewer, triangles);
    for (int pixel = 0; pixel < count; pixel++) {
        if (triangles[pixel] >= 0) {
            find_receiver(viewer, pixel, (size_t)triangles[pixel]);
        }
        vec3d_store_floats(normals[pixel], viewer->normals[pixel]);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGB, GL_FLOAT, normals);
    free(triangles);
    free(normals);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void host_set_casters(host *viewer, const scaphe_gl_mesh *meshes, size_t count) {
    scaphe_gl_scene_destroy(viewer->scene);
    assert_ok(scaphe_gl_scene_create(viewer->shadows, meshes, count, &viewer->scene, &error));
}

host *host_create(const soup *geometry, const host_view *view) {
    host *viewer = must_allocate(1, sizeof *viewer);
    *viewer = (host){.shadows = module, .geometry = geometry, .tracer = tracer};
    float(*vertices)[3] = must_allocate(geometry->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        vec3d_store_floats(vertices[i], geometry->vertices[i]);
    }
    viewer->index_buffer = host_make_buffer(geometry->indices, 12 * geometry->triangle_count);
    viewer->vertex_buffer = host_make_buffer(vertices, geometry->vertex_count * sizeof *vertices);
    free(vertices);
    glGenFramebuffers(1, &viewer->framebuffer);
    glGenVertexArrays(1, &viewer->vertex_array);
    glBindVertexArray(viewer->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, viewer->index_buffer);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    viewer->mesh = (scaphe_gl_mesh){.vertices = {viewer->vertex_buffer},
                                    .vertex_count = geometry->vertex_count,
                                    .indices = {viewer->index_buffer},
                                    .triangle_count = geometry->triangle_count};
    host_set_casters(viewer, &viewer->mesh, 1);
    scaphe_mesh exact_mesh = soup_mesh(geometry);
    assert_ok(scaphe_scene_create(tracer, &exact_mesh, 1, &viewer->exact_scene, &error));
    host_look(viewer, view);
    return viewer;
}

void host_destroy(host *viewer) {
    release_view(viewer);
    scaphe_gl_scene_destroy(viewer->scene);
    scaphe_scene_destroy(viewer->exact_scene);
    glDeleteBuffers(2, (GLuint[]){viewer->vertex_buffer, viewer->index_buffer});
    glDeleteVertexArrays(1, &viewer->vertex_array);
    glDeleteFramebuffers(1, &viewer->framebuffer);
    free(viewer);
}

void host_draw_mask(host *viewer, scaphe_gl_method method) {
    viewer->frame.method = method;
    assert_ok(scaphe_gl_draw_mask(viewer->shadows, viewer->scene, &viewer->frame,
                                  viewer->mask_texture, &error));
    glBindTexture(GL_TEXTURE_2D, viewer->mask_texture);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, viewer->mask);
}

enum { EXACT_DARK, EXACT_LIT, EXACT_BACKGROUND };

static bool is_flat(const uint8_t *exact, int width, int height, int pixel) {
    bool flat = true;
    for (int i = 0; i < 9; i++) {
        int x = pixel % width + i % 3 - 1, y = pixel / width + i / 3 - 1;
        flat &= x < 0 || y < 0 || x == width || y == height || exact[y * width + x] == exact[pixel];
    }
    return flat;
}

mask_errors host_compare(const host *viewer) {
    int width = viewer->view.width, height = viewer->view.height, count = width * height;
    mask_errors errors = {.pixels = (size_t)count};
    uint8_t *exact = must_allocate(count, 1);
    scaphe_receivers receivers = {.positions = vec3d_points(viewer->positions, count),
                                  .normals = vec3d_points(viewer->normals, count)};
    assert_ok(scaphe_trace(viewer->tracer, viewer->exact_scene, &viewer->frame.light, &receivers,
                           exact, &error));
    for (int pixel = 0; pixel < count; pixel++) {
        bool seen = vec3d_length(viewer->normals[pixel]) > 0;
        errors.lit += seen && exact[pixel] == SCAPHE_LIT;
        errors.blocked += seen && exact[pixel] == SCAPHE_BLOCKED;
        exact[pixel] = !seen                        ? EXACT_BACKGROUND
                       : exact[pixel] == SCAPHE_LIT ? EXACT_LIT
                                                    : EXACT_DARK;
    }
    for (int pixel = 0; pixel < count; pixel++) {
        if (viewer->mask[pixel] != (exact[pixel] == EXACT_DARK ? 0 : 255)) {
            bool flat = is_flat(exact, width, height, pixel);
            errors.wrong++;
            errors.wrong_in_flat += flat;
            errors.leaks += flat && exact[pixel] == EXACT_DARK;
        }
    }
    free(exact);
    return errors;
}

mask_errors host_check(host *viewer, scaphe_gl_method method) {
    host_draw_mask(viewer, method);
    return host_compare(viewer);
}

bool meets_mask_bar(const mask_errors *errors) {
    return errors->wrong * 1000000 < errors->pixels * 1500 &&
           errors->wrong_in_flat * 1000000 < errors->pixels * 150;
}
