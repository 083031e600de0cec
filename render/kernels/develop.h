/* From the slabs' layers to pixels. Here a row of the picture is a plane, so that each slab takes a band of them. */
#include "render/kernels/paint.h"

/* The light of all the layers, for the bloom's pyramid. Variant 1 gives a pass, with alpha. */
STRUCT(flatten_Args) {
    Lens lens;
    int layers, is_weighted; /* by blue */
    float gain;
};
#define flatten_FIELDS(F) \
    F(WRITE, light, HERE) \
    F(READ, layers, HERE)
DECLARE(flatten, POINTS, 0);

/* Replaces a level of that pyramid with `own` of itself and the rest from the level above, blurred. */
STRUCT(spill_Args) { float own; };
#define spill_FIELDS(F)   \
    F(WRITE, level, HERE) \
    F(READ, above, HERE)
DECLARE(spill, POINTS, 0);

#define NO_CURVE 0
#define CURVE_ON_COLOR 1 /* before it is multiplied by alpha */
#define CURVE_ON_LIGHT 2 /* after, since fire may have no alpha */

/* Gives 8-bit sRGB with straight alpha. Variant 1 adds the bloom, which is on the other grid. */
STRUCT(develop_Args) {
    Lens lens;
    Vec background;
    int layers, opaque, curve;
    float gain, bloom;
};
#define develop_FIELDS(F)  \
    F(WRITE, pixels, HERE) \
    F(READ, layers, HERE)  \
    F(READ, halo, HERE)
DECLARE(develop, POINTS, 0);

#ifdef KERNEL_BODIES

FN Paint all_layers(Field layers, int count, Lens lens, Place at) {
    Paint paint = {thrice(0.0f), 0.0f};
    bool backward = ray_through(lens, true, at.x, at.z, 0.5f, 0.5f).way.z < 0.0f;
    for (int k = 0; k < count; k++) {
        int i = 4 * ((backward ? count - 1 - k : k) * at.grid.count * at.grid.plane + at.i);
        Paint layer = {vec_at(layers, i), get(layers, i + 3)};
        paint = over(paint, layer);
    }
    return paint;
}

KERNEL(flatten) {
    Paint paint = all_layers(f.layers, a.layers, a.lens, at);
    float gain = a.is_weighted == 1 ? a.gain / larger(paint.color.z, 1e-20f) : a.gain;
    paint.color = times(paint.color, vec(gain, gain, a.is_weighted == 1 ? 1.0f : gain));
    if (variant == 0)
        put_vec(f.light, 3 * at.i, paint.color);
    else
        put_paint(f.light, at.i, paint);
}

/* From the other grid, which is half as fine, with a cubic B-spline. */
FN Vec enlarged(Field above, Place at) {
    Vec sum = thrice(0.0f);
    for (int k = 0; k < 16; k++) {
        int x = (at.x + 1) / 2 - 2 + k % 4, z = (at.z + 1) / 2 - 2 + k / 4;
        float weight = 1.0f;
        for (int axis = 0; axis < 2; axis++) {
            float d = fabsf(to_float(axis == 0 ? 2 * x - at.x : 2 * z - at.z) * 0.5f + 0.25f);
            weight *= d < 1.0f ? 2.0f / 3.0f - d * d * (1.0f - 0.5f * d) : (2.0f - d) * (2.0f - d) * (2.0f - d) / 6.0f;
        }
        int i = index_of(at.other, bounded_int(x, 0, at.other.nx - 1), 0, bounded_int(z, 0, at.other.nz - 1));
        sum = plus_scaled(sum, vec_at(above, 3 * i), weight);
    }
    return sum;
}

KERNEL(spill) {
    put_vec(f.level, 3 * at.i,
            plus_scaled(scaled(vec_at(f.level, 3 * at.i), a.own), enlarged(f.above, at), 1.0f - a.own));
}

/* A gentle toe, and a shoulder that nears white. */
FN float film_response(float v) {
    v = bounded(v, 0.0f, 1e4f);
    return v * (v + 0.06f) / (v * (v + 0.62f) + 0.1f);
}

/* Light that is far too bright for one channel leaks into the others, so that even a pure colour ends as white. */
FN Vec filmic(Vec c) {
    float leak = 0.03f * larger(peak_of(c) - 4.0f, 0.0f);
    return vec(film_response(c.x + leak), film_response(c.y + leak), film_response(c.z + leak));
}

FN int to_byte(float v, float dither) { return to_int(bounded(255.0f * v + dither, 0.0f, 255.0f)); }

FN int srgb_byte(float v, float dither) {
    return to_byte(v < 0.0031308f ? 12.92f * v : 1.055f * powf(v, 1.0f / 2.4f) - 0.055f, dither);
}

KERNEL(develop) {
    Paint paint = all_layers(f.layers, a.layers, a.lens, at);
    Vec c = scaled(paint.color, a.gain * (1.0f - a.bloom));
    /* Faint light counts as a thin cover of a middle tone, or the curve's toe would darken edges. */
    float cover =
        a.curve == NO_CURVE
            ? 1.0f
            : bounded(a.curve == CURVE_ON_LIGHT ? larger(paint.alpha, 2.5f * peak_of(c)) : paint.alpha, 1e-6f, 1.0f);
    c = scaled(c, 1.0f / cover);
    if (a.curve != NO_CURVE)
        c = scaled(filmic(c), cover);
    if (variant == 1)
        c = plus(c, times(minus(thrice(1.0f), c), filmic(scaled(enlarged(f.halo, at), a.gain * a.bloom))));
    /* Light gets the alpha that it needs to show. */
    cover = larger(paint.alpha, peak_of(c));
    /* The backdrop goes in after the curve, so that it shows as the colour that was asked for. */
    c = a.opaque == 1 ? plus_scaled(c, a.background, 1.0f - cover) : scaled(c, 1.0f / larger(cover, 1e-6f));
    /* Dither hides banding; where nothing shows it would only swell the file. */
    float dither = cover > 1e-4f ? 0.01f + 0.98f * scatter(at.z, at.x) : 0.5f;
    int alpha = a.opaque == 1 ? 255 : to_byte(cover, dither);
    put_int(f.pixels, at.i,
            srgb_byte(c.x, dither) | (srgb_byte(c.y, dither) << 8) | (srgb_byte(c.z, dither) << 16) |
                ((alpha - (alpha > 127 ? 256 : 0)) * 0x1000000));
}

#endif
