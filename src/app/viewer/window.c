// The GLFW window: its events go to the viewer, and it draws only when that has changed.
#include "app/viewer/viewer.h"

#include "render/clock.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <string.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, WARM_UP_FRAMES = 3 };

#define PATIENCE_MS 300.0 // before a slow frame shows its progress, and gives way to input
#define LONGEST_STEP 0.5  // of animation in one frame, in seconds
#define TIMED_STEP (1.0 / 30)

typedef enum drag_kind { DRAG_NONE, DRAG_ORBIT, DRAG_PAN, DRAG_LIGHT } drag_kind;

typedef struct window {
    GLFWwindow *handle;
    viewer shown;
    char title[256];

    drag_kind drag;
    int dragged_light;
    double pointer[2]; // in the picture's pixels

    char **dropped; // waiting to be opened; ends with NULL
    double frame_start_ms;
    bool has_drawn;
    render_frame last_drawn;
} window;

static window *window_of(GLFWwindow *handle) {
    return glfwGetWindowUserPointer(handle);
}

static void on_character(GLFWwindow *handle, unsigned character) {
    viewer_press(&window_of(handle)->shown, (int)character);
}

static void on_key(GLFWwindow *handle, int key, int code, int action, int modifiers) {
    static const int keys[][2] = {
        {GLFW_KEY_ENTER, KEY_ENTER},   {GLFW_KEY_KP_ENTER, KEY_ENTER},
        {GLFW_KEY_ESCAPE, KEY_ESCAPE}, {GLFW_KEY_LEFT, KEY_LEFT},
        {GLFW_KEY_RIGHT, KEY_RIGHT},   {GLFW_KEY_UP, KEY_UP},
        {GLFW_KEY_DOWN, KEY_DOWN},     {GLFW_KEY_F1, 'h'},
    };
    (void)code;
    (void)modifiers;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (key == keys[i][0] && action != GLFW_RELEASE) {
            viewer_press(&window_of(handle)->shown, keys[i][1]);
        }
    }
}

static void on_pointer(GLFWwindow *handle, double x, double y) {
    window *pane = window_of(handle);
    viewer *shown = &pane->shown;
    // On some HiDPI systems the window's units are larger than its pixels.
    int width = 0;
    glfwGetWindowSize(handle, &width, NULL);
    double scale = width > 0 ? (double)shown->set->frame.width / width : 1;
    double right = x * scale - pane->pointer[0], down = y * scale - pane->pointer[1];
    pane->pointer[0] = x * scale;
    pane->pointer[1] = y * scale;
    if (pane->drag == DRAG_ORBIT) {
        viewer_orbit(shown, right, down);
    } else if (pane->drag == DRAG_PAN) {
        viewer_pan(shown, right, down);
    } else if (pane->drag == DRAG_LIGHT) {
        viewer_drag_light(shown, pane->dragged_light, right, down);
    }
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    window *pane = window_of(handle);
    int light = viewer_light_at(&pane->shown, pane->pointer[0], pane->pointer[1]);
    pane->dragged_light = light < 0 ? 0 : light;
    if (action == GLFW_RELEASE) {
        pane->drag = DRAG_NONE;
    } else if (button != GLFW_MOUSE_BUTTON_LEFT || modifiers & GLFW_MOD_SHIFT) {
        pane->drag = DRAG_PAN;
    } else {
        pane->drag = light >= 0 || modifiers & GLFW_MOD_CONTROL ? DRAG_LIGHT : DRAG_ORBIT;
    }
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)x;
    viewer_zoom(&window_of(handle)->shown, y);
}

static void on_refresh(GLFWwindow *handle) {
    window_of(handle)->shown.changed = true;
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    viewer *shown = &window_of(handle)->shown;
    if (width > 0 && height > 0) {
        shown->set->frame.width = width;
        shown->set->frame.height = height;
        shown->changed = true;
    }
}

static void forget_dropped(window *pane) {
    for (char **path = pane->dropped; path && *path; path++) {
        free(*path);
    }
    free(pane->dropped);
    pane->dropped = NULL;
}

// Events also arrive in the middle of a slow frame, so the files are opened later.
static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    window *pane = window_of(handle);
    forget_dropped(pane);
    pane->dropped = calloc((size_t)count + 1, sizeof *pane->dropped);
    for (int i = 0; pane->dropped && i < count; i++) {
        if (!(pane->dropped[i] = strdup(paths[i]))) {
            forget_dropped(pane);
        }
    }
    pane->shown.changed = true;
}

static void set_title(window *pane) {
    const viewer *shown = &pane->shown;
    const char *path = shown->model_count > 0 ? shown->models[0] : "demo";
    const char *slash = strrchr(path, '/');
    snprintf(pane->title, sizeof pane->title, "%.200s%s - Scaphe", slash ? slash + 1 : path,
             shown->model_count > 1 ? " and more" : "");
    glfwSetWindowTitle(pane->handle, pane->title);
}

static void report(viewer *shown, const scaphe_error *error) {
    tell_user("%s", error->message);
    viewer_notice(shown, "%s", error->message);
}

static void open_dropped(window *pane) {
    path_list models = {(const char *const *)pane->dropped, 0};
    while (models.paths[models.count]) {
        models.count++;
    }
    scaphe_error error;
    if (models.count > 0 && viewer_open(&pane->shown, models, &error)) {
        report(&pane->shown, &error);
    }
    pane->drag = DRAG_NONE;
    pane->last_drawn = pane->shown.set->frame;
    set_title(pane);
    forget_dropped(pane);
}

static bool show_progress(void *user, double done) {
    window *pane = user;
    if (clock_milliseconds() - pane->frame_start_ms < PATIENCE_MS) {
        return true;
    }
    char title[sizeof pane->title + 16];
    snprintf(title, sizeof title, "%.0f%% %s", 100 * done, pane->title);
    glfwSetWindowTitle(pane->handle, title);
    glfwPollEvents();
    return !pane->shown.changed && !glfwWindowShouldClose(pane->handle);
}

static scaphe_status draw(window *pane, scaphe_error *error) {
    viewer *shown = &pane->shown;
    shown->changed = false;
    pane->frame_start_ms = clock_milliseconds();
    render_frame frame;
    scaphe_status status = viewer_frame(shown, &frame, error);
    bool slow = frame.method == RENDER_REFERENCE;
    frame.progress = (scaphe_progress){slow ? show_progress : NULL, pane};
    if (!status) {
        status = render_to_framebuffer(shown->set->painter, &frame, 0, NULL, error);
    }
    if (slow) {
        glfwSetWindowTitle(pane->handle, pane->title);
    }
    if (status) {
        return status == SCAPHE_CANCELLED ? SCAPHE_OK : status;
    }
    glFinish();
    float density = 1;
    glfwGetWindowContentScale(pane->handle, &density, NULL);
    status = viewer_draw_panel(shown, clock_milliseconds() - pane->frame_start_ms, density, error);
    glfwSwapBuffers(pane->handle);
    pane->has_drawn = true;
    pane->last_drawn = shown->set->frame;
    return status;
}

// A choice that fails, such as a method that runs out of memory, is taken back.
static scaphe_status draw_or_undo(window *pane, scaphe_error *error) {
    scaphe_status status = draw(pane, error);
    if (status && pane->has_drawn) {
        report(&pane->shown, error);
        pane->shown.set->frame = pane->last_drawn;
        pane->shown.light_moves = pane->shown.playing = false;
        status = draw(pane, error);
    }
    return status;
}

static scaphe_status respond_until_closed(window *pane, scaphe_error *error) {
    viewer *shown = &pane->shown;
    scaphe_status status = SCAPHE_OK;
    double before_ms = clock_milliseconds();
    while (!status) {
        bool hidden = glfwGetWindowAttrib(pane->handle, GLFW_ICONIFIED);
        bool moving = (shown->light_moves || shown->playing) && !hidden;
        (moving || (shown->changed && !hidden) ? glfwPollEvents : glfwWaitEvents)();
        double now_ms = clock_milliseconds();
        if (moving) {
            viewer_advance(shown, fmin((now_ms - before_ms) / 1000, LONGEST_STEP));
        }
        before_ms = now_ms;
        if (pane->dropped) {
            open_dropped(pane);
        }
        if (shown->wants_picture && viewer_save_picture(shown, error)) {
            report(shown, error);
        }
        shown->wants_picture = false;
        if (shown->wants_quit || glfwWindowShouldClose(pane->handle)) {
            break;
        }
        status = shown->changed && !hidden ? draw_or_undo(pane, error) : SCAPHE_OK;
    }
    return status;
}

static scaphe_status time_frames(window *pane, int count, scaphe_error *error) {
    viewer *shown = &pane->shown;
    shown->light_moves = true;
    shown->playing = shown->set->scene.duration > 0;
    glfwSwapInterval(0);
    scaphe_status status = SCAPHE_OK;
    double start_ms = 0;
    for (int i = -WARM_UP_FRAMES; i < count && !status; i++) {
        start_ms = i == 0 ? clock_milliseconds() : start_ms;
        glfwPollEvents();
        if (shown->wants_quit || glfwWindowShouldClose(pane->handle)) {
            return SCAPHE_OK;
        }
        viewer_advance(shown, TIMED_STEP);
        viewer_orbit(shown, shown->set->frame.height / 360.0, 0); // half a degree
        status = draw(pane, error);
    }
    if (!status) {
        double frame_ms = (clock_milliseconds() - start_ms) / count;
        printf("%.1f frames a second (%.1f ms each) at %dx%d\n", 1000 / frame_ms, frame_ms,
               shown->set->frame.width, shown->set->frame.height);
    }
    return status;
}

static const char *window_system_error(void) {
    const char *text = NULL;
    glfwGetError(&text);
    return text ? text : "no reason given";
}

static scaphe_status create_window(window *pane, scaphe_error *error) {
    picture_size *size = &pane->shown.settings.camera.size;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 16);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, size->width == 0);
    pane->handle =
        glfwCreateWindow(size->width ? size->width : DEFAULT_WIDTH,
                         size->height ? size->height : DEFAULT_HEIGHT, "Scaphe", NULL, NULL);
    if (!pane->handle) {
        return failure(
            error, SCAPHE_UNSUPPORTED,
            "this display cannot give a window with OpenGL 4.3 (%s): update the graphics "
            "driver, or install Mesa and set LIBGL_ALWAYS_SOFTWARE=1",
            window_system_error());
    }
    glfwMakeContextCurrent(pane->handle);
    glfwSwapInterval(1);
    glfwGetFramebufferSize(pane->handle, &size->width, &size->height);
    return SCAPHE_OK;
}

static void show_window(window *pane) {
    GLFWwindow *handle = pane->handle;
    glfwSetWindowUserPointer(handle, pane);
    glfwSetCharCallback(handle, on_character);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCursorPosCallback(handle, on_pointer);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetWindowRefreshCallback(handle, on_refresh);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetDropCallback(handle, on_drop);
    set_title(pane);
    glfwShowWindow(handle);
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    on_pointer(handle, x, y);
}

scaphe_status viewer_run(const stage_settings *settings, path_list models, int timed_frames,
                         scaphe_error *error) {
    if (!glfwInit()) {
        return failure(error, SCAPHE_SYSTEM_ERROR,
                       "there is no display to open a window on (%s): run this on a desktop, or "
                       "use 'scaphe render', which needs none",
                       window_system_error());
    }
    window pane = {.shown = {*settings, glfwGetProcAddress}};
    scaphe_status status = create_window(&pane, error);
    if (!status && !(status = viewer_open(&pane.shown, models, error))) {
        show_window(&pane);
        status = timed_frames > 0 ? time_frames(&pane, timed_frames, error)
                                  : respond_until_closed(&pane, error);
    }
    forget_dropped(&pane);
    viewer_close(&pane.shown);
    // No glfwTerminate: the process ends next, and an unloaded driver's globals look like leaks.
    glfwDestroyWindow(pane.handle);
    return status;
}
