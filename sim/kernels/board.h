/* The pressure equation on a chequerboard. Red cells (x + y + z even) and black ones lie in separate arrays, at
 * x / 2, so a pass over one colour moves half the bytes.
 *
 * The equation is sum(weight x (p - neighbour's p)) = source, over a cell's faces; p is zero beyond open walls.
 * On the finest level (variant 0) a weight is 0 or 1, and `low_faces` has a byte a cell: bit `axis` for low faces
 * and `3 + axis` for high ones. On coarser levels (variant 1) each of `low_faces` and `high_faces` has a word of
 * three 10-bit weights. Cells with no open face, padding included, hold zero. */
#ifndef BW_BOARD_H
#define BW_BOARD_H

#include "sim/kernels/common.h"

#define RED 0
#define BLACK 1
#define FULL_WEIGHT 256
#define MAX_WEIGHT 1023
#define WHOLE_SHARE 60 /* a finest cell's share is a byte: this over its number of open faces, or 0 */

#ifdef KERNEL_BODIES

STRUCT(Sides) { Lanes left, right, down, up, back, front; };

FN int colour_of(int x, int y, int z) { return (x + y + z) & 1; }

FN Lanes weight_in(Ints word, int axis) { return to_lanes((word >> (10 * axis)) & MAX_WEIGHT) * (1.0f / FULL_WEIGHT); }
FN Lanes weight_if(Ints bits, int bit) { return only(has(bits, bit), splat(1.0f)); }

FN Sides weights_at(int coarse, Field low_faces, Field high_faces, int i) {
    if (coarse == 1) {
        Ints low = bits_of(load(low_faces, i)), high = bits_of(load(high_faces, i));
        Sides w = {weight_in(low, 0),  weight_in(high, 0), weight_in(low, 1),
                   weight_in(high, 1), weight_in(low, 2),  weight_in(high, 2)};
        return w;
    }
    Ints bits = load_bytes(low_faces, i);
    Sides w = {weight_if(bits, 1),  weight_if(bits, 8), weight_if(bits, 2),
               weight_if(bits, 16), weight_if(bits, 4), weight_if(bits, 32)};
    return w;
}

FN Lanes total_of(Sides w) { return ((w.left + w.right) + (w.down + w.up)) + (w.back + w.front); }
FN Mask is_open(Sides w) { return less(zeros(), total_of(w)); }

/* The other colour's values round a run whose cells have x = 2 i + odd. */
FN Sides neighbours_at(Field other, Layout g, int i, int odd) {
    Lanes level = load(other, i), shifted = load_towards(other, i, 2 * odd - 1);
    Sides s = {odd == 1 ? level : shifted, odd == 1 ? shifted : level, load(other, i - g.pitch),
               load(other, i + g.pitch),   load(other, i - g.plane),   load(other, i + g.plane)};
    return s;
}

/* In differences, which stay exact where the pressure is large and smooth. */
FN Lanes residual_of(Sides w, Sides around, Lanes own, Lanes source) {
    Lanes sum = mad(w.left, around.left - own, w.right * (around.right - own));
    sum = mad(w.down, around.down - own, mad(w.up, around.up - own, sum));
    sum = mad(w.back, around.back - own, mad(w.front, around.front - own, sum));
    return only(is_open(w), source + sum);
}

#endif
#endif
