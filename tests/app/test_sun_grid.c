// The parts of `scaphe sun` that lay sensors and write numbers.
#include "app/command.h"
#include "app/sun/csv.h"
#include "app/sun/grid.h"
#include "support/assertions.h"
#include "support/soup.h"

static void add_soup(loaded_scene *scene, soup *shapes, char *name, scaphe_placement *placement) {
    scene_mesh mesh = {
        .name = name,
        .vertex_count = shapes->vertex_count,
        .positions = (double *)shapes->vertices,
        .triangle_count = shapes->triangle_count,
        .indices = shapes->indices,
        .placements = placement,
        .placement_count = placement != NULL,
    };
    assert_ok(scene_add_mesh(scene, &mesh, &error));
    soup_free(shapes);
}

typedef struct tally {
    vec3d origin, moment;
    double area, widest;
} tally;

static void add_cell(void *user, const grid_cell *cell) {
    tally *sum = user;
    sum->area += cell->area;
    sum->moment = vec3d_along(sum->moment, vec3d_sub(cell->centre, sum->origin), cell->area);
    for (int i = 0; i < cell->corner_count; i++) {
        vec3d spoke = vec3d_sub(cell->corners[i], cell->centre);
        sum->widest = fmax(sum->widest, vec3d_length(spoke));
        assert_near(vec3d_dot(spoke, cell->normal), 0, 1e-7);
    }
}

// Cells that cover each face exactly once have the faces' area and centroid.
static void cells_cover_any_faces_once(void **state) {
    (void)state;
    random_state random = {7};
    for (int round = 0; round < 60; round++) {
        soup shapes = {0};
        soup_add_leaves(&shapes, &random, (vec3d){0}, 3, random_between(&random, 0.1, 4), 20);
        soup_add_triangle(&shapes, (vec3d){0}, (vec3d){9, 7, 1}, (vec3d){9, 7, 1.00001});
        soup_add_box(&shapes, (vec3d){-1, -2, 0}, (vec3d){2, 1.5, 1});
        soup_add_terrain(&shapes, 4, 0.3, 4);
        tally expected = {round % 2 ? (vec3d){528980.85, 5300126.1} : (vec3d){0}};
        tally found = expected;
        for (size_t i = 0; i < shapes.triangle_count; i++) {
            vec3d corners[3];
            soup_corners(&shapes, i, corners);
            double area = vec3d_length(vec3d_triangle_normal(corners)) / 2;
            expected.area += area;
            expected.moment =
                vec3d_along(expected.moment, vec3d_on_triangle(corners, 1 / 3.0, 1 / 3.0), area);
        }
        soup_transform(&shapes, 1, expected.origin);
        loaded_scene scene = {0};
        add_soup(&scene, &shapes, "all", NULL);
        face_list faces;
        assert_ok(faces_list(&scene, 0, &faces, &error));
        double spacing = round % 3 ? random_between(&random, 0.1, 3) : 0.25;
        sensor_grid grid = {&faces, spacing, round % 5 ? SCAPHE_UP_Z : SCAPHE_UP_Y};
        assert_ok(grid_lay_sensors(&grid, (size_t)grid_size_bound(&grid), &error));
        grid_visit(&grid, add_cell, &found);
        assert_near(found.area, expected.area, 1e-5);
        assert_near(vec3d_length(vec3d_sub(found.moment, expected.moment)), 0, 1e-4);
        assert_true(found.widest < 1.2 * spacing);
        assert_true(grid.sensors.count <= grid_size_bound(&grid));
        grid_free(&grid);
        faces_free(&faces);
        scene_free(&scene);
    }
}

static void objects_join_by_name_and_mirrored_copies_still_face_outwards(void **state) {
    (void)state;
    loaded_scene scene = {0};
    char *names[] = {"wing", "annex", "wing"};
    scaphe_placement mirror = {{{-2, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (int i = 0; i < 3; i++) {
        soup shapes = {0};
        soup_add_box(&shapes, (vec3d){-1, -1, -1}, (vec3d){1, 1, 1});
        add_soup(&scene, &shapes, names[i], i == 2 ? &mirror : NULL);
    }
    face_list faces;
    assert_ok(faces_list(&scene, 0, &faces, &error));
    assert_int_equal(faces.count, 18);
    assert_int_equal(faces.object_count, 2);
    assert_string_equal(faces.objects[0].name, "wing");
    assert_near(faces.objects[0].area, 24 + 40, 1e-12);
    for (size_t i = 0; i < faces.count; i++) {
        face_shape shape = shape_of_face(&faces, i);
        assert_true(vec3d_dot(shape.normal, shape.corners[0]) > 0);
    }
    faces_free(&faces);
    scene_free(&scene);
}

static void numbers_are_rounded_and_trimmed(void **state) {
    (void)state;
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    const double numbers[] = {0, -1e-9, 100, -0.05, 0.9999996, 5300126.1000004, 1e-6, -1e15};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        csv_number(stream, numbers[i], 6, ' ');
    }
    fclose(stream);
    assert_string_equal(text, "0 0 100 -0.05 1 5300126.1 0.000001 -1000000000000000 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_cover_any_faces_once),
        cmocka_unit_test(objects_join_by_name_and_mirrored_copies_still_face_outwards),
        cmocka_unit_test(numbers_are_rounded_and_trimmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
