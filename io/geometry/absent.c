/* A build without Assimp reads no mesh files. */
#include "io/geometry/readers.h"

bw_status bw_read_mesh(bw_shape, const char *, bw_model *, bw_error *error) {
    return bw_fail(error, BW_ERROR_INPUT,
                   "this Billow was built without Assimp; install libassimp-dev and build it again");
}
