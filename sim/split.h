/* Shares a grid's planes between devices, by their speed and their memory. */
#ifndef BW_SPLIT_H
#define BW_SPLIT_H

#include "sim/sim.h"

typedef struct bw_planner {
    const bw_scene *scene;
    bw_reserve_fn *reserve; /* may be NULL */
    bw_sim *dry;            /* room for a dry run of the allocations */
} bw_planner;

/* Completes a plan that has its devices. Fails with BW_ERROR_DEVICE if no split fits their memory. */
bw_status bw_split_plan(const bw_planner *planner, int resolution, bw_plan *plan, bw_error *error);

#endif
