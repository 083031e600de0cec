/* An entry point for each kernel of KERNEL_LIST, which KERNEL_HEADER defines, as the table ENTRY_TABLE. */
#include "cuda/entries.h"

#include "cuda/dialect.cuh"

#include "sim/kernels/all.h"
#include KERNEL_HEADER

enum { WARP = 32, WARPS = BW_CUDA_THREADS / WARP };

/* Caps a kernel's registers so that this many blocks fit on a multiprocessor. Chosen by timing 2, 3 and 4. */
template <typename Args> constexpr int resident_blocks = 2;
template <> constexpr int resident_blocks<advect_Args> = 4;
template <> constexpr int resident_blocks<accelerate_Args> = 3;

/* False for threads past the end of the range. */
template <int shape> FN bool find_place(const bw_range &range, Place &at) {
    unsigned column, row;
    if (shape == PIXELS) {
        column = blockIdx.x * BW_CUDA_TILE_X + threadIdx.x;
        row = blockIdx.y * BW_CUDA_TILE_Y + threadIdx.y;
    } else {
        unsigned n = (blockIdx.x * BW_CUDA_THREADS + threadIdx.x) * (shape == RUNS ? LANES : 1);
        row = n / range.size[0];
        column = n - row * range.size[0];
    }
    at.x = range.low[0] + column;
    at.y = range.low[1] + row;
    at.z = bw_range_plane(&range, range.backward ? gridDim.z - 1 - blockIdx.z : blockIdx.z);
    at.grid = range.grid;
    at.other = range.other;
    at.i = index_of(at.grid, at.x, at.y, at.z);
    return (shape != PIXELS || column < range.size[0]) && row < range.size[1];
}

/* Sums take the tree that sim/tally.h describes. Peaks travel as their bits. */
FN float combined(int slot, float p, float q) {
    return slot < PEAK_A ? p + q : bits_float(max(float_bits(p), float_bits(q)));
}

template <int slots> FN void add_reports(const Lanes *report, bw_tally *tally) {
    __shared__ float warps[TALLY_SLOTS][WARPS];
    UNROLL
    for (int slot = 0; slot < TALLY_SLOTS; slot++) {
        if (!(slots & SLOT(slot)))
            continue;
        Lanes v = report[slot];
        UNROLL
        for (int k = 0; k < LANES && slot >= PEAK_A; k++)
            v.at[k] = bits_float(float_bits(v.at[k]) & INT32_MAX);
        float value = combined(slot, combined(slot, v.at[0], v.at[1]), combined(slot, v.at[2], v.at[3]));
        UNROLL
        for (int half = WARP / 2; half > 0; half /= 2)
            value = combined(slot, value, __shfl_down_sync(~0u, value, half));
        if (threadIdx.x % WARP == 0)
            warps[slot][threadIdx.x / WARP] = value;
    }
    __syncthreads();
    int slot = threadIdx.x;
    if (slot >= TALLY_SLOTS || !(slots & SLOT(slot)))
        return;
    float value = 0;
    UNROLL
    for (int k = 0; k < WARPS; k++)
        value = combined(slot, value, warps[slot][k]);
    if (value == 0)
        return;
    if (slot < PEAK_A) {
        bw_addend addend = bw_addend_of(float_bits(value));
        atomicAdd((unsigned long long *)&tally->sums[slot][addend.bin], (unsigned long long)addend.amount);
    } else {
        atomicMax(&tally->peaks[slot - PEAK_A], (unsigned)float_bits(value));
    }
}

#define DEFINE_ENTRY(name, variant)                                                                                  \
    static __global__ void __launch_bounds__(                                                                        \
        name##_SHAPE == PIXELS ? BW_CUDA_TILE_X * BW_CUDA_TILE_Y : BW_CUDA_THREADS, resident_blocks<name##_Args>)    \
        name##_##variant(const bw_range range, const __grid_constant__ name##_Args args, const name##_Fields fields, \
                         bw_tally *tally) {                                                                          \
        Place at;                                                                                                    \
        Lanes report[TALLY_SLOTS] = {};                                                                              \
        if (find_place<name##_SHAPE>(range, at))                                                                     \
            name##_body(variant, at, args, fields, report);                                                          \
        if (name##_TALLIES != 0)                                                                                     \
            add_reports<name##_TALLIES>(report, tally);                                                              \
    }
#define DEFINE_ENTRIES(name, variants) VARIANTS_##variants(DEFINE_ENTRY, name)
KERNEL_LIST(DEFINE_ENTRIES)

#define LIST_ENTRY(name, variant) {(const void *)name##_##variant, name##_SHAPE},
#define LIST_ENTRIES(name, variants) VARIANTS_##variants(LIST_ENTRY, name)
const bw_cuda_entry ENTRY_TABLE[] = {KERNEL_LIST(LIST_ENTRIES)};
