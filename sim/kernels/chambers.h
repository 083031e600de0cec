/* Sealed chambers, as rows of cells along X on the other grid. A launch's X numbers the rows or their strands. A row
 * has a pair of words in `rows`, its first index and its length, and a pair in `sums`. */
#include "sim/kernels/common.h"

/* A bit for each fluid cell. The launch's X numbers a line's words, which lie densely from the slab's first plane. */
STRUCT(list_fluid_Args) { int words, first_y, lines; /* in a plane */ };
#define list_fluid_FIELDS(F) \
    F(WRITE, bits, HERE)     \
    F(READ, kinds, HERE)
DECLARE(list_fluid, POINTS, 0);

/* So many calls take the cells of a row in turn, so that they read memory together. */
#define STRANDS 8

/* Outflow less expansion: of a row's first cell, and the sum of how the rest differ, which is exact if none does.
 * Variant 0 sums each strand, and variant 1 the strands of a row. */
STRUCT(sum_rows_Args) { int unused; };
#define sum_rows_FIELDS(F)   \
    F(WRITE, sums, HERE)     \
    F(WRITE, strands, HERE)  \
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

FN int single_bit(int k) { return k == 31 ? -0x7fffffff - 1 : 1 << k; }

KERNEL(list_fluid) {
    int bits = 0, first = at.i + 31 * at.x;
    for (int k = 0; k < smaller_int(32, at.grid.nx - 32 * at.x); k += 4) {
        int four = get_int(f.kinds, (first + k) >> 2);
        UNROLL
        for (int byte = 0; byte < 4; byte++)
            bits |= ((four >> 8 * byte) & FLUID) != 0 ? single_bit(k + byte) : 0;
    }
    put_int(f.bits, ((at.z - at.grid.first) * a.lines + at.y - a.first_y) * a.words + at.x, bits);
}

FN float excess_at(sum_rows_Fields f, Layout g, int i) {
    return (get(f.u, i + 1) - get(f.u, i)) + (get(f.v, i + g.pitch) - get(f.v, i)) +
           (get(f.w, i + g.plane) - get(f.w, i)) - get(f.expansion, i);
}

KERNEL(sum_rows) {
    int place = variant == 0 ? at.i - at.x + at.x / STRANDS : at.i;
    Pair row = get_pair(f.rows, place);
    float first = row.second > 0 ? excess_at(f, at.other, row.first) : 0.0f, rest = 0.0f;
    if (variant == 0) {
        for (int k = at.x % STRANDS; k < row.second; k += STRANDS)
            rest += excess_at(f, at.other, row.first + k) - first;
        put(f.strands, STRANDS * place + at.x % STRANDS, rest);
        return;
    }
    for (int k = 0; k < STRANDS; k++)
        rest += get(f.strands, STRANDS * place + k);
    put(f.sums, 2 * place, first);
    put(f.sums, 2 * place + 1, rest);
}

KERNEL(shift_rows) {
    int place = at.i - at.x + at.x / STRANDS;
    Pair row = get_pair(f.rows, place);
    float shift = get(f.sums, 2 * place);
    for (int i = row.first + at.x % STRANDS; i < row.first + row.second; i += STRANDS)
        put(f.expansion, i, get(f.expansion, i) + shift);
}

#endif
