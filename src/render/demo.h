// The built-in scene: a sundial, a tower of wires and a comb whose teeth thin down to a hair.
#ifndef SCAPHE_RENDER_DEMO_H
#define SCAPHE_RENDER_DEMO_H

#include "render/render.h"

// Fills an empty scene, in metres, with Y up.
scaphe_status build_demo(loaded_scene *scene, scaphe_error *error);

extern const render_camera demo_camera;
extern const render_light demo_sun;

#endif
