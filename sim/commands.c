/* What a slab does for each command; above all, its part in an exchange.
 *
 * Copies run on the side lane, beside whatever is launched between BW_POST and BW_COMPLETE:
 *
 *   main lane:  earlier work | interior launch          | waits for its own and its targets' `arrived` | rim launch
 *   side lane:               | fills the mailbox, `posted` | waits for its sources' `posted`, copies, `arrived`
 *
 * A fence can be waited for only once it has been signalled, which is what the counters tell other threads. A slab
 * whose device has failed still raises them, so that nobody waits for ever. */
#include "sim/cluster.h"
#include "sim/driver.h"

static bool is_remote(const bw_message *m) { return m->route == BW_REMOTE_DIRECT || m->route == BW_REMOTE_STAGED; }
static bool is_staged(const bw_message *m) { return m->route == BW_STAGED || m->route == BW_REMOTE_STAGED; }
static bool is_healthy(const bw_driver *d) { return d->device->error.status == BW_OK; }

#define EACH_MESSAGE(m, d) for (const bw_message *m = (d)->messages; m < (d)->messages + (d)->message_count; m++)

static void start_remote(bw_driver *d) {
    bool ready = false;
    EACH_MESSAGE (m, d) {
        if (!is_remote(m))
            continue;
        /* MPI knows nothing of lanes. */
        if (!ready && (!is_healthy(d) || d->device->backend->wait(d->posted, &d->device->error) != BW_OK))
            return;
        ready = true;
        bool sending = m->source == d->slab;
        void *data = is_staged(m) ? d->mailbox + m->offset : bw_pointer(sending ? m->from : m->to);
        bw_cluster_start(d->cluster, sending, sending ? m->target : m->source, data, m->bytes);
    }
}

static void post(bw_driver *d, uint64_t exchange) {
    const bw_backend *backend = d->device->backend;
    bool mailing = false;
    EACH_MESSAGE (m, d)
        mailing = mailing || (m->source == d->slab && is_staged(m) && d->mailbox);
    bw_fence *start = mailing ? d->written : d->posted;
    backend->signal(d->device, BW_MAIN, start);
    backend->await(d->device, BW_SIDE, start);
    if (mailing) {
        EACH_MESSAGE (m, d)
            if (m->source == d->slab && is_staged(m) && !m->is_in_mail)
                backend->download(d->device, BW_SIDE, d->mailbox + m->offset, m->from, m->bytes);
        backend->signal(d->device, BW_SIDE, d->posted);
    }
    bw_counter_raise(&d->posts, exchange);
    /* A GPU gets its interior launch first, since this thread must wait for the mailbox. */
    if (backend->is_host)
        start_remote(d);
}

/* Holds a lane until another slab's fence is passed, once for each slab. */
static void follow(bw_driver *d, bw_lane lane, uint64_t *followed, int slab, uint64_t exchange) {
    if (*followed >> slab & 1)
        return;
    *followed |= (uint64_t)1 << slab;
    bw_driver *other = d->team[slab];
    bw_counter_wait(lane == BW_SIDE ? &other->posts : &other->arrivals, exchange);
    bw_fence *fence = lane == BW_SIDE ? other->posted : other->arrived;
    if (other->device->backend == d->device->backend)
        d->device->backend->await(d->device, lane, fence);
    else if (is_healthy(d))
        (void)other->device->backend->wait(fence, &d->device->error);
}

static void complete(bw_driver *d, uint64_t exchange) {
    const bw_backend *backend = d->device->backend;
    if (!backend->is_host)
        start_remote(d);
    if (d->cluster && is_healthy(d))
        (void)bw_cluster_wait(d->cluster, &d->device->error);

    uint64_t sources = 0, targets = 0;
    EACH_MESSAGE (m, d) {
        if (m->target != d->slab)
            continue;
        if (!is_remote(m))
            follow(d, BW_SIDE, &sources, m->source, exchange);
        const char *mailbox = is_staged(m) ? d->team[is_remote(m) ? d->slab : m->source]->mailbox : nullptr;
        if (m->route == BW_DIRECT)
            backend->copy(d->device, BW_SIDE, m->to, m->from, m->bytes);
        else if (mailbox)
            backend->upload(d->device, BW_SIDE, m->to, mailbox + m->offset, m->bytes);
    }
    backend->signal(d->device, BW_SIDE, d->arrived);
    bw_counter_raise(&d->arrivals, exchange);

    backend->await(d->device, BW_MAIN, d->arrived);
    /* What was sent must not change until it has been read. */
    EACH_MESSAGE (m, d)
        if (m->source == d->slab && !is_remote(m))
            follow(d, BW_MAIN, &targets, m->target, exchange);
    d->message_count = 0;
}

void bw_driver_execute(bw_driver *d, const bw_command *command) {
    const bw_backend *backend = d->device->backend;
    const bw_message *m = &command->message;
    switch (command->type) {
    case BW_LAUNCH:
        backend->launch(d->device, &command->launch);
        break;
    case BW_RECURRING:
        backend->recurring(d->device, command->recurring);
        break;
    case BW_CLOSE_TALLY:
        if (backend->close_tally)
            backend->close_tally(d->device);
        break;
    case BW_COLLECT:
        d->tally = (bw_tally){0};
        backend->collect(d->device, &d->tally);
        break;
    case BW_MESSAGE:
        if (m->source == m->target)
            backend->copy(d->device, BW_MAIN, m->to, m->from, m->bytes);
        else
            d->messages[d->message_count++] = *m;
        break;
    case BW_POST:
        post(d, command->exchange);
        break;
    case BW_COMPLETE:
        complete(d, command->exchange);
        break;
    }
}
