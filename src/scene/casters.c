#include "scene/scene.h"

#include "core/error.h"
#include "scene/array.h"

#include <stdlib.h>

// Preparing a triangle takes as long as tracing several unprepared copies of it once.
enum { MOST_UNPREPARED_COPIES = 4 };

static bool casts(const scene_mesh *mesh, const scene_caster_options *options) {
    return !mesh->material.glass || (options && options->all_opaque);
}

static scaphe_points vertices_of(const scene_mesh *mesh) {
    return (scaphe_points){mesh->positions, mesh->vertex_count, 0, SCAPHE_FLOAT64};
}

static scaphe_cutout cutout_of(const scene_mesh *mesh) {
    const scene_material *material = &mesh->material;
    if (!material->cutout_texture || !mesh->uvs) {
        return (scaphe_cutout){0};
    }
    return (scaphe_cutout){.alpha = material->cutout_texture->rgba + 3,
                           .width = material->cutout_texture->width,
                           .height = material->cutout_texture->height,
                           .stride = 4,
                           .cutoff = material->cutoff,
                           .uvs = {mesh->uvs, mesh->vertex_count, 0, SCAPHE_FLOAT32},
                           .wrap_u = material->wrap_u,
                           .wrap_v = material->wrap_v};
}

size_t scene_casters(const loaded_scene *scene, const scene_caster_options *options,
                     scaphe_mesh *casters) {
    scene_caster_options chosen = options ? *options : (scene_caster_options){0};
    size_t count = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const scene_mesh *mesh = &scene->meshes[i];
        if (casts(mesh, options)) {
            casters[count++] = (scaphe_mesh){
                .vertices = vertices_of(mesh),
                .indices = mesh->indices,
                .triangle_count = mesh->triangle_count,
                .placements = mesh->placements,
                .placement_count = mesh->placement_count,
                .moving = chosen.all_moving ? mesh->placement_count <= MOST_UNPREPARED_COPIES
                                            : mesh->animated && !mesh->placements,
                .cutout = chosen.all_opaque ? (scaphe_cutout){0} : cutout_of(mesh),
            };
        }
    }
    return count;
}

scaphe_status scene_create_traceable(scaphe_tracer *tracer, const loaded_scene *scene,
                                     const scene_caster_options *options, scaphe_scene **traceable,
                                     scaphe_error *error) {
    scaphe_mesh *casters = allocate(scene->mesh_count, sizeof *casters);
    if (!casters) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    size_t count = scene_casters(scene, options, casters);
    scaphe_status status = scaphe_scene_create(tracer, casters, count, traceable, error);
    free(casters);
    return status;
}
