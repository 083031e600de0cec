/* Which planes go from slab to slab, and periodic images. */
#ifndef BW_HALO_H
#define BW_HALO_H

#include "sim/exchange.h"
#include "sim/launch.h"

/* Each array's ghost cells are good for its use's reach once the exchange has run. */
void bw_refresh_halos(bw_exchange *exchange, const bw_use *uses, int count);

/* Completes up to four whole arrays of which each slab has written its share. */
void bw_share(bw_team *team, bw_array *const *arrays, int count, const bw_split *shares);

#endif
