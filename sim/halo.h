/* Copies between slabs, and periodic images. */
#ifndef BW_HALO_H
#define BW_HALO_H

#include "sim/launch.h"

/* Makes each array's ghost cells good for its use's reach. */
void bw_refresh_halos(bw_team *team, const bw_use *uses, int count);

/* Completes whole arrays of which each slab has written its share. */
void bw_share(bw_team *team, bw_array *const *arrays, int count, const bw_split *shares);

/* Copies every slab's whole `from` into consecutive planes of `to` on the first slab. */
void bw_gather(bw_team *team, bw_address to, const bw_array *from);

#endif
