/* What the solver needs of MPI; mpi/ supplies it. Only the thread that joined the cluster calls these. */
#ifndef BW_CLUSTER_H
#define BW_CLUSTER_H

#include "billow.h"

struct bw_cluster {
    int rank, size;
    int machine;                /* the lowest rank on this machine */
    int local_rank, local_size; /* among those on this machine */
    bool reads_devices;         /* MPI takes CUDA pointers */
    bool is_broken;             /* this rank failed alone, and the others may be waiting for it */
};

/* Messages between two ranks arrive in the order started. `bytes` is a multiple of 4. */
void bw_cluster_start(bw_cluster *cluster, bool sending, int rank, void *data, size_t bytes);

/* For every message started. */
bw_status bw_cluster_wait(bw_cluster *cluster, bw_error *error);

/* `all` gets every rank's `own`, in order. */
bw_status bw_cluster_gather(bw_cluster *cluster, const void *own, void *all, size_t bytes, bw_error *error);

/* How many processes the launcher that started this one says there are; 0 if there is none. */
int bw_launched_processes(void);

#endif
