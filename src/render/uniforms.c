// Fills the uniform block of shaders/view.glsl.
#include "render/shaders/constants.h"
#include "render/state.h"

#include <string.h>

_Static_assert(SHADED_LIGHT_LIMIT == MAX_MASKS, "a mask for each light");

typedef struct vec4 {
    float x, y, z, w;
} vec4;

typedef struct shaded_light {
    vec4 offset, colour, cone, image;
} shaded_light;

typedef struct view_block {
    float clip_from_offset[16];
    float eye[3];
    int32_t light_count;
    vec4 ray_corner, ray_per_x, ray_per_y, forward, zenith, tint, sky_high, sky_low, floor_centre;
    vec4 mirror_plane, mirror_across, mirror_upward;
    shaded_light lights[SHADED_LIGHT_LIMIT];
} view_block;

static const vec3d warm_white = {1, 0.92, 0.78};
static const vec3d mirror_tint = {0.74, 0.83, 0.97};
static const vec3d sky_high = {0.33, 0.53, 0.86};
static const vec3d sky_low = {0.66, 0.71, 0.77};

#define LIGHT_STRENGTH 1.2
#define SPOT_FADE_START 0.85 // as a share of the cone's angle

static vec4 join(vec3d xyz, double w) {
    return (vec4){(float)xyz.x, (float)xyz.y, (float)xyz.z, (float)w};
}

// A lamp falls off as 2 / (1 + (distance / reach)^2): by the inverse square from afar, but with no
// glare close by.
static shaded_light shade_light(const frame_light *source, vec3d eye) {
    const render_light *given = &source->given;
    const scaphe_light *light = &given->light;
    vec3d colour = vec3d_load_floats(given->colour);
    colour = vec3d_scale(vec3d_length(colour) > 0 ? colour : warm_white, LIGHT_STRENGTH);
    if (source->bounced) {
        colour =
            (vec3d){colour.x * mirror_tint.x, colour.y * mirror_tint.y, colour.z * mirror_tint.z};
    }
    shaded_light shaded = {.cone.w = 1, .image.x = source->bounced};
    if (light->kind == SCAPHE_SUN) {
        shaded.offset = join(vec3d_load(light->direction), 0);
        shaded.colour = join(colour, 0);
        shaded.image.y = (float)tan(radians(given->radius));
        return shaded;
    }
    shaded.offset = join(vec3d_sub(vec3d_load(light->position), eye), 1);
    shaded.colour = join(vec3d_scale(colour, 2), 1 / (source->reach * source->reach));
    shaded.image.y = (float)given->radius;
    if (light->kind == SCAPHE_SPOT) {
        double inner = given->inner_cone_angle;
        double rim = cos(radians(light->cone_angle));
        double full = cos(radians(inner > 0 ? inner : SPOT_FADE_START * light->cone_angle));
        double sharpness = 1 / fmax(full - rim, 1e-6);
        shaded.cone = join(vec3d_scale(vec3d_load(light->direction), -sharpness), -rim * sharpness);
    }
    return shaded;
}

// The plane whose value rises by 1 along `edge`, stays the same along `other`, and is 0 at
// `centre`.
static vec4 mirror_coordinate(const mirror_plane *mirror, vec3d edge, vec3d other, vec3d centre) {
    vec3d gradient = vec3d_cross(other, mirror->normal);
    gradient = vec3d_scale(gradient, 1 / vec3d_dot(gradient, edge));
    return join(gradient, -vec3d_dot(gradient, centre));
}

static void describe_mirror(const mirror_plane *mirror, vec3d eye, view_block *block) {
    vec3d diagonal = vec3d_add(mirror->across, mirror->upward);
    vec3d centre = vec3d_along(vec3d_sub(mirror->corner, eye), diagonal, 0.5);
    block->mirror_plane = join(mirror->normal, height_over_mirror(mirror, eye));
    block->mirror_across = mirror_coordinate(mirror, mirror->across, mirror->upward, centre);
    block->mirror_upward = mirror_coordinate(mirror, mirror->upward, mirror->across, centre);
}

void send_uniforms(const frame_job *job) {
    const renderer *painter = job->painter;
    const view *seen = &job->seen;
    const float *background = job->frame->background;
    view_block block = {
        .light_count = (int32_t)job->light_count,
        .ray_corner = join(vec3d_along(view_sideways(seen, 0, 0), seen->forward, seen->perspective),
                           seen->perspective ? seen->near : seen->far),
        .ray_per_x = join(vec3d_scale(seen->right, seen->pixel), seen->pixel),
        .ray_per_y = join(vec3d_scale(seen->up, seen->pixel), 0),
        .forward = join(seen->forward, 0),
        .zenith = join(up_direction(painter->desc.up), 0),
        .tint = join(job->in_mirror ? mirror_tint : (vec3d){1, 1, 1}, painter->exposure),
        .sky_high = join(background ? vec3d_load_floats(background) : sky_high, 0),
        .sky_low = join(background ? vec3d_load_floats(background) : sky_low, 0),
        .floor_centre = join(vec3d_sub(painter->floor_centre, seen->eye),
                             painter->floor_radius > 0 ? 1 / painter->floor_radius : 0),
    };
    vec3d_store_floats(block.eye, seen->eye);
    view_clip_from_offset(seen, block.clip_from_offset);
    if (job->in_mirror || job->frame->has_mirror) {
        describe_mirror(&job->mirror, seen->eye, &block);
    }
    for (size_t i = 0; i < job->light_count; i++) {
        block.lights[i] = shade_light(&job->lights[i], seen->eye);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, painter->uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}
