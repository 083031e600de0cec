/* Arithmetic and addressing that kernels share, above the dialects. */
#ifndef BW_COMMON_H
#define BW_COMMON_H

#include "sim/kernels/kernel.h"

/* Bits of a cell's `kinds` byte. A face belongs to the cell above it, and is closed unless live or outer. */
#define LIVE_FACE 1  /* shifted by the axis: a face that the solver computes */
#define OUTER_FACE 8 /* shifted by the axis: beyond an open wall, or a periodic image */
#define FLUID 64     /* in the domain and not solid */
#define INNER 128    /* fluid, as are its six neighbours */

/* A span byte counts the cells that air can reach along an axis, up to REACH: below in its bits 0 to 2, and above in
 * bits 4 to 6. One cell beyond an open or blowing wall counts. */
#define NEAR_WALL 8    /* the cell is not solid, and a count is under 2 */
#define FLUID_SPAN 128 /* as FLUID */

#ifdef KERNEL_BODIES

/* Not fminf and fmaxf: devices disagree on which zero those return. */
FN float smaller(float p, float q) { return p < q ? p : q; }
FN float larger(float p, float q) { return p > q ? p : q; }
FN float bounded(float v, float low, float high) { return smaller(larger(v, low), high); }
FN int smaller_int(int p, int q) { return p < q ? p : q; }
FN int larger_int(int p, int q) { return p > q ? p : q; }
FN int bounded_int(int v, int low, int high) { return smaller_int(larger_int(v, low), high); }

FN int index_of(Layout g, int x, int y, int z) { return (z - g.first) * g.plane + y * g.pitch + x; }
FN int stride(Layout g, int axis) { return axis == 0 ? 1 : axis == 1 ? g.pitch : g.plane; }
FN int cells_along(Layout g, int axis) { return axis == 0 ? g.nx : axis == 1 ? g.ny : g.nz; }
FN int coordinate(Place at, int axis) { return axis == 0 ? at.x : axis == 1 ? at.y : at.z; }
FN Field component(Field u, Field v, Field w, int axis) { return axis == 0 ? u : axis == 1 ? v : w; }

FN Lanes zeros() { return splat(0.0f); }
FN Lanes only(Mask m, Lanes v) { return pick(m, v, zeros()); }
FN Lanes within(Lanes v, float limit) { return least(most(v, splat(-limit)), splat(limit)); }
FN Mask has(Ints bits, int bit) { return less_ints(splat_int(0), bits & bit); }

FN Ints room_below(Ints span) { return span & 7; }
FN Ints room_above(Ints span) { return (span >> 4) & 7; }

/* Keeps out denormals, which are slow on some CPUs, and settles the sign of a zero from `least` or `most`, on which
 * devices disagree. */
FN Lanes flushed(Lanes v) { return pick(less(magnitude(v), splat(1e-12f)), zeros(), v); }

/* The run that lies `p` cells along one axis and `q` along another. All four are constants. */
FN Lanes diagonal(Field f, Place at, int axis, int p, int across, int q) {
    int i = at.i + (axis == 0 ? 0 : p * stride(at.grid, axis)) + (across == 0 ? 0 : q * stride(at.grid, across));
    return load_beside(f, i, (axis == 0 ? p : 0) + (across == 0 ? q : 0));
}

FN Lanes along(Field f, Place at, int axis, int p) { return diagonal(f, at, axis, p, 0, 0); }

FN Lanes at_face(Field f, Place at, int face) { return 0.5f * (load(f, at.i) + along(f, at, face, -1)); }

/* A face field's growth across each cell. */
FN Lanes stretch(Field f, Place at, int axis) { return along(f, at, axis, 1) - load(f, at.i); }

/* What a velocity field holds: `value` on live faces, the outside air's on outer ones, and on closed ones the
 * velocity of the wall or collider, which it had before. */
FN Lanes on_faces(Ints kinds, int axis, Lanes value, float outside, Lanes before) {
    return pick(has(kinds, LIVE_FACE << axis), value, pick(has(kinds, OUTER_FACE << axis), splat(outside), before));
}

#endif
#endif
