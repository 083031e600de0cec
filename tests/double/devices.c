#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/double/double.h"

Runtime runtime;
thread_local int current = -1;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void refuse(const char *call, const char *condition) {
    fprintf(stderr, "double: %s needs %s\n", call, condition);
    abort();
}

void enter(void) {
    pthread_mutex_lock(&mutex);
    REQUIRE(current >= 0);
}

cudaError_t leave(void) {
    cudaError_t error = runtime.gpus[current].error;
    pthread_mutex_unlock(&mutex);
    return error;
}

[[gnu::constructor]] static void set_up(void) {
    for (char *text = getenv("DOUBLE_GPUS"); text && *text; text += *text == ',') {
        REQUIRE(runtime.count < MAX_GPUS);
        Gpu *gpu = &runtime.gpus[runtime.count++];
        gpu->memory = (size_t)strtol(text, &text, 10) << 20;
        gpu->bandwidth = (int)strtol(text + 1, &text, 10);
    }
    char *failure = getenv("DOUBLE_FAIL");
    if (failure) {
        Gpu *gpu = &runtime.gpus[strtol(failure, &failure, 10)];
        gpu->launches = strtol(failure + 1, nullptr, 10);
    }
    const char *peers = getenv("DOUBLE_PEERS");
    runtime.has_peers = peers && *peers == '1';
    bw_error error;
    REQUIRE(bw_cpu_backend.open((bw_device_choice){.threads = 1, .processes = 1, .slabs = 1}, &runtime.cpu, &error) ==
            BW_OK);
}

/* A rank that ends a broken cluster has freed everything too. */
[[gnu::destructor]] static void report(void) {
    REQUIRE(runtime.objects == 0);
    int launchers = 0;
    for (int k = 0; k < runtime.count; k++) {
        bool is_new = runtime.gpus[k].last_launcher != 0;
        for (int earlier = 0; earlier < k; earlier++)
            is_new = is_new && runtime.gpus[earlier].last_launcher != runtime.gpus[k].last_launcher;
        launchers += is_new;
    }
    fprintf(stderr, "double: peer=%ld local=%ld staged=%ld graphs=%ld threads=%d\n", runtime.peer_copies,
            runtime.local_copies, runtime.staged_copies, runtime.graph_launches, launchers);
    bw_cpu_backend.close(runtime.cpu);
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorMemoryAllocation ? "out of memory"
           : error == cudaErrorLaunchFailure  ? "unspecified launch failure"
                                              : "no CUDA-capable device is detected";
}

cudaError_t cudaGetLastError(void) { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int *count) {
    *count = runtime.count;
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    REQUIRE(device >= 0 && device < runtime.count);
    *properties = (struct cudaDeviceProp){"Double", {{0, (char)device}}, .major = 9, .multiProcessorCount = 1};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == cudaDevAttrMemoryClockRate ? runtime.gpus[device].bandwidth * 1000 : 4000;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    REQUIRE(device >= 0 && device < runtime.count);
    current = device;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *possible, int device, int peer) {
    *possible = runtime.has_peers && device != peer;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    enter();
    REQUIRE(runtime.has_peers && peer != current && flags == 0);
    bool already = runtime.gpus[current].peers >> peer & 1;
    runtime.gpus[current].peers |= 1U << peer;
    cudaError_t error = leave();
    return already ? cudaErrorPeerAccessAlreadyEnabled : error;
}
