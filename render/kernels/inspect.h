/* Views of a field in false colour. */
#include "render/kernels/paint.h"
#include "sim/kernels/board.h"

#define PROBE_SCALAR 0
#define PROBE_SPEED 1
#define PROBE_BOARD 2 /* `first` is red and `second` black, on the other grid */
#define PROBE_SOLID 3

/* A quantity at cell centres, times `scale` and less `offset`. Reports its sum and its largest magnitude. */
STRUCT(probe_Args) { float scale, offset; };
#define probe_FIELDS(F)                                   \
    F(WRITE, values, HERE)                                \
    F(READ, first, variant == PROBE_SPEED ? FLAT : HERE)  \
    F(READ, second, variant == PROBE_SPEED ? FLAT : HERE) \
    F(READ, third, NEAR)                                  \
    F(READ, kinds, HERE)
DECLARE(probe, RUNS, SLOT(SUM_A) | SLOT(PEAK_A));

#define SCALE_STOPS 5

/* Paints a layer as `march` does: a translucent volume, or with variant 1 a slice. */
STRUCT(inspect_Args) {
    Vec size;
    Lens lens;
    Vec stops[SCALE_STOPS];
    float low, high;  /* the values at the ends of the scale */
    float extinction; /* for each cell, at the scale's top */
    int axis, layer;  /* of the slice */
};
#define inspect_FIELDS(F) \
    F(WRITE, layer, HERE) \
    F(READ, values, FAR)
DECLARE(inspect, PIXELS, 0);

#ifdef KERNEL_BODIES

FN Lanes centred(Field f, Place at, int axis) { return 0.5f * (load(f, at.i) + along(f, at, axis, 1)); }

KERNEL(probe) {
    Mask fluid = has(load_bytes(f.kinds, at.i), FLUID);
    Lanes value = zeros();
    if (variant == PROBE_SCALAR) {
        value = load(f.first, at.i);
    } else if (variant == PROBE_SPEED) {
        Lanes u = centred(f.first, at, 0), v = centred(f.second, at, 1), w = centred(f.third, at, 2);
        value = root(u * u + v * v + w * w);
    } else if (variant == PROBE_BOARD) {
        value = load_woven(f.first, f.second, index_of(at.other, at.x >> 1, at.y, at.z), colour_of(0, at.y, at.z), 0);
    }
    value = pick(fluid, value * a.scale - a.offset, splat(variant == PROBE_SOLID ? 1.0f : 0.0f));
    REPORT(SUM_A, value);
    REPORT(PEAK_A, value);
    store(f.values, at.i, value);
}

FN Vec scale_color(inspect_Args a, float value) {
    float place = bounded((value - a.low) / (a.high - a.low), 0.0f, 1.0f) * to_float(SCALE_STOPS - 1);
    Vec color = thrice(0.0f);
    UNROLL
    for (int k = 0; k < SCALE_STOPS; k++)
        color = plus_scaled(color, a.stops[k], larger(1.0f - fabsf(place - to_float(k)), 0.0f));
    return color;
}

FN Paint slice_paint(inspect_Args a, Field values, Layout g, Ray ray) {
    float t = (to_float(a.layer) + 0.5f - part(ray.from, a.axis)) * inverse_of(part(ray.way, a.axis));
    Vec p = plus_scaled(ray.from, ray.way, t);
    Paint paint = {thrice(0.0f), 0.0f};
    if (t > 0.0f && p.x >= 0.0f && p.x < a.size.x && p.y >= 0.0f && p.y < a.size.y && p.z >= to_float(g.first) &&
        p.z < to_float(g.first + g.count)) {
        paint.color = scale_color(a, get(values, index_of(g, to_int(p.x), to_int(p.y), to_int(p.z))));
        paint.alpha = 1.0f;
    }
    return paint;
}

FN Paint volume_paint(inspect_Args a, Field values, Layout g, Ray ray, float jitter) {
    Stretch whole = through_box(ray.from, ray.way, thrice(0.0f), a.size);
    Stretch own = between(whole, ray.from.z, ray.way.z, to_float(g.first), to_float(g.first + g.count));
    Vec start = plus_scaled(ray.from, ray.way, whole.enter + jitter);
    Paint paint = {thrice(0.0f), 0.0f};
    int first = -to_int(floorf(jitter - smaller(own.enter - whole.enter, 1e6f)));
    for (int k = first; to_float(k) + jitter < own.leave - whole.enter && paint.alpha < 0.998f; k++) {
        Vec p = plus_scaled(start, ray.way, to_float(k));
        float value = smooth_value(values, g, p), share = smaller(fabsf(value) / a.high, 1.0f);
        if (share < 0.002f)
            continue;
        /* A little shading from the upper left gives it form. */
        float ahead = smooth_value(values, g, plus(p, vec(-0.4f, 0.5f, 0.3f)));
        float lit =
            bounded(0.8f + 0.5f * (fabsf(value) - fabsf(ahead)) / (fabsf(value) + 0.05f * a.high), 0.35f, 1.15f);
        float alpha = 1.0f - expf(-a.extinction * share * sqrtf(share));
        Paint here = {scaled(scale_color(a, value), lit * alpha), alpha};
        paint = over(paint, here);
    }
    return paint;
}

KERNEL(inspect) {
    Ray ray = ray_through(a.lens, true, at.x, at.y, 0.5f, 0.5f);
    put_paint(f.layer, at.i,
              variant == 1 ? slice_paint(a, f.values, at.other, ray)
                           : volume_paint(a, f.values, at.other, ray, scatter(at.x, at.y)));
}

#endif
