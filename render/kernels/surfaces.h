/* Where rays meet colliders and the ground. */
#ifndef BW_SURFACES_H
#define BW_SURFACES_H

#include "render/kernels/optics.h"

#ifdef KERNEL_BODIES

#define NOTHING (-2)
#define GROUND (-1)
#define ENDLESS 1e30f

STRUCT(Hit) {
    float t;
    int prop; /* or GROUND, or NOTHING */
    Vec normal;
};

/* Empty unless enter < leave. */
STRUCT(Stretch) { float enter, leave; };

FN float inverse_of(float v) { return 1.0f / (fabsf(v) < 1e-12f ? 1e-12f : v); }

FN Stretch between(Stretch s, float from, float way, float low, float high) {
    float p = (low - from) * inverse_of(way), q = (high - from) * inverse_of(way);
    Stretch inside = {larger(s.enter, smaller(p, q)), smaller(s.leave, larger(p, q))};
    return inside;
}

FN Stretch through_box(Vec from, Vec way, Vec low, Vec high) {
    Stretch s = {0.0f, ENDLESS};
    s = between(s, from.x, way.x, low.x, high.x);
    s = between(s, from.y, way.y, low.y, high.y);
    return between(s, from.z, way.z, low.z, high.z);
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

FN Hit first_hit(Field props, int count, bool has_ground, Vec eye, Vec ray) {
    bool lands = has_ground && eye.y > 0.0f && ray.y < -1e-6f;
    Hit hit = {lands ? -eye.y / ray.y : ENDLESS, lands ? GROUND : NOTHING, vec(0.0f, 1.0f, 0.0f)};
    for (int k = 0; k < count; k++)
        hit = hit_body(prop_at(props, k).body, k, eye, ray, hit);
    return hit;
}

#endif
#endif
