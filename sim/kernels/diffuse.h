/* One stage of viscosity or conduction: a sum of fields and the Laplacian of one of them. The variant is the velocity's
 * component, or CENTRES. */
#include "sim/kernels/common.h"

#define CENTRES 3

/* What lies beyond the last value at one side of the domain. A periodic side has none. */
STRUCT(Edge) {
    int last;
    float weight, value;
};

/* Fields whose factor is zero may be missing. Only `base` counts where there is nothing to solve for. */
STRUCT(diffuse_Args) {
    float spread, own, second, third;
    int has_base;
    Edge edges[6];
};
#define diffuse_FIELDS(F)  \
    F(WRITE, result, HERE) \
    F(READ, values, NEAR)  \
    F(READ, second, HERE)  \
    F(READ, third, HERE)   \
    F(READ, base, HERE)    \
    F(GATHER, kinds, HERE)
DECLARE(diffuse, RUNS, 0);

#ifdef KERNEL_BODIES

FN Ints kinds_along(Field kinds, Place at, int axis, int k) {
    return axis == 0 && k != 0 ? load_bytes_towards(kinds, at.i, k)
                               : load_bytes(kinds, at.i + k * stride(at.grid, axis));
}

/* Heat stops at a closed face. Air sticks to a collider, which is half a cell away unless the face is its own. */
FN Lanes exchanged(int face, Edge edge, diffuse_Fields f, Place at, int axis, int way) {
    Lanes own = load(f.values, at.i), step_to = along(f.values, at, axis, way) - own;
    int passable = (LIVE_FACE | OUTER_FACE) << (face == CENTRES ? axis : face);
    Mask open = has(kinds_along(f.kinds, at, axis, face == CENTRES && way < 0 ? 0 : way), passable);
    Lanes inside = pick(open, step_to, face == CENTRES ? zeros() : face == axis ? step_to : step_to + step_to);
    Ints c = (axis == 0 ? lane_numbers() : splat_int(0)) + (coordinate(at, axis) - edge.last);
    return pick(less_ints(c * way, splat_int(0)), inside, edge.weight * (edge.value - own));
}

KERNEL(diffuse) {
    Lanes sum = zeros();
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        sum = sum + (exchanged(variant, a.edges[2 * axis], f, at, axis, -1) +
                     exchanged(variant, a.edges[2 * axis + 1], f, at, axis, 1));
    sum = mad(splat(a.spread), sum, a.own * load(f.values, at.i));
    if (a.second != 0.0f)
        sum = mad(splat(a.second), load(f.second, at.i), sum);
    if (a.third != 0.0f)
        sum = mad(splat(a.third), load(f.third, at.i), sum);
    sum = only(has(load_bytes(f.kinds, at.i), variant == CENTRES ? FLUID : LIVE_FACE << variant), flushed(sum));
    store(f.result, at.i, a.has_base == 1 ? load(f.base, at.i) + sum : sum);
}

#endif
