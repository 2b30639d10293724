#include "harness.h"

#include "app/png_file.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int start_with_one_old_file(void **state) {
    (void)state;
    return run_shell("rm -f ./* && printf old > kept").status;
}

static void assert_only_the_old_file_is_there(void) {
    assert_string_equal(run_shell("ls -A; cat kept").out, "kept\nold");
}

static void a_commit_replaces_the_file_behind_a_link_and_keeps_its_mode(void **state) {
    (void)state;
    run_shell("chmod 600 kept; ln -s kept link");
    output file;
    assert_int_equal(output_open(&file, "link", NULL), SCAPHE_OK);
    fputs("new", file.stream);
    assert_int_equal(output_commit(&file, 1, NULL), SCAPHE_OK);
    assert_string_equal(run_shell("ls -A; stat -c %%a kept; cat kept").out, "kept\nlink\n600\nnew");
}

static void a_full_disk_under_one_output_replaces_none(void **state) {
    (void)state;
    output files[2];
    scaphe_error error;
    assert_int_equal(output_open(&files[0], "kept", NULL), SCAPHE_OK);
    assert_int_equal(output_open(&files[1], "large", NULL), SCAPHE_OK);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    fputs("new", files[0].stream);
    fprintf(files[1].stream, "%10000d", 0);
    scaphe_status status = output_commit(files, 2, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, SCAPHE_SYSTEM_ERROR);
    assert_contains(error.message, "cannot write large: File too large");
    assert_only_the_old_file_is_there();
}

static void an_interruption_leaves_nothing_behind(void **state) {
    (void)state;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        output file;
        if (!output_open(&file, "kept", NULL)) {
            raise(SIGINT);
        }
        _exit(0);
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    assert_true(WIFSIGNALED(ending));
    assert_only_the_old_file_is_there();
}

static void paths_that_cannot_be_written_fail_on_opening(void **state) {
    (void)state;
    output files[2];
    scaphe_error error;
    assert_int_not_equal(output_open(&files[0], "missing/out.png", &error), SCAPHE_OK);
    assert_contains(error.message, "missing/out.png: No such file");
    assert_int_not_equal(output_open(&files[0], ".", &error), SCAPHE_OK);
    assert_contains(error.message, "Is a directory");
    assert_int_equal(output_open(&files[0], "twice", &error), SCAPHE_OK);
    assert_int_not_equal(output_open(&files[1], "./twice", &error), SCAPHE_OK);
    assert_contains(error.message, "two outputs");
    output_discard(files, 2);
    assert_only_the_old_file_is_there();
}

static void a_png_holds_the_pixels_that_it_was_given(void **state) {
    (void)state;
    uint8_t pixels[3 * 2 * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)(10 * i + 1);
    }
    for (int channels = 1; channels <= 4; channels++) {
        assert_int_equal(save_png("out.png", &(picture){pixels, 3, 2, channels}, NULL), SCAPHE_OK);
        picture image = read_png("out.png");
        assert_int_equal(image.channels, channels);
        assert_memory_equal(image.pixels, pixels, 3 * 2 * (size_t)channels);
        free(image.pixels);
    }
}

#define OUTPUT_TEST(name) cmocka_unit_test_setup(name, start_with_one_old_file)

int main(void) {
    const struct CMUnitTest tests[] = {
        OUTPUT_TEST(a_commit_replaces_the_file_behind_a_link_and_keeps_its_mode),
        OUTPUT_TEST(a_full_disk_under_one_output_replaces_none),
        OUTPUT_TEST(an_interruption_leaves_nothing_behind),
        OUTPUT_TEST(paths_that_cannot_be_written_fail_on_opening),
        OUTPUT_TEST(a_png_holds_the_pixels_that_it_was_given),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
