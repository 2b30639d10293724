#include "casters.h"

#include <stdlib.h>
#include <string.h>

static size_t copy_count(const scaphe_mesh *mesh) {
    return mesh->placements ? mesh->placement_count : 1;
}

static vec3d world_vertex(const scaphe_mesh *mesh, size_t copy, size_t index) {
    const void *data = mesh->vertices.data;
    vec3d vertex = mesh->vertices.type == SCAPHE_FLOAT64
                       ? vec3d_load((const double *)data + 3 * index)
                       : vec3d_load_floats((const float *)data + 3 * index);
    if (!mesh->placements) {
        return vertex;
    }
    double placed[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = mesh->placements[copy].m[axis];
        placed[axis] = vec3d_dot(vec3d_load(row), vertex) + row[3];
    }
    return vec3d_load(placed);
}

void caster_corners(const scaphe_mesh *mesh, size_t copy, size_t triangle, vec3d corners[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        corners[corner] = world_vertex(mesh, copy, mesh->indices[3 * triangle + corner]);
    }
}

static scaphe_mesh *append_mesh(caster_list *list) {
    list->meshes = realloc(list->meshes, (list->count + 1) * sizeof *list->meshes);
    if (!list->meshes) {
        give_up("out of memory");
    }
    return &list->meshes[list->count++];
}

void casters_add_joined(caster_list *list, const scaphe_mesh *parts, size_t part_count) {
    size_t vertex_count = 0, triangle_count = 0;
    for (const scaphe_mesh *part = parts; part < parts + part_count; part++) {
        vertex_count += part->vertices.count * copy_count(part);
        triangle_count += part->triangle_count * copy_count(part);
    }
    // Embree reads up to 16 bytes from the start of the last element.
    float *vertices = must_allocate(vertex_count + 1, sizeof(float[3]));
    uint32_t *indices = must_allocate(triangle_count + 1, sizeof(uint32_t[3]));
    float *uvs = parts->cutout.alpha ? must_allocate(vertex_count, sizeof(float[2])) : NULL;
    scaphe_mesh *joined = append_mesh(list);
    *joined = (scaphe_mesh){.vertices = {vertices, vertex_count},
                            .indices = indices,
                            .triangle_count = triangle_count,
                            .moving = parts->moving,
                            .cutout = parts->cutout};
    joined->cutout.uvs = (scaphe_points){uvs, uvs ? vertex_count : 0};

    size_t first = 0;
    for (const scaphe_mesh *part = parts; part < parts + part_count; part++) {
        for (size_t copy = 0; copy < copy_count(part); copy++) {
            for (size_t i = 0; i < part->vertices.count; i++) {
                vec3d_store_floats(&vertices[3 * (first + i)], world_vertex(part, copy, i));
            }
            for (size_t i = 0; i < 3 * part->triangle_count; i++) {
                *indices++ = (uint32_t)first + part->indices[i];
            }
            if (uvs) {
                memcpy(&uvs[2 * first], part->cutout.uvs.data,
                       part->vertices.count * sizeof(float[2]));
            }
            first += part->vertices.count;
        }
    }
}

void casters_add(caster_list *list, const scaphe_mesh *mesh) {
    scaphe_mesh unplaced = *mesh;
    unplaced.placements = NULL;
    casters_add_joined(list, &unplaced, 1);
    if (mesh->placements) {
        scaphe_placement *placements = must_allocate(mesh->placement_count, sizeof *placements);
        memcpy(placements, mesh->placements, mesh->placement_count * sizeof *placements);
        list->meshes[list->count - 1].placements = placements;
        list->meshes[list->count - 1].placement_count = mesh->placement_count;
    }
}

void casters_free(caster_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const scaphe_mesh *mesh = &list->meshes[i];
        free((void *)mesh->vertices.data);
        free((void *)mesh->indices);
        free((void *)mesh->placements);
        free((void *)mesh->cutout.uvs.data);
    }
    free(list->meshes);
    *list = (caster_list){0};
}

size_t casters_triangle_count(const caster_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += list->meshes[i].triangle_count * copy_count(&list->meshes[i]);
    }
    return count;
}

scaphe_scene *casters_create_scene(scaphe_tracer *tracer, const caster_list *list, bool moving) {
    scaphe_mesh *meshes = must_allocate(list->count, sizeof *meshes);
    for (size_t i = 0; i < list->count; i++) {
        meshes[i] = list->meshes[i];
        meshes[i].moving = moving && meshes[i].moving && !meshes[i].placements;
    }
    scaphe_scene *scene = NULL;
    must(scaphe_scene_create(tracer, meshes, list->count, &scene, &error));
    free(meshes);
    return scene;
}

void casters_renew_scene(scaphe_tracer *tracer, const caster_list *list, scaphe_scene *scene) {
    for (size_t i = 0; i < list->count; i++) {
        const scaphe_mesh *mesh = &list->meshes[i];
        if (mesh->moving && mesh->placements) {
            must(scaphe_scene_set_placements(tracer, scene, i, mesh->placements,
                                             mesh->placement_count, &error));
        } else if (mesh->moving) {
            must(scaphe_scene_set_vertices(tracer, scene, i, &mesh->vertices, &error));
        }
    }
}
