#define _GNU_SOURCE
#include "core/jobs.h"

#include "core/error.h"
#include "core/float_mode.h"
#include "core/memory.h"
#include "core/numbers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Waking a thread takes about this long, so waiting awake for as long at most doubles the loss, and
// carries the workers from one pass of a trace to the next.
enum { AWAKE_NANOSECONDS = 100000 };

typedef struct job {
    job_task *task;
    void *user;
    size_t count;
    atomic_size_t next;
} job;

typedef struct pool_thread {
    job_pool *pool;
    pthread_t handle;
} pool_thread;

struct job_pool {
    scaphe_thread_pool host;
    int thread_count, started;
    pthread_mutex_t lock; // for all below; the atomics may be read without it
    pthread_cond_t job_posted, job_left;
    job *open_job; // NULL once its tasks are all taken, so that nobody waits for a late worker
    atomic_uint posted, working;
    bool stopping;
    pool_thread threads[];
};

int usable_core_count(void) {
#if defined(__linux__)
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) ? MAX_THREADS : CPU_COUNT(&cores);
#elif defined(_WIN32)
    long count = pthread_num_processors_np();
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count < 1 ? 1 : count > MAX_THREADS ? MAX_THREADS : (int)count;
}

static void take_tasks(void *pointer, int worker) {
    job *work = pointer;
    float_mode mode = float_mode_enter();
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;) {
        work->task(work->user, index, worker);
    }
    float_mode_leave(mode);
}

static int64_t now_in_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Waits a moment for whether `*counter == value` to become `wanted`.
static void wait_awake(atomic_uint *counter, unsigned value, bool wanted) {
    int64_t deadline = now_in_nanoseconds() + AWAKE_NANOSECONDS;
    while ((atomic_load(counter) == value) != wanted && now_in_nanoseconds() < deadline) {
    }
}

// The lock is only ever held for a few instructions, which is not worth sleeping for.
static void lock_awake(job_pool *pool) {
    for (int attempt = 0; attempt < 200; attempt++) {
        if (pthread_mutex_trylock(&pool->lock) == 0) {
            return;
        }
    }
    pthread_mutex_lock(&pool->lock);
}

static void *run_thread(void *pointer) {
    pool_thread *self = pointer;
    job_pool *pool = self->pool;
    unsigned seen = 0;
    lock_awake(pool);
    while (!pool->stopping) {
        if (pool->posted == seen) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            continue;
        }
        seen = pool->posted;
        job *work = pool->open_job;
        if (work) {
            pool->working++;
            pthread_mutex_unlock(&pool->lock);
            take_tasks(work, (int)(self - pool->threads) + 1);
            lock_awake(pool);
            if (--pool->working == 0) {
                pthread_cond_signal(&pool->job_left);
            }
        }
        pthread_mutex_unlock(&pool->lock);
        wait_awake(&pool->posted, seen, false);
        lock_awake(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

scaphe_status job_pool_create(const scaphe_allocator *allocator, scaphe_thread_pool host,
                              int thread_count, job_pool **pool, scaphe_error *error) {
    int own_threads = host.run ? 0 : thread_count - 1;
    job_pool *made =
        memory_allocate(allocator, 1, sizeof *made + (size_t)own_threads * sizeof(pool_thread));
    if (!made) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the threads");
    }
    *made = (job_pool){.host = host, .thread_count = thread_count};
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->job_posted, NULL);
    pthread_cond_init(&made->job_left, NULL);
    for (; made->started < own_threads; made->started++) {
        pool_thread *thread = &made->threads[made->started];
        thread->pool = made;
        int fault = pthread_create(&thread->handle, NULL, run_thread, thread);
        if (fault) {
            job_pool_destroy(allocator, made);
            return failure(error, SCAPHE_SYSTEM_ERROR, "cannot start %d threads: %s", thread_count,
                           strerror(fault));
        }
    }
    *pool = made;
    return SCAPHE_OK;
}

// Posting no job stops the threads.
static void post(job_pool *pool, job *work) {
    lock_awake(pool);
    pool->open_job = work;
    pool->stopping = !work;
    pool->posted++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_posted);
}

void job_pool_destroy(const scaphe_allocator *allocator, job_pool *pool) {
    post(pool, NULL);
    for (int i = 0; i < pool->started; i++) {
        pthread_join(pool->threads[i].handle, NULL);
    }
    pthread_cond_destroy(&pool->job_left);
    pthread_cond_destroy(&pool->job_posted);
    pthread_mutex_destroy(&pool->lock);
    memory_release(allocator, pool);
}

void job_pool_run(job_pool *pool, size_t count, job_task *task, void *user) {
    job work = {.task = task, .user = user, .count = count};
    if (count <= 1 || pool->thread_count == 1) {
        take_tasks(&work, 0);
        return;
    }
    if (pool->host.run) {
        pool->host.run(pool->host.user, take_tasks, &work, pool->thread_count);
        return;
    }
    post(pool, &work);
    take_tasks(&work, 0);
    lock_awake(pool);
    pool->open_job = NULL;
    pthread_mutex_unlock(&pool->lock);

    wait_awake(&pool->working, 0, true);
    lock_awake(pool);
    while (pool->working) {
        pthread_cond_wait(&pool->job_left, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

enum { RANGE_LENGTH = 16384 };

typedef struct range_job {
    range_task *task;
    void *user;
    size_t count;
} range_job;

static void run_range(void *user, size_t index, int worker) {
    (void)worker;
    const range_job *work = user;
    work->task(work->user, index * RANGE_LENGTH, min_size((index + 1) * RANGE_LENGTH, work->count));
}

void job_pool_run_ranges(job_pool *pool, size_t count, range_task *task, void *user) {
    job_pool_run(pool, divide_up(count, RANGE_LENGTH), run_range, &(range_job){task, user, count});
}
