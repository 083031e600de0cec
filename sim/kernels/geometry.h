/* What the solver needs to know of walls and solids, worked out when they change. */
#include "sim/kernels/board.h"

/* The values of bw_wall, but that a sticking wall counts as a slipping one unless it blows. */
#define WALL_OPEN 0
#define WALL_SLIP 1
#define WALL_PERIODIC 2
#define WALL_BLOWS 3

STRUCT(Walls) { int side[6]; };

STRUCT(classify_Args) { Walls walls; };
#define classify_FIELDS(F)  \
    F(WRITE, kinds, HERE)   \
    F(WRITE, spans_x, HERE) \
    F(WRITE, spans_y, HERE) \
    F(WRITE, spans_z, HERE) \
    F(READ, solid, FAR)
DECLARE(classify, POINTS, 0);

/* The finest board's faces and shares, on the other grid. */
STRUCT(mark_faces_Args) { int unused; };
#define mark_faces_FIELDS(F)     \
    F(WRITE, red, HERE)          \
    F(WRITE, black, HERE)        \
    F(WRITE, red_shares, HERE)   \
    F(WRITE, black_shares, HERE) \
    F(READ, kinds, HERE)
DECLARE(mark_faces, POINTS, 0);

/* The open share of each coarse face, from the other grid's; the variant is that finer grid's. */
STRUCT(merge_faces_Args) { int unused; };
#define merge_faces_FIELDS(F)     \
    F(WRITE, low_red, HERE)       \
    F(WRITE, low_black, HERE)     \
    F(WRITE, high_red, HERE)      \
    F(WRITE, high_black, HERE)    \
    F(READ, fine_low_red, HERE)   \
    F(READ, fine_low_black, HERE) \
    F(READ, fine_high_red, HERE)  \
    F(READ, fine_high_black, HERE)
DECLARE(merge_faces, POINTS, 0);

/* Divides those shares by the distance between cell centres, which is shorter at open walls and where the last
 * cell overhangs the domain. */
STRUCT(weigh_faces_Args) {
    Walls walls;
    int finest[3]; /* cells of the finest level */
    int width;     /* of this level's cells, in those */
};
#define weigh_faces_FIELDS(F) \
    F(WRITE, low_red, HERE)   \
    F(WRITE, low_black, HERE) \
    F(WRITE, high_red, HERE)  \
    F(WRITE, high_black, HERE)
DECLARE(weigh_faces, POINTS, 0);

#ifdef KERNEL_BODIES

#define CELL_SOLID 0
#define CELL_BEYOND 1
#define CELL_IMAGE 2
#define CELL_FLUID 3

/* Of the cell that lies k cells along an axis. */
FN int cell_type(Field solid, Walls walls, Place at, int axis, int k) {
    int type = CELL_FLUID;
    UNROLL
    for (int other = 0; other < 3; other++) {
        int c = coordinate(at, other) + (other == axis ? k : 0);
        if (c >= 0 && c < cells_along(at.grid, other))
            continue;
        int wall = c < 0 ? walls.side[2 * other] : walls.side[2 * other + 1];
        type = smaller_int(type, wall == WALL_PERIODIC ? CELL_IMAGE : wall == WALL_OPEN ? CELL_BEYOND : CELL_SOLID);
    }
    return type >= CELL_IMAGE && get(solid, at.i + k * stride(at.grid, axis)) != 0.0f ? CELL_SOLID : type;
}

FN int span_towards(Field solid, Walls walls, Place at, int axis, int way) {
    int count = 0, c = coordinate(at, axis);
    int room = walls.side[2 * axis] == WALL_PERIODIC ? REACH : way < 0 ? c + 1 : cells_along(at.grid, axis) - c;
    /* A cell of the halo must not look beyond it. */
    if (axis == 2)
        room = smaller_int(room, REACH + (way < 0 ? c - at.grid.first : at.grid.first + at.grid.count - 1 - c));
    while (count < smaller_int(room, REACH) && cell_type(solid, walls, at, axis, way * (count + 1)) != CELL_SOLID)
        count++;
    bool blows = walls.side[2 * axis + (way < 0 ? 0 : 1)] == WALL_BLOWS;
    return blows && count + 1 == room && count < REACH ? room : count;
}

KERNEL(classify) {
    int own = cell_type(f.solid, a.walls, at, 0, 0), kinds = own == CELL_FLUID ? FLUID | INNER : 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int low = cell_type(f.solid, a.walls, at, axis, -1), span = 0;
        if (own != CELL_SOLID && low != CELL_SOLID)
            kinds |= (own == CELL_FLUID || (own == CELL_BEYOND && low == CELL_FLUID) ? LIVE_FACE : OUTER_FACE) << axis;
        if (low < CELL_IMAGE || cell_type(f.solid, a.walls, at, axis, 1) < CELL_IMAGE)
            kinds &= ~INNER;
        if (own != CELL_SOLID) {
            int below = span_towards(f.solid, a.walls, at, axis, -1),
                above = span_towards(f.solid, a.walls, at, axis, 1);
            span = below | (above << 4) | (smaller_int(below, above) < 2 ? NEAR_WALL : 0) |
                   (own == CELL_FLUID ? FLUID_SPAN : 0);
        }
        put_byte(component(f.spans_x, f.spans_y, f.spans_z, axis), at.i, span);
    }
    put_byte(f.kinds, at.i, kinds);
}

KERNEL(mark_faces) {
    int faces = 0, i = index_of(at.other, at.x >> 1, at.y, at.z);
    for (int axis = 0; axis < 3; axis++) {
        int passable = (LIVE_FACE | OUTER_FACE) << axis;
        faces |= (get_byte(f.kinds, at.i) & passable) != 0 ? 1 << axis : 0;
        faces |= (get_byte(f.kinds, at.i + stride(at.grid, axis)) & passable) != 0 ? 8 << axis : 0;
    }
    int count = 0;
    for (int side = 0; side < 6; side++)
        count += (faces >> side) & 1;
    int share = count > 0 ? WHOLE_SHARE / count : 0;
    if (colour_of(at.x, at.y, at.z) == RED) {
        put_byte(f.red, i, faces);
        put_byte(f.red_shares, i, share);
    } else {
        put_byte(f.black, i, faces);
        put_byte(f.black_shares, i, share);
    }
}

FN int get_word(Field red, Field black, Layout g, int x, int y, int z) {
    int i = index_of(g, x >> 1, y, z);
    return colour_of(x, y, z) == RED ? get_int(red, i) : get_int(black, i);
}

FN void put_word(Field red, Field black, Place at, int word) {
    int i = index_of(at.grid, at.x >> 1, at.y, at.z);
    if (colour_of(at.x, at.y, at.z) == RED)
        put_int(red, i, word);
    else
        put_int(black, i, word);
}

FN int fine_share(int coarse, merge_faces_Fields f, Layout g, int x, int y, int z, int axis, int high) {
    if (x >= g.nx || y >= g.ny || z >= g.nz)
        return 0;
    if (coarse == 0) {
        int i = index_of(g, x >> 1, y, z);
        int bits = colour_of(x, y, z) == RED ? get_byte(f.fine_low_red, i) : get_byte(f.fine_low_black, i);
        return ((bits >> (3 * high + axis)) & 1) * FULL_WEIGHT;
    }
    int word = high == 1 ? get_word(f.fine_high_red, f.fine_high_black, g, x, y, z)
                         : get_word(f.fine_low_red, f.fine_low_black, g, x, y, z);
    return (word >> (10 * axis)) & MAX_WEIGHT;
}

FN int merged_word(int coarse, merge_faces_Fields f, Place at, int high) {
    int word = 0;
    for (int axis = 0; axis < 3; axis++) {
        int layer = 2 * coordinate(at, axis) + 1 < cells_along(at.other, axis) ? high : 0, sum = 0;
        for (int k = 0; k < 8; k++)
            if (((k >> axis) & 1) == layer)
                sum += fine_share(coarse, f, at.other, 2 * at.x + (k & 1), 2 * at.y + ((k >> 1) & 1),
                                  2 * at.z + (k >> 2), axis, high);
        word |= ((sum + 3) / 4) << (10 * axis); /* rounded up, so that no opening closes */
    }
    return word;
}

KERNEL(merge_faces) {
    put_word(f.low_red, f.low_black, at, merged_word(variant, f, at, 0));
    put_word(f.high_red, f.high_black, at, merged_word(variant, f, at, 1));
}

/* A coarse cell's thickness in finest cells. */
FN int thickness(weigh_faces_Args a, int axis, int c, int count) {
    if (c < 0 || c >= count) {
        if (a.walls.side[2 * axis] != WALL_PERIODIC)
            return 1;
        c = c < 0 ? count - 1 : 0;
    }
    return smaller_int(a.width, a.finest[axis] - c * a.width);
}

FN int weighed_word(weigh_faces_Args a, Place at, int shares, int way) {
    int word = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int c = coordinate(at, axis), count = cells_along(at.grid, axis);
        int gap = thickness(a, axis, c, count) + thickness(a, axis, c + way, count);
        int weight = (((shares >> (10 * axis)) & MAX_WEIGHT) * 2 * a.width + gap / 2) / gap;
        if (count > 1 || a.walls.side[2 * axis] != WALL_PERIODIC) /* else the cell is its own neighbour */
            word |= smaller_int(weight, MAX_WEIGHT) << (10 * axis);
    }
    return word;
}

KERNEL(weigh_faces) {
    put_word(f.low_red, f.low_black, at,
             weighed_word(a, at, get_word(f.low_red, f.low_black, at.grid, at.x, at.y, at.z), -1));
    put_word(f.high_red, f.high_black, at,
             weighed_word(a, at, get_word(f.high_red, f.high_black, at.grid, at.x, at.y, at.z), 1));
}

#endif
