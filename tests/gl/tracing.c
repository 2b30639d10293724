#include "tracing.h"

soup cluttered_scene(void) {
    soup scene = {0};
    random_state random = {11};
    soup_add_ground(&scene, 8);
    soup_add_box(&scene, (vec3d){1, -0.5, 0}, (vec3d){2.1, 0.6, 1.3});
    soup_add_box(&scene, (vec3d){-2.2, -2.4, 1.1}, (vec3d){-0.4, -2, 1.2});
    soup_add_sphere(&scene, (vec3d){-1.2, 0.4, 1}, 0.9, 14, 0.1);
    soup_add_leaves(&scene, &random, (vec3d){0.4, 0, 2.4}, 1.2, 0.3, 400);
    return scene;
}

size_t pixel_count(const host *viewer) {
    return (size_t)viewer->view.width * viewer->view.height;
}

uint8_t *copy_of_mask(const host *viewer) {
    return memcpy(must_allocate(pixel_count(viewer), 1), viewer->mask, pixel_count(viewer));
}

void round_mask(host *viewer) {
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        viewer->mask[pixel] = viewer->mask[pixel] > 127 ? 255 : 0;
    }
}

void repose(const host *viewer) {
    glBindBuffer(GL_ARRAY_BUFFER, viewer->vertex_buffer);
    for (size_t i = 0; i < viewer->geometry->vertex_count; i++) {
        float position[3];
        vec3d_store_floats(position, viewer->geometry->vertices[i]);
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(i * sizeof position), sizeof position,
                        position);
    }
}

void replace_casters(host *viewer, const scaphe_gl_mesh *mesh, const scaphe_mesh *exact) {
    host_set_casters(viewer, mesh, 1);
    scaphe_scene_destroy(viewer->exact_scene);
    assert_ok(scaphe_scene_create(viewer->tracer, exact, 1, &viewer->exact_scene, &error));
}

// Each mode is another program, so a GPU may round a receiver that lies on an edge either way.
static void assert_same_mask(host *viewer, scaphe_gl_raster raster, const uint8_t *expected) {
    viewer->frame.raster = raster;
    host_draw_mask(viewer, SCAPHE_GL_FRUSTUM);
    size_t differing = 0;
    for (size_t pixel = 0; pixel < pixel_count(viewer); pixel++) {
        differing += viewer->mask[pixel] != expected[pixel];
    }
    if (differing > pixel_count(viewer) / 100000) {
        fail_test("raster mode %d differs from compute in %zu pixels", raster, differing);
    }
}

mask_errors trace_every_way(host *viewer) {
    viewer->frame.raster = SCAPHE_GL_RASTER_COMPUTE;
    mask_errors errors = host_check(viewer, SCAPHE_GL_FRUSTUM);
    uint8_t *expected = copy_of_mask(viewer);
    assert_same_mask(viewer, SCAPHE_GL_RASTER_SHADER, expected);
    if (epoxy_has_gl_extension("GL_NV_conservative_raster") ||
        epoxy_has_gl_extension("GL_INTEL_conservative_rasterization")) {
        assert_same_mask(viewer, SCAPHE_GL_RASTER_HARDWARE, expected);
    }
    memcpy(viewer->mask, expected, pixel_count(viewer));
    free(expected);
    viewer->frame.raster = SCAPHE_GL_RASTER_BEST;
    return errors;
}
