/* The light that smoke sends to the eye, for each cell of the light grid. */
#include "render/kernels/lamps.h"
#include "render/kernels/props.h"

/* PLAIN or RICH. The other grid is the simulation's. */
STRUCT(shine_Args) {
    Stage stage;
    Lamps lamps;
    Vec albedo;
    float anisotropy, bounce;
    int is_tinted;
};
#define shine_FIELDS(F)         \
    F(WRITE, glow, HERE)        \
    F(READ, depth, HERE)        \
    F(READ, sky, HERE)          \
    F(READ, clearance, HERE)    \
    F(READ, props, HERE)        \
    F(READ, atlas, HERE)        \
    F(READ, murk, FAR)          \
    F(READ, lamp_shadows, HERE) \
    F(READ, firelight, HERE)    \
    F(READ, density, FAR)       \
    F(READ, red, FAR)           \
    F(READ, green, FAR)         \
    F(READ, blue, FAR)
DECLARE(shine, POINTS, 0);

#ifdef KERNEL_BODIES

/* Henyey and Greenstein's phase function, times 4 pi. */
FN float phase(float g, float cosine) {
    float d = 1.0f + g * g - 2.0f * g * cosine;
    return (1.0f - g * g) / (d * sqrtf(d));
}

/* Weighted by the smoke round a point, so that the empty cells beside a coloured cloud have its colour. */
FN Vec tint_at(shine_Fields f, Layout g, Vec centre) {
    Vec p = centre;
    float density = smooth_value(f.density, g, p);
    for (int k = 0; k < 8 && density <= 0.0f; k++) {
        p = plus(centre, vec(to_float(2 * (k & 1) - 1), to_float((k & 2) - 1), to_float((k >> 2) * 2 - 1)));
        p = vec(bounded(p.x, 0.0f, to_float(g.nx)), bounded(p.y, 0.0f, to_float(g.ny)),
                bounded(p.z, 0.0f, to_float(g.nz)));
        density = smooth_value(f.density, g, p);
    }
    float share = 1.0f / larger(density, 1e-20f);
    return vec(bounded(1.0f - share * smooth_value(f.red, g, p), 0.0f, 1.0f),
               bounded(1.0f - share * smooth_value(f.green, g, p), 0.0f, 1.0f),
               bounded(1.0f - share * smooth_value(f.blue, g, p), 0.0f, 1.0f));
}

/* The nearest cells are taken at full resolution, which gives billows their form. */
FN float depth_to_lamp(shine_Args a, shine_Fields f, Place at, int lamp, Beam beam) {
    const float near = 4.0f;
    float reach = beam.reach / a.stage.grain, depth = 0.5f * get(f.murk, at.i);
    Stretch s = through_box(centre_of(at), beam.towards, thrice(0.0f), scaled(a.stage.size, 1.0f / a.stage.grain));
    for (int k = 1; k < to_int(near); k++)
        depth += bounded(smaller(reach, s.leave) + 0.5f - to_float(k), 0.0f, 1.0f) *
                 trilinear(f.murk, 1, 0, corners_round(at.grid, plus_scaled(centre_of(at), beam.towards, to_float(k))));
    Corners c = corners_round(coarser(at.grid, 2), scaled(plus_scaled(centre_of(at), beam.towards, near - 0.5f), 0.5f));
    return depth + eased(0.5f * (reach - near)) * trilinear(f.lamp_shadows, a.lamps.count + a.lamps.has_fire, lamp, c);
}

KERNEL(shine) {
    if (get_int(f.clearance, index_of(coarser(at.grid, BRICK), at.x / BRICK, at.y / BRICK, at.z / BRICK)) > 1)
        return;
    bool is_rich = variant != PLAIN;
    Props props = {f.props, f.atlas, a.stage.props, is_rich};
    Vec p = scaled(centre_of(at), a.stage.grain);
    Vec view = is_rich && a.stage.lens.is_parallel == 1 ? a.stage.lens.way : unit(minus(p, a.stage.lens.eye));
    Vec albedo = is_rich && a.is_tinted == 1 ? times(a.albedo, tint_at(f, at.other, p)) : a.albedo;
    float open = sky_from_above(f.sky, coarser(at.grid, 2), at);
    Vec ambient = plus_scaled(scaled(a.stage.sky, 0.8f), a.stage.ground, 0.3f);
    Vec light = scaled(ambient, open * sky_past_props(props, -1, p));
    for (int k = 0; k < a.stage.suns + (is_rich ? a.lamps.count + a.lamps.has_fire : 0); k++) {
        bool is_sun = !is_rich || k < a.stage.suns;
        int lamp = k - a.stage.suns;
        Beam beam =
            is_sun ? sun_beam(a.stage.sun[k]) : beam_in_grid(a.lamps, lamp, f.firelight, at.grid, a.stage.grain, p);
        if (is_rich && peak_of(beam.color) <= 0.0f)
            continue;
        float depth = is_sun ? get(f.depth, at.i * a.stage.suns + k) : depth_to_lamp(a, f, at, lamp, beam);
        float cosine = inner(view, beam.towards), past = light_past_props(props, -1, p, thrice(0.0f), beam, -1.0f);
        /* Each further order of scattering reaches deeper, is more even, and has been tinted once more (after
         * Wrenninge, Kulla and Lundqvist 2013). The last also creeps round colliders and fades in crevices. */
        float once = 0.5f * phase(a.anisotropy, cosine) * expf(-depth) * past;
        float twice = 0.5f * a.bounce * phase(0.5f * a.anisotropy, cosine) * expf(-0.35f * depth) * past;
        float often = 0.4f * a.bounce * blend(0.3f, 1.0f, past) * blend(0.25f, 1.0f, open) / (1.0f + 0.25f * depth);
        Vec orders = plus(thrice(once), times(albedo, plus_scaled(thrice(twice), times(albedo, albedo), often)));
        light = plus(light, times(beam.color, orders));
    }
    put_color(f.glow, at.i, times(light, albedo));
}

#endif
