#include "checks.h"

#include <jansson.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

// Accessor 0 is a triangle of area 1. JSON here is written with single quotes.
#define TRIANGLE "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define PRIMITIVE(members) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{" members "}]}]"
#define ADD(type, code, number, ...)                                                               \
    add_accessor(type, code, (number[]){__VA_ARGS__}, sizeof((number[]){__VA_ARGS__}))
#define ADD_FLOATS(type, ...) ADD(type, FLOAT, float, __VA_ARGS__)

static struct {
    json_t *root;
    char data[4096];
    size_t size;
} file;

static json_t *add_accessor(const char *type, int code, const void *data, size_t size) {
    size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t count = size / width / (code < SHORT ? 1 : code < UNSIGNED_INT ? 2 : 4);
    json_t *views = json_object_get(file.root, "bufferViews");
    json_t *accessor = json_pack("{si ss si si}", "bufferView", (int)json_array_size(views), "type",
                                 type, "componentType", code, "count", (int)count);
    json_array_append_new(json_object_get(file.root, "accessors"), accessor);
    json_array_append_new(views, json_pack("{si si si}", "buffer", 0, "byteOffset", (int)file.size,
                                           "byteLength", (int)size));
    memcpy(file.data + file.size, data, size);
    file.size += size;
    return accessor;
}

static void set_members(json_t *object, const char *members) {
    char *text;
    assert_true(asprintf(&text, "{%s}", members) > 0);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    json_error_t fault;
    if (json_object_update_new(object, json_loads(text, 0, &fault))) {
        fail_test("%s in %s", fault.text, text);
    }
    free(text);
}

static void start_file(void) {
    json_decref(file.root);
    file.root = json_object();
    file.size = 0;
    set_members(file.root, "'asset':{'version':'2.0'},'accessors':[],'bufferViews':[]");
    ADD_FLOATS("VEC3", 0, 0, 0, 2, 0, 0, 0, 1, 0);
}

static const char *finish_file(const char *members) {
    write_bytes("the data.bin", file.data, file.size);
    json_t *root = json_deep_copy(file.root);
    json_object_set_new(
        root, "buffers",
        json_pack("[{ss si}]", "uri", "the%20data.bin", "byteLength", (int)file.size));
    set_members(root, members);
    assert_int_equal(json_dump_file(root, "model.gltf", 0), 0);
    json_decref(root);
    return "model.gltf";
}

static void assert_vector(vec3d actual, double x, double y, double z) {
    if (!(vec3d_length(vec3d_sub(actual, (vec3d){x, y, z})) < 1e-5)) {
        fail_test("(%g, %g, %g) is not (%g, %g, %g)", actual.x, actual.y, actual.z, x, y, z);
    }
}

static vec3d corner_at(loaded_scene *scene, double time, size_t corner) {
    assert_ok(scene_pose(scene, time, &error));
    return corner_of(scene->meshes, 0, corner);
}

static void nodes_place_meshes_in_doubles(void **state) {
    (void)state;
    start_file();
    loaded_scene scene =
        load(finish_file(TRIANGLE ",'scene':1,'scenes':[{'nodes':[2]},{'nodes':[1]}],'nodes':["
                                  "{'mesh':0,'name':'wall','rotation':[0,0,1,1],'scale':[3,1,1]},"
                                  "{'children':[0],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,528980.851,"
                                  "5300126.101,0,1]},{'mesh':0}]"));
    assert_int_equal(scene_triangle_count(&scene), 1);
    assert_null(scene.meshes->placements);
    assert_string_equal(scene.meshes->name, "wall");
    assert_vector(corner_of(scene.meshes, 0, 1), 528980.851, 5300132.101, 0);
    scene_free(&scene);
}

static void a_mirror_image_keeps_its_outside_out(void **state) {
    (void)state;
    start_file();
    ADD_FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    loaded_scene scene =
        load(finish_file("'nodes':[{'mesh':0,'scale':[-1,1,1]}],"
                         "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1}}]}]"));
    const scene_mesh *mesh = scene.meshes;
    assert_vector(vec3d_triangle_normal((vec3d[]){corner_of(mesh, 0, 0), corner_of(mesh, 0, 1),
                                                  corner_of(mesh, 0, 2)}),
                  0, 0, 2);
    assert_vector(vec3d_load_floats(mesh->normals), 0, 0, 1);
    assert_bounds(&scene, (vec3d){-2, 0, 0}, (vec3d){0, 1, 0}, 0);
    scene_free(&scene);
}

static void instances_share_one_mesh(void **state) {
    (void)state;
    start_file();
    ADD_FLOATS("VEC3", 10, 0, 0, 20, 0, 0);
    set_members(ADD("VEC4", SHORT, int16_t, 0, 0, 0, 32767, 0, 0, 32767, 0), "'normalized':true");
    const char *path = finish_file(
        TRIANGLE
        ",'nodes':[{'mesh':0,'name':'a'},{'mesh':0,'name':'b','scale':[2,2,2],'extensions':"
        "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'ROTATION':2}}}}]");
    loaded_scene scene = load(path);
    assert_int_equal(scene.mesh_count, 1);
    assert_int_equal(scene.meshes->placement_count, 3);
    assert_vector(corner_of(scene.meshes, 2, 1), 36, 0, 0);
    assert_bounds(&scene, (vec3d){0, -2, 0}, (vec3d){40, 2, 0}, 1e-9);
    scene_free(&scene);
    scene = load_with(path, (scene_options){.split_objects = true});
    assert_string_equal(scene.meshes[1].name, "b");
    assert_near(scene_area(&scene), 9, 1e-9);
    scene_free(&scene);
}

static void every_form_of_accessor_is_read(void **state) {
    (void)state;
    start_file();
    ADD("VEC3", SHORT, int16_t, 9, 9, 9, 0, 0, 0, 1, 0, 0, 0, -1, 0, 1, -1, 0);
    ADD("SCALAR", UNSIGNED_BYTE, uint8_t, 1, 2, 3, 4);
    ADD("SCALAR", UNSIGNED_SHORT, uint16_t, 1, 2, 4, 3);
    ADD("SCALAR", UNSIGNED_INT, uint32_t, 1, 2, 4);
    set_members(ADD_FLOATS("VEC3", 0, 0, 0),
                "'bufferView':0,'count':3,'sparse':{'count':1,"
                "'indices':{'bufferView':2,'componentType':5121},'values':{'bufferView':6}}");
    ADD_FLOATS("VEC3", 8, 0, 0);
    set_members(ADD_FLOATS("VEC3", 7, 0, 0, 0, 7, 4, 0, 0, 7, 0, 1, 0), "'byteOffset':4,'count':3");
    set_members(json_array_get(json_object_get(file.root, "bufferViews"), 7), "'byteStride':16");
    set_members(ADD("VEC4", UNSIGNED_BYTE, uint8_t, 255, 51, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0),
                "'normalized':true");
    assert_shape(finish_file(PRIMITIVE("'attributes':{'POSITION':1},'indices':2,'mode':5")), 2, 1);
    assert_shape(finish_file(PRIMITIVE("'attributes':{'POSITION':1},'indices':3,'mode':6")), 2, 1);
    assert_shape(finish_file(PRIMITIVE("'attributes':{'POSITION':5}")), 1, 4);
    assert_shape(finish_file(PRIMITIVE(
                     "'attributes':{'POSITION':7}},{'attributes':{'POSITION':0},'mode':1")),
                 1, 2);

    loaded_scene scene = load(finish_file(PRIMITIVE(
        "'attributes':{'POSITION':1},'indices':4},{'attributes':{'POSITION':0,'COLOR_0':8}")));
    assert_int_equal(scene.meshes[0].vertex_count, 3);
    assert_near(scene_area(&scene), 1.5, 0);
    assert_vector(vec3d_load_floats(scene.meshes[1].colours), 1, 0.2, 0);
    scene_free(&scene);
}

static loaded_scene load_material(const char *material) {
    start_file();
    set_members(ADD("VEC2", UNSIGNED_SHORT, uint16_t, 0, 0, 65535, 0, 0, 65535),
                "'normalized':true");
    write_picture("leaf.png", 2, (const uint8_t[]){255, 255, 0, 100, 0, 255, 0, 255});
    set_members(file.root, "'images':[{'uri':'leaf.png'}],'textures':[{'source':0,'sampler':0}],'"
                           "samplers':[{'wrapT':33648}]," PRIMITIVE(
                               "'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0"));
    char members[512];
    snprintf(members, sizeof members, "'materials':[{%s}]", material);
    return load_with(finish_file(members), (scene_options){.shadows_only = true});
}

#define PBR(alpha, more) "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1," #alpha "]" more "}"
#define PICTURE ",'baseColorTexture':{'index':0}"
#define TRANSMISSION(more)                                                                         \
    "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1" more "}}"

static void alpha_and_transmission_decide_what_casts(void **state) {
    (void)state;
    static const struct {
        const char *material;
        bool casts;
        float cutoff; // 0 for no holes
    } cases[] = {
        {PBR(0, PICTURE), true},
        {PBR(1, PICTURE) ",'alphaMode':'MASK'", true, 0.5F},
        {PBR(1, PICTURE) ",'alphaMode':'MASK','alphaCutoff':0.3", true},
        {PBR(0.5, PICTURE) ",'alphaMode':'MASK','alphaCutoff':0.3", true, 0.6F},
        {PBR(1, PICTURE) ",'alphaMode':'BLEND','alphaCutoff':0.3", true, 0.5F},
        {PBR(0.6, "") ",'alphaMode':'BLEND'", true},
        {PBR(0.5, "") ",'alphaMode':'BLEND'", false},
        {PBR(0.4, "") ",'alphaMode':'MASK'", false},
        {TRANSMISSION(""), false},
        {TRANSMISSION(",'transmissionTexture':{'index':0}"), true, 0.5F},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loaded_scene scene = load_material(cases[i].material);
        scaphe_mesh caster = {0};
        assert_int_equal(scene_casters(&scene, NULL, &caster), cases[i].casts);
        assert_near(caster.cutout.cutoff, cases[i].cutoff, 1e-6);
        scene_free(&scene);
    }
}

static void texture_transforms_are_baked_in(void **state) {
    (void)state;
    loaded_scene scene = load_material(
        "'alphaMode':'MASK'," PBR(1, ",'baseColorTexture':{'index':0,'texCoord':3,'extensions':"
                                     "{'KHR_texture_transform':{'texCoord':0,'offset':[0,1],'scale'"
                                     ":[2,3],'rotation':1.5707963268}}}"));
    const float *uvs = scene.meshes->uvs;
    assert_vector((vec3d){uvs[2], uvs[3]}, 0, -1, 0);
    assert_vector((vec3d){uvs[4], uvs[5]}, 3, 1, 0);
    assert_int_equal(scene.meshes->material.wrap_v, SCAPHE_WRAP_MIRROR);
    scene_free(&scene);
}

#define ANIMATION(name, node, path, output, interpolation)                                         \
    "{'name':'" name "','channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path         \
    "'}}],'samplers':[{'input':1,'output':" #output ",'interpolation':'" interpolation "'}]}"

static void keys_are_interpolated_as_they_say(void **state) {
    (void)state;
    start_file();
    ADD_FLOATS("SCALAR", 1, 3);
    ADD_FLOATS("VEC3", 0, 0, 0, 0, 0, 8);
    ADD_FLOATS("VEC3", 0, 0, 9, 0, 0, 0, 0, 0, 4, 0, 0, -2, 0, 0, 8, 0, 0, 9);
    ADD_FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F);
    const char *path =
        finish_file(TRIANGLE ",'nodes':[{'children':[1]},{'mesh':0}],'animations':[" ANIMATION(
            "glide", 0, "translation", 2,
            "LINEAR") "," ANIMATION("jump", 0, "translation", 2,
                                    "STEP") "," ANIMATION("swoop", 0, "translation", 3,
                                                          "CUBICSPLINE") "," ANIMATION("turn", 0,
                                                                                       "rotation",
                                                                                       4,
                                                                                       "LINEAR") "]");
    static const struct {
        const char *animation;
        double time, x, y, z;
    } cases[] = {{NULL, 0.5, 2, 0, 0},          {NULL, 1.5, 2, 0, 2}, {NULL, 99, 2, 0, 8},
                 {"jump", 2.9, 2, 0, 0},        {"1", 3, 2, 0, 8},    {"swoop", 2, 2, 0, 5.5},
                 {"turn", 1.5, 1.7320508, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loaded_scene scene = load_with(path, (scene_options){.animation = cases[i].animation});
        assert_true(scene.meshes->animated && scene.duration == 3);
        assert_vector(corner_at(&scene, cases[i].time, 1), cases[i].x, cases[i].y, cases[i].z);
        assert_near(scene.bounds.high[2], cases[i].z, 1e-6);
        scene_free(&scene);
    }
    loaded_scene scene;
    assert_fails(scene_load(&path, 1, &(scene_options){.animation = "4"}, &scene, &error),
                 SCAPHE_BAD_ARGUMENT, "it has 0 'glide', 1 'jump'");
}

static void skins_follow_their_joints_alone(void **state) {
    (void)state;
    start_file();
    ADD_FLOATS("SCALAR", 0, 1);
    ADD_FLOATS("VEC3", 5, 0, 0, 5, 0, 4);
    ADD("VEC4", UNSIGNED_BYTE, uint8_t, 0, 0, 0, 0, 1, 0, 0, 0, 9, 0, 1, 0);
    ADD_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0, 1.5F, 0.5F, 0);
    ADD_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,
               1, 0, -5, 0, 0, 1);
    loaded_scene scene = load(finish_file(
        "'nodes':[{'mesh':0,'skin':0,'translation':[7,7,7]},{'children':[2]},{}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4}}]}],"
        "'skins':[{'joints':[1,2],'inverseBindMatrices':5}],'animations':[" ANIMATION(
            "", 2, "translation", 2, "LINEAR") "]"));
    assert_vector(corner_at(&scene, 1, 0), 0, 0, 0);
    assert_vector(corner_at(&scene, 1, 1), 2, 0, 4);
    assert_vector(corner_at(&scene, 1, 2), 0, 1, 1);
    assert_vector(corner_at(&scene, 0, 1), 2, 0, 0);
    scene_free(&scene);
    assert_unreadable(
        finish_file(
            "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4}}]}]"),
        "no joint 1");
}

static void morph_weights_belong_to_each_node(void **state) {
    (void)state;
    start_file();
    ADD_FLOATS("SCALAR", 0, 1);
    ADD_FLOATS("SCALAR", 0, 0, 1, 0.5F);
    ADD_FLOATS("VEC3", 9, 9, 9, 0, 0, 0, 2, 0, 0, 0, 1, 0);
    ADD_FLOATS("VEC3", 9, 9, 9, 0, 0, 1, 0, 0, 2, 0, 0, 3);
    ADD("SCALAR", UNSIGNED_BYTE, uint8_t, 3, 1, 2);
    loaded_scene scene = load(finish_file(
        "'nodes':[{'mesh':0},{'mesh':0},{'mesh':0,'weights':[0,-1]}],'meshes':[{'weights':[2,0],"
        "'primitives':[{'attributes':{'POSITION':3},'indices':5,'targets':[{'POSITION':4},{'"
        "POSITION':3}]}]}],"
        "'animations':[" ANIMATION("", 0, "weights", 2, "LINEAR") "]"));
    assert_vector(corner_at(&scene, 0.5, 0), 0, 1.25, 1.5);
    assert_vector(corner_of(&scene.meshes[1], 0, 0), 0, 1, 6);
    assert_vector(corner_of(&scene.meshes[2], 0, 0), 0, 0, 0);
    assert_false(scene.meshes[1].animated);
    scene_free(&scene);
}

static void cameras_and_lights_hang_from_nodes(void **state) {
    (void)state;
    start_file();
    ADD_FLOATS("SCALAR", 0, 1);
    ADD_FLOATS("VEC3", 1, 2, 3, 1, 2, 5);
    loaded_scene scene = load(
        finish_file(TRIANGLE ",'nodes':[{'mesh':0,'camera':1},"
                             "{'camera':0,'name':'rig','rotation':[-1,0,0,1],'children':[2],'"
                             "extensions':{'KHR_lights_punctual':{'light':0}}},"
                             "{'extensions':{'KHR_lights_punctual':{'light':1}}}],"
                             "'cameras':[{'type':'perspective','perspective':{'yfov':1}},{'type':'"
                             "orthographic','orthographic':{'xmag':3,'ymag':2}}],"
                             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional',"
                             "'color':[1,0.5,0],'intensity':7},{'type':'spot','spot':{}}]}},"
                             "'animations':[" ANIMATION("", 1, "translation", 2, "LINEAR") "]"));
    assert_ok(scene_pose(&scene, 0.5, &error));
    assert_vector((vec3d){scene.cameras[0].fov, scene.cameras[0].height, scene.cameras[0].aspect},
                  0, 4, 1.5);
    assert_string_equal(scene.cameras[1].name, "rig");
    assert_near(scene.cameras[1].fov, 57.2958, 1e-4);
    assert_vector(vec3d_load(scene.cameras[1].eye), 1, 2, 4);
    assert_vector(vec3d_load(scene.cameras[1].forward), 0, -1, 0);
    assert_vector(vec3d_load(scene.cameras[1].up), 0, 0, -1);
    assert_vector(vec3d_load(scene.lights[0].light.direction), 0, 1, 0);
    assert_near(scene.lights[0].colour[1] * scene.lights[0].intensity, 3.5, 0);
    assert_vector(vec3d_load(scene.lights[1].light.direction), 0, -1, 0);
    assert_vector(vec3d_load(scene.lights[1].light.position), 1, 2, 4);
    assert_near(scene.lights[1].light.cone_angle, 45, 1e-9);
    scene_free(&scene);
}

static void draco_meshes_are_decoded(void **state) {
    (void)state;
    loaded_scene scene = load(SCENE_SAMPLES "/draco.glb");
    assert_near(scene_area(&scene), 2, 1e-2);
    for (size_t v = 0; v < 4; v++) {
        assert_near(scene.meshes->uvs[2 * v], scene.meshes->positions[3 * v] / 2, 1e-2);
    }
    scene_free(&scene);
}

static void faults_are_named(void **state) {
    (void)state;
    start_file();
    ADD("SCALAR", UNSIGNED_BYTE, uint8_t, 0, 1, 3);
    ADD_FLOATS("VEC3", 0, 0, 0, NAN, 0, 0, 0, 1, 0);
    set_members(ADD_FLOATS("VEC3", 0, 0, 0), "'count':3000000000");
    json_t *empty = ADD_FLOATS("VEC3", 0, 0, 0);
    json_object_del(empty, "bufferView");
    set_members(empty, "'count':3000000000");
    ADD_FLOATS("VEC3", 0, 0, 0, 1, 1, 1);
    static const char *const cases[][2] = {
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':1"), "no vertex with index 3"},
        {PRIMITIVE("'attributes':{'POSITION':1}"), "cannot have the type 'SCALAR'"},
        {PRIMITIVE("'attributes':{'POSITION':2}"), "not a finite number"},
        {PRIMITIVE("'attributes':{'POSITION':3}"), "promises 3000000000 elements"},
        {PRIMITIVE("'attributes':{'POSITION':4}"), "positions have no data"},
        {PRIMITIVE("'attributes':{'POSITION':5}"), "2 corners"},
        {PRIMITIVE("'attributes':{'POSITION':6}"), "'accessors' has nothing at index 6"},
        {PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':5}"), "differ in their counts"},
        {PRIMITIVE("'attributes':{'POSITION':0},'mode':0"), "no faces"},
        {TRIANGLE ",'nodes':[{'mesh':0,'children':[1]},{'children':[0]}]", "its own ancestor"},
        {TRIANGLE ",'nodes':[{'mesh':0},{'children':[0,0]}]", "two parents"},
        {TRIANGLE ",'nodes':[{'mesh':0,'scale':[1,1]}]", "'scale' must be 3 numbers"},
        {TRIANGLE ",'nodes':[{'mesh':0,'scale':[1e15,1,1]}]", "further than 1e15"},
        {TRIANGLE ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'"
                  "SCALE':4}}}}]",
         "at most 10000000 placed"},
        {TRIANGLE
         ",'nodes':[{'mesh':0}],'skins':[{'joints':[0],'inverseBindMatrices':0}],'animations':[]",
         "type 'VEC3'"},
        {TRIANGLE ",'nodes':[{'mesh':0}],'animations':[" ANIMATION("", 0, "scale", 4, "STEP") "]",
         "differ in their counts"},
        {TRIANGLE ",'nodes':[{'mesh':0}],'buffers':[{'uri':'gone.bin'}]", "'gone.bin' is missing"},
        {TRIANGLE ",'nodes':[{'mesh':0}],'buffers':[{'uri':'/dev/zero'}]",
         "'/dev/zero' is missing"},
        {TRIANGLE ",'nodes':[{'mesh':0}],'buffers':[{'uri':'the data.bin','byteLength':999}]",
         "cut short"},
        {"'extensionsRequired':['EXT_meshopt_compression']",
         "needs the extension EXT_meshopt_compression"},
        {"'asset':{'version':'1.0'}", "only glTF 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_unreadable(finish_file(cases[i][0]), cases[i][1]);
    }
}

static void nesting_and_expansion_are_limited(void **state) {
    (void)state;
    start_file();
    set_members(file.root, TRIANGLE ",'nodes':[{'mesh':0}]");
    json_t *nodes = json_object_get(file.root, "nodes");
    for (int i = 1; i < SCENE_MAX_NESTING; i++) {
        json_array_append_new(nodes, json_pack("{s[i]}", "children", i - 1));
    }
    assert_shape(finish_file(""), 1, 1);
    json_array_append_new(nodes, json_pack("{s[i]}", "children", SCENE_MAX_NESTING - 1));
    assert_unreadable(finish_file(""), "nested at most 1000 deep");

    json_array_append_new(
        json_object_get(file.root, "accessors"),
        json_pack("{ss si si}", "type", "MAT4", "componentType", FLOAT, "count", 100000000));
    assert_unreadable(finish_file("'nodes':[{}],'skins':[{'joints':[0],'inverseBindMatrices':1}]"),
                      "would expand past the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_place_meshes_in_doubles),
        cmocka_unit_test(a_mirror_image_keeps_its_outside_out),
        cmocka_unit_test(instances_share_one_mesh),
        cmocka_unit_test(every_form_of_accessor_is_read),
        cmocka_unit_test(alpha_and_transmission_decide_what_casts),
        cmocka_unit_test(texture_transforms_are_baked_in),
        cmocka_unit_test(keys_are_interpolated_as_they_say),
        cmocka_unit_test(skins_follow_their_joints_alone),
        cmocka_unit_test(morph_weights_belong_to_each_node),
        cmocka_unit_test(cameras_and_lights_hang_from_nodes),
        cmocka_unit_test(draco_meshes_are_decoded),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(nesting_and_expansion_are_limited),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
