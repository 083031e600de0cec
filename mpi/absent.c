/* A build without MPI never has a cluster. */
#include "sim/cluster.h"
#include "sim/error.h"

static bw_status refuse(bw_error *error) {
    return bw_fail(error, BW_ERROR_INPUT,
                   "this Billow was built without MPI; install libmpich-dev or libopenmpi-dev and build it again");
}

bw_status bw_cluster_join(bw_cluster **cluster, bw_error *error) {
    *cluster = NULL;
    return bw_launched_processes() > 1 ? refuse(error) : BW_OK;
}

bw_status bw_cluster_agree(bw_cluster *cluster, bw_status status, bw_error *error) {
    (void)cluster, (void)error;
    return status;
}

void bw_cluster_leave(bw_cluster *cluster, int code) { (void)cluster, (void)code; }

void bw_cluster_start(bw_cluster *cluster, bool sending, int rank, void *data, size_t bytes) {
    (void)cluster, (void)sending, (void)rank, (void)data, (void)bytes;
}

bw_status bw_cluster_wait(bw_cluster *cluster, bw_error *error) {
    (void)cluster;
    return refuse(error);
}

bw_status bw_cluster_gather(bw_cluster *cluster, const void *own, void *all, size_t bytes, bw_error *error) {
    (void)cluster, (void)own, (void)all, (void)bytes;
    return refuse(error);
}
