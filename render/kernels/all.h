/* Every kernel of the renderer, with its number of variants. */
#ifndef BW_RENDER_KERNELS_H
#define BW_RENDER_KERNELS_H

#include "render/kernels/develop.h"
#include "render/kernels/inspect.h"
#include "render/kernels/march.h"
#include "render/kernels/shine.h"

/* clang-format off */
#define render_KERNELS(K)                                                   \
    K(shrink, 3) K(find_smoke, 2) K(spread, 1) K(shadow, 3) K(occlude, 1)   \
    K(kindle, 1) K(gather_fire, 2) K(gleam, 1) K(lamp_shadow, 1)            \
    K(shine, 2) K(march, 4) K(flatten, 2) K(spill, 1) K(develop, 2)         \
    K(probe, 4) K(inspect, 2)
/* clang-format on */

#endif
