/* A fixed stock of memory for fields. A block holds one field of cells or two colours of the finest chequerboard.
 * What is taken holds whatever was there before. */
#ifndef BW_POOL_H
#define BW_POOL_H

#include "sim/team.h"

enum { BW_MAX_BLOCKS = 24 };

typedef struct bw_block {
    bw_array cells, halves[2];
    bool taken[2];
} bw_block;

typedef struct bw_pool {
    int count;
    bw_block blocks[BW_MAX_BLOCKS];
} bw_pool;

void bw_pool_create(bw_pool *pool, bw_team *team, int blocks, const bw_layout *cells, const bw_layout *board);
void bw_pool_destroy(bw_pool *pool, bw_team *team);

/* The stock covers the step's greatest need, so these cannot fail. */
bw_array *bw_pool_take(bw_pool *pool);
bw_array *bw_pool_take_colour(bw_pool *pool, int colour);

/* Accepts NULL. */
void bw_pool_give(bw_pool *pool, const bw_array *array);

#endif
