#include "trace/batch/sky.h"

#include "core/points.h"

sky_memory carve_sky(size_t sun_count, carver *from) {
    size_t packets = sun_count / LANES + MAX_SKY_PATCHES;
    sky_memory memory = {.patches = carve(from, MAX_SKY_PATCHES, sizeof(sky_patch))};
    memory.packets = carve(from, packets, sizeof(sun_packet));
    memory.weights = carve(from, packets, sizeof(sun_weights));
    memory.items = carve(from, sun_count, sizeof(sort_item));
    return memory;
}

// An item's keys are the sun's u, v and, until the faces are parted, its face. Its extent is the
// sun's direction in that face.
static size_t list_suns(const batch_job *job, const local_light *eye, sort_item *items,
                        size_t per_face[FACE_COUNT]) {
    size_t count = 0;
    for (uint32_t i = 0; i < job->light_count; i++) {
        const scaphe_light *light = &job->batch->lights[job->first_light + i];
        if (light->kind == SCAPHE_SUN) {
            float in_scene[3], seen[3];
            direction_to_floats(light->direction, in_scene);
            int face = cube_face(in_scene[0], in_scene[1], in_scene[2]);
            to_face(&eye->faces[face], in_scene, seen);
            items[count++] = (sort_item){{seen[0] / seen[2], seen[1] / seen[2], (float)face},
                                         {seen[0], seen[1], seen[2]},
                                         i};
            per_face[face]++;
        }
    }
    return count;
}

static light_box joined(light_box a, light_box b) {
    return (light_box){min_float(a.low_u, b.low_u), min_float(a.low_v, b.low_v),
                       max_float(a.high_u, b.high_u), max_float(a.high_v, b.high_v), INFINITY};
}

// Returns the packet's box.
static light_box fill_packet(const batch_job *job, const sort_item *items, size_t count,
                             sun_packet *suns, sun_weights *weights) {
    light_box bounds = NO_RECEIVERS;
    for (size_t lane = 0; lane < LANES; lane++) {
        const sort_item *item = &items[min_size(lane, count - 1)];
        float u = suns->u[lane] = item->key[0], v = suns->v[lane] = item->key[1];
        bounds = joined(bounds, (light_box){u, v, u, v});
        size_t light = job->first_light + item->id;
        double unit[3];
        unit_vector(job->batch->lights[light].direction, unit);
        for (int axis = 0; axis < 3; axis++) {
            suns->direction[axis][lane] = item->half_extent[axis];
            weights->unit[axis][lane] = unit[axis];
        }
        weights->weight[lane] = light_weight(job->batch, light);
        weights->light[lane] = (uint16_t)item->id;
    }
    return bounds;
}

// Takes its packets off the front of `memory`.
static void add_patch(batch_job *job, const light_face *face, const sort_item *items, size_t count,
                      sky_memory *memory) {
    sky_patch *patch = &job->patches[job->patch_count++];
    *patch = (sky_patch){
        .face = *face, .packets = memory->packets, .weights = memory->weights, .sun_count = count};
    for (size_t group = 0; group * GROUP_TARGETS < count; group++) {
        light_box sum = NO_RECEIVERS;
        for (size_t i = 0, first = group * GROUP_TARGETS; i < LANES && first < count;
             i++, first += LANES) {
            light_box bounds = fill_packet(job, items + first, count - first, memory->packets++,
                                           memory->weights++);
            light_boxes_set(&patch->groups[group], i, bounds);
            sum = joined(sum, bounds);
        }
        light_boxes_set(&patch->root, group, sum);
    }
}

void sky_build(batch_job *job, sky_memory memory) {
    local_light eye;
    light_to_local(&(scaphe_light){SCAPHE_POINT}, job->receivers, job->scene->origin, &eye);
    size_t per_face[FACE_COUNT] = {0};
    sort_item *items = memory.items;
    size_t left = list_suns(job, &eye, items, per_face);
    job->patches = memory.patches;
    job->patch_count = 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        size_t count = per_face[face];
        if (count < left) {
            select_rank(items, left, 2, count);
        }
        order_in_runs(items, count, LANES);
        for (size_t first = 0; first < count; first += TREE_TARGETS) {
            add_patch(job, &eye.faces[face], items + first, min_size(count - first, TREE_TARGETS),
                      &memory);
        }
        items += count;
        left -= count;
    }
}
