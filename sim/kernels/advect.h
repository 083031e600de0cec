/* Velocity carried along one axis: a second-order back-trace and limited cubic interpolation. Three such sweeps
 * make one advection. The variant is the axis. */
#ifndef BW_ADVECT_H
#define BW_ADVECT_H

#include "sim/kernels/common.h"

STRUCT(advect_Args) {
    float cells;   /* moved at 1 m/s */
    float squeeze; /* +1, 0 or -1: the sign of the flow's stretch that PEAK_A reports */
    float outside[3];
};

#define SWEEP_REACH(axis) ((axis) == 2 ? FAR : FLAT)
#define advect_FIELDS(F)               \
    F(WRITE, new_u, HERE)              \
    F(WRITE, new_v, HERE)              \
    F(WRITE, new_w, HERE)              \
    F(GATHER, u, SWEEP_REACH(variant)) \
    F(GATHER, v, SWEEP_REACH(variant)) \
    F(GATHER, w, SWEEP_REACH(variant)) \
    F(READ, flow, NEAR)                \
    F(GATHER, kinds, HERE)             \
    F(GATHER, spans, HERE)
DECLARE(advect, RUNS, SLOT(PEAK_A));

#ifdef KERNEL_BODIES

/* Five values along the sweep. */
STRUCT(Window) { Lanes low2, low1, middle, high1, high2; };

FN Window window_at(Field q, Place at, int axis) {
    Window s = {along(q, at, axis, -2), along(q, at, axis, -1), load(q, at.i), along(q, at, axis, 1),
                along(q, at, axis, 2)};
    return s;
}

/* Repeats the last value before a wall, so that nothing is read through it. */
FN Window walled(Window s, Ints below, Ints above) {
    if (some(less_ints(least_ints(below, above), splat_int(2)))) {
        s.low1 = pick(less_ints(below, splat_int(1)), s.middle, s.low1);
        s.low2 = pick(less_ints(below, splat_int(2)), s.low1, s.low2);
        s.high1 = pick(less_ints(above, splat_int(1)), s.middle, s.high1);
        s.high2 = pick(less_ints(above, splat_int(2)), s.high1, s.high2);
    }
    return s;
}

/* The one nearer to zero, or zero if their signs differ. */
FN Lanes gentler(Lanes p, Lanes q) { return most(least(p, q), least(most(p, q), zeros())); }

/* The cubic's value at `-moved` from the middle, for |moved| <= 1. It may leave the range of the two values round it
 * only as far as the curvature on both sides agrees (after Colella and Sekora 2008): smooth extrema keep their
 * height, and jumps do not overshoot. */
FN Lanes interpolated(Window s, Lanes moved) {
    Mask rising = less(zeros(), moved);
    Lanes t = magnitude(moved), up = pick(rising, s.low1, s.high1), slope = up - s.middle, bow = t * (t - 1.0f);
    Lanes here = slope + (pick(rising, s.high1, s.low1) - s.middle),
          there = (pick(rising, s.low2, s.high2) - up) - slope;
    Lanes bend = mad(mad(t, splat(1.0f / 6), splat(1.0f / 6)), there - here, 0.5f * here);
    Lanes line = mad(t, slope, s.middle), smoothest = mad(bow, gentler(here, there), line);
    return least(most(mad(bow, bend, line), least(least(s.middle, up), smoothest)),
                 most(most(s.middle, up), smoothest));
}

FN Lanes advected(Field q, int face, int axis, Place at, advect_Args a, Field flow, Field spans, Ints kinds) {
    Ints span = load_bytes(spans, at.i), below = span & 15, above = span >> 4;
    Lanes speed, slope;
    if (face == axis) {
        speed = load(flow, at.i);
        slope = 0.5f * (along(flow, at, axis, 1) - along(flow, at, axis, -1));
        above = above + 1;
    } else {
        Lanes low = load(flow, at.i) + along(flow, at, face, -1);
        Lanes high = along(flow, at, axis, 1) + diagonal(flow, at, axis, 1, face, -1);
        speed = 0.25f * (low + high);
        slope = 0.5f * (high - low);
        span = face == 0 ? load_bytes_beside(spans, at.i, -1) : load_bytes(spans, at.i - stride(at.grid, face));
        below = least_ints(below, span & 15);
        above = least_ints(above, span >> 4);
    }
    /* The midpoint rule, with the flow taken as linear. */
    Lanes moved = speed * a.cells * (1.0f - within(slope * (0.5f * a.cells), 0.5f));
    moved = only(has(kinds, LIVE_FACE << face), moved);

    Window s = window_at(q, at, axis);
    if (some(less(splat(1.0f), magnitude(moved)))) {
        Ints shift = truncated(within(only(less(splat(1.0f), magnitude(moved)), moved), to_float(REACH - 2)));
        shift = least_ints(-least_ints(shift, below), above);
        moved = within(moved + to_lanes(shift), 1.0f);
        below = below + shift;
        above = above - shift;
        int next = stride(at.grid, axis);
        Window far = {gather(q, at.i - 2 * next, shift * next), gather(q, at.i - next, shift * next),
                      gather(q, at.i, shift * next), gather(q, at.i + next, shift * next),
                      gather(q, at.i + 2 * next, shift * next)};
        s = far;
    }
    return on_faces(kinds, face, flushed(interpolated(walled(s, below, above), moved)), a.outside[face], s.middle);
}

KERNEL(advect) {
    Ints kinds = load_bytes(f.kinds, at.i);
    Lanes u = advected(f.u, 0, variant, at, a, f.flow, f.spans, kinds);
    Lanes v = advected(f.v, 1, variant, at, a, f.flow, f.spans, kinds);
    Lanes w = advected(f.w, 2, variant, at, a, f.flow, f.spans, kinds);
    REPORT(PEAK_A, only(has(kinds, FLUID), most(zeros(), a.squeeze * stretch(f.flow, at, variant))));
    store(f.new_u, at.i, u);
    store(f.new_v, at.i, v);
    store(f.new_w, at.i, w);
}

#endif
#endif
