// Running tasks on several threads: our own, or the host's.
#ifndef SCAPHE_CORE_JOBS_H
#define SCAPHE_CORE_JOBS_H

#include <scaphe/scaphe.h>

enum { MAX_THREADS = 1024 };

typedef struct job_pool job_pool;
typedef void job_task(void *user, size_t index, int worker);

// The cores that this process may run on.
int usable_core_count(void);

// `thread_count` includes the caller. Starts no thread if the host has a pool.
scaphe_status job_pool_create(const scaphe_allocator *allocator, scaphe_thread_pool host,
                              int thread_count, job_pool **pool, scaphe_error *error);
void job_pool_destroy(const scaphe_allocator *allocator, job_pool *pool);

// Calls `task` for each index below `count`, starting them in order, and waits for them all.
void job_pool_run(job_pool *pool, size_t count, job_task *task, void *user);

// The same for a light pass over many elements, which are handed out in ranges.
typedef void range_task(void *user, size_t first, size_t end);
void job_pool_run_ranges(job_pool *pool, size_t count, range_task *task, void *user);

#endif
