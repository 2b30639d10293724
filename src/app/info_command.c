// scaphe info: facts about a scene, or about this machine.
#include "app/models.h"
#include "render/context.h"
#include "scene/edges.h"
#include "scene/printable.h"

#define LABEL "%-21s"

static void describe_machine(const scaphe_tracer *tracer) {
    printf(LABEL "%s\n", "version:", SCAPHE_VERSION);
    printf(LABEL "%s\n", "instruction set:", scaphe_isa_name(scaphe_tracer_isa(tracer)));
    printf(LABEL "%d\n", "threads:", scaphe_tracer_thread_count(tracer));
    headless_context *context = NULL;
    scaphe_error error = {0};
    if (headless_context_create(&context, &error)) {
        printf(LABEL "none (%s)\n", "OpenGL driver:", error.message);
        return;
    }
    char driver[256];
    describe_gl_driver(driver, sizeof driver);
    printf(LABEL "%s\n", "OpenGL driver:", driver);
    headless_context_destroy(context);
}

static void print_count(const char *label, size_t count) {
    printf(LABEL "%zu\n", label, count);
}

// Eight digits suit floats; map coordinates need more to show their millimetres.
static void print_point(const char *label, const double point[3]) {
    printf(LABEL, label);
    for (int axis = 0; axis < 3; axis++) {
        printf(point[axis] > -1e5 && point[axis] < 1e5 ? "%.8g%c" : "%.12g%c", point[axis] + 0.0,
               axis < 2 ? ',' : '\n');
    }
}

static void print_named(const char *label, size_t number, char *name, const char *kind) {
    make_printable(name);
    printf(LABEL "%zu '%s', %s\n", label, number, name, kind);
}

static void describe_contents(const loaded_scene *scene) {
    size_t cut_out = 0, glass = 0, stored = 0;
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        size_t placed = mesh->triangle_count * (mesh->placements ? mesh->placement_count : 1);
        cut_out += mesh->material.cutout_texture ? placed : 0;
        glass += mesh->material.glass ? placed : 0;
        stored += mesh->triangle_count;
    }
    const struct {
        const char *label;
        size_t count;
    } counts[] = {{"stored triangles:", stored < scene_triangle_count(scene) ? stored : 0},
                  {"cut-out triangles:", cut_out},
                  {"glass triangles:", glass}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i].count) {
            print_count(counts[i].label, counts[i].count);
        }
    }
    for (size_t i = 0; i < scene->camera_count; i++) {
        const scene_camera *camera = &scene->cameras[i];
        print_named("camera:", i, camera->name, camera->fov ? "perspective" : "orthographic");
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        static const char *const kinds[] = {"sun", "point", "spot"};
        print_named("light:", i, scene->lights[i].name, kinds[scene->lights[i].light.kind]);
    }
    if (scene->duration > 0) {
        printf(LABEL "%g s\n", "animation:", scene->duration);
    }
}

static scaphe_status describe_scene(scaphe_tracer *tracer, path_list models, scaphe_error *error) {
    loaded_scene scene;
    edge_census census;
    scaphe_status status =
        load_models(models, &(scene_options){tracer, .shadows_only = true}, &scene, error);
    status = status ? status : count_edges(tracer, &scene, &census, error);
    if (!status) {
        print_count("triangles:", scene_triangle_count(&scene));
        print_count("vertices:", census.vertices);
        print_count("meshes:", scene.mesh_count);
        print_point("bounds from:", scene.bounds.low);
        print_point("bounds to:", scene.bounds.high);
        print_count("edges:", census.edges);
        print_count("open edges:", census.open_edges);
        print_count("non-manifold edges:", census.non_manifold_edges);
        print_count("collapsed triangles:", census.collapsed_triangles);
        describe_contents(&scene);
    }
    scene_free(&scene);
    return status;
}

static scaphe_status run_info(void *settings, path_list models, scaphe_error *error) {
    (void)settings;
    scaphe_tracer *tracer = NULL;
    scaphe_status status = scaphe_tracer_create(NULL, &tracer, error);
    if (!status && models.count) {
        status = describe_scene(tracer, models, error);
    } else if (!status) {
        describe_machine(tracer);
    }
    scaphe_tracer_destroy(tracer);
    return status;
}

const command info_command = {
    .name = "info",
    .summary = "Describes a scene, or this machine",
    .arguments = "[MODEL...]",
    .details = "With models: counts, bounds, cameras, lights and animation. Corners in one place "
               "count as one vertex. An open edge has one triangle, and a non-manifold edge more "
               "than two; shadows are right with either. With no model: the instruction set, "
               "threads and OpenGL driver in use.",
    .examples = "  scaphe info house.obj\n"
                "  scaphe info\n",
    .run = run_info,
};
