/* Air cannot swell in a sealed chamber, nor be blown or pushed into one. So that the pressure has a solution, each
 * one's expansion is shifted to match its net inflow. */
#ifndef BW_CHAMBERS_H
#define BW_CHAMBERS_H

#include "sim/rows.h"

typedef struct bw_chambers {
    bw_rows own, spare; /* of this process's slabs, in order; and room for the next list */
    /* The rows of all sealed chambers. Each slab has `capacity` places, here and in its plane of the tables. */
    int count, capacity;
    int *numbers, *lengths; /* of each row's chamber, and of the row; a free place has no length */
    bw_box box;             /* round their lines */
    bool is_shifted;        /* the expansion, by the last balance */
    bw_layout layout;
    bw_array rows, sums, strands;
} bw_chambers;

/* After the cells in the box have changed. */
bw_status bw_find_chambers(bw_sim *sim, bw_box box, bw_error *error);
bw_status bw_balance_chambers(bw_sim *sim, bw_array *const velocity[3], bw_error *error);
void bw_chambers_destroy(bw_chambers *chambers, bw_team *team);

#endif
