/* A number that one thread raises and others wait on. It orders their memory too. */
#ifndef BW_COUNTER_H
#define BW_COUNTER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

typedef struct bw_counter {
    _Atomic uint64_t value;
    atomic_int sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t raised;
} bw_counter;

void bw_counter_create(bw_counter *counter);
void bw_counter_destroy(bw_counter *counter);
void bw_counter_raise(bw_counter *counter, uint64_t value);

/* Until it is at least `value`. */
void bw_counter_wait(bw_counter *counter, uint64_t value);

#endif
