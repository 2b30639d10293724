#include "checks.h"

#include "scene/binary.h"
#include "scene/points.h"
#include "support/random.h"

static const double two_points[] = {1.5, -2, 0.25, 4, 5, 6};

static point_file load_points(const char *path, scaphe_tracer *tracer) {
    point_file points;
    assert_ok(points_load(path, tracer, &points, &error));
    return points;
}

static vec3d vector_at(const scaphe_points *vectors, size_t index) {
    const void *vector = (const char *)vectors->data + index * vectors->stride;
    return vectors->type == SCAPHE_FLOAT32 ? vec3d_load_floats(vector) : vec3d_load(vector);
}

static void assert_vector(const scaphe_points *vectors, size_t index, const double expected[3]) {
    assert_near(vec3d_length(vec3d_sub(vector_at(vectors, index), vec3d_load(expected))), 0, 0);
}

static void assert_two_points(const char *path) {
    point_file points = load_points(path, NULL);
    if (points.receivers.positions.count != 2 || points.receivers.normals.data) {
        fail_test("misread:\n%s", read_whole_file(path, NULL));
    }
    assert_vector(&points.receivers.positions, 0, two_points);
    assert_vector(&points.receivers.positions, 1, two_points + 3);
    points_free(&points);
}

static void assert_no_points(const char *path, const char *cause) {
    point_file points;
    assert_fails(points_load(path, NULL, &points, &error), SCAPHE_BAD_ARGUMENT, cause);
}

static void tables_read_however_they_are_saved(void **state) {
    (void)state;
    static const char *const texts[] = {
        "1.5,-2,0.25\n4,5,6",
        "\xEF\xBB\xBFx,y,z\r\n1.5, -2, .25\r\n+4.,5e0,6\r\n",
        "1.5,-2,0.25\r4,5,6\r",
        "X;Y;Z\n1,5;-2;0,25\n4;5;6\n",
        "sep=;\n1.5;-2;0.25;\n;;\n4;5;6;\n",
        "1,5\t-2\t0,25\n4\t5\t6\n",
        "  1.5   -2  0.25 \n\n \n4\t5 6 # last\n",
        "1,5 -2 0,25\n4 5 6\n",
        "Site 12,,\nOn 2026-05-01\n\nx (m),y (m),z (m)\nm,m,m\n1.5,-2,0.25\n,,\n4,5,6\n\n",
        "# x y z\n1.5 -2 0.25\n# between\n4 5 6\n",
        "east north height\n1.5 -2 0.25\n4 5 6\n",
        "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"0,25\"\n\"4\",\"5\",\"6\"\n",
        ",x,y,z\n0,1.5,-2,0.25\n1,4,5,6\n",
        "name,Z,Y,X,note\n\"desk, \"\"left\"\"\",0.25,-2,1.5,\n#2,6,5,4,near the door\n",
        "name\tx\ty\tz\nleft desk\t1.5\t-2\t0.25\ndoor\t4\t5\t6\n",
        "//X Y Z R G B\n2\n1.5 -2 0.25 255 0 0\n4 5 6 0 0 0\n",
        "z [m] y [m] x [m]\n0.25 -2 1.5\n6 5 4\n",
        "Taken on 2026-05-01\n1,5;\u22122;0,25\n4;5;6\n",
        "{1.5, -2, 0.25}\n{4, 5, 6}\n",
        "Sensors, building 2, 2024\nx,y,z\n1.5,-2,0.25\n4,5,6\n",
        "Grid 10 x 20 x 30\n2024\nOrigin,1,2,3\n\nname,x,y,z\na,1.5,-2,0.25\nb,4,5,6\n",
        "Survey 12 March 2024\n1.5 -2 0.25\n4 5 6\n",
        "Block 7 level 2\n12 March 2024\n1,5;-2;0,25\n4;5;6\n",
        "z y x\nmetres above datum\n0.25 -2 1.5\n6 5 4\n",
        "name,x,y,z\nTotality,1.5,-2,0.25\nSum 2,4,5,6\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_two_points(write_text("points.csv", texts[i]));
    }
    static const uint16_t wide[] = u"\uFEFFx\ty\tz\r\n1.5\t-2\t0.25\r\n4\t5\t6\r\n";
    assert_two_points(write_bytes("points.txt", wide, sizeof wide - 2));
}

static void normals_are_found_by_place_or_name(void **state) {
    (void)state;
    static const char *const texts[] = {
        "1.5 -2 .25 4 5 6\n",
        "Normal X,Normal Y,Normal Z,id,x,y,z\n4,5,6,a,1.5,-2,.25\n",
        "x,y,z,u,v,w\n1.5,-2,.25,4,5,6\n",
        "x,y,z,i,j,k\n1.5,-2,.25,4,5,6\n",
        "x,y,z,vec_x,vec_y,vec_z\n1.5,-2,.25,4,5,6\n",
        "Normals:0,Normals:1,Normals:2,Points:0,Points:1,Points:2\n4,5,6,1.5,-2,.25\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        point_file points = load_points(write_text("points.csv", texts[i]), NULL);
        assert_vector(&points.receivers.positions, 0, two_points);
        assert_vector(&points.receivers.normals, 0, two_points + 3);
        points_free(&points);
    }
}

static void no_row_is_dropped_or_guessed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no rows"},
        {"x,y,z\n", "no rows"},
        {"1,2,abc\n4,5,6\n", "line 1: expected a finite number, but found 'abc'"},
        {"x,y,z\n1,N/A,N/A\n4,5,6\n", "line 2: expected a finite number"},
        {"1m,2m,3m\n4,5,6\n", "line 1: expected a finite number"},
        {"#N/A,#N/A,#N/A\n4,5,6\n", "line 1: expected a finite number"},
        {"4,5,6\n#VALUE!,5,6\n", "line 2: expected a finite number"},
        {"nan,nan,nan\n4,5,6\n", "line 1: expected a finite number"},
        {"1,2,3\n4,,6\n", "line 2: a value is missing"},
        {"1,2,3\n4,5\n", "line 2: expected 3 values, but '4,5' has fewer"},
        {"1,2,3\n4,5,6,7\n", "line 2: expected 3 values, but '4,5,6,7' has more"},
        {"1,2\n4,5,6\n", "line 1: a row must be"},
        {"1,2,3,4\n", "has 4 values"},
        {"1,2,3\n4,5,1e16\n", "line 2: expected a number within 1e15"},
        {"x,y,z\n1,5,2,5,3,5\n", "line 2: the row has 6 values"},
        {"1.234;5,5;6\n", "'1.234' has a point and '5,5' a comma"},
        {"\"1,234\",5,6\n", "could mark decimals or thousands"},
        {"z,y,height\n1,2,3\n", "all of x, y and z"},
        {"x,y,z,nx\n1,2,3,1\n", "all of nx, ny and nz"},
        {"3\n1 2 3\n4 5 6\n", "promises 3, but there are 2"},
        {"PK\3\4", "workbook"},
        {"abc,2,3\n4,5,6\n", "line 1: expected a finite number, but found 'abc'"},
        {"1 2 3 note\n4 5 6\n", "has 4 values"},
        {"id,x,y,z\na,1,2,3\nid,x,y,z\nb,4,5,6\n", "line 3: expected a finite number"},
        {"name,x,y,z\na,1,2,3\nb,4,5,6\nTotal,5,7,9\n", "line 4: the row 'Total' seems to sum"},
        {"x;y;z;name\n1;2;3;a\n1;2;3;AVERAGE:\n", "line 3: the row 'AVERAGE:' seems to sum"},
        {"0,1,2\n1.5,-2.0,1e-05\n", "line 1: this could be a row or a header"},
        {"x,y,z,x,y,z\n1,2,3,0,0,1\n", "two columns are named 'x'"},
        {"Northing,Easting,Level\n1,2,3\n", "the first column is 'northing'"},
        {"1.5 2 3 200 180 40\n4 5 6 0 0 0\n", "could be colours or normals"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_no_points(write_text("points.csv", cases[i][0]), cases[i][1]);
    }
}

static void long_tables_keep_their_order(void **state) {
    (void)state;
    enum { COUNT = 40000 };
    scaphe_tracer *tracer;
    assert_ok(scaphe_tracer_create(&(scaphe_tracer_desc){3}, &tracer, &error));
    static const char *const forms[] = {"%d.5,%d,-1\n", "%d,5;%d;-1\r\n", " %d.5  %d\t-1\r",
                                        "%d.5, %d, -1 \n\n"};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        FILE *stream = fopen("long.csv", "wb");
        for (int i = 0; i < COUNT; i++) {
            fprintf(stream, forms[form], i, -i);
            fputs(i % 9000 == 8999 ? "# note\n" : "", stream);
        }
        fflush(stream);
        point_file points = load_points("long.csv", tracer);
        assert_int_equal(points.receivers.positions.count, COUNT);
        for (int i = 0; i < COUNT; i++) {
            assert_vector(&points.receivers.positions, (size_t)i, (double[]){i + 0.5, -i, -1});
        }
        points_free(&points);
        fputs("1.5;2;3\n", stream);
        fclose(stream);
        assert_no_points("long.csv", form < 3 ? "line 40005:" : "line 80005:");
    }
    scaphe_tracer_destroy(tracer);
}

static double step_of(const char *path) {
    point_file points = load_points(path, NULL);
    double step = points.receivers.rounded_to;
    points_free(&points);
    return step;
}

static void only_digits_that_look_rounded_count_as_rounded(void **state) {
    (void)state;
    static const char *const exact[] = {"0 1 0\n",
                                        "57.3 0 0\n",
                                        "1.5 2 0.001\n",
                                        "0 0 0.00001\n",
                                        "1.500000 2.000000 0.001000\n",
                                        "528980.851 5300126.101 1.501\n"};
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        assert_near(step_of(write_text("points.csv", exact[i])), 0, 0);
    }
    assert_near(step_of(write_text("points.csv", "100 0.123457 0.5\n")), 1e-6, 1e-20);
    run_shell("yes 1.5,2,0 | head -n 1000 >late.csv; echo 0.123457,2,0 >>late.csv");
    assert_near(step_of("late.csv"), 1e-6, 1e-20);
    static const struct {
        const char *form;
        double step;
    } cases[] = {{"%.6f %.6f %.6f\n", 1e-6}, {"%g %g %g\n", 1e-4},     {"%.6e %.6e %.6e\n", 1e-5},
                 {"%.3f %.3f %.3f\n", 1e-3}, {"%.3f %.3f 0.001\n", 0}, {"%.2f %.2f %.2f\n", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        random_state random = {6};
        FILE *stream = fopen("points.csv", "w");
        for (int row = 0; row < 100; row++) {
            vec3d point = random_in_cube(&random, 20);
            fprintf(stream, cases[i].form, point.x, point.y, point.z);
        }
        fclose(stream);
        assert_near(step_of("points.csv"), cases[i].step, 1e-18);
    }
}

#define HEADER(type, order, shape)                                                                 \
    "'descr': '" type "', 'fortran_order': " order ", 'shape': " shape

static void arrays_read_in_any_order_of_axes(void **state) {
    (void)state;
    static const double by_column[] = {1.5, 4, -2, 5, 0.25, 6};
    static const float narrow[] = {1.5F, 4, -2, 5, 0.25F, 6};
    uint8_t swapped[sizeof two_points];
    for (size_t i = 0; i < COUNT_OF(two_points); i++) {
        memcpy(swapped + 8 * i, &(uint64_t){load_uint64(two_points + i, true)}, 8);
    }
    assert_two_points(write_array("a.npy", HEADER("<f8", "False", "(2, 3)"), two_points, 48));
    assert_two_points(write_array("a.npy", HEADER("<f8", "True", "(3, 2)"), two_points, 48));
    assert_two_points(write_array("a.npy", HEADER("<f8", "True", "(2, 3)"), by_column, 48));
    assert_two_points(write_array("a.npy", HEADER(">f8", "False", "(2L, 3L)"), swapped, 48));
    assert_two_points(write_array("a.npy", HEADER("<f4", "False", "(3, 2)"), narrow, 24));
    point_file points = load_points("a.npy", NULL);
    assert_int_equal(points.receivers.positions.type, SCAPHE_FLOAT32);
    points_free(&points);
    points = load_points(
        write_array("a.npy", HEADER("<i8", "False", "(6,)"), (int64_t[]){-1, 0, 0, 4, 5, 6}, 48),
        NULL);
    assert_vector(&points.receivers.normals, 0, two_points + 3);
    points_free(&points);
}

static void array_faults_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {HEADER("<f8", "False", "(9000000000000000000, 3)"), "cut short"},
        {HEADER("<f8", "False", "(1, 3)"), "holds more"},
        {HEADER("<f4", "False", "(12, 1)"), "must be (N, 3) or (N, 6), not (12, 1)"},
        {HEADER("<f8", "False", "(1, 2, 3)"), "shape is (1, 2, 3)"},
        {HEADER("|O", "False", "(2, 3)"), "type is '|O'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_no_points(write_array("a.npy", cases[i][0], two_points, 48), cases[i][1]);
    }
    assert_no_points(
        write_array("a.npy", HEADER("<f4", "False", "(2, 3)"), (float[6]){[4] = NAN}, 24),
        "point 1 is not");
    assert_no_points(write_array("a.npy", HEADER("<f8", "False", "(2, 3)"), (double[6]){-2e15}, 48),
                     "point 0 is not");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_read_however_they_are_saved),
        cmocka_unit_test(normals_are_found_by_place_or_name),
        cmocka_unit_test(no_row_is_dropped_or_guessed),
        cmocka_unit_test(long_tables_keep_their_order),
        cmocka_unit_test(only_digits_that_look_rounded_count_as_rounded),
        cmocka_unit_test(arrays_read_in_any_order_of_axes),
        cmocka_unit_test(array_faults_are_named),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
