/* A V-cycle for the pressure equation. */
#ifndef BW_MULTIGRID_H
#define BW_MULTIGRID_H

#include "sim/launch.h"

enum { BW_MAX_LEVELS = 15 };

/* A value for each cell of a chequerboard. */
typedef struct bw_board {
    bw_array *colour[2];
} bw_board;

/* On the finest level only `low` exists. */
typedef struct bw_level {
    bw_layout layout;
    bw_array low[2], high[2], guess[2], source[2];
} bw_level;

typedef struct bw_multigrid {
    int count;
    bw_level levels[BW_MAX_LEVELS];
    bw_array shares[2]; /* of the finest */
} bw_multigrid;

/* How many levels are split between slabs, whose borders must then be multiples of 2 to that power. Coarser levels
 * are solved whole on every slab. */
int bw_split_levels(const int cells[3], int slabs);

/* Whether a periodic axis with an odd count makes cells of one colour neighbours. */
bool bw_colours_clash(const bw_layout *layout);

/* Makes two colours each other's twin, where they clash. */
void bw_board_pair(bw_board board);

void bw_multigrid_create(bw_multigrid *grid, bw_team *team, const bw_layout *cells);
void bw_multigrid_destroy(bw_multigrid *grid, bw_team *team);

/* Works out every level's weights, after a change to the cells in the box. */
void bw_multigrid_prepare(bw_multigrid *grid, bw_team *team, bw_array *kinds, Walls walls, bw_box changed);

/* Solves the finest level's black cells, given the red ones; with no red, those count as zero. */
void bw_multigrid_solve_black(bw_multigrid *grid, bw_team *team, bw_board values, bw_array *source);

/* A quick cycle in two halves, for colours that do not clash and a residual that is all red. The first half reports
 * nothing. The second adds the answer to `sum`, and uses `guess` up. It smooths as little as should shrink the residual
 * by `gain`, if one cycle can do that. */
void bw_multigrid_begin(bw_multigrid *grid, bw_team *team, bw_array *residual);
void bw_multigrid_end(bw_multigrid *grid, bw_team *team, bw_array *sum, bw_array *residual, bw_board guess,
                      double gain);

/* An approximate solution, exact in black cells. The black source may be NULL, for zero. The symmetric cycle
 * gains less, but conjugate gradients cannot stall on it. */
void bw_multigrid_cycle(bw_multigrid *grid, bw_team *team, bw_board guess, bw_board source, bool symmetric);

#endif
