#include "trace/fixture.h"

static void build_meshes(fixture *self, random_state *random, int detail) {
    soup_add_terrain(&self->shapes[PREPARED_MESH], 8, 1, detail / 2);
    soup_add_sphere(&self->shapes[MOVING_MESH], (vec3d){1, 0, 3}, 1.5, detail / 4 + 2, 0.2);
    soup_add_box(&self->shapes[PLACED_MESH], (vec3d){-0.2, -0.2, 0}, (vec3d){0.2, 0.2, 2});
    soup_add_leaves(&self->shapes[CUTOUT_MESH], random, (vec3d){-3, 2, 4}, 2, 1.5, (size_t)detail);
    for (int i = 0; i < FIXTURE_MESHES; i++) {
        self->meshes[i] = soup_mesh(&self->shapes[i]);
    }
    self->meshes[MOVING_MESH].moving = true;
    for (int i = 0; i < FIXTURE_PLACEMENTS; i++) {
        vec3d at = random_in_cube(random, 7);
        self->placements[i] = (scaphe_placement){{{1, 0, 0, at.x}, {0, 1, 0, at.y}, {0, 0, 1, 0}}};
    }
    self->meshes[PLACED_MESH].placements = self->placements;
    self->meshes[PLACED_MESH].placement_count = FIXTURE_PLACEMENTS / 2;
    static const uint8_t chequers[4] = {0, 255, 255, 0};
    scaphe_points x_and_y = self->meshes[CUTOUT_MESH].vertices;
    x_and_y.stride = sizeof(vec3d);
    self->meshes[CUTOUT_MESH].cutout = (scaphe_cutout){chequers, 2, 2, .uvs = x_and_y};
}

fixture *fixture_create(int detail, size_t receiver_count) {
    fixture *self = must_allocate(1, sizeof *self);
    random_state random = {7};
    build_meshes(self, &random, detail);
    self->sun = sun_towards((vec3d){0.6, 0.3, 0.5});
    self->lamp = point_light_at((vec3d){-1, -1, 2.5});
    self->count = receiver_count;
    self->points = must_allocate(2 * receiver_count, sizeof *self->points);
    vec3d *normals = self->points + receiver_count;
    soup_sample(&self->shapes[PREPARED_MESH], &random, receiver_count, self->points, normals);
    self->receivers = (scaphe_receivers){vec3d_points(self->points, receiver_count),
                                         vec3d_points(normals, receiver_count)};
    return self;
}

void fixture_free(fixture *self) {
    for (int i = 0; i < FIXTURE_MESHES; i++) {
        soup_free(&self->shapes[i]);
    }
    free(self->points);
    free(self);
}

scaphe_scene *fixture_scene(const fixture *self, scaphe_tracer *tracer) {
    scaphe_scene *scene = NULL;
    assert_ok(scaphe_scene_create(tracer, self->meshes, FIXTURE_MESHES, &scene, &error));
    return scene;
}

uint8_t *fixture_answers(const fixture *self, const scaphe_light *light) {
    tracer_set alone = {.count = 1};
    assert_ok(scaphe_tracer_create(&(scaphe_tracer_desc){.thread_count = 1}, alone.items, &error));
    scaphe_scene *scene = fixture_scene(self, alone.items[0]);
    uint8_t *shadows = trace_with_all(&alone, scene, light, &self->receivers);
    scaphe_scene_destroy(scene);
    scaphe_tracer_destroy(alone.items[0]);
    return shadows;
}
