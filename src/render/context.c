#include "render/context.h"

#include "core/error.h"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

struct headless_context {
    EGLDisplay display;
    EGLContext context;
};

static bool open_display(EGLDisplay display, headless_context *opened) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        4,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                        EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    eglBindAPI(EGL_OPENGL_API);
    *opened = (headless_context){
        display, eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes)};
    if (opened->context != EGL_NO_CONTEXT && !headless_context_make_current(opened, true, NULL)) {
        return true;
    }
    eglTerminate(display);
    return false;
}

static bool is_software_device(EGLDeviceEXT device) {
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

// Mesa's surfaceless platform comes last, since it falls back to software by itself.
static bool open_best_display(headless_context *opened) {
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!extensions) {
        return false;
    }
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (strstr(extensions, "EGL_EXT_platform_device") && !getenv("LIBGL_ALWAYS_SOFTWARE")) {
        eglQueryDevicesEXT(MAX_DEVICES, devices, &count);
    }
    for (EGLint i = 0; i < count; i++) {
        if (!is_software_device(devices[i]) &&
            open_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL),
                         opened)) {
            return true;
        }
    }
    return strstr(extensions, "EGL_MESA_platform_surfaceless") &&
           open_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL),
                        opened);
}

scaphe_status headless_context_create(headless_context **context, scaphe_error *error) {
    *context = malloc(sizeof **context);
    if (!*context) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    // libepoxy aborts if the library is missing.
    if (!dlopen("libEGL.so.1", RTLD_LAZY) || !open_best_display(*context)) {
        free(*context);
        *context = NULL;
        return failure(error, SCAPHE_UNSUPPORTED,
                       "no driver offers OpenGL 4.3 through EGL; install the GPU's driver, or "
                       "Mesa (on Debian, libegl1, libegl-mesa0 and libgl1-mesa-dri)");
    }
    return SCAPHE_OK;
}

// The display stays initialised: EGL shares it with every other context in the process.
void headless_context_destroy(headless_context *context) {
    if (context) {
        headless_context_make_current(context, false, NULL);
        eglDestroyContext(context->display, context->context);
        free(context);
    }
}

scaphe_status headless_context_make_current(headless_context *context, bool current,
                                            scaphe_error *error) {
    eglBindAPI(EGL_OPENGL_API); // each thread has its own choice
    if (!eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        current ? context->context : EGL_NO_CONTEXT)) {
        return failure(error, SCAPHE_SYSTEM_ERROR, "cannot use the OpenGL context: EGL error 0x%x",
                       (unsigned)eglGetError());
    }
    return SCAPHE_OK;
}

void describe_gl_driver(char *text, size_t size) {
    snprintf(text, size, "%s, OpenGL %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
}

bool gl_is_software(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return strstr(name, "llvmpipe") || strstr(name, "softpipe");
}
