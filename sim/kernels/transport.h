/* Two scalars, such as density and temperature, moved along one axis in flux form, so that they are conserved and cross
 * no closed face.
 *
 * One sweep alone compresses the air, so each cell holds a volume of it, 1 before the first sweep and after the
 * last (Easter 1993). A face passes whole upstream cells and then part of one until its volume is used up. Values
 * stay within their first range as long as every volume stays positive, which the host sees to. */
#include "sim/kernels/advect.h"

/* Variants. Y is always the middle sweep. */
#define ALONG_X 0
#define ALONG_Y_AFTER_X 1
#define ALONG_Z 2
#define ALONG_Y_AFTER_Z 3

STRUCT(transport_Args) {
    float cells;         /* moved at 1 m/s */
    float before, after; /* a cell's volume is 1 + this x the stretch of the axis that sets it */
    float keep_density, keep_temperature;
    float coldest; /* the least that the second scalar can be */
};

#define transport_FIELDS(F)                                      \
    F(WRITE, new_density, HERE)                                  \
    F(WRITE, new_temperature, HERE)                              \
    F(GATHER, density, SWEEP_REACH(variant))                     \
    F(GATHER, temperature, SWEEP_REACH(variant))                 \
    F(GATHER, flow, SWEEP_REACH(variant))                        \
    F(GATHER, earlier, variant == ALONG_Y_AFTER_Z ? NEAR : FLAT) \
    F(READ, later, variant == ALONG_Y_AFTER_X ? NEAR : FLAT)     \
    F(GATHER, spans, HERE)
DECLARE(transport, RUNS, 0);

/* Air comes in at ambient temperature. This warms what a wall has blown in, so many cells deep. */
STRUCT(warm_inflow_Args) {
    int side;
    float cells, temperature;
};
#define warm_inflow_FIELDS(F)   \
    F(WRITE, temperature, HERE) \
    F(READ, spans, HERE)
DECLARE(warm_inflow, POINTS, 0);

#ifdef KERNEL_BODIES

/* A scalar round the cell that a face draws from, and how much of it the face has passed. */
STRUCT(Donor) { Lanes behind, own, ahead, passed; };

/* The volume that crosses a face, and the volume in the cell that it leaves. */
STRUCT(Crossing) {
    Mask rising;
    Lanes moved, volume;
};

STRUCT(Flux) { Lanes density, temperature; };

/* `side` is 0 for a cell's low face and 1 for its high one. */
FN Donor donor_of(Window s, int side, Mask rising) {
    Lanes low2 = side == 0 ? s.low2 : s.low1, low1 = side == 0 ? s.low1 : s.middle;
    Lanes high1 = side == 0 ? s.middle : s.high1, high2 = side == 0 ? s.high1 : s.high2;
    Donor d = {pick(rising, low2, high2), pick(rising, low1, high1), pick(rising, high1, low1), zeros()};
    return d;
}

/* Adds the mean of a parabola over the leading `share` of the donor, under Koren's limiter. */
FN Lanes drawn(Donor d, Lanes rest, Lanes share) {
    Lanes rise = d.ahead - d.own, fall = d.own - d.behind;
    Lanes slope = mad(mad(share, splat(1.0f / 6), splat(1.0f / 6)), fall - rise, 0.5f * rise);
    slope = least(most(slope, least(most(rise, fall), zeros())), most(least(rise, fall), zeros()));
    return mad(rest, mad(1.0f - share, slope, d.own), d.passed);
}

/* Cells beyond an open wall are not under the host's bound, but hold nothing. */
FN Lanes volume_of(Lanes growth, float scale) { return most(mad(growth, splat(scale), splat(1.0f)), splat(0.01f)); }

FN Lanes volume_along(Field f, Place at, int axis, int k, int across, float scale) {
    return volume_of(diagonal(f, at, axis, k, across, 1) - along(f, at, axis, k), scale);
}

FN Crossing crossing_at(int side, int axis, int across, Place at, transport_Args a, Field flow, Field setter,
                        Mask fluid, Ints span) {
    /* A collider's faces move, but let nothing through. */
    Lanes moved = only(both(fluid, has(span, side == 0 ? 7 : 7 << 4)), along(flow, at, axis, side) * a.cells);
    Mask rising = less(zeros(), moved);
    Crossing c = {rising, magnitude(moved),
                  pick(rising, volume_along(setter, at, axis, side - 1, across, a.before),
                       volume_along(setter, at, axis, side, across, a.before))};
    return c;
}

FN Lanes amount_in(Window s) {
    return magnitude(s.low2) + magnitude(s.low1) + magnitude(s.middle) + magnitude(s.high1) + magnitude(s.high2);
}

FN Flux flux_from(Donor density, Donor temperature, Crossing c) {
    Lanes share = c.moved * inverse(c.volume), sense = pick(c.rising, splat(1.0f), splat(-1.0f));
    Flux flux = {sense * drawn(density, c.moved, share), sense * drawn(temperature, c.moved, share)};
    return flux;
}

/* Replaces the flux where it takes whole cells. That is rare, and reads its cells afresh to spare registers. */
FN Flux reaching_far(Flux flux, int side, int axis, int across, Place at, transport_Args a, transport_Fields f,
                     Field setter, Crossing c, Ints span) {
    Mask far = less(c.volume, c.moved), whole = far;
    if (!some(far))
        return flux;
    int next = stride(at.grid, axis);
    Ints own = pick_ints(c.rising, splat_int((side - 1) * next), splat_int(side * next)), ahead = own;
    Ints upstream = pick_ints(c.rising, splat_int(-next), splat_int(next));
    /* Cells behind the donor: the same number from both sides of the face. */
    Ints spare = pick_ints(c.rising, room_below(span) + (side - 1), room_above(span) - side);
    spare = pick_ints(far, least_ints(spare, splat_int(REACH - 1)), splat_int(0));
    Lanes density = zeros(), temperature = zeros();
    for (int k = 1; k < REACH && some(whole); k++) {
        density = pick(whole, mad(c.volume, gather(f.density, at.i, own), density), density);
        temperature = pick(whole, mad(c.volume, gather(f.temperature, at.i, own), temperature), temperature);
        Mask goes_on = both(whole, less_ints(splat_int(k < REACH - 1 ? 0 : REACH), spare));
        c.moved = pick(whole, only(goes_on, c.moved - c.volume), c.moved);
        ahead = pick_ints(goes_on, own, ahead);
        own = pick_ints(goes_on, own + upstream, own);
        spare = pick_ints(goes_on, spare - 1, spare);
        c.volume = volume_of(gather(setter, at.i + stride(at.grid, across), own) - gather(setter, at.i, own), a.before);
        whole = both(whole, less(c.volume, c.moved));
    }
    Ints behind = own + upstream * least_ints(spare, splat_int(1));
    Donor d = {gather(f.density, at.i, behind), gather(f.density, at.i, own), gather(f.density, at.i, ahead), density};
    Donor t = {gather(f.temperature, at.i, behind), gather(f.temperature, at.i, own),
               gather(f.temperature, at.i, ahead), temperature};
    Flux whole_flux = flux_from(d, t, c);
    Flux chosen = {pick(far, whole_flux.density, flux.density), pick(far, whole_flux.temperature, flux.temperature)};
    return chosen;
}

KERNEL(transport) {
    int axis = variant == ALONG_Y_AFTER_Z ? 1 : variant;
    int earlier = variant == ALONG_Y_AFTER_X ? 0 : variant == ALONG_Y_AFTER_Z ? 2 : axis;
    int later = axis == 1 ? 2 - earlier : axis;
    Field setter = axis == 1 ? f.earlier : f.flow;
    Ints span = load_bytes(f.spans, at.i);
    Mask fluid = has(span, FLUID_SPAN);
    expect(f.density, at);
    expect(f.temperature, at);
    expect(f.flow, at);
    expect_bytes(f.spans, at);
    if (axis == 1) {
        expect(f.earlier, at);
        expect(f.later, at);
    }
    Window density = window_at(f.density, at, axis), temperature = window_at(f.temperature, at, axis);
    Lanes before = volume_along(setter, at, axis, 0, earlier, a.before);
    Lanes after = volume_of(stretch(axis == 1 ? f.later : f.flow, at, later), a.after);

    Crossing down = crossing_at(0, axis, earlier, at, a, f.flow, setter, fluid, span);
    Crossing up = crossing_at(1, axis, earlier, at, a, f.flow, setter, fluid, span);

    /* Clean air that draws only on clean air stays clean. */
    Lanes beyond = most(down.moved - down.volume, up.moved - up.volume);
    if (!some(both(fluid, less(zeros(), most(beyond, amount_in(density) + amount_in(temperature)))))) {
        store(f.new_density, at.i, zeros());
        store(f.new_temperature, at.i, zeros());
        return;
    }
    if (some(has(span, NEAR_WALL))) {
        density = walled(density, room_below(span), room_above(span));
        temperature = walled(temperature, room_below(span), room_above(span));
    }
    Flux low = flux_from(donor_of(density, 0, down.rising), donor_of(temperature, 0, down.rising), down);
    Flux high = flux_from(donor_of(density, 1, up.rising), donor_of(temperature, 1, up.rising), up);
    if (some(less(zeros(), beyond))) {
        low = reaching_far(low, 0, axis, earlier, at, a, f, setter, down, span);
        high = reaching_far(high, 1, axis, earlier, at, a, f, setter, up, span);
    }
    Lanes spread = inverse(after);
    Lanes new_density = mad(before, density.middle, low.density - high.density) * spread * a.keep_density;
    Lanes new_temperature =
        mad(before, temperature.middle, low.temperature - high.temperature) * spread * a.keep_temperature;
    /* Only rounding can make the density negative. */
    store(f.new_density, at.i, only(fluid, flushed(most(zeros(), new_density))));
    store(f.new_temperature, at.i, only(fluid, flushed(most(splat(a.coldest), new_temperature))));
}

KERNEL(warm_inflow) {
    int c = coordinate(at, a.side >> 1), depth = (a.side & 1) == 0 ? c : cells_along(at.grid, a.side >> 1) - 1 - c;
    if (((get_byte(f.spans, at.i) >> (4 * (a.side & 1))) & 7) > depth)
        put(f.temperature, at.i, get(f.temperature, at.i) + a.temperature * smaller(a.cells - to_float(depth), 1.0f));
}

#endif
