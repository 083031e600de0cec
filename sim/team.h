/* The slabs of one simulation, and arrays that lie across them. */
#ifndef BW_TEAM_H
#define BW_TEAM_H

#include "sim/device.h"
#include "sim/layout.h"

enum { BW_MAX_ENTRIES = 96 }; /* kernel variants in a set */

typedef struct bw_slab {
    bw_device *device; /* NULL in a dry run, which only counts bytes */
    bw_fence *fence;
    uint64_t bytes;
} bw_slab;

typedef struct bw_team {
    int count;
    bw_slab slabs[BW_MAX_SLABS];
    bool backward; /* which way the last launch ran */
    bool profiling;
    bw_kernel_time times[BW_SET_COUNT][BW_MAX_ENTRIES];
} bw_team;

/* How far a kernel reads from its cell: within its plane, one plane away, or up to REACH planes. Each includes
 * those before it. */
typedef enum bw_reach { BW_HERE, BW_FLAT, BW_NEAR, BW_FAR } bw_reach;

typedef struct bw_array {
    const bw_layout *layout;
    int element;                 /* bytes */
    int colour;                  /* on a chequerboard */
    struct bw_array *twin;       /* the other colour, where periodic images can come from it */
    bw_reach fresh;              /* the reach that its ghost cells are good for */
    bw_address at[BW_MAX_SLABS]; /* of index 0 */
} bw_array;

bw_status bw_team_open(bw_team *team, const bw_device_choice *choices, int count, int threads, bw_error *error);
void bw_team_close(bw_team *team);

/* The first failure of any device, without waiting. */
bw_status bw_team_status(const bw_team *team, bw_error *error);

/* Waits for every device. */
bw_status bw_team_finish(bw_team *team, bw_error *error);

/* Waits likewise, and takes what kernels have reported since the last call. */
bw_status bw_team_collect(bw_team *team, double values[TALLY_SLOTS], bw_error *error);

void bw_team_recurring(bw_team *team, bool on);

/* Zeroed. A failure stays with the device. */
void *bw_slab_allocate(bw_slab *slab, size_t bytes);
void bw_slab_release(bw_slab *slab, void *buffer);
void bw_array_create(bw_team *team, bw_array *array, const bw_layout *layout, int element);
void bw_array_destroy(bw_team *team, bw_array *array);

static inline bw_address bw_array_address(const bw_array *array, int slab, int64_t index) {
    return (bw_address){array->at[slab].buffer, (size_t)((int64_t)array->at[slab].offset + index * array->element)};
}

double bw_milliseconds(void);

#endif
