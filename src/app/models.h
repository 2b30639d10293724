// Loading the models that a command was given.
#ifndef SCAPHE_APP_MODELS_H
#define SCAPHE_APP_MODELS_H

#include "app/command.h"
#include "app/values.h"
#include "scene/scene.h"

// Prints the warnings.
scaphe_status load_models(path_list models, const scene_options *options, loaded_scene *scene,
                          scaphe_error *error);

// For a command's `check`. Either path may be NULL.
scaphe_status check_output_is_no_input(const char *output_path, path_list models,
                                       const char *other_input, scaphe_error *error);

// --rounded-to, for an optional_number.
extern const option_spec rounding_options[];

// Sets `points->rounded_to` to the step given, or else to what the points and the scenes show.
void settle_rounding(scaphe_receivers *points, optional_number given,
                     const loaded_scene *const *scenes, size_t scene_count);

#endif
