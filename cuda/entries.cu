/* An entry point for each kernel of KERNEL_LIST, which KERNEL_HEADER defines, as the table ENTRY_TABLE. */
#include "cuda/dialect.cuh"

#include "cuda/entries.h"

#include "sim/kernels/all.h"
#include KERNEL_HEADER

enum { WARP = 32, WARPS = BW_CUDA_THREADS / WARP };

constexpr int lanes_of(int shape) { return shape == RUNS ? LANES : 1; }

/* A block's threads, and the blocks that must fit on a multiprocessor, which caps their registers. Small blocks leave
 * sooner when their warps are uneven, but a sum needs a whole chunk. Each was chosen by timing. */
struct Fit {
    int threads, blocks;
};
template <typename Args> constexpr Fit fit = {BW_CUDA_THREADS, 2};
template <> constexpr Fit fit<advect_Args> = {128, 8};
template <> constexpr Fit fit<transport_Args> = {128, 4};
template <> constexpr Fit fit<accelerate_Args> = {128, 6};
template <> constexpr Fit fit<curl_Args> = {128, 8};
template <> constexpr Fit fit<polish_Args> = {256, 4};
template <> constexpr Fit fit<relax_Args> = {256, 4};
template <> constexpr Fit fit<residual_Args> = {BW_CUDA_THREADS, 5};
template <> constexpr Fit fit<refine_Args> = {256, 4};
template <> constexpr Fit fit<coarsen_Args> = {256, 3};
template <> constexpr Fit fit<struct march_Args> = {128, 5};
template <> constexpr Fit fit<struct inspect_Args> = {128, 2};

/* Peaks travel as their bits. Few warps hold a new one, so the rest only compare theirs with the highest so far. */
FN void add_peak(Lanes values, unsigned *peak) {
    unsigned bits = 0;
    UNROLL
    for (int k = 0; k < LANES; k++)
        bits = max(bits, (unsigned)float_bits(values.at[k]) & INT32_MAX);
    if (!__any_sync(~0u, bits > *peak))
        return;
    UNROLL
    for (int half = WARP / 2; half > 0; half /= 2)
        bits = max(bits, __shfl_down_sync(~0u, bits, half));
    if (threadIdx.x % WARP == 0)
        atomicMax(peak, bits);
}

/* By the tree that sim/tally.h describes. */
template <int slots> FN void add_sums(const Lanes *report, bw_tally *tally) {
    __shared__ float warps[PEAK_A][WARPS];
    UNROLL
    for (int slot = 0; slot < PEAK_A; slot++) {
        if (!(slots & SLOT(slot)))
            continue;
        const float *v = report[slot].at;
        float sum = (v[0] + v[1]) + (v[2] + v[3]);
        UNROLL
        for (int half = WARP / 2; half > 0; half /= 2)
            sum += __shfl_down_sync(~0u, sum, half);
        if (threadIdx.x % WARP == 0)
            warps[slot][threadIdx.x / WARP] = sum;
    }
    __syncthreads();
    int slot = threadIdx.x;
    if (slot >= PEAK_A || !(slots & SLOT(slot)))
        return;
    float sum = 0;
    UNROLL
    for (int k = 0; k < WARPS; k++)
        sum += warps[slot][k];
    bw_addend addend = bw_addend_of(float_bits(sum));
    if (sum != 0)
        atomicAdd((unsigned long long *)&tally->sums[slot][addend.bin], (unsigned long long)addend.amount);
}

template <int slots> FN void add_reports(const Lanes *report, bw_tally *tally) {
    UNROLL
    for (int slot = PEAK_A; slot < TALLY_SLOTS; slot++)
        if (slots & SLOT(slot))
            add_peak(report[slot], &tally->peaks[slot - PEAK_A]);
    if (slots % SLOT(PEAK_A) != 0)
        add_sums<slots>(report, tally);
}

#define DEFINE_ENTRY(name, variant)                                                                                    \
    static_assert(name##_TALLIES % SLOT(PEAK_A) == 0 || fit<name##_Args>.threads == BW_CUDA_THREADS);                  \
    static __global__ void __launch_bounds__(fit<name##_Args>.threads, fit<name##_Args>.blocks) name##_##variant(      \
        const Range range, const __grid_constant__ name##_Args args, const name##_Fields fields, bw_tally *tally) {    \
        Seat seat = seat_of(range, name##_SHAPE == RUNS ? LANES : 1, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x); \
        Lanes report[TALLY_SLOTS] = {};                                                                                \
        take_turn();                                                                                                   \
        if (seat.works)                                                                                                \
            name##_body(variant, seat.at, args, fields, report);                                                       \
        add_reports<name##_TALLIES>(report, tally);                                                                    \
    }
#define DEFINE_ENTRIES(name, variants) VARIANTS_##variants(DEFINE_ENTRY, name)
KERNEL_LIST(DEFINE_ENTRIES)

#define LIST_ENTRY(name, variant) {(const void *)name##_##variant, lanes_of(name##_SHAPE), fit<name##_Args>.threads},
#define LIST_ENTRIES(name, variants) VARIANTS_##variants(LIST_ENTRY, name)
const bw_cuda_entry ENTRY_TABLE[] = {KERNEL_LIST(LIST_ENTRIES)};
