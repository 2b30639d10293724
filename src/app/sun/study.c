#include "app/sun/study.h"

#include "app/models.h"
#include "app/png_file.h"
#include "app/sun/buried.h"
#include "app/sun/fractions.h"
#include "app/sun/heat_map.h"
#include "app/sun/rounding.h"
#include "app/sun/summary.h"
#include "render/context.h"
#include "scene/array.h"
#include "scene/points.h"

#include <stdlib.h>

enum {
    // For a grid that was not given, so that a table stays easy to open and a picture to draw.
    CELLS_IN_A_TABLE = 100000,
    MOST_CELLS_IN_A_PICTURE = 4000000,

    // Of memory at the peak, for each sensor.
    TRACING_BYTES = 120,
    PICTURE_BYTES = 700,
};

typedef struct study {
    const sun_settings *settings;
    output files[OUTPUT_KIND_COUNT];
    headless_context *gl;

    sun_list suns;
    loaded_scene model, context;
    surroundings world;

    point_file points;
    face_list faces;
    size_t turned_count;
    sensor_grid grid;
    double most_sensors;
    study_results results;
    heat_map map;
} study;

scaphe_status resolve_period(const sun_settings *settings, sun_list *suns, scaphe_error *error) {
    if (!settings->from.text || !settings->to.text) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "give a period with --from and --to");
    }
    zoned_time from, to;
    if (resolve_time_at(&settings->place, &settings->from, &from, error) ||
        resolve_time_at(&settings->place, &settings->to, &to, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    *suns = (sun_list){
        .site = place_site(&settings->place, settings->up),
        .period = {from.time, to.time, settings->step > 0 ? settings->step : SCAPHE_DEFAULT_STEP},
        .zone = from.zone,
    };
    return scaphe_period_steps(&suns->period, &suns->count, error);
}

static bool wants_totals(const sun_settings *settings) {
    for (int kind = 0; kind < OUTPUT_FRACTIONS; kind++) {
        if (settings->outputs[kind]) {
            return true;
        }
    }
    return false;
}

static bool wants_faces(const sun_settings *settings) {
    return !settings->points || settings->outputs[OUTPUT_FRACTIONS];
}

// All that can fail quickly comes before the models are read.
static scaphe_status begin(study *work, scaphe_error *error) {
    const sun_settings *settings = work->settings;
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (output_open(&work->files[kind], settings->outputs[kind], error)) {
            return error->status;
        }
    }
    work->world.site = work->suns.site = place_site(&settings->place, settings->up);
    if (scaphe_tracer_create(NULL, &work->world.tracer, error) ||
        (settings->directions
             ? load_directions(settings->directions, work->world.tracer, &work->suns, error)
             : resolve_period(settings, &work->suns, error)) ||
        (settings->points &&
         points_load(settings->points, work->world.tracer, &work->points, error))) {
        return error->status;
    }
    if (settings->points && settings->cosine && !work->points.receivers.normals.data) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%.300s has no normals, which --cosine needs: give rows of x y z nx ny nz",
                       settings->points);
    }
    return settings->outputs[OUTPUT_PNG] ? headless_context_create(&work->gl, error) : SCAPHE_OK;
}

static scaphe_status load(study *work, path_list paths, bool named, loaded_scene *scene,
                          scaphe_error *error) {
    scene_options options = {work->world.tracer, .shadows_only = true, .split_objects = named};
    if (paths.count > 0 && load_models(paths, &options, scene, error)) {
        return error->status;
    }
    work->world.rounding = fmax(work->world.rounding, model_rounding(scene));
    return SCAPHE_OK;
}

static scaphe_status plan_sensors(study *work, scaphe_error *error) {
    const sun_settings *settings = work->settings;
    if (faces_list(&work->model, work->world.rounding, &work->faces, error) ||
        (settings->outputs[OUTPUT_FRACTIONS] &&
         check_sensor_count(fraction_sample_count(&work->faces, settings->spacing), TRACING_BYTES,
                            error))) {
        return error->status;
    }
    if (settings->points || !wants_totals(settings)) {
        return SCAPHE_OK;
    }
    bool drawn = settings->outputs[OUTPUT_PNG] != NULL;
    picture_size size = heat_map_size(&settings->camera);
    // Two cells for three pixels, most of which are background, make a cell a pixel or two wide.
    double cells = fmin(2.0 * size.width * size.height / 3, MOST_CELLS_IN_A_PICTURE);
    double spacing = grid_spacing_for(&work->faces, fmax(CELLS_IN_A_TABLE, drawn ? cells : 0));
    work->grid = (sensor_grid){&work->faces, settings->spacing > 0 ? settings->spacing : spacing,
                               settings->up};
    work->most_sensors = grid_size_bound(&work->grid);
    return check_sensor_count(work->most_sensors, drawn ? PICTURE_BYTES : TRACING_BYTES, error);
}

static scaphe_status prepare_casters(study *work, scaphe_error *error) {
    scaphe_mesh *meshes = calloc(work->model.mesh_count + work->context.mesh_count, sizeof *meshes);
    if (!meshes) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the model");
    }
    size_t count = scene_casters(&work->model, NULL, meshes);
    count += scene_casters(&work->context, NULL, meshes + count);
    for (size_t i = 0; i < count; i++) {
        meshes[i].moving = false; // an animated model stays in its first pose
    }
    scaphe_status status =
        scaphe_scene_create(work->world.tracer, meshes, count, &work->world.casters, error);
    free(meshes);
    return status;
}

static void fit_scale(study_results *results, double top) {
    for (size_t i = 0; i < results->receivers.positions.count; i++) {
        double value = results->values[i];
        results->low = value < results->low ? value : results->low;
        results->high = value > results->high ? value : results->high;
    }
    results->high = top > 0 ? top : results->high > results->low ? results->high : 1;
}

static scaphe_receivers point_receivers(const study *work) {
    scaphe_receivers points = work->points.receivers;
    optional_number given = work->settings->rounded_to;
    if (points.normals.data) { // then they stand for faces, as the grid's sensors do
        points.rounded_to = fmax(points.rounded_to, face_rounding(&work->world));
    }
    settle_rounding(&points, given, (const loaded_scene *[]){&work->model, &work->context}, 2);
    return points;
}

static scaphe_status find_totals(study *work, scaphe_error *error) {
    const sun_settings *settings = work->settings;
    study_results *results = &work->results;
    if (settings->points) {
        results->receivers = point_receivers(work);
    } else if (grid_lay_sensors(&work->grid, (size_t)work->most_sensors, error)) {
        return error->status;
    } else {
        results->grid = &work->grid;
        results->receivers = sensor_receivers(&work->grid.sensors, &work->world);
    }
    if (settings->outputs[OUTPUT_PNG]) {
        work->map = (heat_map){&work->world, &work->model, &work->context, results};
        caption_legend(&work->suns, settings->cosine, &work->map.key);
        if (aim_heat_map(&work->map, &settings->camera, error)) {
            return error->status;
        }
    }
    results->column = settings->directions ? "total" : settings->cosine ? "cosine_hours" : "hours";
    results->values = allocate(results->receivers.positions.count, sizeof *results->values);
    if (!results->values) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the results");
    }
    if (total_sun(&work->world, &work->suns, settings->cosine, &results->receivers, results->values,
                  error)) {
        return error->status;
    }
    fit_scale(results, settings->scale_top);
    return SCAPHE_OK;
}

static void write_tables(study *work) {
    const study_results *results = &work->results;
    output *files = work->files;
    if (files[OUTPUT_CSV].stream) {
        write_results_csv(files[OUTPUT_CSV].stream, results);
    }
    if (files[OUTPUT_NPY].stream) {
        npy_write(files[OUTPUT_NPY].stream, NPY_FLOAT64, results->values,
                  results->receivers.positions.count);
    }
    if (files[OUTPUT_PLY].stream) {
        write_results_ply(files[OUTPUT_PLY].stream, results);
    }
}

static scaphe_status write_picture(study *work, scaphe_error *error) {
    study_results shown = work->results;
    shown.values = allocate_copy(shown.values, shown.receivers.positions.count, sizeof(double));
    if (!shown.values) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the picture");
    }
    heat_map map = work->map;
    map.results = &shown;
    picture image = {0};
    bool failed = (shown.grid &&
                   show_buried_cells(&work->world, &work->suns, work->settings->cosine, shown.grid,
                                     vec3d_load(map.frame.camera.eye), shown.values, error)) ||
                  draw_heat_map(&map, &image, error) ||
                  write_png(&work->files[OUTPUT_PNG], &image, error);
    free(image.pixels);
    free(shown.values);
    return failed ? error->status : SCAPHE_OK;
}

static scaphe_status write_results(study *work, scaphe_error *error) {
    write_tables(work);
    FILE *fractions = work->files[OUTPUT_FRACTIONS].stream;
    if ((work->files[OUTPUT_PNG].stream && write_picture(work, error)) ||
        (fractions && write_fractions(fractions, &work->world, &work->suns, &work->faces,
                                      work->settings->spacing, error))) {
        return error->status;
    }
    return output_commit(work->files, OUTPUT_KIND_COUNT, error);
}

static scaphe_status carry_out(study *work, path_list models, scaphe_error *error) {
    const sun_settings *settings = work->settings;
    path_list context = {settings->context.paths, settings->context.count};
    bool faces = wants_faces(settings);
    if (begin(work, error) || load(work, models, faces, &work->model, error) ||
        load(work, context, false, &work->context, error) || (faces && plan_sensors(work, error)) ||
        prepare_casters(work, error) ||
        (faces &&
         choose_sides(&work->world, settings->side, &work->faces, &work->turned_count, error)) ||
        (wants_totals(settings) && find_totals(work, error)) || write_results(work, error)) {
        return error->status;
    }
    summarise_suns(&work->suns);
    if (faces) {
        summarise_faces(&work->faces, work->turned_count);
    }
    if (wants_totals(settings)) {
        summarise_results(&work->results);
    }
    return SCAPHE_OK;
}

scaphe_status run_sun_study(const sun_settings *settings, path_list models, scaphe_error *error) {
    study work = {settings};
    scaphe_status status = carry_out(&work, models, error);
    output_discard(work.files, OUTPUT_KIND_COUNT);
    free(work.results.values);
    grid_free(&work.grid);
    faces_free(&work.faces);
    points_free(&work.points);
    scaphe_scene_destroy(work.world.casters);
    scene_free(&work.context);
    scene_free(&work.model);
    free(work.suns.directions);
    headless_context_destroy(work.gl);
    scaphe_tracer_destroy(work.world.tracer);
    return status;
}
