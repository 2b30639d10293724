// Asks the GL module for the mask of a flat depth texture, half of which a triangle shadows.
#define GL_GLEXT_PROTOTYPES
#include <scaphe/scaphe_gl.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>

enum { SIDE = 8 };

static GLuint create_texture(GLenum format) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIDE, SIDE);
    return texture;
}

int main(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version))) {
        fputs("there is no OpenGL 4.3 context\n", stderr);
        return 1;
    }
    // The eye looks down -Z at a wall in z = -1, and the triangle stands behind the eye's left.
    static const float corners[] = {0, -9, 1, 0, 9, 1, -9, 0, 1};
    scaphe_gl_mesh mesh = {.vertex_count = 3, .triangle_count = 1};
    glGenBuffers(1, &mesh.vertices.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, mesh.vertices.buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    scaphe_gl_frame frame = {.depth_texture = create_texture(GL_R32F),
                             .camera = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                        {[0] = 1, [5] = 1, [10] = -1, [14] = -1, [15] = 1}},
                             .light = {SCAPHE_SUN, {0, 0, 1}}};
    float depths[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        depths[i] = 0.5f;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RED, GL_FLOAT, depths);
    GLuint mask = create_texture(GL_R8);

    scaphe_gl *shadows = NULL;
    scaphe_gl_scene *scene = NULL;
    scaphe_error error;
    if (scaphe_gl_create(eglGetProcAddress, &shadows, &error) ||
        scaphe_gl_scene_create(shadows, &mesh, 1, &scene, &error) ||
        scaphe_gl_draw_mask(shadows, scene, &frame, mask, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    uint8_t light[SIDE * SIDE];
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, light);
    int wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        wrong += light[i] != (i % SIDE < SIDE / 2 ? 0 : 255);
    }
    scaphe_gl_scene_destroy(scene);
    scaphe_gl_destroy(shadows);
    return wrong;
}
