#ifndef SCAPHE_RENDER_EXPOSURE_H
#define SCAPHE_RENDER_EXPOSURE_H

#include "scene/scene.h"

// What to multiply the light by, so that a scene of dark stone and one of white plaster both look
// well lit. It depends on no camera, so it never flickers.
double scene_exposure(const loaded_scene *scene);

#endif
