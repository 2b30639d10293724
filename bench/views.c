#include "views.h"

#include <stdlib.h>

void workload_load(const bench *self, const view *source, const workload_options *options,
                   workload *work) {
    *work = (workload){source};
    if (source->generate) {
        source->generate(&work->casters, source->size);
        return;
    }
    scene_options loading = {.tracer = self->tracer, .shadows_only = true};
    must(scene_load((const char *const *)source->models, source->model_count, &loading,
                    &work->models, &error));
    bool animated = options->time.given;
    if (animated) {
        must(scene_pose(&work->models, options->time.value, &error));
    }
    scaphe_mesh *meshes = must_allocate(work->models.mesh_count, sizeof *meshes);
    scene_caster_options casting = {.all_opaque = !options->cutouts};
    size_t count = scene_casters(&work->models, &casting, meshes);
    for (scaphe_mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        // Unless an animation says otherwise every vertex moves, so copies get their own.
        mesh->moving |= !animated || mesh->placements;
        if (animated) {
            casters_add(&work->casters, mesh);
        } else {
            casters_add_joined(&work->casters, mesh, 1);
        }
    }
    free(meshes);
}

void workload_free(workload *work) {
    casters_free(&work->casters);
    scene_free(&work->models);
}

receiver_list workload_receivers(const bench *self, const workload *work) {
    const view *source = work->source;
    embree_scene scene = embree_scene_create(self, &work->casters, EMBREE_WATERTIGHT);
    receiver_list receivers =
        receivers_seen(self, &scene, &source->from, &source->light, source->order);
    embree_scene_free(&scene);
    if (!receivers.count) {
        give_up("%s: the camera sees no surface that faces the light", source->name);
    }
    return receivers;
}
