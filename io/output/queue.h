/* Worker threads that turn staging buffers into files. The buffers are few and reused, so a simulation that
 * outruns the disk waits for one. Only the simulation's thread calls these functions. */
#ifndef BW_QUEUE_H
#define BW_QUEUE_H

#include "io/output/formats.h"

typedef struct bw_queue bw_queue;

/* Queues the device work that fills `staging` with the data of `series`. */
typedef bw_status bw_fill_fn(void *user, const bw_series *series, bw_staging *staging, bw_error *error);

bw_status bw_queue_create(bw_sim *sim, bw_queue **queue, bw_error *error);

/* Finishes the queued files first. */
void bw_queue_destroy(bw_queue *queue);

/* Waits for a buffer, has `fill` start on it, and leaves the rest to a worker. The task's folder and series must
 * outlast the queue. */
bw_status bw_queue_push(bw_queue *queue, const bw_task *task, bw_fill_fn *fill, void *user, bw_error *error);

/* Waits for every queued file. */
void bw_queue_drain(bw_queue *queue);

/* The first failure of a worker. Files not yet begun by then are dropped. */
bw_status bw_queue_status(bw_queue *queue, bw_error *error);

#endif
