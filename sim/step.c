/* The step: second-order advection-reflection (Narain, Zehnder and Thomaszewski 2019).
 *
 * The first step of a pair sweeps along X, Y and Z and the second along Z, Y and X, which makes the splitting
 * second order. Forces act at the middle of the pair, and the reflection carries them into its second step. */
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

static void end_stage(bw_sim *sim, bw_stage stage) {
    if (!sim->times_stages)
        return;
    bw_team_settle(&sim->team);
    double now = bw_milliseconds();
    sim->stats.stage_ms[stage] += now - sim->stage_start;
    sim->stage_start = now;
}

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

/* With fading and cooling. */
static void transport_scalars(const Step *step, int parts) {
    bw_sim *sim = step->sim;
    double seconds = step->seconds / parts;
    float cells = (float)(seconds / sim->plan.grid.cell_size);
    const transport_Args stages[] = {{cells, 0, -cells, 1, 1},
                                     {cells, -cells, cells, 1, 1},
                                     {cells, cells, 0, (float)exp(-sim->scene.fluid.fade * seconds),
                                      (float)exp(-sim->scene.fluid.cooling * seconds)}};
    for (int sweep = 0; sweep < 3 * parts; sweep++) {
        int axis = sweep_axis(step, sweep), variant = axis == 1 && step->first_axis == 2 ? ALONG_Y_AFTER_Z : axis;
        bw_array *density = bw_pool_take(&sim->pool), *temperature = bw_pool_take(&sim->pool);
        bw_array *const *flow = step->flow.along;
        bw_transport(&sim->team, variant, bw_box_padded(&sim->layout), stages[sweep % 3],
                     (transport_Fields){density, temperature, sim->density, sim->temperature, flow[axis],
                                        flow[step->first_axis], flow[2 - step->first_axis], &sim->kinds,
                                        &sim->spans[axis]});
        replace(&sim->pool, &sim->density, density);
        replace(&sim->pool, &sim->temperature, temperature);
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
    BW_TRY(bw_sim_animate(sim, step->end, error));
    BW_TRY(bw_team_collect(&sim->team, tally, error));
    end_stage(sim, BW_STAGE_VELOCITY);
    transport_scalars(step, (int)fmax(parts, ceil(tally[PEAK_A] * cells / most_squeeze)));
    end_stage(sim, BW_STAGE_SCALARS);
    bw_run_emitters(sim, *u, step->end, step->seconds);
    end_stage(sim, BW_STAGE_EMITTERS);
    sim->stats.steps++;
    return BW_OK;
}

bw_curls bw_take_curls(bw_sim *sim, bw_velocity velocity) {
    bw_curls curls;
    bw_array **curl = curls.parts, *const *u = velocity.along;
    for (int k = 0; k < BW_COUNT(curls.parts); k++)
        curl[k] = bw_pool_take(&sim->pool);
    bw_curl(&sim->team, 0, bw_box_padded(&sim->layout), (curl_Args){0},
            (curl_Fields){curl[0], curl[1], curl[2], curl[3], u[0], u[1], u[2], &sim->kinds});
    return curls;
}

void bw_give_curls(bw_sim *sim, bw_curls curls) {
    for (int k = 0; k < BW_COUNT(curls.parts); k++)
        bw_pool_give(&sim->pool, curls.parts[k]);
}

static bw_velocity add_forces(bw_sim *sim, bw_velocity u, double seconds) {
    const bw_fluid *fluid = &sim->scene.fluid;
    bool confined = fluid->vorticity > 0;
    bw_curls curls = confined ? bw_take_curls(sim, u) : (bw_curls){0};
    bw_array *const *curl = curls.parts;
    bw_velocity next = take_velocity(&sim->pool);
    bw_accelerate(&sim->team, confined, bw_box_padded(&sim->layout),
                  (accelerate_Args){(float)(fluid->buoyancy * seconds),
                                    (float)(fluid->weight * seconds),
                                    (float)(fluid->vorticity * seconds),
                                    {sim->outside[0], sim->outside[1], sim->outside[2]}},
                  (accelerate_Fields){next.along[0], next.along[1], next.along[2], u.along[0], u.along[1], u.along[2],
                                      sim->density, sim->temperature, curl[0], curl[1], curl[2], curl[3], &sim->kinds});
    bw_give_curls(sim, curls);
    end_stage(sim, BW_STAGE_FORCES);
    return next;
}

bw_status bw_step_pair(bw_sim *sim, double time, double step, bw_error *error) {
    bw_velocity flow = sim->velocity, u = flow;

    BW_TRY(carry(&(Step){sim, step, time + step, flow, 0}, &u, error));
    bw_velocity forced = add_forces(sim, u, step);
    BW_TRY(bw_reflect_velocity(sim, forced, u, flow, step, error));
    give_velocity(&sim->pool, forced);
    end_stage(sim, BW_STAGE_PRESSURE);

    BW_TRY(carry(&(Step){sim, step, time + 2 * step, flow, 2}, &u, error));
    give_velocity(&sim->pool, flow);
    sim->velocity = u;
    BW_TRY(bw_project_velocity(sim, u, step, error));
    end_stage(sim, BW_STAGE_PRESSURE);
    return BW_OK;
}
