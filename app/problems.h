/* The benchmark problems, which docs/performance.md defines. */
#ifndef BILLOW_PROBLEMS_H
#define BILLOW_PROBLEMS_H

#include "app.h"

/* The scene points into the rest, so a Problem stays where it was set up. */
typedef struct Problem {
    bw_scene scene;
    bw_emitter emitter;
    bw_collider sphere;
} Problem;

void set_up_plume(Problem *problem, int resolution);
void set_up_steady_cells(Problem *problem, int resolution);

/* A smaller cube's fields, as bw_sim_read gives them. */
typedef struct Coarse {
    int resolution;
    const float *fields[BW_FIELD_W + 1];
} Coarse;

/* Interpolates them, when the simulation is created. */
void start_from(Problem *problem, Coarse *coarse);

/* The jet's scene starts still, since a simulation projects its initial velocity. Write this as v. */
void set_up_jet(Problem *problem, int resolution);
void fill_jet(int resolution, float *v);

#endif
