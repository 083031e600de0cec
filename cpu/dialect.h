/* The kernel subset as C. A run of cells is one SIMD register. */
#ifndef BW_CPU_DIALECT_H
#define BW_CPU_DIALECT_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "sim/kernels/place.h"

#define KERNEL_BODIES
#ifndef FN
#define FN static inline __attribute__((always_inline))
#endif
#define UNUSED [[maybe_unused]]
#define UNROLL _Pragma("GCC unroll 8")
#define KERNEL(name) \
    FN void name##_body(UNUSED int variant, Place at, UNUSED name##_Args a, name##_Fields f, UNUSED Lanes *tally)
#define REPORT(slot, value) tally[slot] = (value)

#ifdef __AVX2__
#include <immintrin.h>
#define LANES 8
#else
#define LANES 4
#endif

typedef float *Field;
typedef float Lanes __attribute__((vector_size(4 * LANES)));
typedef int Ints __attribute__((vector_size(4 * LANES)));
typedef Ints Mask;
typedef float HalfLanes __attribute__((vector_size(2 * LANES)));

/* One cell */

STRUCT(Pair) { int first, second; };

FN int quotient(int p, int q) { return p / q; } /* of numbers that are not negative */
FN int to_int(float v) { return (int)v; }
FN float to_float(int v) { return (float)v; }
typedef union Word {
    float real;
    int bits;
} Word;
FN int float_bits(float v) { return (Word){.real = v}.bits; }
FN float bits_float(int v) { return (Word){.bits = v}.real; }
FN float get(const float *f, int i) { return f[i]; }
FN void put(Field f, int i, float v) { f[i] = v; }
FN int get_int(const float *f, int i) { return float_bits(f[i]); }
FN void put_int(Field f, int i, int v) { f[i] = bits_float(v); }
FN int get_byte(const float *f, int i) { return ((const uint8_t *)f)[i]; }
FN void put_byte(Field f, int i, int v) { ((uint8_t *)f)[i] = (uint8_t)v; }
FN Pair get_pair(const float *f, int i) { return (Pair){get_int(f, 2 * i), get_int(f, 2 * i + 1)}; }

/* A run of cells */

#define EACH_LANE(Type, expression) \
    Type out = {0};                 \
    UNROLL                          \
    for (int k = 0; k < LANES; k++) \
        out[k] = expression;        \
    return out

FN Lanes splat(float v) { EACH_LANE(Lanes, v); }
FN Ints splat_int(int v) { EACH_LANE(Ints, v); }
FN Ints lane_numbers(void) { EACH_LANE(Ints, k); }
FN Ints bits_of(Lanes v) { return (Ints)v; }
FN Ints truncated(Lanes v) { return __builtin_convertvector(v, Ints); }
FN Lanes to_lanes(Ints v) { return __builtin_convertvector(v, Lanes); }
FN Lanes magnitude(Lanes v) { return (Lanes)((Ints)v & INT32_MAX); }
FN Mask less(Lanes p, Lanes q) { return p < q; }
FN Mask less_ints(Ints p, Ints q) { return p < q; }
FN Mask both(Mask p, Mask q) { return p & q; }

#ifdef __AVX2__
#define EVENS 0, 2, 4, 6
#define ODDS 1, 3, 5, 7
#define WOVEN 0, 4, 1, 5, 2, 6, 3, 7
FN bool some(Mask m) { return _mm256_movemask_ps((Lanes)m) != 0; }
FN Lanes pick(Mask m, Lanes yes, Lanes no) { return _mm256_blendv_ps(no, yes, (Lanes)m); }
FN Lanes least(Lanes p, Lanes q) { return _mm256_min_ps(p, q); }
FN Lanes most(Lanes p, Lanes q) { return _mm256_max_ps(p, q); }
FN Ints least_ints(Ints p, Ints q) { return (Ints)_mm256_min_epi32((__m256i)p, (__m256i)q); }
FN Lanes mad(Lanes p, Lanes q, Lanes r) { return _mm256_fmadd_ps(p, q, r); }
FN Lanes root(Lanes v) { return _mm256_sqrt_ps(v); }
FN Lanes gather(const float *f, int i, Ints offsets) {
    return _mm256_i32gather_ps(f + i, (__m256i)(offsets + lane_numbers()), 4);
}
FN Ints load_bytes_towards(const float *f, int i, int dx) {
    return (Ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)((const uint8_t *)f + i + dx)));
}
#else
#define EVENS 0, 2
#define ODDS 1, 3
#define WOVEN 0, 2, 1, 3
FN bool some(Mask m) { return (m[0] | m[1] | m[2] | m[3]) != 0; }
FN Lanes pick(Mask m, Lanes yes, Lanes no) { return (Lanes)((m & (Ints)yes) | (~m & (Ints)no)); }
FN Lanes least(Lanes p, Lanes q) { return pick(p < q, p, q); }
FN Lanes most(Lanes p, Lanes q) { return pick(p > q, p, q); }
FN Ints least_ints(Ints p, Ints q) { return (Ints)pick(p < q, (Lanes)p, (Lanes)q); }
FN Lanes mad(Lanes p, Lanes q, Lanes r) { EACH_LANE(Lanes, fmaf(p[k], q[k], r[k])); }
FN Lanes root(Lanes v) { EACH_LANE(Lanes, sqrtf(v[k])); }
FN Lanes gather(const float *f, int i, Ints offsets) { EACH_LANE(Lanes, f[i + k + offsets[k]]); }
FN Ints load_bytes_towards(const float *f, int i, int dx) { EACH_LANE(Ints, get_byte(f, i + dx + k)); }
#endif

FN Lanes rounded(Lanes v) { return (v + 0x1.8p23f) - 0x1.8p23f; } /* of numbers up to 2^22 */
FN Lanes inverse(Lanes v) { return 1.0f / v; }                    /* of numbers from 1e-30 to 1e30 */

/* Hints that the kernel reads this field at its own cells. */
FN void expect(const float *, Place) {}
FN void expect_bytes(const float *, Place) {}

FN Ints pick_ints(Mask m, Ints yes, Ints no) { return (Ints)pick(m, (Lanes)yes, (Lanes)no); }
FN Ints load_bytes(const float *f, int i) { return load_bytes_towards(f, i, 0); }

FN Lanes load_beside(const float *f, int i, int dx) {
    Lanes v;
    memcpy(&v, f + i + dx, sizeof v);
    return v;
}

FN Lanes load(const float *f, int i) { return load_beside(f, i, 0); }
FN Lanes load_towards(const float *f, int i, int way) { return load_beside(f, i, way); }
FN void store(Field f, int i, Lanes v) { memcpy(f + i, &v, sizeof v); }

FN Lanes load_woven(const float *red, const float *black, int i, int parity, int dx) {
    const float *even = (parity ? black : red) + i, *odd = (parity ? red : black) + i;
    HalfLanes p, q;
    memcpy(&p, dx == 0 ? even : odd - (dx < 0), sizeof p);
    memcpy(&q, dx == 0 ? odd : even + (dx > 0), sizeof q);
    return __builtin_shufflevector(p, q, WOVEN);
}

FN void store_woven(Field red, Field black, int i, int parity, Lanes v) {
    HalfLanes even = __builtin_shufflevector(v, v, EVENS), odd = __builtin_shufflevector(v, v, ODDS);
    memcpy((parity ? black : red) + i, &even, sizeof even);
    memcpy((parity ? red : black) + i, &odd, sizeof odd);
}

#endif
