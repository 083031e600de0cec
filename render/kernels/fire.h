/* The light that fire gives off, and where it comes from. */
#ifndef BW_RENDER_FIRE_H
#define BW_RENDER_FIRE_H

#include "render/kernels/optics.h"

STRUCT(Blaze) {
    float ignition, burn_rate;
    float flame; /* brightness of one cell's length of it */
    float embers, kelvin;
};

/* The light that each light cell adds to a ray across it. The other grid is the simulation's. */
STRUCT(kindle_Args) {
    Blaze blaze;
    Feather feather;
    int grain;
};
#define kindle_FIELDS(F)      \
    F(WRITE, emission, HERE)  \
    F(READ, murk, HERE)       \
    F(READ, temperature, FAR) \
    F(READ, fuel, FAR)
DECLARE(kindle, POINTS, 0);

#define HEARTH_FLOATS 8

/* Sums the fire in each brick up as one Hearth. Variant 1 sums those up again, `factor` to a side. */
STRUCT(gather_fire_Args) {
    int factor;
    float grain;
};
#define gather_fire_FIELDS(F)                \
    F(WRITE, hearths, HERE)                  \
    F(READ, fine, variant == 0 ? FAR : HERE) \
    F(READ, murk, FAR)
DECLARE(gather_fire, POINTS, 0);

#ifdef KERNEL_BODIES

/* Fire as a round lamp. */
STRUCT(Hearth) {
    Vec power, centre;
    float spread; /* mean squared distance from the centre */
    float murk;   /* for each cell of length */
};

FN Hearth hearth_at(Field hearths, int k) {
    int i = k * HEARTH_FLOATS;
    Hearth h = {vec_at(hearths, i), vec_at(hearths, i + 3), get(hearths, i + 6), get(hearths, i + 7)};
    return h;
}

#define AMBIENT 293.0f
#define COOLEST_GLOW 350.0f /* above ambient */

/* Wien's law at three wavelengths, fitted to a black body in linear sRGB and white at 6500 K. Brightness goes as the
 * fourth power: the far steeper rise of visible light would leave room in a picture for one temperature only. */
FN Vec black_body(float temperature, float kelvin) {
    float absolute = AMBIENT + bounded(temperature, 0.0f, 1e4f), warmth = absolute / 1500.0f;
    float redness = 1.0f / larger(absolute * kelvin, 100.0f) - 1.0f / 6500.0f;
    Vec hue = vec(1.0f, expf(-3840.0f * redness), expf(-10500.0f * redness));
    return scaled(hue, warmth * warmth * warmth * warmth * eased((temperature - COOLEST_GLOW) / 500.0f) / peak_of(hue));
}

/* A flame is a sheet where fuel meets air, so it has a sharp edge and is brightest just inside that. */
FN float flame_shown(Blaze b, float fuel, float temperature) {
    float flame = temperature >= b.ignition ? b.burn_rate * fuel : 0.0f;
    float deep = 4.0f * flame * flame;
    return b.flame * eased((flame - 0.25f) / 0.1f) * (0.1f + 1.6f / (1.0f + deep * deep));
}

KERNEL(kindle) {
    int n = a.grain, count = 0;
    float murk = get(f.murk, at.i), shown = feathered(a.feather, scaled(centre_of(at), to_float(n)));
    Vec sum = thrice(0.0f);
    for (int z = at.z * n; z < smaller_int(at.z * n + smaller_int(n, REACH + 1), at.other.nz); z++)
        for (int y = at.y * n; y < smaller_int(at.y * n + n, at.other.ny); y++)
            for (int x = at.x * n; x < smaller_int(at.x * n + n, at.other.nx); x++, count++) {
                int i = index_of(at.other, x, y, z);
                float temperature = get(f.temperature, i);
                if (temperature > COOLEST_GLOW)
                    sum = plus_scaled(sum, black_body(temperature, a.blaze.kelvin),
                                      murk * a.blaze.embers +
                                          shown * to_float(n) * flame_shown(a.blaze, get(f.fuel, i), temperature));
            }
    put_color(f.emission, at.i, scaled(sum, 1.0f / to_float(count)));
}

KERNEL(gather_fire) {
    int n = variant == 0 ? BRICK : a.factor;
    Vec middle = scaled(centre_of(at), a.grain * to_float(variant == 0 ? BRICK : BRICK * n));
    Hearth sum = {thrice(0.0f), thrice(0.0f), 0.0f, 0.0f};
    for (int z = at.z * n; z < smaller_int(at.z * n + n, at.other.nz); z++)
        for (int y = at.y * n; y < smaller_int(at.y * n + n, at.other.ny); y++)
            for (int x = at.x * n; x < smaller_int(at.x * n + n, at.other.nx); x++) {
                int i = index_of(at.other, x, y, z);
                Hearth h = sum;
                if (variant == 0) {
                    h.power = scaled(get_color(f.fine, i), a.grain * a.grain);
                    h.centre = scaled(vec(to_float(x) + 0.5f, to_float(y) + 0.5f, to_float(z) + 0.5f), a.grain);
                    h.spread = 0.25f * a.grain * a.grain;
                    h.murk = get(f.murk, i) / a.grain;
                } else {
                    h = hearth_at(f.fine, i);
                }
                Vec offset = minus(h.centre, middle);
                float weight = luminance(h.power);
                sum.power = plus(sum.power, h.power);
                sum.centre = plus_scaled(sum.centre, offset, weight);
                sum.spread += weight * (h.spread + inner(offset, offset));
                sum.murk += weight * h.murk;
            }
    float share = 1.0f / larger(luminance(sum.power), 1e-20f);
    Vec offset = scaled(sum.centre, share);
    int i = at.i * HEARTH_FLOATS;
    put_vec(f.hearths, i, sum.power);
    put_vec(f.hearths, i + 3, plus(middle, offset));
    put(f.hearths, i + 6, larger(sum.spread * share - inner(offset, offset), 0.0f));
    put(f.hearths, i + 7, sum.murk * share);
}

#endif
#endif
