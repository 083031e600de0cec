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

/* The three components of vorticity x cell size, and its length. */
typedef struct bw_curls {
    bw_array *parts[4];
} bw_curls;

/* What the emitters and forces may do to the velocity during a frame. */
typedef struct bw_outlook {
    double speed, acceleration;
} bw_outlook;

enum { BW_SCALARS = 6 };

struct bw_sim {
    bw_scene scene;    /* with its own emitters and colliders */
    bw_emitter *ahead; /* the emitters as they will be at the end of the frame */
    uint64_t edition;  /* counts the scenes that it has had */
    bw_plan plan;
    bw_team team;
    bw_layout layout;
    bw_pool pool;
    bw_multigrid multigrid;
    bw_array kinds, spans[3];
    float outside[3]; /* the velocity of the air beyond open walls */

    bw_velocity velocity;
    /* Fuel is NULL without fire, and the tints without colour. A tint is density x (1 - the smoke's colour). */
    union {
        struct {
            bw_array *density, *temperature, *fuel, *tints[3];
        };
        bw_array *scalars[BW_SCALARS];
    };
    bw_board pressure; /* the next pair's first guess */
    bool pressure_is_useful, velocity_is_projected, is_measured;

    double time;
    bool is_mid_frame;
    bw_outlook outlook; /* for the frame under way, as of this edition: */
    uint64_t outlook_edition;
    bool times_stages;
    double stage_start;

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

/* edit.c */
/* Copies the scene and animates it to the present. Release `old` whether this succeeds or not. */
bw_status bw_sim_take_scene(bw_sim *sim, const bw_scene *scene, bw_scene *old, bw_error *error);
void bw_scene_release(bw_scene *scene);
bw_status bw_sim_animate(bw_sim *sim, double time, bw_error *error);

/* step.c: two steps of `step` seconds each, from `time`. */
bw_status bw_step_pair(bw_sim *sim, double time, double step, bw_error *error);
bw_curls bw_take_curls(bw_sim *sim, bw_velocity velocity);
void bw_give_curls(bw_sim *sim, bw_curls curls);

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
/* Gives the air round a body the speed of a move from `from` within one frame. */
void bw_stir_round(bw_sim *sim, const bw_body *body, const double from[3]);
/* Runs the emitters for the step that ends at `time`. */
void bw_run_emitters(bw_sim *sim, bw_velocity velocity, double time, double step);

/* fields.c */
/* Zeroes the fields in solids and on closed faces. */
void bw_clear_solids(bw_sim *sim);
bw_status bw_set_initial_fields(bw_sim *sim, bw_error *error);

#endif
