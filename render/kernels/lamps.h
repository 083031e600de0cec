/* Light that spreads from a place: point lights, spot lights and fire. */
#ifndef BW_LAMPS_H
#define BW_LAMPS_H

#include "render/kernels/light.h"

#define GLEAM_FLOATS 7

/* The Gleam in each brick: of every hearth on the other grid, and of the bricks round it. */
STRUCT(gleam_Args) { float strength, grain; };
#define gleam_FIELDS(F)       \
    F(WRITE, firelight, HERE) \
    F(READ, hearths, HERE)    \
    F(READ, bricks, HERE)
DECLARE(gleam, POINTS, 0);

/* Optical depth towards each lamp, at half the resolution of the other grid, which is the light grid. */
STRUCT(lamp_shadow_Args) {
    Lamps lamps;
    Vec size;
    float grain;
};
#define lamp_shadow_FIELDS(F) \
    F(WRITE, depth, HERE)     \
    F(READ, murk, HERE)       \
    F(READ, clearance, HERE)  \
    F(READ, firelight, HERE)
DECLARE(lamp_shadow, POINTS, 0);

#ifdef KERNEL_BODIES

/* The firelight at a point. The way to its sources, and their radius, are sums weighted by luminance. */
STRUCT(Gleam) {
    Vec color, offset;
    float radius;
};

/* A surface with this normal takes light as it faces it. Smoke has a normal of zero, and takes it all. */
FN Gleam with_hearth(Gleam sum, Hearth h, Vec p, Vec normal, float strength, float blur) {
    Vec offset = minus(h.centre, p);
    float radius = sqrtf(h.spread), squared = inner(offset, offset) + h.spread + blur;
    float facing = 1.0f;
    if (inner(normal, normal) > 0.0f) { /* a wide source also reaches a little way round */
        float height = inner(offset, normal);
        facing = bounded(0.5f * (height + sqrtf(height * height + 0.3f * h.spread) - 0.1f * radius) / sqrtf(squared),
                         0.0f, 1.0f);
    }
    /* Thick smoke keeps in the light of its own heart. */
    Vec color = scaled(h.power, strength * facing / (squared * (1.0f + 2.0f * h.murk * radius)));
    Gleam more = {plus(sum.color, color), plus_scaled(sum.offset, offset, luminance(color)),
                  sum.radius + radius * luminance(color)};
    return more;
}

FN Gleam gleam_of_all(Field hearths, int count, Vec p, Vec normal, float strength) {
    Gleam sum = {thrice(0.0f), thrice(0.0f), 0.0f};
    for (int k = 0; k < count; k++)
        if (get(hearths, k * HEARTH_FLOATS) > 0.0f)
            sum = with_hearth(sum, hearth_at(hearths, k), p, normal, strength, 1.0f);
    return sum;
}

/* Shadows are cast as if by one lamp, in the midst of the fire that counts most here. */
FN Beam beam_of_gleam(Gleam gleam) {
    float share = 1.0f / larger(luminance(gleam.color), 1e-20f);
    float away = norm(scaled(gleam.offset, share)), radius = gleam.radius * share;
    float blur = bounded(1.5f * radius / (away + 1.0f), 0.02f, 0.4f);
    Beam beam = {unit(scaled(gleam.offset, share)), gleam.color, larger(away - radius, 0.0f), -blur, blur};
    return beam;
}

FN Beam lamp_beam(Lamp lamp, Vec p) {
    Vec offset = minus(lamp.position, p), towards = unit(offset);
    float away = larger(norm(offset), lamp.radius), blur = bounded(lamp.radius / away, 0.01f, 0.4f);
    float cone = eased((-inner(towards, lamp.axis) - lamp.outer) / (lamp.inner - lamp.outer));
    Beam beam = {towards, scaled(lamp.color, cone / (away * away)), norm(offset), -blur, blur};
    return beam;
}

FN Beam beam_in_grid(Lamps lamps, int lamp, Field firelight, Layout light, float grain, Vec p) {
    if (lamp < lamps.count)
        return lamp_beam(lamps.lamp[lamp], p);
    Corners c = corners_round(coarser(light, BRICK), scaled(p, 1.0f / (BRICK * grain)));
    Gleam sum = {thrice(0.0f), thrice(0.0f), 0.0f};
    for (int k = 0; k < 8; k++) {
        int i = corner_index(c, k) * GLEAM_FLOATS;
        sum.color = plus_scaled(sum.color, vec_at(firelight, i), corner_weight(c, k));
        sum.offset = plus_scaled(sum.offset, vec_at(firelight, i + 3), corner_weight(c, k));
        sum.radius += get(firelight, i + 6) * corner_weight(c, k);
    }
    return beam_of_gleam(sum);
}

KERNEL(gleam) {
    const int near = 2;
    float width = BRICK * a.grain;
    Vec p = scaled(centre_of(at), width);
    Gleam sum = gleam_of_all(f.hearths, at.other.plane * at.other.nz, p, thrice(0.0f), a.strength);
    for (int z = larger_int(at.z - near, 0); z < smaller_int(at.z + near + 1, at.grid.nz); z++)
        for (int y = larger_int(at.y - near, 0); y < smaller_int(at.y + near + 1, at.grid.ny); y++)
            for (int x = larger_int(at.x - near, 0); x < smaller_int(at.x + near + 1, at.grid.nx); x++) {
                int i = index_of(at.grid, x, y, z);
                if (get(f.bricks, i * HEARTH_FLOATS) <= 0.0f)
                    continue;
                Hearth h = hearth_at(f.bricks, i);
                float fade = eased(to_float(near) + 0.5f - norm(minus(h.centre, p)) / width);
                sum = with_hearth(sum, h, p, thrice(0.0f), a.strength * fade, 0.5f * width * width);
            }
    put_vec(f.firelight, at.i * GLEAM_FLOATS, sum.color);
    put_vec(f.firelight, at.i * GLEAM_FLOATS + 3, sum.offset);
    put(f.firelight, at.i * GLEAM_FLOATS + 6, sum.radius);
}

KERNEL(lamp_shadow) {
    int count = a.lamps.count + a.lamps.has_fire;
    Layout bricks = coarser(at.other, BRICK);
    Vec q = scaled(centre_of(at), 2.0f); /* in light cells, as is all that follows */
    for (int lamp = 0; lamp < count; lamp++) {
        Beam beam = beam_in_grid(a.lamps, lamp, f.firelight, at.other, a.grain, scaled(q, a.grain));
        Stretch s = through_box(q, beam.towards, thrice(0.0f), scaled(a.size, 1.0f / a.grain));
        float end = smaller(s.leave, beam.reach / a.grain), depth = 0.0f;
        for (int k = 0; 2.0f * to_float(k) < end; k++) {
            Vec here = plus_scaled(q, beam.towards, 2.0f * to_float(k) + 1.0f);
            int clearance = clearance_at(f.clearance, bricks, here);
            if (clearance > 1)
                k += (clearance - 2) * BRICK / 2;
            else
                depth += smaller(end - 2.0f * to_float(k), 2.0f) *
                         trilinear(f.murk, 1, 0, corners_round(at.grid, scaled(here, 0.5f)));
        }
        put(f.depth, at.i * count + lamp, depth);
    }
}

#endif
#endif
