/* How a grid lies in memory and is shared between slabs, and boxes of its cells. */
#ifndef BW_LAYOUT_H
#define BW_LAYOUT_H

#include "billow.h"
#include "sim/kernels/place.h"

/* Slab s owns the planes from starts[s] up to starts[s + 1]. */
typedef struct bw_split {
    int slabs;
    int starts[BW_MAX_SLABS + 1];
} bw_split;

typedef enum bw_layout_kind {
    BW_CELLS,  /* the simulation's fields, with room for every kernel's reach */
    BW_BOARD,  /* one colour of a chequerboard */
    BW_LAYERS, /* halos along Z, and no other padding */
    BW_PLAIN   /* no padding at all */
} bw_layout_kind;

typedef struct bw_layout {
    bw_layout_kind kind;
    int cells[3];
    bool periodic[3];
    int border[3]; /* ghost cells at each end; along Z, the halo */
    int pitch;
    int64_t plane;
    bool whole; /* every slab holds all of it */
    bw_split split;
} bw_layout;

/* With no split, the layout is whole. `periodic` may be NULL. */
bw_layout bw_layout_make(bw_layout_kind kind, const int cells[3], const bool periodic[3], const bw_split *split);

/* The split of a grid whose cells are `factor` times as wide: a plane goes with its first fine one. */
bw_split bw_split_coarsened(const bw_split *split, int factor);

Layout bw_layout_view(const bw_layout *layout, int slab);

/* A slab's elements, and how many of them come before index 0. */
int64_t bw_layout_size(const bw_layout *layout, int slab);
int64_t bw_layout_start(const bw_layout *layout);

/* Cells from `low` up to `high`. A slab takes those in its planes, and the end slabs those beyond. */
typedef struct bw_box {
    const bw_layout *grid, *other;
    int low[3], high[3];
    const bw_split *split; /* where slabs each take a share of a whole grid */
    int margin;            /* planes of its halo that a slab takes too */
} bw_box;

/* The domain's cells. */
bw_box bw_box_cells(const bw_layout *grid);
/* Runs that cover them. */
bw_box bw_box_runs(const bw_layout *grid);
/* Runs that also cover the ghost cells beyond walls, which a field's writer must fill. */
bw_box bw_box_padded(const bw_layout *grid);

bool bw_box_is_empty(bw_box box);
bw_box bw_box_overlap(bw_box p, bw_box q);
bw_box bw_box_union(bw_box p, bw_box q);
/* Within the domain's cells. One that would wrap round a periodic axis takes all of it. */
bw_box bw_box_grown(bw_box box, int cells);

static inline bw_box bw_box_with(bw_box box, const bw_layout *other) {
    box.other = other;
    return box;
}

static inline int64_t bw_round_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit * unit; }

#endif
