/* A set of copies between slabs. Every rank names all of them, in the same order, and each takes its own part. */
#ifndef BW_EXCHANGE_H
#define BW_EXCHANGE_H

#include "sim/team.h"

typedef struct bw_mail {
    size_t used;     /* of a slab's mailbox */
    bw_address last; /* what it put there last */
    size_t last_offset, last_bytes;
} bw_mail;

/* Starts zeroed but for the team. */
typedef struct bw_exchange {
    bw_team *team;
    uint64_t number;
    uint64_t involved; /* a bit for each slab */
    bw_mail mail[BW_MAX_SLABS];
} bw_exchange;

/* `bytes` is a multiple of 4. */
void bw_exchange_add(bw_exchange *exchange, int target, bw_address to, int source, bw_address from, size_t bytes);

/* Launches between these two run beside the copies, and must not touch their targets or write their sources. */
void bw_exchange_post(bw_exchange *exchange);
void bw_exchange_complete(const bw_exchange *exchange);

static inline void bw_exchange_run(bw_exchange *exchange) {
    bw_exchange_post(exchange);
    bw_exchange_complete(exchange);
}

#endif
