#include <stdlib.h>
#include <string.h>

#include "tests/double/double.h"

typedef struct Allocation {
    char *start;
    size_t bytes;
    int owner;
} Allocation;

enum { MAX_ALLOCATIONS = 4096 };
static Allocation allocations[MAX_ALLOCATIONS];
static int allocation_count;

int owner_of(const void *pointer, size_t bytes) {
    for (const Allocation *a = allocations; a < allocations + allocation_count; a++) {
        size_t offset = (uintptr_t)pointer - (uintptr_t)a->start;
        if (offset <= a->bytes) {
            REQUIRE(offset + bytes <= a->bytes);
            return a->owner;
        }
    }
    return PAGEABLE;
}

/* Filled with NaNs, to catch reads of what was never written. The spare byte keeps one's end from being another's
 * start. */
static void *add(size_t bytes, int owner) {
    char *start = bytes ? malloc(bytes + 1) : nullptr;
    if (start) {
        REQUIRE(allocation_count < MAX_ALLOCATIONS);
        allocations[allocation_count++] = (Allocation){memset(start, 0xff, bytes), bytes, owner};
        runtime.objects++;
    }
    return start;
}

static cudaError_t drop(void *start, bool pinned) {
    enter();
    if (start) {
        Allocation *a = allocations;
        while (a < allocations + allocation_count && a->start != start)
            a++;
        REQUIRE(a < allocations + allocation_count && a->owner == (pinned ? PINNED : current));
        finish_device(a->owner);
        runtime.gpus[current].used -= pinned ? 0 : a->bytes;
        *a = allocations[--allocation_count];
        runtime.objects--;
        free(start);
    }
    return leave();
}

cudaError_t cudaFree(void *buffer) { return drop(buffer, false); }
cudaError_t cudaFreeHost(void *memory) { return drop(memory, true); }

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *bytes) {
    enter();
    *bytes = runtime.gpus[current].memory;
    *free_bytes = *bytes - runtime.gpus[current].used;
    return leave();
}

cudaError_t cudaMalloc(void **buffer, size_t bytes) {
    enter();
    Gpu *gpu = &runtime.gpus[current];
    bool fits = gpu->used + bytes <= gpu->memory;
    if (fits && gpu->error == cudaSuccess) {
        gpu->used += bytes;
        *buffer = add(bytes, current);
    }
    cudaError_t error = leave();
    return fits ? error : cudaErrorMemoryAllocation;
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags) {
    enter();
    REQUIRE(flags & cudaHostAllocPortable);
    if (runtime.gpus[current].error == cudaSuccess)
        *memory = add(bytes, PINNED);
    return leave();
}

cudaError_t cudaMemsetAsync(void *buffer, int value, size_t bytes, cudaStream_t stream) {
    enter();
    REQUIRE(value == 0 && device_of_stream(stream) == current && (bytes == 0 || owner_of(buffer, bytes) == current));
    if (bytes > 0)
        enqueue(stream, &(Work){FILL, buffer, .bytes = bytes});
    return leave();
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, cudaStream_t stream) {
    enter();
    int target = owner_of(to, bytes), source = owner_of(from, bytes), other = target == current ? source : target;
    REQUIRE(kind == cudaMemcpyDefault && device_of_stream(stream) == current);
    REQUIRE(target == current || source == current);
    REQUIRE(other < 0 || other == current || runtime.gpus[current].peers >> other & 1);
    runtime.peer_copies += other >= 0 && other != current;
    runtime.local_copies += other == current;
    runtime.staged_copies += source == PINNED;
    enqueue(stream, &(Work){COPY, to, from, .bytes = bytes});
    if (other == PAGEABLE)
        finish_stream(stream);
    return leave();
}
