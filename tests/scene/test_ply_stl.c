#include "checks.h"

#include "scene/edges.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\nend_header\n"
#define TEXT_PLY "ply\nformat ascii 1.0\nelement vertex 4\n" XYZ
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define FACET                                                                                      \
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 "                      \
    "0\nendloop\nendfacet\n"

static void untidy_ply_reads_like_clean(void **state) {
    (void)state;
    static const char *const texts[] = {
        TEXT_PLY FACES(1) SQUARE "4 0 1 2 3",
        "\xEF\xBB\xBFply\r\nformat ascii 1.0 \r\nMade by hand\r\nelement vertex 4\r\n" XYZ FACES(
            2) "\r\n 0\t0 0 \r\n1,0 0 0\r\n+1. 1e0 .0\r\n0 1 0\r\n\r\n3 0 1 2\r\n3 0 2 3\r\n\r\n",
        TEXT_PLY "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" SQUARE
                 "9 0 1 3 -1 3 3 1 2 -1\n",
        "ply\nformat ascii 1.0\nelement face 1\nproperty int flags\nproperty list uint8 uint32 "
        "vertex_index\n"
        "property list uchar float texcoord\nelement edge 1\nproperty int a\nelement vertex "
        "4\nproperty float nx\n"
        "property double z\nproperty int y\nproperty short x\nend_header\n7 4 0 1 2 3 2 .5 .5\n1\n"
        "nan 0 0 0\n0 0 0 1\n0 0 1 1\n0 0 1 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_shape(write_text("square.PLY", texts[i]), 2, 1);
    }
}

static void put(FILE *stream, const void *value, size_t size, bool big_endian) {
    for (size_t i = 0; i < size; i++) {
        fputc(((const uint8_t *)value)[big_endian ? size - 1 - i : i], stream);
    }
}

// An L at map coordinates: as one concave face, or as the triangles of a fan from its inner corner.
static const char *write_binary_ply(bool big_endian, bool as_triangles, int32_t last_index) {
    FILE *stream = fopen("l.ply", "wb");
    fprintf(
        stream,
        "ply\nformat binary_%s_endian 1.0\nelement vertex 6\nproperty double x\nproperty double y\n"
        "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nelement "
        "face %d\n"
        "property list uchar int vertex_indices\nend_header\n",
        big_endian ? "big" : "little", as_triangles ? 4 : 1);
    static const double corners[6][2] = {{1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}, {2, 1}};
    for (int i = 0; i < 6; i++) {
        put(stream, &(double){528980.851 + corners[i][0]}, 8, big_endian);
        put(stream, &(double){5300126.101 + corners[i][1]}, 8, big_endian);
        put(stream, &(float){3}, 4, big_endian);
        put(stream, "\xFF\x33\n", 3, false);
    }
    static const int32_t outline[] = {1, 2, 3, 4, 5, 0},
                         fan[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5};
    for (int i = 0; i < (as_triangles ? 12 : 6); i++) {
        if (i % (as_triangles ? 3 : 6) == 0) {
            fputc(as_triangles ? 3 : 6, stream);
        }
        int32_t index = as_triangles ? fan[i] : outline[i];
        put(stream, index == 5 ? &last_index : &index, 4, big_endian);
    }
    fclose(stream);
    return "l.ply";
}

static void binary_ply_keeps_doubles_in_both_byte_orders(void **state) {
    (void)state;
    for (int form = 0; form < 4; form++) {
        loaded_scene scene = load(write_binary_ply(form & 1, form & 2, 5));
        assert_near(scene_area(&scene), 3, 1e-8);
        assert_bounds(&scene, (vec3d){528980.851, 5300126.101, 3},
                      (vec3d){528982.851, 5300128.101, 3}, 1e-9);
        assert_near(scene.meshes->colours[1], 0.0331, 1e-4);
        scene_free(&scene);
        assert_unreadable(write_binary_ply(form & 1, form & 2, 6), "no vertex with index 6");
        assert_unreadable(write_binary_ply(form & 1, form & 2, -1), "no vertex with index -1");
    }
}

static void long_text_ply_reads_the_same_on_threads(void **state) {
    (void)state;
    enum { SQUARES = 20000 };
    scaphe_tracer *tracer;
    assert_ok(scaphe_tracer_create(&(scaphe_tracer_desc){3}, &tracer, &error));
    static const char *const last_faces[] = {"3 0 2 3 \r\n", "4 0 2 3 1\n", " \n3 0 2 3"};
    for (size_t form = 0; form < COUNT_OF(last_faces); form++) {
        FILE *stream = fopen("long.ply", "w");
        fprintf(stream, "ply\nformat ascii 1.0\nelement vertex %d\n" XYZ FACES(20001),
                2 * SQUARES + 2);
        for (int i = 0; i <= SQUARES; i++) {
            fprintf(stream, "%d 0 0\r\n%d 1 0 \n", i, i);
        }
        for (int i = 0; i < SQUARES; i++) {
            fprintf(stream, "3 %d %d %d\n", 2 * i, 2 * i + 1, 2 * i + 3);
        }
        fputs(last_faces[form], stream);
        fclose(stream);
        loaded_scene scene = load_with("long.ply", (scene_options){tracer});
        assert_near(scene_area(&scene), SQUARES / 2.0 + (form == 1 ? 1 : 0.5), 0);
        assert_near(corner_of(scene.meshes, 0, 3 * 12345 + 2).x, 12346, 0);
        scene_free(&scene);
    }
    scaphe_tracer_destroy(tracer);
}

static void ply_strips_keep_one_winding(void **state) {
    (void)state;
    loaded_scene scene = load(write_text(
        "strip.ply", TEXT_PLY "element tristrips 1\nproperty list int int vertex_indices\n"
                              "end_header\n" SQUARE "4 0 1 3 2\n"));
    assert_memory_equal(scene.meshes->indices, ((uint32_t[]){0, 1, 3, 3, 1, 2}),
                        sizeof(uint32_t[6]));
    scene_free(&scene);
}

static void ply_textures_go_by_corner(void **state) {
    (void)state;
    write_picture("scan.png", 1, (const uint8_t[]){1, 2, 3, 4});
    loaded_scene scene = load(write_text(
        "scan.ply", TEXT_PLY "comment TextureFile scan.png\nelement face 1\n"
                             "property list uchar int vertex_indices\nproperty list uchar float "
                             "texcoord\nend_header\n" SQUARE "3 3 1 2 6 0 0 .5 .25 1 1\n"));
    assert_int_equal(scene.meshes->material.colour_texture->width, 2);
    assert_near(scene.meshes->uvs[2 * scene.meshes->indices[1] + 1], 0.75, 0);
    scene_free(&scene);
}

static void ply_faults_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"solid\n", "not a PLY"},
        {TEXT_PLY, "expected 'end_header', but the file ends"},
        {TEXT_PLY "end_header\n" SQUARE, "no faces"},
        {TEXT_PLY "property real w\n", "line 7: expected a type"},
        {TEXT_PLY "element face -1\n", "line 7: expected the element's count"},
        {TEXT_PLY FACES(4000000000) SQUARE "3 0 1 2\n", "promises 4000000000 of 'face'"},
        {TEXT_PLY FACES(2) SQUARE "3 0 1 2\n", "cut short after 1 of 2 'face'"},
        {TEXT_PLY FACES(1) SQUARE "3 0 1 2\n3 0 2 3\n", "line 15: the file holds more"},
        {TEXT_PLY FACES(1) SQUARE "3 0 1 4\n", "line 14: there is no vertex with index 4"},
        {TEXT_PLY FACES(1) SQUARE "3 0 1 1.5\n", "line 14: there is no vertex with index 1.5"},
        {TEXT_PLY FACES(1) SQUARE "3 0 1 2 3\n", "line 14: expected no more values"},
        {TEXT_PLY FACES(1) SQUARE "2 0 1\n", "line 14: a face must have 3"},
        {TEXT_PLY FACES(1) "0 0 nan\n" SQUARE, "line 10: expected a finite number"},
        {TEXT_PLY FACES(1) "0 0 1e999\n" SQUARE, "line 10: a coordinate is not"},
        {TEXT_PLY FACES(1) "0 0\n" SQUARE, "line 10: expected a finite number, but the line ends"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_unreadable(write_text("bad.ply", cases[i][0]), cases[i][1]);
    }
}

static const char *write_binary_stl(const char *header, uint32_t promised, uint32_t held, float x) {
    FILE *stream = fopen("part.stl", "wb");
    fprintf(stream, "%-80s", header);
    fwrite(&promised, sizeof promised, 1, stream);
    for (uint32_t i = 0; i < held; i++) {
        fwrite((float[]){NAN, 0, 0, 0, 0, (float)i, x, 0, (float)i, 0, 1, (float)i, 0}, 50, 1,
               stream);
    }
    fclose(stream);
    return "part.stl";
}

static void stl_reads_as_text_and_binary(void **state) {
    (void)state;
    static const char *const texts[] = {
        "solid a b\n" FACET "endsolid a b",
        "\xEF\xBB\xBF  SOLID\r\n FACET NORMAL -1.#IND nan 0\r\n\tOUTER LOOP\r\n VERTEX .0 0 "
        "0\r\nVERTEX +2.E0 0 0\r\n"
        "VERTEX 0 1,0 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID\r\n\r\n",
        "solid\nendsolid\nsolid\n" FACET "endsolid\nsolid\nendsolid\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_shape(write_text("part.STL", texts[i]), 1, 1);
    }
    assert_shape(write_binary_stl("binary", 1, 1, 2), 1, 1);
    assert_shape(write_binary_stl("solid part\nfacet normal", 40000, 40000, 2), 40000, 40000);

    write_text("two.stl", "solid a\n" FACET "endsolid\nsolid b\n" FACET "endsolid\n");
    loaded_scene scene = load_with("two.stl", (scene_options){.split_objects = true});
    assert_string_equal(scene.meshes[1].name, "b");
    scene_free(&scene);
}

static void text_stl_keeps_map_coordinates(void **state) {
    (void)state;
    loaded_scene scene = load(write_text(
        "map.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 528980.851 5300126.101 0\n"
                   "vertex 528988.852 5300132.102 0\nvertex 528980.851 5300126.101 "
                   "3\nendloop\nendfacet\nendsolid\n"));
    assert_bounds(&scene, (vec3d){528980.851, 5300126.101, 0}, (vec3d){528988.852, 5300132.102, 3},
                  1e-6);
    scene_free(&scene);
}

static void stl_faults_are_named(void **state) {
    (void)state;
    assert_unreadable(write_binary_stl("solid", 4000000000, 2, 2),
                      "promises 4000000000 triangles, but it holds 2");
    assert_unreadable(write_binary_stl("solid", 1, 2, 2), "promises 1 triangles, but it holds 2");
    assert_unreadable(write_binary_stl("", 1, 1, INFINITY), "triangle 0: a coordinate");
    assert_unreadable(write_binary_stl("", 0, 0, 0), "no faces");
    assert_unreadable(write_text("bad.stl", "solid\n" FACET),
                      "line 9: expected 'facet' or 'endsolid', but the file ends");
    assert_unreadable(
        write_text("bad.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 nan 0\n"),
        "line 4: expected a finite");
}

static void edges_are_counted_by_position(void **state) {
    (void)state;
    // A tetrahedron in two materials with a doubled vertex, a fin on one edge, and a needle.
    loaded_scene scene = load(
        write_text("fin.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv -0 0 0\nv 5 5 5\n"
                              "f 1 2 3\nf 5 2 4\nusemtl b\nf 1 3 4\nf 2 3 4\nf 2 3 6\nf 1 5 6\n"));
    edge_census census;
    assert_ok(count_edges(NULL, &scene, &census, &error));
    assert_memory_equal(&census, (&(edge_census){5, 8, 2, 1, 1}), sizeof census);
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_ply_reads_like_clean),
        cmocka_unit_test(binary_ply_keeps_doubles_in_both_byte_orders),
        cmocka_unit_test(long_text_ply_reads_the_same_on_threads),
        cmocka_unit_test(ply_strips_keep_one_winding),
        cmocka_unit_test(ply_textures_go_by_corner),
        cmocka_unit_test(ply_faults_are_named),
        cmocka_unit_test(stl_reads_as_text_and_binary),
        cmocka_unit_test(text_stl_keeps_map_coordinates),
        cmocka_unit_test(stl_faults_are_named),
        cmocka_unit_test(edges_are_counted_by_position),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
