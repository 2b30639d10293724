#include "receivers.h"

#include <stdlib.h>

enum { TILE_SIDE = 4 };

#define NO_PIXEL UINT32_MAX

typedef struct camera_job {
    const embree_scene *scene;
    const camera *from;
    const scaphe_light *light;
    vec3d forward, right, down; // the last two are one pixel long
    receiver_order order;
    receiver_list *list;
} camera_job;

receiver receiver_on(const vec3d corners[3], vec3d position, vec3d normal) {
    double reach = 0;
    for (int i = 0; i < 3; i++) {
        reach = fmax(reach, vec3d_length(corners[i]));
    }
    receiver result = {0};
    vec3d_store_floats(result.position, position);
    vec3d_store_floats(result.lifted, vec3d_along(position, normal, 6e-7 * reach));
    return result;
}

static size_t tiles_across(int pixels) {
    return ((size_t)pixels + TILE_SIDE - 1) / TILE_SIDE;
}

static size_t tile_of(int width, size_t x, size_t y) {
    return y / TILE_SIDE * tiles_across(width) + x / TILE_SIDE;
}

bool receivers_share_tile(const receiver_list *list, size_t first, size_t second) {
    uint32_t a = list->items[first].pixel, b = list->items[second].pixel, width = list->width;
    return tile_of(list->width, a % width, a / width) == tile_of(list->width, b % width, b / width);
}

static void cast_pixel(const camera_job *job, size_t x, size_t y, receiver *slot) {
    const camera *from = job->from;
    vec3d direction = vec3d_along(job->forward, job->right, (double)x + 0.5 - from->width / 2.0);
    direction = vec3d_along(direction, job->down, (double)y + 0.5 - from->height / 2.0);
    struct RTCRayHit query = {
        .ray = {(float)from->eye.x, (float)from->eye.y, (float)from->eye.z, 0, (float)direction.x,
                (float)direction.y, (float)direction.z, .tfar = INFINITY, .mask = UINT32_MAX},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}},
    };
    rtcIntersect1(job->scene->handle, &query, NULL);
    const struct RTCHit *hit = &query.hit;
    if (hit->geomID == RTC_INVALID_GEOMETRY_ID) {
        return;
    }
    size_t pixel = y * (size_t)from->width + x;
    job->list->covered[pixel] = true;
    unsigned mesh = hit->instID[0] == RTC_INVALID_GEOMETRY_ID ? hit->geomID : hit->instID[0];
    vec3d corners[3];
    caster_corners(&job->scene->casters->meshes[mesh], hit->instPrimID[0], hit->primID, corners);
    vec3d position = vec3d_on_triangle(corners, hit->u, hit->v);
    vec3d normal = vec3d_unit(vec3d_triangle_normal(corners));
    normal = vec3d_scale(normal, vec3d_dot(normal, direction) > 0 ? -1 : 1);
    if (vec3d_dot(normal, towards_light(job->light, position)) > 0) {
        *slot = receiver_on(corners, position, normal);
        slot->pixel = (uint32_t)pixel;
    }
}

static void cast_row(void *user, size_t y, int worker) {
    (void)worker;
    const camera_job *job = user;
    int width = job->from->width;
    for (size_t x = 0; x < (size_t)width; x++) {
        size_t slot =
            (tile_of(width, x, y) * TILE_SIDE + y % TILE_SIDE) * TILE_SIDE + x % TILE_SIDE;
        cast_pixel(job, x, y, &job->list->items[job->order == ORDER_TILES ? slot : y * width + x]);
    }
}

static void shuffle(receiver_list *list) {
    random_state random = {1};
    for (size_t left = list->count; left > 1; left--) {
        receiver *chosen = &list->items[random_below(&random, left)], last = list->items[left - 1];
        list->items[left - 1] = *chosen;
        *chosen = last;
    }
}

receiver_list receivers_seen(const bench *self, const embree_scene *scene, const camera *from,
                             const scaphe_light *light, receiver_order order) {
    size_t slots = tiles_across(from->width) * tiles_across(from->height) * TILE_SIDE * TILE_SIDE;
    receiver_list list = {.items = must_allocate(slots, sizeof *list.items),
                          .width = from->width,
                          .covered = must_allocate(slots, sizeof *list.covered)};
    for (size_t slot = 0; slot < slots; slot++) {
        list.items[slot].pixel = NO_PIXEL;
    }
    double pixel_size = 2 * tan(from->fov * FULL_TURN / 720) / from->height;
    camera_job job = {scene, from, light, .order = order, .list = &list};
    job.forward = vec3d_unit(vec3d_sub(from->target, from->eye));
    job.right = vec3d_scale(vec3d_unit(vec3d_cross(job.forward, from->up)), pixel_size);
    job.down = vec3d_cross(job.forward, job.right);
    scaphe_parallel_for(self->tracer, (size_t)from->height, cast_row, &job);

    for (size_t slot = 0; slot < slots; slot++) {
        if (list.items[slot].pixel != NO_PIXEL) {
            list.items[list.count++] = list.items[slot];
        }
    }
    if (order == ORDER_RANDOM) {
        shuffle(&list);
    }
    return list;
}

void receivers_free(receiver_list *list) {
    free(list->items);
    free(list->covered);
}

scaphe_points receiver_positions(const receiver_list *list) {
    float *positions = must_allocate(list->count, sizeof(float[3]));
    for (size_t i = 0; i < 3 * list->count; i++) {
        positions[i] = list->items[i / 3].position[i % 3];
    }
    return (scaphe_points){positions, list->count};
}
