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

/* One cell */

struct __align__(8) Pair {
    int first, second;
};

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
OPERATOR(Ints, int, >>)
FN Lanes operator-(Lanes v) { EACH_LANE(Lanes, -v.at[k]); }
FN Ints operator-(Ints v) { EACH_LANE(Ints, -v.at[k]); }

FN Lanes splat(float v) { EACH_LANE(Lanes, v); }
FN Ints splat_int(int v) { EACH_LANE(Ints, v); }
FN Ints lane_numbers() { EACH_LANE(Ints, k); }
FN Ints bits_of(Lanes v) { EACH_LANE(Ints, float_bits(v.at[k])); }
FN Ints truncated(Lanes v) { EACH_LANE(Ints, (int)v.at[k]); }
FN Lanes to_lanes(Ints v) { EACH_LANE(Lanes, (float)v.at[k]); }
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

FN Ints load_bytes(Field f, int i) {
    unsigned word = *(const unsigned *)((const unsigned char *)f + i);
    EACH_LANE(Ints, (word >> 8 * k) & 255);
}

FN Ints load_bytes_beside(Field f, int i, int dx) {
    Ints own = load_bytes(f, i);
    EACH_LANE(Ints, k + dx < 0 || k + dx >= LANES ? get_byte(f, i + k + dx) : own.at[(k + dx) & 3]);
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
