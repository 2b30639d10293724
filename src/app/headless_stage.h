// A stage with a renderer and no window, and what `render` and `compare` report about it.
#ifndef SCAPHE_APP_HEADLESS_STAGE_H
#define SCAPHE_APP_HEADLESS_STAGE_H

#include "app/output.h"
#include "app/stage.h"
#include "render/context.h"

#include <jansson.h>

typedef struct headless_stage {
    stage set;
    headless_context *context;
    double load_ms, upload_ms; // the first includes starting OpenGL, which goes on meanwhile
} headless_stage;

scaphe_status headless_stage_open(headless_stage *opened, const stage_settings *settings,
                                  path_list models, scaphe_error *error);
void headless_stage_close(headless_stage *opened); // on every path

// Like output_open, but refuses to write over a model.
scaphe_status open_result(output *file, const char *path, path_list models, scaphe_error *error);

// Adds the picture's size, the scene's and the machine's particulars to `report`, writes it, and
// releases it. A NULL report means that memory ran out.
scaphe_status write_report(output *file, const headless_stage *opened, json_t *report,
                           scaphe_error *error);

#endif
