#include "scene/assimp.h"

#include <assimp/cimport.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    __typeof__(aiImportFileFromMemory) *import;
    __typeof__(aiReleaseImport) *release;
    void *(*exception_state)(void);
} library;

static void load_library(void) {
    void *handle = dlopen(ASSIMP_NAME, RTLD_LAZY);
    handle = handle ? handle : dlopen(ASSIMP_FOLDER "/" ASSIMP_NAME, RTLD_LAZY);
    if (handle) {
        library.import = dlsym(handle, "aiImportFileFromMemory");
        library.release = dlsym(handle, "aiReleaseImport");
        library.exception_state = dlsym(handle, "__cxa_get_globals");
    }
}

scaphe_status assimp_start(const input *file) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!library.import || !library.release) {
        input_report(file, SCAPHE_UNSUPPORTED, NULL,
                     "this format needs Assimp, but " ASSIMP_NAME " cannot be loaded");
        return SCAPHE_UNSUPPORTED;
    }
    return SCAPHE_OK;
}

const struct aiScene *assimp_import(span contents, const char *format) {
    // A thread's C++ exception state is allocated on first use, and failing that ends the process.
    // So that use must not be the report that memory has run out.
    if (library.exception_state) {
        library.exception_state();
    }
    size_t size = span_length(contents);
    return size <= UINT_MAX ? library.import(contents.begin, (unsigned)size, 0, format) : NULL;
}

void assimp_release(const struct aiScene *imported) {
    if (imported) {
        library.release(imported);
    }
}

static void confine_child(size_t memory) {
    enum { LEAST_SECONDS = 20, BYTES_PER_SECOND = 20 << 20 };
    signal(SIGALRM, SIG_DFL);
    alarm(LEAST_SECONDS + (unsigned)(memory / BYTES_PER_SECOND));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    close(STDERR_FILENO);
    char pages[32] = "";
    if (read(open("/proc/self/statm", O_RDONLY), pages, sizeof pages - 1) > 0) {
        rlim_t most = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + memory;
        setrlimit(RLIMIT_AS, &(struct rlimit){most, most});
    }
}

bool assimp_survives(span contents, const char *format, size_t memory) {
    pid_t child = fork();
    if (child == 0) {
        confine_child(memory);
        _exit(assimp_import(contents, format) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int ending = -1;
    while (child > 0 && waitpid(child, &ending, 0) < 0 && errno == EINTR) {
    }
    return ending == 0;
}
