/* The cells that a launch covers, and how a GPU's threads share them.
 *
 * A group of threads takes a tile, whose rows and planes then read each other's cells from the first-level cache.
 * Tiles follow one another along X and wrap round to the next rows, so that no width leaves threads idle. They go
 * through all planes a band of rows at a time, so that the planes before stay in the second-level cache. */
#ifndef BW_RANGE_H
#define BW_RANGE_H

#include "sim/kernels/common.h"

/* For a RUNS kernel, X starts at 0 and spans a multiple of MAX_LANES. */
STRUCT(Range) {
    int low[3], size[3];
    int gap;                               /* planes left out between the first half of them and the second */
    int backward;                          /* a hint to start from the end, which the cache may still hold */
    int column_bits, row_bits, plane_bits; /* log2 of a tile's sides, in threads */
    int groups[3];                         /* in a band's planes, along Z, and bands */
    int ahead;                             /* planes from a group's to those that it prefetches */
    Layout grid, other;
};

#ifdef KERNEL_BODIES

STRUCT(Seat) {
    Place at;
    bool works; /* false past the end of the range */
};

FN Seat seat_of(Range r, int lanes, int tile, int layer, int band, int thread) {
    if (r.backward == 1) {
        layer = r.groups[1] - 1 - layer;
        band = r.groups[2] - 1 - band;
    }
    int n = (((band * r.groups[0] + tile) << r.column_bits) + (thread & ((1 << r.column_bits) - 1))) * lanes;
    int rows = quotient(n, r.size[0]), rest = thread >> r.column_bits;
    int row = (rows << r.row_bits) + (rest & ((1 << r.row_bits) - 1)),
        plane = (layer << r.plane_bits) + (rest >> r.row_bits);
    int x = r.low[0] + n - rows * r.size[0], y = r.low[1] + row;
    int z = r.low[2] + plane + (2 * plane >= r.size[2] ? r.gap : 0);
    int ahead = plane + r.ahead >= 0 && plane + r.ahead < r.size[2] ? r.ahead * r.grid.plane : 0;
    Seat seat = {{x, y, z, index_of(r.grid, x, y, z), r.grid, r.other, ahead}, row < r.size[1] && plane < r.size[2]};
    return seat;
}

#endif
#endif
