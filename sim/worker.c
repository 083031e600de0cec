#include "sim/worker.h"

#include <stdlib.h>
#include <string.h>

#include "sim/error.h"

enum { RING = 256 };

static void *work(void *argument) {
    bw_worker *worker = argument;
    for (uint64_t next = 1;; next++) {
        bw_counter_wait(&worker->given, next);
        if (next == worker->last)
            return nullptr;
        worker->run(worker->owner, worker->jobs + next % RING * worker->job_bytes);
        bw_counter_raise(&worker->done, next);
    }
}

static void release(bw_worker *worker) {
    bw_counter_destroy(&worker->given);
    bw_counter_destroy(&worker->done);
    free(worker->jobs);
    worker->jobs = nullptr;
}

bw_status bw_worker_start(bw_worker *worker, bw_job_fn *run, void *owner, size_t job_bytes, bw_error *error) {
    *worker = (bw_worker){.run = run, .owner = owner, .job_bytes = job_bytes, .jobs = malloc(RING * job_bytes)};
    bw_counter_create(&worker->given);
    bw_counter_create(&worker->done);
    if (worker->jobs && pthread_create(&worker->thread, nullptr, work, worker) == 0)
        return BW_OK;
    release(worker);
    return bw_fail(error, BW_ERROR_DEVICE, "out of memory or of threads for a slab");
}

void bw_worker_stop(bw_worker *worker) {
    if (!worker->jobs)
        return;
    worker->last = worker->given.value + 1;
    bw_counter_raise(&worker->given, worker->last);
    pthread_join(worker->thread, nullptr);
    release(worker);
}

uint64_t bw_worker_give(bw_worker *worker, const void *job) {
    uint64_t next = worker->given.value + 1;
    if (next > RING)
        bw_counter_wait(&worker->done, next - RING);
    memcpy(worker->jobs + next % RING * worker->job_bytes, job, worker->job_bytes);
    bw_counter_raise(&worker->given, next);
    return next;
}
