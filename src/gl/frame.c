// From the host's description of a frame to the block that shaders read.
#include "core/vec3.h"
#include "gl/matrix.h"
#include "gl/method.h"

#include <math.h>

#define RADIANS_PER_DEGREE (FULL_TURN / 360)

static GLint level_parameter(scaphe_gl *gl, GLenum name) {
    GLint value = 0;
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return value;
}

// Binds one of the host's textures to a unit. All must have the size of the first.
static bool take_texture(gl_call *call, int unit, GLuint name, const char *role,
                         gl_texture *texture) {
    scaphe_gl *gl = call->gl;
    bool exists = gl->IsTexture(name);
    if (exists) {
        gl_bind_texture(gl, unit, GL_TEXTURE_2D, name);
    }
    if (!exists || gl->GetError() != GL_NO_ERROR || level_parameter(gl, GL_TEXTURE_WIDTH) == 0) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                       "the %s texture (%u) is not a GL_TEXTURE_2D with an image", role, name);
    }
    *texture = (gl_texture){name, level_parameter(gl, GL_TEXTURE_INTERNAL_FORMAT),
                            level_parameter(gl, GL_TEXTURE_WIDTH),
                            level_parameter(gl, GL_TEXTURE_HEIGHT), 1};
    if (call->width == 0) {
        call->width = texture->width;
        call->height = texture->height;
    }
    return (texture->width == call->width && texture->height == call->height) ||
           gl_fail(gl, SCAPHE_BAD_ARGUMENT, "the %s texture is %dx%d, but depth is %dx%d", role,
                   texture->width, texture->height, call->width, call->height);
}

static bool take_depth(gl_call *call) {
    scaphe_gl *gl = call->gl;
    gl_texture texture;
    if (!take_texture(call, DEPTH_UNIT, call->frame.depth_texture, "depth", &texture)) {
        return false;
    }
    int bits = level_parameter(gl, GL_TEXTURE_DEPTH_SIZE);
    if (bits == 0 && texture.format != GL_R32F && texture.format != GL_RGBA32F) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                       "the depth texture's format must be a depth format, GL_R32F or GL_RGBA32F");
    }
    // Floats keep their fine steps near 0 only if depth is reversed and never shifted by a half.
    // Otherwise the transform, the division and the viewport each round at about 2^-24.
    const scaphe_gl_camera *camera = &call->frame.camera;
    bool floats = bits == 0 || level_parameter(gl, GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT;
    bool fine = floats && camera->reversed && camera->zero_to_one && gl->has.clip_control;
    call->block.depth_step = fine ? 0 : 0x1p-22f + (floats ? 0 : ldexpf(1, -bits));
    call->block.reversed = camera->reversed;
    call->block.size[0] = call->width;
    call->block.size[1] = call->height;
    if (!(call->frame.normal_error >= 0 && call->frame.normal_error < 1)) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "the normals' error must be from 0 to under 1");
    }
    call->block.normal_error = call->frame.normal_error;
    call->block.has_normals = call->frame.normal_texture != 0;
    gl_bind_texture(gl, NORMAL_UNIT, GL_TEXTURE_2D, 0);
    return !call->block.has_normals ||
           take_texture(call, NORMAL_UNIT, call->frame.normal_texture, "normal", &texture);
}

// The host's projection, changed so that z / w is nearness.
static matrix nearness_projection(const scaphe_gl_camera *camera) {
    matrix projection = gl_matrix_from_floats(camera->clip_from_view);
    for (int j = 0; j < 4; j++) {
        double z = projection.m[2][j], w = projection.m[3][j];
        z = camera->zero_to_one ? z : (z + w) / 2;
        projection.m[2][j] = camera->reversed ? z : w - z;
    }
    return projection;
}

// The eye is the one point with x = y = w = 0 in clip space. It is a direction if the view is
// orthographic.
static void find_eye(const matrix *local_from_clip, float eye[4]) {
    const double(*m)[4] = local_from_clip->m;
    double scale = m[3][2] != 0 ? m[3][2] : hypot(hypot(m[0][2], m[1][2]), m[2][2]);
    for (int i = 0; i < 4; i++) {
        eye[i] = (float)(m[i][2] / scale);
    }
}

static bool take_camera(gl_call *call) {
    frame_block *block = &call->block;
    matrix view = gl_matrix_from_floats(call->frame.camera.view_from_world), world_from_view;
    matrix projection = nearness_projection(&call->frame.camera), view_from_clip;
    if (!gl_matrix_invert(&view, &world_from_view) ||
        !gl_matrix_invert(&projection, &view_from_clip)) {
        return gl_fail(call->gl, SCAPHE_BAD_ARGUMENT,
                       "one of the camera's matrices is singular or not finite");
    }
    matrix world_from_local = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0, 1}}};
    matrix local_from_view = world_from_view;
    for (int i = 0; i < 3; i++) {
        world_from_local.m[i][3] = block->origin[i] = (float)world_from_view.m[i][3];
        local_from_view.m[i][3] -= block->origin[i];
    }
    matrix view_from_local = gl_matrix_product(&view, &world_from_local);
    matrix clip_from_local = gl_matrix_product(&projection, &view_from_local);
    matrix local_from_clip = gl_matrix_product(&local_from_view, &view_from_clip);
    matrix clip_from_window = {
        {{2.0 / call->width, 0, 0, -1}, {0, 2.0 / call->height, 0, -1}, {0, 0, 1}, {0, 0, 0, 1}}};
    matrix local_from_window = gl_matrix_product(&local_from_clip, &clip_from_window);
    gl_matrix_to_floats(&clip_from_local, block->clip_from_local);
    gl_matrix_to_floats(&local_from_window, block->local_from_window);
    find_eye(&local_from_clip, block->eye);

    // The host's transform and clipper round each corner in proportion to its coordinates and the
    // eye's, and a surface is no better placed than the corners of its triangle.
    caster_box box = gl_caster_box(call->scene);
    float eye_reach = 0, caster_reach = 0;
    for (int i = 0; i < 3; i++) {
        eye_reach = fmaxf(eye_reach, fabsf(block->origin[i]));
        caster_reach = fmaxf(caster_reach, fmaxf(-box.low[i], box.high[i]));
    }
    block->rounding = 0x1p-22f * (eye_reach + caster_reach);
    block->reach = block->rounding > 0 ? eye_reach + caster_reach : 1;
    return true;
}

static bool take_direction(const double direction[3], float unit[3]) {
    double length = hypot(hypot(direction[0], direction[1]), direction[2]);
    for (int i = 0; i < 3; i++) {
        unit[i] = length > 0 ? (float)(direction[i] / length) : 0;
    }
    return length > 0 && isfinite(length);
}

static bool take_light(gl_call *call) {
    scaphe_gl *gl = call->gl;
    scaphe_light *light = &call->frame.light;
    frame_block *block = &call->block;
    bool sun = light->kind == SCAPHE_SUN, spot = light->kind == SCAPHE_SPOT;
    if ((unsigned)light->kind > SCAPHE_SPOT) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "the light's kind is unknown");
    }
    if ((sun || spot) && !take_direction(light->direction, sun ? block->light : block->spot_axis)) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "the light's direction is zero or not finite");
    }
    for (int i = 0; !sun && i < 3; i++) {
        if (!(fabs(light->position[i]) <= SCAPHE_MAX_COORDINATE)) {
            return gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                           "the light's position is not finite, or too far");
        }
        block->light[i] = (float)(light->position[i] - block->origin[i]);
    }
    block->light[3] = sun ? 0 : 1;

    light->cone_angle = light->cone_angle == 0 ? 30 : light->cone_angle;
    if (spot && !(light->cone_angle > 0 && light->cone_angle <= 180)) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                       "a spot's cone angle must be from 0 to 180 degrees");
    }
    bool has_rim = spot && light->cone_angle < 180;
    block->spot_cosine = has_rim ? (float)cos(light->cone_angle * RADIANS_PER_DEGREE) : -2;

    double radius = call->frame.light_radius;
    if (!(radius >= 0 && radius < (sun ? 90 : SCAPHE_MAX_COORDINATE))) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                       "the light's radius must be 0 or more, and a sun's under 90 degrees");
    }
    block->light_radius = (float)(sun ? tan(radius * RADIANS_PER_DEGREE) : radius);
    return true;
}

bool gl_begin_frame(gl_call *call, GLuint target_name, const char *role, gl_texture *target) {
    scaphe_gl *gl = call->gl;
    scaphe_gl_frame *frame = &call->frame;
    if (call->scene->gl != gl) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "the scene belongs to another scaphe_gl");
    }
    if ((unsigned)frame->method >= SCAPHE_GL_METHOD_COUNT ||
        (unsigned)frame->raster > SCAPHE_GL_RASTER_COMPUTE) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "the method or the raster mode is unknown");
    }
    if (frame->method == SCAPHE_GL_BEST) {
        scaphe_gl_method soft =
            gl_find_method(SCAPHE_GL_HYBRID) ? SCAPHE_GL_HYBRID : SCAPHE_GL_PCSS;
        frame->method = frame->light_radius > 0 ? soft : SCAPHE_GL_FRUSTUM;
    }
    if (!take_depth(call) || !take_texture(call, SETUP_UNIT, target_name, role, target) ||
        !take_camera(call) || !take_light(call)) {
        return false;
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, FRAME_BLOCK, gl->frame_block);
    gl->BufferData(GL_UNIFORM_BUFFER, sizeof call->block, &call->block, GL_STREAM_DRAW);
    return gl_refresh_casters(call->scene) && gl_check(gl);
}
