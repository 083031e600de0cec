#include "io/output/queue.h"

#include "sim/error.h"
#include "sim/staging.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_WORKERS = 32,
    POOL_BYTES = 1 << 30, /* of pinned memory in one pool, unless a single buffer is larger */
    MEMORY_SHARE = 8      /* of the machine's, that unfinished files may take; likewise */
};

typedef struct Job {
    bw_staging *staging;
    bw_task task;
    STAILQ_ENTRY(Job) link;
} Job;

typedef STAILQ_HEAD(JobList, Job) JobList;

/* The buffers for one kind of file. */
typedef struct Pool {
    int job_count;
    JobList idle;
} Pool;

struct bw_queue {
    bw_sim *sim;
    pthread_t workers[MAX_WORKERS];
    int worker_count, most_workers;
    size_t most_bytes;
    atomic_flag flushing;

    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t job_added, job_done;
    Pool pools[BW_FILE_CELL + 1];
    JobList waiting;
    int unfinished;
    size_t unfinished_bytes;
    bool closing;
    bw_error failure;
};

static Job *take_first(JobList *list) {
    Job *job = STAILQ_FIRST(list);
    if (job)
        STAILQ_REMOVE_HEAD(list, link);
    return job;
}

/* A job that a worker has in hand. */
typedef struct Loan {
    bw_queue *queue;
    Job *job; /* NULL once given back */
} Loan;

static void give_back(void *user) {
    Loan *loan = user;
    if (!loan->job)
        return;
    pthread_mutex_lock(&loan->queue->mutex);
    STAILQ_INSERT_HEAD(&loan->queue->pools[loan->job->task.series->kind].idle, loan->job, link);
    pthread_cond_signal(&loan->queue->job_done);
    pthread_mutex_unlock(&loan->queue->mutex);
    loan->job = nullptr;
}

/* A dropped job still waits, since the device may be writing to its buffer. */
static bw_status do_job(bw_queue *queue, Job *job, bool drop, bw_error *error) {
    Loan loan = {queue, job};
    bw_task task = job->task;
    task.data = job->staging->memory;
    task.release = give_back;
    task.user = &loan;
    task.flushing = &queue->flushing;
    bw_status status = bw_staging_wait(job->staging, &(const void *){nullptr}, error);
    if (status == BW_OK && !drop)
        status = task.series->write(&task, error);
    give_back(&loan);
    return status;
}

static void *work(void *argument) {
    bw_queue *queue = argument;
    /* For this thread alone. A GPU idles whenever the simulation's thread has to wait for a core. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
    pthread_mutex_lock(&queue->mutex);
    for (;;) {
        while (STAILQ_EMPTY(&queue->waiting) && !queue->closing)
            pthread_cond_wait(&queue->job_added, &queue->mutex);
        Job *job = take_first(&queue->waiting);
        if (!job)
            break;
        bool drop = queue->failure.status != BW_OK;
        size_t bytes = job->task.series->bytes;
        pthread_mutex_unlock(&queue->mutex);

        bw_error error;
        bw_status status = do_job(queue, job, drop, &error);

        pthread_mutex_lock(&queue->mutex);
        if (status != BW_OK && queue->failure.status == BW_OK)
            queue->failure = error;
        queue->unfinished--;
        queue->unfinished_bytes -= bytes;
        pthread_cond_signal(&queue->job_done);
    }
    pthread_mutex_unlock(&queue->mutex);
    return nullptr;
}

bw_status bw_queue_create(bw_sim *sim, bw_queue **queue, bw_error *error) {
    bw_queue *made = *queue = malloc(sizeof *made);
    if (!made)
        return bw_out_of_memory(error);
    cpu_set_t processors;
    int count = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : MAX_WORKERS;
    *made = (bw_queue){.sim = sim,
                       .most_workers = count < MAX_WORKERS ? count : MAX_WORKERS,
                       .most_bytes = (size_t)sysconf(_SC_PHYS_PAGES) / MEMORY_SHARE * (size_t)sysconf(_SC_PAGESIZE),
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .job_added = PTHREAD_COND_INITIALIZER,
                       .job_done = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&made->waiting);
    for (int pool = 0; pool < BW_COUNT(made->pools); pool++)
        STAILQ_INIT(&made->pools[pool].idle);
    return BW_OK;
}

void bw_queue_destroy(bw_queue *queue) {
    if (!queue)
        return;
    pthread_mutex_lock(&queue->mutex);
    queue->closing = true;
    pthread_cond_broadcast(&queue->job_added);
    pthread_mutex_unlock(&queue->mutex);
    for (int worker = 0; worker < queue->worker_count; worker++)
        pthread_join(queue->workers[worker], nullptr);

    for (int pool = 0; pool < BW_COUNT(queue->pools); pool++) {
        for (Job *job; (job = take_first(&queue->pools[pool].idle));) {
            bw_staging_destroy(job->staging);
            free(job);
        }
    }
    pthread_cond_destroy(&queue->job_added);
    pthread_cond_destroy(&queue->job_done);
    pthread_mutex_destroy(&queue->mutex);
    free(queue);
}

/* Any of a field's kind must fit, and one on faces is a little longer. */
static size_t buffer_bytes(const bw_series *series) {
    const int *n = series->extent;
    return series->kind == BW_FILE_NPY ? sizeof(float) * (n[0] + 1) * (n[1] + 1) * (series->planes + 1) : series->bytes;
}

/* A buffer for each worker, and a few for the device to fill meanwhile. */
static bool must_wait(const bw_queue *queue, const Pool *pool, size_t bytes) {
    bool may_grow = pool->job_count == 0 ||
                    (pool->job_count < queue->most_workers + 8 && bytes * (pool->job_count + 1) <= POOL_BYTES);
    return (STAILQ_EMPTY(&pool->idle) && !may_grow) ||
           (queue->unfinished > 0 && queue->unfinished_bytes + bytes > queue->most_bytes);
}

static bw_status acquire_job(bw_queue *queue, Pool *pool, size_t bytes, Job **job, bw_error *error) {
    pthread_mutex_lock(&queue->mutex);
    while (must_wait(queue, pool, bytes))
        pthread_cond_wait(&queue->job_done, &queue->mutex);
    int cause = 0;
    if (queue->unfinished >= queue->worker_count && queue->worker_count < queue->most_workers) {
        cause = pthread_create(&queue->workers[queue->worker_count], nullptr, work, queue);
        queue->worker_count += cause == 0;
    }
    *job = cause ? nullptr : take_first(&pool->idle);
    pthread_mutex_unlock(&queue->mutex);
    if (cause)
        return bw_fail(error, BW_ERROR_DEVICE, "cannot start a thread to write files: %s", strerror(cause));
    if (*job)
        return BW_OK;

    bw_staging *staging = nullptr;
    BW_TRY(bw_staging_create(queue->sim, bytes, &staging, error));
    *job = calloc(1, sizeof **job);
    if (!*job) {
        bw_staging_destroy(staging);
        return bw_out_of_memory(error);
    }
    (*job)->staging = staging;
    pool->job_count++;
    return BW_OK;
}

bw_status bw_queue_push(bw_queue *queue, const bw_task *task, bw_fill_fn *fill, void *user, bw_error *error) {
    Pool *pool = &queue->pools[task->series->kind];
    Job *job = nullptr;
    bw_status status = acquire_job(queue, pool, buffer_bytes(task->series), &job, error);
    if (!job)
        return status;
    job->task = *task;
    status = fill(user, task->series, job->staging, error);

    pthread_mutex_lock(&queue->mutex);
    if (status == BW_OK) {
        STAILQ_INSERT_TAIL(&queue->waiting, job, link);
        queue->unfinished++;
        queue->unfinished_bytes += task->series->bytes;
        pthread_cond_signal(&queue->job_added);
    } else {
        STAILQ_INSERT_HEAD(&pool->idle, job, link);
    }
    pthread_mutex_unlock(&queue->mutex);
    return status;
}

void bw_queue_drain(bw_queue *queue) {
    pthread_mutex_lock(&queue->mutex);
    while (queue->unfinished > 0)
        pthread_cond_wait(&queue->job_done, &queue->mutex);
    pthread_mutex_unlock(&queue->mutex);
}

bw_status bw_queue_status(bw_queue *queue, bw_error *error) {
    pthread_mutex_lock(&queue->mutex);
    bw_status status = queue->failure.status;
    if (status != BW_OK)
        *error = queue->failure;
    pthread_mutex_unlock(&queue->mutex);
    return status;
}
