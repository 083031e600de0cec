/* From one frame to the next, in steps as long as the CFL number allows. */
#include <math.h>
#include <string.h>

#include "sim/sim.h"

static bw_status measure(bw_sim *sim, bw_error *error) {
    double tally[TALLY_SLOTS], cell = sim->plan.grid.cell_size;
    bw_array *const *u = sim->velocity.along;
    bw_measure(&sim->team, 0, bw_box_runs(&sim->layout), (measure_Args){0},
               (measure_Fields){u[0], u[1], u[2], sim->density, sim->temperature, &sim->kinds});
    BW_TRY(bw_team_collect(&sim->team, tally, error));
    for (int slot = 0; slot < TALLY_SLOTS; slot++)
        if (!isfinite(tally[slot]))
            return bw_fail(error, BW_ERROR_SOLVER, "the simulation blew up in frame %d: a field is out of range",
                           sim->stats.frame);
    sim->is_measured = true;
    sim->fluid_cells = tally[SUM_C];
    sim->peak_density = tally[PEAK_B];
    sim->peak_temperature = tally[PEAK_C];
    sim->stats.max_speed = tally[PEAK_A];
    sim->stats.mass = tally[SUM_A] * cell * cell * cell;
    sim->stats.divergence_after = sqrt(tally[SUM_B] / fmax(sim->fluid_cells, 1)) / cell;
    return BW_OK;
}

/* Widens the outlook by the scene as it is now. */
static void foresee(const bw_sim *sim, double start, double end, bw_outlook *outlook) {
    const bw_scene *scene = &sim->scene;
    const bw_grid *grid = &sim->plan.grid;
    double temperature = sim->peak_temperature, density = sim->peak_density;
    double across = grid->cell_size * fmax(grid->cells[0], fmax(grid->cells[1], grid->cells[2]));
    for (int k = 0; k < scene->emitter_count; k++) {
        const bw_emitter *emitter = &scene->emitters[k];
        if (emitter->start >= end || emitter->stop <= start)
            continue;
        density = fmax(density, sim->peak_density + emitter->density * (end - start));
        if (emitter->has_temperature)
            temperature = fmax(temperature, emitter->temperature);
        for (int axis = 0; axis < 3; axis++) {
            double travel = fmin(across, fabs(sim->ahead[k].body.position[axis] - emitter->body.position[axis]));
            outlook->speed = fmax(outlook->speed, travel / (end - start));
            if (emitter->has_velocity)
                outlook->speed = fmax(outlook->speed, fabs(emitter->velocity[axis]));
        }
    }
    outlook->acceleration =
        fmax(outlook->acceleration, fabs(scene->fluid.buoyancy) * temperature + fabs(scene->fluid.weight) * density);
}

static bw_status look_ahead(bw_sim *sim, double start, double end, bw_outlook *outlook, bw_error *error) {
    BW_TRY(bw_sim_animate(sim, end, error));
    memcpy(sim->ahead, sim->scene.emitters, sim->scene.emitter_count * sizeof *sim->ahead);
    foresee(sim, start, end, outlook);
    BW_TRY(bw_sim_animate(sim, start, error));
    foresee(sim, start, end, outlook);
    return BW_OK;
}

/* From (speed + 2 x step x acceleration) x step = cfl x cell size. */
static double steps_a_second(const bw_sim *sim, bw_outlook outlook) {
    double speed = fmax(sim->speed, outlook.speed), travel = sim->scene.time.cfl * sim->plan.grid.cell_size;
    return (speed + sqrt(speed * speed + 8 * outlook.acceleration * travel)) / (2 * travel);
}

static bw_status project(bw_sim *sim, bw_error *error) {
    if (!sim->is_measured)
        BW_TRY(measure(sim, error));
    double start = bw_milliseconds();
    BW_TRY(bw_project_velocity(sim, sim->velocity, sim->plan.grid.cell_size, error));
    sim->stats.ms += bw_milliseconds() - start;
    sim->velocity_is_projected = true;
    return measure(sim, error);
}

static void clear_counts(bw_sim *sim) {
    bw_stats old = sim->stats;
    sim->stats = (bw_stats){.frame = old.frame,
                            .time = old.time,
                            .divergence_before = old.divergence_before,
                            .divergence_after = old.divergence_after,
                            .max_speed = old.max_speed,
                            .mass = old.mass};
    memset(sim->team.traffic, 0, sizeof sim->team.traffic);
}

bw_status bw_sim_project(bw_sim *sim, bw_error *error) {
    clear_counts(sim);
    return bw_sim_agree(sim, project(sim, error), error);
}

static void note_traffic(bw_sim *sim) {
    const bw_traffic *busiest = sim->team.traffic;
    for (int s = 1; s < sim->team.count; s++)
        busiest = sim->team.traffic[s].bytes > busiest->bytes ? &sim->team.traffic[s] : busiest;
    sim->stats.messages = (int64_t)busiest->messages;
    sim->stats.message_bytes = (int64_t)busiest->bytes;
}

static bw_status take_pair(bw_sim *sim, bw_error *error) {
    double end = sim->stats.time;
    if (!sim->is_mid_frame || sim->outlook_edition != sim->edition) {
        sim->outlook = (bw_outlook){0};
        sim->outlook_edition = sim->edition;
        BW_TRY(look_ahead(sim, sim->time, end, &sim->outlook, error));
    }
    /* Rounding in the frame times must not cost a pair. */
    double pairs = fmax(1, ceil((end - sim->time) * steps_a_second(sim, sim->outlook) / 2 - 1e-6));
    if (sim->stats.steps + 2 * pairs > BW_MAX_STEPS)
        return bw_fail(
            error, BW_ERROR_SOLVER,
            "the simulation blew up in frame %d: at %.3g m/s and %.3g m/s^2 it would take more than %d steps",
            sim->stats.frame, fmax(sim->speed, sim->outlook.speed), sim->outlook.acceleration, BW_MAX_STEPS);
    double step = (end - sim->time) / (2 * pairs);
    BW_TRY(bw_step_pair(sim, sim->time, step, error));
    sim->is_mid_frame = pairs > 1;
    sim->time = sim->is_mid_frame ? sim->time + 2 * step : end;
    if (sim->is_mid_frame)
        return BW_OK;
    BW_TRY(bw_sim_animate(sim, end, error));
    return measure(sim, error);
}

static bw_status step(bw_sim *sim, bw_error *error) {
    if (!sim->velocity_is_projected)
        BW_TRY(project(sim, error));
    if (!sim->is_measured)
        BW_TRY(measure(sim, error));
    if (!sim->is_mid_frame) {
        clear_counts(sim);
        sim->stats.time = ++sim->stats.frame / sim->scene.time.fps;
    }
    uint64_t exchanges = sim->team.exchanges;
    double start = sim->stage_start = bw_milliseconds();
    BW_TRY(take_pair(sim, error));
    sim->stats.ms += bw_milliseconds() - start;
    sim->stats.exchanges += (int64_t)(sim->team.exchanges - exchanges);
    note_traffic(sim);
    return BW_OK;
}

bw_status bw_sim_step(bw_sim *sim, bool *reached, bw_error *error) {
    bw_status status = step(sim, error);
    *reached = !sim->is_mid_frame;
    return bw_sim_agree(sim, status, error);
}

bw_status bw_sim_advance(bw_sim *sim, bw_error *error) {
    bw_status status;
    do
        status = step(sim, error);
    while (status == BW_OK && sim->is_mid_frame);
    return bw_sim_agree(sim, status, error);
}
