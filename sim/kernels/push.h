/* The forces of a scene's list. Lengths are in cells, and strengths include the length of the step. */
#include "sim/kernels/vector.h"

/* Variants. */
#define PUSH_WIND 0
#define PUSH_TURBULENCE 1
#define PUSH_VORTEX 2
#define PUSH_ATTRACTOR 3

#define WAVES 16

/* cosine x cos(a) + sine x sin(a) on a cell's low faces, where a = 2 pi (turns . the cell's centre + phase). */
STRUCT(Wave) {
    Vec turns, cosine, sine;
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
    F(WRITE, u, EDITED)                                       \
    F(WRITE, v, EDITED)                                       \
    F(WRITE, w, EDITED)                                       \
    F(READ, density, variant == PUSH_ATTRACTOR ? NEAR : HERE) \
    F(READ, mask, NEAR)                                       \
    F(READ, kinds, HERE)
DECLARE(push, RUNS, 0);

/* A blast. */
STRUCT(swell_Args) { Focus focus; };
#define swell_FIELDS(F)         \
    F(WRITE, expansion, EDITED) \
    F(READ, mask, HERE)         \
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

FN Lanes quartic(Lanes t, float c0, float c1, float c2, float c3, float c4) {
    return mad(t, mad(t, mad(t, mad(t, splat(c4), splat(c3)), splat(c2)), splat(c1)), splat(c0));
}

/* The polynomials are right to 1e-4, and the same on every device. */
FN Spots eddies(push_Args a, Place at) {
    Spots sum = {zeros(), zeros(), zeros()};
    Lanes x = spots_from(a.focus.centre, at, -1).x;
    float y = to_float(at.y) + (0.5f - a.focus.centre.y), z = to_float(at.z) + (0.5f - a.focus.centre.z);
    for (int k = 0; k < WAVES; k++) {
        Wave w = a.waves[k];
        Lanes turns = mad(x, splat(w.turns.x), splat(y * w.turns.y + (z * w.turns.z + w.phase)));
        Lanes t = turns - rounded(turns), tt = t * t;
        Lanes cosine = quartic(tt, 0.999959f, -19.73094f, 64.67144f, -82.39081f, 45.62105f);
        Lanes sine = t * quartic(tt, 6.283054f, -41.33112f, 81.3655f, -74.47098f, 32.7689f);
        sum.x = mad(splat(w.cosine.x), cosine, mad(splat(w.sine.x), sine, sum.x));
        sum.y = mad(splat(w.cosine.y), cosine, mad(splat(w.sine.y), sine, sum.y));
        sum.z = mad(splat(w.cosine.z), cosine, mad(splat(w.sine.z), sine, sum.z));
    }
    return sum;
}

/* Along `arm`: it grows with the arm's length, is 1 at the radius, and falls off beyond. */
FN Lanes peaked(Spots arm, int face, float radius) {
    return (2.0f * radius) * part_of_spots(arm, face) / (squared(arm) + radius * radius);
}

FN Lanes pushed(int type, push_Args a, push_Fields f, Place at, int face, Lanes eddy) {
    Lanes own = load(component(f.u, f.v, f.w, face), at.i), push = part(a.vector, face) - own;
    Spots s = spots_from(a.focus.centre, at, face);
    if (type == PUSH_TURBULENCE)
        push = eddy;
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
    Spots eddy = {zeros(), zeros(), zeros()};
    if (variant == PUSH_TURBULENCE)
        eddy = eddies(a, at);
    Lanes u = pushed(variant, a, f, at, 0, eddy.x), v = pushed(variant, a, f, at, 1, eddy.y);
    Lanes w = pushed(variant, a, f, at, 2, eddy.z);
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
