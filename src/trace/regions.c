#include "trace/regions.h"

#include "core/numbers.h"
#include "core/points.h"

enum { KEY_FACE = 2 };

static size_t take_samples(const local_light *light, const scaphe_points *positions,
                           const double origin[3], size_t wanted, sort_item *samples) {
    for (size_t i = 0; i < wanted; i++) {
        points_to_local(positions, sample_index(i, wanted, positions->count), 1, origin,
                        samples[i].key);
    }
    size_t count = 0;
    for (size_t i = 0; i < wanted; i++) {
        const float *in_scene = samples[i].key;
        int index = face_of_point(light, in_scene[0], in_scene[1], in_scene[2]);
        const light_face *face = &light->faces[index];
        float point[3];
        to_face(face, in_scene, point);
        float *key = samples[count].key;
        for (int axis = 0; axis < 2; axis++) {
            key[axis] = face->is_sun
                            ? point[axis] - (float)face->shear[axis] * point[2]
                            : (point[axis] - face->light[axis]) / (point[2] - face->light[2]);
        }
        key[KEY_FACE] = (float)index;
        count += isfinite(key[0]) && isfinite(key[1]);
    }
    return count;
}

// `cell` is as the limits are.
static void split(region_map *map, int node, int depth, quad cell, size_t regions,
                  sort_item *samples, size_t count) {
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = min_float(low[axis], samples[i].key[axis]);
            high[axis] = max_float(high[axis], samples[i].key[axis]);
        }
    }
    float width = high[0] - low[0], height = high[1] - low[1];
    if (regions <= 1) {
        map->nodes[node] = (region_node){INFINITY, 0, (uint8_t)node, (uint8_t)map->region_count};
        float widest = count > 1 ? (width + height) * map->widest_share : 0;
        map->limits[map->region_count] = cell + widest * 0.125F;
        map->widest_packet[map->region_count++] = widest;
        map->depth = depth > map->depth ? depth : map->depth;
        return;
    }
    int axis = height > width, lesser = map->node_count;
    size_t before = count * (regions / 2) / regions;
    select_rank(samples, count, axis, before);
    map->nodes[node] = (region_node){samples[before].key[axis], (uint8_t)axis, (uint8_t)lesser, 0};
    map->node_count += 2;
    quad below = cell, above = cell;
    below[axis + 2] = map->nodes[node].cut;
    above[axis] = -map->nodes[node].cut;
    split(map, lesser, depth + 1, below, regions / 2, samples, before);
    split(map, lesser + 1, depth + 1, above, regions - regions / 2, samples + before,
          count - before);
}

void region_map_build(region_map *map, const local_light *light, const scaphe_points *positions,
                      const double origin[3], size_t wanted, size_t triangle_count,
                      sort_item *samples) {
    // Dissolving a packet has a cost for each receiver, and keeping a wide one for each triangle.
    float balance = sqrtf((float)positions->count / (float)(triangle_count + 1));
    map->widest_share = min_float(max_float(0.08F * balance, 0.08F), 0.5F);

    // Each face gets a region even if no sample fell on it.
    wanted = min_size(wanted, MAX_REGIONS - FACE_COUNT);
    size_t total = take_samples(light, positions, origin,
                                min_size(wanted * SAMPLES_PER_REGION, positions->count), samples);
    map->node_count = light->face_count;
    map->depth = map->region_count = 0;
    size_t left = total;
    for (int face = 0; face < light->face_count; face++) {
        size_t count = 0;
        for (size_t i = 0; i < left; i++) {
            count += samples[i].key[KEY_FACE] == (float)face;
        }
        if (count && count < left) {
            select_rank(samples, left, KEY_FACE, count);
        }
        int first = map->region_count;
        split(map, face, 0, (quad){0} + INFINITY,
              count ? min_size(divide_up(count * wanted, total), count) : 1, samples, count);
        memset(map->face + first, face, (size_t)(map->region_count - first));
        samples += count;
        left -= count;
    }
    for (int i = 0; light->kind != SCAPHE_SUN && i < map->region_count; i++) {
        map->limits[i] = -quad_max(-map->limits[i], (quad){-1, -1, -1, -1});
    }
}

// A level at a time, so that many walks overlap.
void region_map_find(const region_map *map, const float (*points)[2], uint8_t *restrict places,
                     size_t count) {
    for (int level = 0; level < map->depth; level++) {
        for (size_t i = 0; i < count; i++) {
            places[i] = region_child(map, places[i], points[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = map->nodes[places[i]].region;
    }
}
