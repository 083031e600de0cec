/* A build without MPI never has a cluster. */
#include "sim/cluster.h"
#include "sim/error.h"

static bw_status refuse(bw_error *error) {
    return bw_fail(error, BW_ERROR_INPUT,
                   "this Billow was built without MPI; install libmpich-dev or libopenmpi-dev and build it again");
}

bw_status bw_cluster_join(bw_cluster **cluster, bw_error *error) {
    *cluster = nullptr;
    return bw_launched_processes() > 1 ? refuse(error) : BW_OK;
}

bw_status bw_cluster_agree(bw_cluster *, bw_status status, bw_error *) { return status; }

void bw_cluster_leave(bw_cluster *, int) {}

void bw_cluster_start(bw_cluster *, bool, int, void *, size_t) {}

bw_status bw_cluster_wait(bw_cluster *, bw_error *error) { return refuse(error); }

bw_status bw_cluster_gather(bw_cluster *, const void *, void *, size_t, bw_error *error) { return refuse(error); }
