#include "render/view.h"

vec3d up_direction(scaphe_up up) {
    return up == SCAPHE_UP_Z ? (vec3d){0, 0, 1} : (vec3d){0, 1, 0};
}

vec3d north_direction(scaphe_up up) {
    return vec3d_cross(up_direction(up), (vec3d){1, 0, 0});
}

view view_through(const render_camera *camera, scaphe_up up, int width, int height) {
    view seen = {.eye = vec3d_load(camera->eye), .width = width, .height = height};
    seen.forward = vec3d_unit(vec3d_sub(vec3d_load(camera->target), seen.eye));

    // Looking straight down or up, the picture has north at its top.
    const vec3d tops[] = {vec3d_load(camera->up), up_direction(up), north_direction(up)};
    for (size_t i = 0; i < 3 && vec3d_length(seen.right) == 0; i++) {
        seen.right = vec3d_unit(vec3d_cross(seen.forward, tops[i]));
    }
    seen.up = vec3d_cross(seen.right, seen.forward);
    seen.perspective = camera->fov > 0;
    seen.pixel = (seen.perspective ? 2 * tan(radians(camera->fov / 2)) : camera->height);
    seen.pixel /= height;
    return seen;
}

vec3d view_sideways(const view *seen, double x, double y) {
    vec3d across = vec3d_scale(seen->right, x + seen->jitter[0] - seen->width / 2.0);
    return vec3d_scale(vec3d_along(across, seen->up, y + seen->jitter[1] - seen->height / 2.0),
                       seen->pixel);
}

double farthest_corner(vec3d from, vec3d low, vec3d high) {
    return vec3d_length((vec3d){fmax(from.x - low.x, high.x - from.x),
                                fmax(from.y - low.y, high.y - from.y),
                                fmax(from.z - low.z, high.z - from.z)});
}

bool view_may_see(const view *seen, vec3d low, vec3d high) {
    vec3d centre = vec3d_sub(vec3d_scale(vec3d_add(low, high), 0.5), seen->eye);
    vec3d half = vec3d_scale(vec3d_sub(high, low), 0.5);
    for (int side = 0; side < 4; side++) {
        double reach = seen->pixel * ((side < 2 ? seen->width : seen->height) / 2.0 + 2);
        vec3d inward = vec3d_scale(side < 2 ? seen->right : seen->up, side % 2 ? 1 : -1);
        inward = vec3d_along(inward, seen->forward, seen->perspective ? reach : 0);
        double deepest = vec3d_dot(inward, centre) + fabs(inward.x) * half.x +
                         fabs(inward.y) * half.y + fabs(inward.z) * half.z;
        if (deepest + (seen->perspective ? 0 : reach) < 0) {
            return false;
        }
    }
    return true;
}

// By rows. The view looks along its -z, as is GL's custom.
static void projection_rows(const view *seen, double rows[4][4]) {
    const int sizes[2] = {seen->width, seen->height};
    for (int i = 0; i < 2; i++) {
        double shift = 2 * seen->jitter[i] / sizes[i];
        rows[i][i] = 2 / (seen->pixel * sizes[i]);
        rows[i][seen->perspective ? 2 : 3] = seen->perspective ? shift : -shift;
    }
    if (seen->perspective) {
        rows[2][3] = seen->near;
        rows[3][2] = -1;
    } else {
        rows[2][2] = 1 / seen->far;
        rows[2][3] = 1;
        rows[3][3] = 1;
    }
}

void view_clip_from_offset(const view *seen, float matrix[16]) {
    double rows[4][4] = {0};
    projection_rows(seen, rows);
    for (int i = 0; i < 4; i++) {
        vec3d row = vec3d_along(vec3d_scale(seen->right, rows[i][0]), seen->up, rows[i][1]);
        row = vec3d_along(row, seen->forward, -rows[i][2]);
        matrix[i] = (float)row.x;
        matrix[4 + i] = (float)row.y;
        matrix[8 + i] = (float)row.z;
        matrix[12 + i] = (float)rows[i][3];
    }
}

scaphe_gl_camera view_gl_camera(const view *seen) {
    scaphe_gl_camera camera = {.view_from_world[15] = 1, .zero_to_one = true, .reversed = true};
    const vec3d axes[3] = {seen->right, seen->up, vec3d_scale(seen->forward, -1)};
    for (int i = 0; i < 3; i++) {
        camera.view_from_world[i] = (float)axes[i].x;
        camera.view_from_world[4 + i] = (float)axes[i].y;
        camera.view_from_world[8 + i] = (float)axes[i].z;
        camera.view_from_world[12 + i] = (float)-vec3d_dot(axes[i], seen->eye);
    }
    double rows[4][4] = {0};
    projection_rows(seen, rows);
    for (int i = 0; i < 16; i++) {
        camera.clip_from_view[i] = (float)rows[i % 4][i / 4];
    }
    return camera;
}
