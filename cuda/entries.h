/* Kernels as the CUDA back end calls them. entries.cu is compiled once for each kernel set. */
#ifndef BW_CUDA_ENTRIES_H
#define BW_CUDA_ENTRIES_H

#include "sim/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Kernels compiled for this compute capability or later wait for their turn, so they may be started early. */
enum { BW_CUDA_OVERLAPS = 90 };

/* A block of RUNS threads covers one chunk of a tally. */
enum { BW_CUDA_LANES = 4, BW_CUDA_THREADS = BW_CHUNK / BW_CUDA_LANES };

/* The function takes (Range, name_Args, name_Fields, bw_tally *). */
typedef struct bw_cuda_entry {
    const void *function;
    int lanes, threads;
} bw_cuda_entry;

extern const bw_cuda_entry bw_cuda_sim[], bw_cuda_render[];

/* A launch, or a copy if it has no entry. It is compared as bytes. */
typedef struct bw_cuda_job {
    const bw_cuda_entry *entry;
    size_t bytes;
    int number;         /* the entry's place in the solver's list, or -1 */
    int lanes, threads; /* 0 unless it is in a convoy */
    void *fields[BW_MAX_FIELDS];
    Range range;
    int args[8];
} bw_cuda_job;

/* Takes (const bw_cuda_job *, int count), whose ranges are each one group, and runs them in turn. */
enum { BW_CUDA_CONVOY_THREADS = 512, BW_CUDA_LONGEST_CONVOY = 128 };
extern const void *const bw_cuda_convoy;
bool bw_cuda_convoy_takes(int number);

/* Takes (bw_tally *to, bw_tally *from), with a thread for each word: moves the one into the other. */
extern const void *const bw_cuda_publish;

#ifdef __cplusplus
}
#endif

#endif
