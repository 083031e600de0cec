/* billow-vdb.so, which holds all that uses OpenVDB. */
#ifndef BW_VDB_H
#define BW_VDB_H

#ifdef __cplusplus
extern "C" {
#endif

#include "sim/geometry.h"

/* One file of a cache. */
typedef struct bw_vdb_frame {
    bw_grid grid;
    int frame;
    double time, fps;
    uint64_t run;
    bw_vdb_output options;
} bw_vdb_frame;

/* Dense, as bw_sim_read gives them. Those that a scene does not have are NULL. */
typedef struct bw_vdb_fields {
    float *of[BW_FIELD_COUNT];
} bw_vdb_fields;

/* Failures have the reason as their message, without the file's name. */
typedef struct bw_vdb_module {
    /* A grid as a shape. */
    bw_status (*read_volume)(const char *path, bw_model *model, bw_error *error);

    /* Calls `release` once it has no more use for the fields. Returns 0 or an errno value. */
    int (*write_frame)(const char *path, const bw_vdb_frame *frame, const bw_vdb_fields *fields,
                       void (*release)(void *), void *user);
    bw_status (*describe_frame)(const char *path, bw_vdb_frame *frame, bw_error *error);
    /* Density, temperature, flame and tints; in u, v and w, the velocity at the cells' centres. The fields are for the
     * planes from `first` up to `end`, and start as zeros, or tints as ones. */
    bw_status (*read_frame)(const char *path, const bw_vdb_frame *frame, int first, int end,
                            const bw_vdb_fields *fields, bw_error *error);
} bw_vdb_module;

extern const bw_vdb_module bw_vdb;

/* NULL, with a message, if it is not there. */
const bw_vdb_module *bw_vdb_load(bw_error *error);

#ifdef __cplusplus
}
#endif

#endif
