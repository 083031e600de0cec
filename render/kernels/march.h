/* The picture. Each slab marches its own part of every ray into a layer. */
#include "render/kernels/lamps.h"
#include "render/kernels/paint.h"
#include "render/kernels/props.h"

#define NO_GROUND 0
#define LIT_GROUND 1
#define SHADOW_CATCHER 2

/* PLAIN, RICH, FIERY or GUIDING. The other grid is the simulation's. */
STRUCT(march_Args) {
    Stage stage;
    Lamps lamps;
    Blaze blaze;
    Layout light; /* but for its planes, which differ between slabs */
    Vec ground_color;
    int ground, hearths;
    float firelight;
    float extinction; /* for each cell and unit of density */
    float stride;     /* between samples */
    int pass, has_fire;
    float cells_a_frame; /* at 1 m/s */
};
#define march_FIELDS(F)         \
    F(WRITE, layer, HERE)       \
    F(READ, density, FAR)       \
    F(READ, glow, FAR)          \
    F(READ, clearance, HERE)    \
    F(READ, shadows, HERE)      \
    F(READ, sky, HERE)          \
    F(READ, props, HERE)        \
    F(READ, atlas, HERE)        \
    F(READ, lamp_shadows, HERE) \
    F(READ, hearths, HERE)      \
    F(READ, temperature, FAR)   \
    F(READ, fuel, FAR)          \
    F(READ, u, FAR)             \
    F(READ, v, FAR)             \
    F(READ, w, FAR)
DECLARE(march, PIXELS, 0);

#ifdef KERNEL_BODIES

FN Vec glow_at(Field glow, Corners c) {
    Vec sum = thrice(0.0f);
    UNROLL
    for (int k = 0; k < 8; k++)
        sum = plus_scaled(sum, get_color(glow, corner_index(c, k)), corner_weight(c, k));
    return sum;
}

/* From a length of flame, and from smoke that stops this share of the light. The fields are interpolated before they
 * become light, which keeps a flame's edge sharper than a cell. */
FN Vec fire_at(march_Args a, march_Fields f, Layout g, Vec p, float span, float stopped) {
    float temperature = smooth_value(f.temperature, g, p);
    if (temperature <= COOLEST_GLOW)
        return thrice(0.0f);
    float flame = flame_shown(a.blaze, smooth_value(f.fuel, g, p), temperature) * feathered(a.stage.feather, p);
    return scaled(black_body(temperature, a.blaze.kelvin), flame * span + a.blaze.embers * stopped);
}

/* Where a point shows, in pixels right and up. */
FN Vec projected(Lens lens, Vec p) {
    Vec from = minus(p, lens.eye), across = crossed(lens.right, lens.down);
    float share = inverse_of(inner(lens.is_parallel == 1 ? lens.way : from, across));
    return vec(share * inner(from, crossed(lens.down, lens.way)), share * inner(from, crossed(lens.right, lens.way)),
               0.0f);
}

/* A sample's part in a pass. Depth and motion are weighted by how much it shows, and have that weight as blue. */
FN Vec guide_at(march_Args a, march_Fields f, Layout g, Vec p, float away, Vec fire, float stopped) {
    float weight = stopped + luminance(fire);
    if (a.pass == EMISSION || weight <= 0.0f)
        return fire;
    if (a.pass == DEPTH)
        return vec(weight * away, 0.0f, weight);
    Vec velocity = vec(trilinear(f.u, 1, 0, corners_round(g, plus(p, along_axis(0, 0.5f)))),
                       trilinear(f.v, 1, 0, corners_round(g, plus(p, along_axis(1, 0.5f)))),
                       trilinear(f.w, 1, 0, corners_round(g, plus(p, along_axis(2, 0.5f)))));
    Vec moved = minus(projected(a.stage.lens, plus_scaled(p, velocity, a.cells_a_frame)), projected(a.stage.lens, p));
    return vec(weight * moved.x, weight * moved.y, weight);
}

/* Samples lie at the same points however the ray is shared between slabs. */
FN Paint smoke_along(int variant, march_Args a, march_Fields f, Layout g, Ray ray, Hit hit, float jitter) {
    Vec way = ray.way;
    Stretch whole = through_box(ray.from, way, thrice(0.0f), a.stage.size);
    Stretch own = between(whole, ray.from.z, way.z, to_float(g.first), to_float(g.first + g.count));
    Vec start = plus_scaled(ray.from, way, whole.enter + jitter * a.stride), color = thrice(0.0f);
    float k = -floorf(jitter - (own.enter - whole.enter) / a.stride);
    float last = (smaller(own.leave, hit.t) - whole.enter) / a.stride - jitter, clear = 1.0f;
    float end = (smaller(whole.leave, hit.t) - whole.enter) / a.stride - jitter;
    float steepness = larger(-inner(way, hit.normal), 0.3f);
    Layout bricks = coarser(a.light, BRICK), light = a.light;
    int grain = to_int(a.stage.grain);
    light.first = (g.first + grain - 1) / grain;
    light.count = (g.first + g.count + grain - 1) / grain - light.first;
    /* Whatever the ray's direction, this many samples cross one brick at most. */
    float leap = BRICK * a.stage.grain / (a.stride * larger(fabsf(way.x), larger(fabsf(way.y), fabsf(way.z))));
    /* Fire is bright enough to show through what would hide smoke. */
    bool has_fire = variant == FIERY || (variant == GUIDING && a.has_fire == 1);
    float opaque = has_fire ? 1e-4f : 0.002f;
    while (k < last && clear > opaque) {
        /* The cells of a collider hold no smoke, and their steps would show on it, so samples keep clear of them. */
        float height = (hit.t - whole.enter - (k + jitter) * a.stride) * steepness;
        float lift = hit.prop > GROUND ? bounded(2.0f - height, 0.0f, 2.0f) : 0.0f;
        Vec p = plus_scaled(plus_scaled(start, way, k * a.stride), hit.normal, lift);
        Vec q = scaled(p, 1.0f / a.stage.grain);
        int clearance = clearance_at(f.clearance, bricks, q);
        if (clearance > 1) {
            k += larger(floorf((to_float(clearance) - 1.4f) * leap), 1.0f);
            continue;
        }
        /* The first and last samples stand for all up to the ray's ends, or the jitter would show there. */
        float span = a.stride * ((k < 0.5f ? jitter : 0.5f) + (k + 1.0f < end ? 0.5f : end - k));
        float murk = smooth_value(f.density, g, p) * a.extinction * span, stopped = 0.0f;
        if (murk > 2e-6f) {
            stopped = clear * (1.0f - expf(-murk * feathered(a.stage.feather, p)));
            if (variant != GUIDING)
                color = plus_scaled(color, glow_at(f.glow, corners_round(light, q)), stopped);
        }
        if (variant >= FIERY) {
            Vec fire = has_fire ? fire_at(a, f, g, p, span * (clear - 0.5f * stopped), stopped) : thrice(0.0f);
            float away = whole.enter + (k + jitter) * a.stride;
            color = plus(color, variant == GUIDING ? guide_at(a, f, g, p, away, fire, stopped) : fire);
        }
        clear -= stopped;
        k += 1.0f;
    }
    /* A ray that stopped early would have met more of the same. */
    Paint smoke = {clear > opaque ? color : scaled(color, 1.0f / (1.0f - clear)), clear > opaque ? 1.0f - clear : 1.0f};
    return smoke;
}

/* `shadows` has `count` depths a cell, at half the light grid's resolution. */
FN float light_through_smoke(march_Args a, Field shadows, int count, int light, Vec p, Beam beam) {
    Stretch s = through_box(p, beam.towards, thrice(0.0f), a.stage.size);
    if (s.enter >= smaller(s.leave, beam.reach))
        return 1.0f;
    Corners c = corners_round(coarser(a.light, 2), scaled(plus_scaled(p, beam.towards, s.enter), 0.5f / a.stage.grain));
    float depth = trilinear(shadows, count, light, c);
    /* Some light is only scattered, and still arrives. */
    return 0.8f * expf(-depth) + 0.2f / (1.0f + 0.25f * depth);
}

FN float sky_through_smoke(march_Args a, march_Fields f, Vec p) {
    Vec middle = scaled(a.stage.size, 0.5f);
    float outside = larger(distance_to(BOX, middle, minus(p, middle)), 0.0f);
    float open = trilinear(f.sky, 1, 0, corners_round(coarser(a.light, 2), scaled(p, 0.5f / a.stage.grain)));
    return blend(open, 1.0f, eased(outside / (0.3f * norm(middle))));
}

FN Paint surface_paint(int variant, march_Args a, march_Fields f, Props props, Hit hit, Ray ray, float jitter) {
    Vec p = plus_scaled(ray.from, ray.way, hit.t), n = hit.normal;
    Paint paint = {thrice(0.0f), hit.prop == NOTHING ? 0.0f : 1.0f};
    if (hit.prop == GROUND) { /* a pool of light that fades into the backdrop */
        float away = norm(vec(p.x - 0.5f * a.stage.size.x, 0.0f, p.z - 0.5f * a.stage.size.z)) / norm(a.stage.size);
        paint.alpha = 1.0f - eased((away - 0.15f) / 1.35f);
        paint.alpha *= paint.alpha;
    }
    if (variant == GUIDING) {
        paint.alpha = hit.prop == GROUND && a.ground == SHADOW_CATCHER ? 0.0f : paint.alpha;
        paint.color = scaled(vec(a.pass == DEPTH ? hit.t : 0.0f, 0.0f, 1.0f), a.pass == EMISSION ? 0.0f : paint.alpha);
    }
    if (paint.alpha == 0.0f || variant == GUIDING)
        return paint;

    float up = 0.5f + 0.5f * n.y;
    Vec unshaded = plus_scaled(scaled(a.stage.sky, up), a.stage.ground, 1.0f - up), gloss = thrice(0.0f);
    Vec light = scaled(unshaded, sky_through_smoke(a, f, plus(p, n)) * sky_past_props(props, hit.prop, p));
    int lamps = props.is_rich ? a.lamps.count + a.lamps.has_fire : 0;
    for (int k = 0; k < a.stage.suns + lamps; k++) {
        int lamp = k - a.stage.suns;
        bool is_sun = !props.is_rich || lamp < 0, is_fire = !is_sun && lamp == a.lamps.count;
        Beam beam = is_sun    ? sun_beam(a.stage.sun[k])
                    : is_fire ? beam_of_gleam(gleam_of_all(f.hearths, a.hearths, p, n, a.firelight))
                              : lamp_beam(a.lamps.lamp[lamp], p);
        float facing = is_fire ? 1.0f : inner(n, beam.towards);
        if (facing * peak_of(beam.color) <= 0.0f)
            continue;
        float lit = facing * light_past_props(props, hit.prop, p, n, beam, jitter) *
                    (is_sun ? light_through_smoke(a, f.shadows, a.stage.suns, k, p, beam)
                            : light_through_smoke(a, f.lamp_shadows, lamps, lamp, p, beam));
        unshaded = plus_scaled(unshaded, beam.color, facing);
        light = plus_scaled(light, beam.color, lit);
        if (hit.prop != GROUND && !is_fire)
            gloss = plus_scaled(gloss, beam.color,
                                0.35f * lit * expf(70.0f * (inner(n, unit(minus(beam.towards, ray.way))) - 1.0f)));
    }
    if (hit.prop != GROUND) {
        float grazing = 1.0f + inner(n, ray.way), rim = 0.03f + 0.5f * grazing * grazing * grazing * grazing;
        paint.color = plus_scaled(plus(times(light, color_at(props, hit.prop)), gloss), a.stage.sky, rim * up);
    } else if (a.ground == SHADOW_CATCHER) {
        paint.alpha *= bounded((luminance(unshaded) - luminance(light)) / (luminance(unshaded) + 1e-9f), 0.0f, 1.0f);
    } else {
        paint.color = scaled(times(light, a.ground_color), paint.alpha);
    }
    return paint;
}

/* Whether a collider's outline or crease crosses the pixel. */
FN bool on_edge(march_Args a, Props props, Place at) {
    Hit first = {0.0f, 0, thrice(0.0f)};
    for (int k = 0; k < 4; k++) {
        Hit next = first_hit(props, a.ground != NO_GROUND,
                             ray_through(a.stage.lens, props.is_rich, at.x, at.y, to_float(k & 1), to_float(k >> 1)));
        if (k == 0)
            first = next;
        if (larger_int(first.prop, GROUND) != larger_int(next.prop, GROUND) || inner(first.normal, next.normal) < 0.9f)
            return true;
    }
    return false;
}

KERNEL(march) {
    Props props = {f.props, f.atlas, a.stage.props, variant != PLAIN};
    int rays = props.count > 0 && on_edge(a, props, at) ? 8 : 1;
    /* Surfaces lie behind all the smoke that shows, so the slab that the ray meets last adds them. */
    bool is_last = ray_through(a.stage.lens, props.is_rich, at.x, at.y, 0.5f, 0.5f).way.z < 0.0f
                       ? at.other.first == 0
                       : at.other.first + at.other.count == at.other.nz;
    Paint sum = {thrice(0.0f), 0.0f};
    for (int k = 0; k < rays; k++) {
        float share = 1.0f / to_float(rays);
        Ray ray = ray_through(a.stage.lens, props.is_rich, at.x, at.y, (to_float(k) + 0.5f) * share,
                              (to_float(3 * k % rays) + 0.5f) * share);
        Hit hit = first_hit(props, a.ground != NO_GROUND, ray);
        Paint paint = smoke_along(variant, a, f, at.other, ray, hit, scatter(at.x + k, at.y));
        if (is_last && paint.alpha < 1.0f)
            paint = over(paint, surface_paint(variant, a, f, props, hit, ray, scatter(at.x + k, at.y)));
        sum.color = plus_scaled(sum.color, paint.color, share);
        sum.alpha += paint.alpha * share;
    }
    put_paint(f.layer, at.i, sum);
}

#endif
