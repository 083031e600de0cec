/* The step: second-order advection-reflection (Narain, Zehnder and Thomaszewski 2019).
 *
 * The first step of a pair sweeps along X, Y and Z and the second along Z, Y and X, which makes the splitting
 * second order. Forces act at the middle of the pair, and the reflection carries them into its second step. */
#include <float.h>
#include <math.h>

#include "sim/sim.h"

/* The most that one sweep moves, in cells, and the most of its volume that a cell may lose. A step that would
 * exceed either is swept in parts, so that halos always suffice and no velocity is clamped. */
static const double longest_sweep = REACH / 2.0, most_squeeze = 0.97;

typedef struct Step {
    bw_sim *sim;
    double seconds, end;
    bw_velocity flow;
    int first_axis;
} Step;

static bw_velocity take_velocity(bw_pool *pool) {
    bw_velocity u;
    for (int axis = 0; axis < 3; axis++)
        u.along[axis] = bw_pool_take(pool);
    return u;
}

static void give_velocity(bw_pool *pool, bw_velocity u) {
    for (int axis = 0; axis < 3; axis++)
        bw_pool_give(pool, u.along[axis]);
}

static void replace(bw_pool *pool, bw_array **field, bw_array *next) {
    bw_pool_give(pool, *field);
    *field = next;
}

static int sweep_axis(const Step *step, int sweep) { return step->first_axis == 0 ? sweep % 3 : 2 - sweep % 3; }

/* Uses up `u`, unless it is the flow. */
static bw_velocity advect_velocity(const Step *step, bw_velocity u, int parts) {
    bw_sim *sim = step->sim;
    advect_Args args = {(float)(step->seconds / parts / sim->plan.grid.cell_size),
                        0,
                        {sim->outside[0], sim->outside[1], sim->outside[2]}};
    for (int sweep = 0; sweep < 3 * parts; sweep++) {
        int axis = sweep_axis(step, sweep);
        bw_velocity next = take_velocity(&sim->pool);
        args.squeeze = (float)(1 - sweep % 3);
        bw_advect(&sim->team, axis, bw_box_padded(&sim->layout), args,
                  (advect_Fields){next.along[0], next.along[1], next.along[2], u.along[0], u.along[1], u.along[2],
                                  step->flow.along[axis], &sim->kinds, &sim->spans[axis]});
        if (u.along[0] != step->flow.along[0])
            give_velocity(&sim->pool, u);
        u = next;
    }
    return u;
}

/* The second may be the first again. Parts go to and fro across the axes, so that each shares a sweep with the next. */
static void transport_pair(const Step *step, int parts, bw_array **first, bw_array **second, const double decay[2]) {
    bw_sim *sim = step->sim;
    bw_array *const *flow = step->flow.along;
    float cells = (float)(step->seconds / parts / sim->plan.grid.cell_size);
    for (int sweep = 0; sweep <= 2 * parts; sweep++) {
        bool is_first = sweep == 0, is_last = sweep == 2 * parts;
        int outer = sweep % 4 < 2 ? step->first_axis : 2 - step->first_axis, axis = sweep % 2 == 1 ? 1 : outer;
        transport_Args args = {cells, -cells, cells, 1, 1, second == &sim->temperature ? -FLT_MAX : 0};
        if (axis != 1) {
            args.before = is_first ? 0 : cells;
            args.after = is_last ? 0 : -cells;
            args.cells = args.before - args.after;
        }
        args.keep_density = is_last ? (float)exp(-decay[0] * step->seconds) : 1;
        args.keep_temperature = is_last ? (float)exp(-decay[1] * step->seconds) : 1;
        bw_array *next[2] = {bw_pool_take(&sim->pool), bw_pool_take(&sim->pool)};
        bw_transport(&sim->team, axis == 1 && outer == 2 ? ALONG_Y_AFTER_Z : axis, bw_box_padded(&sim->layout), args,
                     (transport_Fields){next[0], next[1], *first, *second, flow[axis], flow[outer],
                                        axis == 1 ? flow[2 - outer] : nullptr, &sim->spans[axis]});
        replace(&sim->pool, first, next[0]);
        replace(&sim->pool, second, next[1]);
    }
}

/* With fading and cooling. */
static void transport_scalars(const Step *step, int parts) {
    bw_sim *sim = step->sim;
    double fade = sim->scene.fluid.fade;
    const double decays[BW_SCALARS] = {fade, sim->scene.fluid.cooling, 0, fade, fade, fade};
    int used[BW_SCALARS + 1], count = 0;
    for (int k = 0; k < BW_SCALARS; k++)
        if (sim->scalars[k])
            used[count++] = k;
    for (int k = 0; k < count; k += 2) {
        int first = used[k], second = used[k + 1 < count ? k + 1 : k];
        transport_pair(step, parts, &sim->scalars[first], &sim->scalars[second],
                       (double[]){decays[first], decays[second]});
    }
}

/* Carries the velocity and the scalars with the flow, and runs the emitters. */
static bw_status carry(const Step *step, bw_velocity *u, bw_error *error) {
    bw_sim *sim = step->sim;
    double tally[TALLY_SLOTS], cells = step->seconds / sim->plan.grid.cell_size;
    double parts = fmax(1, ceil(sim->speed * cells / longest_sweep));
    if (parts > BW_MAX_STEPS)
        return bw_fail(error, BW_ERROR_SOLVER, "the simulation blew up in frame %d: the speed leapt to %.3g m/s",
                       sim->stats.frame, sim->speed);
    *u = advect_velocity(step, *u, (int)parts);
    bw_note_emitters(sim);
    BW_TRY(bw_sim_animate(sim, step->end, error));
    BW_TRY(bw_team_collect(&sim->team, tally, error));
    BW_TRY(bw_sim_stage(sim, step->end, error));
    bw_end_stage(sim, BW_STAGE_VELOCITY);
    /* In parts, a cell is squeezed both ways along both outer axes, and a shared sweep goes twice as far. */
    if (parts > 1 || (tally[PEAK_A] + sim->swelling) * cells > most_squeeze)
        parts = ceil(cells * fmax(2 * sim->speed / longest_sweep, (tally[PEAK_B] + sim->swelling) / most_squeeze));
    if (!(parts <= BW_MAX_STEPS))
        return bw_fail(error, BW_ERROR_SOLVER, "the simulation blew up in frame %d: the air swells too fast",
                       sim->stats.frame);
    transport_scalars(step, (int)parts);
    bw_end_stage(sim, BW_STAGE_SCALARS);
    bw_run_emitters(sim, *u, step->end, step->seconds);
    bw_touch_walls(sim, *u, step->seconds);
    bw_end_stage(sim, BW_STAGE_EMITTERS);
    sim->stats.steps++;
    return BW_OK;
}

/* For one step. Its expansion is spread over the pair. */
static void burn(bw_sim *sim, double step) {
    const bw_fire *fire = &sim->scene.fire;
    if (!sim->fuel)
        return;
    bw_burn(&sim->team, 0, bw_box_runs(&sim->layout),
            (burn_Args){(float)fire->ignition, (float)-expm1(-fire->burn_rate * step), (float)fire->heat,
                        (float)fire->soot, (float)(fire->expansion * sim->plan.grid.cell_size / (2 * step))},
            (burn_Fields){sim->density, sim->temperature, sim->fuel, sim->expansion, &sim->kinds});
    sim->swells = true;
}

/* Heat comes half before the forces and half after, so that they see the middle of the pair. */
static bw_status add_forces(bw_sim *sim, bw_velocity forced, bw_velocity u, double time, double step, bw_error *error) {
    if (sim->expansion)
        bw_clear(sim, sim->expansion);
    sim->swells = false;
    burn(sim, step);
    bw_conduct(sim, step);
    bw_add_forces(sim, forced, u, time, step);
    BW_TRY(bw_add_viscosity(sim, forced, u, step, error));
    burn(sim, step);
    bw_conduct(sim, step);
    bw_end_stage(sim, BW_STAGE_FORCES);
    return BW_OK;
}

bw_status bw_step_pair(bw_sim *sim, double time, double step, double end, bw_error *error) {
    bw_velocity flow = sim->velocity, u = flow;

    BW_TRY(carry(&(Step){sim, step, time + step, flow, 0}, &u, error));
    bw_velocity forced = take_velocity(&sim->pool);
    BW_TRY(add_forces(sim, forced, u, time + step, step, error));
    BW_TRY(bw_reflect_velocity(sim, forced, u, flow, step, error));
    give_velocity(&sim->pool, forced);
    bw_end_stage(sim, BW_STAGE_PRESSURE);

    BW_TRY(carry(&(Step){sim, step, end, flow, 2}, &u, error));
    give_velocity(&sim->pool, flow);
    sim->velocity = u;
    BW_TRY(bw_move_colliders(sim, end, error));
    bw_end_stage(sim, BW_STAGE_EMITTERS);
    BW_TRY(bw_project_velocity(sim, u, step, error));
    bw_end_stage(sim, BW_STAGE_PRESSURE);
    return BW_OK;
}
