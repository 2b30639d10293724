// The viewer's workings, without a window.
#include "harness.h"

#include "app/viewer/viewer.h"
#include "render/context.h"
#include "render/framing.h"
#include "support/soup.h"

#include <unistd.h>

static headless_context *context;

static const char awkward_name[] = "-it's a $box;\x1b[0m.obj";

// A triangle that rises by 1 in a second, seen by a camera of the file's own.
static void write_animation(const char *path) {
    const float data[] = {0, 0, 0, 1, 0, 0, 0, 0.5f, -1, 0, 1, 0, 0, 0, 0, 1, 0};
    FILE *file = fopen("rise.bin", "wb");
    assert_true(file && fwrite(data, sizeof data, 1, file) == 1 && fclose(file) == 0);
    write_text_file(
        path, "%s",
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],"
        "\"nodes\":[{\"mesh\":0},{\"camera\":0,\"translation\":[0.3,1,4]}],"
        "\"cameras\":[{\"type\":\"orthographic\",\"orthographic\":"
        "{\"xmag\":2,\"ymag\":1.5,\"znear\":0.1,\"zfar\":9}}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"buffers\":[{\"uri\":\"rise.bin\",\"byteLength\":68}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":68}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\","
        "\"min\":[0,0,-1],\"max\":[1,0.5,0]},"
        "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":2,"
        "\"type\":\"SCALAR\",\"min\":[0],\"max\":[1]},"
        "{\"bufferView\":0,\"byteOffset\":44,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\"}]"
        ","
        "\"animations\":[{\"samplers\":[{\"input\":1,\"output\":2}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}");
}

static int set_up(void **state) {
    assert_int_equal(enter_scratch_folder(state), 0);
    assert_ok(headless_context_create(&context, &error));
    soup scene = {0};
    soup_add_box(&scene, (vec3d){0, 0, 0}, (vec3d){1, 2, 1});
    soup_add_sphere(&scene, (vec3d){2, 1, 1}, 0.6, 6, 0);
    assert_true(soup_write_obj(&scene, "box.obj") && soup_write_obj(&scene, awkward_name));
    soup_free(&scene);
    write_animation("rise.gltf");
    return 0;
}

static int tear_down(void **state) {
    headless_context_destroy(context);
    return leave_scratch_folder(state);
}

static viewer open_model(const char *path, stage_settings settings) {
    settings.camera.size = (picture_size){160, 100};
    viewer shown = {settings};
    assert_ok(viewer_open(&shown, (path_list){&path, path ? 1 : 0}, &error));
    return shown;
}

static void type(viewer *shown, const char *keys) {
    for (; *keys; keys++) {
        viewer_press(shown, *keys);
    }
}

static vec3d lamp_of(const viewer *shown) {
    return vec3d_load(shown->set->frame.lights[0].light.position);
}

static void assert_command_draws_the_same(viewer *shown) {
    FILE *script = fopen("again.sh", "w");
    assert_non_null(script);
    fputs("scaphe() { \"$SCAPHE\" \"$@\"; }\n", script);
    viewer_print_command(shown, script);
    assert_int_equal(fclose(script), 0);
    char *line = read_whole_file("again.sh", NULL);
    assert_null(strchr(line, '\x1b'));
    run_result result = run_shell("bash again.sh");
    if (result.status != 0) {
        fail_test("%s%s", line, result.err);
    }
    assert_ok(viewer_save_picture(shown, &error));
    picture saved = read_png("scaphe-001.png"), drawn = read_png("view.png");
    assert_int_equal(unlink("scaphe-001.png"), 0);
    assert_int_equal(saved.width, drawn.width);
    assert_int_equal(saved.height, drawn.height);
    if (memcmp(saved.pixels, drawn.pixels, (size_t)saved.width * saved.height * 3) != 0) {
        fail_test("this draws another picture:\n%s", line);
    }
    free(saved.pixels);
    free(drawn.pixels);
    free(line);
}

static void the_printed_command_draws_the_same_picture(void **state) {
    (void)state;
    viewer shown = open_model(awkward_name, (stage_settings){.up = SCAPHE_UP_Z});
    viewer_orbit(&shown, 17, -5);
    viewer_pan(&shown, 3, 4);
    viewer_zoom(&shown, 1);
    type(&shown, "  mln");
    assert_command_draws_the_same(&shown);
    type(&shown, "mlxesr");
    viewer_drag_light(&shown, 0, 9, 2);
    assert_command_draws_the_same(&shown);
    viewer_close(&shown);

    shown = open_model(NULL, (stage_settings){.no_floor = true, .method = RENDER_REFERENCE});
    type(&shown, "++++");
    assert_true(shown.set->frame.lights[0].radius > 0);
    assert_command_draws_the_same(&shown);
    viewer_close(&shown);
}

static void it_starts_still_with_a_lamp_whose_whole_circle_is_in_view(void **state) {
    (void)state;
    viewer shown = open_model("box.obj", (stage_settings){0});
    const render_frame *frame = &shown.set->frame;
    assert_int_equal(frame->lights[0].light.kind, SCAPHE_POINT);
    vec3d start = lamp_of(&shown);
    assert_true(start.y > 2);
    shown.changed = false;
    viewer_advance(&shown, 1);
    assert_false(shown.changed);

    for (int step = 0; step < 36; step++) {
        double pixel[2];
        assert_true(project_point(frame, SCAPHE_UP_Y, frame->lights[0].light.position, pixel));
        assert_in_range(lround(pixel[0]), 1, 159);
        assert_in_range(lround(pixel[1]), 1, 99);
        assert_int_equal(viewer_light_at(&shown, pixel[0] + 1, pixel[1]), 0);
        type(&shown, " ");
        assert_near(lamp_of(&shown).y, start.y, 1e-12);
        assert_true((vec3d_length(vec3d_sub(lamp_of(&shown), start)) < 1e-9) == (step == 35));
    }
    viewer_close(&shown);
}

static void a_dragged_light_and_a_panned_scene_follow_the_pointer(void **state) {
    (void)state;
    viewer shown = open_model("box.obj", (stage_settings){0});
    const render_frame *frame = &shown.set->frame;
    double before[2], after[2];
    project_point(frame, SCAPHE_UP_Y, frame->lights[0].light.position, before);
    viewer_drag_light(&shown, 0, 12, 7);
    project_point(frame, SCAPHE_UP_Y, frame->lights[0].light.position, after);
    assert_near(after[0] - before[0], 12, 1e-9);
    assert_near(after[1] - before[1], 7, 1e-9);

    render_camera first = frame->camera;
    viewer_pan(&shown, -20, 5);
    project_point(frame, SCAPHE_UP_Y, first.target, after);
    assert_near(after[0], 80 - 20, 1e-9);
    assert_near(after[1], 50 + 5, 1e-9);

    // However far the user goes, there is still a picture to draw.
    viewer_orbit(&shown, 0, 1e4);
    viewer_zoom(&shown, 1e4);
    assert_ok(viewer_save_picture(&shown, &error));
    viewer_zoom(&shown, -1e4);
    assert_ok(viewer_save_picture(&shown, &error));
    assert_true(unlink("scaphe-001.png") == 0 && unlink("scaphe-002.png") == 0);
    type(&shown, "f");
    assert_memory_equal(&frame->camera, &first, sizeof first);
    viewer_close(&shown);
}

static void keys_go_round_every_method_and_kind_of_light(void **state) {
    (void)state;
    viewer shown = open_model("box.obj", (stage_settings){0});
    const render_frame *frame = &shown.set->frame;
    for (render_method method = (render_method)SCAPHE_GL_VOLUME; method <= RENDER_REFERENCE;
         method++) {
        if (render_describe(method)) {
            type(&shown, "n");
            assert_int_equal(frame->method, method);
        }
    }
    type(&shown, "N");
    assert_int_equal(frame->method, SCAPHE_GL_FRUSTUM);
    type(&shown, "b");
    assert_int_equal(frame->method, RENDER_REFERENCE);

    vec3d start = lamp_of(&shown);
    const scaphe_light_kind kinds[] = {SCAPHE_SPOT, SCAPHE_SUN, SCAPHE_POINT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        type(&shown, "l");
        assert_int_equal(frame->lights[0].light.kind, kinds[i]);
    }
    assert_near(vec3d_length(vec3d_sub(lamp_of(&shown), start)), 0, 1e-9);
    type(&shown, "++--");
    assert_true(frame->lights[0].radius == 0);
    type(&shown, "ci");
    assert_int_equal(frame->overlays, SHOW_LIGHTS | SHOW_LIST_LENGTHS);
    viewer_close(&shown);
}

static void arrows_move_the_sun_through_the_day_and_the_year(void **state) {
    (void)state;
    stage_settings settings = {.moment.place = {{52.1, true}, {4.3, true}, .north = 20}};
    assert_ok(parse_time("2025-06-21T13:45+02:00", &settings.moment.time, &error));
    viewer shown = open_model("box.obj", settings);
    assert_near(shown.sun_altitude, 90 - 52.1 + 23.44, 0.1);
    for (int week = 0; week < 26; week++) {
        viewer_press(&shown, KEY_UP);
    }
    assert_near(shown.sun_altitude, 90 - 52.1 - 23.44, 0.15);
    viewer_press(&shown, KEY_LEFT);
    assert_string_equal(format_time(shown.clock.time, &shown.clock.zone).text,
                        "2025-12-20T13:35:00+02:00");
    assert_command_draws_the_same(&shown);

    render_frame frame;
    type(&shown, "a");
    viewer_advance(&shown, 15); // ten hours
    assert_ok(viewer_frame(&shown, &frame, &error));
    assert_int_equal(frame.light_count, 0);
    assert_ok(viewer_save_picture(&shown, &error));
    assert_int_equal(unlink("scaphe-001.png"), 0);
    viewer_close(&shown);

    shown = open_model("box.obj", (stage_settings){0});
    viewer_press(&shown, KEY_RIGHT);
    assert_contains(shown.notice, "--lat");
    viewer_close(&shown);
}

static void animation_plays_in_a_loop(void **state) {
    (void)state;
    viewer shown = open_model("rise.gltf", (stage_settings){0});
    render_frame frame;
    type(&shown, "k");
    viewer_advance(&shown, 1.25);
    assert_ok(viewer_frame(&shown, &frame, &error));
    assert_near(shown.set->scene.bounds.low[1], 0.25, 1e-6);
    type(&shown, "...");
    viewer_advance(&shown, 0.5);
    assert_ok(viewer_frame(&shown, &frame, &error));
    assert_near(shown.set->scene.bounds.low[1], 0.35, 1e-6);
    assert_command_draws_the_same(&shown);

    // The file's orthographic camera gives way to the user's.
    viewer_orbit(&shown, 10, 10);
    type(&shown, ",");
    assert_command_draws_the_same(&shown);
    viewer_close(&shown);
}

static void the_first_view_returns_to_the_files_camera(void **state) {
    (void)state;
    viewer shown = open_model("rise.gltf", (stage_settings){0});
    viewer_orbit(&shown, 20, 5);
    type(&shown, "f");
    assert_true(shown.set->frame.camera.fov == 0);
    assert_command_draws_the_same(&shown);
    viewer_close(&shown);
}

static void a_file_that_fails_leaves_the_scene_as_it_was(void **state) {
    (void)state;
    viewer shown = open_model("box.obj", (stage_settings){0});
    type(&shown, "nem");
    write_text_file("broken.obj", "v 0 0 0\nf 1 2 3\n");
    assert_fails(viewer_open(&shown, (path_list){(const char *[]){"broken.obj"}, 1}, &error),
                 SCAPHE_BAD_ARGUMENT, "broken.obj");
    assert_string_equal(shown.models[0], "box.obj");
    assert_command_draws_the_same(&shown);

    assert_ok(viewer_open(&shown, (path_list){(const char *[]){"rise.gltf"}, 1}, &error));
    assert_int_equal(scene_triangle_count(&shown.set->scene), 1);
    assert_int_equal(shown.set->frame.method, SCAPHE_GL_VOLUME);
    assert_true(shown.set->frame.has_mirror);
    viewer_close(&shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_printed_command_draws_the_same_picture),
        cmocka_unit_test(it_starts_still_with_a_lamp_whose_whole_circle_is_in_view),
        cmocka_unit_test(a_dragged_light_and_a_panned_scene_follow_the_pointer),
        cmocka_unit_test(keys_go_round_every_method_and_kind_of_light),
        cmocka_unit_test(arrows_move_the_sun_through_the_day_and_the_year),
        cmocka_unit_test(animation_plays_in_a_loop),
        cmocka_unit_test(the_first_view_returns_to_the_files_camera),
        cmocka_unit_test(a_file_that_fails_leaves_the_scene_as_it_was),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
