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
#define relax_FIELDS(F)                               \
    F(WRITE, own, HERE)                               \
    F(READ, other, variant < FROM_BOTH ? HERE : NEAR) \
    F(READ, source, HERE)                             \
    F(READ, low_faces, HERE)                          \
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

/* Over one colour of fine cells: adds the other grid's correction, sloped only through open faces. */
STRUCT(refine_Args) {
    int colour;
    float lean; /* 1/4 interpolates linearly; 0 is the transpose of `coarsen` */
};
#define refine_FIELDS(F)        \
    F(WRITE, own, HERE)         \
    F(READ, coarse_red, NEAR)   \
    F(READ, coarse_black, NEAR) \
    F(READ, low_red, HERE)      \
    F(READ, low_black, HERE)    \
    F(READ, high_red, HERE)     \
    F(READ, high_black, HERE)
DECLARE(refine, RUNS, 0);

#ifdef KERNEL_BODIES

KERNEL(relax) {
    Sides around = {zeros(), zeros(), zeros(), zeros(), zeros(), zeros()};
    int inputs = variant & ~1;
    Lanes own = inputs == FROM_BOTH_AND_OWN ? load(f.own, at.i) : zeros();
    Lanes source = inputs != FROM_OTHER ? load(f.source, at.i) : zeros();
    Sides w = weights_at(variant & 1, f.low_faces, f.high_faces, at.i);
    if (inputs != FROM_SOURCE)
        around = neighbours_at(f.other, at.grid, at.i, colour_of(a.colour, at.y, at.z));
    Lanes share = 1.0f / most(total_of(w), splat(1.0f / FULL_WEIGHT));
    store(f.own, at.i, only(is_open(w), mad(a.rate * share, residual_of(w, around, own, source), own)));
}

KERNEL(coarsen) {
    Lanes sum = zeros();
    UNROLL
    for (int k = 0; k < 4; k++) {
        int dy = k & 1, dz = k >> 1, i = index_of(at.other, at.x, 2 * at.y + dy, 2 * at.z + dz);
        sum = sum + residual_of(weights_at(variant, f.low_faces, f.high_faces, i),
                                neighbours_at(f.other, at.other, i, colour_of(a.colour, dy, dz)), load(f.own, i),
                                load(f.source, i));
    }
    int i = at.i - (at.x >> 1), parity = colour_of(0, at.y, at.z);
    Lanes before = a.colour == BLACK ? load_woven(f.coarse_red, f.coarse_black, i, parity, 0) : zeros();
    /* Weights are means, not sums: 1/8 for the volume, x 4 for the spacing squared. */
    store_woven(f.coarse_red, f.coarse_black, i, parity, mad(splat(0.5f), sum, before));
}

KERNEL(refine) {
    int dx = colour_of(a.colour, at.y, at.z), dy = at.y & 1, dz = at.z & 1;
    int i = index_of(at.other, at.x >> 1, at.y >> 1, at.z >> 1), parity = colour_of(0, at.y >> 1, at.z >> 1);
    Ints low = bits_of(load_woven(f.low_red, f.low_black, i, parity, 0));
    Ints high = bits_of(load_woven(f.high_red, f.high_black, i, parity, 0));
    Lanes centre = load_woven(f.coarse_red, f.coarse_black, i, parity, 0);
    Lanes left = load_woven(f.coarse_red, f.coarse_black, i, parity, -1);
    Lanes right = load_woven(f.coarse_red, f.coarse_black, i, parity, 1);
    Lanes y = load_woven(f.coarse_red, f.coarse_black, i + (2 * dy - 1) * at.other.pitch, 1 - parity, 0);
    Lanes z = load_woven(f.coarse_red, f.coarse_black, i + (2 * dz - 1) * at.other.plane, 1 - parity, 0);
    Lanes slope = least(weight_in(dx == 1 ? high : low, 0), splat(2.0f)) * ((dx == 1 ? right : left) - centre);
    slope = mad(least(weight_in(dy == 1 ? high : low, 1), splat(2.0f)), y - centre, slope);
    slope = mad(least(weight_in(dz == 1 ? high : low, 2), splat(2.0f)), z - centre, slope);
    Mask inside = less_ints((lane_numbers() + at.x) * 2 + dx, splat_int(at.grid.nx));
    store(f.own, at.i, only(inside, load(f.own, at.i) + mad(splat(a.lean), slope, centre)));
}

#endif
