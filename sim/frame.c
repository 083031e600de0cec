/* From one frame to the next, in steps as long as the CFL number allows. */
#include <math.h>
#include <string.h>

#include "sim/sim.h"

static bw_status survey_field(bw_sim *sim, bw_array *field, double tally[TALLY_SLOTS], bw_error *error) {
    bw_survey(&sim->team, 0, bw_box_runs(&sim->layout), (survey_Args){0}, (survey_Fields){field, &sim->kinds});
    return bw_team_collect(&sim->team, tally, error);
}

bw_status bw_count_fluid(bw_sim *sim, bw_error *error) {
    double tally[TALLY_SLOTS];
    if (sim->is_surveyed)
        return BW_OK;
    BW_TRY(survey_field(sim, sim->density, tally, error));
    sim->fluid_cells = tally[SUM_A];
    sim->is_surveyed = true;
    return BW_OK;
}

static bw_status measure(bw_sim *sim, bw_error *error) {
    double tally[TALLY_SLOTS], cell = sim->plan.grid.cell_size;
    BW_TRY(bw_count_fluid(sim, error));
    if (sim->fuel) {
        BW_TRY(survey_field(sim, sim->fuel, tally, error));
        sim->peak_fuel = tally[PEAK_A];
    }
    bw_array *const *u = sim->velocity.along;
    bw_measure(&sim->team, sim->expansion != nullptr, bw_box_runs(&sim->layout), (measure_Args){0},
               (measure_Fields){u[0], u[1], u[2], sim->density, sim->temperature, sim->expansion, &sim->kinds});
    BW_TRY(bw_team_collect(&sim->team, tally, error));
    for (int slot = 0; slot < TALLY_SLOTS; slot++)
        if (!isfinite(tally[slot] + sim->peak_fuel))
            return bw_fail(error, BW_ERROR_SOLVER, "the simulation blew up in frame %d: a field is out of range",
                           sim->stats.frame);
    sim->is_measured = true;
    sim->peak_density = tally[PEAK_B];
    sim->peak_temperature = tally[PEAK_C];
    sim->stats.max_speed = tally[PEAK_A];
    sim->stats.mass = tally[SUM_A] * cell * cell * cell;
    sim->stats.energy = tally[SUM_C] / fmax(sim->fluid_cells, 1);
    sim->stats.divergence_after = sqrt(tally[SUM_B] / fmax(sim->fluid_cells, 1)) / cell;
    return BW_OK;
}

static bw_status project(bw_sim *sim, bw_error *error) {
    BW_TRY(bw_drive_closed_faces(sim, error));
    double start = bw_milliseconds();
    bw_begin_stages(sim);
    BW_TRY(bw_project_velocity(sim, sim->velocity, sim->plan.grid.cell_size, error));
    bw_end_stage(sim, BW_STAGE_PRESSURE);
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
                            .mass = old.mass,
                            .energy = old.energy};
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
        sim->outlook_edition = sim->edition;
        BW_TRY(bw_look_ahead(sim, end, error));
    }
    /* Rounding in the frame times must not cost a pair. */
    double left = end - sim->time, seconds = left / fmax(1, ceil(left * bw_steps_a_second(sim) / 2 - 1e-6));
    if (sim->stats.steps + 2 * left / seconds > BW_MAX_STEPS)
        return bw_fail(
            error, BW_ERROR_SOLVER,
            "the simulation blew up in frame %d: at %.3g m/s and %.3g m/s^2 it would take more than %d steps",
            sim->stats.frame, fmax(sim->speed, sim->outlook.speed), sim->outlook.acceleration, BW_MAX_STEPS);
    BW_TRY(bw_limit_pair(sim, left, &seconds, error));
    sim->is_mid_frame = seconds < left;
    double until = sim->is_mid_frame ? sim->time + seconds : end;
    BW_TRY(bw_step_pair(sim, sim->time, seconds / 2, until, error));
    sim->time = until;
    return sim->is_mid_frame ? BW_OK : measure(sim, error);
}

/* The pre-roll goes in frames at the usual pace, so that the outlook stays short. */
static void begin_frame(bw_sim *sim) {
    const bw_timing *timing = &sim->scene.time;
    double frames = fmax(ceil(timing->preroll * timing->fps - 1e-6), 1);
    clear_counts(sim);
    sim->stats.time = bw_sim_is_prerolling(sim) ? timing->preroll * ((double)++sim->prerolled / frames)
                                                : timing->preroll + timing->speed * ++sim->stats.frame / timing->fps;
}

bool bw_sim_is_prerolling(const bw_sim *sim) { return sim->stats.frame == 0 && sim->time < sim->scene.time.preroll; }

bw_status bw_jump_to(bw_sim *sim, int frame, double time, bw_error *error) {
    sim->stats = (bw_stats){.frame = frame, .time = sim->time = time};
    BW_TRY(bw_sim_agree(sim, bw_sim_stage(sim, time, error), error));
    return bw_sim_agree(sim, bw_place_colliders(sim, error), error);
}

bw_status bw_take_up(bw_sim *sim, bw_error *error) {
    BW_TRY(bw_sim_agree(sim, bw_drive_closed_faces(sim, error), error));
    sim->velocity_is_projected = true;
    return bw_sim_agree(sim, measure(sim, error), error);
}

static bw_status step(bw_sim *sim, bw_error *error) {
    if (!sim->velocity_is_projected)
        BW_TRY(project(sim, error));
    if (!sim->is_measured)
        BW_TRY(measure(sim, error));
    if (!sim->is_mid_frame)
        begin_frame(sim);
    uint64_t exchanges = sim->team.exchanges;
    double start = bw_milliseconds();
    bw_begin_stages(sim);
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
