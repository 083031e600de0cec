/* The geometries that the scene uses at one time, baked and on the devices. A rigid move bakes nothing. */
#ifndef BW_SIM_MODELS_H
#define BW_SIM_MODELS_H

#include "sim/geometry.h"
#include "sim/launch.h"

typedef struct bw_asset bw_asset;

typedef struct bw_models {
    bw_asset *assets; /* a list, oldest first */
    double time;
    bw_layout layout;
    bw_array atlas;
} bw_models;

/* What a body needs of its geometry. */
enum { BW_TREE = 1, BW_VOXELS = 2 };
unsigned bw_collider_parts(const bw_collider *collider);
unsigned bw_emitter_parts(const bw_emitter *emitter);
unsigned bw_region_parts(const bw_body *body);

/* Makes the models match the scene, which is animated to `time`. */
bw_status bw_models_update(bw_sim *sim, double time, bw_error *error);
void bw_models_destroy(bw_models *models, bw_team *team);

/* Of a body that the last update saw, or one that is only placed differently. The box is in the geometry's units. */
Model bw_model_of(const bw_sim *sim, const bw_body *body, unsigned parts, double centre[3], double half[3]);

/* Files a second, or 0 once a sequence is at its last. */
double bw_sequence_rate(const bw_sim *sim, const bw_body *body, double time);

/* The farthest that a corner goes between the present file and the next, in the geometry's units. */
double bw_longest_move(const bw_sim *sim, const bw_body *body);

#endif
