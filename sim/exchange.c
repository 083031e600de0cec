#include "sim/exchange.h"

/* The mailbox grows only in the first steps, while no copy is using it. */
static size_t take_mail_room(bw_exchange *exchange, int slab, size_t bytes) {
    bw_team *team = exchange->team;
    bw_driver *driver = team->drivers[slab];
    size_t offset = exchange->mail[slab].used, needed = exchange->mail[slab].used += bytes;
    if (needed > driver->mailbox_bytes) {
        bw_team_settle(team);
        bw_team_release_pinned(team, driver->mailbox);
        driver->mailbox_bytes = needed + needed / 2;
        driver->mailbox = bw_team_allocate_pinned(team, driver->mailbox_bytes);
    }
    return offset;
}

static void mail_from_source(bw_exchange *exchange, bw_message *m) {
    bw_mail *mail = &exchange->mail[m->source];
    m->is_in_mail =
        mail->last.buffer == m->from.buffer && mail->last.offset == m->from.offset && mail->last_bytes == m->bytes;
    if (!m->is_in_mail)
        mail->last_offset = take_mail_room(exchange, m->source, m->bytes);
    mail->last = m->from;
    mail->last_bytes = m->bytes;
    m->offset = mail->last_offset;
}

void bw_exchange_add(bw_exchange *exchange, int target, bw_address to, int source, bw_address from, size_t bytes) {
    bw_team *team = exchange->team;
    bw_driver *sender = team->drivers[source], *receiver = team->drivers[target];
    if (bytes == 0)
        return;
    if (source != target) {
        exchange->involved |= (uint64_t)1 << source | (uint64_t)1 << target;
        team->traffic[source].messages++;
        team->traffic[source].bytes += bytes;
    }
    if (!sender && !receiver)
        return;

    bw_command command = {.type = BW_MESSAGE, .message = {source, target, from, to, bytes, BW_DIRECT, 0, false}};
    bw_message *m = &command.message;
    if (source != target && !(team->direct[receiver ? target : source] >> (receiver ? source : target) & 1)) {
        m->route = sender && receiver ? BW_STAGED : BW_REMOTE_STAGED;
        if (sender)
            mail_from_source(exchange, m);
        else
            m->offset = take_mail_room(exchange, target, bytes);
    } else if (!sender || !receiver) {
        m->route = BW_REMOTE_DIRECT;
    }
    if (sender)
        bw_driver_send(sender, &command);
    if (receiver && receiver != sender)
        bw_driver_send(receiver, &command);
}

static void send_to_involved(const bw_exchange *exchange, bw_command_type type) {
    for (int s = exchange->team->begin; s < exchange->team->end; s++)
        if (exchange->involved >> s & 1)
            bw_driver_send(exchange->team->drivers[s], &(bw_command){.type = type, .exchange = exchange->number});
}

void bw_exchange_post(bw_exchange *exchange) {
    if (exchange->involved)
        exchange->number = ++exchange->team->exchanges;
    send_to_involved(exchange, BW_POST);
}

void bw_exchange_complete(const bw_exchange *exchange) { send_to_involved(exchange, BW_COMPLETE); }
