/* Ranks as slabs, over MPI. */
#include "sim/cluster.h"

#include <math.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include "sim/driver.h"
#include "sim/error.h"

/* How long a rank that has failed waits to hear from the others. */
static const double patience_seconds = 5;

typedef struct Cluster {
    bw_cluster base;
    bool owns_mpi;
    /* Agreements have their own communicator: a failed rank may start one while the others are in mid-step. */
    MPI_Comm work, agreements;
    int failure; /* the first MPI error */
    int pending;
    MPI_Request requests[BW_MAX_MESSAGES];
    bw_error own, errors[BW_MAX_SLABS];
} Cluster;

static void note(Cluster *c, int result) { c->failure = c->failure == MPI_SUCCESS ? result : c->failure; }

static bw_status status_of(const Cluster *c, bw_error *error) {
    if (c->failure == MPI_SUCCESS)
        return BW_OK;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(c->failure, text, &length);
    return bw_fail(error, BW_ERROR_DEVICE, "MPI failed: %s", text);
}

/* MPI's own waits spin, which starves ranks and file writers that share a processor. */
static bool finish_pending(Cluster *c, double seconds) {
    double deadline = MPI_Wtime() + seconds;
    while (c->pending > 0 && c->failure == MPI_SUCCESS && MPI_Wtime() < deadline) {
        int done = 0;
        note(c, MPI_Test(&c->requests[c->pending - 1], &done, MPI_STATUS_IGNORE));
        c->pending -= done;
        if (!done)
            sched_yield();
    }
    return c->pending == 0;
}

static bool takes_cuda_pointers(void) {
#if (defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT) || (defined(MPICH) && MPICH_NUMVERSION >= 40002300)
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
}

static bw_status connect_ranks(Cluster *c, int launched, bw_error *error) {
    bw_cluster *base = &c->base;
    MPI_Comm machine = MPI_COMM_NULL;
    note(c, MPI_Comm_dup(MPI_COMM_WORLD, &c->work));
    note(c, MPI_Comm_set_errhandler(c->work, MPI_ERRORS_RETURN));
    note(c, MPI_Comm_dup(c->work, &c->agreements));
    note(c, MPI_Comm_rank(c->work, &base->rank));
    note(c, MPI_Comm_size(c->work, &base->size));
    note(c, MPI_Comm_split_type(c->work, MPI_COMM_TYPE_SHARED, base->rank, MPI_INFO_NULL, &machine));
    note(c, MPI_Comm_rank(machine, &base->local_rank));
    note(c, MPI_Comm_size(machine, &base->local_size));
    note(c, MPI_Allreduce(&base->rank, &base->machine, 1, MPI_INT, MPI_MIN, machine));
    note(c, MPI_Comm_free(&machine));
    base->reads_devices = takes_cuda_pointers();
    BW_TRY(status_of(c, error));
    if (base->size < launched)
        return bw_fail(
            error, BW_ERROR_INPUT,
            "%d processes were started, but MPI sees %d: use the mpirun of the MPI that Billow was built with",
            launched, base->size);
    if (base->size > BW_MAX_SLABS)
        return bw_fail(error, BW_ERROR_INPUT, "a run has at most %d ranks, not %d", BW_MAX_SLABS, base->size);
    return BW_OK;
}

bw_status bw_cluster_join(bw_cluster **cluster, bw_error *error) {
    int started = 0, provided, launched = bw_launched_processes();
    *cluster = nullptr;
    MPI_Initialized(&started);
    if (!started && launched == 0)
        return BW_OK;
    Cluster *c = calloc(1, sizeof *c);
    if (!c)
        return bw_out_of_memory(error);
    c->owns_mpi = !started;
    if (c->owns_mpi)
        note(c, MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
    bw_status status = connect_ranks(c, launched, error);
    if (status == BW_OK)
        *cluster = &c->base;
    else
        bw_cluster_leave(&c->base, status);
    return status;
}

void bw_cluster_leave(bw_cluster *cluster, int code) {
    Cluster *c = (Cluster *)cluster;
    if (!c)
        return;
    if (cluster->is_broken) {
        /* On an abort the launcher drops what it has not yet passed on, which would be the error's message. */
        sleep(1);
        MPI_Abort(MPI_COMM_WORLD, code);
    }
    MPI_Comm_free(&c->work);
    MPI_Comm_free(&c->agreements);
    if (c->owns_mpi)
        MPI_Finalize();
    free(c);
}

void bw_cluster_start(bw_cluster *cluster, bool sending, int rank, void *data, size_t bytes) {
    Cluster *c = (Cluster *)cluster;
    int words = (int)(bytes / 4);
    MPI_Request *request = &c->requests[c->pending++];
    note(c, sending ? MPI_Isend(data, words, MPI_INT32_T, rank, 0, c->work, request)
                    : MPI_Irecv(data, words, MPI_INT32_T, rank, 0, c->work, request));
}

bw_status bw_cluster_wait(bw_cluster *cluster, bw_error *error) {
    (void)finish_pending((Cluster *)cluster, INFINITY);
    return status_of((Cluster *)cluster, error);
}

bw_status bw_cluster_gather(bw_cluster *cluster, const void *own, void *all, size_t bytes, bw_error *error) {
    Cluster *c = (Cluster *)cluster;
    note(c, MPI_Iallgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, c->work, &c->requests[c->pending++]));
    return bw_cluster_wait(cluster, error);
}

static bw_status failed_on(int rank, bw_error cause, bw_error *error) {
    return bw_fail(error, cause.status, "rank %d: %s", rank, cause.message);
}

bw_status bw_cluster_agree(bw_cluster *cluster, bw_status status, bw_error *error) {
    Cluster *c = (Cluster *)cluster;
    if (!c || (cluster->is_broken && status != BW_OK))
        return status;
    if (cluster->is_broken)
        return failed_on(cluster->rank, c->own, error);
    c->own = status == BW_OK ? (bw_error){0} : *error;
    note(c, MPI_Iallgather(&c->own, sizeof c->own, MPI_BYTE, c->errors, sizeof c->own, MPI_BYTE, c->agreements,
                           &c->requests[c->pending++]));
    if (!finish_pending(c, status == BW_OK ? INFINITY : patience_seconds)) {
        cluster->is_broken = true;
        if (status == BW_OK)
            (void)status_of(c, &c->own);
        return failed_on(cluster->rank, c->own, error);
    }
    int first = -1, failures = 0;
    for (int rank = cluster->size - 1; rank >= 0; rank--)
        if (c->errors[rank].status != BW_OK) {
            first = rank;
            failures++;
        }
    if (failures == 0)
        return BW_OK;
    *error = c->errors[first];
    return failures == cluster->size ? error->status : failed_on(first, *error, error);
}
