/* Where a ray meets a shape, in the shape's own frame. */
#ifndef BW_TRACE_H
#define BW_TRACE_H

#include "render/kernels/optics.h"

#ifdef KERNEL_BODIES

/* A miss is at ENDLESS. The normal faces the ray, and has any length. */
STRUCT(Meeting) {
    float t;
    Vec normal;
};

FN Meeting missed() {
    Meeting m = {ENDLESS, thrice(0.0f)};
    return m;
}

FN Meeting meet_sphere(Vec from, Vec way, float radius) {
    float middle = -inner(from, way);
    Vec closest = plus_scaled(from, way, middle);
    float squared = radius * radius - inner(closest, closest), t = middle - sqrtf(larger(squared, 0.0f));
    Meeting m = {squared > 0.0f && t > 0.0f ? t : ENDLESS, plus_scaled(from, way, t)};
    return m;
}

FN Meeting meet_box(Vec extent, Ray ray, Stretch s) {
    Vec p = plus_scaled(ray.from, ray.way, s.enter), gap = minus(vec(fabsf(p.x), fabsf(p.y), fabsf(p.z)), extent);
    float widest = peak_of(gap);
    Meeting m = {s.enter > 0.0f ? s.enter : ENDLESS,
                 vec(gap.x == widest ? p.x : 0.0f, gap.y == widest ? p.y : 0.0f, gap.z == widest ? p.z : 0.0f)};
    return m;
}

FN Vec along_axis(int axis, float step) {
    return vec(axis == 0 ? step : 0.0f, axis == 1 ? step : 0.0f, axis == 2 ? step : 0.0f);
}

/* Negative inside. For a primitive it is the distance, which is a safe step. */
FN float level_of(Field atlas, Shape s, Vec p) {
    return s.body.shape == VOLUME ? 0.5f - voxels_at(atlas, s.model, p) / s.model.peak
                                  : distance_to(s.body.shape, s.body.extent, p);
}

/* A cylinder, capsule, torus or volume. With `any`, a ray from inside meets it at once. */
FN Meeting meet_level(Field atlas, Shape s, Ray ray, Stretch box, bool any) {
    bool is_volume = s.body.shape == VOLUME;
    Vec e = s.body.extent, start = plus_scaled(ray.from, ray.way, box.enter);
    float fine = is_volume ? 1.0f / peak_of(s.model.per_cell) : 1e-3f * smaller(e.x, e.y);
    float t = 0.0f, step = 0.0f, last = 0.0f, level = level_of(atlas, s, start);
    if (box.enter <= 0.0f && level < 0.0f && !any)
        return missed();
    for (int k = 0; level > (is_volume ? 0.0f : fine); k++) {
        step = is_volume ? 0.5f * fine : level;
        t += step;
        if (t > box.leave - box.enter || (k > 200 && !is_volume))
            return missed();
        last = level;
        level = level_of(atlas, s, plus_scaled(start, ray.way, t));
    }
    t += is_volume && step > 0.0f ? step * level / (last - level) : 0.0f;
    Meeting m = {box.enter + t, scaled(ray.way, -1e-6f * fine)};
    Vec p = plus_scaled(start, ray.way, t);
    for (int side = 0; side < 6; side++) {
        Vec shift = along_axis(side >> 1, ((side & 1) == 0 ? -1.0f : 1.0f) * (is_volume ? fine : 5.0f * fine));
        m.normal = plus_scaled(m.normal, shift, level_of(atlas, s, plus(p, shift)) / fine);
    }
    return m;
}

/* Moeller and Trumbore 1997, a little generous so that no ray slips between neighbours. */
FN Meeting meet_triangle(Field atlas, Model m, int item, Ray ray, float nearest) {
    const float slack = 1e-4f;
    Vec corner = corner_of(atlas, m, 3 * item), offset = minus(ray.from, corner);
    Vec p = minus(corner_of(atlas, m, 3 * item + 1), corner), q = minus(corner_of(atlas, m, 3 * item + 2), corner);
    Vec normal = crossed(p, q), turn = crossed(offset, ray.way);
    float facing = inner(normal, ray.way);
    if (facing == 0.0f)
        return missed();
    float u = -inner(q, turn) / facing, v = inner(p, turn) / facing, t = -inner(normal, offset) / facing;
    if (!(u > -slack && v > -slack && u + v < 1.0f + slack && t > 0.0f && t < nearest))
        return missed();
    Meeting met = {t, scaled(normal, -1.0f / facing)};
    if (m.normals != 0) {
        Vec sum = thrice(0.0f), weights = vec(1.0f - u - v, u, v);
        for (int k = 0; k < 3; k++) {
            Vec own = normal_of(atlas, m, 3 * item + k);
            sum = plus_scaled(sum, own, inner(own, met.normal) < 0.0f ? -part(weights, k) : part(weights, k));
        }
        met.normal = sum;
    }
    return met;
}

/* A mesh or points. With `any`, the first that is found will do. */
FN Meeting meet_items(Field atlas, Shape s, Ray ray, Stretch box, bool any) {
    Model m = s.model;
    /* In the geometry's units, and from near by, which keeps precision. */
    Ray own = {scaled(plus_scaled(ray.from, ray.way, box.enter), 1.0f / m.scale), ray.way};
    Vec margin = thrice((m.radius + 1e-3f) / m.scale);
    Meeting best = missed();
    float nearest = (box.leave - box.enter) / m.scale;
    for (int node = 0; node < m.node_count && !(any && best.t < ENDLESS);) {
        int i = m.nodes + NODE_WORDS * node;
        Stretch in_node =
            through_box(own.from, own.way, minus(vec_at(atlas, i), margin), plus(vec_at(atlas, i + 3), margin));
        if (in_node.enter > smaller(in_node.leave, nearest)) {
            node = get_int(atlas, i + NODE_SKIP);
            continue;
        }
        Pair items = items_in(atlas, m, node++);
        for (int k = items.first; k < items.second; k++) {
            Meeting met = s.body.shape == MESH
                              ? meet_triangle(atlas, m, k, own, nearest)
                              : meet_sphere(minus(own.from, corner_of(atlas, m, k)), own.way, m.radius / m.scale);
            if (met.t < nearest) {
                nearest = met.t;
                best.t = box.enter + met.t * m.scale;
                best.normal = met.normal;
            }
        }
    }
    return best;
}

#endif
#endif
