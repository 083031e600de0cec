/* Launches across slabs. For each kernel of a list, BW_LAUNCHER makes
 *
 *     bw_name(team, variant, box, args, fields)
 *
 * which first brings up to date the ghost cells that the kernel's declaration says it reads. A RUNS kernel
 * works on each slab's interior while those travel. */
#ifndef BW_LAUNCH_H
#define BW_LAUNCH_H

#include "sim/kernels/all.h"
#include "sim/team.h"

typedef enum bw_access { BW_READ, BW_GATHER, BW_WRITE } bw_access;

typedef struct bw_use {
    bw_array *array; /* may be NULL */
    bw_access access;
    bw_reach reach;
} bw_use;

typedef struct bw_call {
    bw_kernel_set set;
    int entry, variant, shape, tallies;
    const char *name;
    const void *args;
    size_t args_size;
    const bw_use *uses;
    int use_count;
} bw_call;

void bw_team_launch(bw_team *team, const bw_call *call, const bw_box *box);

#define BW_USE(access, name, reach) {fields.name, BW_##access, (bw_reach)(reach)},
enum { EDITED = BW_EDITED, HERE = BW_HERE, FLAT = BW_FLAT, NEAR = BW_NEAR, FAR = BW_FAR };

#define BW_ENTRY(name, variant) BW_ENTRY_##name##_##variant,
#define BW_ENTRIES(name, variants) VARIANTS_##variants(BW_ENTRY, name)

#define BW_LAUNCHER(set, name)                                                                                        \
    static inline void bw_##name(bw_team *team, int variant, bw_box box, name##_Args args, name##_Fields fields) {    \
        const bw_use uses[] = {name##_FIELDS(BW_USE)};                                                                \
        static_assert(sizeof args <= BW_MAX_ARGS, #name " has too many arguments");                                   \
        static_assert(sizeof uses / sizeof *uses <= BW_MAX_FIELDS, #name " has too many fields");                     \
        bw_team_launch(team,                                                                                          \
                       &(bw_call){BW_SET_##set, BW_ENTRY_##name##_0 + variant, variant, name##_SHAPE, name##_TALLIES, \
                                  #name, &args, sizeof args, uses, sizeof uses / sizeof *uses},                       \
                       &box);                                                                                         \
    }

#define BW_SIM_LAUNCHER(name, variants) BW_LAUNCHER(sim, name)
enum { sim_KERNELS(BW_ENTRIES) BW_SIM_ENTRIES };
static_assert(+BW_SIM_ENTRIES <= BW_MAX_ENTRIES, "too many kernels to profile");
sim_KERNELS(BW_SIM_LAUNCHER)

#endif
