#include "trace/casters/scene.h"

#include "core/error.h"
#include "core/float_mode.h"
#include "core/points.h"
#include "trace/casters/mesh_check.h"
#include "trace/casters/patches.h"
#include "trace/casters/placing.h"
#include "trace/tracer.h"

static box local_bounds(const scaphe_points *vertices, const double origin[3]) {
    box bounds = EMPTY_BOX;
    for (size_t i = 0; i < vertices->count; i++) {
        float point[3];
        points_to_local(vertices, i, 1, origin, point);
        box_add_point(&bounds, point);
    }
    return bounds;
}

static void write_mesh(job_pool *pool, const scaphe_scene *scene, local_soup *soup,
                       const mesh_record *record, const scaphe_mesh *mesh) {
    const double *origin = record->is_placed ? record->origin : scene->origin;
    local_soup_write_vertices(pool, soup, record->start, &mesh->vertices, origin);
    local_soup_write_triangles(pool, soup, record->start, mesh, &scene->cutouts,
                               record->first_cutout);
}

static scaphe_status add_placed_mesh(job_pool *pool, scaphe_scene *scene, size_t index,
                                     const scaphe_mesh *mesh, scaphe_error *error) {
    mesh_record *record = &scene->meshes[index];
    scaphe_mesh unplaced = *mesh;
    unplaced.placements = NULL;
    record->lies = find_whereabouts(&unplaced, 1);
    choose_origin(&record->lies, record->origin);
    record->bounds = local_bounds(&mesh->vertices, record->origin);
    scaphe_status status =
        placing_accept(scene, index, mesh->placements, mesh->placement_count, error);
    if (!status) {
        status = local_soup_resize(&scene->allocator, &record->own, record->size,
                                   scene->cutouts.triangles, error);
    }
    if (status) {
        return status;
    }
    placing_store(record, mesh->placements, mesh->placement_count);
    write_mesh(pool, scene, &record->own, record, mesh);
    if (!record->is_moving) {
        status =
            prepared_mesh_build(&scene->allocator, pool, &record->own, &record->prepared, error);
        local_soup_release(&scene->allocator, &record->own);
    }
    return status;
}

// Joins the meshes that are not placed, and that move or that do not.
static scaphe_status join_meshes(job_pool *pool, scaphe_scene *scene, const scaphe_mesh *meshes,
                                 bool moving, local_soup *soup, scaphe_error *error) {
    soup_size size = {0};
    for (size_t i = 0; i < scene->mesh_count; i++) {
        mesh_record *record = &scene->meshes[i];
        if (!record->is_placed && record->is_moving == moving) {
            record->start = size;
            size.vertices += record->size.vertices;
            size.triangles += record->size.triangles;
        }
    }
    scaphe_status status =
        local_soup_resize(&scene->allocator, soup, size, scene->cutouts.triangles, error);
    for (size_t i = 0; !status && i < scene->mesh_count; i++) {
        if (!scene->meshes[i].is_placed && scene->meshes[i].is_moving == moving) {
            write_mesh(pool, scene, soup, &scene->meshes[i], &meshes[i]);
        }
    }
    return status;
}

static scaphe_status add_fixed_meshes(job_pool *pool, scaphe_scene *scene,
                                      const scaphe_mesh *meshes, scaphe_error *error) {
    local_soup soup = {0};
    scaphe_status status = join_meshes(pool, scene, meshes, false, &soup, error);
    if (!status) {
        status = prepared_mesh_build(&scene->allocator, pool, &soup, &scene->fixed, error);
    }
    local_soup_release(&scene->allocator, &soup);
    return status;
}

static scaphe_status record_meshes(job_pool *pool, scaphe_scene *scene, const scaphe_mesh *meshes,
                                   size_t mesh_count, scaphe_mesh *checked, scaphe_error *error) {
    size_t triangle_count = 0, next_cutout = 1;
    for (size_t i = 0; i < mesh_count; i++) {
        scaphe_status status = mesh_check(pool, i, &meshes[i], &checked[i], error);
        if (status) {
            return status;
        }
        triangle_count += meshes[i].triangle_count;
        if (triangle_count > SCAPHE_MAX_COUNT) {
            return failure(error, SCAPHE_BAD_ARGUMENT,
                           "the meshes are over the limit of %d triangles", SCAPHE_MAX_COUNT);
        }
        scene->meshes[scene->mesh_count++] = (mesh_record){
            .is_moving = meshes[i].moving,
            .is_placed = meshes[i].placements,
            .size = {meshes[i].vertices.count, meshes[i].triangle_count},
            .first_cutout = meshes[i].cutout.alpha ? (uint32_t)next_cutout : 0,
        };
        next_cutout += meshes[i].cutout.alpha ? meshes[i].triangle_count : 0;
    }
    return SCAPHE_OK;
}

static void set_origin(scaphe_scene *scene, whereabouts found) {
    choose_origin(&found, scene->origin);
    scene->has_origin = found.is_known;
}

static scaphe_status fill_scene(job_pool *pool, scaphe_scene *scene, const scaphe_mesh *meshes,
                                scaphe_error *error) {
    set_origin(scene, find_whereabouts(meshes, scene->mesh_count));
    scaphe_status status = cutout_table_build(&scene->allocator, pool, meshes, scene->mesh_count,
                                              &scene->cutouts, error);
    for (size_t i = 0; !status && i < scene->mesh_count; i++) {
        if (meshes[i].placements) {
            status = add_placed_mesh(pool, scene, i, &meshes[i], error);
        }
    }
    status = status ? status : add_fixed_meshes(pool, scene, meshes, error);
    status = status ? status : join_meshes(pool, scene, meshes, true, &scene->moving, error);
    scene->first_copy = scene->moving.size;
    status = status ? status : placing_reserve_instances(scene, error);
    status = status ? status : placing_reserve_copies(scene, error);
    if (!status) {
        placing_update_instances(pool, scene);
        placing_update_copies(pool, scene);
    }
    return status;
}

scaphe_status scaphe_scene_create(scaphe_tracer *tracer, const scaphe_mesh *meshes,
                                  size_t mesh_count, scaphe_scene **scene, scaphe_error *error) {
    if (!scene) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the place for the scene is NULL");
    }
    *scene = NULL;
    if (!tracer || (mesh_count && !meshes)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s NULL",
                       tracer ? "the meshes are" : "the tracer is");
    }
    const scaphe_allocator *allocator = &tracer->allocator;
    scaphe_scene *made = memory_allocate(allocator, 1, sizeof *made);
    if (!made) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the scene");
    }
    *made = (scaphe_scene){.allocator = *allocator};
    made->meshes = memory_allocate(allocator, mesh_count, sizeof(mesh_record));
    scaphe_mesh *checked = memory_allocate(allocator, mesh_count, sizeof(scaphe_mesh));
    float_mode mode = float_mode_enter();
    scaphe_status status =
        made->meshes && checked
            ? record_meshes(tracer->pool, made, meshes, mesh_count, checked, error)
            : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu meshes", mesh_count);
    status = status ? status : fill_scene(tracer->pool, made, checked, error);
    float_mode_leave(mode);
    memory_release(allocator, checked);
    if (status) {
        scaphe_scene_destroy(made);
        return status;
    }
    *scene = made;
    return SCAPHE_OK;
}

void scaphe_scene_destroy(scaphe_scene *scene) {
    if (!scene) {
        return;
    }
    scaphe_allocator allocator = scene->allocator;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        local_soup_release(&allocator, &scene->meshes[i].own);
        prepared_mesh_release(&allocator, &scene->meshes[i].prepared);
        memory_release(&allocator, scene->meshes[i].placements.data);
    }
    memory_release(&allocator, scene->meshes);
    cutout_table_release(&allocator, &scene->cutouts);
    prepared_mesh_release(&allocator, &scene->fixed);
    memory_release(&allocator, scene->instance_memory.data);
    local_soup_release(&allocator, &scene->moving);
    memory_release(&allocator, scene);
}

void scaphe_scene_origin(const scaphe_scene *scene, double origin[3]) {
    memcpy(origin, scene->origin, sizeof scene->origin);
}

static scaphe_status check_change(const scaphe_tracer *tracer, const scaphe_scene *scene,
                                  size_t mesh, scaphe_error *error) {
    if (!tracer || !scene) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the %s is NULL", tracer ? "scene" : "tracer");
    }
    if (mesh >= scene->mesh_count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "there is no mesh %zu; the scene has %zu", mesh,
                       scene->mesh_count);
    }
    return SCAPHE_OK;
}

static whereabouts whereabouts_of(const scaphe_points *vertices, const uint32_t *indices,
                                  size_t count) {
    return find_whereabouts(&(scaphe_mesh){*vertices, indices, count}, 1);
}

// The soup's indices count from its own first vertex, not the mesh's.
static void shift_indices(uint32_t *indices, size_t triangle_count, uint32_t shift) {
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        indices[i] += shift;
    }
}

static void take_origin_from_unplaced(scaphe_scene *scene, const mesh_record *record,
                                      const scaphe_points *vertices) {
    uint32_t *indices = (uint32_t *)scene->moving.indices.data + 3 * record->start.triangles;
    uint32_t first_vertex = (uint32_t)record->start.vertices;
    shift_indices(indices, record->size.triangles, -first_vertex);
    set_origin(scene, whereabouts_of(vertices, indices, record->size.triangles));
    shift_indices(indices, record->size.triangles, first_vertex);
}

static scaphe_status move_unplaced_mesh(job_pool *pool, scaphe_scene *scene, mesh_record *record,
                                        const scaphe_points *vertices, scaphe_error *error) {
    scaphe_status status = record->is_in_patches
                               ? SCAPHE_OK
                               : order_in_patches(&scene->allocator, &scene->moving, record->start,
                                                  record->size, error);
    if (status) {
        return status;
    }
    record->is_in_patches = true;
    if (!scene->has_origin && record->size.triangles) {
        take_origin_from_unplaced(scene, record, vertices);
    }
    local_soup_write_vertices(pool, &scene->moving, record->start, vertices, scene->origin);
    return SCAPHE_OK;
}

// Gives the scene an origin if it has none, and checks the placements.
static scaphe_status accept_placed(scaphe_scene *scene, size_t mesh,
                                   const scaphe_placement *placements, size_t count,
                                   scaphe_error *error) {
    if (!scene->has_origin) {
        set_origin(scene, place_whereabouts(&scene->meshes[mesh].lies, placements, count));
    }
    return placing_accept(scene, mesh, placements, count, error);
}

static scaphe_status move_placed_mesh(job_pool *pool, scaphe_scene *scene, size_t mesh,
                                      const scaphe_points *vertices, scaphe_error *error) {
    mesh_record *record = &scene->meshes[mesh];
    const mesh_record old_record = *record;
    if (!record->lies.is_known) {
        record->lies = whereabouts_of(vertices, record->own.indices.data, record->size.triangles);
        choose_origin(&record->lies, record->origin);
    }
    record->bounds = local_bounds(vertices, record->origin);
    scaphe_status status =
        accept_placed(scene, mesh, record->placements.data, record->placement_count, error);
    if (status) {
        *record = old_record;
        return status;
    }
    local_soup_write_vertices(pool, &record->own, (soup_size){0}, vertices, record->origin);
    placing_update_copied_vertices(pool, scene, mesh);
    return SCAPHE_OK;
}

static scaphe_status replace_placements(job_pool *pool, scaphe_scene *scene, size_t mesh,
                                        const scaphe_placement *placements, size_t count,
                                        scaphe_error *error) {
    mesh_record *record = &scene->meshes[mesh];
    scaphe_status status = accept_placed(scene, mesh, placements, count, error);
    if (status) {
        return status;
    }
    size_t old_count = record->placement_count;
    record->placement_count = count;
    status = record->is_moving ? placing_reserve_copies(scene, error)
                               : placing_reserve_instances(scene, error);
    if (status) {
        record->placement_count = old_count;
        return status;
    }
    placing_store(record, placements, count);
    if (!record->is_moving) {
        placing_update_instances(pool, scene);
    } else if (count != old_count) {
        placing_update_copies(pool, scene);
    } else {
        placing_update_copied_vertices(pool, scene, mesh);
    }
    return SCAPHE_OK;
}

// If a change fails, the origin that it chose is given up. If not, the other copies follow it.
static void end_change(job_pool *pool, scaphe_scene *scene, bool had_origin, scaphe_status status) {
    if (!had_origin && status) {
        set_origin(scene, (whereabouts){0});
    } else if (!had_origin && scene->has_origin) {
        placing_update_instances(pool, scene);
        placing_update_copies(pool, scene);
    }
}

scaphe_status scaphe_scene_set_vertices(scaphe_tracer *tracer, scaphe_scene *scene, size_t mesh,
                                        const scaphe_points *vertices, scaphe_error *error) {
    scaphe_status status = check_change(tracer, scene, mesh, error);
    if (status) {
        return status;
    }
    mesh_record *record = &scene->meshes[mesh];
    if (!record->is_moving) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu was not created as moving", mesh);
    }
    if (!vertices) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu: the vertices are NULL", mesh);
    }
    if (vertices->count != record->size.vertices) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu has %zu vertices, not %zu", mesh,
                       record->size.vertices, vertices->count);
    }
    float_mode mode = float_mode_enter();
    bool had_origin = scene->has_origin;
    scaphe_points checked;
    status = mesh_check_vertices(tracer->pool, mesh, vertices, &checked, error);
    if (!status) {
        status = record->is_placed
                     ? move_placed_mesh(tracer->pool, scene, mesh, &checked, error)
                     : move_unplaced_mesh(tracer->pool, scene, record, &checked, error);
    }
    end_change(tracer->pool, scene, had_origin, status);
    float_mode_leave(mode);
    return status;
}

scaphe_status scaphe_scene_set_placements(scaphe_tracer *tracer, scaphe_scene *scene, size_t mesh,
                                          const scaphe_placement *placements, size_t count,
                                          scaphe_error *error) {
    scaphe_status status = check_change(tracer, scene, mesh, error);
    if (status) {
        return status;
    }
    mesh_record *record = &scene->meshes[mesh];
    if (!record->is_placed) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu was not created with placements",
                       mesh);
    }
    float_mode mode = float_mode_enter();
    bool had_origin = scene->has_origin;
    status = mesh_check_placements(mesh, placements, count, error);
    if (!status) {
        status = replace_placements(tracer->pool, scene, mesh, placements, count, error);
    }
    end_change(tracer->pool, scene, had_origin, status);
    float_mode_leave(mode);
    return status;
}
