/* One launch hands a tally to the host and clears it, sooner than a copy and a fill would. */
#include "cuda/dialect.cuh"

#include "cuda/entries.h"

static __global__ void publish(unsigned *to, unsigned *from) {
    take_turn();
    to[threadIdx.x] = from[threadIdx.x];
    from[threadIdx.x] = 0;
}

const void *const bw_cuda_publish = (const void *)publish;
