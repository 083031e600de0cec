/* Burning. */
#ifndef BW_FIRE_H
#define BW_FIRE_H

#include "sim/kernels/common.h"

/* `share` of the warm fuel burns. The other factors are for each unit that does. */
STRUCT(burn_Args) { float ignition, share, heat, soot, swell; };
#define burn_FIELDS(F)            \
    F(WRITE, density, EDITED)     \
    F(WRITE, temperature, EDITED) \
    F(WRITE, fuel, EDITED)        \
    F(WRITE, expansion, EDITED)   \
    F(READ, kinds, HERE)
DECLARE(burn, RUNS, 0);

#ifdef KERNEL_BODIES

/* Fuel burnt each second. */
FN float flame_of(float fuel, float temperature, float ignition, float burn_rate) {
    return temperature < ignition ? 0.0f : burn_rate * fuel;
}

KERNEL(burn) {
    Lanes fuel = only(has(load_bytes(f.kinds, at.i), FLUID), load(f.fuel, at.i));
    if (!some(less(zeros(), fuel)))
        return;
    Lanes temperature = load(f.temperature, at.i), density = load(f.density, at.i), expansion = load(f.expansion, at.i);
    Lanes burnt = pick(less(temperature, splat(a.ignition)), zeros(), a.share * fuel);
    Mask burns = less(zeros(), burnt);
    store(f.fuel, at.i, fuel - burnt);
    store(f.density, at.i, mad(splat(a.soot), burnt, density));
    store(f.temperature, at.i, pick(burns, mad(splat(a.heat), burnt, temperature), temperature));
    store(f.expansion, at.i, pick(burns, mad(splat(a.swell), burnt, expansion), expansion));
}

#endif
#endif
