#include "trace/casters/patches.h"

#include "core/error.h"
#include "trace/casters/hierarchy.h"

#include <string.h>

// Vertices and triangles are numbered from the start of the part.
typedef struct patchwork {
    uint32_t *corners, *cutouts; // as they were
    uint32_t *around;            // the triangles at each vertex in turn
    uint32_t *next_around, *end_around;
    bool *is_taken;
    uint32_t *frontier; // a stack of vertices, whose top from `head` on is the patch's own queue
    size_t head, top;
} patchwork;

static patchwork carve_patchwork(carver *from, soup_size size) {
    patchwork work = {0};
    work.corners = carve(from, 3 * size.triangles, sizeof(uint32_t));
    work.cutouts = carve(from, size.triangles, sizeof(uint32_t));
    work.around = carve(from, 3 * size.triangles, sizeof(uint32_t));
    work.next_around = carve(from, size.vertices, sizeof(uint32_t));
    work.end_around = carve(from, size.vertices, sizeof(uint32_t));
    work.is_taken = carve(from, size.triangles, sizeof(bool));
    work.frontier = carve(from, 3 * size.triangles, sizeof(uint32_t));
    return work;
}

static void list_triangles_around(const patchwork *work, soup_size size) {
    memset(work->end_around, 0, size.vertices * sizeof *work->end_around);
    for (size_t i = 0; i < 3 * size.triangles; i++) {
        work->end_around[work->corners[i]]++;
    }
    for (uint32_t vertex = 0, total = 0; vertex < size.vertices; vertex++) {
        uint32_t count = work->end_around[vertex];
        work->next_around[vertex] = work->end_around[vertex] = total;
        total += count;
    }
    for (size_t i = 0; i < 3 * size.triangles; i++) {
        work->around[work->end_around[work->corners[i]]++] = (uint32_t)(i / 3);
    }
}

// The nearest triangle not yet taken: at the patch's oldest vertex, else at the newest left over
// from earlier patches, else the first in the mesh's own order.
static uint32_t next_triangle(patchwork *work, uint32_t *first_untaken) {
    while (work->top) {
        bool is_left_over = work->head >= work->top;
        size_t place = is_left_over ? work->top - 1 : work->head;
        uint32_t vertex = work->frontier[place];
        while (work->next_around[vertex] < work->end_around[vertex]) {
            uint32_t triangle = work->around[work->next_around[vertex]++];
            if (!work->is_taken[triangle]) {
                work->head = place;
                return triangle;
            }
        }
        work->top -= is_left_over;
        work->head = place + !is_left_over;
    }
    while (work->is_taken[*first_untaken]) {
        ++*first_untaken;
    }
    return *first_untaken;
}

scaphe_status order_in_patches(const scaphe_allocator *allocator, local_soup *soup, soup_size start,
                               soup_size size, scaphe_error *error) {
    if (size.triangles <= LANES) {
        return SCAPHE_OK;
    }
    carver measure = {0};
    carve_patchwork(&measure, size);
    char *memory = memory_allocate(allocator, measure.used, 1);
    if (!memory) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory to order %zu triangles",
                       size.triangles);
    }
    patchwork work = carve_patchwork(&(carver){memory}, size);
    uint32_t *indices = (uint32_t *)soup->indices.data + 3 * start.triangles;
    uint32_t *cutouts = soup->cutouts.data;
    for (size_t i = 0; i < 3 * size.triangles; i++) {
        work.corners[i] = indices[i] - (uint32_t)start.vertices;
    }
    if (cutouts) {
        memcpy(work.cutouts, cutouts + start.triangles, size.triangles * sizeof *cutouts);
    }
    memset(work.is_taken, 0, size.triangles * sizeof *work.is_taken);
    list_triangles_around(&work, size);

    uint32_t first_untaken = 0;
    for (size_t place = 0; place < size.triangles; place++) {
        if ((start.triangles + place) % LANES == 0) {
            work.head = work.top;
        }
        size_t triangle = next_triangle(&work, &first_untaken);
        work.is_taken[triangle] = true;
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = work.corners[3 * triangle + corner];
            work.frontier[work.top++] = vertex;
            indices[3 * place + corner] = vertex + (uint32_t)start.vertices;
        }
        if (cutouts) {
            cutouts[start.triangles + place] = work.cutouts[triangle];
        }
    }
    memory_release(allocator, memory);
    return SCAPHE_OK;
}
