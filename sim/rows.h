/* The fluid cells as runs along X, kept on the host in the order of their lines. */
#ifndef BW_ROWS_H
#define BW_ROWS_H

#include "sim/team.h"

/* Its line is z x cells along Y + y. */
typedef struct bw_row {
    int line, first, end;
} bw_row;

typedef struct bw_rows {
    bw_row *items;
    size_t count, capacity;
} bw_rows;

/* Brings this process's rows up to date in the box's lines. `spare` is room for the work, kept between calls. */
bw_status bw_rows_rescan(bw_sim *sim, bw_box box, bw_rows *own, bw_rows *spare, bw_error *error);
/* Every rank's rows, for the caller to free. */
bw_status bw_rows_gather(bw_cluster *cluster, bw_rows *own, bw_rows *all, bw_error *error);

#endif
