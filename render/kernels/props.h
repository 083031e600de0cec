/* Visible colliders: where rays meet them, and the light that they hide. */
#ifndef BW_PROPS_H
#define BW_PROPS_H

#include "render/kernels/trace.h"

STRUCT(Prop) {
    Body body; /* its offset is its centre */
    Vec color;
    Model model;
};
#define PROP_WORDS 38

#ifdef KERNEL_BODIES

#define NOTHING (-2)
#define GROUND (-1)

STRUCT(Props) {
    Field table, atlas;
    int count;
    bool is_rich; /* may hold more than spheres and boxes */
};

STRUCT(Hit) {
    float t;
    int prop; /* or GROUND, or NOTHING */
    Vec normal;
};

FN Body body_at(Props props, int k) {
    int i = k * PROP_WORDS;
    Body b = {get_int(props.table, i),
              {0, 0, 0},
              vec_at(props.table, i + 4),
              vec_at(props.table, i + 7),
              {vec_at(props.table, i + 10), vec_at(props.table, i + 13), vec_at(props.table, i + 16)}};
    return b;
}

FN Vec color_at(Props props, int k) { return vec_at(props.table, k * PROP_WORDS + 19); }

FN Model model_at(Props props, int k) {
    Field f = props.table;
    int i = k * PROP_WORDS + 22;
    Model m = {get_int(f, i),
               get_int(f, i + 1),
               get_int(f, i + 2),
               get_int(f, i + 3),
               get_int(f, i + 4),
               get_int(f, i + 5),
               {get_int(f, i + 6), get_int(f, i + 7), get_int(f, i + 8)},
               vec_at(f, i + 9),
               get(f, i + 12),
               get(f, i + 13),
               get(f, i + 14),
               get(f, i + 15)};
    return m;
}

/* Before `limit`. A solid body that holds the ray's start does not show. */
FN Meeting meet_prop(Props props, int k, Body b, Ray ray, float limit, bool any) {
    Ray own = {turned_into(b, minus(ray.from, b.offset)), turned_into(b, ray.way)};
    if (b.shape == SPHERE)
        return meet_sphere(own.from, own.way, b.extent.x);
    Vec e = b.shape == BOX ? b.extent : plus(b.extent, thrice(b.shape == VOLUME ? 1.0f : 0.05f));
    Stretch s = through_box(own.from, own.way, scaled(e, -1.0f), e);
    s.leave = smaller(s.leave, limit);
    if (s.enter >= s.leave)
        return missed();
    if (b.shape == BOX || !props.is_rich)
        return meet_box(e, own, s);
    Shape shape = {b, model_at(props, k)};
    return shape.model.nodes != 0 ? meet_items(props.atlas, shape, own, s, any)
                                  : meet_level(props.atlas, shape, own, s, any);
}

FN Hit first_hit(Props props, bool has_ground, Ray ray) {
    bool lands = has_ground && ray.from.y > 0.0f && ray.way.y < -1e-6f;
    Hit hit = {lands ? -ray.from.y / ray.way.y : ENDLESS, lands ? GROUND : NOTHING, vec(0.0f, 1.0f, 0.0f)};
    for (int k = 0; k < props.count; k++) {
        Body b = body_at(props, k);
        Meeting met = meet_prop(props, k, b, ray, hit.t, false);
        if (met.t < hit.t) {
            Hit nearer = {met.t, k, unit(turned_out_of(b, met.normal))};
            hit = nearer;
        }
    }
    return hit;
}

FN bool is_convex(Props props, Body b) { return !props.is_rich || b.shape < TORUS; }

/* Light with a soft edge, past one convex body: by the least angle between the ray and the body. */
FN float light_past(Body b, Vec p, Beam beam) {
    const float golden = 0.618034f;
    Vec from = turned_into(b, minus(p, b.offset)), way = turned_into(b, beam.towards);
    float radius = b.shape == SPHERE ? b.extent.x : norm(b.extent), middle = -inner(from, way);
    float low = larger(middle - radius, 0.01f), high = smaller(middle + radius, beam.reach);
    if (high <= low || norm(plus_scaled(from, way, middle)) > radius + beam.lit * high)
        return 1.0f;
    float angle = 1.0f;
    for (int k = 0; k < 18 && angle > beam.dark; k++) {
        float early = blend(high, low, golden), late = blend(low, high, golden);
        float at_early = distance_to(b.shape, b.extent, plus_scaled(from, way, early)) / early;
        float at_late = distance_to(b.shape, b.extent, plus_scaled(from, way, late)) / late;
        angle = smaller(at_early, at_late);
        low = at_early < at_late ? low : early;
        high = at_early < at_late ? late : high;
    }
    /* No ray gets deep into a plate, yet one that is wide hides all. */
    float thinnest = smaller(b.extent.x, smaller(b.extent.y, b.extent.z));
    float dark = b.shape == BOX || b.shape == CYLINDER ? larger(beam.dark, -0.5f * thinnest / high) : beam.dark;
    return eased((angle - dark) / (beam.lit - dark));
}

/* The other bodies cast shadows by a few rays, and by many if those disagree. */
#define FEW_RAYS 5
#define MANY_RAYS 34

/* Near to the sine of so many turns. */
FN float wave_of_turns(float turns) {
    float t = 2.0f * (turns - floorf(turns)) - 1.0f;
    return 4.0f * t * (fabsf(t) - 1.0f);
}

/* They aim at a spiral over the source, which `spin` turns. The first ones take its rim. */
FN Ray shadow_ray(Vec p, Beam beam, int k, float spin) {
    Vec side =
        unit(crossed(beam.towards, fabsf(beam.towards.y) < 0.9f ? vec(0.0f, 1.0f, 0.0f) : vec(1.0f, 0.0f, 0.0f)));
    float reach = 0.5f * (beam.lit - beam.dark) * sqrtf(1.0f - (to_float(k) + spin) / MANY_RAYS);
    float turns = 0.381966f * to_float(k) + spin;
    Vec aim =
        plus_scaled(scaled(side, wave_of_turns(turns)), crossed(beam.towards, side), wave_of_turns(turns + 0.25f));
    Ray ray = {p, spin < 0.0f ? beam.towards : unit(plus_scaled(beam.towards, aim, reach))};
    return ray;
}

FN float light_by_rays(Props props, Vec p, Beam beam, float spin) {
    int clear = 0, rays = 0;
    for (; rays < (spin < 0.0f ? 1 : clear == 0 || clear == rays ? FEW_RAYS : MANY_RAYS); rays++) {
        Ray ray = shadow_ray(p, beam, rays, spin);
        bool hidden = false;
        for (int k = 0; k < props.count && !hidden; k++) {
            Body b = body_at(props, k);
            hidden = !is_convex(props, b) && meet_prop(props, k, b, ray, beam.reach, true).t < ENDLESS;
        }
        clear += hidden ? 0 : 1;
    }
    return to_float(clear) / to_float(rays);
}

/* `skip` is the prop that p lies on, or -1. A negative `spin` gives some bodies hard shadows, which cost less. */
FN float light_past_props(Props props, int skip, Vec p, Vec normal, Beam beam, float spin) {
    float light = 1.0f;
    bool needs_rays = false;
    for (int k = 0; k < props.count; k++) {
        Body b = body_at(props, k);
        needs_rays = needs_rays || !is_convex(props, b);
        if (k != skip && is_convex(props, b))
            light *= light_past(b, p, beam);
    }
    /* From a little way off, since flat triangles lie under the smooth surface that they show. */
    return needs_rays && light > 0.0f
               ? light * light_by_rays(props, plus_scaled(p, normal, skip < 0 ? 0.0f : 0.3f), beam, spin)
               : light;
}

/* A mesh or volume counts as the ellipsoid that fills its box. */
FN float gap_to(Props props, Body b, Vec p) {
    if (!props.is_rich || b.shape < MESH)
        return distance_to(b.shape, b.extent, p);
    Vec per_cell = vec(1.0f / (b.extent.x + 0.5f), 1.0f / (b.extent.y + 0.5f), 1.0f / (b.extent.z + 0.5f));
    float reach = norm(times(p, per_cell));
    return b.shape == CLOUD ? ENDLESS
                            : reach * (reach - 1.0f) / larger(norm(times(times(p, per_cell), per_cell)), 1e-9f);
}

/* Each body hides about the sky that a sphere of its middle extent would, less if it lies below. */
FN float sky_past_props(Props props, int skip, Vec p) {
    float light = 1.0f;
    for (int k = 0; k < props.count; k++) {
        Body b = body_at(props, k);
        Vec e = b.extent, from = minus(p, b.offset);
        float radius = b.shape == TORUS ? e.y : larger(smaller(e.x, e.y), smaller(larger(e.x, e.y), e.z));
        float share = radius / (radius + larger(gap_to(props, b, turned_into(b, from)), 1e-9f));
        light *= k == skip ? 1.0f : 1.0f - share * share * (0.45f - 0.4f * unit(from).y);
    }
    return light;
}

#endif
#endif
