#ifndef BW_STAGING_H
#define BW_STAGING_H

#include "sim/team.h"

struct bw_staging {
    bw_team *team;
    void *memory;
    size_t bytes;
    bw_fence *fences[BW_MAX_SLABS];
};

/* Refuses a buffer that is too small. */
bw_status bw_staging_holds(const bw_staging *staging, size_t bytes, bw_error *error);

/* The data is complete once the work queued so far is. */
bw_status bw_staging_signal(bw_staging *staging, bw_error *error);

#endif
