#include "scene/edges.h"

#include "core/error.h"
#include "scene/array.h"
#include "scene/parallel.h"
#include "scene/weld.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_UNSORTED_LIST = 16 };

// Each edge is listed under its lower end, once for each of its triangles.
typedef struct edge_lists {
    uint32_t *ends; // per vertex, where its list ends
    uint32_t *others;
    atomic_size_t edges, open_edges, non_manifold_edges;
} edge_lists;

static int compare_vertices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static bool count_lists(void *user, size_t begin, size_t end) {
    edge_lists *lists = user;
    // How many edges have at least one, two and three triangles.
    size_t at_least[4] = {0};
    for (size_t vertex = begin; vertex < end; vertex++) {
        size_t start = vertex ? lists->ends[vertex - 1] : 0, count = lists->ends[vertex] - start;
        uint32_t *others = lists->others + start;
        bool sorted = count > LONGEST_UNSORTED_LIST;
        if (sorted) {
            qsort(others, count, sizeof *others, compare_vertices);
        }
        for (size_t i = 0; i < count; i++) {
            size_t repeats = 0;
            for (size_t earlier = sorted && i > 3 ? i - 3 : 0; earlier < i; earlier++) {
                repeats += others[earlier] == others[i];
            }
            at_least[repeats < 3 ? repeats : 3]++;
        }
    }
    lists->edges += at_least[0];
    lists->open_edges += at_least[0] - at_least[1];
    lists->non_manifold_edges += at_least[2];
    return true;
}

// Counts the lists' lengths or, once they have room, fills them. Returns the collapsed triangles.
static size_t list_edges(const scene_mesh *const *meshes, size_t count, const uint32_t *places,
                         edge_lists *lists) {
    size_t collapsed = 0;
    for (size_t m = 0; m < count; places += meshes[m++]->vertex_count) {
        for (size_t t = 0; t < meshes[m]->triangle_count; t++) {
            const uint32_t *corners = meshes[m]->indices + 3 * t;
            uint32_t a = places[corners[0]], b = places[corners[1]], c = places[corners[2]];
            uint32_t low = a < b ? a : b, high = a < b ? b : a;
            low = c < low ? c : low;
            high = c > high ? c : high;
            uint32_t middle = a ^ b ^ c ^ low ^ high;
            if (middle == low || middle == high) {
                collapsed++;
                continue;
            }
            if (lists->others) {
                lists->others[lists->ends[low]] = middle;
                lists->others[lists->ends[low] + 1] = high;
                lists->others[lists->ends[middle]] = high;
            }
            lists->ends[low] += 2;
            lists->ends[middle]++;
        }
    }
    return collapsed;
}

static uint32_t *weld_meshes(const scene_mesh *const *meshes, size_t count, size_t vertex_count) {
    if (count == 1) {
        return weld_positions(meshes[0]->positions, vertex_count);
    }
    double *positions = allocate(vertex_count, sizeof(double[3]));
    for (size_t m = 0, at = 0; positions && m < count; at += meshes[m++]->vertex_count) {
        memcpy(positions + 3 * at, meshes[m]->positions,
               meshes[m]->vertex_count * sizeof(double[3]));
    }
    uint32_t *places = positions ? weld_positions(positions, vertex_count) : NULL;
    free(positions);
    return places;
}

static bool count_group(scaphe_tracer *tracer, const scene_mesh *const *meshes, size_t count,
                        edge_census *census) {
    size_t vertex_count = 0, copies = meshes[0]->placements ? meshes[0]->placement_count : 1;
    for (size_t m = 0; m < count; m++) {
        vertex_count += meshes[m]->vertex_count;
    }
    uint32_t *places = weld_meshes(meshes, count, vertex_count), total = 0;
    edge_lists lists = {.ends = places ? allocate_zeroed(vertex_count, sizeof(uint32_t)) : NULL};
    if (lists.ends) {
        census->collapsed_triangles += copies * list_edges(meshes, count, places, &lists);
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            census->vertices += places[vertex] == vertex ? copies : 0;
            total += lists.ends[vertex];
            lists.ends[vertex] = total - lists.ends[vertex];
        }
        lists.others = allocate(total, sizeof(uint32_t));
    }
    bool done = lists.others;
    if (done) {
        list_edges(meshes, count, places, &lists);
        for_each_range(tracer, vertex_count, count_lists, &lists);
        census->edges += copies * lists.edges;
        census->open_edges += copies * lists.open_edges;
        census->non_manifold_edges += copies * lists.non_manifold_edges;
    }
    free(places);
    free(lists.ends);
    free(lists.others);
    return done;
}

static int compare_placements(const void *a, const void *b) {
    const scene_mesh *first = *(const scene_mesh *const *)a,
                     *second = *(const scene_mesh *const *)b;
    if (first->placement_count != second->placement_count) {
        return first->placement_count < second->placement_count ? -1 : 1;
    }
    size_t size = first->placement_count * sizeof(scaphe_placement);
    return size ? memcmp((const void *)first->placements, (const void *)second->placements, size)
                : 0;
}

scaphe_status count_edges(scaphe_tracer *tracer, const loaded_scene *scene, edge_census *census,
                          scaphe_error *error) {
    *census = (edge_census){0};
    const scene_mesh **meshes = allocate(scene->mesh_count, sizeof(scene_mesh *));
    bool done = meshes;
    for (size_t m = 0; done && m < scene->mesh_count; m++) {
        meshes[m] = &scene->meshes[m];
    }
    if (done) {
        qsort((void *)meshes, scene->mesh_count, sizeof(scene_mesh *), compare_placements);
    }
    for (size_t first = 0, end = 1; done && first < scene->mesh_count; first = end++) {
        while (end < scene->mesh_count && !compare_placements(&meshes[first], &meshes[end])) {
            end++;
        }
        done = count_group(tracer, meshes + first, end - first, census);
    }
    free((void *)meshes);
    return done ? SCAPHE_OK : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
}
