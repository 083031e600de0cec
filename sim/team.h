/* The slabs of one simulation, and arrays that lie across them. */
#ifndef BW_TEAM_H
#define BW_TEAM_H

#include "sim/driver.h"
#include "sim/layout.h"

typedef struct bw_traffic {
    uint64_t messages, bytes;
} bw_traffic;

typedef struct bw_team {
    int count;
    int begin, end; /* this process's slabs: all, one in a cluster, or none in a dry run that only counts bytes */
    bw_cluster *cluster;
    bw_driver *drivers[BW_MAX_SLABS]; /* NULL for the rest */
    uint64_t direct[BW_MAX_SLABS];    /* a bit for each slab that this one needs no mailbox to hear from */
    uint64_t bytes[BW_MAX_SLABS], largest[BW_MAX_SLABS]; /* of all allocations, and of one */

    uint64_t exchanges;
    bw_traffic traffic[BW_MAX_SLABS]; /* sent */
    bool backward;                    /* which way the last launch ran */
    bool profiling, counts_bytes;
    double moved; /* bytes, by the launches that were counted */
    bw_kernel_time times[BW_SET_COUNT][BW_MAX_ENTRIES];
} bw_team;

/* How far a kernel reads from its cell: within its plane, one plane away, or as far as any does. Each includes
 * those before it. */
typedef enum bw_reach {
    BW_EDITED = -1 /* HERE, where a written field is read too */,
    BW_HERE,
    BW_FLAT,
    BW_NEAR,
    BW_FAR
} bw_reach;

typedef struct bw_array {
    const bw_layout *layout;
    int element;                 /* bytes */
    int colour;                  /* on a chequerboard */
    struct bw_array *twin;       /* the other colour, where periodic images can come from it */
    bw_reach fresh;              /* the reach that its ghost cells are good for */
    bw_address at[BW_MAX_SLABS]; /* of index 0 */
} bw_array;

static inline int bw_reach_planes(const bw_array *array, bw_reach reach) {
    return reach < BW_FAR ? 1 : array->layout->kind == BW_BOARD ? BOARD_REACH : REACH;
}

/* Close it even if this fails. */
bw_status bw_team_open(bw_team *team, const bw_device_choice *choices, int count, bw_cluster *cluster, bw_error *error);
void bw_team_close(bw_team *team);

/* One of this process's devices, to use directly until the next launch or exchange. */
static inline bw_device *bw_team_device(const bw_team *team, int slab) { return bw_driver_device(team->drivers[slab]); }

/* The first failure of this process's devices, without waiting for a GPU's queued work. */
bw_status bw_team_status(const bw_team *team, bw_error *error);

/* Waits for this process's devices. A failure stays with its device. */
void bw_team_settle(bw_team *team);
bw_status bw_team_finish(bw_team *team, bw_error *error);

/* Waits likewise, and takes what every slab's kernels have reported since the last call. */
bw_status bw_team_collect(bw_team *team, double values[TALLY_SLOTS], bw_error *error);

/* Lets the next collect return while what is launched from now on, which must not report, is still running. */
void bw_team_close_tally(bw_team *team);

/* Adds the other ranks' tallies to this one's. */
bw_status bw_team_pool_tally(bw_team *team, bw_tally *tally, bw_error *error);

void bw_team_recurring(bw_team *team, bool on);

/* Zeroed; NULL for another process's slab. A failure stays with the device. */
void *bw_team_allocate(bw_team *team, int slab, size_t bytes);
void bw_array_create(bw_team *team, bw_array *array, const bw_layout *layout, int element);
void bw_array_destroy(bw_team *team, bw_array *array);

/* Host memory that every device can copy to and from at full speed. */
void *bw_team_allocate_pinned(bw_team *team, size_t bytes);
void bw_team_release_pinned(bw_team *team, void *memory);

static inline bw_address bw_array_address(const bw_array *array, int slab, int64_t index) {
    return (bw_address){array->at[slab].buffer, (size_t)((int64_t)array->at[slab].offset + index * array->element)};
}

double bw_milliseconds(void);

#endif
