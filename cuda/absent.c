/* The CUDA back end of a build without the Toolkit: it has no devices, and says why. */
#include "sim/device.h"
#include "sim/error.h"

static int count(bool real_only, bw_error *why) {
    (void)real_only;
    bw_fail(why, BW_ERROR_DEVICE, "this Billow was built without CUDA; install the CUDA Toolkit and build it again");
    return 0;
}

const bw_backend bw_cuda_backend = {.name = "cuda", .count = count};
