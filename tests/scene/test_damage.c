// The samples, cut short and with bytes changed.
#include "checks.h"

#include "fuzz/target.h"
#include "support/random.h"

#include <glob.h>
#include <jansson.h>

static void for_each_sample(const char *pattern, void (*check)(const char *, char *, size_t)) {
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        char *bytes = read_whole_file(found.gl_pathv[i], &size);
        check(found.gl_pathv[i], bytes, size);
        free(bytes);
    }
    globfree(&found);
}

static void cut_everywhere(const char *path, char *bytes, size_t size) {
    if (strstr(path, "/broken-")) { // as a fuzzer found it
        read_untrusted(path, bytes, size, &(scaphe_error){0});
        return;
    }
    assert_ok(read_untrusted(path, bytes, size, &error));
    // These have no count or closing word, so a cut between lines leaves a sound file.
    bool can_tell = !strstr(".obj .mtl .csv", strrchr(path, '.'));
    for (size_t length = 0; length < size; length++) {
        bool loaded = !read_untrusted(path, bytes, length, &(scaphe_error){0});
        if (loaded && can_tell && strspn(bytes + length, "\n") < size - length) {
            fail_test("%s loads from its first %zu bytes", path, length);
        }
    }
}

static void files_that_are_cut_short_are_refused(void **state) {
    (void)state;
    for_each_sample(SCENE_SAMPLES "/*.{obj,mtl,ply,stl,gltf,glb,csv,npy}", cut_everywhere);
}

static void change_bytes(const char *path, char *bytes, size_t size) {
    random_state random = {7};
    int refused = 0;
    for (int trial = 0; trial < (strstr(path, "draco") ? 60 : 400); trial++) {
        size_t at = random_below(&random, size);
        char before = bytes[at];
        bytes[at] = (char)(trial % 2 ? random_bits(&random) : '0' + random_below(&random, 10));
        refused += read_untrusted(path, bytes, size, &(scaphe_error){0}) != SCAPHE_OK;
        bytes[at] = before;
    }
    assert_true(refused > 0);
}

static void changed_bytes_give_a_sound_result_or_a_message(void **state) {
    (void)state;
    for_each_sample(SCENE_SAMPLES "/*.{obj,mtl,ply,stl,gltf,glb,csv,npy}", change_bytes);
}

static void read_json(const json_t *root, int *loaded) {
    char *text = json_dumps(root, JSON_COMPACT);
    *loaded += !read_untrusted("changed.gltf", text, strlen(text), &(scaphe_error){0});
    free(text);
}

static void replace_values(const json_t *root, json_t *parent, const json_t *others, int *loaded) {
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++) {
        json_t *value =
            json_incref(member ? json_object_iter_value(member) : json_array_get(parent, i));
        for (size_t k = 0; k <= json_array_size(others); k++) {
            json_t *other = k < json_array_size(others) ? json_array_get(others, k) : value;
            assert_false(member ? json_object_iter_set(parent, member, other)
                                : json_array_set(parent, i, other));
            read_json(root, loaded);
        }
        replace_values(root, value, others, loaded);
        json_decref(value);
        member = json_object_iter_next(parent, member);
    }
}

// Changed bytes mostly break the JSON, and so never reach what lies behind it.
static void any_gltf_value_may_be_wrong(void **state) {
    (void)state;
    json_t *root = json_load_file(SCENE_SAMPLES "/flag.gltf", 0, NULL);
    json_t *others = json_loads(
        "[0, 1, 2, 5, -1, 5125, 5120, 4294967297, 1e300, null, \"VEC4\", [], {}]", 0, NULL);
    int loaded = 0;
    replace_values(root, root, others, &loaded);
    assert_true(loaded > 500);
    json_decref(root);
    json_decref(others);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_are_cut_short_are_refused),
        cmocka_unit_test(changed_bytes_give_a_sound_result_or_a_message),
        cmocka_unit_test(any_gltf_value_may_be_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
