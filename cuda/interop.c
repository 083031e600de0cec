/* Copies into an OpenGL buffer on the same GPU. */
#include <cuda_gl_interop.h>

#include "cuda/gpu.h"

void *bw_gpu_open_gl(bw_device *device, unsigned buffer) {
    bw_gpu *gpu = bw_gpu_ready(device);
    cudaGraphicsResource_t resource = nullptr;
    unsigned count = 0;
    int index = -1;
    if (!gpu || cudaGLGetDevices(&count, &index, 1, cudaGLDeviceListAll) != cudaSuccess || index != gpu->index ||
        cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard) != cudaSuccess) {
        (void)cudaGetLastError();
        return nullptr;
    }
    return resource;
}

void bw_gpu_close_gl(bw_device *device, void *target) {
    (void)bw_gpu_ready(device);
    (void)cudaGraphicsUnregisterResource(target);
}

bool bw_gpu_copy_to_gl(bw_device *device, void *target, bw_address from, size_t bytes) {
    bw_gpu *gpu = bw_gpu_ready(device);
    cudaGraphicsResource_t resource = target;
    void *to = nullptr;
    size_t room = bytes;
    if (!gpu || !bw_gpu_check(gpu, cudaGraphicsMapResources(1, &resource, gpu->streams[BW_MAIN])))
        return true;
    if (bw_gpu_check(gpu, cudaGraphicsResourceGetMappedPointer(&to, &room, resource)) && room >= bytes)
        bw_gpu_copy(device, BW_MAIN, (bw_address){to, 0}, from, bytes);
    bw_gpu_check(gpu, cudaGraphicsUnmapResources(1, &resource, gpu->streams[BW_MAIN]));
    return room >= bytes;
}
