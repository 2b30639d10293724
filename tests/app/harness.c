#include "harness.h"

#include <png.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LINE = 4096 };

#define FORMAT_LINE(line, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        assert_true(vsnprintf(line, sizeof(line), format, arguments) < (int)sizeof(line));         \
        va_end(arguments);                                                                         \
    } while (0)

static char scratch_folder[] = P_tmpdir "/scaphe-test-XXXXXX";

int enter_scratch_folder(void **state) {
    (void)state;
    return !mkdtemp(scratch_folder) || chdir(scratch_folder) || setenv("SCAPHE", SCAPHE_PROGRAM, 1);
}

int leave_scratch_folder(void **state) {
    (void)state;
    return run_shell("rm -r '%s'", scratch_folder).status;
}

static void read_back(FILE *stream, char *text, size_t size) {
    rewind(stream);
    text[fread(text, 1, size - 1, stream)] = '\0';
    fclose(stream);
}

run_result run_shell(const char *format, ...) {
    char line[MAX_LINE];
    FORMAT_LINE(line, format);
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    assert_true(out && err);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    run_result result = {WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending)};
    read_back(out, result.out, sizeof result.out);
    read_back(err, result.err, sizeof result.err);
    return result;
}

static run_result run_expecting(int status, const char *arguments) {
    run_result result = run_shell("\"$SCAPHE\" %s", arguments);
    if (result.status != status) {
        fail_msg("scaphe %s: status %d, not %d\n%s", arguments, result.status, status, result.err);
    }
    return result;
}

run_result run_scaphe(const char *format, ...) {
    char line[MAX_LINE];
    FORMAT_LINE(line, format);
    return run_expecting(0, line);
}

void assert_refused(int status, const char *cause, const char *format, ...) {
    char line[MAX_LINE];
    FORMAT_LINE(line, format);
    run_result result = run_expecting(status, line);
    assert_contains(result.err, cause);
    assert_string_equal(result.err + strcspn(result.err, "\n"), "\n");
}

void write_text_file(const char *path, const char *format, ...) {
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(stream), 0);
}

char *read_whole_file(const char *path, size_t *size) {
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    fseek(stream, 0, SEEK_END);
    size_t length = (size_t)ftell(stream);
    char *text = malloc(length + 1);
    read_back(stream, text, length + 1);
    if (size) {
        *size = length;
    }
    return text;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

picture read_png(const char *path) {
    png_image file = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&file, path));
    picture image;
    assert_int_equal(picture_create((int)file.width, (int)file.height,
                                    PNG_IMAGE_PIXEL_CHANNELS(file.format), &image, NULL),
                     SCAPHE_OK);
    assert_true(png_image_finish_read(&file, NULL, image.pixels, 0, NULL));
    return image;
}
