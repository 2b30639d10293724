// `scaphe query` and `scaphe info`, from files to files. Z is up.
#include "checks.h"

#include "support/random.h"

enum { MOST_POINTS = 10000 };

typedef enum point_form { AS_FLOAT32, AS_FLOAT64, AS_TEXT, FORM_COUNT } point_form;

static vec3d points[MOST_POINTS];

// `normal` may be NULL.
static const char *write_points(point_form form, size_t count, const vec3d *normal) {
    static double wide[6 * MOST_POINTS];
    static float narrow[6 * MOST_POINTS];
    size_t columns = normal ? 6 : 3;
    FILE *text = fopen("points.csv", "w");
    for (size_t i = 0; i < count * columns; i++) {
        double row[6];
        vec3d_store(row, points[i / columns]);
        vec3d_store(row + 3, normal ? *normal : (vec3d){0});
        narrow[i] = (float)(wide[i] = row[i % columns]);
        if (form == AS_TEXT) {
            fprintf(text, "%.6f%c", wide[i], (i + 1) % columns ? ',' : '\n');
        }
    }
    fclose(text);
    int size = form == AS_FLOAT32 ? 4 : 8;
    char header[100];
    snprintf(header, sizeof header, "'descr': '<f%d', 'fortran_order': False, 'shape': (%zu, %zu)",
             size, count, columns);
    return form == AS_TEXT ? "points.csv"
                           : write_array("points.npy", header, size == 4 ? (void *)narrow : wide,
                                         count * columns * (size_t)size);
}

static size_t count_lit(const char *arguments, const char *points_path, size_t count) {
    run_scaphe("query %s --points %s -o lit.npy", arguments, points_path);
    size_t size, lit = 0;
    char *file = read_whole_file("lit.npy", &size), header[80];
    snprintf(header, sizeof header, "{'descr': '|u1', 'fortran_order': False, 'shape': (%zu,), }",
             count);
    assert_memory_equal(file, "\x93NUMPY\1\0v\0", 10);
    assert_memory_equal(file + 10, header, strlen(header));
    assert_int_equal(size, 128 + count);
    for (size_t i = 128; i < size; i++) {
        assert_in_range(file[i], 0, 1);
        lit += (size_t)file[i];
    }
    free(file);
    return lit;
}

static void assert_answers(const char *arguments, const char *rows, const char *expected) {
    run_scaphe("query %s --points %s -o lit.csv", arguments, write_text("rows.csv", rows));
    char *answers = read_whole_file("lit.csv", NULL);
    assert_string_equal(answers, expected);
    free(answers);
}

// The quad (0,0,0) (10,0,3) (10,10,10) (0,10,7), scaled.
static void sample_slope(double scale) {
    random_state random = {8};
    for (size_t i = 0; i < MOST_POINTS; i++) {
        double x = random_between(&random, 0, 10), y = i % 10 ? random_between(&random, 0, 10) : x;
        points[i] = vec3d_scale((vec3d){x, y, 0.3 * x + 0.7 * y}, scale);
    }
    write_text_file("slope.obj", "v 0 0 0\nv %f 0 %f\nv %f %f %f\nv 0 %f %f\nf 1 2 3 4\n",
                    10 * scale, 3 * scale, 10 * scale, 10 * scale, 10 * scale, 10 * scale,
                    7 * scale);
}

static void points_on_a_slope_have_no_acne(void **state) {
    (void)state;
    write_text("sheet.obj",
               "v -10 -10 -9.999\nv 20 -10 -0.999\nv 20 20 20.001\nv -10 20 11.001\nf 1 2 3 4\n");
    sample_slope(1);
    for (int form = 0; form < 2 * FORM_COUNT; form++) {
        const char *path =
            write_points(form / 2, MOST_POINTS, form % 2 ? &(vec3d){-0.3, -0.7, 1} : NULL);
        assert_int_equal(count_lit("slope.obj --sun 0,0,1", path, MOST_POINTS), MOST_POINTS);
        assert_int_equal(count_lit("slope.obj --sun 10,0,3.01", path, MOST_POINTS), MOST_POINTS);
        assert_int_equal(count_lit("slope.obj sheet.obj --sun 0,0,1", path, MOST_POINTS), 0);
    }
}

// On a small slope, six decimals are far coarser than floats.
static void printed_rounding_causes_no_acne(void **state) {
    (void)state;
    sample_slope(0.01);
    const char *path = write_points(AS_TEXT, MOST_POINTS, NULL);
    assert_int_equal(count_lit("slope.obj --sun 0,0,1", path, MOST_POINTS), MOST_POINTS);
    assert_true(count_lit("slope.obj --sun 0,0,1 --rounded-to 0", path, MOST_POINTS) <
                MOST_POINTS * 9 / 10);
    sample_slope(0.01 / 7 * 3); // now the model's own corners are rounded
    path = write_points(AS_FLOAT64, MOST_POINTS, NULL);
    assert_int_equal(count_lit("slope.obj --sun 0,0,1", path, MOST_POINTS), MOST_POINTS);
    assert_true(count_lit("slope.obj --sun 0,0,1 --rounded-to 0", path, MOST_POINTS) <
                MOST_POINTS * 9 / 10);
}

static const char *print_points(const char *format, size_t count) {
    FILE *text = fopen("printed.csv", "w");
    for (size_t i = 0; i < count; i++) {
        fprintf(text, format, points[i].x, points[i].y, points[i].z);
    }
    fclose(text);
    return "printed.csv";
}

static void points_that_scatter_about_a_surface_lie_on_it(void **state) {
    (void)state;
    static const struct {
        double scale;
        const char *format;
        size_t count;
    } cases[] = {{1, "%.2f %.2f %.2f\n", MOST_POINTS},
                 {1, "%.2f0000 %.2f0000 %.2f0000\n", 20},
                 {200, "%g %g %g\n", 1000},
                 {10, "%.1f %.1f %.1f\n", 1000},
                 {1000, "%.0f %.0f %.0f\n", 1000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t count = cases[i].count;
        sample_slope(cases[i].scale);
        const char *path = print_points(cases[i].format, count);
        assert_int_equal(count_lit("slope.obj --sun 0,0,1", path, count), count);
        assert_true(count_lit("slope.obj --sun 0,0,1 --rounded-to 0", path, count) < count * 0.9);
    }
    // A height field, of which only the heights were rounded.
    write_text("field.obj", "v 0 0 0\nv 10 0 3.14\nv 10 10 10\nv 0 10 6.86\nf 1 2 3\nf 4 3 1\n");
    for (int i = 0; i < 400; i++) {
        div_t cell = div(i, 20);
        points[i] = (vec3d){cell.rem / 2.0, cell.quot / 2.0,
                            round(15.7 * cell.rem + 34.3 * cell.quot) / 100};
    }
    for (point_form form = 0; form < FORM_COUNT; form++) {
        assert_int_equal(count_lit("field.obj --sun 0,0,1", write_points(form, 400, NULL), 400),
                         400);
    }
    const char *study = "sun field.obj --up z --lat 0 --lon 0 --from 2026-03-20T11:30Z --to "
                        "2026-03-20T12:30Z --points points.csv -o hours.csv";
    assert_contains(run_scaphe("%s", study).out, "hours from 1 to 1");
    assert_contains(run_scaphe("%s --rounded-to 0", study).out, "hours from 0 to 1");
}

static void short_numbers_that_do_not_scatter_stay_exact(void **state) {
    (void)state;
    write_text("sheet.obj", "v 0 0 .001\nv 10 0 3.001\nv 10 10 10.001\nv 0 10 7.001\nf 1 2 3 4\n");
    sample_slope(1);
    size_t above = 0;
    for (size_t i = 0; i < MOST_POINTS; i++) { // a fog, 10 cm deep
        vec3d *point = &points[i];
        *point = (vec3d){round(point->x * 100), round(point->y * 100), 0};
        point->z = round(0.3 * point->x + 0.7 * point->y) + (double)(i % 11) - 5;
        above += 10 * point->z >= 3 * point->x + 7 * point->y;
        *point = vec3d_scale(*point, 0.01);
    }
    const char *path = print_points("%.2f %.2f %.2f\n", MOST_POINTS);
    assert_int_equal(count_lit("slope.obj --sun 0,0,1", path, MOST_POINTS), above);
    for (size_t i = 0; i < MOST_POINTS; i++) { // a lattice, exactly on the slope
        double x = round(points[i].x * 10) / 10, y = round(points[i].y * 10) / 10;
        points[i] = (vec3d){x, y, 0.3 * x + 0.7 * y};
    }
    path = print_points("%.2f %.2f %.2f\n", MOST_POINTS);
    assert_int_equal(count_lit("slope.obj sheet.obj --sun 0,0,1", path, MOST_POINTS), 0);
    assert_int_equal(count_lit("sheet.obj --sun 0,0,1", path, MOST_POINTS), 0);

    run_result lone = run_scaphe("query slope.obj --sun 0,0,1 --points %s -o lit.csv",
                                 write_text("lone.csv", "1.11 1.13 1.12\n"));
    assert_contains(lone.err, "--rounded-to 0.01 would put them on it");
}

static void short_numbers_are_meant_exactly(void **state) {
    (void)state;
    write_text("lid.obj", "v -99 -99 0.001\nv 99 -99 0.001\nv 0 199 0.001\nf 1 2 3\n");
    assert_answers("lid.obj --sun 0,0,1", "0 1 0\n", "0\n");
    assert_answers("lid.obj --sun 0,0,1", "57.3 0 0\n1.5 2 0.001\n1.5 2 0.0009\n", "0\n1\n0\n");
    assert_answers("lid.obj --sun 0,0,-1", "1.5 2 0.002\n12.345 6.789 0.002\n", "0\n0\n");
}

static void map_coordinates_keep_their_millimetres(void **state) {
    (void)state;
#define WALL(v)                                                                                    \
    v "528980.85 5300126.1 0\n" v "528988.85 5300132.1 0\n" v "528988.85 5300132.1 3\n" v          \
      "528980.85 5300126.1 3\n"
    write_text("wall.obj", WALL("v ") "f 1 2 3 4\n");
    write_text("wall.ply",
               "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float "
               "y\nproperty float z\n"
               "element face 1\nproperty list uchar int vertex_indices\nend_header\n" WALL(
                   "") "4 0 1 2 3\n");
    const char *rows =
        "528984.8506,5300129.0992,1.5\n528984.8494,5300129.1008,1.5\n528984.85,5300129.1,1.5\n";
    assert_answers("wall.obj --sun=0.6,-0.8,0", rows, "1\n0\n1\n");
    assert_answers("wall.ply --sun=0.6,-0.8,0", rows, "1\n0\n1\n");
    assert_answers("wall.obj --point-light 528984.8512,5300129.0984,1.5", rows, "1\n0\n1\n");
}

static void a_concave_face_casts_its_own_shape(void **state) {
    (void)state;
    write_text("tree.obj", "v -.25 -2 0\nv .25 -2 0\nv .25 -2 2\nv 2 -2 2\nv 2 -2 5\nv -2 -2 5\nv "
                           "-2 -2 2\nv -.25 -2 2\nf 1 2 3 4 5 6 7 8\n");
    assert_answers("tree.obj --sun=0,-1,1", "0 1 0\n0.75 -0.5 0\n", "0\n1\n");
    size_t count = 0; // 64 to the square metre
    for (int x = -24; x < 24; x++) {
        for (int y = -24; y < 32; y++) {
            points[count++] = (vec3d){(x + 0.5) / 8, (y + 0.5) / 8, 0};
        }
    }
    assert_int_equal(
        count - count_lit("tree.obj --sun=0,-1,1", write_points(AS_TEXT, count, NULL), count),
        13 * 64);
}

static void a_low_sun_casts_a_long_shadow(void **state) {
    (void)state;
    write_text("low.obj", "v 0 -5 0\nv 0 5 0\nv 0 5 1\nv 0 -5 1\nf 1 2 3 4\nv -99 -99 0\nv 99 -99 "
                          "0\nv 99 99 0\nv -99 99 0\nf 5 6 7 8\n");
    assert_answers("low.obj --sun=-0.9998476952,0,0.0174524064", "57.28 0 0\n57.3 0 0\n", "0\n1\n");
}

static void a_sealed_room_does_not_leak(void **state) {
    (void)state;
    random_state random = {9};
    static const double scales[] = {0.001, 1, 1000};
    for (int trial = 0; trial < 3 * FORM_COUNT; trial++) {
        double scale = scales[trial / FORM_COUNT];
        FILE *room = fopen("room.obj", "w");
        for (int i = 0; i < 8; i++) {
            fprintf(room, "v %f %f %f\n", (i & 1) * 4 * scale, (i & 2) * 2 * scale,
                    (i >> 2) * 3 * scale);
        }
        fputs("f 1 2 4 3\nf 5 6 8 7\nf 1 2 6 5\nf 7 8 4 3\nf 1 3 7 5\nf 2 4 8 6\n", room);
        fclose(room);
        for (size_t i = 0; i < 2000; i++) {
            vec3d point =
                random_in_box(&random, (vec3d){0.002, 0.002, 0.002}, (vec3d){3.998, 3.998, 2.998});
            points[i] = vec3d_scale(
                i % 2 ? point : (vec3d){point.z, point.z, i % 4 ? point.z : 0.002}, scale);
        }
        assert_int_equal(
            count_lit("room.obj --sun 0,0,1 --sun=-1,-1,-1 --sun 1,1,0 --sun 0.3,-0.5,0.01",
                      write_points(trial % FORM_COUNT, 2000, NULL), 2000),
            0);
    }
}

static void normals_say_why_a_point_is_dark(void **state) {
    (void)state;
    write_text("roof.obj", "v -1 -1 1\nv 1 -1 1\nv 0 1 1\nf 1 2 3\n");
    const char *rows = "0 0 0 0 0 1\n3 0 0 0 0 1\n3 0 0 0 0 -1\n9 0 0 0 0 1\n";
    assert_answers("roof.obj --spot-light 0,0,4,0,0,-1,45", rows,
                   "0,blocked\n1,lit\n0,facing away\n0,outside cone\n");
    assert_answers("roof.obj --sun 0,0,1 --sun 0,0,-1", rows, "0,blocked\n1,lit\n1,lit\n1,lit\n");
    assert_answers("roof.obj --lat 0 --lon 0 --at 2026-03-20T12:00Z --up z", "0 0 0\n3 0 0\n",
                   "0\n1\n");
}

static void cutouts_and_animation_reach_the_answers(void **state) {
    (void)state;
    // The leaf's texture is clear in its last quarter, which OBJ puts at u > 0.5 and v < 0.5.
    write_text("leaf.mtl", "newmtl leaf\nmap_d " SCENE_SAMPLES "/leaf.png\n");
    write_text("leaf.obj", "mtllib leaf.mtl\nusemtl leaf\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nvt 0 "
                           "0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    const char *rows = ".25 .25 0\n.75 .25 0\n.75 .75 0\n";
    assert_answers("leaf.obj --sun 0,0,1", rows, "0\n1\n0\n");
    assert_answers("leaf.obj --sun 0,0,1 --opaque", rows, "0\n0\n0\n");
    // The flag swings towards the light, and so narrows from 2 to 1.28.
    rows = "0.3 0.2 0\n1.8 0.2 0\n6.5 -0.5 -1\n";
    assert_answers(SCENE_SAMPLES "/flag.glb --sun 0,0,1", rows, "0\n0\n0\n");
    assert_answers(SCENE_SAMPLES "/flag.glb --sun 0,0,1 --time 1", rows, "0\n1\n0\n");
}

static void mistakes_are_refused_and_lose_nothing(void **state) {
    (void)state;
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("a.csv", "0 0 1\n");
    write_text("old.csv", "kept");
    assert_refused(2, "needs a model", "query --points a.csv --sun 0,0,1 -o old.csv");
    assert_refused(2, "needs --points", "query a.obj --sun 0,0,1 -o old.csv");
    assert_refused(2, "needs a light", "query a.obj --points a.csv -o old.csv");
    assert_refused(2, "must end in", "query a.obj --points a.csv --sun 0,0,1 -o out.png");
    assert_refused(2, "would replace the input",
                   "query a.obj --points a.csv --sun 0,0,1 -o ./a.csv");
    assert_refused(1, "gone.obj: No such", "query gone.obj --points a.csv --sun 0,0,1 -o old.csv");
    assert_refused(1, "old.csv: the file holds no rows",
                   "query a.obj --points old.csv --sun 0,0,1 -o new.csv");
    assert_refused(1, "No space", "query a.obj --points a.csv --sun 0,0,1 -o /dev/full");
    assert_string_equal(run_shell("cat old.csv a.csv").out, "kept0 0 1\n");
    assert_false(file_exists("new.csv"));
    assert_string_equal(run_shell("cat a.csv | \"$SCAPHE\" query a.obj --points /dev/stdin --sun "
                                  "0,0,-1 -o /dev/stdout | cat")
                            .out,
                        "0\n");
}

static void info_describes_scenes_and_the_machine(void **state) {
    (void)state;
    write_text("open.obj",
               "mtllib a\x1B[2J\nv 528980.851 0 0\nv 528981 0 0\nv 528981 1 0\nv 528981 "
               "0 -2\nf 1 2 3\nf 1 2 4\n");
    run_result result = run_scaphe("info open.obj");
    assert_string_equal(result.out,
                        "triangles:           2\nvertices:            4\nmeshes:              1\n"
                        "bounds from:         528980.851,0,-2\nbounds to:           "
                        "528981,1,0\nedges:               5\n"
                        "open edges:          4\nnon-manifold edges:  0\ncollapsed triangles: 0\n");
    assert_contains(result.err, "warning: open.obj: the material file 'a?[2J' is missing");
    run_shell("sed 's/\"camera\":0/&,\"name\":\"\\\\u001b[2J\\\\u009b\\\\n\"/' '%s/flag.gltf' "
              ">named.gltf",
              SCENE_SAMPLES);
    result = run_scaphe("info named.gltf");
    assert_contains(result.out, "camera:              0 '?[2J?\?\?', perspective\n");
    assert_contains(result.out, "animation:           1 s\n");
    result = run_scaphe("info");
    assert_contains(result.out, "instruction set:");
    assert_contains(result.out, "OpenGL driver:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_on_a_slope_have_no_acne),
        cmocka_unit_test(printed_rounding_causes_no_acne),
        cmocka_unit_test(points_that_scatter_about_a_surface_lie_on_it),
        cmocka_unit_test(short_numbers_that_do_not_scatter_stay_exact),
        cmocka_unit_test(short_numbers_are_meant_exactly),
        cmocka_unit_test(map_coordinates_keep_their_millimetres),
        cmocka_unit_test(a_concave_face_casts_its_own_shape),
        cmocka_unit_test(a_low_sun_casts_a_long_shadow),
        cmocka_unit_test(a_sealed_room_does_not_leak),
        cmocka_unit_test(normals_say_why_a_point_is_dark),
        cmocka_unit_test(cutouts_and_animation_reach_the_answers),
        cmocka_unit_test(mistakes_are_refused_and_lose_nothing),
        cmocka_unit_test(info_describes_scenes_and_the_machine),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
