// Files just past each limit. The large ones are holes, which take no room on the disk. They are
// read under a cap on memory and processor time, which reading their contents would pass.
#include "checks.h"

#include "scene/points.h"
#include "scene/polygon.h"
#include "scene/table.h"

#include <sys/resource.h>
#include <unistd.h>

static const char *lengthen(const char *path, off_t size) {
    assert_int_equal(truncate(path, size), 0);
    return path;
}

static void too_many_triangles_and_vertices(void **state) {
    (void)state;
    write_bytes("huge.stl", (uint32_t[21]){[20] = SCENE_MAX_TRIANGLES + 1}, 84);
    assert_unreadable(lengthen("huge.stl", 84 + 50 * (off_t)(SCENE_MAX_TRIANGLES + 1)),
                      "at most 200000000 triangles");
    write_text_file("huge.ply",
                    "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty char "
                    "x\nproperty char y\nproperty char z\nend_header\n",
                    SCENE_MAX_VERTICES + 1);
    assert_unreadable(lengthen("huge.ply", 4 * (off_t)SCENE_MAX_VERTICES),
                      "at most 600000000 vertices");
}

static void too_many_corners(void **state) {
    (void)state;
    FILE *stream = fopen("round.obj", "w");
    for (int i = 0; i < POLYGON_MAX_CORNERS; i++) {
        double angle = FULL_TURN * i / POLYGON_MAX_CORNERS;
        fprintf(stream, "v %.17g %.17g 0\n", cos(angle), sin(angle));
    }
    for (int i = 1; i <= POLYGON_MAX_CORNERS; i++) {
        fprintf(stream, "%s %d", i == 1 ? "f" : "", i);
    }
    fflush(stream);
    assert_shape("round.obj", POLYGON_MAX_CORNERS - 2, FULL_TURN / 2);
    fputs(" 1", stream);
    fclose(stream);
    assert_unreadable("round.obj", "at most 100000 corners");
}

static void too_many_texels(void **state) {
    (void)state;
    FILE *model = fopen("wall.obj", "w"), *materials = fopen("wall.mtl", "w");
    fputs("mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n", model);
    for (int i = 0; i < 8; i++) {
        char name[] = {(char)('a' + i), 0};
        write_bytes(name, (const uint8_t[64]){0, 0, 2, [12] = 0, 64, 0, 64, 24}, 64); // TGA
        fprintf(materials, "newmtl %s\nmap_Kd %s\n", name, name);
        fprintf(model, "usemtl %s\nf 1/1 2/1 3/1\n", name);
    }
    fclose(model);
    fclose(materials);
    assert_unreadable("wall.obj", "at most 2000000000 texels");
}

static void too_many_points(void **state) {
    (void)state;
    write_array("huge.npy", "'descr': '|i1', 'fortran_order': False, 'shape': (500000001, 3)", "",
                0);
    point_file points;
    assert_fails(points_load(lengthen("huge.npy", 128 + 3 * (off_t)(TABLE_MAX_ROWS + 1)), NULL,
                             &points, &error),
                 SCAPHE_BAD_ARGUMENT, "at most 500000000 points");
}

static void cap_resources(void) {
    enum { MOST_BYTES = 200 << 20, MOST_SECONDS = 10 };
    assert_int_equal(setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS}), 0);
#ifndef SANITIZED // their shadow memory counts as data
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){MOST_BYTES, MOST_BYTES}), 0);
#endif
}

int main(void) {
    cap_resources();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_triangles_and_vertices),
        cmocka_unit_test(too_many_corners),
        cmocka_unit_test(too_many_texels),
        cmocka_unit_test(too_many_points),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
