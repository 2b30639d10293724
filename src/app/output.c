#include "app/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PENDING_FILES = 8 };

typedef struct pending_file {
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    atomic_bool in_use;
} pending_file;

// Global, because a signal handler has no other way to find them.
static pending_file pending_files[MAX_PENDING_FILES];

static void remove_pending_files_and_die(int signal_number) {
    for (size_t i = 0; i < MAX_PENDING_FILES; i++) {
        if (pending_files[i].in_use) {
            unlink(pending_files[i].temporary);
        }
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void catch_ending_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT};
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) { // as under nohup
            action = (struct sigaction){.sa_handler = remove_pending_files_and_die};
            sigaction(endings[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN); // a size limit then fails the write, as a full disk does
}

static scaphe_status cannot_write(const char *path, int cause, scaphe_error *error) {
    return failure(error, SCAPHE_SYSTEM_ERROR, "cannot write %s: %s", path, strerror(cause));
}

// Follows links, so that the file is replaced and a link to it stays. Sets errno if it fails.
static bool resolve_target(const char *path, char target[PATH_MAX]) {
    if (realpath(path, target)) {
        return access(target, W_OK) == 0;
    }
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (errno != ENOENT || !realpath(folder, target)) {
        return false;
    }
    size_t length = strlen(target);
    errno = ENAMETOOLONG;
    return snprintf(target + length, PATH_MAX - length, "/%s", name) < (int)(PATH_MAX - length);
}

static scaphe_status reserve_pending_file(output *file, scaphe_error *error) {
    char target[PATH_MAX];
    if (!resolve_target(file->path, target)) {
        return cannot_write(file->path, errno, error);
    }
    pending_file *pending = NULL;
    for (size_t i = 0; i < MAX_PENDING_FILES; i++) {
        if (!pending_files[i].in_use) {
            pending = &pending_files[i];
        } else if (!strcmp(pending_files[i].target, target)) {
            return failure(error, SCAPHE_BAD_ARGUMENT, "%s is named for two outputs", file->path);
        }
    }
    if (!pending) {
        return cannot_write(file->path, EMFILE, error);
    }
    memcpy(pending->target, target, sizeof target);
    snprintf(pending->temporary, PATH_MAX, "%.*s/.scaphe-%ld-%td.part",
             (int)(strrchr(target, '/') - target), target, (long)getpid(), pending - pending_files);
    catch_ending_signals();
    pending->in_use = true;
    file->pending = pending;
    return SCAPHE_OK;
}

// A file that the shell sends standard output or error to. Opened again, it would have a position
// of its own, and what is printed next would be written over it. Returns -1 for any other.
static int redirected_descriptor(const char *path) {
    return is_same_file(path, "/dev/stdout")   ? STDOUT_FILENO
           : is_same_file(path, "/dev/stderr") ? STDERR_FILENO
                                               : -1;
}

scaphe_status output_open(output *file, const char *path, scaphe_error *error) {
    *file = (output){.path = path};
    if (!path) {
        return SCAPHE_OK;
    }
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    int redirected = redirected_descriptor(path);
    if (redirected >= 0) {
        file->stream = fdopen(dup(redirected), "wb");
    } else if (exists && !S_ISREG(existing.st_mode)) {
        file->stream = fopen(path, "ab");
    } else {
        scaphe_status status = reserve_pending_file(file, error);
        if (status) {
            return status;
        }
        file->stream = fopen(file->pending->temporary, "wbx");
        if (file->stream && exists) {
            fchmod(fileno(file->stream), existing.st_mode & 0777);
        }
    }
    if (!file->stream) {
        scaphe_status status = cannot_write(path, errno, error);
        output_discard(file, 1);
        return status;
    }
    return SCAPHE_OK;
}

static scaphe_status close_stream(output *file, scaphe_error *error) {
    bool failed = ferror(file->stream);
    failed |= fclose(file->stream) != 0;
    file->stream = NULL;
    return failed ? cannot_write(file->path, errno ? errno : EIO, error) : SCAPHE_OK;
}

scaphe_status output_commit(output *files, size_t count, scaphe_error *error) {
    scaphe_status status = SCAPHE_OK;
    for (size_t i = 0; i < count && !status; i++) {
        status = files[i].stream ? close_stream(&files[i], error) : SCAPHE_OK;
    }
    for (size_t i = 0; i < count && !status; i++) {
        const pending_file *pending = files[i].pending;
        if (pending && rename(pending->temporary, pending->target)) {
            status = cannot_write(files[i].path, errno, error);
        }
    }
    output_discard(files, count);
    return status;
}

void output_discard(output *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (files[i].stream) {
            fclose(files[i].stream);
        }
        if (files[i].pending) {
            unlink(files[i].pending->temporary);
            files[i].pending->in_use = false;
        }
        files[i] = (output){0};
    }
}

bool is_same_file(const char *path, const char *other_path) {
    struct stat one;
    struct stat other;
    return path && other_path && !stat(path, &one) && !stat(other_path, &other) &&
           S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}
