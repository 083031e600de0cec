/* The kernel subset as GLSL 4.30, after the C preprocessor. A field is the number of a storage block. */
#define GLSL
#include "sim/kernels/place.h"

#define KERNEL_BODIES
#define FN
#define UNROLL
#define KERNEL(name) void name##_body(int variant, Place at, name##_Args a, name##_Fields f)
#define REPORT(slot, value) tally[slot] = (value)
#define LANES 4
#define Field int
#define Lanes vec4
#define Ints ivec4
#define Mask bvec4

layout(std430, binding = 0) buffer Block { int word[]; } blocks[16];
layout(location = 0) uniform int starts[16]; /* the byte at which each field's index 0 lies */
Lanes tally[TALLY_SLOTS];

/* One cell */

#define sqrtf sqrt
#define floorf floor
#define fabsf abs
#define expf exp
#define powf pow
#define to_int int
#define to_float float
#define float_bits floatBitsToInt
#define bits_float intBitsToFloat

struct Pair { int first, second; };

int get_int(Field f, int i) { return blocks[f].word[(starts[f] >> 2) + i]; }
void put_int(Field f, int i, int v) { blocks[f].word[(starts[f] >> 2) + i] = v; }
float get(Field f, int i) { return bits_float(get_int(f, i)); }
void put(Field f, int i, float v) { put_int(f, i, float_bits(v)); }
int get_byte(Field f, int i) { return (get_int(f, i >> 2) >> 8 * (i & 3)) & 255; }
Pair get_pair(Field f, int i) { return Pair(get_int(f, 2 * i), get_int(f, 2 * i + 1)); }

/* Four invocations share a word. */
void put_byte(Field f, int i, int v) {
    atomicAnd(blocks[f].word[(starts[f] + i) >> 2], ~(255 << 8 * (i & 3)));
    atomicOr(blocks[f].word[(starts[f] + i) >> 2], v << 8 * (i & 3));
}

/* A run of cells */

#define splat vec4
#define splat_int ivec4
#define bits_of floatBitsToInt
#define truncated ivec4
#define to_lanes vec4
#define magnitude abs
#define less lessThan
#define less_ints lessThan
#define some any
#define least min
#define most max
#define least_ints min
#define mad fma
#define root sqrt

Ints lane_numbers() { return Ints(0, 1, 2, 3); }
Mask both(Mask p, Mask q) { return Mask(Ints(p) & Ints(q)); }
Lanes pick(Mask m, Lanes yes, Lanes no) { return mix(no, yes, m); }
Ints pick_ints(Mask m, Ints yes, Ints no) { return (yes & -Ints(m)) | (no & (Ints(m) - 1)); }

Lanes gather(Field f, int i, Ints offsets) {
    Ints j = i + lane_numbers() + offsets;
    return Lanes(get(f, j.x), get(f, j.y), get(f, j.z), get(f, j.w));
}

Lanes load_beside(Field f, int i, int dx) { return gather(f, i, Ints(dx)); }
Lanes load(Field f, int i) { return load_beside(f, i, 0); }

void store(Field f, int i, Lanes v) {
    for (int k = 0; k < LANES; k++)
        put(f, i + k, v[k]);
}

Ints load_bytes_beside(Field f, int i, int dx) {
    return Ints(get_byte(f, i + dx), get_byte(f, i + dx + 1), get_byte(f, i + dx + 2), get_byte(f, i + dx + 3));
}

Ints load_bytes(Field f, int i) { return (Ints(get_int(f, i >> 2)) >> 8 * lane_numbers()) & 255; }

/* These branch on the colour because a block's number must be the same in all invocations. */
Lanes load_woven(Field red, Field black, int i, int parity, int dx) {
    Lanes v;
    for (int k = 0; k < LANES; k++) {
        int j = i + ((k + dx) >> 1);
        v[k] = ((k + dx + parity) & 1) == 0 ? get(red, j) : get(black, j);
    }
    return v;
}

void store_woven(Field red, Field black, int i, int parity, Lanes v) {
    for (int k = 0; k < LANES; k++) {
        if (((k + parity) & 1) == 0)
            put(red, i + (k >> 1), v[k]);
        else
            put(black, i + (k >> 1), v[k]);
    }
}
