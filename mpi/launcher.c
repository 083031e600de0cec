/* What is the same with and without MPI. */
#include <stdlib.h>

#include "sim/cluster.h"
#include "sim/error.h"

int bw_launched_processes(void) {
    /* MPICH and srun --mpi=pmi2; Open MPI; and PMIx, which leaves the count to MPI. */
    const char *sizes[] = {getenv("PMI_SIZE"), getenv("OMPI_COMM_WORLD_SIZE"), getenv("PMIX_RANK") ? "1" : nullptr};
    for (int k = 0; k < BW_COUNT(sizes); k++)
        if (sizes[k])
            return (int)strtol(sizes[k], nullptr, 10);
    return 0;
}

int bw_cluster_rank(const bw_cluster *cluster) { return cluster ? cluster->rank : 0; }
bool bw_cluster_is_broken(const bw_cluster *cluster) { return cluster && cluster->is_broken; }

bw_status bw_cluster_any(bw_cluster *cluster, bool *flag, bw_error *error) {
    bool flags[BW_MAX_SLABS];
    if (!cluster)
        return BW_OK;
    BW_TRY(bw_cluster_gather(cluster, flag, flags, sizeof *flag, error));
    for (int rank = 0; rank < cluster->size; rank++)
        *flag = *flag || flags[rank];
    return BW_OK;
}
