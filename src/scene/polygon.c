// Ear clipping, in the coordinate plane on which the face looks largest. Corners are snapped to a
// fine grid, on which every test is exact, so that no two tests contradict each other.
#include "scene/polygon.h"

#include "scene/vector.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 32 };
enum { GRID_REACH = 1 << 29 }; // products of differences fit in 63 bits

typedef struct corner {
    int64_t x, y;
    uint32_t previous, next;
    bool clipped;
    bool queued, put_off; // to be tried as an ear; but only after the others
} corner;

// A corner that is not convex. Only such a one can lie inside an ear.
typedef struct dent {
    int64_t key; // its x or its y
    const corner *corner;
} dent;

typedef struct outline {
    corner *corners;
    uint32_t count;
    dent *dents[2]; // by x, and by y
    size_t dent_count;
    uint32_t *queue; // a ring, with room for every corner
    size_t taken, put;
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
        reach = max_double(reach,
                           max_double(fabs(position[x] - first[x]), fabs(position[y] - first[y])));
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
    int64_t first = ((const dent *)a)->key, second = ((const dent *)b)->key;
    return (first > second) - (first < second);
}

static const dent *first_dent_from(const dent *dents, size_t count, int64_t key) {
    while (count) {
        size_t half = count / 2;
        bool before = dents[half].key < key;
        dents += before ? half + 1 : 0;
        count = before ? count - half - 1 : half;
    }
    return dents;
}

typedef struct dent_range {
    const dent *begin, *end;
} dent_range;

static dent_range dents_among(const outline *face, int axis, int64_t a, int64_t b, int64_t c) {
    int64_t low = a < b ? a : b, high = a + b - low;
    return (dent_range){
        first_dent_from(face->dents[axis], face->dent_count, c < low ? c : low),
        first_dent_from(face->dents[axis], face->dent_count, (c > high ? c : high) + 1)};
}

// Whether the outline, which passes through `tip` a second time at `twin`, goes into the ear there.
static bool enters_ear(const corner *corners, const corner *twin, const corner *a,
                       const corner *tip, const corner *c) {
    const corner *ends[] = {&corners[twin->previous], &corners[twin->next]};
    return (turn(a, tip, ends[0]) > 0 && turn(tip, c, ends[0]) > 0) ||
           (turn(a, tip, ends[1]) > 0 && turn(tip, c, ends[1]) > 0);
}

static bool is_ear(const outline *face, const corner *tip) {
    const corner *a = &face->corners[tip->previous], *c = &face->corners[tip->next];
    int64_t area = turn(a, tip, c);
    if (area <= 0) {
        // A spike or a repeated corner goes at once. One in a straight run waits for a real ear.
        return area == 0 &&
               (a->x - tip->x) * (c->x - tip->x) + (a->y - tip->y) * (c->y - tip->y) >= 0;
    }
    dent_range by_x = dents_among(face, 0, a->x, tip->x, c->x),
               by_y = dents_among(face, 1, a->y, tip->y, c->y);
    dent_range near = by_x.end - by_x.begin < by_y.end - by_y.begin ? by_x : by_y;
    for (; near.begin < near.end; near.begin++) {
        const corner *other = near.begin->corner;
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

static void enqueue(outline *face, uint32_t at) {
    corner *tip = &face->corners[at];
    tip->put_off = tip->queued; // sparing the neighbours of a cut keeps the triangles small
    if (!tip->queued) {
        tip->queued = true;
        face->queue[face->put++ % face->count] = at;
    }
}

// Returns false if no corner in the queue is an ear.
static bool find_ear(outline *face, uint32_t *ear) {
    while (face->taken < face->put) {
        uint32_t at = face->queue[face->taken++ % face->count];
        corner *tip = &face->corners[at];
        tip->queued = false;
        if (tip->put_off) {
            enqueue(face, at);
        } else if (is_ear(face, tip)) {
            *ear = at;
            return true;
        }
    }
    return false;
}

// A cut can make ears only of its two ends, unless the outline touches itself; so there are a few
// fresh rounds. If those find none, the outline crosses itself and any cut will do.
static void clip_ears(outline *face, uint32_t *triangles) {
    uint32_t at = 0, rounds = 0;
    for (uint32_t left = face->count; left >= 3; left--) {
        if (left > 3 && !find_ear(face, &at) && rounds++ < MOST_ROUNDS) {
            for (uint32_t i = 0; i < left; i++, at = face->corners[at].next) {
                enqueue(face, at);
            }
            find_ear(face, &at);
        }
        corner *tip = &face->corners[at];
        *triangles++ = tip->previous;
        *triangles++ = at;
        *triangles++ = at = tip->next;
        face->corners[tip->previous].next = tip->next;
        face->corners[tip->next].previous = tip->previous;
        tip->clipped = true;
        enqueue(face, tip->previous);
        enqueue(face, tip->next);
    }
}

const uint32_t *triangulate(triangulator *scratch, const double *positions,
                            const uint32_t *vertices, uint32_t count) {
    static const uint32_t whole[] = {0, 1, 2};
    if (count == 3) {
        return whole;
    }
    if (!array_reserve(&scratch->corners, count, sizeof(corner)) ||
        !array_reserve(&scratch->dents, count, sizeof(dent[2])) ||
        !array_reserve(&scratch->queue, count, sizeof(uint32_t)) ||
        !array_reserve(&scratch->triangles, count, sizeof whole)) {
        return NULL;
    }
    dent *dents = scratch->dents.items;
    outline face = {
        scratch->corners.items, count, {dents, dents + count}, .queue = scratch->queue.items};
    flatten(positions, vertices, count, face.corners);
    for (const corner *tip = face.corners; tip < face.corners + count; tip++) {
        if (turn_at(face.corners, tip) <= 0) {
            face.dents[0][face.dent_count] = (dent){tip->x, tip};
            face.dents[1][face.dent_count++] = (dent){tip->y, tip};
        }
    }
    uint32_t *triangles = scratch->triangles.items;
    if (face.dent_count) {
        qsort(face.dents[0], face.dent_count, sizeof(dent), compare_dents);
        qsort(face.dents[1], face.dent_count, sizeof(dent), compare_dents);
        clip_ears(&face, triangles);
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
    free(scratch->queue.items);
    free(scratch->triangles.items);
}
