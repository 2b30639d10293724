#include "render/casters.h"

#include <stdlib.h>

static scaphe_points local_vertices(const drawn_mesh *mesh) {
    return (scaphe_points){mesh->positions, mesh->source.vertex_count};
}

static scaphe_status no_room(scaphe_error *error) {
    return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the shadow casters");
}

scaphe_status casters_for_tracer(casters *set, scaphe_tracer *tracer, bool often,
                                 scaphe_error *error) {
    if (set->traceable && (set->prepared || !often)) {
        return SCAPHE_OK;
    }
    scaphe_mesh *meshes = calloc(set->shapes.mesh_count + 1, sizeof *meshes);
    if (!meshes) {
        return no_room(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < set->shapes.mesh_count; i++) {
        drawn_mesh *mesh = &set->shapes.meshes[i];
        if (mesh->casts) {
            scene_casters(&(loaded_scene){.meshes = &mesh->source, .mesh_count = 1},
                          &(scene_caster_options){.all_moving = !often && !mesh->placements},
                          &meshes[count]);
            meshes[count].vertices = local_vertices(mesh);
            meshes[count++].placements = mesh->placements;
        }
    }
    scaphe_scene_destroy(set->traceable);
    set->traceable = NULL;
    set->prepared = often;
    scaphe_status status = scaphe_scene_create(tracer, meshes, count, &set->traceable, error);
    free(meshes);
    return status;
}

static scaphe_status describe_for_gl(const drawn_mesh *mesh, texture_cache *textures,
                                     scaphe_gl_mesh *described, scaphe_error *error) {
    const scene_material *material = &mesh->source.material;
    *described = (scaphe_gl_mesh){
        .vertices.buffer = mesh->buffers[BUFFER_POSITIONS],
        .vertex_count = mesh->source.vertex_count,
        .indices.buffer = mesh->buffers[BUFFER_INDICES],
        .triangle_count = mesh->source.triangle_count,
        .placements = mesh->placements,
        .placement_count = mesh->source.placement_count,
        .moving = mesh->source.animated && !mesh->placements,
        .cutout = {.cutoff = material->cutoff,
                   .uvs.buffer = mesh->buffers[BUFFER_UVS],
                   .wrap_u = material->wrap_u,
                   .wrap_v = material->wrap_v},
    };
    return find_texture(textures, material->cutout_texture, &described->cutout.texture, error);
}

scaphe_status casters_for_gl(casters *set, scaphe_gl *module, texture_cache *textures,
                             scaphe_error *error) {
    if (set->on_gpu) {
        return SCAPHE_OK;
    }
    scaphe_gl_mesh *meshes = calloc(set->shapes.mesh_count + 1, sizeof *meshes);
    scaphe_status status = meshes ? SCAPHE_OK : no_room(error);
    size_t count = 0;
    for (size_t i = 0; i < set->shapes.mesh_count && !status; i++) {
        if (set->shapes.meshes[i].casts) {
            status = describe_for_gl(&set->shapes.meshes[i], textures, &meshes[count++], error);
        }
    }
    if (!status) {
        status = scaphe_gl_scene_create(module, meshes, count, &set->on_gpu, error);
    }
    free(meshes);
    return status;
}

// The GL module reads moving vertices by itself.
static scaphe_status refresh_caster(casters *set, scaphe_tracer *tracer, const drawn_mesh *mesh,
                                    size_t index, scaphe_error *error) {
    size_t count = mesh->source.placement_count;
    scaphe_status status = SCAPHE_OK;
    if (set->traceable && mesh->placements) {
        status = scaphe_scene_set_placements(tracer, set->traceable, index, mesh->placements, count,
                                             error);
    } else if (set->traceable) {
        scaphe_points vertices = local_vertices(mesh);
        status = scaphe_scene_set_vertices(tracer, set->traceable, index, &vertices, error);
    }
    if (!status && set->on_gpu && mesh->placements) {
        status = scaphe_gl_scene_set_placements(set->on_gpu, index, mesh->placements, count, error);
    }
    return status;
}

static size_t casters_before(const casters *set, size_t mesh) {
    size_t count = 0;
    for (size_t i = 0; i < mesh; i++) {
        count += set->shapes.meshes[i].casts;
    }
    return count;
}

scaphe_status casters_refresh(casters *set, scaphe_tracer *tracer, size_t first, size_t count,
                              scaphe_error *error) {
    scaphe_status status = SCAPHE_OK;
    size_t index = casters_before(set, first);
    for (size_t i = first; i < first + count && !status; i++) {
        drawn_mesh *mesh = &set->shapes.meshes[i];
        if (mesh->source.animated) {
            status = model_refresh(&set->shapes, mesh, error);
        }
        if (!status && mesh->source.animated && mesh->casts) {
            status = refresh_caster(set, tracer, mesh, index, error);
        }
        index += mesh->casts;
    }
    return status;
}

scaphe_status casters_show_last(casters *set, bool shown, scaphe_error *error) {
    size_t last = set->shapes.mesh_count - 1;
    const drawn_mesh *mesh = &set->shapes.meshes[last];
    return scaphe_gl_scene_set_placements(set->on_gpu, casters_before(set, last), mesh->placements,
                                          shown ? mesh->source.placement_count : 0, error);
}

void casters_forget(casters *set) {
    scaphe_scene_destroy(set->traceable);
    scaphe_gl_scene_destroy(set->on_gpu);
    *set = (casters){set->shapes};
}

void casters_free(casters *set) {
    casters_forget(set);
    model_free(&set->shapes);
}
