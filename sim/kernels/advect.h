/* Velocity carried along one axis: a second-order back-trace and limited cubic interpolation. Three such sweeps
 * make one advection. The variant is the axis. */
#ifndef BW_ADVECT_H
#define BW_ADVECT_H

#include "sim/kernels/common.h"

STRUCT(advect_Args) {
    float cells;   /* moved at 1 m/s */
    float squeeze; /* along X and Z, the sign of the flow's stretch that PEAK_A reports; PEAK_B has both signs */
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
DECLARE(advect, RUNS, SLOT(PEAK_A) | SLOT(PEAK_B));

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
    s.low1 = pick(less_ints(below, splat_int(1)), s.middle, s.low1);
    s.low2 = pick(less_ints(below, splat_int(2)), s.low1, s.low2);
    s.high1 = pick(less_ints(above, splat_int(1)), s.middle, s.high1);
    s.high2 = pick(less_ints(above, splat_int(2)), s.high1, s.high2);
    return s;
}

/* The one nearer to zero, or zero if their signs differ. */
FN Lanes gentler(Lanes p, Lanes q) { return most(least(p, q), least(most(p, q), zeros())); }

/* The cubic's value at `-moved` from the middle, for |moved| <= 1. It may leave the range of the two values round it
 * only as far as the curvature on both sides agrees (after Colella and Sekora 2008): smooth extrema keep their
 * height, and jumps do not overshoot. */
FN Lanes interpolated(Window s, Lanes moved) {
    Mask rising = less(zeros(), moved);
    Lanes t = magnitude(moved), up = pick(rising, s.low1, s.high1), slope = up - s.middle, bow = mad(t, t, -t);
    Lanes here = slope + (pick(rising, s.high1, s.low1) - s.middle),
          there = (pick(rising, s.low2, s.high2) - up) - slope;
    Lanes bend = mad(mad(t, splat(1.0f / 6), splat(1.0f / 6)), there - here, 0.5f * here);
    Lanes line = mad(t, slope, s.middle), smoothest = mad(bow, gentler(here, there), line);
    return least(most(mad(bow, bend, line), least(least(s.middle, up), smoothest)),
                 most(most(s.middle, up), smoothest));
}

/* Of the cells below the faces. */
FN Ints spans_across(Field spans, Place at, int face) {
    return face == 0 ? load_bytes_towards(spans, at.i, -1) : load_bytes(spans, at.i - stride(at.grid, face));
}

FN Lanes advected(Field q, int face, int axis, Place at, advect_Args a, advect_Fields f, Ints kinds, bool near_wall) {
    /* The midpoint rule, with the flow taken as linear. */
    Lanes low = along(f.flow, at, axis, face == axis ? -1 : 0), high = along(f.flow, at, axis, 1);
    if (face != axis) {
        low = low + along(f.flow, at, face, -1);
        high = high + diagonal(f.flow, at, axis, 1, face, -1);
    }
    Lanes moved = face == axis ? load(f.flow, at.i) * a.cells : (low + high) * (0.25f * a.cells);
    moved = only(has(kinds, LIVE_FACE << face), mad(moved, within((low - high) * (0.25f * a.cells), 0.5f), moved));

    Window s = window_at(q, at, axis);
    Mask goes_far = less(splat(1.0f), magnitude(moved));
    if (near_wall || some(goes_far)) {
        Ints own = load_bytes(f.spans, at.i), other = face == axis ? own : spans_across(f.spans, at, face);
        Ints below = least_ints(room_below(own), room_below(other));
        Ints above = face == axis ? room_above(own) + 1 : least_ints(room_above(own), room_above(other));
        if (some(goes_far)) {
            Ints shift = truncated(within(only(goes_far, moved), to_float(REACH - 2)));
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
        s = walled(s, below, above);
    }
    return on_faces(kinds, face, flushed(interpolated(s, moved)), a.outside[face], s.middle);
}

KERNEL(advect) {
    expect(f.u, at);
    expect(f.v, at);
    expect(f.w, at);
    expect(f.flow, at);
    expect_bytes(f.kinds, at);
    expect_bytes(f.spans, at);
    Ints kinds = load_bytes(f.kinds, at.i);
    Ints spans = load_bytes(f.spans, at.i) | spans_across(f.spans, at, (variant + 1) % 3) |
                 spans_across(f.spans, at, (variant + 2) % 3);
    bool near_wall = some(has(spans, NEAR_WALL));
    Lanes u = advected(f.u, 0, variant, at, a, f, kinds, near_wall);
    Lanes v = advected(f.v, 1, variant, at, a, f, kinds, near_wall);
    Lanes w = advected(f.w, 2, variant, at, a, f, kinds, near_wall);
    Lanes squeeze = variant == 1 ? zeros() : only(has(kinds, FLUID), a.squeeze * stretch(f.flow, at, variant));
    REPORT(PEAK_A, most(zeros(), squeeze));
    REPORT(PEAK_B, squeeze);
    store(f.new_u, at.i, u);
    store(f.new_v, at.i, v);
    store(f.new_w, at.i, w);
}

#endif
#endif
