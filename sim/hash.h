/* Hashes that are the same on every run. */
#ifndef BW_HASH_H
#define BW_HASH_H

#include <stdint.h>

#define BW_GOLDEN_GAMMA 0x9e3779b97f4a7c15U

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t bw_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t bw_hash(uint64_t hash, uint64_t value) { return bw_mix((hash + BW_GOLDEN_GAMMA) ^ value); }

static inline uint64_t bw_hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = bw_hash(hash, (unsigned char)*text);
    return bw_hash(hash, 0);
}

#endif
