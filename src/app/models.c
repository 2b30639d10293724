#include "app/models.h"

#include "app/output.h"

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
