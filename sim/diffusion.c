/* Viscosity and conduction, by second-order Runge-Kutta-Legendre stages (Meyer, Balsara and Aslam 2014). Enough stages
 * are stable for any step, and need no sums across slabs. They work on the change, which keeps its precision. */
#include "sim/sim.h"

/* The Laplacian's largest eigenvalue is 12. The rest leaves the finest ripple some damping. */
static const double stiffest = 14;

typedef struct Diffusion {
    bw_sim *sim;
    int face;
    double number; /* diffusivity x time / cell size^2 */
} Diffusion;

/* A faster diffusion would only take longer to level the whole domain. */
static Diffusion diffusion_of(bw_sim *sim, int face, double diffusivity, double seconds) {
    double cell = sim->plan.grid.cell_size, cells = sim->scene.domain.resolution;
    return (Diffusion){sim, face, fmin(diffusivity * seconds / (cell * cell), cells * cells)};
}

static void launch(Diffusion d, diffuse_Args args, diffuse_Fields fields, bool is_change) {
    for (int side = 0; side < 6; side++) {
        args.edges[side] = bw_edge_at(d.sim, side, d.face);
        args.edges[side].value = is_change ? 0 : args.edges[side].value;
    }
    args.has_base = fields.base != nullptr;
    fields.kinds = &d.sim->kinds;
    bw_diffuse(&d.sim->team, d.face, bw_box_padded(&d.sim->layout), args, fields);
}

static double weight_of(double stage) {
    return stage < 2 ? 1.0 / 3 : (stage * stage + stage - 2) / (2 * stage * (stage + 1));
}

/* result = start + share x the change. `result` first holds what other causes alone would make of that. */
static void diffuse(Diffusion d, bw_array *result, bw_array *start, double share) {
    bw_pool *pool = &d.sim->pool;
    bw_array *rate = bw_pool_take(pool), *changes[2] = {bw_pool_take(pool), bw_pool_take(pool)};
    float others = result == start ? 0 : (float)(1 / share);
    launch(d, (diffuse_Args){.spread = (float)d.number, .own = -others, .second = others},
           (diffuse_Fields){.result = rate, .values = start, .second = result}, false);

    int stages = (int)fmax(2, ceil((sqrt(9 + 8 * stiffest * d.number) - 1) / 2));
    double width = 4.0 / ((double)stages * stages + stages - 2);
    /* The first stage's change is a multiple of the rate, and is not stored. */
    bw_array *last = rate, *before = nullptr;
    double last_factor = width / 3, before_factor = 0;
    for (int j = 2; j <= stages; j++) {
        double factor = j == stages ? share : 1;
        double mu = factor * (2.0 * j - 1) / j * weight_of(j) / weight_of(j - 1);
        double nu = -factor * (j - 1.0) / j * weight_of(j) / weight_of(j - 2);
        bw_array *next = j == stages ? result : changes[j % 2];
        launch(d,
               (diffuse_Args){.spread = (float)(mu * width * d.number * last_factor),
                              .own = (float)(mu * last_factor),
                              .second = (float)(nu * before_factor),
                              .third = (float)(mu * width * weight_of(j - 1))},
               (diffuse_Fields){next, last, before, rate, .base = j == stages ? start : nullptr}, true);
        before = last;
        before_factor = last_factor;
        last = next;
        last_factor = 1;
    }
    bw_pool_give(pool, rate);
    bw_pool_give(pool, changes[0]);
    bw_pool_give(pool, changes[1]);
}

void bw_conduct(bw_sim *sim, double seconds) {
    if (sim->scene.fluid.conduction > 0)
        diffuse(diffusion_of(sim, CENTRES, sim->scene.fluid.conduction, seconds), sim->temperature, sim->temperature,
                1);
}

/* Viscosity works against the forces and the last pair's pressure, so that a steady flow stays steady in long steps.
 * The reflection doubles what is added here. */
bw_status bw_add_viscosity(bw_sim *sim, bw_velocity forced, bw_velocity carried, double step, bw_error *error) {
    if (sim->scene.fluid.viscosity == 0)
        return BW_OK;
    BW_TRY(bw_apply_pressure(sim, forced, step, error));
    for (int face = 0; face < 3; face++)
        diffuse(diffusion_of(sim, face, sim->scene.fluid.viscosity, 2 * step), forced.along[face], carried.along[face],
                0.5);
    return bw_apply_pressure(sim, forced, -step, error);
}
