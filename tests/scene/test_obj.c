#include "checks.h"

#include "scene/edges.h"

#include <sys/stat.h>

// Half of a 2 by 1 rectangle. The fourth vertex shows if indices shift.
#define VERTICES "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 9 9 9\n"
#define TEXTURED VERTICES "vt 0 0\nvt 1 0\nvt 0 .75\nusemtl leaf\nf 1/1 2/2 3/3\n"

static const uint8_t half_clear[] = {255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 255, 9, 9, 9, 0};

static void untidy_files_read_like_clean_ones(void **state) {
    (void)state;
    static const char *const texts[] = {
        VERTICES "f 1 2 3",
        "\xEF\xBB\xBF" VERTICES "f 1 2 3\n",
        "v 0 0 0\r\nv 2 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n\x1A",
        "# old Mac\rv 0 0 0\rv 2 0 0\rv 0 1 0\rf 1 2 3\r",
        "  v\t0\t0\t0\n\tv  2 0 0  \n\n \n v 0 1 0\n f\t1 2\t3 \n",
        "v 0 0 0 # a\nv 2 0 0#b\nv 0 1 0\nf 1 2 3 # 4\n",
        "# C:\\models\\\n" VERTICES "f 1 2 3\n",
        "v 0 0 \\\n0\nv 2\\\r\n 0 0\nv 0 1 0\nl 1 \\\n2\nf 1 \\ \n2 \\\n3\n",
        "v .0 -.0 0.\nv +2.e0 0E5 0\nv 0 .1e+1 0\nf 1 2 3\n",
        "v 0,0 0 0\nv 2,000 0 0\nv 0 1,0 0\nf 1 2 3\n",
        "v 7 7 7\n" VERTICES "f -4 -3 -2\nv 8 8 8\n",
        "f 1 2 3\n" VERTICES,
        "v 0 0 0 1\nv 2 0 0 1 0 0\nv 0 1 0 1 0 0 .5\nf 1 2 3\n",
        VERTICES
        "vp 1 2\ns off\nusemap x\nshadow_obj a.obj\nl 1 4\np 4\ng\no d\xC3\xA9j\xE0 vu\nf 1 2 3\n",
        VERTICES "vt 0\nvn nan nan nan\nvn -1.#IND00 0 0\nf 1/1/1 2//2 3/\n",
        "V 0 0 0\nV 2 0 0\n\xEF\xBB\xBFv 0 1 0\nF 1 2 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_shape(write_text("Untidy \xC3\xA9.OBJ", texts[i]), 1, 1);
    }
    static const uint16_t wide[] = u"\uFEFF" VERTICES "f 1 2 3\n";
    assert_shape(write_bytes("wide.obj", wide, sizeof wide - 2), 1, 1);
}

static void faults_name_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {"Dear reader,\nthis is prose.\n", "no faces"},
        {VERTICES "l 1 2\n", "no faces"},
        {VERTICES "f 1 2 5\n", "line 5: there is no vertex with index 5; the file has 4"},
        {VERTICES "f 0 1 2\n", "line 5: expected an index, which counts from 1"},
        {VERTICES "f 1 2 -5\nv 1 1 1\n", "line 5: index -5 reaches back"},
        {VERTICES "f 1 2 18446744073709551619\n", "line 5: expected an index within"},
        {VERTICES "f 1/1 2/1 3/1\n", "line 5: there is no texture coordinate"},
        {VERTICES "vn 0 0 1\nf 1//1 2//2 3//1\n", "line 6: there is no normal"},
        {VERTICES "f 1 2", "line 5: expected a face's third corner, but the file ends"},
        {VERTICES "f 1 2 3.5\n", "line 5: expected a corner"},
        {VERTICES "f 1 2 3\n4\n", "line 6: expected a statement"},
        {VERTICES "f 1 2 3\nsurf 0 1 0 1 1 2 3 4\n", "free-form"},
        {"\r\nv 1 2\r\n", "line 2: expected a finite number, but the line ends"},
        {"v 1 2 nan\n", "line 1: expected a finite number, but found 'nan'"},
        {"v 1 2 -1.#IND\n" VERTICES "f 1 2 3\n", "line 1: expected a finite number"},
        {"v 1 2 1e999\n", "within 1e15"},
        {"v 1,234.5 2 3\n", "'1,234.5'"},
        {"v\xC2\xA0"
         "1 2 3\n",
         "line 1"},
        {"v 1 2 3 4 5\n", "line 1"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_unreadable(write_text("bad.obj", cases[i][0]), cases[i][1]);
    }
    static const char zero_filled[] = VERTICES "f 1 2 3\n\0\0\0";
    assert_unreadable(write_bytes("bad.obj", zero_filled, sizeof zero_filled), "binary data");
    assert_unreadable("absent.obj", "No such file");
    assert_unreadable(write_text("model.fbx", "x"), "must end in");
    mkdir("folder.obj", 0700);
    assert_unreadable("folder.obj", "directory");
}

static void map_coordinates_keep_every_digit(void **state) {
    (void)state;
    loaded_scene scene = load(
        write_text("map.obj", "v 0 0 0\nv 528980.851 5300126.101 0\n"
                              "v 528980.852 5300126.102 0\nv 528980.851 5300126.101 3\nf 2 3 4\n"));
    assert_bounds(&scene, (vec3d){528980.851, 5300126.101, 0}, (vec3d){528980.852, 5300126.102, 3},
                  0);
    assert_near(scene.rounded_to, 0, 0);
    scene_free(&scene);
}

static void groups_name_the_parts_of_a_lone_object(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"o house\n" VERTICES "g wall\nf 1 2 3\ng window\nf 1 2 3\n", "window"},
        {VERTICES "g layer\no wall\nf 1 2 3\ng other\no door\nf 1 2 3\n", "door"},
        {"o house\n" VERTICES "g default\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n", "house"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loaded_scene scene =
            load_with(write_text("parts.obj", cases[i][0]), (scene_options){.split_objects = true});
        assert_int_equal(scene.mesh_count, 2);
        assert_string_equal(scene.meshes[1].name, cases[i][1]);
        scene_free(&scene);
    }
}

// A strip of unit squares, in many pieces, with every kind of statement that reaches across them.
static void a_long_file_reads_the_same_on_threads(void **state) {
    (void)state;
    enum { SQUARES = 30000 };
    FILE *stream = fopen("long.obj", "w");
    fputs("v 0 0 0\nv 0 1 0\n", stream);
    for (int i = 1; i <= SQUARES; i++) {
        if (i % 7000 == 1) {
            fprintf(stream, "usemtl m%d\no part %d\n", i / 7000 % 2, i / 7000);
        }
        fprintf(stream, "v %d \\\r\n0 \\\n0\r\nv %d 1 0\nvn 0 0 1\n", i, i);
        fprintf(stream, i % 2 ? "f -4 -2 \\\n-1 -3\n" : "f %d//-1 -2//1 -1//1 -3//-1\n", 2 * i - 1);
    }
    fflush(stream);
    scaphe_tracer *tracer;
    assert_ok(scaphe_tracer_create(&(scaphe_tracer_desc){3}, &tracer, &error));
    for (int split = 0; split < 2; split++) {
        loaded_scene scene = load_with("long.obj", (scene_options){tracer, .split_objects = split});
        assert_int_equal(scene.mesh_count, split ? 5 : 2);
        assert_string_equal(scene.meshes[1].name, split ? "part 1" : "long.obj");
        assert_int_equal(scene.meshes[1].triangle_count, split ? 14000 : 28000);
        assert_near(scene_area(&scene), SQUARES, 0);
        edge_census census;
        assert_ok(count_edges(tracer, &scene, &census, &error));
        assert_int_equal(census.open_edges, 2 * SQUARES + 2);
        scene_free(&scene);
    }
    scaphe_tracer_destroy(tracer);
    fputs("f 1 2 x\n", stream);
    fclose(stream);
    assert_unreadable("long.obj", "line 195013:");
}

static void vertex_colours_become_linear(void **state) {
    (void)state;
    static const char *const texts[] = {"v 0 0 0 1 .2 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n",
                                        "v 0 0 0 255 51 0 255\nv 2 0 0\nv 0 1 0\nf 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        loaded_scene scene = load(write_text("colours.obj", texts[i]));
        assert_near(scene.meshes->colours[0] * scene.meshes->material.base_colour[0], 1, 1e-6);
        assert_near(scene.meshes->colours[1], 0.0331, 1e-4);
        assert_near(scene.meshes->colours[5], 1, 0);
        scene_free(&scene);
    }
}

static loaded_scene load_material(const char *statements, bool shadows_only) {
    write_text_file("leaf.mtl", "newmtl leaf\n%s\n", statements);
    return load_with(write_text("leaf.obj", "mtllib leaf.mtl\n" TEXTURED),
                     (scene_options){.shadows_only = shadows_only});
}

static void textures_are_found_however_they_are_named(void **state) {
    (void)state;
    mkdir("Maps", 0700);
    write_picture("Maps/Leaf \xC3\xA9 2.png", 4, half_clear);
    static const char *const statements[] = {
        "map_Kd Maps/Leaf \xC3\xA9 2.png", "\tmap_kd  maps\\LEAF \xC3\xA9 2.PNG \r",
        "map_Kd \"C:\\Users\\me\\Maps\\Leaf \xC3\xA9 2.png\"",
        "Kd 0 0 0\nmap_Kd -bm 1 -s 1 1 1 -blendu on ./Maps/Leaf \xC3\xA9 2.png # note"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        loaded_scene scene = load_material(statements[i], false);
        assert_int_equal(scene.warning_count, 0);
        assert_memory_equal(scene.meshes->material.colour_texture->rgba, half_clear,
                            sizeof half_clear);
        assert_null(scene.meshes->material.cutout_texture);
        assert_near(scene.meshes->material.base_colour[0], 1, 0);
        assert_near(scene.meshes->uvs[5], 0.25, 0);
        scene_free(&scene);
    }
}

static void texture_options_move_the_picture(void **state) {
    (void)state;
    write_picture("leaf.png", 4, half_clear);
    loaded_scene scene = load_material("map_d -s 4 2 -o 0.5 -1 -clamp on leaf.png", true);
    assert_near(scene.meshes->uvs[2], 4.5, 0);
    assert_near(scene.meshes->uvs[5], 1 - (2 * 0.75 - 1), 0);
    assert_int_equal(scene.meshes->material.wrap_u, SCAPHE_WRAP_CLAMP);
    scene_free(&scene);
}

static void what_is_missing_gets_a_warning(void **state) {
    (void)state;
    loaded_scene scene = load_material("Kd .1 .2 .3\nmap_Kd gone\x1B[2J.png", false);
    assert_int_equal(scene.warning_count, 1);
    assert_string_equal(scene.warnings[0],
                        "leaf.obj: the texture 'gone?[2J.png' is missing or empty");
    assert_near(scene.meshes->material.base_colour[2], 0.3, 1e-6);
    assert_null(scene.meshes->uvs);
    scene_free(&scene);

    write_text("Two Words.mtl",
               "\xEF\xBB\xBFnewmtl Material #2\r\nKd 0,5\r\nnewmtl Material #1\r\nKd 1 1 1");
    scene = load(write_text("a.obj", "mtllib two words.MTL\nmtllib no.mtl\n" VERTICES
                                     "usemtl Material #2 # x\nf 1 2 3"));
    assert_int_equal(scene.warning_count, 1);
    assert_contains(scene.warnings[0], "'no.mtl' is missing");
    assert_near(scene.meshes->material.base_colour[2], 0.5, 0);
    scene_free(&scene);
}

static void cutouts_come_from_alpha_or_brightness(void **state) {
    (void)state;
    write_picture("leaf.png", 4, half_clear);
    write_picture("mask.png", 1, (const uint8_t[]){255, 0, 200, 10});
    write_picture("solid.png", 1, (const uint8_t[]){255, 255, 200, 128});
    static const struct {
        const char *statements;
        bool cuts;
    } cases[] = {{"map_Kd leaf.png\nmap_d leaf.png", true},
                 {"d 0\nmap_Kd leaf.png\nmap_d mask.png", true},
                 {"map_Kd leaf.png", false},
                 {"map_Kd mask.png\nmap_d mask.png", false},
                 {"map_d solid.png", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loaded_scene scene = load_material(cases[i].statements, true);
        scaphe_mesh caster;
        assert_int_equal(scene_casters(&scene, NULL, &caster), 1);
        const uint8_t *alpha = caster.cutout.alpha;
        assert_int_equal(alpha && alpha[0] == 255 && alpha[caster.cutout.stride] == 0,
                         cases[i].cuts);
        assert_int_equal(alpha != NULL, cases[i].cuts);
        assert_null(scene.meshes->material.colour_texture);
        scene_casters(&scene, &(scene_caster_options){.all_opaque = true}, &caster);
        assert_null(caster.cutout.alpha);
        scene_free(&scene);
    }
}

static void glass_casts_nothing(void **state) {
    (void)state;
    static const struct {
        const char *statements;
        size_t casters;
    } cases[] = {{"d 0.5", 0},     {"Tr 0.8", 0},  {"d 0.7\nillum 4", 0}, {"d 0.9", 1},
                 {"d 1\nTr 1", 1}, {"illum 4", 1}, {"Tr 1.000000", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loaded_scene scene = load_material(cases[i].statements, true);
        scaphe_mesh caster;
        assert_int_equal(scene_casters(&scene, NULL, &caster), cases[i].casters);
        assert_int_equal(
            scene_casters(&scene, &(scene_caster_options){.all_opaque = true}, &caster), 1);
        scene_free(&scene);
    }
}

static void broken_and_huge_textures_are_refused(void **state) {
    (void)state;
    write_text("leaf.obj", "mtllib leaf.mtl\n" TEXTURED);
    write_text("leaf.mtl", "newmtl leaf\nmap_Kd picture\n");
    static const char *const samples[] = {SCENE_SAMPLES "/leaf.png", SCENE_SAMPLES "/bark.jpg",
                                          SCENE_SAMPLES "/bark.tga"};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        size_t size;
        char *bytes = read_whole_file(samples[i], &size);
        write_bytes("picture", bytes, size);
        loaded_scene scene = load("leaf.obj");
        assert_near(scene.textures[0]->rgba[1], 160, 8);
        scene_free(&scene);
        write_bytes("picture", bytes, size - 30);
        assert_unreadable("leaf.obj", "picture: the ");
        free(bytes);
    }
    write_bytes("picture", (const uint8_t[64]){0, 0, 2, [12] = 1, 64, 1, 0, 24}, 64);
    assert_unreadable("leaf.obj", "at most 16384, but this one is 16385x1");
    write_text("picture", "DDS and more");
    loaded_scene scene = load("leaf.obj");
    assert_contains(scene.warnings[0], "left out");
    scene_free(&scene);
}

static void made_normals_are_smooth_except_at_creases(void **state) {
    (void)state;
    // A roof with a gentle ridge, and a wall under one eave.
    write_text(
        "roof.obj",
        "v -1 0 0\nv -1 0 1\nv 0 .1 0\nv 0 .1 1\nv 1 0 0\nv 1 0 1\nv 1 -1 0\nv 1 -1 1\nv 0 .1 1\n"
        "f 1 2 4 3\nf 3 9 6 5\nf 5 6 8 7\n");
    loaded_scene scene = load_with("roof.obj", (scene_options){.smooth_normals = true});
    const scene_mesh *mesh = scene.meshes;
    for (size_t i = 0; i < 18; i++) {
        double x = corner_of(mesh, 0, i).x, normal_x = mesh->normals[3 * (size_t)mesh->indices[i]];
        assert_near(normal_x, i >= 12 ? 1 : 0.0995 * x, x ? 1e-4 : 0.04);
    }
    assert_int_equal(mesh->vertex_count, 11);
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_read_like_clean_ones),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(map_coordinates_keep_every_digit),
        cmocka_unit_test(groups_name_the_parts_of_a_lone_object),
        cmocka_unit_test(a_long_file_reads_the_same_on_threads),
        cmocka_unit_test(vertex_colours_become_linear),
        cmocka_unit_test(textures_are_found_however_they_are_named),
        cmocka_unit_test(texture_options_move_the_picture),
        cmocka_unit_test(what_is_missing_gets_a_warning),
        cmocka_unit_test(cutouts_come_from_alpha_or_brightness),
        cmocka_unit_test(glass_casts_nothing),
        cmocka_unit_test(broken_and_huge_textures_are_refused),
        cmocka_unit_test(made_normals_are_smooth_except_at_creases),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
