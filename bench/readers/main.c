// Times loading each model with Scaphe and with Assimp alone, in alternate runs.
#include "render/clock.h"
#include "scene/scene.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RUNS = 7 };

// Both sides read every attribute and material, and cut faces into triangles. Scaphe also joins
// equal corners and decodes textures, which Assimp is spared. Freeing is not timed.
static double time_scaphe(const char *path, scaphe_tracer *tracer, size_t *triangle_count) {
    loaded_scene scene;
    scaphe_error error;
    double start = clock_milliseconds();
    if (scene_load(&path, 1, &(scene_options){tracer}, &scene, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return NAN;
    }
    double elapsed = clock_milliseconds() - start;
    *triangle_count = scene_triangle_count(&scene);
    scene_free(&scene);
    return elapsed;
}

static double time_assimp(const char *path) {
    double start = clock_milliseconds();
    const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
    double elapsed = clock_milliseconds() - start;
    aiReleaseImport(scene);
    return scene ? elapsed : NAN;
}

int main(int argument_count, char **arguments) {
    scaphe_tracer *tracer;
    if (argument_count < 2 || arguments[1][0] == '-' || scaphe_tracer_create(NULL, &tracer, NULL)) {
        fputs("Usage: scaphe-bench-readers MODEL...\n", stderr);
        return 2;
    }
    printf("Best of %d runs, in ms, on one thread and on %d\n%-22s %10s %9s %9s %7s %9s %7s\n",
           RUNS, scaphe_tracer_thread_count(tracer), "model", "triangles", "Assimp", "one", "ratio",
           "all", "ratio");
    int status = 0;
    for (int i = 1; i < argument_count; i++) {
        const char *path = arguments[i], *slash = strrchr(path, '/');
        double assimp = NAN, alone = NAN, together = NAN;
        size_t triangle_count = 0;
        for (int run = 0; run < RUNS && (!run || triangle_count); run++) {
            assimp = fmin(assimp, time_assimp(path));
            alone = fmin(alone, time_scaphe(path, NULL, &triangle_count));
            together = fmin(together, time_scaphe(path, tracer, &triangle_count));
        }
        printf("%-22s %10zu %9.2f %9.2f %6.1fx %9.2f %6.1fx\n", slash ? slash + 1 : path,
               triangle_count, assimp, alone, assimp / alone, together, assimp / together);
        status |= !triangle_count;
    }
    scaphe_tracer_destroy(tracer);
    return status;
}
