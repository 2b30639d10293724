// Traces two points under a roof. It is valid C and C++.
#include <scaphe/scaphe.h>
#include <scaphe/scaphe_sun.h>

#include <stdio.h>
#include <string.h>

// The library has a private function of this name; the two must not clash.
int memory_allocate(void);
int memory_allocate(void) {
    return 0;
}

int main(void) {
    static const double roof[] = {-1, 1, -1, 2, 1, -1, -1, 1, 2}, points[] = {0, 0, 0, 5, 0, 0};
    scaphe_mesh mesh;
    scaphe_light sun;
    scaphe_receivers receivers;
    scaphe_site site;
    memset(&mesh, 0, sizeof mesh);
    memset(&sun, 0, sizeof sun);
    memset(&receivers, 0, sizeof receivers);
    memset(&site, 0, sizeof site);
    scaphe_points vertices = {roof, 3, 0, SCAPHE_FLOAT64},
                  positions = {points, 2, 0, SCAPHE_FLOAT64};
    mesh.vertices = vertices;
    mesh.triangle_count = 1;
    receivers.positions = positions;
    scaphe_sky_direction(&site, 0, 90, sun.direction);

    scaphe_tracer *tracer = NULL;
    scaphe_scene *scene = NULL;
    scaphe_error error;
    uint8_t shadows[2];
    if (scaphe_tracer_create(NULL, &tracer, &error) ||
        scaphe_scene_create(tracer, &mesh, 1, &scene, &error) ||
        scaphe_trace(tracer, scene, &sun, &receivers, shadows, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    scaphe_scene_destroy(scene);
    scaphe_tracer_destroy(tracer);
    return shadows[0] == SCAPHE_BLOCKED && shadows[1] == SCAPHE_LIT ? memory_allocate() : 1;
}
