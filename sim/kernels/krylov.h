/* Flexible conjugate gradients on one colour of the finest level. A is the pressure equation's matrix. */
#include "sim/kernels/board.h"

/* Reports |residual|^2. */
STRUCT(residual_Args) { int colour; };
#define residual_FIELDS(F)   \
    F(WRITE, residual, HERE) \
    F(READ, own, HERE)       \
    F(READ, other, NEAR)     \
    F(READ, source, HERE)    \
    F(READ, faces, HERE)
DECLARE(residual, RUNS, SLOT(SUM_B));

/* With z as the cycle's answer, reports z . residual, z . A z and z . A (last direction). */
STRUCT(products_Args) { int colour, use_last; };
#define products_FIELDS(F)  \
    F(READ, own, HERE)      \
    F(READ, other, NEAR)    \
    F(READ, residual, HERE) \
    F(READ, image, HERE)    \
    F(READ, faces, HERE)
DECLARE(products, RUNS, SLOT(SUM_A) | SLOT(SUM_B) | SLOT(SUM_C));

/* direction = z + turn x direction and image = A direction; moves `length` along it and reports |residual|^2. */
STRUCT(descend_Args) {
    int colour, use_last;
    float turn, distance;
};
#define descend_FIELDS(F)       \
    F(WRITE, pressure, EDITED)  \
    F(WRITE, residual, EDITED)  \
    F(WRITE, direction, EDITED) \
    F(WRITE, image, EDITED)     \
    F(READ, own, HERE)          \
    F(READ, other, NEAR)        \
    F(READ, faces, HERE)
DECLARE(descend, RUNS, SLOT(SUM_B));

#ifdef KERNEL_BODIES

FN Lanes fine_residual(Field own, Field other, Field faces, Place at, int colour, Lanes source) {
    return residual_of(weights_at(0, faces, faces, at.i),
                       neighbours_at(other, at.grid, at.i, colour_of(colour, at.y, at.z)), load(own, at.i), source);
}

/* Periodic images in the padding must not count. */
FN Lanes in_open_cells(Field values, Field faces, int i) {
    return only(has(load_bytes(faces, i), 63), load(values, i));
}

KERNEL(residual) {
    Lanes r = fine_residual(f.own, f.other, f.faces, at, a.colour, load(f.source, at.i));
    REPORT(SUM_B, r * r);
    store(f.residual, at.i, r);
}

KERNEL(products) {
    Lanes last = a.use_last == 1 ? load(f.image, at.i) : zeros();
    Lanes z = in_open_cells(f.own, f.faces, at.i);
    REPORT(SUM_A, z * load(f.residual, at.i));
    REPORT(SUM_B, -z * fine_residual(f.own, f.other, f.faces, at, a.colour, zeros()));
    REPORT(SUM_C, z * last);
}

KERNEL(descend) {
    Lanes direction = a.use_last == 1 ? load(f.direction, at.i) : zeros();
    Lanes image = a.use_last == 1 ? load(f.image, at.i) : zeros();
    direction = mad(splat(a.turn), direction, in_open_cells(f.own, f.faces, at.i));
    image = mad(splat(a.turn), image, -fine_residual(f.own, f.other, f.faces, at, a.colour, zeros()));
    Lanes r = mad(splat(-a.distance), image, load(f.residual, at.i));
    Lanes pressure = mad(splat(a.distance), direction, load(f.pressure, at.i));
    REPORT(SUM_B, r * r);
    store(f.pressure, at.i, pressure);
    store(f.residual, at.i, r);
    store(f.direction, at.i, direction);
    store(f.image, at.i, image);
}

#endif
