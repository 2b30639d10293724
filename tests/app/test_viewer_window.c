// The viewer in a real window: on an X server of the test's own, worked by xdotool.
#include "harness.h"

#include "support/soup.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 480, HEIGHT = 360, PANEL_HEIGHT = 104, POLL_MS = 20, MOST_POLLS = 3000 };

static pid_t server, program;
static Display *display;
static Window window;

// The child ends with the test, however that ends.
static pid_t spawn(const char *line) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    return child;
}

#define wait_until(condition)                                                                      \
    for (int polls = 0; !(condition); polls++) {                                                   \
        if (polls == MOST_POLLS) {                                                                 \
            fail_test("never came true: %s", #condition);                                          \
        }                                                                                          \
        usleep(1000 * POLL_MS);                                                                    \
    }

static bool file_holds(const char *path, const char *part) {
    char *text = file_exists(path) ? read_whole_file(path, NULL) : NULL;
    bool found = text && strstr(text, part);
    free(text);
    return found;
}

static int set_up(void **state) {
    assert_int_equal(enter_scratch_folder(state), 0);
    assert_int_equal(run_shell("command -v Xvfb && command -v xdotool").status, 0);
    server = spawn("exec Xvfb -displayfd 1 -nolisten tcp -screen 0 800x600x24 >display 2>log");
    wait_until(file_holds("display", "\n"));
    char *number = read_whole_file("display", NULL), name[32];
    snprintf(name, sizeof name, ":%ld", strtol(number, NULL, 10));
    free(number);
    setenv("DISPLAY", name, 1);
    display = XOpenDisplay(name);
    assert_non_null(display);

    soup scene = {0};
    soup_add_sphere(&scene, (vec3d){0, 1, 0}, 1, 8, 0.1);
    assert_true(soup_write_obj(&scene, "ball.obj"));
    soup_free(&scene);
    return 0;
}

static int tear_down(void **state) {
    XCloseDisplay(display);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    return leave_scratch_folder(state);
}

// What the window shows, by kinds of colour.
typedef struct sight {
    int width, height;
    uint64_t hash; // of what lies below the status line and the notice
    int red, green, blue, cyan, panel;
    int dot, dot_x, dot_y;
} sight;

static sight look(void) {
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    XImage *image = XGetImage(display, window, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
    sight seen = {size.width, size.height};
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            unsigned long pixel = XGetPixel(image, x, y) & 0xffffff;
            int r = (int)(pixel >> 16), g = (int)(pixel >> 8 & 255), b = (int)(pixel & 255);
            seen.hash = seen.hash * 31 + (y >= PANEL_HEIGHT ? pixel : 0);
            seen.red += r > g + 100 && r > b + 100;
            seen.green += g > r + 20 && g > b + 20;
            seen.blue += b > r + 100 && b > g + 100;
            seen.cyan += g > r + 100 && b > r + 100;
            seen.panel += pixel == 0x1c1e24;
            if (r > 230 && g > 190 && b < 70) {
                seen.dot++;
                seen.dot_x = x;
                seen.dot_y = y;
            }
        }
    }
    XDestroyImage(image);
    return seen;
}

#define xdotool(...) assert_int_equal(run_shell("xdotool " __VA_ARGS__).status, 0)

static sight start_viewer(const char *arguments) {
    char line[256];
    snprintf(line, sizeof line, "exec \"$SCAPHE\" view --size %dx%d %s >out 2>err", WIDTH, HEIGHT,
             arguments);
    program = spawn(line);
    run_result found;
    wait_until((found = run_shell("xdotool search --onlyvisible --name Scaphe")).status == 0);
    window = strtoul(found.out, NULL, 10);
    xdotool("windowfocus --sync %lu", window);
    wait_until(look().panel > 0);
    return look();
}

static void quit_viewer(const char *key) {
    xdotool("key %s", key);
    int ending = -1;
    wait_until(waitpid(program, &ending, WNOHANG) == program);
    program = 0;
    assert_int_equal(ending, 0);
}

static int kill_viewer(void **state) {
    (void)state;
    if (program) {
        kill(program, SIGKILL);
        waitpid(program, NULL, 0);
    }
    return 0;
}

// Enter's answer shows that all input before it has been taken.
static void read_command(char *line, size_t size) {
    size_t before = 0;
    free(read_whole_file("out", &before));
    xdotool("key Return");
    char *text = NULL;
    wait_until((free(text), text = read_whole_file("out", NULL), strchr(text + before, '\n')));
    snprintf(line, size, "%s", text + before);
    free(text);
}

static vec3d read_option(const char *name) {
    char line[1024];
    read_command(line, sizeof line);
    assert_contains(line, name);
    char *at = strstr(line, name) + strlen(name);
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        xyz[i] = strtod(at + 1, &at);
    }
    return vec3d_load(xyz);
}

static double distance(vec3d a, vec3d b) {
    return vec3d_length(vec3d_sub(a, b));
}

static void the_assignments_keys_show_and_hide_their_modes(void **state) {
    (void)state;
    const sight first = start_viewer("ball.obj");
    assert_true(first.dot > 0);
    assert_int_equal(first.red + first.green + first.blue + first.cyan, 0);
    const struct {
        const char *key;
        size_t colour; // that must appear; 0 if any change will do
    } modes[] = {{"e", offsetof(sight, red)},
                 {"p", offsetof(sight, green)},
                 {"r", offsetof(sight, blue)},
                 {"c", offsetof(sight, cyan)},
                 {"m"},
                 {"s"},
                 {"h"}};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        xdotool("key %s", modes[i].key);
        sight seen;
        wait_until((seen = look()).hash != first.hash);
        assert_true(!modes[i].colour || *(const int *)((char *)&seen + modes[i].colour) > 100);
        xdotool("key %s", modes[i].key);
        wait_until(look().hash == first.hash);
    }
    xdotool("key space");
    wait_until(look().dot_x != first.dot_x);
    xdotool("key a");
    for (int i = 0; i < 3; i++) {
        uint64_t before = look().hash;
        wait_until(look().hash != before);
    }
    quit_viewer("q");
}

static void drag(const char *button, int from_x, int from_y, int x, int y) {
    xdotool("mousemove --window %lu %d %d mousedown %s mousemove --window %lu %d %d mouseup %s",
            window, from_x, from_y, button, window, from_x + x, from_y + y, button);
}

static void the_mouse_orbits_pans_zooms_and_drags_the_light(void **state) {
    (void)state;
    const sight first = start_viewer("ball.obj");
    vec3d eye = read_option("--eye"), target = read_option("--target");
    drag("1", first.dot_x, first.dot_y - 2, 60, 50);
    wait_until(abs(look().dot_x - first.dot_x - 60) < 4 &&
               abs(look().dot_y - first.dot_y - 50) < 4);
    assert_true(distance(read_option("--eye"), eye) == 0);

    drag("1", 50, 250, 80, 0);
    vec3d turned = read_option("--eye");
    assert_true(distance(turned, eye) > 1);
    assert_near(distance(turned, target), distance(eye, target), 1e-9);

    xdotool("click 4");
    assert_near(distance(read_option("--eye"), target), 0.88 * distance(eye, target), 1e-9);

    drag("3", 50, 250, 0, -40);
    assert_true(read_option("--target").y < target.y - 0.1);
    quit_viewer("Escape");
}

static void processor_time(char *ticks, size_t size) {
    snprintf(ticks, size, "%.40s", run_shell("cut -d ' ' -f 14,15 /proc/%d/stat", program).out);
}

static bool rests(void) {
    char before[64], after[64];
    processor_time(before, sizeof before);
    usleep(300000);
    processor_time(after, sizeof after);
    return strcmp(before, after) == 0;
}

static void it_resizes_saves_what_it_shows_and_then_rests(void **state) {
    (void)state;
    start_viewer("");
    xdotool("windowsize --sync %lu 333 401 key w", window);
    wait_until(file_holds("err", "saved scaphe-001.png"));
    picture saved = read_png("scaphe-001.png");
    assert_int_equal(saved.width, 333);
    assert_int_equal(saved.height, 401);
    uint64_t hash = 0;
    for (int i = PANEL_HEIGHT * saved.width; i < saved.height * saved.width; i++) {
        const uint8_t *pixel = saved.pixels + 3 * i;
        hash = hash * 31 + (unsigned)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    }
    free(saved.pixels);
    wait_until(look().hash == hash);
    wait_until(rests());
    quit_viewer("q");
}

static Atom atom(const char *name) {
    return XInternAtom(display, name, False);
}

static void send_message(const char *name, Window source, long second, long third) {
    XEvent event = {.xclient = {ClientMessage, .window = window, .message_type = atom(name),
                                .format = 32, .data.l = {(long)source, second, third}}};
    XSendEvent(display, window, False, NoEventMask, &event);
}

// As a file manager does it, by the XDND protocol.
static void drop_file(const char *name) {
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message("XdndEnter", source, 5L << 24, (long)atom("text/uri-list"));
    send_message("XdndDrop", source, 0, CurrentTime);
    XEvent event;
    wait_until(XCheckTypedEvent(display, SelectionRequest, &event));
    const XSelectionRequestEvent request = event.xselectionrequest;
    char folder[512], address[1024];
    assert_non_null(getcwd(folder, sizeof folder));
    int length = snprintf(address, sizeof address, "file://%s/%s\r\n", folder, name);
    XChangeProperty(display, window, request.property, request.target, 8, PropModeReplace,
                    (unsigned char *)address, length);
    event.xselection = (XSelectionEvent){
        SelectionNotify,          .requestor = window,          .selection = request.selection,
        .target = request.target, .property = request.property, .time = request.time};
    XSendEvent(display, window, False, NoEventMask, &event);
    XSync(display, False);
}

static void a_dropped_file_opens_and_a_bad_one_is_named(void **state) {
    (void)state;
    const sight ball = start_viewer("ball.obj");
    quit_viewer("q");
    const sight demo = start_viewer("");
    drop_file("missing.obj");
    wait_until(file_holds("err", "missing.obj") && look().panel > demo.panel);
    assert_true(look().hash == demo.hash);
    drop_file("ball.obj");
    wait_until(look().hash == ball.hash);
    assert_contains(run_shell("xdotool getwindowname %lu", window).out, "ball.obj - Scaphe");
    quit_viewer("q");
}

static void text_is_larger_on_a_dense_screen(void **state) {
    (void)state;
    static const char resources[] = "Xft.dpi: 144\n";
    int panel = start_viewer("ball.obj --size 800x200").panel;
    quit_viewer("q");
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8,
                    PropModeReplace, (const unsigned char *)resources, sizeof resources - 1);
    XSync(display, False);
    assert_near((double)start_viewer("ball.obj --size 800x200").panel / panel, 1.5 * 1.5, 0.3);
    quit_viewer("q");
    XDeleteProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER);
    XSync(display, False);
}

static void it_times_frames_and_says_what_it_lacks(void **state) {
    (void)state;
    assert_contains(run_scaphe("view ball.obj --size 64x48 --benchmark 2").out,
                    " frames a second (");
    assert_refused(1, "missing.obj", "view missing.obj");
    run_result result = run_shell("env -u DISPLAY -u WAYLAND_DISPLAY \"$SCAPHE\" view");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "use 'scaphe render'");
    result = run_shell("MESA_GL_VERSION_OVERRIDE=3.3 \"$SCAPHE\" view");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "OpenGL 4.3");
}

#define test(name) cmocka_unit_test_teardown(name, kill_viewer)

int main(void) {
    const struct CMUnitTest tests[] = {
        test(the_assignments_keys_show_and_hide_their_modes),
        test(the_mouse_orbits_pans_zooms_and_drags_the_light),
        test(it_resizes_saves_what_it_shows_and_then_rests),
        test(a_dropped_file_opens_and_a_bad_one_is_named),
        test(text_is_larger_on_a_dense_screen),
        test(it_times_frames_and_says_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
