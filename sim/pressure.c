/* The projection: multigrid cycles, and flexible conjugate gradients (Notay 2000) round them once they gain little.
 *
 * Black cells have only red neighbours, so their pressure follows exactly from the red, and the iteration runs on
 * red cells alone. Where the colours clash it runs on both. */
#include <math.h>

#include "sim/sim.h"

/* A solve that the quick cycle has not finished has met geometry that coarse levels miss, and goes on with the
 * symmetric one. */
enum { QUICK_CYCLES = 5, MAX_ITERATIONS = 2000 };

/* A cycle that shrinks the residual by less hands over to conjugate gradients. Hardly any does it by more. */
static const double least_gain = 4, most_gain = 100;

/* The floor of the tolerance, as a share of the largest speed over the cell size. */
static const double speed_floor = 1e-6;
/* Rounding the velocity leaves an outflow of about this share of the speed; the margin makes room for it. */
static const double rounding = 1e-7, margin = 0.95;
/* What one solve can gain before float32 rounding of the pressure takes over, and before it can use up the margin. */
static const double deepest_solve = 1e-6, trusted_solve = 1e-4;

/* Residuals are in the source's unit, as L2 norms. */
typedef struct Solve {
    bw_sim *sim;
    int colours; /* that the iteration runs on */
    bw_board source, guess, residual, direction, image, spare, pressure;
    float scale;     /* from a cell's outflow to its source: cell size / step */
    double before;   /* the first source, or 0 until there is one */
    double posed;    /* the last source */
    double speed;    /* the largest, before the last solve */
    double swelling; /* the largest expansion */
    double goal, left;
    int iterations;
    bool has_begun; /* a cycle on the residual */
} Solve;

int bw_projection_blocks(const bw_layout *cells) { return bw_colours_clash(cells) ? 6 : 4; }

static bw_board take_board(bw_pool *pool, int colours) {
    bw_board board = {0};
    for (int colour = 0; colour < colours; colour++)
        board.colour[colour] = bw_pool_take_colour(pool, colour);
    if (colours == 2)
        bw_board_pair(board);
    return board;
}

static Solve begin(bw_sim *sim, double step) {
    Solve s = {.sim = sim, .colours = bw_colours_clash(&sim->layout) ? 2 : 1};
    s.scale = (float)(sim->plan.grid.cell_size / step);
    s.source = take_board(&sim->pool, 2);
    s.guess = take_board(&sim->pool, 2);
    s.residual = take_board(&sim->pool, s.colours);
    s.direction = take_board(&sim->pool, s.colours);
    s.image = take_board(&sim->pool, s.colours);
    s.spare = take_board(&sim->pool, s.colours);
    /* Black pressure is needed only before and after the iteration, when the cycle's guess is not. */
    if (s.colours == 1)
        s.spare.colour[BLACK] = s.guess.colour[BLACK];
    s.pressure = s.spare;
    return s;
}

static void end(Solve *s) {
    s->sim->stats.iterations += s->iterations;
    const bw_board boards[] = {s->source, s->guess, s->residual, s->direction, s->image, s->spare};
    for (int k = 0; k < 2 * BW_COUNT(boards); k++)
        bw_pool_give(&s->sim->pool, boards[k / 2].colour[k % 2]);
}

static bw_level *finest(const Solve *s) { return s->sim->multigrid.levels; }

static bw_status collect(Solve *s, double tally[TALLY_SLOTS], bw_error *error) {
    BW_TRY(bw_team_collect(&s->sim->team, tally, error));
    if (!isfinite(tally[SUM_A] + tally[SUM_B] + tally[SUM_C] + tally[PEAK_A]))
        return bw_fail(error, BW_ERROR_SOLVER, "the simulation blew up in frame %d: the velocity is out of range",
                       s->sim->stats.frame);
    return BW_OK;
}

/* Completes the pressure, or starts it from zero, and computes its residual afresh. If another cycle is likely, the
 * devices begin it while the host waits. */
static bw_status check(Solve *s, bool from_zero, bool goes_on, double tally[TALLY_SLOTS], bw_error *error) {
    bw_team *team = &s->sim->team;
    bw_box box = bw_box_padded(&finest(s)->layout);
    for (int c = 0; c < s->colours && from_zero; c++)
        bw_fill(team, 0, box, (fill_Args){0}, (fill_Fields){s->pressure.colour[c]});
    if (s->colours == 1)
        bw_multigrid_solve_black(&s->sim->multigrid, team,
                                 (bw_board){{from_zero ? nullptr : s->pressure.colour[RED], s->pressure.colour[BLACK]}},
                                 s->source.colour[BLACK]);
    for (int c = 0; c < s->colours; c++)
        bw_residual(team, 0, box, (residual_Args){c},
                    (residual_Fields){s->residual.colour[c], s->pressure.colour[c], s->pressure.colour[1 - c],
                                      s->source.colour[c], &finest(s)->low[c]});
    s->has_begun = goes_on && s->colours == 1;
    if (s->has_begun) {
        bw_team_close_tally(team);
        bw_multigrid_begin(&s->sim->multigrid, team, s->residual.colour[RED]);
    }
    BW_TRY(collect(s, tally, error));
    s->left = sqrt(tally[SUM_B]);
    return BW_OK;
}

static bw_status iterate(Solve *s, bw_error *error) {
    bw_team *team = &s->sim->team;
    bw_box box = bw_box_padded(&finest(s)->layout);
    double goal = fmax(s->goal, deepest_solve * s->left), tally[TALLY_SLOTS];
    double stiffness = 0; /* direction . A direction, or 0 before the first */
    for (int cycles = 0; s->left > goal; cycles++) {
        if (++s->iterations > MAX_ITERATIONS)
            return bw_fail(error, BW_ERROR_SOLVER,
                           "the pressure did not converge in frame %d: after %d iterations the divergence is %.3g "
                           "times what fluid.tolerance allows",
                           s->sim->stats.frame, MAX_ITERATIONS, s->left * margin / s->goal);
        bw_multigrid_cycle(&s->sim->multigrid, team, s->guess, s->residual, cycles >= QUICK_CYCLES);
        for (int c = 0; c < s->colours; c++)
            bw_products(team, 0, box, (products_Args){c, stiffness > 0},
                        (products_Fields){s->guess.colour[c], s->guess.colour[1 - c], s->residual.colour[c],
                                          s->image.colour[c], &finest(s)->low[c]});
        BW_TRY(collect(s, tally, error));

        descend_Args args = {.use_last = stiffness > 0};
        double turn = args.use_last ? -tally[SUM_C] / stiffness : 0;
        stiffness = tally[SUM_B] + turn * tally[SUM_C];
        if (!(stiffness > 0))
            break; /* only rounding is left; the caller starts again */
        args.turn = (float)turn;
        args.distance = (float)(tally[SUM_A] / stiffness);
        for (args.colour = 0; args.colour < s->colours; args.colour++) {
            int c = args.colour;
            bw_descend(team, 0, box, args,
                       (descend_Fields){s->pressure.colour[c], s->residual.colour[c], s->direction.colour[c],
                                        s->image.colour[c], s->guess.colour[c], s->guess.colour[1 - c],
                                        &finest(s)->low[c]});
        }
        BW_TRY(collect(s, tally, error));
        s->left = sqrt(tally[SUM_B]);
    }
    return check(s, false, false, tally, error);
}

/* Cycles alone cost half as much, and do as well for as long as coarse levels see the geometry. */
static bw_status correct(Solve *s, bw_error *error) {
    double tally[TALLY_SLOTS];
    for (double before = INFINITY; s->colours == 1 && s->left > s->goal && s->left * least_gain < before;) {
        before = s->left;
        s->iterations++;
        if (!s->has_begun)
            bw_multigrid_begin(&s->sim->multigrid, &s->sim->team, s->residual.colour[RED]);
        bw_multigrid_end(&s->sim->multigrid, &s->sim->team, s->pressure.colour[RED], s->residual.colour[RED], s->guess,
                         s->left / s->goal);
        BW_TRY(check(s, false, s->left > most_gain * s->goal, tally, error));
    }
    return BW_OK;
}

static void diverge(Solve *s, bw_velocity u) {
    bw_sim *sim = s->sim;
    bw_diverge(&sim->team, sim->expansion != nullptr, bw_box_with(bw_box_runs(&sim->layout), &finest(s)->layout),
               (diverge_Args){s->scale},
               (diverge_Fields){s->source.colour[RED], s->source.colour[BLACK], u.along[0], u.along[1], u.along[2],
                                sim->expansion, &sim->kinds});
}

static bw_box faces_box(const Solve *s) { return bw_box_with(bw_box_padded(&s->sim->layout), &finest(s)->layout); }

static void subtract_gradient(Solve *s, bw_velocity u) {
    bw_project(&s->sim->team, 0, faces_box(s), (project_Args){1 / s->scale},
               (project_Fields){u.along[0], u.along[1], u.along[2], s->pressure.colour[RED], s->pressure.colour[BLACK],
                                &s->sim->kinds});
}

static double root_cells(const Solve *s) { return sqrt(fmax(s->sim->fluid_cells, 1)); }

/* The norm of a source that has this outflow in every cell. */
static double norm_of(const Solve *s, double outflow) { return outflow * s->scale * root_cells(s); }

/* A cell's expansion leaves through its six faces, so the result is at least that fast. */
static double goal_at(const Solve *s, double speed) {
    return margin * fmax(s->sim->scene.fluid.tolerance * s->before,
                         norm_of(s, speed_floor * fmax(fmax(speed, s->swelling / 6), 1e-9)));
}

/* Takes the source, and with it the goal, from `u`. */
static bw_status pose(Solve *s, bw_velocity u, bool from_zero, bool goes_on, bw_error *error) {
    double tally[TALLY_SLOTS];
    diverge(s, u);
    BW_TRY(check(s, from_zero, goes_on, tally, error));
    s->posed = sqrt(tally[SUM_A]);
    s->before = s->before > 0 ? s->before : s->posed;
    s->speed = tally[PEAK_A];
    s->swelling = tally[PEAK_B];
    s->goal = goal_at(s, s->speed);
    return BW_OK;
}

/* Finds the pressure whose gradient takes `u` to the tolerance. `warm` starts from the pressure as it is. */
static bw_status solve(Solve *s, bw_velocity u, bool warm, bw_error *error) {
    bw_sim *sim = s->sim;
    double tally[TALLY_SLOTS], start = bw_milliseconds();
    BW_TRY(pose(s, u, !warm, true, error));
    if (warm && s->left > 2 * s->before)
        BW_TRY(check(s, true, false, tally, error));
    BW_TRY(correct(s, error));
    while (s->left > s->goal) {
        BW_TRY(iterate(s, error));
        if (s->left > s->goal) {
            /* Rounding stalled the solve: take what there is, and project the rest. A constant that has crept into
             * the kept pressure can be the cause, so the next pair starts from zero. */
            subtract_gradient(s, u);
            BW_TRY(collect(s, tally, error));
            sim->pressure_is_useful = false;
            s->pressure = s->spare;
            BW_TRY(pose(s, u, true, false, error));
        }
    }
    sim->stats.divergence_before = s->before / norm_of(s, sim->plan.grid.cell_size);
    sim->stats.solve_ms += bw_milliseconds() - start;
    return BW_OK;
}

static bw_status note_speed(Solve *s, bw_error *error) {
    double tally[TALLY_SLOTS];
    BW_TRY(collect(s, tally, error));
    s->sim->speed = tally[PEAK_A];
    return BW_OK;
}

/* Whether rounding may have left the velocity short of the goal: after a deep solve, or one that stopped most of the
 * motion and so lowered the tolerance's floor. */
static bool is_in_doubt(const Solve *s) {
    return s->goal < trusted_solve * s->posed ||
           (s->sim->speed < s->speed &&
            hypot(s->left, norm_of(s, rounding * s->speed)) * margin > goal_at(s, s->sim->speed));
}

static bw_status project(Solve *s, bw_velocity velocity, bw_error *error) {
    do {
        BW_TRY(solve(s, velocity, false, error));
        subtract_gradient(s, velocity);
        BW_TRY(note_speed(s, error));
    } while (is_in_doubt(s));
    return BW_OK;
}

/* Where nothing swells, an earlier shift would only leave its rounding. */
static bw_status balance(bw_sim *sim, bw_velocity velocity, bw_error *error) {
    if (sim->chambers.is_shifted && !sim->swells)
        bw_clear(sim, sim->expansion);
    BW_TRY(bw_count_fluid(sim, error));
    return bw_balance_chambers(sim, velocity.along, error);
}

bw_status bw_project_velocity(bw_sim *sim, bw_velocity velocity, double step, bw_error *error) {
    BW_TRY(balance(sim, velocity, error));
    Solve s = begin(sim, step);
    bw_status status = project(&s, velocity, error);
    sim->swelling = s.swelling;
    end(&s);
    return status;
}

bw_status bw_reflect_velocity(bw_sim *sim, bw_velocity velocity, bw_velocity carried, bw_velocity flow, double step,
                              bw_error *error) {
    BW_TRY(bw_balance_chambers(sim, velocity.along, error));
    Solve s = begin(sim, step);
    bool warm = sim->pressure_is_useful;
    sim->pressure_is_useful = true;
    s.pressure = sim->pressure;
    bw_status status = solve(&s, velocity, warm, error);
    if (status == BW_OK)
        bw_mirror(&sim->team, 0, faces_box(&s), (mirror_Args){1 / s.scale},
                  (mirror_Fields){carried.along[0], carried.along[1], carried.along[2], flow.along[0], flow.along[1],
                                  flow.along[2], velocity.along[0], velocity.along[1], velocity.along[2],
                                  s.pressure.colour[RED], s.pressure.colour[BLACK], &sim->kinds});
    sim->swelling += 2 * s.swelling;
    end(&s);
    return status == BW_OK ? note_speed(&s, error) : status;
}

bw_status bw_apply_pressure(bw_sim *sim, bw_velocity velocity, double seconds, bw_error *error) {
    if (!sim->pressure_is_useful)
        return BW_OK;
    Solve s = {.sim = sim, .pressure = sim->pressure, .scale = (float)(sim->plan.grid.cell_size / seconds)};
    double tally[TALLY_SLOTS];
    subtract_gradient(&s, velocity);
    return collect(&s, tally, error);
}
