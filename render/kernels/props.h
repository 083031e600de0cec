/* Visible colliders: where rays meet them, and the light that they hide. */
#ifndef BW_PROPS_H
#define BW_PROPS_H

#include "render/kernels/optics.h"

STRUCT(Prop) {
    Body body; /* its offset is its centre */
    Vec color;
};
#define PROP_WORDS 22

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

FN Prop prop_at(Field props, int k) {
    int i = k * PROP_WORDS;
    Prop p = {{get_int(props, i),
               {0, 0, 0},
               get_vec(props, i + 4),
               get_vec(props, i + 7),
               {get_vec(props, i + 10), get_vec(props, i + 13), get_vec(props, i + 16)}},
              get_vec(props, i + 19)};
    return p;
}

/* A body that holds the eye does not show. */
FN Hit hit_body(Body b, int prop, Vec eye, Vec ray, Hit nearest) {
    Vec from = turned_into(b, minus(eye, b.offset)), way = turned_into(b, ray);
    Stretch s = through_box(from, way, scaled(b.extent, -1.0f), b.extent);
    if (b.shape == SPHERE) {
        float middle = -inner(from, way);
        Vec closest = plus_scaled(from, way, middle);
        float chord = sqrtf(larger(b.extent.x * b.extent.x - inner(closest, closest), 0.0f));
        s.enter = middle - chord;
        s.leave = middle + chord;
    }
    if (s.enter <= 0.0f || s.enter >= smaller(s.leave, nearest.t))
        return nearest;
    Vec n = plus_scaled(from, way, s.enter);
    if (b.shape == BOX) {
        Vec gap = minus(vec(fabsf(n.x), fabsf(n.y), fabsf(n.z)), b.extent);
        float widest = larger(gap.x, larger(gap.y, gap.z));
        n = vec(gap.x == widest ? n.x : 0.0f, gap.y == widest ? n.y : 0.0f, gap.z == widest ? n.z : 0.0f);
    }
    Hit hit = {s.enter, prop, unit(plus_scaled(plus_scaled(scaled(b.axes[0], n.x), b.axes[1], n.y), b.axes[2], n.z))};
    return hit;
}

FN Hit first_hit(Props props, bool has_ground, Ray ray) {
    bool lands = has_ground && ray.from.y > 0.0f && ray.way.y < -1e-6f;
    Hit hit = {lands ? -ray.from.y / ray.way.y : ENDLESS, lands ? GROUND : NOTHING, vec(0.0f, 1.0f, 0.0f)};
    for (int k = 0; k < props.count; k++)
        hit = hit_body(prop_at(props.table, k).body, k, ray.from, ray.way, hit);
    return hit;
}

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
    return eased((angle - beam.dark) / (beam.lit - beam.dark));
}

/* `skip` is the prop that p lies on, or -1. */
FN float light_past_props(Props props, int skip, Vec p, Beam beam) {
    float light = 1.0f;
    for (int k = 0; k < props.count; k++)
        if (k != skip)
            light *= light_past(prop_at(props.table, k).body, p, beam);
    return light;
}

/* Each body hides about the sky that a sphere of its middle extent would, less if it lies below. */
FN float sky_past_props(Props props, int skip, Vec p) {
    float light = 1.0f;
    for (int k = 0; k < props.count; k++) {
        Body b = prop_at(props.table, k).body;
        Vec e = b.extent, from = minus(p, b.offset);
        float radius = larger(smaller(e.x, e.y), smaller(larger(e.x, e.y), e.z));
        float share = radius / (radius + larger(distance_to(b.shape, e, turned_into(b, from)), 0.0f));
        light *= k == skip ? 1.0f : 1.0f - share * share * (0.45f - 0.4f * unit(from).y);
    }
    return light;
}

#endif
#endif
