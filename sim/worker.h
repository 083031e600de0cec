/* A thread that does jobs in the order given. One thread at a time gives them. */
#ifndef BW_WORKER_H
#define BW_WORKER_H

#include "billow.h"
#include "sim/counter.h"

typedef void bw_job_fn(void *owner, const void *job);

/* Starts zeroed. */
typedef struct bw_worker {
    bw_job_fn *run;
    void *owner;
    size_t job_bytes;
    char *jobs; /* a ring; NULL unless the thread runs */
    pthread_t thread;
    bw_counter given, done;
    _Atomic uint64_t last; /* the count of jobs at which it ends, if not 0 */
} bw_worker;

bw_status bw_worker_start(bw_worker *worker, bw_job_fn *run, void *owner, size_t job_bytes, bw_error *error);

/* Lets it finish its jobs first. Accepts one that never started. */
void bw_worker_stop(bw_worker *worker);

/* Copies the job, and returns the value of `done` once it has run. */
uint64_t bw_worker_give(bw_worker *worker, const void *job);

static inline void bw_worker_drain(bw_worker *worker) { bw_counter_wait(&worker->done, worker->given.value); }

#endif
