// What lasts from frame to frame: the scene's meshes, with the floor and the mirror.
#include "render/context.h"
#include "render/exposure.h"
#include "render/solids.h"
#include "render/state.h"
#include "scene/bounds.h"

#include <epoxy/egl.h>
#include <string.h>

enum { LEAST_OUTLINE_TRIANGLES = 100, LEAST_SOLID_TRIANGLES = 5000 };

#define FLOOR_RADIUS 7.0 // in radii of the scene

// As a share of the scene's radius: more than rounding, so that a model's own ground hides the
// floor.
#define FLOOR_DROP 4e-6

static const vec3d floor_colour = {0.54, 0.56, 0.59};
static const vec3d mirror_back_colour = {0.2, 0.22, 0.26};

static uint32_t quad_indices[] = {0, 1, 2, 0, 2, 3};
static double unit_square[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};

static scene_mesh quad_mesh(double corners[12], vec3d colour) {
    return (scene_mesh){
        .name = "",
        .material = {.base_colour = {(float)colour.x, (float)colour.y, (float)colour.z},
                     .roughness = 1},
        .vertex_count = 4,
        .positions = corners,
        .triangle_count = 2,
        .indices = quad_indices};
}

static scaphe_status add_floor(renderer *painter, const scene_bounds *bounds, scaphe_error *error) {
    vec3d up = up_direction(painter->desc.up);
    vec3d half = bounds_half_size(bounds);
    double radius = vec3d_length(half);
    vec3d centre =
        vec3d_along(bounds_middle(bounds), up, -vec3d_dot(half, up) - FLOOR_DROP * radius);
    double reach = FLOOR_RADIUS * radius;
    for (int i = 0; i < 4; i++) {
        vec3d corner = vec3d_along(centre, (vec3d){1, 0, 0}, i == 1 || i == 2 ? reach : -reach);
        vec3d_store(painter->floor_corners + 3 * i,
                    vec3d_along(corner, north_direction(painter->desc.up), i < 2 ? -reach : reach));
    }
    painter->floor_centre = vec3d_sub(centre, painter->direct.shapes.origin);
    painter->floor_radius = reach;
    scene_mesh floor = quad_mesh(painter->floor_corners, floor_colour);
    return model_add(&painter->direct.shapes, &floor, error);
}

// A unit square, which a placement puts where each frame wants it.
static scaphe_status add_mirror(renderer *painter, scaphe_error *error) {
    scene_mesh mirror = quad_mesh(unit_square, mirror_back_colour);
    mirror.placements = &painter->mirror_placement;
    mirror.animated = true;
    return model_add(&painter->direct.shapes, &mirror, error);
}

// Cartoon outlines are made with a black shell round the model, inside out and drawn from one side.
// Drawn from both, it would hide the whole model and keep all light off it.
static bool is_outline(const loaded_scene *scene, const scene_mesh *mesh) {
    const scene_material *material = &mesh->material;
    if (!material->one_sided || material->glass || material->colour_texture ||
        scene->mesh_count < 2 || mesh->triangle_count < LEAST_OUTLINE_TRIANGLES ||
        vec3d_length(vec3d_load_floats(material->base_colour)) > 0.05) {
        return false;
    }
    double volume = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        volume += triangle_volume(mesh, t);
    }
    return volume < 0;
}

static scaphe_status add_meshes(renderer *painter, scaphe_error *error) {
    const loaded_scene *scene = painter->desc.scene;
    model *shapes = &painter->direct.shapes;
    vec3d origin = local_origin(vec3d_load(scene->bounds.low), vec3d_load(scene->bounds.high));
    scaphe_status status = model_create(shapes, scene->mesh_count + 2, origin, error);
    for (size_t i = 0; i < scene->mesh_count && !status; i++) {
        scene_mesh mesh = scene->meshes[i];
        if (painter->desc.all_opaque) {
            mesh.material.glass = false;
            mesh.material.cutout_texture = NULL;
        }
        status = model_add(shapes, &mesh, error);
        shapes->meshes[i].outline = !painter->desc.all_opaque && is_outline(scene, &mesh);
    }
    if (!status && painter->desc.floor_under) {
        status = add_floor(painter, painter->desc.floor_under, error);
    }
    return status ? status : add_mirror(painter, error);
}

scaphe_status renderer_create(const renderer_desc *desc, renderer **painter, scaphe_error *error) {
    *painter = NULL;
    if (epoxy_gl_version() < 45 && !epoxy_has_gl_extension("GL_ARB_clip_control")) {
        return failure(error, SCAPHE_UNSUPPORTED,
                       "the OpenGL driver lacks GL_ARB_clip_control; update it, or set "
                       "LIBGL_ALWAYS_SOFTWARE=1 to draw with Mesa on the CPU");
    }
    renderer *made = calloc(1, sizeof *made);
    if (!made) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    made->desc = *desc;
    if (!desc->loader) {
        made->desc.loader = eglGetProcAddress;
    }
    made->first_bounds = desc->floor_under ? *desc->floor_under : desc->scene->bounds;
    made->exposure = scene_exposure(desc->scene);
    made->triangle_count = scene_triangle_count(desc->scene);
    made->software = gl_is_software();
    glGenBuffers(1, &made->uniforms);
    glGenVertexArrays(1, &made->no_vertices);
    scaphe_status status = add_meshes(made, error);
    if (status) {
        renderer_destroy(made);
    } else {
        *painter = made;
    }
    return status;
}

static void forget_bounced_casters(renderer *painter) {
    casters_free(&painter->bounced);
    scene_free(&painter->unfolded);
}

void renderer_destroy(renderer *painter) {
    if (!painter) {
        return;
    }
    casters_free(&painter->direct);
    forget_bounced_casters(painter);
    scaphe_gl_destroy(painter->module);
    program_cache_free(&painter->programs);
    texture_cache_free(&painter->textures);
    targets_free(&painter->drawn);
    glDeleteBuffers(1, &painter->uniforms);
    glDeleteVertexArrays(1, &painter->no_vertices);
    for (size_t i = 0; i < SCRATCH_COUNT; i++) {
        free(painter->scratches[i].memory);
    }
    free(painter);
}

scaphe_status renderer_follow_pose(renderer *painter, scaphe_error *error) {
    forget_bounced_casters(painter);
    return casters_refresh(&painter->direct, painter->desc.tracer, 0,
                           painter->desc.scene->mesh_count, error);
}

void find_solids(renderer *painter) {
    for (size_t i = 0; i < painter->desc.scene->mesh_count && !painter->solids_found; i++) {
        drawn_mesh *mesh = &painter->direct.shapes.meshes[i];
        const scene_mesh *source = &mesh->source;
        mesh->solid = source->triangle_count >= LEAST_SOLID_TRIANGLES && !source->placements &&
                      !source->animated && !source->material.glass &&
                      !source->material.cutout_texture && is_solid(source);
    }
    painter->solids_found = true;
}

static void set_casting(renderer *painter, drawn_mesh *mesh, bool casts) {
    if (mesh->casts != casts) {
        mesh->casts = casts;
        casters_forget(&painter->direct);
        forget_bounced_casters(painter);
    }
}

// In a picture an outline is black glass, which is drawn from its one side and casts nothing.
void place_outlines(frame_job *job) {
    const model *shapes = &job->painter->direct.shapes;
    bool solid = job->mask_only && !job->frame->mask_as_pictured;
    for (drawn_mesh *mesh = shapes->meshes; mesh < shapes->meshes + shapes->mesh_count; mesh++) {
        if (mesh->outline) {
            mesh->source.material.glass = !solid;
            mesh->source.material.opacity = 1;
            set_casting(job->painter, mesh, solid);
        }
    }
}

// An eye below the floor would see nothing else, so the floor is then left out. Nothing lies under
// it, so it can only block a light that does.
void place_floor(frame_job *job) {
    renderer *painter = job->painter;
    if (!painter->desc.floor_under) {
        return;
    }
    bool lit_from_above = true;
    for (size_t i = 0; i < job->light_count; i++) {
        const render_light *given = &job->lights[i].given;
        double height = vec3d_dot(towards_light(&given->light, painter->floor_centre),
                                  up_direction(painter->desc.up));
        lit_from_above &= height > (given->light.kind == SCAPHE_SUN ? sin(radians(given->radius))
                                                                    : given->radius);
    }
    drawn_mesh *floor = &painter->direct.shapes.meshes[painter->desc.scene->mesh_count];
    floor->hidden = vec3d_dot(vec3d_sub(job->seen.eye, painter->floor_centre),
                              up_direction(painter->desc.up)) < 0;
    set_casting(painter, floor, !floor->hidden && !lit_from_above);
}

scaphe_status place_mirror(frame_job *job) {
    renderer *painter = job->painter;
    size_t last = painter->direct.shapes.mesh_count - 1;
    scene_mesh *mesh = &painter->direct.shapes.meshes[last].source;
    mirror_plane plane = mirror_of_job(job, (vec3d){0});
    scaphe_placement placement =
        placement_of(plane.across, plane.upward,
                     vec3d_scale(plane.normal, vec3d_length(plane.across)), plane.corner);
    bool moved = false;
    for (int i = 0; i < 12; i++) {
        moved |= placement.m[i / 4][i % 4] != painter->mirror_placement.m[i / 4][i % 4];
    }
    if (mesh->placement_count == job->frame->has_mirror && !(moved && job->frame->has_mirror)) {
        return SCAPHE_OK;
    }
    forget_bounced_casters(painter);
    painter->mirror_placement = placement;
    mesh->placement_count = job->frame->has_mirror;
    return casters_refresh(&painter->direct, painter->desc.tracer, last, 1, job->error);
}

scaphe_status prepare_bounced_casters(frame_job *job) {
    renderer *painter = job->painter;
    model *shapes = &painter->bounced.shapes;
    if (shapes->meshes) {
        return SCAPHE_OK;
    }
    const model *real = &painter->direct.shapes;
    loaded_scene *unfolded = &painter->unfolded;
    mirror_plane plane = mirror_of_job(job, (vec3d){0});
    scaphe_status status =
        unfold_casters(&plane, real->meshes, real->mesh_count - 1, unfolded, job->error);
    if (!status) {
        status = model_create(shapes, unfolded->mesh_count, real->origin, job->error);
    }
    for (size_t i = 0; i < unfolded->mesh_count && !status; i++) {
        status = model_add(shapes, &unfolded->meshes[i], job->error);
    }
    if (status) {
        forget_bounced_casters(painter);
    }
    return status;
}

void *reserve_scratch(frame_job *job, scratch_use use, size_t size) {
    scratch *kept = &job->painter->scratches[use];
    if (kept->size < size) {
        free(kept->memory);
        kept->memory = malloc(size);
        kept->size = kept->memory ? size : 0;
    }
    if (!kept->memory) {
        set_error(job->error, SCAPHE_OUT_OF_MEMORY, "out of memory for a %dx%d picture",
                  job->frame->width, job->frame->height);
    }
    return kept->memory;
}
