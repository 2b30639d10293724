// The static and moving cases, side by side. Embree enters in every way that might be its fastest.
#include "embree_rays.h"
#include "measures.h"
#include "scaphe_frame.h"

#include <stdlib.h>
#include <string.h>

enum { TEAM_SCAPHE, TEAM_EMBREE, TEAM_REFIT };
enum { MAX_WAYS = 5, MAX_CONTENDERS = 1 + 2 * (MAX_WAYS + 1) };

typedef struct duel {
    const bench *self;
    const workload *work;
    receiver_list receivers;
    ray_blocks blocks[2];
    size_t layout_count;
    embree_frame ways[MAX_WAYS]; // of tracing, the best first once that is known
    size_t way_count;
    json_t *row;
} duel;

static void list_ways(duel *match) {
    match->layout_count = match->work->source->order == ORDER_TILES ? 2 : 1;
    embree_frame way = {match->self, .light = &match->work->source->light};
    for (size_t layout = 0; layout < match->layout_count; layout++) {
        match->blocks[layout] = ray_blocks_create(&match->receivers, layout == 1);
        way.blocks = &match->blocks[layout];
        way.packet_width = match->self->packet_width;
        for (int coherent = 0; coherent < 2; coherent++) {
            way.coherent = coherent;
            match->ways[match->way_count++] = way;
        }
    }
    way.packet_width = 1;
    match->ways[match->way_count++] = way;
}

static void run_static(void *job) {
    embree_trace(job);
}

static void run_moving(void *job) {
    const embree_frame *frame = job;
    embree_scene_renew(frame->scene);
    embree_trace(frame);
}

static void compare_answers(const duel *match, const scaphe_frame *ours, const contender *theirs) {
    size_t count = match->receivers.count, blocked = 0, differing = 0;
    uint8_t *shadows = must_allocate(count, 1);
    embree_trace(theirs->job);
    ray_blocks_read(((const embree_frame *)theirs->job)->blocks, shadows);
    for (size_t i = 0; i < count; i++) {
        blocked += ours->shadows[i] == SCAPHE_BLOCKED;
        differing += ours->shadows[i] != shadows[i];
    }
    free(shadows);
    size_t before = (size_t)json_integer_value(json_object_get(match->row, "differing"));
    put_count(match->row, "blocked", blocked);
    put_count(match->row, "differing", differing > before ? differing : before);
}

static void time_static(duel *match) {
    scaphe_frame ours =
        scaphe_frame_create(match->self->tracer, match->work, &match->receivers, false);
    embree_scene scene = embree_scene_create(match->self, &match->work->casters, EMBREE_STATIC);
    embree_frame frames[MAX_WAYS];
    contender field[MAX_CONTENDERS] = {{scaphe_frame_run, &ours, TEAM_SCAPHE}};
    size_t count = 1;
    for (size_t i = 0; i < match->way_count; i++) {
        frames[i] = match->ways[i];
        frames[i].scene = &scene;
        field[count++] = (contender){run_static, &frames[i], TEAM_EMBREE};
    }
    race(field, count, match->self->runs);
    const contender *best = team_best(field, count, TEAM_EMBREE);
    put_number(match->row, "static_ms", field->best_ms);
    put_number(match->row, "embree_static_ms", best->best_ms);
    put_number(match->row, "static_speedup", best->best_ms / field->best_ms);
    compare_answers(match, &ours, best);

    // Ways that fell far behind here need no second try in the moving case.
    match->ways[0] = *(const embree_frame *)best->job;
    match->way_count = 1;
    for (const contender *entry = field + 1; entry < field + count; entry++) {
        if (entry != best && !entry->dropped) {
            match->ways[match->way_count++] = *(const embree_frame *)entry->job;
        }
    }
    embree_scene_free(&scene);
    scaphe_frame_free(&ours);
}

// Embree builds a hierarchy for each moving mesh and one more over those, so it may do better with
// few large meshes.
static caster_list join_plain_meshes(const caster_list *casters) {
    caster_list joined = {0};
    scaphe_mesh *parts = must_allocate(casters->count, sizeof *parts);
    for (int moving = 0; moving < 2; moving++) {
        size_t count = 0;
        for (size_t i = 0; i < casters->count; i++) {
            const scaphe_mesh *mesh = &casters->meshes[i];
            if (mesh->moving == moving && (mesh->placements || mesh->cutout.alpha)) {
                casters_add(&joined, mesh);
            } else if (mesh->moving == moving) {
                parts[count++] = *mesh;
            }
        }
        if (count) {
            casters_add_joined(&joined, parts, count);
        }
    }
    free(parts);
    return joined;
}

static void time_moving(const duel *match) {
    scaphe_frame ours =
        scaphe_frame_create(match->self->tracer, match->work, &match->receivers, true);
    caster_list joined = join_plain_meshes(&match->work->casters);
    // Joining a lone model to its ground would only double the memory.
    size_t scene_count = joined.count + 1 < match->work->casters.count ? 4 : 2;
    embree_scene scenes[4];
    embree_frame frames[MAX_CONTENDERS];
    contender field[MAX_CONTENDERS] = {{scaphe_frame_run, &ours, TEAM_SCAPHE}};
    size_t count = 1;
    for (size_t s = 0; s < scene_count; s++) {
        bool refit = s % 2;
        scenes[s] = embree_scene_create(match->self, s < 2 ? &match->work->casters : &joined,
                                        refit ? EMBREE_REFITTED : EMBREE_REBUILT);
        for (size_t i = 0; i < (refit ? 1 : match->way_count); i++, count++) {
            frames[count] = match->ways[i];
            frames[count].scene = &scenes[s];
            field[count] = (contender){run_moving, &frames[count], TEAM_EMBREE + refit};
        }
    }
    race(field, count, match->self->runs);
    const contender *best = team_best(field, count, TEAM_EMBREE);
    put_number(match->row, "moving_ms", field->best_ms);
    put_number(match->row, "embree_moving_ms", best->best_ms);
    put_number(match->row, "moving_speedup", best->best_ms / field->best_ms);
    put_number(match->row, "embree_refit_ms", team_best(field, count, TEAM_REFIT)->best_ms);
    compare_answers(match, &ours, best);
    for (size_t s = 0; s < scene_count; s++) {
        embree_scene_free(&scenes[s]);
    }
    casters_free(&joined);
    scaphe_frame_free(&ours);
}

static void take(const bench *self, const workload *work, json_t *row) {
    duel match = {self, work, workload_receivers(self, work), .row = row};
    put_count(row, "receivers", match.receivers.count);
    list_ways(&match);
    if (self->cases != MOVING_CASE) {
        time_static(&match);
    }
    if (self->cases != STATIC_CASE) {
        time_moving(&match);
    }
    for (size_t layout = 0; layout < match.layout_count; layout++) {
        ray_blocks_free(&match.blocks[layout]);
    }
    receivers_free(&match.receivers);
}

static const column columns[] = {
    {"triangles", "triangles"},
    {"receivers", "receivers"},
    {"blocked", "blocked"},
    {"differing", "differ"},
    {"static_ms", "static ms", 3},
    {"embree_static_ms", "Embree", 3},
    {"static_speedup", "ratio", 2, true},
    {"moving_ms", "moving ms", 3},
    {"embree_moving_ms", "Embree", 3},
    {"moving_speedup", "ratio", 2, true},
    {"embree_refit_ms", "refit", 3},
    {NULL},
};
const measure against_embree = {take, columns};
