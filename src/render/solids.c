#include "render/solids.h"

#include "scene/vector.h"
#include "scene/weld.h"

#include <stdlib.h>

double triangle_volume(const scene_mesh *mesh, size_t triangle) {
    vec3d corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = vec3d_sub(position_at(mesh->positions, mesh->indices[3 * triangle + i]),
                               position_at(mesh->positions, 0));
    }
    return vec3d_dot(corners[0], vec3d_triangle_normal(corners));
}

static uint64_t hash_edge(uint32_t from, uint32_t to) {
    uint64_t hash = ((uint64_t)from << 32 | to) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9;
    return hash ^ hash >> 29;
}

// Each edge is then walked as often one way as the other, so the hashes cancel.
static bool is_closed(const scene_mesh *mesh, const uint32_t *welded) {
    uint64_t sum = 0;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t from = welded[mesh->indices[corner]];
        uint32_t to = welded[mesh->indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        sum += hash_edge(from, to) - hash_edge(to, from);
    }
    return sum == 0;
}

static uint32_t part_of(uint32_t *links, uint32_t vertex) {
    while (links[vertex] != vertex) {
        links[vertex] = links[links[vertex]];
        vertex = links[vertex];
    }
    return vertex;
}

static bool all_parts_face_out(const scene_mesh *mesh, uint32_t *links) {
    double *volumes = calloc(mesh->vertex_count, sizeof *volumes);
    if (!volumes) {
        return false;
    }
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t first = part_of(links, mesh->indices[corner - corner % 3]);
        links[part_of(links, mesh->indices[corner])] = first;
    }
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        volumes[part_of(links, mesh->indices[3 * t])] += triangle_volume(mesh, t);
    }
    bool outwards = true;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        outwards &= volumes[i] >= 0;
    }
    free(volumes);
    return outwards;
}

bool is_solid(const scene_mesh *mesh) {
    uint32_t *welded = weld_positions(mesh->positions, mesh->vertex_count);
    bool solid = welded && is_closed(mesh, welded) && all_parts_face_out(mesh, welded);
    free(welded);
    return solid;
}
