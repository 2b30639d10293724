// The samples, cut short and with bytes changed; and what the fuzzers have found.
#include "checks.h"

#include "fuzz/target.h"
#include "support/random.h"

#include <glob.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_are_cut_short_are_refused),
        cmocka_unit_test(changed_bytes_give_a_sound_result_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
