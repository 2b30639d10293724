// Which points along a path does the sun reach, past a canopy? Needs only libscaphe.
#include <scaphe/scaphe.h>

#include <stdio.h>

enum { POINT_COUNT = 12 };

static scaphe_status print_path(scaphe_tracer *tracer, const scaphe_scene *scene, double eastwards,
                                scaphe_error *error) {
    float points[POINT_COUNT][3] = {0};
    for (int i = 0; i < POINT_COUNT; i++) {
        points[i][0] = (float)i - 5.5F;
    }
    scaphe_light sun = {SCAPHE_SUN, .direction = {eastwards, 0, 3}};
    scaphe_receivers receivers = {.positions = {points, POINT_COUNT}};
    uint8_t shadows[POINT_COUNT];
    if (scaphe_trace(tracer, scene, &sun, &receivers, shadows, error)) {
        return error->status;
    }
    for (int i = 0; i < POINT_COUNT; i++) {
        putchar(shadows[i] == SCAPHE_LIT ? '.' : '#');
    }
    putchar('\n');
    return SCAPHE_OK;
}

int main(void) {
    static const float corners[4][3] = {{-2, -1, 3}, {2, -1, 3}, {2, 1, 3}, {-2, 1, 3}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    scaphe_mesh canopy = {.vertices = {corners, 4}, .indices = indices, .triangle_count = 2};

    scaphe_tracer *tracer = NULL;
    scaphe_scene *scene = NULL;
    scaphe_error error = {0};
    if (scaphe_tracer_create(NULL, &tracer, &error) ||
        scaphe_scene_create(tracer, &canopy, 1, &scene, &error) ||
        print_path(tracer, scene, -1, &error) || print_path(tracer, scene, 1, &error)) {
        fprintf(stderr, "%s\n", error.message);
    }
    scaphe_scene_destroy(scene);
    scaphe_tracer_destroy(tracer);
    return error.status != SCAPHE_OK;
}
