/* The CUDA back end: devices, memory and fences. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/gpu.h"
#include "sim/error.h"

enum { OLDEST_CAPABILITY = 75 }; /* Turing */

/* A plume step takes as long as moving this much at the memory's rated speed. */
static const double peak_bytes_a_cell = 515;

struct bw_fence {
    cudaEvent_t event;
    int index; /* of its device */
};

static int count(bool, bw_error *why) {
    int devices = 0;
    cudaError_t result = cudaGetDeviceCount(&devices);
    if (result == cudaErrorInsufficientDriver)
        bw_fail(why, BW_ERROR_DEVICE, "there is no NVIDIA driver for CUDA %d or later", CUDART_VERSION / 1000);
    else if (result != cudaSuccess || devices == 0)
        bw_fail(why, BW_ERROR_DEVICE, "%s", cudaGetErrorString(result == cudaSuccess ? cudaErrorNoDevice : result));
    return result == cudaSuccess ? devices : 0;
}

static bw_status describe(bw_device_choice choice, bw_device_info *info, bw_error *error) {
    int index = choice.index, kilohertz = 0, bits = 0;
    struct cudaDeviceProp properties;
    size_t free_bytes = 0, bytes = 0;
    cudaError_t result = cudaGetDeviceProperties(&properties, index);
    if (result == cudaSuccess && 10 * properties.major + properties.minor < OLDEST_CAPABILITY)
        return bw_fail(error, BW_ERROR_DEVICE, "cuda:%d (%s) is too old: Billow needs Turing or newer", index,
                       properties.name);
    if (result == cudaSuccess)
        result = cudaSetDevice(index);
    if (result == cudaSuccess)
        result = cudaMemGetInfo(&free_bytes, &bytes);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, index);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, index);
    if (result != cudaSuccess)
        return bw_fail(error, BW_ERROR_DEVICE, "cuda:%d cannot be used: %s", index, cudaGetErrorString(result));
    snprintf(info->name, sizeof info->name, "%.127s", properties.name);
    snprintf(info->notes, sizeof info->notes, "%d multiprocessors, compute capability %d.%d",
             properties.multiProcessorCount, properties.major, properties.minor);
    info->serial = bw_serial_of(properties.uuid.bytes);
    info->speed = fmax(2e3 * kilohertz * bits / 8, 1e10) / peak_bytes_a_cell;
    info->memory = bytes;
    info->free_memory = free_bytes;
    return BW_OK;
}

static void *allocate(bw_device *device, size_t bytes) {
    bw_gpu *gpu = bw_gpu_ready(device);
    void *buffer = nullptr;
    if (gpu && bw_gpu_check(gpu, cudaMalloc(&buffer, bytes)))
        bw_gpu_check(gpu, cudaMemsetAsync(buffer, 0, bytes, gpu->streams[BW_MAIN]));
    return buffer;
}

static void *allocate_pinned(bw_device *device, size_t bytes) {
    bw_gpu *gpu = bw_gpu_ready(device);
    void *memory = nullptr;
    if (gpu)
        bw_gpu_check(gpu, cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped));
    return memory;
}

static bw_fence *create_fence(bw_device *device) {
    bw_gpu *gpu = bw_gpu_ready(device);
    bw_fence *fence = gpu ? malloc(sizeof *fence) : nullptr;
    if (!gpu ||
        !bw_gpu_check(gpu, fence ? cudaEventCreateWithFlags(&fence->event, cudaEventDisableTiming)
                                 : cudaErrorMemoryAllocation) ||
        !fence) {
        free(fence);
        return nullptr;
    }
    fence->index = gpu->index;
    return fence;
}

/* Things are freed even after a failure, and nothing can be done if that fails too. */

static void release(bw_device *device, void *buffer) {
    (void)bw_gpu_ready(device);
    (void)cudaFree(buffer);
}

static void release_pinned(bw_device *device, void *memory) {
    (void)bw_gpu_ready(device);
    (void)cudaFreeHost(memory);
}

static void destroy_fence(bw_device *device, bw_fence *fence) {
    (void)bw_gpu_ready(device);
    if (fence)
        (void)cudaEventDestroy(fence->event);
    free(fence);
}

static void close_device(bw_device *device) {
    bw_gpu *gpu = (bw_gpu *)device;
    destroy_fence(device, gpu->tally_fence);
    release(device, gpu->tally);
    release(device, gpu->listed);
    release_pinned(device, gpu->published);
    if (gpu->graph)
        (void)cudaGraphExecDestroy(gpu->graph);
    for (int lane = BW_MAIN; lane <= BW_SIDE; lane++)
        if (gpu->streams[lane])
            (void)cudaStreamDestroy(gpu->streams[lane]);
    free(gpu);
}

static bw_status open_device(bw_device_choice choice, bw_device **device, bw_error *error) {
    bw_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return bw_out_of_memory(error);
    gpu->base.backend = choice.backend;
    gpu->index = choice.index;
    /* A lower number is a higher priority, which lets a halo pass a long kernel. */
    for (int lane = BW_MAIN; lane <= BW_SIDE && bw_gpu_ready(&gpu->base); lane++)
        bw_gpu_check(gpu, cudaStreamCreateWithPriority(&gpu->streams[lane], cudaStreamNonBlocking, -lane));
    struct cudaFuncAttributes built = {0};
    bw_gpu_check(gpu, cudaFuncGetAttributes(&built, bw_cuda_publish));
    gpu->overlaps = built.ptxVersion >= BW_CUDA_OVERLAPS;
    gpu->tally_fence = create_fence(&gpu->base);
    gpu->tally = allocate(&gpu->base, sizeof *gpu->tally);
    gpu->listed = allocate(&gpu->base, sizeof gpu->captured.jobs);
    gpu->published = allocate_pinned(&gpu->base, sizeof *gpu->published);
    if (gpu->base.error.status != BW_OK) {
        *error = gpu->base.error;
        close_device(&gpu->base);
        return error->status;
    }
    *device = &gpu->base;
    return BW_OK;
}

/* Peer access goes one way, from the current device, and lasts as long as the process. */
static bool connect_to(bw_device *device, bw_device *peer) {
    bw_gpu *gpu = bw_gpu_ready(device);
    int index = ((bw_gpu *)peer)->index, possible = 0;
    if (!gpu || index == gpu->index)
        return gpu != nullptr;
    if (!bw_gpu_check(gpu, cudaDeviceCanAccessPeer(&possible, gpu->index, index)) || !possible)
        return false;
    cudaError_t result = cudaDeviceEnablePeerAccess(index, 0);
    (void)cudaGetLastError();
    /* Without NVSwitch a device has at most eight peers; the rest are staged. */
    return result == cudaErrorPeerAccessAlreadyEnabled ||
           (result != cudaErrorTooManyPeers && bw_gpu_check(gpu, result));
}

static void upload(bw_device *device, bw_lane lane, bw_address to, const void *from, size_t bytes) {
    bw_gpu_copy(device, lane, to, (bw_address){(void *)from, 0}, bytes);
}

static void download(bw_device *device, bw_lane lane, void *to, bw_address from, size_t bytes) {
    bw_gpu_copy(device, lane, (bw_address){to, 0}, from, bytes);
}

static void signal_fence(bw_device *device, bw_lane lane, bw_fence *fence) {
    bw_gpu *gpu = bw_gpu_ready(device);
    if (gpu)
        bw_gpu_check(gpu, cudaEventRecord(fence->event, gpu->streams[lane]));
}

static void await_fence(bw_device *device, bw_lane lane, bw_fence *fence) {
    bw_gpu *gpu = bw_gpu_ready(device);
    if (gpu)
        bw_gpu_check(gpu, cudaStreamWaitEvent(gpu->streams[lane], fence->event, 0));
}

static bw_status wait_for(bw_fence *fence, bw_error *error) {
    /* A new thread would otherwise open device 0, which may not be ours to use. */
    cudaError_t result = cudaSetDevice(fence->index);
    if (result == cudaSuccess)
        result = cudaEventSynchronize(fence->event);
    if (result != cudaSuccess)
        return bw_fail(error, BW_ERROR_DEVICE, "cuda:%d failed: %s", fence->index, cudaGetErrorString(result));
    return BW_OK;
}

static void close_tally(bw_device *device) {
    bw_gpu *gpu = bw_gpu_ready(device);
    if (!gpu || gpu->is_tally_closed)
        return;
    bw_gpu_start(gpu, bw_cuda_publish, (int[]){1, 1, 1}, sizeof(bw_tally) / sizeof(unsigned),
                 (void *[]){&gpu->published, &gpu->tally});
    signal_fence(device, BW_MAIN, gpu->tally_fence);
    gpu->is_tally_closed = true;
}

static void collect(bw_device *device, bw_tally *tally) {
    bw_gpu *gpu = (bw_gpu *)device;
    close_tally(device);
    gpu->is_tally_closed = false;
    if (device->error.status == BW_OK && bw_gpu_check(gpu, cudaEventSynchronize(gpu->tally_fence->event)))
        bw_tally_merge(tally, gpu->published);
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): backends.c lists it */
const bw_backend bw_cuda_backend = {
    .name = "cuda",
    .has_peers = true,
    .is_plural = true,
    .count = count,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .launch = bw_gpu_launch,
    .recurring = bw_gpu_recurring,
    .connect = connect_to,
    .copy = bw_gpu_copy,
    .upload = upload,
    .download = download,
    .create_fence = create_fence,
    .destroy_fence = destroy_fence,
    .signal = signal_fence,
    .await = await_fence,
    .wait = wait_for,
    .close_tally = close_tally,
    .collect = collect,
#ifdef BW_CUDA_INTEROP
    .open_gl = bw_gpu_open_gl,
    .close_gl = bw_gpu_close_gl,
    .copy_to_gl = bw_gpu_copy_to_gl,
#endif
};
