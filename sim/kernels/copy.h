/* Kernels that only move values about. */
#include "sim/kernels/board.h"
#include "sim/kernels/fire.h"

STRUCT(fill_Args) { float value; };
#define fill_FIELDS(F) F(WRITE, values, HERE)
DECLARE(fill, RUNS, 0);

STRUCT(copy_Args) { int unused; };
#define copy_FIELDS(F) \
    F(WRITE, to, HERE) \
    F(READ, from, HERE)
DECLARE(copy, RUNS, 0);

/* Sets the value where the kinds have any of `bits`, or else if `invert`. */
STRUCT(impose_Args) {
    float value;
    int bits, invert;
};
#define impose_FIELDS(F)   \
    F(WRITE, values, HERE) \
    F(READ, kinds, HERE)
DECLARE(impose, POINTS, 0);

/* Fills the periodic images along an axis (the variant). The launch runs from -depth to depth along that axis, and
 * the upper half stands for the far side. On a chequerboard an odd cell count changes a cell's colour, so that
 * its image comes from the twin. Along Z, a slab must hold every plane, and X counts elements. */
STRUCT(wrap_Args) {
    int colour;   /* or -1 */
    int of_bytes; /* only on a chequerboard whose colours do not clash */
};
#define wrap_FIELDS(F)     \
    F(WRITE, values, HERE) \
    F(READ, twin, HERE)
DECLARE(wrap, POINTS, 0);

/* Between a field and `packed`, this slab's part of an array without padding. */
#define PACK_VALUES 0
#define PACK_FLAG 1  /* 1 where the byte has any of `bits`, or else if `invert` */
#define PACK_BOARD 2 /* `values` is red and `other` black, on the other grid */
#define PACK_DERIVED 3
/* What is derived from `values` and `other`. */
#define FROM_FUEL 0    /* and temperature: flame */
#define FROM_TINT 1    /* and density: colour */
#define FROM_OUTFLOW 2 /* and kinds: expansion */
#define FROM_NOTHING 3 /* the factor */
STRUCT(pack_Args) {
    int width, height, bits, invert, derived;
    float factor, ignition;
};
#define pack_FIELDS(F)                                    \
    F(WRITE, dense, HERE)                                 \
    F(READ, values, variant == PACK_VALUES ? NEAR : HERE) \
    F(READ, other, HERE)
DECLARE(pack, POINTS, 0);

/* `face` is the axis of a velocity component, or negative. Values come from one of these. */
#define UNPACK_CONSTANT 0
#define UNPACK_DENSE 1
#define UNPACK_OWN 2
STRUCT(unpack_Args) {
    int width, height, face, source;
    float constant, outside;
};
#define unpack_FIELDS(F)   \
    F(WRITE, values, HERE) \
    F(READ, dense, HERE)   \
    F(READ, kinds, HERE)
DECLARE(unpack, POINTS, 0);

/* The same for a chequerboard, on the other grid. */
STRUCT(unpack_board_Args) { int unused; };
#define unpack_board_FIELDS(F) \
    F(WRITE, red, HERE)        \
    F(WRITE, black, HERE)      \
    F(READ, dense, HERE)
DECLARE(unpack_board, POINTS, 0);

#ifdef KERNEL_BODIES

KERNEL(fill) { store(f.values, at.i, splat(a.value)); }

KERNEL(copy) { store(f.to, at.i, load(f.from, at.i)); }

KERNEL(impose) {
    if (((get_byte(f.kinds, at.i) & a.bits) != 0) != (a.invert == 1))
        put(f.values, at.i, a.value);
}

KERNEL(wrap) {
    int count = cells_along(at.grid, variant), c = coordinate(at, variant);
    int image = c < 0 ? c : count + c, origin = (image + REACH * count) % count;
    int x = variant == 0 ? image : at.x, y = variant == 1 ? image : at.y;
    int from_x = variant == 0 ? origin : at.x, from_y = variant == 1 ? origin : at.y;
    if (variant == 2) {
        int from = index_of(at.grid, x, y, origin);
        put(f.values, index_of(at.grid, x, y, image),
            a.colour >= 0 && ((image - origin) & 1) != 0 ? get(f.twin, from) : get(f.values, from));
    } else if (a.colour < 0) {
        put(f.values, index_of(at.grid, x, y, at.z), get(f.values, index_of(at.grid, from_x, from_y, at.z)));
    } else if (colour_of(x, y, at.z) == a.colour) {
        int from = index_of(at.grid, from_x >> 1, from_y, at.z);
        int to = index_of(at.grid, x >> 1, y, at.z);
        if (a.of_bytes == 1)
            put_byte(f.values, to, get_byte(f.values, from));
        else
            put(f.values, to, colour_of(from_x, from_y, at.z) == a.colour ? get(f.values, from) : get(f.twin, from));
    }
}

FN int dense_index(Place at, int width, int height) { return ((at.z - at.grid.first) * height + at.y) * width + at.x; }

FN float derived_from(pack_Args a, Field values, Field other, int i) {
    if (a.derived == FROM_NOTHING)
        return a.factor;
    float value = get(values, i);
    if (a.derived == FROM_FUEL)
        return flame_of(value, get(other, i), a.ignition, a.factor);
    if (a.derived == FROM_TINT)
        return get(other, i) > 0.0f ? larger(1.0f - value / get(other, i), 0.0f) : 1.0f;
    return (get_byte(other, i) & FLUID) != 0 ? a.factor * value : 0.0f;
}

KERNEL(pack) {
    float value = 0.0f;
    if (variant == PACK_VALUES) {
        value = get(f.values, at.i);
    } else if (variant == PACK_FLAG) {
        value = to_float((get_byte(f.values, at.i) & a.bits) != 0 ? 1 - a.invert : a.invert);
    } else if (variant == PACK_DERIVED) {
        value = derived_from(a, f.values, f.other, at.i);
    } else {
        int i = index_of(at.other, at.x >> 1, at.y, at.z);
        value = colour_of(at.x, at.y, at.z) == RED ? get(f.values, i) : get(f.other, i);
    }
    put(f.dense, dense_index(at, a.width, a.height), value);
}

KERNEL(unpack) {
    int kinds = get_byte(f.kinds, at.i);
    float value = a.face >= 0 && (kinds & (OUTER_FACE << a.face)) != 0 ? a.outside : 0.0f;
    if ((kinds & (a.face < 0 ? FLUID : LIVE_FACE << a.face)) != 0)
        value = a.source == UNPACK_DENSE ? get(f.dense, dense_index(at, a.width, a.height))
                : a.source == UNPACK_OWN ? get(f.values, at.i)
                                         : a.constant;
    put(f.values, at.i, value);
}

KERNEL(unpack_board) {
    int i = index_of(at.other, at.x >> 1, at.y, at.z);
    float value = get(f.dense, dense_index(at, at.grid.nx, at.grid.ny));
    if (colour_of(at.x, at.y, at.z) == RED)
        put(f.red, i, value);
    else
        put(f.black, i, value);
}

#endif
