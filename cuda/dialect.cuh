/* The kernel subset as CUDA. A thread takes a run of four cells, so that its loads are 16 bytes wide. */
#ifndef BW_CUDA_DIALECT_CUH
#define BW_CUDA_DIALECT_CUH

#include "sim/kernels/place.h"

#define KERNEL_BODIES
#define FN static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define KERNEL(name) \
    FN void name##_body(int variant, const Place &at, const name##_Args &a, const name##_Fields &f, Lanes *tally)
#define REPORT(slot, value) tally[slot] = (value)
#define LANES 4

typedef float *Field;
struct Lanes {
    float at[LANES];
};
struct Ints {
    int at[LANES];
};
struct Mask {
    bool at[LANES];
};

/* Lets the next kernel start up meanwhile, and waits for the one before to finish. */
FN void take_turn() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;\ngriddepcontrol.wait;" ::: "memory");
#endif
}

/* One cell */

struct __align__(8) Pair {
    int first, second;
};

FN int quotient(int p, int q) { return (unsigned)p / (unsigned)q; }
FN int to_int(float v) { return (int)v; }
FN float to_float(int v) { return (float)v; }
FN int float_bits(float v) { return __float_as_int(v); }
FN float bits_float(int v) { return __int_as_float(v); }
FN float get(Field f, int i) { return f[i]; }
FN void put(Field f, int i, float v) { f[i] = v; }
FN int get_int(Field f, int i) { return float_bits(f[i]); }
FN void put_int(Field f, int i, int v) { f[i] = bits_float(v); }
FN int get_byte(Field f, int i) { return ((const unsigned char *)f)[i]; }
FN void put_byte(Field f, int i, int v) { ((unsigned char *)f)[i] = (unsigned char)v; }
FN Pair get_pair(Field f, int i) { return ((const Pair *)f)[i]; }

/* A run of cells */

#define EACH_LANE(Type, expression) \
    Type out;                       \
    UNROLL                          \
    for (int k = 0; k < LANES; k++) \
        out.at[k] = expression;     \
    return out

#define OPERATOR(Type, One, op)                                                  \
    FN Type operator op(Type p, Type q) { EACH_LANE(Type, p.at[k] op q.at[k]); } \
    FN Type operator op(Type p, One q) { EACH_LANE(Type, p.at[k] op q); }        \
    FN Type operator op(One p, Type q) { EACH_LANE(Type, p op q.at[k]); }

OPERATOR(Lanes, float, +)
OPERATOR(Lanes, float, -)
OPERATOR(Lanes, float, *)
OPERATOR(Lanes, float, /)
OPERATOR(Ints, int, +)
OPERATOR(Ints, int, -)
OPERATOR(Ints, int, *)
OPERATOR(Ints, int, &)
OPERATOR(Ints, int, |)
OPERATOR(Ints, int, >>)
FN Lanes operator-(Lanes v) { EACH_LANE(Lanes, -v.at[k]); }
FN Ints operator-(Ints v) { EACH_LANE(Ints, -v.at[k]); }

FN Lanes splat(float v) { EACH_LANE(Lanes, v); }
FN Ints splat_int(int v) { EACH_LANE(Ints, v); }
FN Ints lane_numbers() { EACH_LANE(Ints, k); }
FN Ints bits_of(Lanes v) { EACH_LANE(Ints, float_bits(v.at[k])); }
FN Ints truncated(Lanes v) { EACH_LANE(Ints, (int)v.at[k]); }
FN Lanes to_lanes(Ints v) { EACH_LANE(Lanes, (float)v.at[k]); }
FN Lanes rounded(Lanes v) { return (v + 0x1.8p23f) - 0x1.8p23f; } /* sooner than rintf */
FN Lanes magnitude(Lanes v) { EACH_LANE(Lanes, fabsf(v.at[k])); }
FN Mask less(Lanes p, Lanes q) { EACH_LANE(Mask, p.at[k] < q.at[k]); }
FN Mask less_ints(Ints p, Ints q) { EACH_LANE(Mask, p.at[k] < q.at[k]); }
FN Mask both(Mask p, Mask q) { EACH_LANE(Mask, p.at[k] & q.at[k]); }
FN bool some(Mask m) { return m.at[0] | m.at[1] | m.at[2] | m.at[3]; }
FN Lanes pick(Mask m, Lanes yes, Lanes no) { EACH_LANE(Lanes, m.at[k] ? yes.at[k] : no.at[k]); }
FN Ints pick_ints(Mask m, Ints yes, Ints no) { EACH_LANE(Ints, m.at[k] ? yes.at[k] : no.at[k]); }
FN Lanes least(Lanes p, Lanes q) { EACH_LANE(Lanes, fminf(p.at[k], q.at[k])); }
FN Lanes most(Lanes p, Lanes q) { EACH_LANE(Lanes, fmaxf(p.at[k], q.at[k])); }
FN Ints least_ints(Ints p, Ints q) { EACH_LANE(Ints, min(p.at[k], q.at[k])); }
FN Lanes mad(Lanes p, Lanes q, Lanes r) { EACH_LANE(Lanes, fmaf(p.at[k], q.at[k], r.at[k])); }
FN Lanes root(Lanes v) { EACH_LANE(Lanes, sqrtf(v.at[k])); }

/* The compiler's correctly rounded reciprocal, without its branch for numbers near the ends of the range. */
FN float inverse(float v) {
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(v));
    return fmaf(guess, -fmaf(v, guess, -1), guess);
}

/* A prefetch from outside any allocation does no harm, but takes very long. */
FN void expect(Field f, Place at) {
    if (at.ahead != 0)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(f + (at.i + at.ahead)));
}

FN void expect_bytes(Field f, Place at) {
    if (at.ahead != 0)
        asm volatile("prefetch.global.L2 [%0];" ::"l"((const char *)f + (at.i + at.ahead)));
}

FN Lanes inverse(Lanes v) { EACH_LANE(Lanes, inverse(v.at[k])); }
FN Lanes gather(Field f, int i, Ints offsets) { EACH_LANE(Lanes, f[i + k + offsets.at[k]]); }

FN Lanes load(Field f, int i) {
    float4 v = *(const float4 *)(f + i);
    return {v.x, v.y, v.z, v.w};
}

FN void store(Field f, int i, Lanes v) { *(float4 *)(f + i) = {v.at[0], v.at[1], v.at[2], v.at[3]}; }

/* From aligned loads, which the compiler shares between the runs of a stencil. */
FN Lanes load_beside(Field f, int i, int dx) {
    Lanes own = load(f, i);
    if (dx == 0)
        return own;
    float2 side = *(const float2 *)(f + i + (dx < 0 ? -2 : LANES));
    float row[] = {side.x, side.y, own.at[0], own.at[1], own.at[2], own.at[3], side.x, side.y};
    EACH_LANE(Lanes, row[2 + dx + k]);
}

/* The same for a `way` of -1 or 1 that is not a constant. */
FN Lanes load_towards(Field f, int i, int way) {
    Lanes own = load(f, i);
    float side = f[i + (way < 0 ? -1 : LANES)];
    float row[] = {side, own.at[0], own.at[1], own.at[2], own.at[3], side};
    EACH_LANE(Lanes, way < 0 ? row[k] : row[k + 2]);
}

FN unsigned word_at(Field f, int byte) { return *(const unsigned *)((const unsigned char *)f + byte); }
FN Ints bytes_of(unsigned word) { EACH_LANE(Ints, (word >> 8 * k) & 255); }
FN Ints load_bytes(Field f, int i) { return bytes_of(word_at(f, i)); }

FN Ints load_bytes_towards(Field f, int i, int way) {
    return bytes_of(__byte_perm(word_at(f, i), word_at(f, i + LANES * way), way < 0 ? 0x2107 : 0x4321));
}

FN Lanes load_woven(Field red, Field black, int i, int parity, int dx) {
    const float *even = (parity ? black : red) + i, *odd = (parity ? red : black) + i;
    float2 p = *(const float2 *)even, q = *(const float2 *)odd;
    if (dx == 0)
        return {p.x, q.x, p.y, q.y};
    return dx < 0 ? Lanes{odd[-1], p.x, q.x, p.y} : Lanes{q.x, p.y, q.y, even[2]};
}

FN void store_woven(Field red, Field black, int i, int parity, Lanes v) {
    *(float2 *)((parity ? black : red) + i) = {v.at[0], v.at[2]};
    *(float2 *)((parity ? red : black) + i) = {v.at[1], v.at[3]};
}

#endif
