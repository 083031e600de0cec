#include "io/output/queue.h"

#include "sim/error.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum {
    MAX_WORKERS = 32,
    POOL_BYTES = 1 << 30 /* of pinned memory in one pool, unless a single buffer is larger */
};

typedef struct Job {
    bw_staging *staging;
    const bw_series *series;
    bw_file_name name;
    STAILQ_ENTRY(Job) link;
} Job;

typedef STAILQ_HEAD(JobList, Job) JobList;

/* Buffers of one size: one pool for pictures and one for fields. */
typedef struct Pool {
    size_t bytes;
    int series_count, job_count;
    JobList idle;
} Pool;

struct bw_queue {
    bw_sim *sim;
    const bw_folder *folder;
    pthread_t workers[MAX_WORKERS];
    int worker_count;

    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t job_added, job_done;
    Pool pools[2];
    JobList waiting;
    int unfinished;
    bool closing;
    bw_error failure;
};

static Pool *pool_of(bw_queue *queue, const bw_series *series) { return &queue->pools[series->field == BW_PICTURE]; }

static Job *take_first(JobList *list) {
    Job *job = STAILQ_FIRST(list);
    if (job)
        STAILQ_REMOVE_HEAD(list, link);
    return job;
}

/* A dropped job still waits, since the device may be writing to its buffer. */
static bw_status do_job(const bw_queue *queue, const Job *job, bool drop, bw_error *error) {
    const void *data = NULL;
    BW_TRY(bw_staging_wait(job->staging, &data, error));
    return drop ? BW_OK : job->series->write(queue->folder, job->name.text, job->series, data, error);
}

static void *work(void *argument) {
    bw_queue *queue = argument;
    pthread_mutex_lock(&queue->mutex);
    for (;;) {
        while (STAILQ_EMPTY(&queue->waiting) && !queue->closing)
            pthread_cond_wait(&queue->job_added, &queue->mutex);
        Job *job = take_first(&queue->waiting);
        if (!job)
            break;
        bool drop = queue->failure.status != BW_OK;
        pthread_mutex_unlock(&queue->mutex);

        bw_error error;
        bw_status status = do_job(queue, job, drop, &error);

        pthread_mutex_lock(&queue->mutex);
        if (status != BW_OK && queue->failure.status == BW_OK)
            queue->failure = error;
        STAILQ_INSERT_HEAD(&pool_of(queue, job->series)->idle, job, link);
        queue->unfinished--;
        pthread_cond_signal(&queue->job_done);
    }
    pthread_mutex_unlock(&queue->mutex);
    return NULL;
}

static bw_status start_workers(bw_queue *queue, bw_error *error) {
    cpu_set_t processors;
    int wanted = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : MAX_WORKERS;
    while (queue->worker_count < wanted && queue->worker_count < MAX_WORKERS) {
        int cause = pthread_create(&queue->workers[queue->worker_count], NULL, work, queue);
        if (cause)
            return bw_fail(error, BW_ERROR_DEVICE, "cannot start a thread to write files: %s", strerror(cause));
        queue->worker_count++;
    }
    return BW_OK;
}

bw_status bw_queue_create(bw_sim *sim, const bw_folder *folder, const bw_series *series, int series_count,
                          bw_queue **queue, bw_error *error) {
    bw_queue *made = malloc(sizeof *made);
    if (!made)
        return bw_fail(error, BW_ERROR_DEVICE, "out of memory");
    *made = (bw_queue){.sim = sim,
                       .folder = folder,
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .job_added = PTHREAD_COND_INITIALIZER,
                       .job_done = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&made->waiting);
    for (int pool = 0; pool < BW_COUNT(made->pools); pool++)
        STAILQ_INIT(&made->pools[pool].idle);
    for (int index = 0; index < series_count; index++) {
        Pool *pool = pool_of(made, &series[index]);
        size_t bytes = bw_series_bytes(&series[index], series[index].planes);
        pool->bytes = bytes > pool->bytes ? bytes : pool->bytes;
        pool->series_count++;
    }

    bw_status status = series_count > 0 ? start_workers(made, error) : BW_OK;
    if (status == BW_OK)
        *queue = made;
    else
        bw_queue_destroy(made);
    return status;
}

void bw_queue_destroy(bw_queue *queue) {
    if (!queue)
        return;
    pthread_mutex_lock(&queue->mutex);
    queue->closing = true;
    pthread_cond_broadcast(&queue->job_added);
    pthread_mutex_unlock(&queue->mutex);
    for (int worker = 0; worker < queue->worker_count; worker++)
        pthread_join(queue->workers[worker], NULL);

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

/* A buffer for each worker, and one frame's worth for the device to fill meanwhile. */
static bool may_grow(const bw_queue *queue, const Pool *pool) {
    return pool->job_count == 0 || (pool->job_count < queue->worker_count + pool->series_count &&
                                    pool->bytes * (pool->job_count + 1) <= POOL_BYTES);
}

static bw_status acquire_job(bw_queue *queue, Pool *pool, Job **job, bw_error *error) {
    pthread_mutex_lock(&queue->mutex);
    while (STAILQ_EMPTY(&pool->idle) && !may_grow(queue, pool))
        pthread_cond_wait(&queue->job_done, &queue->mutex);
    *job = take_first(&pool->idle);
    pthread_mutex_unlock(&queue->mutex);
    if (*job)
        return BW_OK;

    bw_staging *staging = NULL;
    BW_TRY(bw_staging_create(queue->sim, pool->bytes, &staging, error));
    *job = calloc(1, sizeof **job);
    if (!*job) {
        bw_staging_destroy(staging);
        return bw_fail(error, BW_ERROR_DEVICE, "out of memory");
    }
    (*job)->staging = staging;
    pool->job_count++;
    return BW_OK;
}

bw_status bw_queue_push(bw_queue *queue, const bw_series *series, const bw_file_name *name, bw_fill_fn *fill,
                        void *user, bw_error *error) {
    Pool *pool = pool_of(queue, series);
    Job *job = NULL;
    bw_status status = acquire_job(queue, pool, &job, error);
    if (!job)
        return status;
    job->series = series;
    job->name = *name;
    status = fill(user, series, job->staging, error);

    pthread_mutex_lock(&queue->mutex);
    if (status == BW_OK) {
        STAILQ_INSERT_TAIL(&queue->waiting, job, link);
        queue->unfinished++;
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
