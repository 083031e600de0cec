#include "interrupt.h"

#include "app.h"

#include <signal.h>
#include <stdatomic.h>

/* Programs such as timeout signal the process and then its group, which must count as one request. */
enum { SAME_REQUEST_SECONDS = 1 };

/* Atomic, since any thread may run the handler. */
static atomic_int pending_signal;
static atomic_long signalled_at; /* whole seconds */

bool interrupt_is_pending(void) { return pending_signal != 0; }

void interrupt_deliver(void) {
    if (interrupt_is_pending()) {
        signal(pending_signal, SIG_DFL);
        raise(pending_signal);
    }
}

static void on_signal(int number) {
    long now = (long)seconds_now();
    if (!interrupt_is_pending()) {
        signalled_at = now;
        pending_signal = number;
    } else if (now - signalled_at > SAME_REQUEST_SECONDS) {
        interrupt_deliver();
    }
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}
