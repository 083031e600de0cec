/* Colliders as solid cells, and what happens when they move. */
#ifndef BW_SOLIDS_H
#define BW_SOLIDS_H

#include "sim/kernels/shapes.h"

/* Any surface that passes between two cell centres is this near to one of them, so that a skin has no holes. */
#define SKIN 0.5004f

/* 1 in the cells that were solid. */
STRUCT(recall_Args) { int unused; };
#define recall_FIELDS(F)  \
    F(WRITE, solid, HERE) \
    F(READ, kinds, HERE)
DECLARE(recall, RUNS, 0);

STRUCT(solidify_Args) { Shape shape; };
#define solidify_FIELDS(F) \
    F(WRITE, solid, HERE)  \
    F(READ, atlas, HERE)
DECLARE(solidify, POINTS, 0);

/* Gives the faces of a collider's cells its velocity. */
STRUCT(drive_Args) {
    Shape shape;
    Motion motion;
    int periodic[3];
};
#define drive_FIELDS(F)  \
    F(WRITE, u, HERE)    \
    F(WRITE, v, HERE)    \
    F(WRITE, w, HERE)    \
    F(READ, kinds, HERE) \
    F(READ, atlas, HERE)
DECLARE(drive, POINTS, 0);

/* A cell's fate when colliders move. Covered cells are ranked by their distance from one that is kept, and hand their
 * smoke down the ranks. A kept cell then shares its own with freed neighbours. Neither reaches across a skin that has
 * moved less than a cell. A fate's word also counts, above three bits, the neighbours that the cell gives to. */
#define KEPT 1
#define LAST_RANK 4
#define COVERED 5
#define FREED 6

STRUCT(mark_fates_Args) { int unused; };
#define mark_fates_FIELDS(F) \
    F(WRITE, fates, HERE)    \
    F(READ, kinds, HERE)     \
    F(READ, solid, HERE)
DECLARE(mark_fates, POINTS, 0);

/* Finds the rank after this one. */
STRUCT(rank_fates_Args) { int rank; };
#define rank_fates_FIELDS(F) F(WRITE, fates, NEAR)
DECLARE(rank_fates, POINTS, 0);

/* Cells of the fate `to` take from neighbours of the fate `from`. With no `to`, every giver gives up its share. */
STRUCT(hand_over_Args) { int from, to; };
#define hand_over_FIELDS(F) \
    F(WRITE, values, NEAR)  \
    F(READ, fates, NEAR)
DECLARE(hand_over, POINTS, 0);

#ifdef KERNEL_BODIES

FN Touch solid_at(Field atlas, Shape s, Vec p) {
    Touch touch = {s.body.shape < MESH && distance_to(s.body.shape, s.body.extent, p) < 0.0f, thrice(0.0f)};
    if (s.model.nodes != 0)
        touch = touch_near(atlas, s.model, s.body.shape == MESH, p, larger(s.model.radius, SKIN));
    if (s.model.voxels != 0 && !touch.found)
        touch.found = voxels_at(atlas, s.model, p) > 0.5f * s.model.peak;
    return touch;
}

KERNEL(recall) { store(f.solid, at.i, pick(has(load_bytes(f.kinds, at.i), FLUID), zeros(), splat(1.0f))); }

KERNEL(solidify) {
    if (solid_at(f.atlas, a.shape, seen_from(a.shape.body, at, thrice(0.5f))).found)
        put(f.solid, at.i, 1.0f);
}

KERNEL(drive) {
    int kinds = get_byte(f.kinds, at.i);
    for (int axis = 0; axis < 3; axis++) {
        int c = coordinate(at, axis), count = cells_along(at.grid, axis);
        bool wraps = a.periodic[axis] == 1 && c == 0, done = (kinds & (LIVE_FACE << axis)) != 0;
        /* The cell above the face, then the one below. Walls are no part of a collider. */
        for (int k = c < count && (kinds & FLUID) == 0 ? 0 : 1; k < (c > 0 || wraps ? 2 : 1) && !done; k++) {
            float shift = k == 1 && wraps ? to_float(count) : 0.0f;
            Touch touch =
                solid_at(f.atlas, a.shape, seen_from(a.shape.body, at, spot_along(axis, shift - to_float(k))));
            Vec p = seen_from(a.shape.body, at, spot_along(axis, shift - 0.5f));
            done = touch.found;
            if (done)
                put(component(f.u, f.v, f.w, axis), at.i,
                    part(velocity_of(a.shape.body, a.motion, p, touch.move), axis));
        }
    }
}

KERNEL(mark_fates) {
    bool was_fluid = (get_byte(f.kinds, at.i) & FLUID) != 0, is_fluid = get(f.solid, at.i) == 0.0f;
    put_int(f.fates, at.i, was_fluid ? (is_fluid ? KEPT : COVERED) : is_fluid ? FREED : 0);
}

FN int neighbour_of(Place at, int side) { return at.i + (2 * (side & 1) - 1) * stride(at.grid, side >> 1); }

KERNEL(rank_fates) {
    int own = get_int(f.fates, at.i), takers = 0;
    if (own != COVERED && (own != KEPT || a.rank != KEPT))
        return;
    UNROLL
    for (int side = 0; side < 6; side++)
        takers += (get_int(f.fates, neighbour_of(at, side)) & 7) == (own == KEPT ? FREED : a.rank) ? 1 : 0;
    if (takers > 0)
        put_int(f.fates, at.i, (own == KEPT ? KEPT : a.rank + 1) | (takers << 3));
}

/* A kept cell is one of its own heirs. */
FN float heirs_of(int fate) { return to_float((fate >> 3) + ((fate & 7) == KEPT ? 1 : 0)); }

KERNEL(hand_over) {
    int own = get_int(f.fates, at.i);
    if (a.to == 0 && own > KEPT && own != FREED)
        put(f.values, at.i, (own & 7) == KEPT ? get(f.values, at.i) / heirs_of(own) : 0.0f);
    if (a.to == 0 || (own & 7) != a.to)
        return;
    float sum = get(f.values, at.i);
    UNROLL
    for (int side = 0; side < 6; side++) {
        int i = neighbour_of(at, side), fate = get_int(f.fates, i);
        if ((fate & 7) == a.from)
            sum += get(f.values, i) / heirs_of(fate);
    }
    put(f.values, at.i, sum);
}

#endif
#endif
