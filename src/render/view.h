// One camera's pixel grid, in the renderer's local coordinates.
#ifndef SCAPHE_RENDER_VIEW_H
#define SCAPHE_RENDER_VIEW_H

#include "core/vec3.h"
#include "render/render.h"

// A point is at a distance along `forward`, and to the side of that line. Its stored depth is
// reversed: near / distance in perspective, and otherwise 1 - distance / far.
typedef struct view {
    vec3d eye, right, up, forward;
    bool perspective;
    double pixel; // a pixel's side; in perspective, at a distance of 1
    double near, far;
    int width, height;
    double jitter[2]; // where each pixel is sampled, from its centre
} view;

static inline double radians(double degrees) {
    return degrees * FULL_TURN / 360;
}

// An eye must be the same point for the shaders as for the CPU.
static inline vec3d nearest_float_point(vec3d point) {
    volatile float rounded[3] = {(float)point.x, (float)point.y, (float)point.z};
    return (vec3d){rounded[0], rounded[1], rounded[2]};
}

// A normal comes from the difference between neighbouring pixels' positions. Light within that
// error of a surface's plane only grazes it.
static inline double view_normal_error(const view *seen) {
    double pixel_angle = seen->perspective ? seen->pixel : seen->pixel / seen->far;
    return fmin(0x1p-22 / pixel_angle, 0.01);
}

vec3d up_direction(scaphe_up up);
vec3d north_direction(scaphe_up up);

// Sets all but `near`, `far` and `jitter`. The eye and the target must differ.
view view_through(const render_camera *camera, scaphe_up up, int width, int height);

// How far to the side the ray through a point of the window lies; in perspective, at distance 1.
vec3d view_sideways(const view *seen, double x, double y);

// `index` is from 0 to 7.
static inline vec3d box_corner(vec3d low, vec3d high, int index) {
    return (vec3d){(index & 1 ? high : low).x, (index & 2 ? high : low).y,
                   (index & 4 ? high : low).z};
}

// The distance to a box's farthest corner.
double farthest_corner(vec3d from, vec3d low, vec3d high);

// False only if none of the box can be seen.
bool view_may_see(const view *seen, vec3d low, vec3d high);

// The matrix is by columns, and takes positions from which the eye has been subtracted.
void view_clip_from_offset(const view *seen, float matrix[16]);
scaphe_gl_camera view_gl_camera(const view *seen);

#endif
