// scaphe sun, run as a user would.
#include "app/command.h"
#include "app/sun/results.h"
#include "harness.h"
#include "scene/scene.h"
#include "support/soup.h"

#include <stdio.h>

#define POLAR_DAY "--up z --lat 79 --lon 12 --from 2025-06-21T00:00Z --to 2025-06-22T00:00Z"
#define EQUINOX "--up z --lat 52 --lon 0 --zone Europe/London --from 2025-03-20 --to 2025-03-21"
#define GROUND "v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\n"

enum { MAX_ROWS = 1024 };

// One column of a CSV file whose text holds no commas.
typedef struct column {
    double values[MAX_ROWS];
    size_t count;
} column;

static column read_column(const char *path, int index) {
    column result = {0};
    char *text = read_whole_file(path, NULL);
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        for (int i = 0; i < index; i++) {
            line = strchr(line, ',') + 1;
        }
        char *end = NULL;
        assert_true(result.count < MAX_ROWS);
        result.values[result.count] = strtod(line, &end);
        result.count += end != line;
    }
    free(text);
    return result;
}

static void assert_file_is(const char *path, const char *expected) {
    char *text = read_whole_file(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

typedef struct house_style {
    vec3d origin;
    double turn; // degrees, anticlockwise
    const char *number;
    bool reversed_windows;
} house_style;

static void write_quad(FILE *file, const house_style *style, vec3d corner, vec3d across, vec3d up) {
    double turn = style->turn * M_PI / 180;
    for (int i = 0; i < 4; i++) {
        vec3d p = vec3d_along(vec3d_along(corner, across, i == 1 || i == 2), up, i >= 2);
        const double xyz[] = {style->origin.x + p.x * cos(turn) - p.y * sin(turn),
                              style->origin.y + p.x * sin(turn) + p.y * cos(turn),
                              style->origin.z + p.z};
        fputc('v', file);
        for (int axis = 0; axis < 3; axis++) {
            fprintf(file, style->number, xyz[axis]);
        }
        fputc('\n', file);
    }
    fputs("f -4 -3 -2 -1\n", file);
}

// The geometry of BESTEST case 610.
static void write_house(const house_style *style) {
    const vec3d east = {8, 0, 0}, north = {0, 6, 0}, up = {0, 0, 2.7}, zero = {0};
    FILE *file = fopen("house.obj", "w");
    write_quad(file, style, zero, east, up);
    write_quad(file, style, zero, up, north);
    write_quad(file, style, zero, north, east);
    write_quad(file, style, north, up, east);
    write_quad(file, style, east, north, up);
    write_quad(file, style, up, east, north);
    write_quad(file, style, (vec3d){0, -1, 2.7}, east, (vec3d){0, 1, 0});
    fclose(file);
    file = fopen("windows.obj", "w");
    for (int i = 0; i < 2; i++) {
        const vec3d sides[] = {{3, 0, 0}, {0, 0, 2}};
        fprintf(file, "o %s\n", i ? "east" : "west");
        write_quad(file, style, (vec3d){0.5 + 4 * i, 0, 0.2}, sides[style->reversed_windows],
                   sides[!style->reversed_windows]);
    }
    fclose(file);
}

static void assert_overhang(const house_style *style, double tolerance) {
    const double expected[] = {1, 1, 0.75,     0.75,     0.383975, 0.383975,
                               0, 0, 0.542893, 0.572356, 0.753508, 0.672650};
    write_text_file("suns.csv",
                    "azimuth,altitude\n180,20\n180,45\n180,60\n180,70\n135,45\n240,30\n");
    write_house(style);
    run_scaphe("sun windows.obj --context house.obj --up z --north %g --directions suns.csv "
               "--fractions lit.csv",
               style->turn);
    column fractions = read_column("lit.csv", 6);
    assert_int_equal(fractions.count, COUNT_OF(expected));
    for (size_t k = 0; k < fractions.count; k++) {
        assert_near(fractions.values[k], expected[k], tolerance);
    }
}

static void an_overhang_shades_windows_that_lie_in_their_wall(void **state) {
    (void)state;
    const vec3d map = {528980.85, 5300126.1, 412.3};
    const house_style styles[] = {
        {{0}, 0, " %.17g"},       {map, 0, " %.17g"}, {{0}, 0, " %g", true}, {map, 31, " %.17g"},
        {{0}, 31, " %.6f", true}, {map, 31, " %.3f"}, {{3, 7}, 200, " %g"},  {{0}, 67, " %.4f"},
    };
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        assert_overhang(&styles[i], 0.002);
    }
    // Centimetres move the overhang itself by a hundredth of its depth.
    for (int turn = 13; turn < 360; turn += 70) {
        assert_overhang(&(house_style){map, turn, " %.2f"}, 0.01);
        assert_overhang(&(house_style){{1500, 2000}, turn, " %g"}, 0.01);
    }
}

static void points_on_a_window_are_not_shaded_by_its_rounded_wall(void **state) {
    (void)state;
    for (int turn = 13; turn < 360; turn += 70) {
        write_house(&(house_style){{528980.85, 5300126.1}, turn, " %.3f"});
        write_text_file("suns.csv", "azimuth,altitude\n%d,20\n", 180 - turn);
        const char *study = "sun windows.obj --context house.obj --up z --directions suns.csv";
        assert_contains(run_scaphe("%s --grid 1 -o grid.csv", study).out, "total from 1 to 1");
        assert_contains(run_scaphe("%s --points grid.csv -o out.csv", study).out,
                        "total from 1 to 1");
    }
}

static void typed_centimetres_leave_a_narrow_gap_open(void **state) {
    (void)state;
    write_text_file("ground.obj", "v .25 .25 .01\nv 8.25 .25 .01\nv 8.25 6.25 .01\nf 1 2 3\n");
    write_text_file("lid.obj", "v -.25 -.25 .015\nv 9.25 -.25 .015\nv 9.25 9.25 .015\nf 1 2 3\n");
    assert_contains(
        run_scaphe("sun ground.obj --context lid.obj --up z --side front --grid 1 "
                   "--lat 0 --lon 0 --from 2025-03-20T11:00Z --to 2025-03-20T13:00Z -o out.npy")
            .out,
        "hours from 0 to 0");
}

static void a_lone_panel_is_lit_at_a_graze_but_not_from_behind_or_by_night(void **state) {
    (void)state;
    write_text_file("panel.obj", "o =\"a\",b\nv 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n");
    write_text_file("suns.csv", "azimuth altitude weight\n180 5 1\n180 -5 10\n180 89.9 100\n"
                                "0 30 1000\n");
    run_result run = run_scaphe("sun panel.obj --up z --directions suns.csv --grid 1 -o out.csv "
                                "--fractions lit.csv");
    assert_contains(run.out, "1 more below the horizon");
    assert_file_is("out.csv", "x,y,z,nx,ny,nz,area,object,total\n"
                              "0.5,0,0.5,0,-1,0,1,\"'=\"\"a\"\",b\",101\n");
    assert_file_is("lit.csv",
                   "direction,azimuth,altitude,object,area,samples,sampled_sunlit_fraction\n"
                   "1,180,5,\"'=\"\"a\"\",b\",1,16384,1\n2,180,-5,\"'=\"\"a\"\",b\",1,16384,0\n"
                   "3,180,89.9,\"'=\"\"a\"\",b\",1,16384,1\n4,0,30,\"'=\"\"a\"\",b\",1,16384,0\n");
    run = run_scaphe("sun panel.obj --up z --directions suns.csv --side back -o out.npy");
    assert_contains(run.out, "total from 1000 to 1000");
}

static void open_ground_has_a_whole_polar_day_whichever_way_it_is_wound(void **state) {
    (void)state;
    write_text_file("ground.obj", GROUND "f 4 3 2 1\n");
    run_result run = run_scaphe("sun ground.obj " POLAR_DAY " --grid 0.5 -o out.csv -o out.npy");
    assert_contains(run.out, "24.00 h, in 144 of 144 steps of 10 min");
    assert_contains(run.out, "1 of 1 faces turned over");
    column hours = read_column("out.csv", 8);
    assert_int_equal(hours.count, 32);
    size_t size = 0;
    char *array = read_whole_file("out.npy", &size);
    assert_contains(array + 10, "(32,)");
    for (size_t i = 0; i < hours.count; i++) {
        double stored;
        memcpy(&stored, array + size - (i + 1) * sizeof stored, sizeof stored);
        assert_near(hours.values[i], 24, 0);
        assert_near(stored, 24, 1e-9);
    }
    free(array);
    run = run_scaphe("sun ground.obj " POLAR_DAY " --grid 0.5 --side front -o out.csv");
    assert_contains(run.out, "100.0% of the area gets no sun");
}

static void points_get_their_hours_in_order_and_north_turns_the_model(void **state) {
    (void)state;
    write_text_file("wall.obj", "v -900 0 0\nv 900 0 0\nv 900 0 900\nv -900 0 900\nf 1 2 3 4\n");
    write_text_file("points.csv", "0,-0.001,1\n0,0.001,1\n");
    run_scaphe("sun wall.obj " EQUINOX " --step 1m --points points.csv -o out.csv");
    column hours = read_column("out.csv", 0);
    assert_int_equal(hours.count, 2);
    assert_near(hours.values[0], 12, 0.1);
    assert_near(hours.values[1], 0.05, 0.1);
    // Turned a quarter clockwise, the wall's south side faces west, and so misses the morning.
    run_scaphe("sun wall.obj --up z --lat 52 --lon 0 --from 2025-03-20T08:00Z --to "
               "2025-03-20T10:30Z --step 1h --north 90 --points points.csv -o out.csv");
    assert_file_is("out.csv", "0\n2.5\n");
}

static void fractions_have_a_row_for_each_step_in_local_time(void **state) {
    (void)state;
    write_text_file("ground.obj", "o yard\n" GROUND "f 1 2 3 4\n");
    run_scaphe("sun ground.obj --up z --lat 52 --lon 0 --zone Europe/London --from 2025-03-30 "
               "--to 2025-03-31 --step 1h --fractions lit.csv");
    column altitudes = read_column("lit.csv", 2), fractions = read_column("lit.csv", 6);
    assert_int_equal(fractions.count, 23); // the clocks go forward
    for (size_t i = 0; i < fractions.count; i++) {
        assert_near(fractions.values[i], altitudes.values[i] > 0, 0);
    }
    char *text = read_whole_file("lit.csv", NULL);
    assert_contains(text, "\n2025-03-30T00:30:00+00:00,");
    assert_contains(text, "\n2025-03-30T02:30:00+01:00,");
    free(text);
}

static void the_grids_table_serves_as_points_and_gives_the_same_hours(void **state) {
    (void)state;
    write_house(&(house_style){{528980.85, 5300126.1}, 31, " %.17g"});
    run_scaphe("sun house.obj " EQUINOX " --grid 0.7 -o grid.csv");
    run_scaphe("sun house.obj " EQUINOX " --points grid.csv -o out.csv");
    column first = read_column("grid.csv", 8), again = read_column("out.csv", 0);
    assert_true(first.count > 300 && again.count == first.count);
    assert_memory_equal(first.values, again.values, sizeof first.values);
}

static void a_ply_holds_the_model_in_the_scales_colours(void **state) {
    (void)state;
    write_text_file("ground.obj", "v 500000.001 5000000 0\nv 500004 5000000 0\nv 500001 5000002 0\n"
                                  "f 1 2 3\n");
    run_scaphe("sun ground.obj " POLAR_DAY " --grid 0.3 -o out.ply");
    loaded_scene scene;
    assert_ok(scene_load((const char *[]){"out.ply"}, 1, NULL, &scene, &error));
    assert_near(scene.bounds.low[0], 500000.001, 1e-8);
    assert_near(scene.bounds.high[1], 5000002, 1e-8);
    assert_true(scene.meshes[0].triangle_count > 80);
    for (size_t i = 0; i < scene.meshes[0].vertex_count; i++) {
        assert_near(scene.meshes[0].colours[3 * i + 1], 0.888, 0.01); // pale yellow
    }
    scene_free(&scene);
}

static void assert_colour(const picture *image, int x, int y, double share) {
    uint8_t expected[3];
    heat_colour(share, expected);
    for (int i = 0; i < 3; i++) {
        assert_near(picture_pixel(image, x, y)[i], expected[i], 14);
    }
}

static void a_heat_map_has_the_colours_of_its_legend(void **state) {
    (void)state;
    write_text_file("ground.obj", GROUND "f 1 2 3 4\n");
    write_text_file("shade.obj", "v 0 -99 99\nv 2 -99 99\nv 2 -97 99\nv 0 -97 99\nf 1 2 3 4\n");
    write_text_file("suns.csv", "0 -1 1 3\n0 0 1 1\n");
    write_text_file("points.csv", "1 1 0\n3 1 0\n");
    const char *sensors[] = {"--grid 0.5", "--points points.csv"};
    for (int i = 0; i < 2; i++) {
        run_scaphe("sun ground.obj --context shade.obj --up z --directions suns.csv %s -o out.png "
                   "--size 640x458 --eye 2,0.999,2 --target 2,1,0 --fov 90",
                   sensors[i]);
        picture image = read_png("out.png");
        assert_true(image.width == 640 && image.height == 458);
        assert_colour(&image, 220, 200, 0.25);
        assert_colour(&image, 420, 200, 1);
        assert_colour(&image, 562, 420, 1); // the legend's top end
        // The arrow's tip is above its centre, and its notch below.
        assert_true(picture_pixel(&image, 606, 421)[0] < 100);
        assert_true(picture_pixel(&image, 606, 437)[0] > 200);
        free(image.pixels);
    }
}

static void a_cell_whose_sensor_is_indoors_shows_the_sun_on_its_open_part(void **state) {
    (void)state;
    write_text_file("ground.obj", GROUND "f 1 2 3 4\n");
    write_text_file("lid.obj",
                    "v -1 -1 0.01\nv 1.2 -1 0.01\nv 1.2 3 0.01\nv -1 3 0.01\nf 1 2 3 4\n");
    write_text_file("suns.csv", "0 0 1\n");
    run_scaphe("sun ground.obj --context lid.obj --up z --directions suns.csv --grid 2 -o out.png "
               "-o out.csv --size 640x458 --eye 2,0.999,2 --target 2,1,0 --fov 90");
    column totals = read_column("out.csv", 8);
    assert_near(totals.values[0] + totals.values[1], 1, 0);
    picture image = read_png("out.png");
    assert_colour(&image, 280, 200, 1);
    free(image.pixels);
}

static void the_guide_prints_what_it_shows(void **state) {
    (void)state;
    run_result run = run_shell(
        "blocks() { sed -n \"/^...$1$/,/^...$/{/^...$1$/d;/^...$/d;p}\" '%s/sun.md'; }; "
        "cp '%s'/sun/* . && blocks sh > guide.sh && blocks text > shown && test -s shown && "
        "PATH=\"${SCAPHE%%/*}:$PATH\" sh -e guide.sh > printed && ! grep -vxFf printed shown >&2",
        SCAPHE_DOCS, SCAPHE_DOCS);
    if (run.status) {
        fail_test("%s", run.err);
    }
}

static void directions_are_read_by_their_header(void **state) {
    (void)state;
    write_text_file("ground.obj", GROUND "f 1 2 3 4\n");
    write_text_file("points.csv", "1 1 0 0 0 1\n");
    const char *same[] = {
        "0 0 2 3\n0 -0.8660254037844386 0.5 0.5\n",
        "Weight;Z;Y;X\r\n3;1;0;0\r\n0,5;0,5;-0,8660254037844386;0\r\n",
        "Sky\n\npatch,Altitude (deg),Azimuth (deg),Weight\nA,90,0,3\nB,30,180,0.5\n",
    };
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        write_text_file("suns.csv", "%s", same[i]);
        run_scaphe("sun ground.obj --up z --directions suns.csv --points points.csv --cosine -o "
                   "out.csv");
        assert_near(read_column("out.csv", 0).values[0], 3.25, 1e-5);
    }
    const char *unclear[][2] = {
        {"180,45,1\n", "angles or vectors"},
        {"180,45\n", "angles need the header"},
        {"azimuth,zenith\n180,45\n", "azimuth and altitude"},
        {"x,y,z,kWh\n0,0,1,5\n", "call one 'weight'"},
        {"azimuth,altitude\n45,180\n", "altitude 180"},
        {"0,0,1\n0,0,0\n", "direction 2 has no length"},
        {"0,1,-1\n", "towards the sky"},
    };
    for (size_t i = 0; i < COUNT_OF(unclear); i++) {
        write_text_file("suns.csv", "%s", unclear[i][0]);
        assert_refused(1, unclear[i][1], "sun ground.obj --up z --directions suns.csv -o no.csv");
    }
}

static void mistakes_are_named_and_leave_no_file(void **state) {
    (void)state;
    write_text_file("ground.obj", GROUND "f 1 2 3 4\nf 1 2 3\n");
    write_text_file("points.csv", "1 1 0\n");
    const struct {
        int status;
        const char *options, *cause;
    } mistakes[] = {
        {2, "--lat 91", "latitude is 91"},
        {2, "--to 2025-06-21T00:00Z", "empty"},
        {2, "--to 2025-06-20T00:00Z", "reversed"},
        {2, "--to 2025-06-22T00:00", "no UTC offset or time zone"},
        {2, "--to 2325-06-22T00:00Z", "1700 to 2299"},
        {2, "--step 10", "with a unit"},
        {2, "--directions points.csv", "one or the other"},
        {2, "--points points.csv --grid 1", "either --points or --grid"},
        {2, "--points points.csv -o points.csv", "points.csv"},
        {1, "-o no.csv --fractions ./no.csv", "two outputs"},
        {2, "-o no.jpg", "expected the ending"},
        {1, "--grid 1e-6", "too fine"},
        {1, "--grid 1e-320", "too fine"},
        {1, "--grid 1e-6 --fractions no.csv", "too fine"},
        {1, "--points points.csv --cosine", "no normals"},
        {1, "--context missing.obj", "missing.obj"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(mistakes[i].status, mistakes[i].cause,
                       "sun ground.obj " POLAR_DAY " -o no.npy %s", mistakes[i].options);
        assert_false(file_exists("no.npy"));
    }
    assert_refused(2, "--lat and --lon", "sun ground.obj --from 2025-01-01 --to 2025-01-02");
    assert_refused(2, "give -o", "sun ground.obj " POLAR_DAY);
    assert_file_is("points.csv", "1 1 0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overhang_shades_windows_that_lie_in_their_wall),
        cmocka_unit_test(a_lone_panel_is_lit_at_a_graze_but_not_from_behind_or_by_night),
        cmocka_unit_test(points_on_a_window_are_not_shaded_by_its_rounded_wall),
        cmocka_unit_test(typed_centimetres_leave_a_narrow_gap_open),
        cmocka_unit_test(open_ground_has_a_whole_polar_day_whichever_way_it_is_wound),
        cmocka_unit_test(points_get_their_hours_in_order_and_north_turns_the_model),
        cmocka_unit_test(fractions_have_a_row_for_each_step_in_local_time),
        cmocka_unit_test(the_grids_table_serves_as_points_and_gives_the_same_hours),
        cmocka_unit_test(a_ply_holds_the_model_in_the_scales_colours),
        cmocka_unit_test(a_heat_map_has_the_colours_of_its_legend),
        cmocka_unit_test(a_cell_whose_sensor_is_indoors_shows_the_sun_on_its_open_part),
        cmocka_unit_test(the_guide_prints_what_it_shows),
        cmocka_unit_test(directions_are_read_by_their_header),
        cmocka_unit_test(mistakes_are_named_and_leave_no_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
