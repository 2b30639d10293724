// The geometry of a flat mirror.
#ifndef SCAPHE_RENDER_MIRROR_H
#define SCAPHE_RENDER_MIRROR_H

#include "render/model.h"
#include "render/view.h"

typedef struct mirror_plane {
    vec3d corner, across, upward;
    vec3d normal; // of unit length, towards the front
} mirror_plane;

mirror_plane mirror_about(const render_mirror *mirror, vec3d origin);

// Positive in front.
double height_over_mirror(const mirror_plane *mirror, vec3d point);
bool mirror_faces_light(const mirror_plane *mirror, const scaphe_light *light);

view reflect_view(const mirror_plane *mirror, const view *seen);
scaphe_light reflect_light(const mirror_plane *mirror, const scaphe_light *light);

// Fills an empty scene with what blocks the light that a mirror throws back: the parts of the first
// `count` meshes that lie in front of it, and their reflection. The mirror is in world coordinates.
scaphe_status unfold_casters(const mirror_plane *mirror, const drawn_mesh *meshes, size_t count,
                             loaded_scene *unfolded, scaphe_error *error);

#endif
