/* Turns a geometry's file into the parts that sim/kernels/models.h describes. */
#ifndef BW_BAKE_H
#define BW_BAKE_H

#include "sim/geometry.h"
#include "sim/kernels/models.h"

/* Positions are about the centre of the file's box. The model's offsets count from 1, the first of these words. */
typedef struct bw_baked {
    float *words; /* for the caller to free; NULL if memory ran out */
    size_t count;
    Model model;
    double half[3];  /* of the box round it */
    double voxel[3]; /* width */
    double longest_move;
} bw_baked;

static inline double bw_centre_of(const bw_model *file, int axis) { return (file->low[axis] + file->high[axis]) / 2; }

/* An item has 3 corners or 1. `next` has the same topology, or is NULL. */
bw_baked bw_bake_tree(const bw_model *file, const bw_model *next, int corners);

/* Voxels no narrower than `width`: a volume's values, or the share of each that a mesh encloses. A mesh that encloses
 * nothing gives a layer one voxel thick. */
bw_baked bw_bake_voxels(const bw_model *file, double width);

#endif
