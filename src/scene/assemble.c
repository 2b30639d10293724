#include "scene/assemble.h"

#include "scene/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

// A vertex that is not found this soon is stored again, which costs memory but no search.
enum { LONGEST_SEARCH = 8 };

typedef struct vertex_key {
    uint32_t of[ATTRIBUTE_COUNT];
    uint32_t earlier; // 1 + the vertex before this one that has the same position, or 0
} vertex_key;

typedef struct assembly {
    const vertex_pool *pool;
    const corner_indices *corners;
    scene_mesh *meshes;
    uint32_t **latest; // per worker and position: 1 + the last vertex made from it, or 0
    atomic_bool failed;
} assembly;

static bool number_vertices(const corner_indices *corners, scene_mesh *mesh, uint32_t *latest,
                            array *keys) {
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t position = mesh->indices[i];
        uint32_t uv = corners->of[UV] ? corners->of[UV][i] : NO_INDEX;
        uint32_t normal = corners->of[NORMAL] ? corners->of[NORMAL][i] : NO_INDEX;
        uint32_t found = latest[position];
        for (int step = 1; found; step++) {
            const vertex_key *key = (const vertex_key *)keys->items + found - 1;
            if (key->of[UV] == uv && key->of[NORMAL] == normal) {
                break;
            }
            found = step < LONGEST_SEARCH ? key->earlier : 0;
        }
        if (!found) {
            vertex_key *key = array_push(keys, 1, sizeof *key);
            if (!key) {
                return false;
            }
            *key = (vertex_key){{position, uv, normal}, latest[position]};
            found = latest[position] = (uint32_t)keys->count;
        }
        mesh->indices[i] = found - 1;
    }
    return true;
}

static inline void *gather(const void *items, size_t size, const array *keys, attribute by) {
    char *gathered = allocate(keys->count, size);
    for (size_t i = 0; gathered && i < keys->count; i++) {
        uint32_t index = ((const vertex_key *)keys->items)[i].of[by];
        if (index == NO_INDEX) {
            memset(gathered + i * size, 0, size);
        } else {
            memcpy(gathered + i * size, (const char *)items + index * size, size);
        }
    }
    return gathered;
}

static bool gather_vertices(const vertex_pool *pool, const corner_indices *corners,
                            const array *keys, scene_mesh *mesh) {
    mesh->vertex_count = keys->count;
    return (mesh->positions = gather(pool->positions, sizeof(double[3]), keys, POSITION)) &&
           (!pool->colours ||
            (mesh->colours = gather(pool->colours, sizeof(float[3]), keys, POSITION))) &&
           (!corners->of[UV] || (mesh->uvs = gather(pool->uvs, sizeof(float[2]), keys, UV))) &&
           (!corners->of[NORMAL] ||
            (mesh->normals = gather(pool->normals, sizeof(float[3]), keys, NORMAL)));
}

static void assemble_mesh(void *user, size_t index, int worker) {
    assembly *job = user;
    if (!job->latest[worker]) {
        job->latest[worker] = allocate_zeroed(job->pool->count, sizeof(uint32_t));
    }
    uint32_t *latest = job->latest[worker];
    scene_mesh *mesh = &job->meshes[index];
    array keys = {0};
    if (!latest || !array_reserve(&keys, mesh->triangle_count + 2, sizeof(vertex_key)) ||
        !number_vertices(&job->corners[index], mesh, latest, &keys) ||
        !gather_vertices(job->pool, &job->corners[index], &keys, mesh)) {
        job->failed = true;
    }
    for (size_t i = 0; i < keys.count; i++) {
        latest[((const vertex_key *)keys.items)[i].of[POSITION]] = 0;
    }
    free(keys.items);
}

// Scans and most other large models are one mesh that can have the pool as it stands.
static bool fits_pool(const vertex_pool *pool, const corner_indices *corners,
                      const scene_mesh *mesh) {
    size_t corner_count = 3 * mesh->triangle_count;
    for (attribute other = UV; other < ATTRIBUTE_COUNT; other++) {
        if (corners->of[other] && corners->of[other] != mesh->indices) {
            return false;
        }
    }
    uint8_t *used = allocate_zeroed(pool->count, 1);
    const uint32_t *indices = mesh->indices;
    for (size_t i = 0; used && i < corner_count; i++) {
        used[indices[i]] = 1;
    }
    bool all_used = used && !memchr(used, 0, pool->count);
    free(used);
    return all_used;
}

static void take_pool(vertex_pool *pool, const corner_indices *corners, scene_mesh *mesh) {
    mesh->vertex_count = pool->count;
    mesh->positions = pool->positions;
    mesh->colours = pool->colours;
    mesh->uvs = corners->of[UV] ? pool->uvs : NULL;
    mesh->normals = corners->of[NORMAL] ? pool->normals : NULL;
    *pool = (vertex_pool){.uvs = mesh->uvs ? NULL : pool->uvs,
                          .normals = mesh->normals ? NULL : pool->normals};
}

bool assemble_meshes(scaphe_tracer *tracer, vertex_pool *pool, const corner_indices *corners,
                     scene_mesh *meshes, size_t count) {
    if (count == 1 && fits_pool(pool, corners, meshes)) {
        take_pool(pool, corners, meshes);
        return true;
    }
    assembly job = {pool, corners, meshes, calloc(worker_count(tracer), sizeof(uint32_t *))};
    if (!job.latest) {
        return false;
    }
    for_each_index(tracer, count, assemble_mesh, &job);
    for (size_t worker = 0; worker < worker_count(tracer); worker++) {
        free(job.latest[worker]);
    }
    free((void *)job.latest);
    return !job.failed;
}

void free_pool(vertex_pool *pool) {
    free(pool->positions);
    free(pool->colours);
    free(pool->uvs);
    free(pool->normals);
}
