/* A simulation's state, and the stages that work on it. */
#ifndef BW_SIM_H
#define BW_SIM_H

#include "sim/error.h"
#include "sim/multigrid.h"
#include "sim/pool.h"

/* In m/s, on the faces below each cell. */
typedef struct bw_velocity {
    bw_array *along[3];
} bw_velocity;

struct bw_sim {
    bw_scene scene;    /* with its own emitters and colliders */
    bw_emitter *ahead; /* the emitters as they will be at the end of the frame */
    bw_plan plan;
    bw_team team;
    bw_layout layout;
    bw_pool pool;
    bw_multigrid multigrid;
    bw_array kinds, spans[3];
    float outside[3]; /* the velocity of the air beyond open walls */

    bw_velocity velocity;
    bw_array *density, *temperature;
    bw_board pressure; /* the next pair's first guess */
    bool pressure_is_useful, velocity_is_projected, is_measured;

    double fluid_cells;
    double speed;                          /* the largest component, after the last projection */
    double peak_density, peak_temperature; /* at the start of the frame */
    bw_stats stats;
};

/* Allocates what a user of the simulation will need, so that a dry run counts it. */
typedef void bw_reserve_fn(bw_team *team, const bw_layout *cells, const bw_scene *scene);

/* Ends every call of the API that all ranks make together. */
static inline bw_status bw_sim_agree(bw_sim *sim, bw_status status, bw_error *error) {
    return bw_cluster_agree(sim->team.cluster, status, error);
}

/* plan.c. `reserve` may be NULL. */
bw_status bw_plan_with(const bw_scene *scene, const bw_sim_options *options, bw_reserve_fn *reserve, bw_plan *plan,
                       bw_device_choice choices[BW_MAX_SLABS], bw_error *error);

/* sim.c */
bw_status bw_sim_create_with(const bw_scene *scene, const bw_sim_options *options, bw_reserve_fn *reserve, bw_sim **sim,
                             bw_error *error);
/* Lays the plan's grid out on the team and allocates every field. */
void bw_sim_allocate(bw_sim *sim, const bw_domain *domain);
bw_status bw_sim_animate(bw_sim *sim, double time, bw_error *error);

/* step.c: two steps of `step` seconds each, from `time`. */
bw_status bw_step_pair(bw_sim *sim, double time, double step, bw_error *error);

/* pressure.c */
/* The blocks of the pool that a projection needs. */
int bw_projection_blocks(const bw_layout *cells);
/* Removes the divergence that a step of this length left. */
bw_status bw_project_velocity(bw_sim *sim, bw_velocity velocity, double step, bw_error *error);
/* Mirrors `carried` and `flow` in the projection of `velocity`, which is used up. */
bw_status bw_reflect_velocity(bw_sim *sim, bw_velocity velocity, bw_velocity carried, bw_velocity flow, double step,
                              bw_error *error);

/* bodies.c */
Body bw_body_in_cells(const bw_body *body, const bw_grid *grid);
void bw_place_colliders(bw_sim *sim);
/* Runs the emitters for the step that ends at `time`. */
void bw_run_emitters(bw_sim *sim, bw_velocity velocity, double time, double step);

/* fields.c */
bw_status bw_set_initial_fields(bw_sim *sim, bw_error *error);

#endif
