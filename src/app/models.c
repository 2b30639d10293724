#include "app/models.h"

#include "app/output.h"
#include "scene/scatter.h"

#include <math.h>

scaphe_status load_models(path_list models, const scene_options *options, loaded_scene *scene,
                          scaphe_error *error) {
    scaphe_status status = scene_load(models.paths, models.count, options, scene, error);
    for (size_t i = 0; i < scene->warning_count; i++) {
        tell_user("warning: %s", scene->warnings[i]);
    }
    return status;
}

scaphe_status check_output_is_no_input(const char *output_path, path_list models,
                                       const char *other_input, scaphe_error *error) {
    for (size_t i = 0; output_path && i <= models.count; i++) {
        const char *input = i < models.count ? models.paths[i] : other_input;
        if (input && is_same_file(output_path, input)) {
            return failure(error, SCAPHE_BAD_ARGUMENT, "the output would replace the input %s",
                           input);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status parse_rounding(const char *text, void *field, scaphe_error *error) {
    scaphe_status status = parse_optional_number(text, field, error);
    if (!status && ((const optional_number *)field)->value < 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a step cannot be negative");
    }
    return status;
}

const option_spec rounding_options[] = {
    {"rounded-to", "STEP",
     "The step that the points' coordinates were rounded to, such as 0.01. A point that close to a "
     "surface lies on it. By default the points tell.",
     parse_rounding},
    {0},
};

void settle_rounding(scaphe_receivers *points, optional_number given,
                     const loaded_scene *const *scenes, size_t scene_count) {
    if (given.given) {
        points->rounded_to = given.value;
        return;
    }
    scatter found = measure_scatter(points, scenes, scene_count);
    if (found.sure) {
        points->rounded_to = found.step;
    } else if (found.step > 0 && found.step < 0.05) { // shorter numbers were typed
        tell_user(
            "warning: some points miss a surface by less than their last digit, and are taken "
            "as exact; --rounded-to %g would put them on it",
            found.step);
    }
    double of_models = 0;
    for (size_t i = 0; i < scene_count; i++) {
        of_models = fmax(of_models, scenes[i]->rounded_to);
    }
    points->rounded_to += of_models;
}
