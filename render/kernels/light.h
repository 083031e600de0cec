/* Smoke on the light grid, and what it hides of the suns and the sky. */
#ifndef BW_LIGHT_H
#define BW_LIGHT_H

#include "render/kernels/fire.h"

/* The mean of the other grid's cells. Variant 0 halves a grid that has `values` floats a cell. The others turn the
 * simulation's density into murk: 1 cell for cell, and 2 with `factor` cells to a side. */
STRUCT(shrink_Args) {
    int values, factor;
    float scale;
    Feather feather;
};
#define shrink_FIELDS(F)   \
    F(WRITE, coarse, HERE) \
    F(READ, fine, variant == 0 ? NEAR : variant == 1 ? HERE : FAR)
DECLARE(shrink, POINTS, 0);

/* 0 for bricks that hold smoke, or with variant 1 fire; else FAR_BRICKS. The other grid is the light grid. */
#define FAR_BRICKS 8
STRUCT(find_smoke_Args) { float threshold; };
#define find_smoke_FIELDS(F)  \
    F(WRITE, clearance, HERE) \
    F(READ, murk, FAR)        \
    F(READ, hearths, HERE)
DECLARE(find_smoke, POINTS, 0);

/* One pass for each axis turns that into the distance to smoke, in bricks. */
STRUCT(spread_Args) { int axis; };
#define spread_FIELDS(F)      \
    F(WRITE, clearance, HERE) \
    F(READ, before, HERE)
DECLARE(spread, POINTS, 0);

/* Optical depth towards one sun, for a few layers across an axis that its light follows (the variant). Each
 * cell marches back to the layer `done` and adds what that holds. */
#define LAYERS_A_LAUNCH 5

/* Where the ray meets a layer: cells along the two other axes in turn, and the bilinear weights from there. */
STRUCT(Tap) {
    int p, q;
    float weights[4];
};

STRUCT(shadow_Args) {
    int sun, suns; /* a cell has a value for each */
    int done, way; /* way is +1 or -1: towards the sun */
    float stretch; /* the way from one layer to the next */
    Tap taps[LAYERS_A_LAUNCH];
};
#define shadow_FIELDS(F) \
    F(WRITE, depth, FAR) \
    F(READ, murk, FAR)
DECLARE(shadow, POINTS, 0);

/* The share of the sky that shows through smoke, at one level of a pyramid: what the coarser level leaves a little
 * higher up, dimmed by this level's own smoke. The result replaces the level's murk. */
STRUCT(occlude_Args) {
    float width; /* of this level's cells, in light cells */
    int is_top;
};
#define occlude_FIELDS(F) \
    F(WRITE, level, HERE) \
    F(READ, above, HERE)
DECLARE(occlude, POINTS, 0);

#ifdef KERNEL_BODIES

FN float mean_within(Field fine, Place at, int n) {
    int gap = (n + REACH) / (REACH + 1), count = 0;
    float sum = 0.0f;
    /* A halo does not reach every plane of a very wide cell. */
    for (int z = at.z * n; z < smaller_int(at.z * n + smaller_int(n, REACH + 1), at.other.nz); z++)
        for (int y = at.y * n; y < smaller_int(at.y * n + n, at.other.ny); y += gap)
            for (int x = at.x * n; x < smaller_int(at.x * n + n, at.other.nx); x += gap, count++)
                sum += get(fine, index_of(at.other, x, y, z));
    return sum / to_float(count);
}

KERNEL(shrink) {
    if (variant == 0) {
        Corners eight = corners_round(at.other, scaled(centre_of(at), 2.0f));
        for (int k = 0; k < a.values; k++)
            put(f.coarse, at.i * a.values + k, trilinear(f.fine, a.values, k, eight));
        return;
    }
    int n = variant == 1 ? 1 : a.factor;
    float shown = feathered(a.feather, scaled(centre_of(at), to_float(n)));
    float density = n == 1 ? get(f.fine, index_of(at.other, at.x, at.y, at.z)) : mean_within(f.fine, at, n);
    float murk = smaller(a.scale * shown * density, 1e6f);
    /* Light that died within one cell would show the cells. */
    put(f.coarse, at.i, murk / (1.0f + murk));
}

KERNEL(find_smoke) {
    float peak = variant == 1 ? peak_of(hearth_at(f.hearths, at.i).power) : 0.0f;
    for (int z = at.z * BRICK; z < smaller_int(at.z * BRICK + BRICK, at.other.nz); z++) {
        UNROLL
        for (int k = 0; k < BRICK * BRICK; k++) {
            int x = smaller_int(at.x * BRICK + k % BRICK, at.other.nx - 1);
            int y = smaller_int(at.y * BRICK + k / BRICK, at.other.ny - 1);
            peak = larger(peak, get(f.murk, index_of(at.other, x, y, z)));
        }
    }
    put_int(f.clearance, at.i, peak > a.threshold ? 0 : FAR_BRICKS);
}

KERNEL(spread) {
    int c = coordinate(at, a.axis), nearest = FAR_BRICKS;
    for (int k = larger_int(-c, 1 - FAR_BRICKS); k < smaller_int(cells_along(at.grid, a.axis) - c, FAR_BRICKS); k++)
        nearest =
            smaller_int(nearest, larger_int(larger_int(k, -k), get_int(f.before, at.i + k * stride(at.grid, a.axis))));
    put_int(f.clearance, at.i, nearest);
}

/* In the layer that lies `k` cells along the axis; zero outside the grid. */
FN float sunward(Field values, int count, int value, Place at, int axis, int k, Tap tap) {
    int p = (axis + 1) % 3, q = (axis + 2) % 3, cp = coordinate(at, p) + tap.p, cq = coordinate(at, q) + tap.q;
    int i = at.i + (k * stride(at.grid, axis) + tap.p * stride(at.grid, p) + tap.q * stride(at.grid, q));
    float sum = 0.0f;
    UNROLL
    for (int corner = 0; corner < 4; corner++) {
        int dp = corner & 1, dq = corner >> 1;
        if (cp >= -dp && cp < cells_along(at.grid, p) - dp && cq >= -dq && cq < cells_along(at.grid, q) - dq)
            sum += tap.weights[corner] *
                   get(values, (i + dp * stride(at.grid, p) + dq * stride(at.grid, q)) * count + value);
    }
    return sum;
}

KERNEL(shadow) {
    int layers = (a.done - coordinate(at, variant)) * a.way;
    bool goes_on = a.done >= 0 && a.done < cells_along(at.grid, variant);
    float murk = 0.5f * get(f.murk, at.i), before = 0.0f;
    if (goes_on) {
        murk += 0.5f * sunward(f.murk, 1, 0, at, variant, layers * a.way, a.taps[layers - 1]);
        before = sunward(f.depth, a.suns, a.sun, at, variant, layers * a.way, a.taps[layers - 1]);
    }
    UNROLL
    for (int k = 1; k < LAYERS_A_LAUNCH; k++)
        if (k < layers)
            murk += sunward(f.murk, 1, 0, at, variant, k * a.way, a.taps[k - 1]);
    put(f.depth, at.i * a.suns + a.sun, before + murk * a.stretch);
}

FN float sky_from_above(Field above, Layout g, Place at) {
    return trilinear(above, 1, 0, corners_round(g, scaled(plus(centre_of(at), vec(0.0f, 1.0f, 0.0f)), 0.5f)));
}

KERNEL(occlude) {
    float open = a.is_top == 1 ? 1.0f : sky_from_above(f.above, at.other, at);
    put(f.level, at.i, open * (0.4f + 0.6f / (1.0f + a.width * get(f.level, at.i))));
}

#endif
#endif
