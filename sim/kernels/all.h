/* Every kernel of the solver, with its number of variants. */
#ifndef BW_SIM_KERNELS_H
#define BW_SIM_KERNELS_H

#include "sim/kernels/advect.h"
#include "sim/kernels/chambers.h"
#include "sim/kernels/copy.h"
#include "sim/kernels/diffuse.h"
#include "sim/kernels/emit.h"
#include "sim/kernels/fire.h"
#include "sim/kernels/forces.h"
#include "sim/kernels/geometry.h"
#include "sim/kernels/krylov.h"
#include "sim/kernels/multigrid.h"
#include "sim/kernels/project.h"
#include "sim/kernels/push.h"
#include "sim/kernels/solids.h"
#include "sim/kernels/transport.h"
#include "sim/kernels/wake.h"

/* clang-format off */
#define sim_KERNELS(K)                                                                        \
    K(advect, 3) K(transport, 4) K(curl, 1) K(accelerate, 2) K(push, 4) K(swell, 1)           \
    K(emit, 1) K(blow, 1) K(burn, 1) K(diffuse, 4) K(warm_inflow, 1)                          \
    K(diverge, 2) K(project, 1) K(mirror, 1) K(measure, 2) K(survey, 1)                       \
    K(residual, 1) K(products, 1) K(descend, 1) K(relax, 7) K(polish, 2)                     \
    K(coarsen, 2) K(condense, 1) K(refine, 3)                                                 \
    K(recall, 1) K(solidify, 1) K(drive, 1) K(mark_fates, 1) K(rank_fates, 1) K(hand_over, 1) \
    K(count_air, 1) K(level_air, 2) K(follow_air, 2)                                          \
    K(classify, 1) K(mark_faces, 1) K(merge_faces, 2) K(weigh_faces, 1)                       \
    K(sum_rows, 2) K(shift_rows, 1) K(fill, 1) K(impose, 1) K(wrap, 3) K(pack, 4) K(unpack, 1) \
    K(unpack_board, 1) K(copy, 1) K(list_fluid, 1)

/* Those that the multigrid's smallest levels launch. */
#define sim_SMALL_KERNELS(K) K(relax, 7) K(coarsen, 2) K(refine, 3) K(fill, 1) K(wrap, 3)
/* clang-format on */

#endif
