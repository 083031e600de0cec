/* A moving collider's faces pass air but no smoke, and its cells change all at once. That crowds some cells beside it
 * and drains others. These kernels count the air in each, and even it out along with what it carries. */
#include "sim/kernels/solids.h"

/* The air that the pair left in each cell, in cells' worth. */
STRUCT(count_air_Args) { float cells; /* moved at 1 m/s */ };
#define count_air_FIELDS(F) \
    F(WRITE, air, HERE)     \
    F(READ, u, FLAT)        \
    F(READ, v, FLAT)        \
    F(READ, w, NEAR)        \
    F(READ, kinds, HERE)    \
    F(READ, spans_x, HERE)  \
    F(READ, spans_y, HERE)  \
    F(READ, spans_z, HERE)
DECLARE(count_air, POINTS, 0);

/* Air crosses an open face by the difference in `head`. Variant 0 is a Jacobi step towards even air. Variant 1 gives
 * the share of a cell's contents that leaves with each unit. */
STRUCT(level_air_Args) { float rate; };
#define level_air_FIELDS(F) \
    F(WRITE, result, HERE)  \
    F(READ, head, NEAR)     \
    F(READ, air, HERE)      \
    F(READ, kinds, HERE)
DECLARE(level_air, POINTS, 0);

/* Moves a scalar with that air. Variant 1 only copies. */
STRUCT(follow_air_Args) { int unused; };
#define follow_air_FIELDS(F)                    \
    F(WRITE, result, HERE)                      \
    F(READ, values, variant == 0 ? NEAR : HERE) \
    F(READ, head, NEAR)                         \
    F(READ, share, NEAR)                        \
    F(READ, kinds, HERE)
DECLARE(follow_air, POINTS, 0);

#ifdef KERNEL_BODIES

KERNEL(count_air) {
    float inflow = 0.0f;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        Field u = component(f.u, f.v, f.w, axis);
        int span = get_byte(component(f.spans_x, f.spans_y, f.spans_z, axis), at.i);
        inflow += ((span & 7) == 0 ? get(u, at.i) : 0.0f) -
                  ((span & (7 << 4)) == 0 ? get(u, at.i + stride(at.grid, axis)) : 0.0f);
    }
    put(f.air, at.i, (get_byte(f.kinds, at.i) & FLUID) != 0 ? 1.0f - a.cells * inflow : 0.0f);
}

FN float air_out(Field head, Field kinds, Place at, int side) {
    int next = neighbour_of(at, side), passable = (LIVE_FACE | OUTER_FACE) << (side >> 1);
    return (get_byte(kinds, (side & 1) == 1 ? next : at.i) & passable) != 0 ? get(head, at.i) - get(head, next) : 0.0f;
}

KERNEL(level_air) {
    if ((get_byte(f.kinds, at.i) & FLUID) == 0)
        return;
    float air = get(f.air, at.i), loss = 0.0f;
    UNROLL
    for (int side = 0; side < 6; side++)
        loss += variant == 0 ? air_out(f.head, f.kinds, at, side) : larger(air_out(f.head, f.kinds, at, side), 0.0f);
    /* The margin keeps rounding from taking more than there is. */
    put(f.result, at.i,
        variant == 0 ? get(f.head, at.i) + a.rate * (air - 1.0f - loss)
                     : 1.0f / larger(larger(air, 1.001f * loss), 0.5f));
}

KERNEL(follow_air) {
    float own = get(f.values, at.i), sum = own;
    for (int side = 0; side < 6 && variant == 0 && (get_byte(f.kinds, at.i) & FLUID) != 0; side++) {
        float loss = air_out(f.head, f.kinds, at, side);
        int giver = loss < 0.0f ? neighbour_of(at, side) : at.i;
        sum -= loss * get(f.share, giver) * get(f.values, giver);
    }
    put(f.result, at.i, fabsf(sum) < 1e-12f ? 0.0f : sum);
}

#endif
