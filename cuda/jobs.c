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

void bw_gpu_start(bw_gpu *gpu, const void *function, const int groups[3], int threads, void **parameters) {
    cudaLaunchAttribute overlap = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                   .val.programmaticStreamSerializationAllowed = 1};
    cudaLaunchConfig_t config = {.gridDim = {groups[0], groups[1], groups[2]},
                                 .blockDim = {threads, 1, 1},
                                 .stream = gpu->streams[BW_MAIN],
                                 .attrs = &overlap,
                                 .numAttrs = gpu->overlaps};
    bw_gpu_check(gpu, cudaLaunchKernelExC(&config, function, parameters));
}

static void start_job(bw_gpu *gpu, const bw_cuda_job *job, const void *args) {
    if (job->entry)
        bw_gpu_start(gpu, job->entry->function, job->range.groups, job->entry->threads,
                     (void *[]){(void *)&job->range, (void *)args, (void *)job->fields, &gpu->tally});
    else
        bw_gpu_check(
            gpu, cudaMemcpyAsync(job->fields[0], job->fields[1], job->bytes, cudaMemcpyDefault, gpu->streams[BW_MAIN]));
}

/* Makes the job a single group of as few threads as will do, if a convoy has that many. */
static bool fit_to_convoy(bw_cuda_job *job) {
    for (int bits = 0; 1 << bits <= BW_CUDA_CONVOY_THREADS && job->entry && bw_cuda_convoy_takes(job->number); bits++) {
        Range range = job->range;
        range.plane_bits = bits;
        bw_range_deal(&range, job->entry->lanes, 1 << bits);
        if (range.groups[0] * range.groups[1] * range.groups[2] == 1) {
            job->range = range;
            job->lanes = job->entry->lanes;
            job->threads = 1 << bits;
            return true;
        }
    }
    return false;
}

static void start_held(bw_gpu *gpu) {
    const bw_cuda_job *jobs = gpu->held.jobs;
    for (int k = 0; k < gpu->held.count;) {
        int count = 0;
        while (k + count < gpu->held.count && count < BW_CUDA_LONGEST_CONVOY && jobs[k + count].lanes > 0)
            count++;
        if (count > 0)
            bw_gpu_start(gpu, bw_cuda_convoy, (int[]){1, 1, 1}, BW_CUDA_CONVOY_THREADS,
                         (void *[]){&(bw_cuda_job *){gpu->listed + k}, &count});
        else
            start_job(gpu, &jobs[k], jobs[k].args);
        k += count > 0 ? count : 1;
    }
}

static void capture_held(bw_gpu *gpu) {
    if (gpu->graph)
        bw_gpu_check(gpu, cudaGraphExecDestroy(gpu->graph));
    gpu->graph = nullptr;
    gpu->captured = gpu->held;
    bool has_convoy = false;
    for (int k = 0; k < gpu->held.count; k++)
        has_convoy |= fit_to_convoy(&gpu->held.jobs[k]);
    if (has_convoy) {
        bw_gpu_check(gpu, cudaMemcpyAsync(gpu->listed, gpu->held.jobs, gpu->held.count * sizeof(bw_cuda_job),
                                          cudaMemcpyDefault, gpu->streams[BW_MAIN]));
        bw_gpu_check(gpu, cudaStreamSynchronize(gpu->streams[BW_MAIN]));
    }
    if (!bw_gpu_check(gpu, cudaStreamBeginCapture(gpu->streams[BW_MAIN], cudaStreamCaptureModeThreadLocal)))
        return;
    start_held(gpu);
    cudaGraph_t graph = nullptr;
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
    return device->error.status == BW_OK ? gpu : nullptr;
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
    job.number = launch->set == BW_SET_sim ? launch->entry : -1;
    job.range = launch->range;
    bw_range_deal(&job.range, job.entry->lanes, job.entry->threads);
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
