#ifndef SCAPHE_APP_SUN_ROUNDING_H
#define SCAPHE_APP_SUN_ROUNDING_H

#include "scene/scene.h"

// The step to which the scene's coordinates were rounded when they were saved, or 0 if they seem
// exact. In a wall that follows no axis, a window lies only within that step of the wall's plane.
// This is bolder than the scene's own `rounded_to`: it takes millimetres, floats and a survey's
// centimetres for rounding too, which is safe for sensors that are known to lie on a face.
double model_rounding(const loaded_scene *scene);

#endif
