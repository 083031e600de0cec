#include "sim/pool.h"

void bw_pool_create(bw_pool *pool, bw_team *team, int blocks, const bw_layout *cells, const bw_layout *board) {
    pool->count = blocks;
    for (bw_block *block = pool->blocks; block < pool->blocks + blocks; block++) {
        block->cells = (bw_array){.layout = cells, .element = sizeof(float)};
        block->halves[0] = block->halves[1] = (bw_array){.layout = board, .element = sizeof(float)};
        for (int s = 0; s < team->count; s++) {
            size_t whole = bw_layout_size(cells, s) * sizeof(float), half = bw_layout_size(board, s) * sizeof(float);
            void *buffer = bw_team_allocate(team, s, whole > 2 * half ? whole : 2 * half);
            block->cells.at[s] = (bw_address){buffer, bw_layout_start(cells) * sizeof(float)};
            for (int k = 0; k < 2; k++)
                block->halves[k].at[s] = (bw_address){buffer, k * half + bw_layout_start(board) * sizeof(float)};
        }
    }
}

void bw_pool_destroy(bw_pool *pool, bw_team *team) {
    for (int k = 0; k < pool->count; k++)
        bw_array_destroy(team, &pool->blocks[k].cells);
}

/* The first block with this many halves taken. */
static bw_block *find(bw_pool *pool, int halves) {
    for (bw_block *block = pool->blocks; block < pool->blocks + pool->count; block++)
        if (block->taken[0] + block->taken[1] == halves)
            return block;
    return nullptr;
}

bw_array *bw_pool_take(bw_pool *pool) {
    bw_block *block = find(pool, 0);
    block->taken[0] = block->taken[1] = true;
    block->cells.fresh = BW_HERE;
    return &block->cells;
}

bw_array *bw_pool_take_colour(bw_pool *pool, int colour) {
    bw_block *block = find(pool, 1);
    if (!block)
        block = find(pool, 0);
    int k = block->taken[0];
    block->taken[k] = true;
    bw_array *half = &block->halves[k];
    half->colour = colour;
    half->twin = nullptr;
    half->fresh = BW_HERE;
    return half;
}

void bw_pool_give(bw_pool *pool, const bw_array *array) {
    for (bw_block *block = pool->blocks; block < pool->blocks + pool->count; block++)
        for (int k = 0; k < 2; k++)
            if (array == &block->cells || array == &block->halves[k])
                block->taken[k] = false;
}
