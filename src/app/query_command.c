// scaphe query: whether light reaches each point of a file.
#include "app/models.h"
#include "app/output.h"
#include "app/stage.h"
#include "scene/array.h"
#include "scene/points.h"

#include <stdlib.h>
#include <string.h>

typedef struct query_settings {
    const char *points_path, *output_path;
    optional_number rounded_to;
    stage_settings stage; // its lights and what the scene holds
} query_settings;

typedef struct query {
    output result;
    scaphe_tracer *tracer;
    scaphe_scene *casters;
    point_file points;
    uint8_t *shadows;
} query;

static scaphe_status check_query(const void *given, path_list models, scaphe_error *error) {
    const query_settings *settings = given;
    const char *lack = !models.count            ? "a model"
                       : !settings->points_path ? "--points FILE"
                       : !settings->output_path ? "-o OUT.csv or -o OUT.npy"
                       : !settings->stage.lights.count && !moment_given(&settings->stage.moment)
                           ? "a light, such as --sun X,Y,Z"
                           : NULL;
    if (lack) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "query needs %s", lack);
    }
    const char *path = settings->output_path;
    if (!has_ending(path, ".csv") && !has_ending(path, ".npy") && !has_ending(path, ".txt") &&
        strncmp(path, "/dev/", strlen("/dev/")) != 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the output's name must end in .csv or .npy");
    }
    if (settings->stage.lights.count && moment_given(&settings->stage.moment)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "give either lights or a place and a time");
    }
    scaphe_status status = check_moment(&settings->stage.moment, error);
    return status ? status : check_output_is_no_input(path, models, settings->points_path, error);
}

static scaphe_status load_casters(query *job, const query_settings *settings, path_list models,
                                  scaphe_error *error) {
    loaded_scene scene;
    scene_options options = {job->tracer, .shadows_only = true,
                             .animation = settings->stage.animation};
    scaphe_status status = load_models(models, &options, &scene, error);
    if (!status && settings->stage.animation_time) {
        status = scene_pose(&scene, settings->stage.animation_time, error);
    }
    if (!status) {
        settle_rounding(&job->points.receivers, settings->rounded_to,
                        (const loaded_scene *[]){&scene}, 1);
        scene_caster_options choice = {settings->stage.all_opaque, .all_moving = true};
        status = scene_create_traceable(job->tracer, &scene, &choice, &job->casters, error);
    }
    scene_free(&scene);
    return status;
}

// Of several lights, a point gets the answer that comes nearest to being lit.
static scaphe_status trace_lights(query *job, const light_list *lights, scaphe_error *error) {
    const scaphe_receivers *receivers = &job->points.receivers;
    size_t count = receivers->positions.count;
    if (!(job->shadows = allocate(count, lights->count > 1 ? 2 : 1))) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    scaphe_status status = SCAPHE_OK;
    for (size_t light = 0; !status && light < lights->count; light++) {
        uint8_t *best = job->shadows, *latest = best + (light ? count : 0);
        status = scaphe_trace(job->tracer, job->casters, &lights->lights[light], receivers, latest,
                              error);
        for (size_t i = 0; !status && light && i < count; i++) {
            best[i] = latest[i] < best[i] ? latest[i] : best[i];
        }
    }
    return status;
}

static void write_rows(FILE *stream, const uint8_t *shadows, size_t count, bool with_reasons) {
    enum { ROW_ROOM = 16, BLOCK_ROWS = 4096 };
    static const char all_rows[2][SCAPHE_OUTSIDE_CONE + 1][ROW_ROOM] = {
        {"1\n", "0\n", "0\n", "0\n"},
        {"1,lit\n", "0,blocked\n", "0,facing away\n", "0,outside cone\n"}};
    const char(*rows)[ROW_ROOM] = all_rows[with_reasons];
    const size_t lengths[] = {strlen(rows[0]), strlen(rows[1]), strlen(rows[2]), strlen(rows[3])};
    char block[BLOCK_ROWS * ROW_ROOM];
    for (size_t i = 0; i < count;) {
        char *end = block;
        for (; i < count && end + ROW_ROOM <= block + sizeof block; i++) {
            memcpy(end, rows[shadows[i]], ROW_ROOM);
            end += lengths[shadows[i]];
        }
        fwrite(block, 1, (size_t)(end - block), stream);
    }
}

static void write_answers(const query *job) {
    uint8_t *shadows = job->shadows;
    size_t count = job->points.receivers.positions.count;
    if (!has_ending(job->result.path, ".npy")) {
        write_rows(job->result.stream, shadows, count, job->points.receivers.normals.data);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        shadows[i] = shadows[i] == SCAPHE_LIT;
    }
    npy_write(job->result.stream, NPY_UINT8, shadows, count);
}

static scaphe_status answer(query *job, query_settings *settings, path_list models,
                            scaphe_error *error) {
    if (moment_given(&settings->stage.moment)) {
        settings->stage.lights.count = 1;
        if (moment_sun(&settings->stage.moment, settings->stage.up,
                       settings->stage.lights.lights[0].direction, error)) {
            return error->status;
        }
    }
    if (output_open(&job->result, settings->output_path, error) ||
        scaphe_tracer_create(NULL, &job->tracer, error) ||
        points_load(settings->points_path, job->tracer, &job->points, error) ||
        load_casters(job, settings, models, error) ||
        trace_lights(job, &settings->stage.lights, error)) {
        return error->status;
    }
    write_answers(job);
    return output_commit(&job->result, 1, error);
}

static scaphe_status run_query(void *settings, path_list models, scaphe_error *error) {
    query job = {0};
    scaphe_status status = answer(&job, settings, models, error);
    output_discard(&job.result, 1);
    free(job.shadows);
    points_free(&job.points);
    scaphe_scene_destroy(job.casters);
    scaphe_tracer_destroy(job.tracer);
    return status;
}

static const option_spec file_options[] = {
    {"points", "FILE",
     "A text table or .npy array with a row for each point: x y z, or x y z nx ny nz.", parse_text,
     offsetof(query_settings, points_path)},
    {"output", "FILE", "The answers, as .csv or .npy.", parse_text,
     offsetof(query_settings, output_path), 'o'},
    {0},
};

const command query_command = {
    .name = "query",
    .summary = "Says whether light reaches each of a list of points",
    .arguments = "MODEL... --points FILE --sun X,Y,Z -o OUT.csv|OUT.npy",
    .details = "Writes one value per point, in order: 1 if it is lit and 0 if not. If the points "
               "have normals, a CSV's second column says lit, blocked, facing away or outside "
               "cone. Points may lie on surfaces, and need no offset. With several lights, a "
               "point is lit if any of them reaches it.",
    .examples = "  scaphe query house.obj --points sensors.csv --sun=-0.3,1,0.2 -o lit.csv\n"
                "  scaphe query room.glb --points grid.npy --point-light 0,2.4,0 -o lit.npy\n",
    .groups = {{"Files", file_options},
               {NULL, rounding_options, offsetof(query_settings, rounded_to)},
               {"Lights (these may repeat)", light_options, offsetof(query_settings, stage.lights)},
               MOMENT_GROUPS(offsetof(query_settings, stage.moment)),
               {NULL, up_options, offsetof(query_settings, stage.up)},
               {"Scene", content_options, offsetof(query_settings, stage)}},
    .settings_size = sizeof(query_settings),
    .check = check_query,
    .run = run_query,
};
