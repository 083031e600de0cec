/* What lighting and ray marching share. Lengths are in simulation cells, from the domain's lowest corner. */
#ifndef BW_OPTICS_H
#define BW_OPTICS_H

#include "sim/kernels/shapes.h"

#define MAX_LIGHTS 8
#define BRICK 4 /* light cells along a brick's side */

/* Variants of the kernels that shade. Each can do what those before it can. */
#define PLAIN 0 /* suns, spheres and boxes, in perspective */
#define RICH 1
#define FIERY 2
#define GUIDING 3 /* not light, but one of these passes: */
#define EMISSION 1
#define DEPTH 2
#define MOTION 3

/* With (x, y) in pixels from the top left corner, x right + y down is added to a ray's direction, or to its start if
 * the rays are parallel. */
STRUCT(Lens) {
    Vec eye, way, right, down;
    int is_parallel;
};

STRUCT(Sun) {
    Vec towards;
    Vec color; /* of a white surface that faces it */
};

/* A point or spot light. */
STRUCT(Lamp) {
    Vec position, axis;
    Vec color; /* as a sun's, one cell away */
    float radius;
    float outer, inner; /* cosines of the angles from the axis between which it fades */
};

/* Smoke shows fully from 1 / low to size - 1 / high, and fades outside that. */
STRUCT(Feather) { Vec size, low, high; };

/* Light is worked out on a grid of its own, split as the simulation is. Every slab holds its coarser versions whole. */
STRUCT(Stage) {
    Lens lens;
    Vec size;
    Feather feather;
    Vec sky, ground;
    float grain; /* the width of a light cell */
    int suns, props;
    Sun sun[MAX_LIGHTS];
};

/* Firelight counts as one more lamp, after these. */
STRUCT(Lamps) {
    int count, has_fire;
    Lamp lamp[MAX_LIGHTS];
};

#ifdef KERNEL_BODIES

#define ENDLESS 1e30f

STRUCT(Ray) { Vec from, way; };

/* Empty unless enter < leave. */
STRUCT(Stretch) { float enter, leave; };

/* The light of one source at one point, before any shadow. */
STRUCT(Beam) {
    Vec towards, color;
    float reach;     /* the distance to the source */
    float dark, lit; /* it is wholly hidden, or wholly clear, when it passes a body at these angles */
};

/* Eight cells round a point, for trilinear interpolation. */
STRUCT(Corners) {
    int i, dx, dy, dz;
    Vec t;
};

FN float blend(float p, float q, float t) { return p + t * (q - p); }
FN float luminance(Vec c) { return inner(c, vec(0.2126f, 0.7152f, 0.0722f)); }
FN float peak_of(Vec c) { return larger(c.x, larger(c.y, c.z)); }

FN float eased(float t) {
    t = bounded(t, 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

FN float feathered(Feather f, Vec p) {
    Vec low = times(p, f.low), high = times(minus(f.size, p), f.high);
    float shown = eased(smaller(low.x, high.x)) * eased(smaller(low.y, high.y)) * eased(smaller(low.z, high.z));
    return shown * shown;
}

/* `p` is in the grid's own cells. Edge values continue outside. */
FN Corners corners_round(Layout g, Vec p) {
    p = vec(bounded(p.x - 0.5f, 0.0f, to_float(g.nx - 1)), bounded(p.y - 0.5f, 0.0f, to_float(g.ny - 1)),
            bounded(p.z - 0.5f, 0.0f, to_float(g.nz - 1)));
    /* Rounding in a very distant camera must not lead outside the halo. */
    int x = to_int(p.x), y = to_int(p.y), z = bounded_int(to_int(p.z), g.first - REACH, g.first + g.count + REACH - 2);
    Corners c = {index_of(g, x, y, z), x + 1 < g.nx ? 1 : 0, y + 1 < g.ny ? g.pitch : 0, z + 1 < g.nz ? g.plane : 0,
                 vec(p.x - to_float(x), p.y - to_float(y), p.z - to_float(z))};
    return c;
}

FN int corner_index(Corners c, int k) { return c.i + (k & 1) * c.dx + ((k >> 1) & 1) * c.dy + (k >> 2) * c.dz; }

FN float corner_weight(Corners c, int k) {
    return ((k & 1) == 1 ? c.t.x : 1.0f - c.t.x) *
           (((k & 2) == 2 ? c.t.y : 1.0f - c.t.y) * (k >= 4 ? c.t.z : 1.0f - c.t.z));
}

/* Of one of a cell's `count` values. */
FN float trilinear(Field f, int count, int value, Corners c) {
    float sum = 0.0f;
    UNROLL
    for (int k = 0; k < 8; k++)
        sum += corner_weight(c, k) * get(f, corner_index(c, k) * count + value);
    return sum;
}

/* The grid with cells `factor` times as wide. */
FN Layout coarser(Layout g, int factor) {
    int nx = (g.nx + factor - 1) / factor, ny = (g.ny + factor - 1) / factor, nz = (g.nz + factor - 1) / factor;
    Layout c = {nx, ny, nz, nx, nx * ny, 0, nz};
    return c;
}

FN void put_vec(Field f, int i, Vec v) {
    put(f, i, v.x);
    put(f, i + 1, v.y);
    put(f, i + 2, v.z);
}

FN Vec centre_of(Place at) { return vec(to_float(at.x) + 0.5f, to_float(at.y) + 0.5f, to_float(at.z) + 0.5f); }

/* `q` is in light cells. */
FN int clearance_at(Field clearance, Layout bricks, Vec q) {
    return get_int(clearance, index_of(bricks, bounded_int(to_int(q.x) / BRICK, 0, bricks.nx - 1),
                                       bounded_int(to_int(q.y) / BRICK, 0, bricks.ny - 1),
                                       bounded_int(to_int(q.z) / BRICK, 0, bricks.nz - 1)));
}

/* For the cells before, at and after `cell`. The last cell stands in for the one beyond a wall. */
FN Vec spline_weights(float p, int cell, int count) {
    float t = p - to_float(cell);
    float before = cell == 0 ? 0.0f : 0.5f * (1.0f - t) * (1.0f - t), after = cell == count - 1 ? 0.0f : 0.5f * t * t;
    return vec(before, 1.0f - before - after, after);
}

/* A quadratic B-spline, whose slope is continuous, so that cells do not show. */
FN float smooth_value(Field values, Layout g, Vec p) {
    int x = bounded_int(to_int(p.x), 0, g.nx - 1), y = bounded_int(to_int(p.y), 0, g.ny - 1);
    int z = bounded_int(to_int(p.z), 0, g.nz - 1);
    /* Rounding in a very distant camera must not lead outside the halo. */
    int i = index_of(g, x - 1, y - 1, bounded_int(z - 1, g.first - REACH, g.first + g.count + REACH - 3));
    Vec wx = spline_weights(p.x, x, g.nx), wy = spline_weights(p.y, y, g.ny), wz = spline_weights(p.z, z, g.nz);
    float sum = 0.0f;
    UNROLL
    for (int k = 0; k < 3; k++) {
        int j = i + k * g.plane;
        Vec rows = vec(inner(wx, vec_at(values, j)), inner(wx, vec_at(values, j + g.pitch)),
                       inner(wx, vec_at(values, j + 2 * g.pitch)));
        sum += part(wz, k) * inner(wy, rows);
    }
    return sum;
}

/* A colour in two words: the upper halves of red's and green's floats, then blue. */
FN int upper_half(float v) { return ((float_bits(v) + 0x8000) >> 16) & 0xffff; }

FN void put_color(Field f, int i, Vec color) {
    put_int(f, 2 * i, (upper_half(color.x) << 16) | upper_half(color.y));
    put_int(f, 2 * i + 1, float_bits(color.z));
}

FN Vec get_color(Field f, int i) {
    Pair words = get_pair(f, i);
    return vec(bits_float(words.first & ~0xffff), bits_float((words.first & 0x7fff) << 16), bits_float(words.second));
}

FN float inverse_of(float v) { return 1.0f / (fabsf(v) < 1e-12f ? 1e-12f : v); }

FN Stretch between(Stretch s, float from, float way, float low, float high) {
    float p = (low - from) * inverse_of(way), q = (high - from) * inverse_of(way);
    Stretch inside = {larger(s.enter, smaller(p, q)), smaller(s.leave, larger(p, q))};
    return inside;
}

FN Stretch through_box(Vec from, Vec way, Vec low, Vec high) {
    Stretch s = {0.0f, ENDLESS};
    s = between(s, from.x, way.x, low.x, high.x);
    s = between(s, from.y, way.y, low.y, high.y);
    return between(s, from.z, way.z, low.z, high.z);
}

FN Ray ray_through(Lens lens, bool may_be_parallel, int x, int y, float dx, float dy) {
    Vec shift = plus_scaled(scaled(lens.right, to_float(x) + dx), lens.down, to_float(y) + dy);
    bool is_parallel = may_be_parallel && lens.is_parallel == 1;
    Ray ray = {is_parallel ? plus(lens.eye, shift) : lens.eye, is_parallel ? lens.way : unit(plus(lens.way, shift))};
    return ray;
}

/* From 0 to 1, and evenly spread among any few neighbouring pixels (Roberts's R2 sequence). */
FN float scatter(int x, int y) { return to_float((x * 49471 + y * 37345) & 0xffff) * (1.0f / 65536); }

FN Beam sun_beam(Sun sun) {
    Beam beam = {sun.towards, sun.color, ENDLESS, -0.025f, 0.025f};
    return beam;
}

#endif
#endif
