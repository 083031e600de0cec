/* Launches and copies. Recurring ones are held back and replayed as a graph, since they are too small to hide the
 * cost of starting each. */
#include <string.h>

#include "cuda/gpu.h"
#include "sim/error.h"

bool bw_gpu_check(bw_gpu *gpu, cudaError_t result) {
    if (result != cudaSuccess && gpu->base.error.status == BW_OK)
        bw_fail(&gpu->base.error, BW_ERROR_DEVICE, "cuda:%d failed: %s", gpu->index, cudaGetErrorString(result));
    return gpu->base.error.status == BW_OK;
}

static unsigned blocks_for(int count, int block) { return (unsigned)(count + block - 1) / block; }

static void start_job(bw_gpu *gpu, const bw_cuda_job *job, const void *args) {
    if (!job->entry) {
        bw_gpu_check(
            gpu, cudaMemcpyAsync(job->fields[0], job->fields[1], job->bytes, cudaMemcpyDefault, gpu->streams[BW_MAIN]));
        return;
    }
    const int *size = job->range.size, shape = job->entry->shape;
    dim3 grid = {blocks_for(size[0] * size[1], shape == RUNS ? BW_CHUNK : BW_CUDA_THREADS), 1, size[2]};
    dim3 block = {BW_CUDA_THREADS, 1, 1};
    if (shape == PIXELS) {
        grid = (dim3){blocks_for(size[0], BW_CUDA_TILE_X), blocks_for(size[1], BW_CUDA_TILE_Y), size[2]};
        block = (dim3){BW_CUDA_TILE_X, BW_CUDA_TILE_Y, 1};
    }
    void *parameters[] = {(void *)&job->range, (void *)args, (void *)job->fields, &gpu->tally};
    bw_gpu_check(gpu, cudaLaunchKernel(job->entry->function, grid, block, parameters, 0, gpu->streams[BW_MAIN]));
}

static void capture_held(bw_gpu *gpu) {
    if (gpu->graph)
        bw_gpu_check(gpu, cudaGraphExecDestroy(gpu->graph));
    gpu->graph = NULL;
    gpu->captured = gpu->held;
    if (!bw_gpu_check(gpu, cudaStreamBeginCapture(gpu->streams[BW_MAIN], cudaStreamCaptureModeThreadLocal)))
        return;
    for (const bw_cuda_job *job = gpu->held.jobs; job < gpu->held.jobs + gpu->held.count; job++)
        start_job(gpu, job, job->args);
    cudaGraph_t graph = NULL;
    if (bw_gpu_check(gpu, cudaStreamEndCapture(gpu->streams[BW_MAIN], &graph)))
        bw_gpu_check(gpu, cudaGraphInstantiateWithFlags(&gpu->graph, graph, 0));
    if (graph)
        bw_gpu_check(gpu, cudaGraphDestroy(graph));
}

bw_gpu *bw_gpu_ready(bw_device *device) {
    bw_gpu *gpu = (bw_gpu *)device;
    if (bw_gpu_check(gpu, cudaSetDevice(gpu->index)) && gpu->held.count > 0) {
        if (gpu->held.count != gpu->captured.count ||
            memcmp(gpu->held.jobs, gpu->captured.jobs, gpu->held.count * sizeof(bw_cuda_job)) != 0)
            capture_held(gpu);
        if (device->error.status == BW_OK)
            bw_gpu_check(gpu, cudaGraphLaunch(gpu->graph, gpu->streams[BW_MAIN]));
    }
    gpu->held.count = 0;
    return device->error.status == BW_OK ? gpu : NULL;
}

static void submit(bw_device *device, bw_cuda_job *job, const void *args, size_t args_size) {
    bw_gpu *gpu = (bw_gpu *)device;
    if (gpu->holding && args_size <= sizeof job->args && gpu->held.count < BW_CUDA_MAX_JOBS) {
        memcpy(job->args, args, args_size);
        memcpy(&gpu->held.jobs[gpu->held.count++], job, sizeof *job);
    } else if (bw_gpu_ready(device)) {
        start_job(gpu, job, args);
    }
}

void bw_gpu_launch(bw_device *device, const bw_launch *launch) {
    bw_cuda_job job;
    memset(&job, 0, sizeof job);
    job.entry = (launch->set == BW_SET_sim ? bw_cuda_sim : bw_cuda_render) + launch->entry;
    job.range = launch->range;
    for (int k = 0; k < launch->field_count; k++)
        job.fields[k] = bw_pointer(launch->fields[k]);
    submit(device, &job, launch->args, launch->args_size);
}

void bw_gpu_copy(bw_device *device, bw_lane lane, bw_address to, bw_address from, size_t bytes) {
    if (lane == BW_SIDE) {
        bw_gpu *gpu = bw_gpu_ready(device);
        if (gpu)
            bw_gpu_check(
                gpu, cudaMemcpyAsync(bw_pointer(to), bw_pointer(from), bytes, cudaMemcpyDefault, gpu->streams[lane]));
        return;
    }
    bw_cuda_job job;
    memset(&job, 0, sizeof job);
    job.bytes = bytes;
    job.fields[0] = bw_pointer(to);
    job.fields[1] = bw_pointer(from);
    submit(device, &job, "", 0);
}

void bw_gpu_recurring(bw_device *device, bool on) {
    ((bw_gpu *)device)->holding = on;
    (void)bw_gpu_ready(device);
}
