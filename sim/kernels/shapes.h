/* Emitters and colliders, each over the box of cells that bounds it. Lengths are in cells. */
#ifndef BW_SHAPES_H
#define BW_SHAPES_H

#include "sim/kernels/vector.h"

#define SPHERE 0
#define BOX 1

/* The centre is a whole cell's low corner plus an offset, which keeps its precision on any grid. */
STRUCT(Body) {
    int shape;
    int cell[3];
    Vec offset;
    Vec extent; /* half sides, or the radius thrice */
    Vec axes[3];
};

STRUCT(solidify_Args) { Body body; };
#define solidify_FIELDS(F) F(WRITE, solid, HERE)
DECLARE(solidify, POINTS, 0);

STRUCT(emit_Args) {
    Body body;
    float density, temperature;
    int warms;
};
#define emit_FIELDS(F)          \
    F(WRITE, density, HERE)     \
    F(WRITE, temperature, HERE) \
    F(READ, kinds, HERE)
DECLARE(emit, POINTS, 0);

STRUCT(blow_Args) {
    Body body;
    float velocity[3];
};
#define blow_FIELDS(F) \
    F(WRITE, u, HERE)  \
    F(WRITE, v, HERE)  \
    F(WRITE, w, HERE)  \
    F(READ, kinds, HERE)
DECLARE(blow, POINTS, 0);

#ifdef KERNEL_BODIES

FN Vec turned_into(Body b, Vec v) { return vec(inner(v, b.axes[0]), inner(v, b.axes[1]), inner(v, b.axes[2])); }

/* A point within a cell, in the body's frame. */
FN Vec seen_from(Body b, Place at, Vec spot) {
    Vec cells = vec(to_float(at.x - b.cell[0]), to_float(at.y - b.cell[1]), to_float(at.z - b.cell[2]));
    return turned_into(b, plus(cells, minus(spot, b.offset)));
}

/* Negative inside. */
FN float distance_to(int shape, Vec extent, Vec p) {
    if (shape == SPHERE)
        return norm(p) - extent.x;
    Vec q = minus(vec(fabsf(p.x), fabsf(p.y), fabsf(p.z)), extent);
    return norm(vec(larger(q.x, 0.0f), larger(q.y, 0.0f), larger(q.z, 0.0f))) +
           smaller(larger(q.x, larger(q.y, q.z)), 0.0f);
}

FN float overlap(float p, float extent) { return larger(smaller(p + 0.5f, extent) - larger(p - 0.5f, -extent), 0.0f); }

/* The share of a cell-sized cube round p that is inside. */
FN float coverage(Body b, Vec p) {
    if (b.shape == BOX)
        return overlap(p.x, b.extent.x) * overlap(p.y, b.extent.y) * overlap(p.z, b.extent.z);
    return bounded(0.5f - distance_to(b.shape, b.extent, p), 0.0f, 1.0f);
}

/* 1 wherever p is inside. It fades outside, and some cell has 1 however small the body. */
FN float grip(Body b, Vec p) {
    if (b.shape == SPHERE)
        return smaller(2.0f * coverage(b, p), 1.0f);
    float hold = 1.0f;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        hold *= bounded(2.0f * (larger(part(b.extent, axis), 0.5f) - fabsf(part(p, axis))) + 1.0f, 0.0f, 1.0f);
    return hold;
}

KERNEL(solidify) {
    if (distance_to(a.body.shape, a.body.extent, seen_from(a.body, at, thrice(0.5f))) < 0.0f)
        put(f.solid, at.i, 1.0f);
}

KERNEL(emit) {
    Vec p = seen_from(a.body, at, thrice(0.5f));
    float hold = grip(a.body, p);
    if (hold == 0.0f || (get_byte(f.kinds, at.i) & FLUID) == 0)
        return;
    put(f.density, at.i, get(f.density, at.i) + a.density * coverage(a.body, p));
    if (a.warms == 1)
        put(f.temperature, at.i, larger(get(f.temperature, at.i), smaller(hold * a.temperature, a.temperature)));
}

KERNEL(blow) {
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        Vec p = seen_from(a.body, at, vec(axis == 0 ? 0.0f : 0.5f, axis == 1 ? 0.0f : 0.5f, axis == 2 ? 0.0f : 0.5f));
        /* All or nothing: a blend would act more strongly the shorter the step. */
        if (grip(a.body, p) > 0.9f && (get_byte(f.kinds, at.i) & (LIVE_FACE << axis)) != 0)
            put(component(f.u, f.v, f.w, axis), at.i, a.velocity[axis]);
    }
}

#endif
#endif
