#include "sim/counter.h"

#include <sched.h>
#include <sys/resource.h>

/* Most waits are shorter than the time that a sleeping thread takes to wake. */
enum { YIELDS_BEFORE_SLEEP = 2000, YIELDS_A_LOOK = 25 };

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

static long times_displaced(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw;
}

void bw_counter_wait(bw_counter *counter, uint64_t value) {
    long displaced = 0;
    for (int k = 1; k <= YIELDS_BEFORE_SLEEP; k++) {
        if (counter->value >= value)
            return;
        sched_yield();
        /* A thread that yields still takes its share of a core that others want. */
        if (k == YIELDS_A_LOOK)
            displaced = times_displaced();
        else if (k % YIELDS_A_LOOK == 0 && times_displaced() > displaced)
            break;
    }
    pthread_mutex_lock(&counter->mutex);
    counter->sleepers++;
    while (counter->value < value)
        pthread_cond_wait(&counter->raised, &counter->mutex);
    counter->sleepers--;
    pthread_mutex_unlock(&counter->mutex);
}
