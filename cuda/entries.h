/* Kernels as the CUDA back end calls them. entries.cu is compiled once for each kernel set. */
#ifndef BW_CUDA_ENTRIES_H
#define BW_CUDA_ENTRIES_H

#include "sim/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A block of RUNS threads covers one chunk of a tally. A PIXELS block is a tile. */
enum { BW_CUDA_LANES = 4, BW_CUDA_THREADS = BW_CHUNK / BW_CUDA_LANES, BW_CUDA_TILE_X = 8, BW_CUDA_TILE_Y = 16 };

/* The function takes (bw_range, name_Args, name_Fields, bw_tally *). */
typedef struct bw_cuda_entry {
    const void *function;
    int shape;
} bw_cuda_entry;

extern const bw_cuda_entry bw_cuda_sim[], bw_cuda_render[];

/* Takes (bw_tally *to, bw_tally *from), with a thread for each word: moves the one into the other. */
extern const void *const bw_cuda_publish;

#ifdef __cplusplus
}
#endif

#endif
