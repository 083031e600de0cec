/* Every kernel of the solver, with its number of variants. */
#ifndef BW_SIM_KERNELS_H
#define BW_SIM_KERNELS_H

#include "sim/kernels/advect.h"
#include "sim/kernels/copy.h"
#include "sim/kernels/forces.h"
#include "sim/kernels/geometry.h"
#include "sim/kernels/krylov.h"
#include "sim/kernels/multigrid.h"
#include "sim/kernels/project.h"
#include "sim/kernels/shapes.h"
#include "sim/kernels/transport.h"

/* clang-format off */
#define sim_KERNELS(K)                                                                \
    K(advect, 3) K(transport, 4) K(curl, 1) K(accelerate, 2) K(emit, 1) K(blow, 1)    \
    K(diverge, 1) K(project, 1) K(mirror, 1) K(measure, 1)                            \
    K(residual, 1) K(products, 1) K(descend, 1) K(relax, 7) K(coarsen, 2) K(refine, 1) \
    K(solidify, 1) K(classify, 1) K(mark_faces, 1) K(merge_faces, 2) K(weigh_faces, 1) \
    K(fill, 1) K(wrap, 2) K(pack, 3) K(unpack, 1)
/* clang-format on */

#endif
