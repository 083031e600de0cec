/* The picture. Each slab marches its own part of every ray into a layer. */
#include "render/kernels/lamps.h"
#include "render/kernels/paint.h"
#include "render/kernels/props.h"

/* Optical depths across a cell. */
#define THIN_MURK 0.04f
#define THICK_MURK 0.06f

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

/* The cells of a collider hold no smoke, and their steps would show on it, so samples are lifted clear of them. */
STRUCT(Course) {
    Vec start, step, up;
    float lift, rise; /* at the start, and for each step, before being bounded */
};

FN Vec sample_point(Course c, float k) {
    return plus_scaled(plus_scaled(c.start, c.step, k), c.up, bounded(c.lift + k * c.rise, 0.0f, 2.0f));
}

FN float murk_at(march_Args a, Field density, Layout g, Vec p, bool may_fade) {
    float murk = smooth_value(density, g, p) * a.extinction;
    if (may_fade)
        murk *= feathered(a.stage.feather, p);
    return murk;
}

/* Where no sample fades, even if it is lifted or is the second of its pair. */
FN Stretch unfaded(Feather f, Ray ray) {
    Vec low = plus(vec(1.0f / f.low.x, 1.0f / f.low.y, 1.0f / f.low.z), thrice(3.0f));
    Vec high = minus(f.size, plus(vec(1.0f / f.high.x, 1.0f / f.high.y, 1.0f / f.high.z), thrice(3.0f)));
    return through_box(ray.from, ray.way, low,
                       vec(larger(low.x, high.x), larger(low.y, high.y), larger(low.z, high.z)));
}

/* Samples lie at the same points however the ray is shared between slabs. */
FN Paint smoke_along(int variant, march_Args a, march_Fields f, Layout g, Ray ray, Hit hit, float jitter) {
    Vec way = ray.way;
    Stretch whole = through_box(ray.from, way, thrice(0.0f), a.stage.size);
    Stretch own = between(whole, ray.from.z, way.z, to_float(g.first), to_float(g.first + g.count));
    Vec color = thrice(0.0f);
    float k = -floorf(jitter - (own.enter - whole.enter) / a.stride);
    float last = (smaller(own.leave, hit.t) - whole.enter) / a.stride - jitter, clear = 1.0f;
    float end = (smaller(whole.leave, hit.t) - whole.enter) / a.stride - jitter;
    float steepness = larger(-inner(way, hit.normal), 0.3f), start = whole.enter + jitter * a.stride;
    Course course = {plus_scaled(ray.from, way, start), scaled(way, a.stride),
                     hit.prop > GROUND ? hit.normal : thrice(0.0f), 2.0f - (hit.t - start) * steepness,
                     a.stride * steepness};
    Stretch full = unfaded(a.stage.feather, ray);
    float full_from = (full.enter - start) / a.stride, full_until = (full.leave - start) / a.stride;
    Layout bricks = coarser(a.light, BRICK), light = a.light;
    int grain = to_int(a.stage.grain);
    light.first = (g.first + grain - 1) / grain;
    light.count = (g.first + g.count + grain - 1) / grain - light.first;
    /* Whatever the ray's direction, this many samples cross one brick at most. */
    float leap = BRICK * a.stage.grain / (a.stride * larger(fabsf(way.x), larger(fabsf(way.y), fabsf(way.z))));
    /* Fire is bright enough to show through what would hide smoke. */
    bool has_fire = variant == FIERY || (variant == GUIDING && a.has_fire == 1);
    float opaque = has_fire ? 1e-4f : 0.002f;
    /* Samples go in pairs, which share a look at the clearance, and at the light unless the smoke is thick. In thin,
     * even smoke the first lies on the parabola through its neighbours, and two pairs share the light. */
    float first = k, far = ENDLESS, behind = ENDLESS, weight = 0.0f;
    float thin = end > 48.0f ? THIN_MURK : 0.0f; /* a short ray is cheap, and each of its samples shows */
    Vec centre = thrice(0.0f);
    k = 2.0f * floorf(0.5f * k);
    while (k < last && clear > opaque) {
        Vec lead = sample_point(course, k);
        int clearance = clearance_at(f.clearance, bricks, scaled(lead, 1.0f / a.stage.grain));
        float before = behind;
        behind = far;
        far = 0.0f;
        if (clearance > 1) {
            k += 2.0f * larger(floorf(0.5f * (to_float(clearance) - 1.4f) * leap), 1.0f);
            continue;
        }
        bool may_fade = k <= full_from || k >= full_until;
        far = murk_at(a, f.density, g, sample_point(course, k + 1.0f), may_fade);
        float near = 0.375f * far + 0.75f * behind - 0.125f * before;
        bool is_thin =
            larger(before, larger(behind, far)) < smaller(thin, 8.0f * smaller(before, smaller(behind, far))) &&
            k + 1.0f < end;
        if (!is_thin)
            near = murk_at(a, f.density, g, lead, may_fade);
        UNROLL
        for (int second = 0; second < 2; second++) {
            /* The first and last samples stand for all up to the ray's ends, or the jitter would show there. */
            float j = k + to_float(second);
            float span = a.stride * ((j < 0.5f ? jitter : 0.5f) + (j + 1.0f < end ? 0.5f : end - j));
            if (j < first || j >= last)
                continue;
            Vec p = sample_point(course, j);
            float murk = (second == 1 ? far : near) * span;
            float stopped = murk > 2e-6f ? clear * (1.0f - expf(-murk)) : 0.0f;
            centre = plus_scaled(centre, p, stopped);
            if (variant >= FIERY) {
                Vec fire = has_fire ? fire_at(a, f, g, p, span * (clear - 0.5f * stopped), stopped) : thrice(0.0f);
                float away = whole.enter + (j + jitter) * a.stride;
                color = plus(color, variant == GUIDING ? guide_at(a, f, g, p, away, fire, stopped) : fire);
            }
            weight += stopped;
            clear -= stopped;
            bool can_wait =
                second == 0 ? larger(near, far) < THICK_MURK : is_thin && far > 1e-5f && (to_int(k) & 2) == 0;
            if (variant != GUIDING && weight > 0.0f &&
                !(can_wait && j + 1.0f < last && (second == 0 || clear > opaque))) {
                Corners c = corners_round(light, scaled(centre, 1.0f / (weight * a.stage.grain)));
                color = plus_scaled(color, glow_at(f.glow, c), weight);
                centre = thrice(0.0f);
                weight = 0.0f;
            }
        }
        k += 2.0f;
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

FN bool are_alike(Hit p, Hit q) {
    return larger_int(p.prop, GROUND) == larger_int(q.prop, GROUND) && inner(p.normal, q.normal) >= 0.9f;
}

/* Whether a collider's outline or crease crosses the pixel. */
FN bool on_edge(march_Args a, Props props, Place at) {
    Hit first = {0.0f, 0, thrice(0.0f)};
    for (int k = 0; k < 4; k++) {
        Hit next = first_hit(props, a.ground != NO_GROUND,
                             ray_through(a.stage.lens, props.is_rich, at.x, at.y, to_float(k & 1), to_float(k >> 1)));
        if (k == 0)
            first = next;
        if (!are_alike(first, next))
            return true;
    }
    return false;
}

/* At an edge, surfaces take eight rays, and smoke one on each side of it. */
KERNEL(march) {
    Props props = {f.props, f.atlas, a.stage.props, variant != PLAIN};
    int rays = props.count > 0 && on_edge(a, props, at) ? 8 : 1;
    /* Surfaces lie behind all the smoke that shows, so the slab that the ray meets last adds them. */
    bool is_last = ray_through(a.stage.lens, props.is_rich, at.x, at.y, 0.5f, 0.5f).way.z < 0.0f
                       ? at.other.first == 0
                       : at.other.first + at.other.count == at.other.nz;
    Paint sum = {thrice(0.0f), 0.0f};
    for (int side = 0; side < (rays > 1 ? 2 : 1); side++) {
        float share = 1.0f / to_float(rays), cover = 0.0f;
        Paint surface = {thrice(0.0f), 0.0f};
        Ray ray = {thrice(0.0f), thrice(0.0f)};
        Hit hit = {0.0f, 0, thrice(0.0f)}, first = hit;
        for (int k = 0; k < rays; k++) {
            Ray next = ray_through(a.stage.lens, props.is_rich, at.x, at.y, (to_float(k) + 0.5f) * share,
                                   (to_float(3 * k % rays) + 0.5f) * share);
            Hit met = first_hit(props, a.ground != NO_GROUND, next);
            if (k == 0)
                first = met;
            if ((k == 0 || are_alike(first, met)) != (side == 0))
                continue;
            ray = next;
            hit = met;
            cover += share;
            if (is_last)
                surface = added(surface, surface_paint(variant, a, f, props, hit, ray, scatter(at.x + k, at.y)), share);
        }
        if (cover > 0.0f) {
            Paint smoke = smoke_along(variant, a, f, at.other, ray, hit, scatter(at.x, at.y));
            sum = added(added(sum, smoke, cover), surface, 1.0f - smoke.alpha);
        }
    }
    put_paint(f.layer, at.i, sum);
}

#endif
