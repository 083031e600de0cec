/* The passes of a V-cycle. */
#include "sim/kernels/board.h"

/* Over-relaxed Gauss-Seidel on one colour. The variant is one of these, plus 1 on coarse levels; what it leaves out
 * counts as zero and is not read. */
#define FROM_SOURCE 0
#define FROM_BOTH 2
#define FROM_BOTH_AND_OWN 4
#define FROM_OTHER 6 /* only on the finest */
STRUCT(relax_Args) {
    int colour;
    float rate;
};
#define relax_FIELDS(F)                                                \
    F(WRITE, own, (variant & ~1) == FROM_BOTH_AND_OWN ? EDITED : HERE) \
    F(READ, other, variant < FROM_BOTH ? HERE : NEAR)                  \
    F(READ, source, HERE)                                              \
    F(READ, low_faces, HERE)                                           \
    F(READ, high_faces, HERE)
DECLARE(relax, RUNS, 0);

/* Over coarse cells: sums one colour's residual on the other grid, the finer one. Black's is added to red's. */
STRUCT(coarsen_Args) { int colour; };
#define coarsen_FIELDS(F)        \
    F(WRITE, coarse_red, HERE)   \
    F(WRITE, coarse_black, HERE) \
    F(READ, own, HERE)           \
    F(READ, other, NEAR)         \
    F(READ, source, HERE)        \
    F(READ, low_faces, HERE)     \
    F(READ, high_faces, HERE)
DECLARE(coarsen, RUNS, 0);

/* The same for a red residual that is already there. */
STRUCT(condense_Args) { int unused; };
#define condense_FIELDS(F)       \
    F(WRITE, coarse_red, HERE)   \
    F(WRITE, coarse_black, HERE) \
    F(READ, residual, HERE)
DECLARE(condense, RUNS, 0);

/* Over coarse cells: adds their correction to one colour of the other grid, the finer one, sloped by central
 * differences through open faces. Variant 1 is onto a coarse level. */
#define ONTO_NOTHING 2 /* the finest, which is not read */
STRUCT(refine_Args) {
    int colour;
    float lean; /* 1/8 interpolates; 0 is the transpose of `coarsen` */
};
#define refine_FIELDS(F)                                   \
    F(WRITE, own, variant == ONTO_NOTHING ? HERE : EDITED) \
    F(READ, faces, HERE)                                   \
    F(READ, coarse_red, NEAR)                              \
    F(READ, coarse_black, NEAR)                            \
    F(READ, low_red, HERE)                                 \
    F(READ, low_black, HERE)                               \
    F(READ, high_red, HERE)                                \
    F(READ, high_black, HERE)
DECLARE(refine, RUNS, 0);

/* A black pass without a source and a red one in one, on the finest level: black is worked out in passing. Closed
 * cells hold zero, so only a cell's number of open faces matters. Variant 1 adds the result to `next`. */
STRUCT(polish_Args) { float rate; };
#define polish_FIELDS(F)                         \
    F(WRITE, next, variant == 1 ? EDITED : HERE) \
    F(READ, own, FAR)                            \
    F(READ, source, HERE)                        \
    F(READ, red_shares, HERE)                    \
    F(GATHER, black_shares, NEAR)
DECLARE(polish, RUNS, 0);

#ifdef KERNEL_BODIES

KERNEL(relax) {
    Sides around = {zeros(), zeros(), zeros(), zeros(), zeros(), zeros()};
    int inputs = variant & ~1;
    Lanes own = inputs == FROM_BOTH_AND_OWN ? load(f.own, at.i) : zeros();
    Lanes source = inputs != FROM_OTHER ? load(f.source, at.i) : zeros();
    Sides w = weights_at(variant & 1, f.low_faces, f.high_faces, at.i);
    if (inputs != FROM_SOURCE)
        around = neighbours_at(f.other, at.grid, at.i, colour_of(a.colour, at.y, at.z));
    Lanes share = inverse(most(total_of(w), splat(1.0f / FULL_WEIGHT)));
    store(f.own, at.i, only(is_open(w), mad(a.rate * share, residual_of(w, around, own, source), own)));
}

/* Weights are means, not sums: 1/8 for the volume, x 4 for the spacing squared. */
FN void hand_down(Field red, Field black, Place at, Lanes sum, bool adds) {
    int i = at.i - (at.x >> 1), parity = colour_of(0, at.y, at.z);
    store_woven(red, black, i, parity, mad(splat(0.5f), sum, adds ? load_woven(red, black, i, parity, 0) : zeros()));
}

/* Of the four fine rows that a coarse one covers. */
FN int fine_index(Place at, int row) { return index_of(at.other, at.x, 2 * at.y + (row & 1), 2 * at.z + (row >> 1)); }

KERNEL(coarsen) {
    Lanes sum = zeros();
    UNROLL
    for (int k = 0; k < 4; k++) {
        int i = fine_index(at, k);
        sum = sum + residual_of(weights_at(variant, f.low_faces, f.high_faces, i),
                                neighbours_at(f.other, at.other, i, colour_of(a.colour, k, k >> 1)), load(f.own, i),
                                load(f.source, i));
    }
    hand_down(f.coarse_red, f.coarse_black, at, sum, a.colour == BLACK);
}

KERNEL(condense) {
    Lanes sum = zeros();
    UNROLL
    for (int k = 0; k < 4; k++) {
        Lanes row = load(f.residual, fine_index(at, k));
        sum = 2 * at.y + (k & 1) < at.other.ny && 2 * at.z + (k >> 1) < at.other.nz ? sum + row : sum;
    }
    hand_down(f.coarse_red, f.coarse_black, at, sum, false);
}

/* From a coarse cell's centre to its upper children's. */
FN Lanes rise_along(refine_Fields f, Place at, int axis, Lanes centre, float lean) {
    int i = at.i - (at.x >> 1), parity = colour_of(0, at.y, at.z);
    int next = axis == 0 ? 0 : stride(at.grid, axis), dx = axis == 0 ? 1 : 0;
    Lanes low = least(weight_in(bits_of(load_woven(f.low_red, f.low_black, i, parity, 0)), axis), splat(2.0f));
    Lanes high = least(weight_in(bits_of(load_woven(f.high_red, f.high_black, i, parity, 0)), axis), splat(2.0f));
    parity = axis == 0 ? parity : 1 - parity;
    return lean * mad(high, load_woven(f.coarse_red, f.coarse_black, i + next, parity, dx) - centre,
                      low * (centre - load_woven(f.coarse_red, f.coarse_black, i - next, parity, -dx)));
}

/* Rows farther out belong to another plane, or lie outside the array. */
FN bool is_held(Place at, int row) { return 2 * at.y + (row & 1) >= -1 && 2 * at.y + (row & 1) <= at.other.ny; }

FN Lanes refined(int variant, refine_Fields f, Place at, int row, int dx, Lanes centre, Lanes x, Lanes y, Lanes z) {
    int i = is_held(at, row) ? fine_index(at, row) : 0;
    Lanes value = centre + ((dx == 1 ? x : -x) + (((row & 1) == 1 ? y : -y) + (row >= 2 ? z : -z)));
    value = variant == ONTO_NOTHING ? value : load(f.own, i) + value;
    if (variant != 1)
        return only(has(load_bytes(f.faces, i), 63), value);
    bool inside = 2 * at.y + (row & 1) < at.other.ny && 2 * at.z + (row >> 1) < at.other.nz;
    return only(less_ints((lane_numbers() + at.x) * 2 + dx, splat_int(inside ? at.other.nx : 0)), value);
}

KERNEL(refine) {
    Lanes centre = load_woven(f.coarse_red, f.coarse_black, at.i - (at.x >> 1), colour_of(0, at.y, at.z), 0);
    Lanes x = rise_along(f, at, 0, centre, a.lean), y = rise_along(f, at, 1, centre, a.lean);
    Lanes z = rise_along(f, at, 2, centre, a.lean);
    Lanes rows[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        rows[k] = refined(variant, f, at, k, colour_of(a.colour, k, k >> 1), centre, x, y, z);
    UNROLL
    for (int k = 0; k < 4; k++)
        if (is_held(at, k))
            store(f.own, fine_index(at, k), rows[k]);
}

/* A row of red cells that lies beside the launch's, at the two X on either side of each of its cells. */
STRUCT(Astride) { Lanes level, shifted; };

FN Astride astride(Field red, int i, int way) {
    Astride row = {load(red, i), load_towards(red, i, way)};
    return row;
}

/* WHOLE_SHARE x the black cell in that row, which is `next` away, given its two neighbours across. */
FN Lanes black_in(polish_Fields f, int i, int next, Astride row, Lanes own, Lanes across) {
    return to_lanes(load_bytes(f.black_shares, i + next)) *
           ((row.level + row.shifted) + ((own + load(f.own, i + 2 * next)) + across));
}

KERNEL(polish) {
    if (at.z < 0 || at.z >= at.grid.nz) {
        store(f.next, at.i, zeros());
        return;
    }
    int i = at.i, y = at.grid.pitch, z = at.grid.plane, way = 2 * colour_of(RED, at.y, at.z) - 1;
    Lanes own = load(f.own, i), left = load_beside(f.own, i, -1), right = load_beside(f.own, i, 1);
    Astride down = astride(f.own, i - y, way), up = astride(f.own, i + y, way);
    Astride back = astride(f.own, i - z, way), front = astride(f.own, i + z, way);
    Lanes down_back = load(f.own, i - y - z), down_front = load(f.own, i - y + z);
    Lanes up_back = load(f.own, i + y - z), up_front = load(f.own, i + y + z);

    Lanes blacks =
        (black_in(f, i, -y, down, own, down_back + down_front) + black_in(f, i, y, up, own, up_back + up_front)) +
        (black_in(f, i, -z, back, own, down_back + up_back) + black_in(f, i, z, front, own, down_front + up_front));
    blacks = mad(to_lanes(load_bytes(f.black_shares, i)),
                 (own + (way > 0 ? left : right)) + ((down.level + up.level) + (back.level + front.level)), blacks);
    blacks =
        mad(to_lanes(load_bytes_towards(f.black_shares, i, way)),
            (own + (way > 0 ? right : left)) + ((down.shifted + up.shifted) + (back.shifted + front.shifted)), blacks);

    Lanes share = to_lanes(load_bytes(f.red_shares, i));
    Lanes settled = share * mad(splat(WHOLE_SHARE), load(f.source, i), blacks) * (1.0f / (WHOLE_SHARE * WHOLE_SHARE));
    Lanes next = mad(splat(a.rate), settled - own, own);
    store(f.next, i, only(less(zeros(), share), variant == 1 ? load(f.next, i) + next : next));
}

#endif
