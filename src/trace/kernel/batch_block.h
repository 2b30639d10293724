// A block of receivers that lie close together goes through all of a round's lights while it is in
// the cache. Its order in space serves as the tree in every light's view.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_BLOCK_H
#define SCAPHE_TRACE_KERNEL_BATCH_BLOCK_H

#include "trace/kernel/batch_block_walk.h"

enum { WORD_LIGHTS = 32 };

// Lanes past the last receiver repeat it.
typedef struct receiver_block {
    const batch_job *job;
    const sort_item *items;
    size_t count, packet_count;
    vector_rows *positions, *normals;
    unit_rows *unit_normals;
    double (*sums)[LANES];
    uint32_t (*words)[LANES]; // a bit for each of the last 32 lights
    uint16_t *aimless;        // the lanes with a zero normal
    uint16_t *waiting, *lit;  // for the current light
    block_walk *walk;
} receiver_block;

static receiver_block carve_block(const batch_job *job, carver *from) {
    size_t packets = job->per_task / LANES;
    receiver_block made = {job, .walk = carve(from, 1, sizeof(block_walk))};
    receiver_rows *rows = carve(from, packets, sizeof(receiver_rows));
    made.positions = carve(from, packets, sizeof(vector_rows));
    made.normals = carve(from, packets, sizeof(vector_rows));
    made.unit_normals = carve(from, job->batch->cosine ? packets : 0, sizeof(unit_rows));
    made.sums = carve(from, packets, sizeof *made.sums);
    made.words = carve(from, packets, sizeof *made.words);
    made.aimless = carve(from, packets, sizeof(uint16_t));
    made.waiting = carve(from, packets, sizeof(uint16_t));
    made.lit = carve(from, packets, sizeof(uint16_t));
    if (made.walk) {
        made.walk->scene = job->scene;
        made.walk->rows = rows;
    }
    return made;
}

static size_t block_size(const batch_job *job) {
    carver measure = {0};
    carve_block(job, &measure);
    return measure.used;
}

INLINE size_t receiver_at(const receiver_block *self, size_t place) {
    return self->job->first_sorted + self->items[min_size(place, self->count - 1)].id;
}

static void read_block(const receiver_block *self) {
    const scaphe_points *normals = &self->job->receivers->normals;
    bool has_units = self->job->batch->cosine;
    memset(self->sums, 0, self->packet_count * sizeof *self->sums);
    memset(self->words, 0, self->packet_count * sizeof *self->words);
    memset(self->aimless, 0, self->packet_count * sizeof *self->aimless);
    for (size_t place = 0; place < self->packet_count * LANES; place++) {
        size_t i = place / LANES, lane = place % LANES;
        double normal[3] = {0}, unit[3] = {0};
        if (normals->data) {
            point_read(normals, receiver_at(self, place), normal);
        }
        self->aimless[i] |= (uint16_t)((!normal[0] && !normal[1] && !normal[2]) << lane);
        for (int axis = 0; axis < 3; axis++) {
            self->positions[i].axis[axis][lane] =
                self->items[min_size(place, self->count - 1)].key[axis];
            self->normals[i].axis[axis][lane] = (float)normal[axis];
        }
        if (has_units) {
            unit_vector(normal, unit);
            for (int axis = 0; axis < 3; axis++) {
                self->unit_normals[i].axis[axis][lane] = unit[axis];
            }
        }
    }
}

// One light ---------------------------------------------------------------------------------------

__attribute__((noinline)) static unsigned
lanes_facing(const receiver_block *self, const local_light *light, size_t i, unsigned lanes) {
    FOR_EACH_BIT (lane, lanes) {
        double normal[3];
        point_read(&self->job->receivers->normals, receiver_at(self, i * LANES + lane), normal);
        const float *at = self->items[i * LANES + lane].key;
        lanes &= ~((unsigned)!normal_faces_light(light, normal, at) << lane);
    }
    return lanes;
}

// Sets the lanes that only a triangle can darken to wait for one.
static void face_block(const receiver_block *self, const local_light *light) {
    for (size_t i = 0; i < self->packet_count; i++) {
        unsigned lanes = first_lanes(self->count - i * LANES);
        if (self->aimless[i] != ALL_LANES) {
            unsigned facing,
                away = facing_away(light, &self->positions[i], &self->normals[i], &facing);
            unsigned doubtful = lanes & ~(facing | away | self->aimless[i]);
            lanes &=
                facing | self->aimless[i] | (doubtful ? lanes_facing(self, light, i, doubtful) : 0);
        }
        if (light->kind == SCAPHE_SPOT) {
            lanes &= ~outside_cone(light, &self->positions[i]);
        }
        self->waiting[i] = (uint16_t)lanes;
        self->lit[i] = 0;
    }
}

// Traces the waiting receivers that one face sees. None waits before packet `first`.
static void trace_block_face(const receiver_block *self, const light_face *face, size_t first) {
    block_walk *walk = self->walk;
    start_block_walk(walk, face);
    for (size_t i = first; i < self->packet_count; i++) {
        if (self->waiting[i]) {
            self->waiting[i] &=
                (uint16_t)~add_packet(walk, i, &self->positions[i], self->waiting[i]);
        }
    }
    finish_block_walk(walk, self->job);
    FOR_EACH_BIT (group, walk->live.groups) {
        FOR_EACH_BIT (i, walk->live.packets[group]) {
            self->lit[group * LANES + i] |= walk->live.lanes[group * LANES + i];
        }
    }
}

static void add_to_sums(const receiver_block *self, size_t light) {
    const scaphe_batch *batch = self->job->batch;
    const scaphe_light *source = &batch->lights[light];
    double weights[LANES], unit[3];
    for (int lane = 0; lane < LANES; lane++) {
        weights[lane] = light_weight(batch, light);
    }
    for (size_t i = 0; !batch->cosine && i < self->packet_count; i++) {
        add_lit_lanes(self->sums[i], self->lit[i], weights, NULL, NULL);
    }
    bool is_sun = source->kind == SCAPHE_SUN && unit_vector(source->direction, unit);
    for (size_t i = 0; batch->cosine && i < self->packet_count; i++) {
        unsigned together = is_sun ? self->lit[i] & ~self->aimless[i] : 0;
        if (together) {
            add_lit_lanes(self->sums[i], together, weights, self->unit_normals[i].axis, unit);
        }
        FOR_EACH_BIT (lane, self->lit[i] & ~together) {
            self->sums[i][lane] += weights[0] * cosine_of(source, self->job->receivers,
                                                          receiver_at(self, i * LANES + lane));
        }
    }
}

// Writes the words out once they are full, or after the round's last light.
static void add_to_bits(const receiver_block *self, size_t light) {
    const batch_job *job = self->job;
    wide bit = (wide)((wide_bits){0} + (int32_t)(1U << light % WORD_LIGHTS));
    for (size_t i = 0; i < self->packet_count; i++) {
        FOR_EACH_PART (lane) {
            wide_bits words;
            memcpy(&words, self->words[i] + lane, sizeof words);
            words |=
                (wide_bits)wide_select(mask_from_bits(self->lit[i] >> lane), bit, wide_splat(0));
            memcpy(self->words[i] + lane, &words, sizeof words);
        }
    }
    if ((light + 1) % WORD_LIGHTS && light + 1 < job->first_light + job->light_count) {
        return;
    }
    const scaphe_batch batch = *job->batch;
    size_t start = light / WORD_LIGHTS * sizeof(uint32_t), bytes = light % WORD_LIGHTS / 8 + 1;
    for (size_t place = 0; place < self->count; place++) {
        uint8_t *to = lit_row(&batch, receiver_at(self, place)) + start;
        const uint32_t *word = &self->words[place / LANES][place % LANES];
        if (bytes == sizeof *word) {
            memcpy(to, word, sizeof *word); // every target is little-endian
        } else {
            memcpy(to, word, bytes);
        }
    }
    memset(self->words, 0, self->packet_count * sizeof *self->words);
}

static void trace_block_light(const receiver_block *self, size_t index) {
    const batch_job *job = self->job;
    local_light light;
    light_to_local(&job->batch->lights[index], job->receivers, job->scene->origin, &light);
    face_block(self, &light);
    for (size_t i = 0; i < self->packet_count; i++) {
        while (self->waiting[i]) {
            int lane = __builtin_ctz(self->waiting[i]);
            const float *at = self->items[i * LANES + (size_t)lane].key;
            trace_block_face(self, &light.faces[face_of_point(&light, at[0], at[1], at[2])], i);

            // If its own face has not seen it, the receiver is at the light.
            self->lit[i] |= self->waiting[i] & 1U << lane;
            self->waiting[i] &= (uint16_t) ~(1U << lane);
        }
    }
    if (job->batch->sums) {
        add_to_sums(self, index);
    }
    if (job->batch->lit_bits) {
        add_to_bits(self, index);
    }
}

static void trace_block(void *user, size_t task, int worker) {
    const batch_job *job = user;
    receiver_block self =
        carve_block(job, &(carver){job->worker_memory + (size_t)worker * job->worker_size});
    size_t first = job->first_receiver + task * job->per_task;
    sort_item *items = job->sorted + (first - job->first_sorted);
    self.items = items;
    self.count = min_size(job->per_task, job->end_receiver - first);
    self.packet_count = divide_up(self.count, LANES);
    order_in_runs(items, self.count, LANES);
    read_block(&self);
    for (size_t i = 0; i < job->light_count; i++) {
        trace_block_light(&self, job->first_light + i);
    }
    for (size_t place = 0; job->batch->sums && place < self.count; place++) {
        job->batch->sums[receiver_at(&self, place)] += self.sums[place / LANES][place % LANES];
    }
}

#endif
