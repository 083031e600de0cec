/* What the double's files share. One mutex guards it all. */
#ifndef DOUBLE_H
#define DOUBLE_H

#include <cuda_runtime_api.h>
#include <pthread.h>

#include "sim/device.h"

enum { MAX_GPUS = 8, PINNED = -1, PAGEABLE = -2 };

typedef struct Gpu {
    size_t memory, used;
    int bandwidth;
    unsigned peers;    /* a bit for each that it has enabled */
    long launches;     /* left before it fails, if positive */
    cudaError_t error; /* lasts, as a real fault does */
    pthread_t last_launcher;
} Gpu;

typedef struct Runtime {
    int count, objects;
    bool has_peers;
    Gpu gpus[MAX_GPUS];
    bw_device *cpu; /* runs the kernels */
    long peer_copies, local_copies, staged_copies, graph_launches;
} Runtime;

extern Runtime runtime;
extern thread_local int current; /* -1 until the thread has chosen */

#define REQUIRE(condition) ((condition) ? (void)0 : refuse(__func__, #condition))
[[noreturn]] void refuse(const char *call, const char *condition);

/* Every call of the API is bracketed by these. `leave` gives the current device's error. */
void enter(void);
cudaError_t leave(void);

typedef struct Work {
    enum { FILL, COPY, KERNEL, CONVOY, PUBLISH, WAIT } type;
    void *to;
    const void *from;
    size_t bytes;
    bw_launch launch;
    cudaStream_t other; /* WAIT: until it has done `position` pieces of work */
    long position;
    struct Work *next;
} Work;

/* streams.c */
int device_of_stream(cudaStream_t stream);
void enqueue(cudaStream_t stream, const Work *work);
void finish_stream(cudaStream_t stream);
void finish_device(int device); /* or PINNED, for all */

/* memory.c: a device, PINNED or PAGEABLE. A range must not overrun its allocation. */
int owner_of(const void *pointer, size_t bytes);

/* kernels.c */
void run_kernel(const Work *work);

#endif
