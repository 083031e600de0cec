#include "sim/counter.h"

#include <sched.h>

/* Most waits are shorter than the time that a sleeping thread takes to wake. */
enum { YIELDS_BEFORE_SLEEP = 2000 };

void bw_counter_create(bw_counter *counter) {
    *counter = (bw_counter){.mutex = PTHREAD_MUTEX_INITIALIZER, .raised = PTHREAD_COND_INITIALIZER};
}

void bw_counter_destroy(bw_counter *counter) {
    pthread_cond_destroy(&counter->raised);
    pthread_mutex_destroy(&counter->mutex);
}

void bw_counter_raise(bw_counter *counter, uint64_t value) {
    counter->value = value;
    if (counter->sleepers > 0) {
        pthread_mutex_lock(&counter->mutex);
        pthread_cond_broadcast(&counter->raised);
        pthread_mutex_unlock(&counter->mutex);
    }
}

void bw_counter_wait(bw_counter *counter, uint64_t value) {
    for (int k = 0; k < YIELDS_BEFORE_SLEEP; k++) {
        if (counter->value >= value)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&counter->mutex);
    counter->sleepers++;
    while (counter->value < value)
        pthread_cond_wait(&counter->raised, &counter->mutex);
    counter->sleepers--;
    pthread_mutex_unlock(&counter->mutex);
}
