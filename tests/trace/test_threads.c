// The tracer's own threads, a host's pool, and several tracers on one scene.
#include "support/counting_allocator.h"
#include "trace/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_WORKERS = 5 };

typedef struct host_pool {
    bool threaded;
    int calls;
} host_pool;

typedef struct host_task {
    void (*work)(void *job, int worker);
    void *job;
    int worker;
} host_task;

static void *run_task(void *argument) {
    const host_task *task = argument;
    task->work(task->job, task->worker);
    return NULL;
}

// Last worker first; without threads, each runs to its end before the next starts.
static void run_on_host(void *user, void (*work)(void *, int), void *job, int worker_count) {
    host_pool *pool = user;
    pool->calls++;
    assert_in_range(worker_count, 1, MOST_WORKERS);
    host_task tasks[MOST_WORKERS];
    pthread_t threads[MOST_WORKERS];
    for (int worker = worker_count - 1; worker >= 0; worker--) {
        tasks[worker] = (host_task){work, job, worker};
        if (pool->threaded) {
            assert_int_equal(pthread_create(&threads[worker], NULL, run_task, &tasks[worker]), 0);
        } else {
            run_task(&tasks[worker]);
        }
    }
    for (int worker = 0; worker < worker_count && pool->threaded; worker++) {
        pthread_join(threads[worker], NULL);
    }
}

static void check_tracer(const fixture *given, const scaphe_tracer_desc *desc) {
    tracer_set one = {.count = 1};
    assert_ok(scaphe_tracer_create(desc, one.items, &error));
    assert_int_equal(scaphe_tracer_thread_count(one.items[0]), desc->thread_count);
    scaphe_scene *scene = fixture_scene(given, one.items[0]);
    assert_ok(scaphe_scene_set_vertices(one.items[0], scene, MOVING_MESH,
                                        &given->meshes[MOVING_MESH].vertices, &error));
    scaphe_light lights[] = {given->sun, given->lamp};
    uint8_t *lit_bits = must_allocate(given->count, 1);
    scaphe_batch batch = {lights, COUNT_OF(lights), .lit_bits = lit_bits};
    assert_ok(scaphe_trace_batch(one.items[0], scene, &batch, &given->receivers, &error));
    for (size_t light = 0; light < COUNT_OF(lights); light++) {
        uint8_t *expected = fixture_answers(given, &lights[light]);
        uint8_t *shadows = trace_with_all(&one, scene, &lights[light], &given->receivers);
        assert_memory_equal(shadows, expected, given->count);
        for (size_t i = 0; i < given->count; i++) {
            assert_int_equal(lit_bits[i] >> light & 1, expected[i] == SCAPHE_LIT);
        }
        free(expected);
        free(shadows);
    }
    free(lit_bits);
    scaphe_scene_destroy(scene);
    scaphe_tracer_destroy(one.items[0]);
}

static void any_count_of_threads_gives_the_same_answers(void **state) {
    static const int counts[] = {2, 3, 16, 67};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_tracer(*state, &(scaphe_tracer_desc){.thread_count = counts[i]});
    }
}

static void a_host_pool_may_run_workers_in_any_order(void **state) {
    for (int threaded = 0; threaded < 2; threaded++) {
        host_pool pool = {threaded};
        check_tracer(*state,
                     &(scaphe_tracer_desc){MOST_WORKERS, .thread_pool = {run_on_host, &pool}});
        assert_true(pool.calls > 0);
    }
}

typedef struct watched_allocator {
    pthread_t caller;
    scaphe_allocator inner;
    atomic_int strays;
} watched_allocator;

static void *watched_allocate(void *user, size_t size) {
    watched_allocator *watch = user;
    watch->strays += !pthread_equal(pthread_self(), watch->caller);
    return watch->inner.allocate(watch->inner.user, size);
}

static void watched_release(void *user, void *memory) {
    watched_allocator *watch = user;
    watch->strays += !pthread_equal(pthread_self(), watch->caller);
    watch->inner.release(watch->inner.user, memory);
}

static void only_the_calling_thread_allocates(void **state) {
    allocation_counts counts = {0};
    watched_allocator watch = {pthread_self(), counting_allocator(&counts)};
    check_tracer(
        *state, &(scaphe_tracer_desc){4, .allocator = {watched_allocate, watched_release, &watch}});
    assert_true(counts.calls > 0);
    assert_int_equal(watch.strays, 0);
}

typedef struct reader {
    const fixture *given;
    const scaphe_scene *scene;
    uint8_t *shadows;
    scaphe_status status;
} reader;

static void *read_scene(void *argument) {
    reader *self = argument;
    scaphe_tracer *tracer = NULL;
    self->status = scaphe_tracer_create(&(scaphe_tracer_desc){.thread_count = 2}, &tracer, NULL);
    for (int i = 0; i < 2 && !self->status; i++) {
        self->status = scaphe_trace(tracer, self->scene, i ? &self->given->sun : &self->given->lamp,
                                    &self->given->receivers, self->shadows, NULL);
    }
    scaphe_tracer_destroy(tracer);
    return NULL;
}

static void several_tracers_may_read_one_scene_at_once(void **state) {
    const fixture *given = *state;
    scaphe_tracer *maker = NULL;
    assert_ok(scaphe_tracer_create(NULL, &maker, &error));
    scaphe_scene *scene = fixture_scene(given, maker);
    reader readers[3];
    pthread_t threads[COUNT_OF(readers)];
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i] = (reader){given, scene, must_allocate(given->count, 1)};
        assert_int_equal(pthread_create(&threads[i], NULL, read_scene, &readers[i]), 0);
    }
    uint8_t *expected = fixture_answers(given, &given->sun);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(readers[i].status, SCAPHE_OK);
        assert_memory_equal(readers[i].shadows, expected, given->count);
        free(readers[i].shadows);
    }
    free(expected);
    scaphe_scene_destroy(scene);
    scaphe_tracer_destroy(maker);
}

typedef struct visits {
    int times[300];
    atomic_bool busy[MOST_WORKERS];
    atomic_int clashes;
} visits;

static void visit(void *user, size_t index, int worker) {
    visits *record = user;
    if (worker < 0 || worker >= MOST_WORKERS || atomic_exchange(&record->busy[worker], true)) {
        record->clashes++;
        return;
    }
    record->times[index]++;
    record->busy[worker] = false;
}

// Many short jobs in a row are what makes a pool lose a wake-up.
static void lent_threads_visit_each_index_once(void **state) {
    (void)state;
    scaphe_tracer *tracer = NULL;
    assert_ok(scaphe_tracer_create(&(scaphe_tracer_desc){MOST_WORKERS}, &tracer, &error));
    for (size_t round = 0; round < 1500; round++) {
        visits record = {{0}};
        size_t count = round % COUNT_OF(record.times);
        scaphe_parallel_for(tracer, count, visit, &record);
        assert_int_equal(record.clashes, 0);
        for (size_t i = 0; i < COUNT_OF(record.times); i++) {
            assert_int_equal(record.times[i], i < count);
        }
    }
    scaphe_tracer_destroy(tracer);
}

static int set_up(void **state) {
    *state = fixture_create(160, with_effort(60000));
    return 0;
}

static int tear_down(void **state) {
    fixture_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_of_threads_gives_the_same_answers),
        cmocka_unit_test(a_host_pool_may_run_workers_in_any_order),
        cmocka_unit_test(only_the_calling_thread_allocates),
        cmocka_unit_test(several_tracers_may_read_one_scene_at_once),
        cmocka_unit_test(lent_threads_visit_each_index_once),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
