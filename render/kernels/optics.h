/* What lighting and ray marching share. Lengths are in simulation cells, from the domain's lowest corner. */
#ifndef BW_OPTICS_H
#define BW_OPTICS_H

#include "sim/kernels/shapes.h"

#define MAX_SUNS 8
#define BRICK 4 /* light cells along a brick's side */

/* Floats in the `props` field for each visible collider: centre, extent, three axes, colour, shape. */
#define PROP_FLOATS 19

STRUCT(Sun) {
    Vec towards;
    Vec color; /* of a white surface that faces it */
};

/* Smoke shows fully from 1 / low to size - 1 / high, and fades outside that. */
STRUCT(Feather) { Vec size, low, high; };

/* Light is worked out on a grid of its own, split as the simulation is. Every slab holds its coarser versions whole. */
STRUCT(Stage) {
    Vec eye, size;
    Feather feather;
    Vec sky, ground;
    float grain; /* the width of a light cell */
    int suns, props;
    Sun sun[MAX_SUNS];
};

#ifdef KERNEL_BODIES

STRUCT(Prop) {
    Body body; /* its offset is its centre */
    Vec color;
};

/* Eight cells round a point, for trilinear interpolation. */
STRUCT(Corners) {
    int i, dx, dy, dz;
    Vec t;
};

FN float blend(float p, float q, float t) { return p + t * (q - p); }
FN float luminance(Vec c) { return inner(c, vec(0.2126f, 0.7152f, 0.0722f)); }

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

FN Vec get_vec(Field f, int i) { return vec(get(f, i), get(f, i + 1), get(f, i + 2)); }

FN Prop prop_at(Field props, int k) {
    int i = k * PROP_FLOATS;
    Prop p = {{to_int(get(props, i + 18)),
               {0, 0, 0},
               get_vec(props, i),
               get_vec(props, i + 3),
               {get_vec(props, i + 6), get_vec(props, i + 9), get_vec(props, i + 12)}},
              get_vec(props, i + 15)};
    return p;
}

/* Light from a sun with a soft edge, past one convex body: by the least angle between the ray and the body. */
FN float light_past(Body b, Vec p, Vec towards) {
    const float penumbra = 0.05f, golden = 0.618034f;
    Vec from = turned_into(b, minus(p, b.offset)), way = turned_into(b, towards);
    float radius = b.shape == SPHERE ? b.extent.x : norm(b.extent), middle = -inner(from, way);
    float low = larger(middle - radius, 0.01f), high = middle + radius;
    if (high <= low || norm(plus_scaled(from, way, middle)) > radius + penumbra * high)
        return 1.0f;
    float angle = 1.0f;
    for (int k = 0; k < 18 && angle > 0.0f; k++) {
        float early = blend(high, low, golden), late = blend(low, high, golden);
        float at_early = distance_to(b.shape, b.extent, plus_scaled(from, way, early)) / early;
        float at_late = distance_to(b.shape, b.extent, plus_scaled(from, way, late)) / late;
        angle = smaller(at_early, at_late);
        low = at_early < at_late ? low : early;
        high = at_early < at_late ? late : high;
    }
    return eased(angle / penumbra);
}

/* `skip` is the prop that p lies on, or -1. */
FN float light_past_props(Field props, int count, int skip, Vec p, Vec towards) {
    float light = 1.0f;
    for (int k = 0; k < count; k++)
        if (k != skip)
            light *= light_past(prop_at(props, k).body, p, towards);
    return light;
}

/* Each body hides about the sky that a sphere of its middle extent would, less if it lies below. */
FN float sky_past_props(Field props, int count, int skip, Vec p) {
    float light = 1.0f;
    for (int k = 0; k < count; k++) {
        Body b = prop_at(props, k).body;
        Vec e = b.extent, from = minus(p, b.offset);
        float radius = larger(smaller(e.x, e.y), smaller(larger(e.x, e.y), e.z));
        float share = radius / (radius + larger(distance_to(b.shape, e, turned_into(b, from)), 0.0f));
        light *= k == skip ? 1.0f : 1.0f - share * share * (0.45f - 0.4f * unit(from).y);
    }
    return light;
}

#endif
#endif
