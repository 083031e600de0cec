/* Sums that come out the same on every device, for any number of threads and slabs.
 *
 * A launch cuts each plane into chunks of BW_CHUNK cells. A chunk is summed in floats by a fixed tree: each four
 * cells as (a + b) + (c + d); each 32 of those by folding the upper half onto the lower; and the 8 results in turn.
 * Chunks are then added exactly, as integers binned by exponent, so that their order does not matter. */
#ifndef BW_TALLY_H
#define BW_TALLY_H

#include <stdint.h>

#include "sim/kernels/place.h"

#ifdef __CUDACC__
#define BW_ANYWHERE static inline __host__ __device__
#else
#define BW_ANYWHERE static inline
#endif

enum { BW_CHUNK = 1024 };

typedef struct bw_tally {
    int64_t sums[PEAK_A][BW_BINS + 1];    /* the last bin counts infinities and NaNs */
    uint32_t peaks[TALLY_SLOTS - PEAK_A]; /* float bits without the sign: they order as integers, NaN on top */
} bw_tally;

typedef struct bw_addend {
    int bin;
    int64_t amount;
} bw_addend;

BW_ANYWHERE bw_addend bw_addend_of(uint32_t bits) {
    int exponent = (int)(bits >> 23) & 255;
    int64_t digits = exponent == 0 ? (bits & 0x7fffff) << 1 : (bits & 0x7fffff) | 0x800000;
    digits <<= exponent % BW_BIN_EXPONENTS;
    bw_addend finite = {exponent / BW_BIN_EXPONENTS, bits >> 31 ? -digits : digits}, other = {BW_BINS, 1};
    return exponent == 255 ? other : finite;
}

void bw_tally_add(bw_tally *tally, int slot, float value);
void bw_tally_merge(bw_tally *into, const bw_tally *from);
double bw_tally_value(const bw_tally *tally, int slot);

#endif
