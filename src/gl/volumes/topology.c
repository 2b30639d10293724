#include "gl/volumes/topology.h"

#include "gl/volumes/lists.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct welded_triangle {
    uint32_t corners[3];
    uint32_t solid; // from 1; 0 if its part of the mesh is not closed and evenly wound
} welded_triangle;

typedef struct edge {
    uint32_t low, high; // vertices
    uint32_t uses[2];   // each triangle * 2, plus 1 if it runs from high to low; or NO_USE
} edge;

typedef struct solid_box {
    float low[4], high[4];
} solid_box;

typedef struct mesh_topology {
    size_t vertex_count, triangle_count, edge_count, solid_count;
    float (*positions)[4];
    welded_triangle *triangles;
    edge *edges;
    solid_box *solids;
} mesh_topology;

static void *read_back(scaphe_gl *gl, const gl_buffer *buffer, size_t count, size_t size) {
    void *data = gl_allocate(gl, count, size);
    if (data) {
        gl->BindBuffer(GL_COPY_READ_BUFFER, buffer->name);
        gl->GetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)(count * size), data);
    }
    return data;
}

static uint64_t hash_position(const float position[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        float value = position[axis] + 0.0f; // -0 becomes 0
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ (hash >> 29) ^ bits) * 0x9e3779b97f4a7c15u;
    }
    return hash;
}

// For each vertex, the first one at its position.
static uint32_t *weld(scaphe_gl *gl, const mesh_topology *mesh) {
    int bits = 1;
    while (((size_t)1 << bits) < 2 * mesh->vertex_count) {
        bits++;
    }
    size_t mask = ((size_t)1 << bits) - 1;
    uint32_t *table = gl_allocate(gl, mask + 1, sizeof *table); // each a vertex + 1
    uint32_t *first = table ? gl_allocate(gl, mesh->vertex_count, sizeof *first) : NULL;
    for (uint32_t vertex = 0; first && vertex < mesh->vertex_count; vertex++) {
        const float *p = mesh->positions[vertex];
        size_t slot = hash_position(p) >> (64 - bits);
        first[vertex] = vertex;
        if (isnan(p[0] + p[1] + p[2])) {
            continue; // a moving mesh may hold these; they would pile up in one slot
        }
        for (; table[slot]; slot = (slot + 1) & mask) {
            const float *q = mesh->positions[table[slot] - 1];
            if (p[0] == q[0] && p[1] == q[1] && p[2] == q[2]) {
                first[vertex] = table[slot] - 1;
                break;
            }
        }
        table[slot] = first[vertex] + 1;
    }
    free(table);
    return first;
}

static bool read_triangles(scaphe_gl *gl, const caster_batch *batch, mesh_topology *mesh) {
    mesh->positions = read_back(gl, &batch->positions, mesh->vertex_count, 16);
    uint32_t *first = mesh->positions ? weld(gl, mesh) : NULL;
    uint32_t *indices = first ? read_back(gl, &batch->indices, mesh->triangle_count, 12) : NULL;
    mesh->triangles = indices && gl_check(gl)
                          ? gl_allocate(gl, mesh->triangle_count, sizeof *mesh->triangles)
                          : NULL;
    for (size_t i = 0; mesh->triangles && i < 3 * mesh->triangle_count; i++) {
        mesh->triangles[i / 3].corners[i % 3] = first[indices[i]];
    }
    free(first);
    free(indices);
    return mesh->triangles != NULL;
}

static bool is_collapsed(const welded_triangle *triangle) {
    const uint32_t *c = triangle->corners;
    return c[0] == c[1] || c[1] == c[2] || c[2] == c[0];
}

// A half-edge, listed under its lower vertex. In order of these keys, those of one edge lie
// together, with the ones that run upwards first.
static uint64_t half_edge_key(uint32_t from, uint32_t to, size_t triangle) {
    return (uint64_t)(from > to ? from : to) << 32 | (uint64_t)(from > to) << 31 | triangle;
}

static uint32_t use_of(uint64_t key) {
    return (uint32_t)key << 1 | (uint32_t)key >> 31;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void sort_keys(uint64_t *keys, size_t count) {
    if (count > 32) {
        qsort(keys, count, sizeof *keys, compare_keys);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t j = i;
        for (; j > 0 && keys[j - 1] > key; j--) {
            keys[j] = keys[j - 1];
        }
        keys[j] = key;
    }
}

// Counts add up, so an edge with many triangles can be several records. Pairing from both ends
// matches opposite directions while there are any.
static void pair_half_edges(mesh_topology *mesh, uint32_t low, const uint64_t *keys, size_t count) {
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        uint32_t high = (uint32_t)(keys[begin] >> 32);
        while (end < count && keys[end] >> 32 == high) {
            end++;
        }
        for (size_t i = begin, j = end; i < j--; i++) {
            mesh->edges[mesh->edge_count++] =
                (edge){low, high, {use_of(keys[i]), i < j ? use_of(keys[j]) : NO_USE}};
        }
    }
}

// With no `keys`, counts each vertex's half-edges. With them, moves `ends` from starts to ends.
static void deal_half_edges(const mesh_topology *mesh, uint32_t *ends, uint64_t *keys) {
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const welded_triangle *triangle = &mesh->triangles[t];
        for (int i = 0; i < 3 && !is_collapsed(triangle); i++) {
            uint32_t from = triangle->corners[i], to = triangle->corners[(i + 1) % 3];
            uint32_t slot = ends[from < to ? from : to]++;
            if (keys) {
                keys[slot] = half_edge_key(from, to, t);
            }
        }
    }
}

static bool find_edges(scaphe_gl *gl, mesh_topology *mesh) {
    uint32_t *ends = gl_allocate(gl, mesh->vertex_count, sizeof *ends);
    uint64_t *keys = gl_allocate(gl, 3 * mesh->triangle_count, sizeof *keys);
    mesh->edges = gl_allocate(gl, 3 * mesh->triangle_count, sizeof *mesh->edges);
    bool allocated = ends && keys && mesh->edges;
    if (allocated) {
        deal_half_edges(mesh, ends, NULL);
        for (uint32_t vertex = 0, start = 0; vertex < mesh->vertex_count; vertex++) {
            uint32_t count = ends[vertex];
            ends[vertex] = start;
            start += count;
        }
        deal_half_edges(mesh, ends, keys);
        for (uint32_t vertex = 0, start = 0; vertex < mesh->vertex_count; start = ends[vertex++]) {
            sort_keys(keys + start, ends[vertex] - start);
            pair_half_edges(mesh, vertex, keys + start, ends[vertex] - start);
        }
    }
    free(ends);
    free(keys);
    return allocated;
}

static uint32_t find_root(uint32_t *parents, uint32_t triangle) {
    while (parents[triangle] != triangle) {
        triangle = parents[triangle] = parents[parents[triangle]];
    }
    return triangle;
}

// Joins triangles into parts across their edges. A part's root is its first triangle, whose
// `solid` ends as 1 if the part is closed.
static void find_parts(mesh_topology *mesh, uint32_t *parents) {
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        parents[t] = t;
        mesh->triangles[t].solid = !is_collapsed(&mesh->triangles[t]);
    }
    for (size_t i = 0; i < mesh->edge_count; i++) {
        const uint32_t *uses = mesh->edges[i].uses;
        uint32_t a = find_root(parents, uses[0] / 2);
        uint32_t b = uses[1] == NO_USE ? a : find_root(parents, uses[1] / 2);
        bool sealed = uses[1] != NO_USE && (uses[0] ^ uses[1]) % 2 == 1;
        parents[a] = parents[b] = a < b ? a : b;
        mesh->triangles[parents[a]].solid =
            sealed && mesh->triangles[a].solid && mesh->triangles[b].solid;
    }
}

static void widen_solid(solid_box *box, const float position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = position[axis] < box->low[axis] ? position[axis] : box->low[axis];
        box->high[axis] = position[axis] > box->high[axis] ? position[axis] : box->high[axis];
    }
}

static bool find_solids(scaphe_gl *gl, mesh_topology *mesh) {
    uint32_t *parents = gl_allocate(gl, mesh->triangle_count, sizeof *parents);
    mesh->solids = gl_allocate(gl, mesh->triangle_count / 2, sizeof *mesh->solids);
    bool allocated = parents && mesh->solids;
    if (allocated) {
        find_parts(mesh, parents);
    }
    for (uint32_t t = 0; allocated && t < mesh->triangle_count; t++) {
        welded_triangle *triangle = &mesh->triangles[t];
        uint32_t root = find_root(parents, t);
        if (root == t && triangle->solid) {
            mesh->solids[mesh->solid_count++] =
                (solid_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
            triangle->solid = (uint32_t)mesh->solid_count;
        }
        triangle->solid = mesh->triangles[root].solid;
        for (int i = 0; i < 3 && triangle->solid; i++) {
            widen_solid(&mesh->solids[triangle->solid - 1], mesh->positions[triangle->corners[i]]);
        }
    }
    free(parents);
    return allocated;
}

bool gl_need_topology(scaphe_gl *gl, caster_batch *batch) {
    batch_topology *kept = &batch->topology;
    if (kept->ready) {
        return true;
    }
    mesh_topology mesh = {batch->vertex_count, batch->triangle_count};
    // A moving mesh's parts may open up or leave their boxes, so none counts as a solid.
    kept->ready = read_triangles(gl, batch, &mesh) && find_edges(gl, &mesh) &&
                  (batch->moving || find_solids(gl, &mesh)) &&
                  gl_upload_buffer(gl, &kept->triangles, mesh.triangles,
                                   mesh.triangle_count * sizeof *mesh.triangles, GL_RGBA32UI) &&
                  gl_upload_buffer(gl, &kept->edges, mesh.edges,
                                   mesh.edge_count * sizeof *mesh.edges, GL_RGBA32UI) &&
                  gl_upload_buffer(gl, &kept->solids, mesh.solids,
                                   mesh.solid_count * sizeof *mesh.solids, GL_RGBA32F);
    kept->edge_count = mesh.edge_count;
    free(mesh.positions);
    free(mesh.triangles);
    free(mesh.edges);
    free(mesh.solids);
    return kept->ready;
}
