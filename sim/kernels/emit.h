/* Emitters, each over the box of cells that bounds it. */
#include "sim/kernels/shapes.h"

/* Blotches that fade from one seed's pattern to the next's. */
STRUCT(Noise) {
    float depth, per_cell, progress;
    int seeds[2];
};

/* The fields after the first may be missing, where nothing is added to them. */
STRUCT(emit_Args) {
    Shape shape;
    Noise noise;
    float density, fuel, temperature;
    Vec tint;
    int warms;
};
#define emit_FIELDS(F)            \
    F(WRITE, density, EDITED)     \
    F(WRITE, temperature, EDITED) \
    F(WRITE, fuel, EDITED)        \
    F(WRITE, red, EDITED)         \
    F(WRITE, green, EDITED)       \
    F(WRITE, blue, EDITED)        \
    F(READ, kinds, HERE)          \
    F(READ, atlas, HERE)
DECLARE(emit, POINTS, 0);

STRUCT(blow_Args) {
    Shape shape;
    Motion motion;
};
#define blow_FIELDS(F)   \
    F(WRITE, u, HERE)    \
    F(WRITE, v, HERE)    \
    F(WRITE, w, HERE)    \
    F(READ, kinds, HERE) \
    F(READ, atlas, HERE)
DECLARE(blow, POINTS, 0);

#ifdef KERNEL_BODIES

/* In 16 bits, so that no product overflows. */
FN int scrambled(int n) {
    n = ((n & 65535) * 25033 + 9277) & 65535;
    n = ((n ^ (n >> 8)) * 19469) & 65535;
    return n ^ (n >> 7);
}

FN float softened(float t) { return t * t * (3.0f - 2.0f * t); }

/* Value noise from -1 to 1. */
FN float blotches(int seed, Vec p) {
    Vec low = vec(floorf(p.x), floorf(p.y), floorf(p.z));
    Vec t = vec(softened(p.x - low.x), softened(p.y - low.y), softened(p.z - low.z));
    float sum = 0.0f;
    UNROLL
    for (int k = 0; k < 8; k++) {
        int n = scrambled(scrambled(seed + to_int(low.z) + (k >> 2)) + to_int(low.y) + ((k >> 1) & 1));
        float weight =
            ((k & 1) != 0 ? t.x : 1.0f - t.x) * ((k & 2) != 0 ? t.y : 1.0f - t.y) * (k >= 4 ? t.z : 1.0f - t.z);
        sum += weight * (to_float(scrambled(n + to_int(low.x) + (k & 1))) * (1.0f / 32767.5f) - 1.0f);
    }
    return sum;
}

/* A factor whose mean is 1. The lattice is turned, so that it does not line up with a flat emitter. */
FN float unevenness(Noise n, Vec p) {
    if (n.depth == 0.0f)
        return 1.0f;
    Vec q = weighted(vec(0.36f, 0.48f, -0.8f), vec(-0.8f, 0.6f, 0.0f), vec(0.48f, 0.64f, 0.6f), scaled(p, n.per_cell));
    float t = softened(n.progress);
    float value = blotches(n.seeds[0], q) * sqrtf(1.0f - t) + blotches(n.seeds[1], q) * sqrtf(t);
    return 1.0f + n.depth * bounded(2.2f * value, -1.0f, 1.0f);
}

FN void add_to(Field f, int i, float amount) {
    if (amount != 0.0f)
        put(f, i, get(f, i) + amount);
}

KERNEL(emit) {
    if ((get_byte(f.kinds, at.i) & FLUID) == 0)
        return;
    Vec p = seen_from(a.shape.body, at, thrice(0.5f));
    Cover c = cover_of(f.atlas, a.shape, p);
    if (c.share + c.hold == 0.0f)
        return;
    float factor = unevenness(a.noise, p), density = a.density * c.share * factor, warmth = a.temperature * factor;
    add_to(f.density, at.i, density);
    add_to(f.fuel, at.i, a.fuel * c.share * factor);
    add_to(f.red, at.i, a.tint.x * density);
    add_to(f.green, at.i, a.tint.y * density);
    add_to(f.blue, at.i, a.tint.z * density);
    if (a.warms == 1)
        put(f.temperature, at.i, larger(get(f.temperature, at.i), smaller(c.hold * warmth, warmth)));
}

KERNEL(blow) {
    for (int axis = 0; axis < 3; axis++) {
        Vec p = seen_from(a.shape.body, at, spot_along(axis, -0.5f)), move = thrice(0.0f);
        /* All or nothing: a blend would act more strongly the shorter the step. */
        if ((get_byte(f.kinds, at.i) & (LIVE_FACE << axis)) == 0 || cover_of(f.atlas, a.shape, p).hold <= 0.9f)
            continue;
        if (a.motion.morph != 0.0f)
            move = touch_near(f.atlas, a.shape.model, a.shape.body.shape == MESH, p, a.shape.model.radius + 1.5f).move;
        put(component(f.u, f.v, f.w, axis), at.i, part(velocity_of(a.shape.body, a.motion, p, move), axis));
    }
}

#endif
