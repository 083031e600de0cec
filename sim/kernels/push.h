/* The forces of a scene's list. Lengths are in cells, and strengths include the length of the step. */
#include "sim/kernels/vector.h"

/* Variants. */
#define PUSH_WIND 0
#define PUSH_TURBULENCE 1
#define PUSH_VORTEX 2
#define PUSH_ATTRACTOR 3

#define WAVES 16

/* height x cos(2 pi (turns . position + phase)). Its height lies across its turns, so it is the curl of another. */
STRUCT(Wave) {
    Vec turns, height;
    float phase;
};

STRUCT(Focus) {
    Vec centre;
    float radius, strength;
    int masked; /* it acts in proportion to the mask */
};

STRUCT(push_Args) {
    Focus focus;
    Vec vector; /* the wind's velocity, or the vortex's axis */
    Wave waves[WAVES];
};
#define push_FIELDS(F)                                        \
    F(WRITE, u, HERE)                                         \
    F(WRITE, v, HERE)                                         \
    F(WRITE, w, HERE)                                         \
    F(READ, density, variant == PUSH_ATTRACTOR ? NEAR : HERE) \
    F(READ, mask, NEAR)                                       \
    F(READ, kinds, HERE)
DECLARE(push, RUNS, 0);

/* A blast. */
STRUCT(swell_Args) { Focus focus; };
#define swell_FIELDS(F)       \
    F(WRITE, expansion, HERE) \
    F(READ, mask, HERE)       \
    F(READ, kinds, HERE)
DECLARE(swell, RUNS, 0);

#ifdef KERNEL_BODIES

/* Points along a run. */
STRUCT(Spots) { Lanes x, y, z; };

/* From `centre` to each cell's low face, or with no face to its middle. */
FN Spots spots_from(Vec centre, Place at, int face) {
    Spots s = {to_lanes(lane_numbers() + at.x) + ((face == 0 ? 0.0f : 0.5f) - centre.x),
               splat(to_float(at.y) + ((face == 1 ? 0.0f : 0.5f) - centre.y)),
               splat(to_float(at.z) + ((face == 2 ? 0.0f : 0.5f) - centre.z))};
    return s;
}

FN Lanes part_of_spots(Spots s, int axis) { return axis == 0 ? s.x : axis == 1 ? s.y : s.z; }
FN Lanes squared(Spots s) { return mad(s.x, s.x, mad(s.y, s.y, s.z * s.z)); }

/* To 1e-4, and the same on every device. */
FN Lanes cosine_of_turns(Lanes turns) {
    Lanes t = magnitude(turns);
    Lanes z = mad(magnitude(t - to_lanes(truncated(t)) - 0.5f), splat(4.0f), splat(-1.0f)), zz = z * z;
    return z * mad(zz, mad(zz, splat(0.0727102f), splat(-0.6432292f)), splat(1.5706268f));
}

FN Lanes eddies(push_Args a, Place at, int face) {
    Spots s = spots_from(a.focus.centre, at, face);
    Lanes sum = zeros();
    for (int k = 0; k < WAVES; k++) {
        Wave w = a.waves[k];
        Lanes turns =
            mad(s.x, splat(w.turns.x), mad(s.y, splat(w.turns.y), mad(s.z, splat(w.turns.z), splat(w.phase))));
        sum = mad(splat(part(w.height, face)), cosine_of_turns(turns), sum);
    }
    return sum;
}

/* Along `arm`: it grows with the arm's length, is 1 at the radius, and falls off beyond. */
FN Lanes peaked(Spots arm, int face, float radius) {
    return (2.0f * radius) * part_of_spots(arm, face) / (squared(arm) + radius * radius);
}

FN Lanes pushed(int type, push_Args a, push_Fields f, Place at, int face) {
    Lanes own = load(component(f.u, f.v, f.w, face), at.i), push = part(a.vector, face) - own;
    Spots s = spots_from(a.focus.centre, at, face);
    if (type == PUSH_TURBULENCE)
        push = eddies(a, at, face);
    if (type == PUSH_VORTEX) {
        Vec n = a.vector;
        Spots arm = {n.y * s.z - n.z * s.y, n.z * s.x - n.x * s.z, n.x * s.y - n.y * s.x};
        push = peaked(arm, face, a.focus.radius);
    }
    if (type == PUSH_ATTRACTOR)
        push = -peaked(s, face, a.focus.radius) * flushed(least(at_face(f.density, at, face), splat(1.0f)));
    if (a.focus.masked == 1)
        push = push * at_face(f.mask, at, face);
    return pick(has(load_bytes(f.kinds, at.i), LIVE_FACE << face), mad(splat(a.focus.strength), push, own), own);
}

KERNEL(push) {
    Lanes u = pushed(variant, a, f, at, 0), v = pushed(variant, a, f, at, 1), w = pushed(variant, a, f, at, 2);
    store(f.u, at.i, u);
    store(f.v, at.i, v);
    store(f.w, at.i, w);
}

KERNEL(swell) {
    Lanes away = root(squared(spots_from(a.focus.centre, at, -1))) - a.focus.radius;
    Lanes share = flushed(0.5f - within(away, 0.5f));
    if (a.focus.masked == 1)
        share = share * load(f.mask, at.i);
    share = only(has(load_bytes(f.kinds, at.i), FLUID), share);
    store(f.expansion, at.i, mad(splat(a.focus.strength), share, load(f.expansion, at.i)));
}

#endif
