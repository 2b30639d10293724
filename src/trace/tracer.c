#include "trace/tracer.h"

#include "core/error.h"
#include "core/numbers.h"

bool scaphe_isa_available(scaphe_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case SCAPHE_ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
               scaphe_isa_available(SCAPHE_ISA_AVX2);
    case SCAPHE_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    case SCAPHE_ISA_SSE2:
#elif defined(__aarch64__)
    case SCAPHE_ISA_NEON:
#endif
    case SCAPHE_ISA_SCALAR:
    case SCAPHE_ISA_BEST:
        return true;
    default:
        return false;
    }
}

const char *scaphe_isa_name(scaphe_isa isa) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon"};
    return (unsigned)isa < SCAPHE_ISA_COUNT ? names[isa] : "unknown";
}

static scaphe_isa best_isa(void) {
    scaphe_isa isa = SCAPHE_ISA_COUNT - 1;
    while (!scaphe_isa_available(isa)) {
        isa--;
    }
    return isa;
}

static scaphe_status check_desc(const scaphe_tracer_desc *desc, scaphe_error *error) {
    if (desc->thread_count < 0 || desc->thread_count > MAX_THREADS) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the thread count must be from 0 to %d, not %d",
                       MAX_THREADS, desc->thread_count);
    }
    if (!desc->allocator.allocate != !desc->allocator.release) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "an allocator needs both allocate and release");
    }
    if ((unsigned)desc->isa >= SCAPHE_ISA_COUNT) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "there is no instruction set %d",
                       (int)desc->isa);
    }
    if (!scaphe_isa_available(desc->isa)) {
        return failure(error, SCAPHE_UNSUPPORTED, "this processor lacks %s",
                       scaphe_isa_name(desc->isa));
    }
    return SCAPHE_OK;
}

scaphe_status scaphe_tracer_create(const scaphe_tracer_desc *desc, scaphe_tracer **tracer,
                                   scaphe_error *error) {
    if (!tracer) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the place for the tracer is NULL");
    }
    *tracer = NULL;
    scaphe_tracer_desc wanted = desc ? *desc : (scaphe_tracer_desc){0};
    scaphe_status status = check_desc(&wanted, error);
    if (status) {
        return status;
    }
    scaphe_allocator allocator = allocator_or_default(wanted.allocator);
    scaphe_tracer *made = memory_allocate(&allocator, 1, sizeof *made);
    if (!made) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the tracer");
    }
    *made = (scaphe_tracer){
        .allocator = allocator,
        .isa = wanted.isa ? wanted.isa : best_isa(),
        .thread_count = wanted.thread_count ? wanted.thread_count : usable_core_count(),
    };
    status =
        job_pool_create(&allocator, wanted.thread_pool, made->thread_count, &made->pool, error);
    if (status) {
        memory_release(&allocator, made);
        return status;
    }
    curve_table_fill(&made->curve);
    *tracer = made;
    return SCAPHE_OK;
}

void scaphe_tracer_destroy(scaphe_tracer *tracer) {
    if (tracer) {
        scaphe_allocator allocator = tracer->allocator;
        job_pool_destroy(&allocator, tracer->pool);
        memory_release(&allocator, tracer->scratch.data);
        memory_release(&allocator, tracer->batch_scratch.data);
        memory_release(&allocator, tracer);
    }
}

scaphe_status tracer_reserve(scaphe_tracer *tracer, buffer *scratch, size_t size,
                             scaphe_error *error) {
    return buffer_reserve(&tracer->allocator, scratch, size, 1)
               ? SCAPHE_OK
               : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu MB of scratch",
                         divide_up(size, 1000000));
}

scaphe_isa scaphe_tracer_isa(const scaphe_tracer *tracer) {
    return tracer->isa;
}

int scaphe_tracer_thread_count(const scaphe_tracer *tracer) {
    return tracer->thread_count;
}

void scaphe_parallel_for(scaphe_tracer *tracer, size_t count,
                         void (*task)(void *user, size_t index, int worker), void *user) {
    job_pool_run(tracer->pool, count, task, user);
}
