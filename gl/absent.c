/* The OpenGL back end of a build without its loader: it has no devices, and says why. */
#include "sim/device.h"
#include "sim/error.h"

static int count(bool real_only, bw_error *why) {
    (void)real_only;
    bw_fail(why, BW_ERROR_DEVICE, "this Billow was built without OpenGL; install python3-glad and build it again");
    return 0;
}

const bw_backend bw_gl_backend = {.name = "gl", .count = count};
