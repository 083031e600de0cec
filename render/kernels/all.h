/* Every kernel of the renderer, with its number of variants. */
#ifndef BW_RENDER_KERNELS_H
#define BW_RENDER_KERNELS_H

#include "render/kernels/inspect.h"
#include "render/kernels/light.h"
#include "render/kernels/march.h"

/* clang-format off */
#define render_KERNELS(K) \
    K(shrink, 3) K(find_smoke, 1) K(spread, 1) K(shadow, 3) K(occlude, 1) K(shine, 1) K(march, 1) K(develop, 1) \
    K(probe, 4) K(inspect, 2)
/* clang-format on */

#endif
