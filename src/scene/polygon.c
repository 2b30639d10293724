// Ear clipping, in the coordinate plane on which the face looks largest. Corners are snapped to a
// fine grid, on which every test is exact, so that no two tests contradict each other.
#include "scene/polygon.h"

#include "scene/vector.h"

#include <stdlib.h>

enum { GRID_REACH = 1 << 29 }; // products of differences fit in 63 bits

typedef struct corner {
    int64_t x, y;
    uint32_t previous, next;
    bool clipped;
} corner;

// A corner that is not convex. Only such a one can lie inside an ear.
typedef struct dent {
    int64_t x;
    const corner *corner;
} dent;

typedef struct outline {
    corner *corners;
    dent *dents; // by x
    size_t dent_count;
    size_t tests_left; // bounds the time spent on an outline that crosses itself
} outline;

// Positive if the way from a over b to c turns left.
static int64_t turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static int64_t turn_at(const corner *corners, const corner *tip) {
    return turn(&corners[tip->previous], tip, &corners[tip->next]);
}

static bool same_place(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

// Leaves the outline anticlockwise.
static void flatten(const double *positions, const uint32_t *vertices, uint32_t count,
                    corner *corners) {
    const double *first = positions + 3 * (size_t)vertices[0];
    vec3d sum = {0};
    for (uint32_t i = 2; i < count; i++) {
        vec3d fan[] = {vec3d_load(first), position_at(positions, vertices[i - 1]),
                       position_at(positions, vertices[i])};
        sum = vec3d_add(sum, vec3d_triangle_normal(fan));
    }
    double area[3] = {sum.x, sum.y, sum.z};
    int dropped = fabs(area[0]) > fabs(area[1]) ? 0 : 1;
    dropped = fabs(area[dropped]) > fabs(area[2]) ? dropped : 2;
    int x = (dropped + (area[dropped] < 0 ? 2 : 1)) % 3, y = 3 - dropped - x;
    double reach = 1e-200;
    for (uint32_t i = 1; i < count; i++) {
        const double *position = positions + 3 * (size_t)vertices[i];
        reach = larger(reach, larger(fabs(position[x] - first[x]), fabs(position[y] - first[y])));
    }
    double scale = GRID_REACH / reach;
    for (uint32_t i = 0; i < count; i++) {
        const double *position = positions + 3 * (size_t)vertices[i];
        corners[i] = (corner){.x = (int64_t)((position[x] - first[x]) * scale),
                              .y = (int64_t)((position[y] - first[y]) * scale),
                              .previous = i ? i - 1 : count - 1,
                              .next = i + 1 < count ? i + 1 : 0};
    }
}

static int compare_dents(const void *a, const void *b) {
    int64_t first = ((const dent *)a)->x, second = ((const dent *)b)->x;
    return (first > second) - (first < second);
}

static size_t first_dent_from(const outline *face, int64_t x) {
    size_t low = 0, high = face->dent_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (face->dents[middle].x < x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Whether the outline, which passes through `tip` a second time at `twin`, goes into the ear there.
static bool enters_ear(const corner *corners, const corner *twin, const corner *a,
                       const corner *tip, const corner *c) {
    const corner *ends[] = {&corners[twin->previous], &corners[twin->next]};
    return (turn(a, tip, ends[0]) > 0 && turn(tip, c, ends[0]) > 0) ||
           (turn(a, tip, ends[1]) > 0 && turn(tip, c, ends[1]) > 0);
}

static bool is_ear(outline *face, const corner *tip) {
    const corner *a = &face->corners[tip->previous], *c = &face->corners[tip->next];
    int64_t area = turn(a, tip, c);
    if (area <= 0) {
        // A spike or a repeated corner goes at once. One in a straight run waits for a real ear.
        return area == 0 &&
               (a->x - tip->x) * (c->x - tip->x) + (a->y - tip->y) * (c->y - tip->y) >= 0;
    }
    int64_t left = a->x < c->x ? a->x : c->x, right = a->x + c->x - left;
    right = tip->x > right ? tip->x : right;
    size_t i = first_dent_from(face, tip->x < left ? tip->x : left);
    for (; i < face->dent_count && face->dents[i].x <= right && face->tests_left; i++) {
        face->tests_left--;
        const corner *other = face->dents[i].corner;
        if (other->clipped || other == tip || turn(c, a, other) < 0 || turn(a, tip, other) < 0 ||
            turn(tip, c, other) < 0 || same_place(other, a) || same_place(other, c)) {
            continue;
        }
        if (!same_place(other, tip) || enters_ear(face->corners, other, a, tip, c)) {
            return false;
        }
    }
    return true;
}

static void clip_ears(outline *face, uint32_t count, uint32_t *triangles) {
    uint32_t at = 1, misses = 0;
    for (uint32_t left = count; left >= 3;) {
        corner *tip = &face->corners[at];
        // After a whole round without an ear the outline crosses itself, and any cut will do.
        bool stuck = misses >= left || !face->tests_left;
        if (left > 3 && !stuck && !is_ear(face, tip)) {
            at = tip->next;
            misses++;
            face->tests_left -= face->tests_left > 0;
            continue;
        }
        *triangles++ = tip->previous;
        *triangles++ = at;
        *triangles++ = tip->next;
        face->corners[tip->previous].next = tip->next;
        face->corners[tip->next].previous = tip->previous;
        tip->clipped = true;
        at = face->corners[tip->next].next; // skipping one keeps the triangles small
        misses = 0;
        left--;
    }
}

const uint32_t *triangulate(triangulator *scratch, const double *positions,
                            const uint32_t *vertices, uint32_t count) {
    static const uint32_t whole[] = {0, 1, 2};
    if (count == 3) {
        return whole;
    }
    if (!array_reserve(&scratch->corners, count, sizeof(corner)) ||
        !array_reserve(&scratch->dents, count, sizeof(dent)) ||
        !array_reserve(&scratch->triangles, count, sizeof whole)) {
        return NULL;
    }
    outline face = {.corners = scratch->corners.items,
                    .dents = scratch->dents.items,
                    .tests_left = 4 * (size_t)count * count + 1000};
    flatten(positions, vertices, count, face.corners);
    for (const corner *tip = face.corners; tip < face.corners + count; tip++) {
        if (turn_at(face.corners, tip) <= 0) {
            face.dents[face.dent_count++] = (dent){tip->x, tip};
        }
    }
    uint32_t *triangles = scratch->triangles.items;
    if (face.dent_count) {
        qsort(face.dents, face.dent_count, sizeof(dent), compare_dents);
        clip_ears(&face, count, triangles);
        return triangles;
    }
    for (uint32_t i = 0; i < count - 2; i++) {
        triangles[3 * i] = 0;
        triangles[3 * i + 1] = i + 1;
        triangles[3 * i + 2] = i + 2;
    }
    return triangles;
}

void triangulator_free(triangulator *scratch) {
    free(scratch->corners.items);
    free(scratch->dents.items);
    free(scratch->triangles.items);
}
