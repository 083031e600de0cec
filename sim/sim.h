/* A simulation's state, and the stages that work on it. */
#ifndef BW_SIM_H
#define BW_SIM_H

#include "sim/bodies.h"
#include "sim/chambers.h"
#include "sim/error.h"
#include "sim/hash.h"
#include "sim/multigrid.h"
#include "sim/numbers.h"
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
    double speed, acceleration, steps_a_second;
} bw_outlook;

/* A collider where it stands in the cells, and an instant later. */
typedef struct bw_mover {
    bw_body placed, soon;
} bw_mover;

enum { BW_SCALARS = 6 };

struct bw_sim {
    bw_scene scene; /* with its own lists */
    double animated_to;
    uint64_t edition;    /* counts the scenes that it has had */
    bw_emitter *earlier; /* the emitters at the start of the step */
    bw_plan plan;
    bw_team team;
    bw_layout layout;
    bw_pool pool;
    bw_multigrid multigrid;
    bw_array kinds, spans[3];
    bw_models models;
    bw_chambers chambers; /* only with an expansion */
    Walls walls;          /* as the kinds have them */
    float outside[3];     /* the velocity of the air beyond open walls */

    bw_mover *movers; /* one for each collider */
    bw_box movers_box;
    double placed_at, collider_speed; /* cells a second */

    bw_velocity velocity;
    /* Fuel is NULL without fire, and the tints without colour. A tint is density x (1 - the smoke's colour). */
    union {
        struct {
            bw_array *density, *temperature, *fuel, *tints[3];
        };
        bw_array *scalars[BW_SCALARS];
    };
    /* The outflow that each cell aims for, in m/s. NULL unless something can swell, push or blow the air. */
    bw_array *expansion;
    bool swells;       /* in this pair, by fire or a blast */
    double swelling;   /* the most that a cell's outflow can be in the flow, in m/s */
    bw_board pressure; /* the next pair's first guess */
    bool pressure_is_useful, velocity_is_projected, is_measured, is_surveyed;

    double time;
    int64_t prerolled; /* frames */
    bool is_mid_frame;
    bw_outlook outlook; /* for the frame under way, as of this edition: */
    uint64_t outlook_edition;
    double stage_start;

    double fluid_cells;
    double speed;                                     /* the largest component, after the last projection */
    double peak_density, peak_temperature, peak_fuel; /* at the start of the frame */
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
void bw_sim_allocate(bw_sim *sim, const bw_scene *scene);
bool bw_needs_expansion(const bw_scene *scene);

/* edit.c */
/* Copies the scene and animates it to the present. Release `old` whether this succeeds or not. */
bw_status bw_sim_take_scene(bw_sim *sim, const bw_scene *scene, bw_scene *old, bw_error *error);
/* With lists of its own. Release it even if memory ran out. */
bool bw_scene_copy(const bw_scene *scene, bw_scene *copy);
void bw_scene_release(bw_scene *scene);
bw_status bw_sim_animate(bw_sim *sim, double time, bw_error *error);
/* Animates, and has the models of that time on the devices. */
bw_status bw_sim_stage(bw_sim *sim, double time, bw_error *error);

/* frame.c */
/* If the solids have changed. */
bw_status bw_count_fluid(bw_sim *sim, bw_error *error);
/* Puts the clock, the scene and the colliders at a frame, for its fields to be written. */
bw_status bw_jump_to(bw_sim *sim, int frame, double time, bw_error *error);
/* Makes those ready to go on, as if they had just been simulated. */
bw_status bw_take_up(bw_sim *sim, bw_error *error);

/* profile.c */
void bw_begin_stages(bw_sim *sim);
void bw_end_stage(bw_sim *sim, bw_stage stage);

/* outlook.c */
bw_status bw_look_ahead(bw_sim *sim, double end, bw_error *error);
double bw_steps_a_second(const bw_sim *sim);

/* step.c: two steps of `step` seconds each, from `time` to `end`. */
bw_status bw_step_pair(bw_sim *sim, double time, double step, double end, bw_error *error);

/* forces.c */
bw_curls bw_take_curls(bw_sim *sim, bw_velocity velocity);
void bw_give_curls(bw_sim *sim, bw_curls curls);
/* `time` is the middle of the pair. */
void bw_add_forces(bw_sim *sim, bw_velocity forced, bw_velocity carried, double time, double step);

/* diffusion.c */
void bw_conduct(bw_sim *sim, double seconds);
bw_status bw_add_viscosity(bw_sim *sim, bw_velocity forced, bw_velocity carried, double step, bw_error *error);

/* pressure.c */
/* The blocks of the pool that a projection needs. */
int bw_projection_blocks(const bw_layout *cells);
/* Removes the divergence that a step of this length left. */
bw_status bw_project_velocity(bw_sim *sim, bw_velocity velocity, double step, bw_error *error);
/* Mirrors `carried` and `flow` in the projection of `velocity`, which is used up. */
bw_status bw_reflect_velocity(bw_sim *sim, bw_velocity velocity, bw_velocity carried, bw_velocity flow, double step,
                              bw_error *error);
/* Accelerates by the kept pressure for so long. */
bw_status bw_apply_pressure(bw_sim *sim, bw_velocity velocity, double seconds, bw_error *error);

/* emitters.c */
/* Call it before the scene is animated to the end of a step. */
void bw_note_emitters(bw_sim *sim);
/* For the step that ends at `time`. */
void bw_run_emitters(bw_sim *sim, bw_velocity velocity, double time, double step);
void bw_blow_inside(bw_sim *sim, bw_velocity u, blow_Args args);

/* solids.c */
/* Thickened where the cells would miss it. */
Shape bw_solid_shape(const bw_sim *sim, const bw_collider *collider);
/* Works the cells in the box out afresh, from the scene's colliders as they are. If they took `seconds` to get
 * there, they push the smoke along. */
bw_status bw_redo_solids(bw_sim *sim, bw_box box, double seconds, bw_error *error);

/* colliders.c */
bool bw_collider_can_move(const bw_collider *collider);
bw_status bw_place_colliders(bw_sim *sim, bw_error *error);
bw_status bw_move_colliders(bw_sim *sim, double time, bw_error *error);
/* Gives the faces of walls and colliders their velocities. */
bw_status bw_drive_closed_faces(bw_sim *sim, bw_error *error);
/* Shortens a pair of `seconds` so that no collider goes too far in it. `left` is the rest of the frame. */
bw_status bw_limit_pair(bw_sim *sim, double left, double *seconds, bw_error *error);

/* walls.c */
Walls bw_walls_of(const bw_domain *domain);
bool bw_walls_can_blow(const bw_scene *scene);
void bw_drive_walls(bw_sim *sim, bw_velocity u);
/* Warms the air that walls blow in, and stands in for viscosity and conduction where the fluid has none. */
void bw_touch_walls(bw_sim *sim, bw_velocity u, double step);
/* `face` is a velocity's component, or CENTRES. */
Edge bw_edge_at(const bw_sim *sim, int side, int face);

/* fields.c */
/* A field's unpadded array. This process has the planes from `first` up to `end`. */
typedef struct bw_dense {
    int extent[3], first, end;
    size_t plane, values;
} bw_dense;

bw_dense bw_dense_of(const bw_sim *sim, bw_field field);
/* The values arrive once the devices' work is done. */
void bw_queue_read(bw_sim *sim, bw_field field, float *values);
/* Likewise, but the first rank gets every rank's planes. */
bw_status bw_gather_field(bw_sim *sim, bw_field field, float *whole, bw_error *error);
/* The fields that the simulation holds, as it holds them: tints times density, and expansion in m/s. */
bool bw_keeps_field(const bw_sim *sim, bw_field field);
bw_status bw_read_kept(bw_sim *sim, bw_field field, float *values, bw_error *error);
bw_status bw_write_kept(bw_sim *sim, bw_field field, const float *values, bw_error *error);
/* With no `values`, every one is `constant`. */
bw_status bw_set_field(bw_sim *sim, bw_field field, const float *values, double constant, bw_error *error);
void bw_clear(bw_sim *sim, bw_array *field);
bw_array *bw_take_zeros(bw_sim *sim);
/* Zeroes the fields in solids and on closed faces. */
void bw_clear_solids(bw_sim *sim);

/* initial.c */
bw_status bw_set_initial_fields(bw_sim *sim, bw_error *error);

#endif
