// A model as the CPU tracer and the GL module take it. Each form is made when it is first needed.
#ifndef SCAPHE_RENDER_CASTERS_H
#define SCAPHE_RENDER_CASTERS_H

#include "render/model.h"

#include <scaphe/scaphe_gl.h>

typedef struct casters {
    model shapes;
    scaphe_scene *traceable;
    bool prepared; // whether `traceable` was made for many traces
    scaphe_gl_scene *on_gpu;
} casters;

// `often` prepares the meshes that stand still, which pays only over several traces.
scaphe_status casters_for_tracer(casters *set, scaphe_tracer *tracer, bool often,
                                 scaphe_error *error);
scaphe_status casters_for_gl(casters *set, scaphe_gl *module, texture_cache *textures,
                             scaphe_error *error);

// Reads again the animated ones among `count` meshes, from the one at `first`.
scaphe_status casters_refresh(casters *set, scaphe_tracer *tracer, size_t first, size_t count,
                              scaphe_error *error);

// For the GL module alone: whether the last mesh, which must have placements, casts.
scaphe_status casters_show_last(casters *set, bool shown, scaphe_error *error);

void casters_forget(casters *set); // after a change to which meshes cast
void casters_free(casters *set);

#endif
