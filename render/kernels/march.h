/* The picture. Each slab marches its own part of every ray into a layer of premultiplied RGBA floats. */
#ifndef BW_MARCH_H
#define BW_MARCH_H

#include "render/kernels/surfaces.h"

/* The ray through (x, y), in pixels from the top left corner, is corner + x right + y down. */
STRUCT(Lens) { Vec corner, right, down; };

#define NO_GROUND 0
#define LIT_GROUND 1
#define SHADOW_CATCHER 2

/* The other grid is the simulation's. */
STRUCT(march_Args) {
    Stage stage;
    Lens lens;
    Layout light; /* but for its planes, which differ between slabs */
    Vec ground_color;
    int ground;
    float extinction; /* for each cell and unit of density */
    float stride;     /* between samples */
};
#define march_FIELDS(F)      \
    F(WRITE, layer, HERE)    \
    F(READ, density, FAR)    \
    F(READ, glow, FAR)       \
    F(READ, clearance, HERE) \
    F(READ, shadows, HERE)   \
    F(READ, sky, HERE)       \
    F(READ, props, HERE)
DECLARE(march, PIXELS, 0);

/* Lays the slabs' layers over each other and turns them into 8-bit sRGB with straight alpha. Here a row of the
 * picture is a plane, so that each slab takes a band of them. */
STRUCT(develop_Args) {
    Lens lens;
    Vec background;
    int layers, opaque, is_filmic;
    float gain;
};
#define develop_FIELDS(F)  \
    F(WRITE, pixels, HERE) \
    F(READ, layers, HERE)
DECLARE(develop, POINTS, 0);

#ifdef KERNEL_BODIES

STRUCT(Paint) {
    Vec color; /* premultiplied */
    float alpha;
};

FN Paint over(Paint front, Paint back) {
    Paint p = {plus_scaled(front.color, back.color, 1.0f - front.alpha),
               front.alpha + back.alpha * (1.0f - front.alpha)};
    return p;
}

FN void put_paint(Field layer, int i, Paint paint) {
    put(layer, 4 * i, paint.color.x);
    put(layer, 4 * i + 1, paint.color.y);
    put(layer, 4 * i + 2, paint.color.z);
    put(layer, 4 * i + 3, paint.alpha);
}

FN Vec ray_through(Lens lens, int x, int y, float dx, float dy) {
    return unit(plus_scaled(plus_scaled(lens.corner, lens.right, to_float(x) + dx), lens.down, to_float(y) + dy));
}

/* From 0 to 1, and evenly spread among any few neighbouring pixels (Roberts's R2 sequence). */
FN float scatter(int x, int y) { return to_float((x * 49471 + y * 37345) & 0xffff) * (1.0f / 65536); }

/* For the cells before, at and after `cell`. The last cell stands in for the one beyond a wall. */
FN Vec spline_weights(float p, int cell, int count) {
    float t = p - to_float(cell);
    float before = cell == 0 ? 0.0f : 0.5f * (1.0f - t) * (1.0f - t), after = cell == count - 1 ? 0.0f : 0.5f * t * t;
    return vec(before, 1.0f - before - after, after);
}

/* A quadratic B-spline, whose slope is continuous, so that cells do not show. */
FN float smooth_density(Field density, Layout g, Vec p) {
    int x = bounded_int(to_int(p.x), 0, g.nx - 1), y = bounded_int(to_int(p.y), 0, g.ny - 1);
    int z = bounded_int(to_int(p.z), 0, g.nz - 1);
    /* Rounding in a very distant camera must not lead outside the halo. */
    int i = index_of(g, x - 1, y - 1, bounded_int(z - 1, g.first - REACH, g.first + g.count + REACH - 3));
    Vec wx = spline_weights(p.x, x, g.nx), wy = spline_weights(p.y, y, g.ny), wz = spline_weights(p.z, z, g.nz);
    float sum = 0.0f;
    UNROLL
    for (int k = 0; k < 3; k++) {
        int j = i + k * g.plane;
        Vec rows = vec(inner(wx, get_vec(density, j)), inner(wx, get_vec(density, j + g.pitch)),
                       inner(wx, get_vec(density, j + 2 * g.pitch)));
        sum += part(wz, k) * inner(wy, rows);
    }
    return sum;
}

FN Vec glow_at(Field glow, Corners c) {
    Vec sum = thrice(0.0f);
    UNROLL
    for (int k = 0; k < 8; k++) {
        Pair words = get_pair(glow, corner_index(c, k));
        Vec color =
            vec(bits_float(words.first & ~0xffff), bits_float((words.first & 0x7fff) << 16), bits_float(words.second));
        sum = plus_scaled(sum, color, corner_weight(c, k));
    }
    return sum;
}

/* Samples lie at the same points however the ray is shared between slabs. */
FN Paint smoke_along(march_Args a, march_Fields f, Layout g, Vec ray, Hit hit, float jitter) {
    Stretch whole = through_box(a.stage.eye, ray, thrice(0.0f), a.stage.size);
    Stretch own = between(whole, a.stage.eye.z, ray.z, to_float(g.first), to_float(g.first + g.count));
    Vec start = plus_scaled(a.stage.eye, ray, whole.enter + jitter * a.stride), color = thrice(0.0f);
    float k = -floorf(jitter - (own.enter - whole.enter) / a.stride);
    float last = (smaller(own.leave, hit.t) - whole.enter) / a.stride - jitter, clear = 1.0f;
    float end = (smaller(whole.leave, hit.t) - whole.enter) / a.stride - jitter;
    float steepness = larger(-inner(ray, hit.normal), 0.3f);
    Layout bricks = coarser(a.light, BRICK), light = a.light;
    int grain = to_int(a.stage.grain);
    light.first = (g.first + grain - 1) / grain;
    light.count = (g.first + g.count + grain - 1) / grain - light.first;
    /* Whatever the ray's direction, this many samples cross one brick at most. */
    float leap = BRICK * a.stage.grain / (a.stride * larger(fabsf(ray.x), larger(fabsf(ray.y), fabsf(ray.z))));
    while (k < last && clear > 0.002f) {
        /* The cells of a collider hold no smoke, and their steps would show on it, so samples keep clear of them. */
        float height = (hit.t - whole.enter - (k + jitter) * a.stride) * steepness;
        float lift = hit.prop > GROUND ? bounded(2.0f - height, 0.0f, 2.0f) : 0.0f;
        Vec p = plus_scaled(plus_scaled(start, ray, k * a.stride), hit.normal, lift);
        Vec q = scaled(p, 1.0f / a.stage.grain);
        int clearance = get_int(f.clearance, index_of(bricks, bounded_int(to_int(q.x) / BRICK, 0, bricks.nx - 1),
                                                      bounded_int(to_int(q.y) / BRICK, 0, bricks.ny - 1),
                                                      bounded_int(to_int(q.z) / BRICK, 0, bricks.nz - 1)));
        if (clearance > 1) {
            k += larger(floorf((to_float(clearance) - 1.4f) * leap), 1.0f);
            continue;
        }
        /* The first and last samples stand for all up to the ray's ends, or the jitter would show there. */
        float covered = (k < 0.5f ? jitter : 0.5f) + (k + 1.0f < end ? 0.5f : end - k);
        float murk = smooth_density(f.density, g, p) * a.extinction * a.stride * covered;
        if (murk > 2e-6f) {
            float stopped = clear * (1.0f - expf(-murk * feathered(a.stage.feather, p)));
            color = plus_scaled(color, glow_at(f.glow, corners_round(light, q)), stopped);
            clear -= stopped;
        }
        k += 1.0f;
    }
    /* A ray that stopped early would have met more of the same. */
    Paint smoke = {clear > 0.002f ? color : scaled(color, 1.0f / (1.0f - clear)), clear > 0.002f ? 1.0f - clear : 1.0f};
    return smoke;
}

FN float sun_through_smoke(march_Args a, march_Fields f, int sun, Vec p) {
    Vec towards = a.stage.sun[sun].towards;
    Stretch s = through_box(p, towards, thrice(0.0f), a.stage.size);
    if (s.enter >= s.leave)
        return 1.0f;
    Corners c = corners_round(coarser(a.light, 2), scaled(plus_scaled(p, towards, s.enter), 0.5f / a.stage.grain));
    float depth = trilinear(f.shadows, a.stage.suns, sun, c);
    /* Some light is only scattered, and still arrives. */
    return 0.8f * expf(-depth) + 0.2f / (1.0f + 0.25f * depth);
}

FN float sky_through_smoke(march_Args a, march_Fields f, Vec p) {
    Vec middle = scaled(a.stage.size, 0.5f);
    float outside = larger(distance_to(BOX, middle, minus(p, middle)), 0.0f);
    float open = trilinear(f.sky, 1, 0, corners_round(coarser(a.light, 2), scaled(p, 0.5f / a.stage.grain)));
    return blend(open, 1.0f, eased(outside / (0.3f * norm(middle))));
}

FN Paint surface_paint(march_Args a, march_Fields f, Hit hit, Vec ray) {
    Vec p = plus_scaled(a.stage.eye, ray, hit.t), n = hit.normal;
    Paint paint = {thrice(0.0f), hit.prop == NOTHING ? 0.0f : 1.0f};
    if (hit.prop == GROUND) { /* a pool of light that fades into the backdrop */
        float away = norm(vec(p.x - 0.5f * a.stage.size.x, 0.0f, p.z - 0.5f * a.stage.size.z)) / norm(a.stage.size);
        paint.alpha = 1.0f - eased((away - 0.15f) / 1.35f);
        paint.alpha *= paint.alpha;
    }
    if (paint.alpha == 0.0f)
        return paint;

    float up = 0.5f + 0.5f * n.y;
    Vec unshaded = plus_scaled(scaled(a.stage.sky, up), a.stage.ground, 1.0f - up), gloss = thrice(0.0f);
    Vec light =
        scaled(unshaded, sky_through_smoke(a, f, plus(p, n)) * sky_past_props(f.props, a.stage.props, hit.prop, p));
    for (int k = 0; k < a.stage.suns; k++) {
        Sun sun = a.stage.sun[k];
        float facing = inner(n, sun.towards);
        if (facing <= 0.0f)
            continue;
        float lit =
            facing * sun_through_smoke(a, f, k, p) * light_past_props(f.props, a.stage.props, hit.prop, p, sun.towards);
        unshaded = plus_scaled(unshaded, sun.color, facing);
        light = plus_scaled(light, sun.color, lit);
        if (hit.prop != GROUND)
            gloss = plus_scaled(gloss, sun.color,
                                0.35f * lit * expf(70.0f * (inner(n, unit(minus(sun.towards, ray))) - 1.0f)));
    }
    if (hit.prop != GROUND) {
        float grazing = 1.0f + inner(n, ray), rim = 0.03f + 0.5f * grazing * grazing * grazing * grazing;
        paint.color = plus_scaled(plus(times(light, prop_at(f.props, hit.prop).color), gloss), a.stage.sky, rim * up);
    } else if (a.ground == SHADOW_CATCHER) {
        paint.alpha *= bounded((luminance(unshaded) - luminance(light)) / (luminance(unshaded) + 1e-9f), 0.0f, 1.0f);
    } else {
        paint.color = scaled(times(light, a.ground_color), paint.alpha);
    }
    return paint;
}

FN Hit hit_along(march_Args a, march_Fields f, Vec ray) {
    return first_hit(f.props, a.stage.props, a.ground != NO_GROUND, a.stage.eye, ray);
}

/* Whether a collider's outline or crease crosses the pixel. */
FN bool on_edge(march_Args a, march_Fields f, Place at) {
    Hit first = hit_along(a, f, ray_through(a.lens, at.x, at.y, 0.0f, 0.0f));
    for (int k = 1; k < 4; k++) {
        Hit next = hit_along(a, f, ray_through(a.lens, at.x, at.y, to_float(k & 1), to_float(k >> 1)));
        if (larger_int(first.prop, GROUND) != larger_int(next.prop, GROUND) || inner(first.normal, next.normal) < 0.9f)
            return true;
    }
    return false;
}

KERNEL(march) {
    int rays = a.stage.props > 0 && on_edge(a, f, at) ? 8 : 1;
    /* Surfaces lie behind all the smoke that shows, so the slab that the ray meets last adds them. */
    bool is_last = ray_through(a.lens, at.x, at.y, 0.5f, 0.5f).z < 0.0f
                       ? at.other.first == 0
                       : at.other.first + at.other.count == at.other.nz;
    Paint sum = {thrice(0.0f), 0.0f};
    for (int k = 0; k < rays; k++) {
        float share = 1.0f / to_float(rays);
        Vec ray =
            ray_through(a.lens, at.x, at.y, (to_float(k) + 0.5f) * share, (to_float(3 * k % rays) + 0.5f) * share);
        Hit hit = hit_along(a, f, ray);
        Paint paint = smoke_along(a, f, at.other, ray, hit, scatter(at.x + k, at.y));
        if (is_last && paint.alpha < 1.0f)
            paint = over(paint, surface_paint(a, f, hit, ray));
        sum.color = plus_scaled(sum.color, paint.color, share);
        sum.alpha += paint.alpha * share;
    }
    put_paint(f.layer, at.i, sum);
}

/* A filmic curve with a gentle toe, and a shoulder that nears white. */
FN float filmic(float v) {
    v = bounded(v, 0.0f, 1e4f);
    return v * (v + 0.06f) / (v * (v + 0.62f) + 0.1f);
}

FN int to_byte(float v, float dither) { return to_int(bounded(255.0f * v + dither, 0.0f, 255.0f)); }

FN int srgb_byte(float v, float dither) {
    return to_byte(v < 0.0031308f ? 12.92f * v : 1.055f * powf(v, 1.0f / 2.4f) - 0.055f, dither);
}

KERNEL(develop) {
    Paint paint = {thrice(0.0f), 0.0f};
    bool backward = ray_through(a.lens, at.x, at.z, 0.5f, 0.5f).z < 0.0f;
    for (int k = 0; k < a.layers; k++) {
        int i = 4 * ((backward ? a.layers - 1 - k : k) * at.grid.count * at.grid.plane + at.i);
        Paint layer = {get_vec(f.layers, i), get(f.layers, i + 3)};
        paint = over(paint, layer);
    }
    Vec c = scaled(paint.color, a.gain / larger(paint.alpha, 1e-6f));
    if (a.is_filmic == 1)
        c = vec(filmic(c.x), filmic(c.y), filmic(c.z));
    /* The backdrop goes in after the curve, so that it shows as the colour that was asked for. */
    if (a.opaque == 1)
        c = plus_scaled(scaled(c, paint.alpha), a.background, 1.0f - paint.alpha);
    /* Dither hides banding; where nothing shows it would only swell the file. */
    float dither = paint.alpha > 1e-4f ? 0.01f + 0.98f * scatter(at.z, at.x) : 0.5f;
    int alpha = a.opaque == 1 ? 255 : to_byte(paint.alpha, dither);
    put_int(f.pixels, at.i,
            srgb_byte(c.x, dither) | (srgb_byte(c.y, dither) << 8) | (srgb_byte(c.z, dither) << 16) |
                ((alpha - (alpha > 127 ? 256 : 0)) * 0x1000000));
}

#endif
#endif
