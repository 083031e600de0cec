/* What kernels, back ends and the host must agree on. */
#ifndef BW_PLACE_H
#define BW_PLACE_H

#ifdef GLSL
#define STRUCT(name) struct name
#else
#define STRUCT(name)          \
    typedef struct name name; \
    struct name
#endif

/* What one call of a kernel covers. */
#define RUNS 0   /* LANES cells along X */
#define POINTS 1 /* one cell */
#define PIXELS 2 /* one pixel; neighbours in X and Y run together */

/* Rows are padded to whole runs on every back end. */
#define MAX_LANES 8

/* The farthest that any kernel reads, in cells. */
#define REACH 6
#define BOARD_REACH 2 /* on a chequerboard */

/* Slots that a RUNS kernel can report to: sums, and largest magnitudes. */
#define SUM_A 0
#define SUM_B 1
#define SUM_C 2
#define PEAK_A 3
#define PEAK_B 4
#define PEAK_C 5
#define TALLY_SLOTS 6
#define SLOT(slot) (1 << (slot))

/* A sum is kept as an integer for each bin of exponents: see sim/tally.h. */
#define BW_BIN_EXPONENTS 16
#define BW_BINS (256 / BW_BIN_EXPONENTS)

/* One slab's view of a grid. Coordinates are global; cell (0, 0, first) has index 0. Cells at negative X lie in
 * the padding at the end of the row before. */
STRUCT(Layout) {
    int nx, ny, nz;
    int pitch, plane;
    int first, count; /* the planes that this slab owns */
};

/* Where a call runs: i is the index of (x, y, z) in `grid`. `other` is the launch's second grid, if any. */
STRUCT(Place) {
    int x, y, z, i;
    Layout grid, other;
    int ahead; /* from i to a cell that a later call will cover, or 0 */
};

#endif
