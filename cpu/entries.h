/* Kernels as the CPU back end calls them. entries.c is compiled once for each kernel set and instruction set. */
#ifndef BW_CPU_ENTRIES_H
#define BW_CPU_ENTRIES_H

#include "sim/device.h"

/* Runs the cells from `first` up to `end` of one plane of the launch, counted row by row: at most BW_CHUNK. */
typedef void bw_cpu_chunk_fn(const bw_launch *launch, int z, int first, int end, bw_tally *tally);

typedef struct bw_cpu_entry {
    bw_cpu_chunk_fn *run;
    int shape;
} bw_cpu_entry;

extern const bw_cpu_entry bw_cpu_sim_baseline[], bw_cpu_render_baseline[], bw_cpu_sim_avx2[], bw_cpu_render_avx2[];

#endif
