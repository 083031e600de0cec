#include "link.h"

#include "window.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void link_open(Link *link) { *link = (Link){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER}; }

void link_close(Link *link) {
    settings_clear(&link->settings);
    report_destroy(link->report);
}

State *link_lock(Link *link) {
    pthread_mutex_lock(&link->lock);
    return &link->state;
}

void link_unlock(Link *link) { pthread_mutex_unlock(&link->lock); }

void link_send(Link *link) {
    link->state.resting = false;
    link->news = true;
    pthread_cond_signal(&link->changed);
    link_unlock(link);
}

void link_wait(Link *link, double deadline) {
    deadline = fmin(deadline, seconds_now() + 3600);
    struct timespec until = {(time_t)deadline, (long)(1e9 * (deadline - floor(deadline)))};
    pthread_cond_clockwait(&link->changed, &link->lock, CLOCK_MONOTONIC, &until);
}

void link_notify(Link *link, const char *format, ...) {
    State *state = link_lock(link);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->notice.text, sizeof state->notice.text, format, arguments);
    va_end(arguments);
    state->notices++;
    link->news = true;
    link_unlock(link);
    window_wake();
}
