/* One slab's use of a CUDA device: a stream for each lane. */
#ifndef BW_CUDA_GPU_H
#define BW_CUDA_GPU_H

#include <cuda_runtime_api.h>

#include "cuda/entries.h"

enum { BW_CUDA_MAX_JOBS = 512 };

typedef struct bw_cuda_jobs {
    int count;
    bw_cuda_job jobs[BW_CUDA_MAX_JOBS];
} bw_cuda_jobs;

typedef struct bw_gpu {
    bw_device base;
    int index;
    cudaStream_t streams[2];
    bw_tally *tally, *published; /* on the device, and pinned */
    bw_fence *tally_fence;
    bool is_tally_closed, overlaps, holding;
    bw_cuda_jobs held, captured;
    bw_cuda_job *listed;   /* the captured jobs, on the device */
    cudaGraphExec_t graph; /* of the captured jobs */
} bw_gpu;

/* Keeps the first failure. */
bool bw_gpu_check(bw_gpu *gpu, cudaError_t result);

/* Makes the device current and starts any jobs held back; NULL if it has failed. */
bw_gpu *bw_gpu_ready(bw_device *device);

void bw_gpu_start(bw_gpu *gpu, const void *function, const int groups[3], int threads, void **parameters);
void bw_gpu_launch(bw_device *device, const bw_launch *launch);
void bw_gpu_copy(bw_device *device, bw_lane lane, bw_address to, bw_address from, size_t bytes);
void bw_gpu_recurring(bw_device *device, bool on);

/* interop.c */
void *bw_gpu_open_gl(bw_device *device, unsigned buffer);
void bw_gpu_close_gl(bw_device *device, void *target);
bool bw_gpu_copy_to_gl(bw_device *device, void *target, bw_address from, size_t bytes);

#endif
