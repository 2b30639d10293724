#include "harness.h"

#include "support/soup.h"

#include <jansson.h>
#include <signal.h>

#define SMALL "--size 96x64 "
#define BOX_VIEW "box.obj --up z --eye 0.5,0.4,8 --target 0.5,0.5,0 --fov 40 " SMALL

// One triangle that slides 4 along x in two seconds, with a camera above it and a red lamp.
static const char sliding_gltf[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1,2]}],'nodes':[{'mesh':0},"
    "{'camera':0,'name':'top','translation':[2,10,0],'rotation':[-0.7071068,0,0,0.7071068]},"
    "{'translation':[2,5,0],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
    "'extensionsUsed':['KHR_lights_punctual'],'extensions':{'KHR_lights_punctual':{'lights':"
    "[{'type':'point','color':[1,0,0],'intensity':900}]}},"
    "'cameras':[{'name':'top','type':'orthographic','orthographic':{'xmag':3,'ymag':2,'znear':1,"
    "'zfar':2}}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
    "'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}],"
    "'samplers':[{'input':1,'output':2}]}],'buffers':[{'uri':'slide.bin','byteLength':68}],"
    "'bufferViews':[{'buffer':0,'byteLength':68}],'accessors':["
    "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','min':[-0.5,0,-1],'max':[0.5,0,1]"
    "},"
    "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':2,'type':'SCALAR','min':[0],'max'"
    ":[2]},"
    "{'bufferView':0,'byteOffset':44,'componentType':5126,'count':2,'type':'VEC3'}]}";

static int write_models(void **state) {
    if (enter_scratch_folder(state)) {
        return 1;
    }
    soup box = {0};
    soup_add_box(&box, (vec3d){0, 0, 0}, (vec3d){1, 1, 1});
    bool written = soup_write_obj(&box, "box.obj");
    soup_free(&box);
    static const float numbers[] = {-0.5F, 0, 1, 0.5F, 0, 1, 0, 0, -1, 0, 2, 0, 0, 0, 4, 0, 0};
    FILE *stream = fopen("slide.bin", "wb");
    written &= stream && fwrite(numbers, sizeof numbers, 1, stream) == 1 && !fclose(stream);
    write_text_file("quoted", "%s", sliding_gltf);
    return !written || run_shell("tr \"'\" '\"' <quoted >slide.gltf").status;
}

typedef struct mask_summary {
    int surface, dark, grey; // pixels
    double mean_x;           // of the surface
} mask_summary;

static mask_summary summarise(const char *path) {
    picture mask = read_png(path);
    assert_int_equal(mask.channels, 2);
    mask_summary summary = {0};
    for (int i = 0; i < mask.width * mask.height; i++) {
        const uint8_t *pixel = picture_pixel(&mask, i % mask.width, i / mask.width);
        assert_true(pixel[1] == 255 || (pixel[1] == 0 && pixel[0] == 0));
        summary.surface += pixel[1] != 0;
        summary.dark += pixel[1] && pixel[0] == 0;
        summary.grey += pixel[0] > 0 && pixel[0] < 255;
        summary.mean_x += pixel[1] ? i % mask.width + 0.5 : 0;
    }
    summary.mean_x /= summary.surface;
    free(mask.pixels);
    return summary;
}

static void assert_stat(const char *key, const char *expected) {
    json_t *stats = json_load_file("stats.json", 0, NULL);
    assert_non_null(stats);
    assert_string_equal(json_string_value(json_object_get(stats, key)), expected);
    json_decref(stats);
}

static void the_demo_has_a_picture_a_mask_and_times(void **state) {
    (void)state;
    run_result result = run_scaphe(
        "render --size 320x180 -o demo.png --mask mask.png --stats stats.json --device cpu");
    assert_string_equal(result.err, "");
    picture image = read_png("demo.png");
    assert_true(image.width == 320 && image.height == 180 && image.channels == 3);
    free(image.pixels);
    mask_summary mask = summarise("mask.png");
    assert_in_range(mask.dark, 2000, 10000);
    assert_int_equal(mask.grey, 0);
    assert_stat("method", "frustum");
    assert_stat("device", "cpu");
    json_t *stats = json_load_file("stats.json", 0, NULL);
    assert_true(json_real_value(json_object_get(json_object_get(stats, "passes_ms"), "shadows")) >
                0);
    json_decref(stats);
}

static void a_concave_face_casts_its_own_shape(void **state) {
    (void)state;
    write_text_file("tee.obj",
                    "v -0.25 -2 0\nv 0.25 -2 0\nv 0.25 -2 2\nv 2 -2 2\nv 2 -2 5\nv -2 -2 5\n"
                    "v -2 -2 2\nv -0.25 -2 2\nf 1 2 3 4 5 6 7 8\n");

    // Straight down from 10 m, in the face's plane, with 40 pixels to the metre.
    run_scaphe("render tee.obj --up z --sun 0,-1,1 --eye 0,-2,10 --target 0,-2,0 --fov %.9f "
               "--size 200x440 -o out.png --mask mask.png",
               atan(0.55) * 720 / FULL_TURN);
    assert_near(summarise("mask.png").dark / 1600.0, 13, 0.05);
    picture mask = read_png("mask.png");
    assert_int_equal(*picture_pixel(&mask, 100, 100), 0);
    assert_int_equal(*picture_pixel(&mask, 130, 160), 255);
    free(mask.pixels);
}

static void a_radius_softens_the_shadow(void **state) {
    (void)state;
    run_scaphe("render " BOX_VIEW
               "--sun 1,0,1 --light-radius 8 --method reference -o out.png --mask mask.png");
    assert_in_range(summarise("mask.png").grey, 50, 300);
    run_result result =
        run_scaphe("render " BOX_VIEW "--light-radius 8 --method frustum -o out.png");
    assert_contains(result.err, "ignores --light-radius");
}

static void a_place_and_a_time_give_the_sun(void **state) {
    (void)state;
    run_scaphe("render " BOX_VIEW "--lat 39.742476 --lon -105.1786 --at 2003-10-17T12:30:30-07:00 "
               "-o out.png --mask placed.png");
    run_scaphe("render " BOX_VIEW "--sun=-0.19004,-0.74339,0.64129 -o out.png --mask given.png");
    assert_int_equal(run_shell("cmp placed.png given.png").status, 0);
    assert_refused(1, "below the horizon",
                   "render box.obj --lat 52 --lon 4 --at 2024-01-01T00:00Z -o out.png");
}

static void the_files_camera_and_light_are_used_unless_others_are_given(void **state) {
    (void)state;
    run_scaphe("render slide.gltf " SMALL "--no-floor --time 1 -o out.png --mask mask.png");
    mask_summary mask = summarise("mask.png");
    assert_near(mask.surface, 16 * 16, 4); // 1 square unit, at 16 pixels to the unit
    assert_near(mask.mean_x, 48, 0.1);
    for (int own = 0; own < 2; own++) {
        run_scaphe("render slide.gltf " SMALL "--time 1 --camera top -o out.png %s",
                   own ? "--sun 0,1,0" : "");
        picture image = read_png("out.png");
        const uint8_t *middle = picture_pixel(&image, 48, 36);
        assert_int_equal(middle[0] > middle[1] + 40, !own);
        free(image.pixels);
    }
    assert_refused(1, "no camera 'side'", "render slide.gltf --camera side -o out.png");
}

static void an_eye_in_the_models_middle_looks_north(void **state) {
    (void)state;
    const char *room = "render box.obj " SMALL "--point-light 0.3,0.8,0.2 --eye 0.5,0.5,0.5";
    run_scaphe("%s -o free.png", room);
    run_scaphe("%s --target 0.5,0.5,-0.3660254037844386 -o north.png", room);
    assert_int_equal(run_shell("cmp free.png north.png").status, 0);
}

static void a_sequence_is_numbered_and_moves(void **state) {
    (void)state;
    run_scaphe("render slide.gltf " SMALL "--no-floor --fps 2 -o 'at##.png' --mask moving.png");
    for (int i = 0; i < 4; i++) {
        char path[32];
        snprintf(path, sizeof path, "moving-%04d.png", i);
        assert_near(summarise(path).mean_x, 16 + 16 * i, 0.1);
    }
    assert_true(file_exists("at00.png") && file_exists("at03.png") && !file_exists("at04.png"));
    assert_refused(1, "nothing in the scene moves", "render box.obj --frames 3 -o out.png");
}

static void every_overlay_changes_the_picture(void **state) {
    (void)state;
    static const char *const names[] = {"silhouettes", "volumes", "counts", "lists",
                                        "reflected,lights"};
    run_scaphe("render " BOX_VIEW "--point-light 1.5,1.2,2 -o plain.png");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        run_scaphe("render " BOX_VIEW "--point-light 1.5,1.2,2 --show %s -o shown.png", names[i]);
        assert_int_equal(run_shell("cmp plain.png shown.png").status, 1);
    }
}

static void wrong_usage_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--sun 0,0,0", "direction is zero"},
        {"--sun 0,nan,1", "finite"},
        {"--spot-light 1,2,3", "the way that it shines"},
        {"--eye 1,2,3 --target 1,2,3", "same point"},
        {"--fov 180", "degrees"},
        {"--size 20000x10", "limit"},
        {"--size 16000x16000", "limit"},
        {"--size 0x10", "WxH"},
        {"--samples 1000", "256"},
        {"--method rays", "zfail"},
        {"--show edges", "silhouettes"},
        {"--light-radius -1", "0 or more"},
        {"--mirror-corners 0,0,0,1,1,1,2,2,2", "one line"},
        {"--device cpu --raster shader", "--device gl"},
        {"--time 2024-06-21T12:00Z", "--at"},
        {"--sun 0,1,0 --lat 1 --lon 2 --at 2024-06-21T12:00Z", "either"},
        {"-o out.jpg", ".png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(2, cases[i][1], "render box.obj -o out.png %s", cases[i][0]);
    }
    assert_refused(2, "-o", "render box.obj");
}

static void assert_old_picture_stays(void) {
    char *text = read_whole_file("old.png", NULL);
    assert_string_equal(text, "old");
    free(text);
    assert_int_equal(run_shell("ls -A | grep '^[.]'").status, 1);
}

static void a_failure_leaves_the_old_picture(void **state) {
    (void)state;
    write_text_file("old.png", "old");
    assert_refused(1, "missing.obj", "render missing.obj -o old.png");
    assert_refused(1, "nowhere/mask.png", "render box.obj -o old.png --mask nowhere/mask.png");
    assert_refused(1, "two outputs", "render box.obj -o old.png --mask old.png");
    assert_refused(1, "box.obj", "render box.obj -o old.png --stats box.obj");
    assert_refused(1, "No space left", "render box.obj " SMALL "-o old.png --stats /dev/full");
    assert_refused(1, "one each", "render box.obj -o old.png --light-radius 1 --light-radius 2");
    run_result result =
        run_shell("__EGL_VENDOR_LIBRARY_FILENAMES=none.json \"$SCAPHE\" render box.obj -o old.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "OpenGL 4.3");
    result = run_shell(
        "ulimit -f 8; MESA_SHADER_CACHE_DISABLE=true \"$SCAPHE\" render --size 400x300 -o old.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "cannot write old.png");
    assert_old_picture_stays();
}

static void an_interruption_leaves_the_old_picture(void **state) {
    (void)state;
    write_text_file("old.png", "old");
    run_result result =
        run_shell("(until ls -A | grep -q '^[.]'; do sleep 0.01; done; sleep 0.2; kill -TERM $$) & "
                  "exec \"$SCAPHE\" render --samples 256 -o old.png");
    assert_int_equal(result.status, 128 + SIGTERM);
    assert_old_picture_stays();
}

static void statistics_can_join_a_log(void **state) {
    (void)state;
    run_shell("echo first >log; \"$SCAPHE\" render box.obj " SMALL
              "-o out.png --stats /dev/stdout >>log; (cat log; \"$SCAPHE\" render box.obj " SMALL
              "-o out.png --stats /dev/stdout; echo last) >whole");
    char *log = read_whole_file("whole", NULL);
    assert_contains(log, "first\n{");
    assert_contains(log, "}\n{");
    assert_contains(log, "}\nlast");
    free(log);
}

static const json_t *row_of(const json_t *table, const char *method) {
    const json_t *rows = json_object_get(table, "methods");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (!strcmp(json_string_value(json_object_get(json_array_get(rows, i), "method")),
                    method)) {
            return json_array_get(rows, i);
        }
    }
    fail_test("there is no row for %s", method);
}

static double figure_of(const json_t *table, const char *method, const char *key) {
    return json_number_value(json_object_get(row_of(table, method), key));
}

static void compare_finds_the_method_that_fails_in_a_shadow(void **state) {
    (void)state;
    run_result result =
        run_scaphe("compare box.obj --up z --sun 3,0,1 --eye=-0.4,0.5,0.3 --target=-2,1.5,0 " SMALL
                   "-o sheet.png --stats stats.json");
    assert_contains(result.out, "zp+");
    assert_stat("against", "frustum");
    json_t *table = json_load_file("stats.json", 0, NULL);
    assert_true(figure_of(table, "zpass", "wrong_pixels") > 1000);
    assert_true(figure_of(table, "none", "wrong_pixels") > 500);
    assert_true(figure_of(table, "zfail", "wrong_pixels") < 5);
    assert_true(figure_of(table, "volume", "ms") > 0);
    json_decref(table);
    picture sheet = read_png("sheet.png");
    assert_true(sheet.width > 4 * 96 && sheet.height > 5 * 64);
    free(sheet.pixels);
}

static void compare_holds_soft_methods_against_the_reference(void **state) {
    (void)state;
    run_scaphe("compare " BOX_VIEW
               "--sun 2,0.3,1 --light-radius 6 -o sheet.png --stats stats.json");
    assert_stat("against", "reference");
    json_t *table = json_load_file("stats.json", 0, NULL);
    assert_true(figure_of(table, "reference", "mean_error") == 0);
    assert_true(figure_of(table, "pcss", "mean_error") < figure_of(table, "frustum", "mean_error"));
    json_decref(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_demo_has_a_picture_a_mask_and_times),
        cmocka_unit_test(a_concave_face_casts_its_own_shape),
        cmocka_unit_test(a_radius_softens_the_shadow),
        cmocka_unit_test(a_place_and_a_time_give_the_sun),
        cmocka_unit_test(the_files_camera_and_light_are_used_unless_others_are_given),
        cmocka_unit_test(an_eye_in_the_models_middle_looks_north),
        cmocka_unit_test(a_sequence_is_numbered_and_moves),
        cmocka_unit_test(every_overlay_changes_the_picture),
        cmocka_unit_test(wrong_usage_is_named),
        cmocka_unit_test(a_failure_leaves_the_old_picture),
        cmocka_unit_test(an_interruption_leaves_the_old_picture),
        cmocka_unit_test(statistics_can_join_a_log),
        cmocka_unit_test(compare_finds_the_method_that_fails_in_a_shadow),
        cmocka_unit_test(compare_holds_soft_methods_against_the_reference),
    };
    return cmocka_run_group_tests(tests, write_models, leave_scratch_folder);
}
