// Bad input is refused with its cause, and leaves every object usable.
#include "support/counting_allocator.h"
#include "trace/fixture.h"

#include <stdio.h>

typedef struct setting {
    const tracer_set *tracers;
    scaphe_tracer *tracer;
    fixture *given;
    scaphe_scene *scene;
    uint8_t *shadows, *expected;
} setting;

static const double bad_numbers[] = {NAN, INFINITY, -INFINITY, -2 * SCAPHE_MAX_COORDINATE};

#define assert_refused(call, message_part) assert_fails(call, SCAPHE_BAD_ARGUMENT, message_part)

static int set_up(void **state) {
    setting *self = must_allocate(1, sizeof *self);
    *self = (setting){*state, ((tracer_set *)*state)->items[1], fixture_create(40, 5003)};
    self->scene = fixture_scene(self->given, self->tracer);
    self->shadows = must_allocate(self->given->count, 1);
    self->expected = fixture_answers(self->given, &self->given->sun);
    *state = self;
    return 0;
}

static int tear_down(void **state) {
    setting *self = *state;
    uint8_t *shadows =
        trace_with_all(self->tracers, self->scene, &self->given->sun, &self->given->receivers);
    int changed = memcmp(shadows, self->expected, self->given->count);
    scaphe_scene_destroy(self->scene);
    fixture_free(self->given);
    free(shadows);
    free(self->shadows);
    free(self->expected);
    free(self);
    return changed;
}

static void refuse_tracer(scaphe_tracer_desc desc, scaphe_status status, const char *cause) {
    scaphe_tracer *tracer = NULL;
    assert_fails(scaphe_tracer_create(&desc, &tracer, &error), status, cause);
    assert_null(tracer);
    assert_int_equal(scaphe_tracer_create(&desc, &tracer, NULL), status);
}

static void bad_tracers(void **state) {
    (void)state;
    refuse_tracer((scaphe_tracer_desc){-1}, SCAPHE_BAD_ARGUMENT, "thread");
    refuse_tracer((scaphe_tracer_desc){1025}, SCAPHE_BAD_ARGUMENT, "thread");
    allocation_counts counts = {0};
    scaphe_allocator half = {.allocate = counting_allocator(&counts).allocate, .user = &counts};
    refuse_tracer((scaphe_tracer_desc){.allocator = half}, SCAPHE_BAD_ARGUMENT, "allocat");
    scaphe_isa foreign = scaphe_isa_available(SCAPHE_ISA_NEON) ? SCAPHE_ISA_AVX2 : SCAPHE_ISA_NEON;
    refuse_tracer((scaphe_tracer_desc){.isa = foreign}, SCAPHE_UNSUPPORTED,
                  scaphe_isa_name(foreign));
    refuse_tracer((scaphe_tracer_desc){.isa = SCAPHE_ISA_COUNT}, SCAPHE_BAD_ARGUMENT,
                  "instruction set");
    assert_false(scaphe_isa_available(SCAPHE_ISA_COUNT));
    assert_true(scaphe_isa_available(SCAPHE_ISA_SCALAR));
    assert_int_equal(scaphe_tracer_create(NULL, NULL, NULL), SCAPHE_BAD_ARGUMENT);
    scaphe_tracer_destroy(NULL);
    scaphe_scene_destroy(NULL);
}

static void refuse_mesh(const setting *self, scaphe_mesh mesh, const char *cause) {
    for (size_t i = 0; i < 2 * self->tracers->count; i++) {
        mesh.moving = i % 2;
        scaphe_mesh meshes[] = {self->given->meshes[0], mesh};
        scaphe_scene *scene = NULL;
        assert_refused(scaphe_scene_create(self->tracers->items[i / 2], meshes, 2, &scene, &error),
                       cause);
        assert_refused(scaphe_scene_create(self->tracer, meshes, 2, &scene, &error), "mesh 1");
        assert_null(scene);
    }
}

static void bad_meshes(void **state) {
    const setting *self = *state;
    soup shape = {0};
    soup_add_terrain(&shape, 1, 1, 20);
    scaphe_mesh good = soup_mesh(&shape), mesh = good;
    mesh.vertices.data = NULL;
    refuse_mesh(self, mesh, "vert");
    mesh = good;
    mesh.vertices.stride = 8;
    refuse_mesh(self, mesh, "stride");
    mesh = good;
    mesh.vertices.type = (scaphe_number)7;
    refuse_mesh(self, mesh, "type");
    mesh = good;
    mesh.indices = NULL; // then there are too few vertices
    refuse_mesh(self, mesh, "vert");

    uint32_t index = shape.indices[3 * 777 + 2];
    shape.indices[3 * 777 + 2] = (uint32_t)shape.vertex_count;
    refuse_mesh(self, good, "triangle 777");
    shape.indices[3 * 777 + 2] = index;
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        shape.vertices[440].z = bad_numbers[i];
        refuse_mesh(self, good, "vertex 440");
    }
    soup_free(&shape);
}

static void bad_placements_and_cutouts(void **state) {
    const setting *self = *state;
    scaphe_mesh mesh = self->given->meshes[PLACED_MESH];
    for (size_t i = 0; i < 2 * COUNT_OF(bad_numbers); i++) {
        scaphe_placement placements[] = {mesh.placements[0], mesh.placements[1]};
        placements[1].m[2][2 + i % 2] = bad_numbers[i / 2];
        scaphe_mesh placed = mesh;
        placed.placements = placements;
        placed.placement_count = 2;
        refuse_mesh(self, placed, "placement 1");
        assert_refused(scaphe_scene_set_placements(self->tracer, self->scene, PLACED_MESH,
                                                   placements, 2, &error),
                       "placement 1");
    }
    const scaphe_mesh *holed = &self->given->meshes[CUTOUT_MESH];
    float *uvs = must_allocate(holed->vertices.count, sizeof(float[2]));
    uvs[2 * holed->vertices.count - 1] = NAN;
    scaphe_mesh meshes[] = {*holed, *holed, *holed, *holed, *holed, *holed};
    meshes[0].cutout.width = 0;
    meshes[1].cutout.uvs.count--;
    meshes[2].cutout.uvs.data = NULL;
    meshes[3].cutout.cutoff = NAN;
    meshes[4].cutout.wrap_v = (scaphe_wrap)3;
    meshes[5].cutout.uvs = (scaphe_points){uvs, holed->vertices.count};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        refuse_mesh(self, meshes[i], "mesh 1");
    }
    free(uvs);
}

// The counts promise far more than the arrays hold, so reading before refusing would crash.
static void counts_over_the_limits(void **state) {
    const setting *self = *state;
    scaphe_mesh mesh = self->given->meshes[PLACED_MESH];
    mesh.placement_count = (size_t)1 << 40;
    refuse_mesh(self, mesh, "limit");
    assert_refused(scaphe_scene_set_placements(self->tracer, self->scene, PLACED_MESH,
                                               mesh.placements, mesh.placement_count, &error),
                   "limit");
    mesh = self->given->meshes[PREPARED_MESH];
    mesh.triangle_count = (size_t)1 << 40;
    refuse_mesh(self, mesh, "limit");
    mesh = self->given->meshes[PREPARED_MESH];
    mesh.vertices.count = (size_t)1 << 40;
    refuse_mesh(self, mesh, "limit");
    mesh.vertices.count = SIZE_MAX;
    refuse_mesh(self, mesh, "mesh 1");
}

static void bad_changes(void **state) {
    const setting *self = *state;
    const fixture *given = self->given;
    scaphe_points vertices = given->meshes[MOVING_MESH].vertices;
    assert_refused(
        scaphe_scene_set_vertices(self->tracer, self->scene, FIXTURE_MESHES, &vertices, &error),
        "mesh 4");
    assert_refused(scaphe_scene_set_vertices(self->tracer, self->scene, PREPARED_MESH,
                                             &given->meshes[PREPARED_MESH].vertices, &error),
                   "moving");
    assert_refused(scaphe_scene_set_placements(self->tracer, self->scene, MOVING_MESH,
                                               given->placements, 1, &error),
                   "placements");
    assert_refused(
        scaphe_scene_set_placements(self->tracer, self->scene, PLACED_MESH, NULL, 1, &error),
        "placements");
    vertices.count--;
    assert_refused(
        scaphe_scene_set_vertices(self->tracer, self->scene, MOVING_MESH, &vertices, &error),
        "vertices");
    vertices.count++;
    vec3d *collapsed = must_allocate(vertices.count, sizeof *collapsed);
    vertices.data = collapsed;
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        collapsed[100].y = bad_numbers[i];
        assert_refused(
            scaphe_scene_set_vertices(self->tracer, self->scene, MOVING_MESH, &vertices, &error),
            "vertex 100");
    }
    free(collapsed);
}

static void refuse_trace(const setting *self, scaphe_light light, scaphe_receivers receivers,
                         const char *cause) {
    for (size_t i = 0; i < self->tracers->count; i++) {
        scaphe_tracer *tracer = self->tracers->items[i];
        assert_refused(scaphe_trace(tracer, self->scene, &light, &receivers, self->shadows, &error),
                       cause);
        scaphe_light lights[] = {self->given->lamp, light};
        scaphe_batch batch = {lights, 2, .lit_bits = self->shadows};
        assert_refused(scaphe_trace_batch(tracer, self->scene, &batch, &receivers, &error), cause);
    }
}

static void bad_lights(void **state) {
    const setting *self = *state;
    scaphe_receivers good = self->given->receivers;
    refuse_trace(self, (scaphe_light){SCAPHE_SUN}, good, "direction");
    refuse_trace(self, (scaphe_light){SCAPHE_SUN, {1, NAN, 0}}, good, "direction");
    refuse_trace(self, (scaphe_light){SCAPHE_SUN, {1, INFINITY, 0}}, good, "direction");
    refuse_trace(self, (scaphe_light){SCAPHE_SPOT}, good, "direction");
    refuse_trace(self, (scaphe_light){(scaphe_light_kind)3, {1}}, good, "kind");
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        refuse_trace(self, point_light_at((vec3d){0, 0, bad_numbers[i]}), good, "position");
        refuse_trace(self, (scaphe_light){SCAPHE_SPOT, {1}, {0}, bad_numbers[i]}, good, "cone");
    }
}

static void bad_receivers(void **state) {
    const setting *self = *state;
    const fixture *given = self->given;
    scaphe_receivers faulty[] = {given->receivers, given->receivers, given->receivers,
                                 given->receivers, given->receivers};
    faulty[0].positions.data = NULL;
    faulty[1].positions.stride = 16;
    faulty[2].normals.count--;
    faulty[3].rounded_to = -1;
    faulty[4].rounded_to = NAN;
    static const char *const causes[] = {"position", "stride", "normal", "rounded", "rounded"};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        refuse_trace(self, given->sun, faulty[i], causes[i]);
    }
    // In the first vector, a later one, and the part-filled last.
    static const size_t places[] = {0, 2500, 5002};
    for (size_t i = 0; i < COUNT_OF(places) * COUNT_OF(bad_numbers); i++) {
        size_t index = places[i % COUNT_OF(places)];
        char cause[32];
        snprintf(cause, sizeof cause, " %zu", index);
        for (size_t normal = 0; normal < 1u + !isfinite(bad_numbers[i / COUNT_OF(places)]);
             normal++) {
            vec3d *point = &given->points[normal * given->count + index], before = *point;
            point->y = bad_numbers[i / COUNT_OF(places)];
            refuse_trace(self, i % 2 ? given->sun : given->lamp, given->receivers, cause);
            *point = before;
        }
    }
}

static void bad_batches_and_missing_arguments(void **state) {
    const setting *self = *state;
    const fixture *given = self->given;
    const scaphe_receivers *good = &given->receivers, no_normals = {good->positions};
    double *sums = must_allocate(given->count, sizeof *sums), weight = NAN;
    assert_refused(scaphe_trace_batch(self->tracer, self->scene, &(scaphe_batch){&given->sun, 1},
                                      good, &error),
                   "sums");
    assert_refused(scaphe_trace_batch(self->tracer, self->scene,
                                      &(scaphe_batch){NULL, 1, .sums = sums}, good, &error),
                   "light");
    assert_refused(scaphe_trace_batch(self->tracer, self->scene,
                                      &(scaphe_batch){&given->sun, 1, &weight, .sums = sums}, good,
                                      &error),
                   "weight");
    assert_refused(scaphe_trace_batch(self->tracer, self->scene,
                                      &(scaphe_batch){&given->sun, 1, NULL, true, sums},
                                      &no_normals, &error),
                   "normals");
    free(sums);
    scaphe_scene *scene = NULL;
    assert_refused(scaphe_scene_create(NULL, given->meshes, 1, &scene, &error), "tracer");
    assert_refused(scaphe_scene_create(self->tracer, NULL, 1, &scene, &error), "meshes");
    assert_refused(scaphe_scene_create(self->tracer, given->meshes, 1, NULL, &error), "scene");
    assert_refused(
        scaphe_scene_set_vertices(self->tracer, NULL, MOVING_MESH, &good->positions, &error),
        "scene");
    assert_refused(scaphe_scene_set_vertices(self->tracer, self->scene, MOVING_MESH, NULL, &error),
                   "vertices");
    for (int missing = 0; missing < 5; missing++) {
        assert_int_equal(scaphe_trace(missing == 0 ? NULL : self->tracer,
                                      missing == 1 ? NULL : self->scene,
                                      missing == 2 ? NULL : &given->sun, missing == 3 ? NULL : good,
                                      missing == 4 ? NULL : self->shadows, NULL),
                         SCAPHE_BAD_ARGUMENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_tracers),
        cmocka_unit_test_setup_teardown(bad_meshes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_placements_and_cutouts, set_up, tear_down),
        cmocka_unit_test_setup_teardown(counts_over_the_limits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_changes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_lights, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_receivers, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_batches_and_missing_arguments, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
