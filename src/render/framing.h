// Cameras, lights and mirrors that suit a scene, for when the user gives none.
#ifndef SCAPHE_RENDER_FRAMING_H
#define SCAPHE_RENDER_FRAMING_H

#include "render/render.h"

// Seen from above the front right corner, unless `camera->eye` and `camera->target` differ, which
// then give the direction. Moves both so that the scene and some of its shadow fill the picture.
// Uses the camera's angle, which must be above 0. `aspect` is width over height.
void frame_scene(const loaded_scene *scene, const scene_bounds *bounds, scaphe_up up, double aspect,
                 render_camera *camera);

// Over the camera's left shoulder, so that the shadow falls to the right, in view.
render_light default_sun(const render_camera *camera, scaphe_up up);

// From the mirror's front, so that it throws light back.
render_light mirror_sun(const render_mirror *mirror, scaphe_up up);

// For a camera under a roof, where a sun would show little: a point light in the air ahead of it.
// False if the camera is outdoors.
bool indoor_lamp(const loaded_scene *scene, const render_camera *camera, scaphe_up up,
                 render_light *lamp);

// A point light above the scene, from the same side.
render_light default_lamp(const scene_bounds *bounds, const render_camera *camera, scaphe_up up);

// Upright, to the left of the scene, and facing it.
render_mirror default_mirror(const scene_bounds *bounds, scaphe_up up);

// Where a point appears, in pixels from the picture's top left corner. False if it is behind.
bool project_point(const render_frame *frame, scaphe_up up, const double point[3], double pixel[2]);

#endif
