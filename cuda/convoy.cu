/* One block runs a list of tiny launches in turn. Its barrier takes a fraction of the time that a launch does. */
#include "cuda/dialect.cuh"

#include "cuda/entries.h"
#include "sim/kernels/all.h"

#define NUMBER(name, variant) ENTRY_##name##_##variant,
#define NUMBERS(name, variants) VARIANTS_##variants(NUMBER, name)
enum { sim_KERNELS(NUMBERS) };

#define CASE(name, variant)                                                                                      \
    case ENTRY_##name##_##variant:                                                                               \
        name##_body(variant, seat.at, *(const name##_Args *)job.args, *(const name##_Fields *)job.fields, NULL); \
        break;
#define CASES(name, variants) VARIANTS_##variants(CASE, name)

static __global__ void __launch_bounds__(BW_CUDA_CONVOY_THREADS) convoy(const bw_cuda_job *list, int count) {
    __shared__ bw_cuda_job jobs[BW_CUDA_LONGEST_CONVOY];
    for (size_t word = threadIdx.x; word < count * sizeof *jobs / sizeof(int64_t); word += BW_CUDA_CONVOY_THREADS)
        ((int64_t *)jobs)[word] = ((const int64_t *)list)[word];
    __syncthreads();
    take_turn();
    for (int k = 0; k < count; k++) {
        const bw_cuda_job &job = jobs[k];
        Seat seat = {};
        if (threadIdx.x < job.threads)
            seat = seat_of(job.range, job.lanes, 0, 0, 0, threadIdx.x);
        __syncthreads();
        switch (seat.works ? job.number : -1) { sim_SMALL_KERNELS(CASES) }
    }
}

#define IS_CASE(name, variant) || number == ENTRY_##name##_##variant
#define ARE_CASES(name, variants) VARIANTS_##variants(IS_CASE, name)

bool bw_cuda_convoy_takes(int number) { return false sim_SMALL_KERNELS(ARE_CASES); }

const void *const bw_cuda_convoy = (const void *)convoy;
