/* Sealed chambers, as rows of cells along X on the other grid. A launch's X numbers the rows. Each has a pair of words
 * in `rows`, its first index and its length, and a pair in `sums`. */
#include "sim/kernels/common.h"

/* Outflow less expansion: of a row's first cell, and the sum of how the rest differ, which is exact if none does. */
STRUCT(sum_rows_Args) { int unused; };
#define sum_rows_FIELDS(F)   \
    F(WRITE, sums, HERE)     \
    F(READ, rows, HERE)      \
    F(READ, expansion, HERE) \
    F(READ, u, FLAT)         \
    F(READ, v, FLAT)         \
    F(READ, w, NEAR)
DECLARE(sum_rows, POINTS, 0);

/* Adds the first of each row's sums to its expansion. */
STRUCT(shift_rows_Args) { int unused; };
#define shift_rows_FIELDS(F)  \
    F(WRITE, expansion, HERE) \
    F(READ, rows, HERE)       \
    F(READ, sums, HERE)
DECLARE(shift_rows, POINTS, 0);

#ifdef KERNEL_BODIES

FN float excess_at(sum_rows_Fields f, Layout g, int i) {
    return (get(f.u, i + 1) - get(f.u, i)) + (get(f.v, i + g.pitch) - get(f.v, i)) +
           (get(f.w, i + g.plane) - get(f.w, i)) - get(f.expansion, i);
}

KERNEL(sum_rows) {
    Pair row = get_pair(f.rows, at.i);
    float first = row.second > 0 ? excess_at(f, at.other, row.first) : 0.0f, rest = 0.0f;
    for (int k = 1; k < row.second; k++)
        rest += excess_at(f, at.other, row.first + k) - first;
    put(f.sums, 2 * at.i, first);
    put(f.sums, 2 * at.i + 1, rest);
}

KERNEL(shift_rows) {
    Pair row = get_pair(f.rows, at.i);
    float shift = get(f.sums, 2 * at.i);
    for (int i = row.first; i < row.first + row.second; i++)
        put(f.expansion, i, get(f.expansion, i) + shift);
}

#endif
