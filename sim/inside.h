/* What a mesh encloses, though it be open, overlap itself or be wound any way. */
#ifndef BW_INSIDE_H
#define BW_INSIDE_H

#include "sim/geometry.h"

/* Cuts the mesh's box into voxels, adds one all round, and gives 1 for each whose centre is inside. The caller frees
 * the result, which is NULL if memory ran out. */
uint8_t *bw_find_inside(const bw_model *mesh, const int size[3]);

#endif
