/* The kernels as compute shaders, whatever the API. */
#ifndef BW_GLSL_KERNELS_H
#define BW_GLSL_KERNELS_H

#include "sim/device.h"

typedef struct bw_shader {
    const char *name;
    int variant, shape, tallies, fields;
    unsigned gathered; /* a bit for each such field */
} bw_shader;

/* NULL past the set's last entry. */
const bw_shader *bw_shader_at(bw_kernel_set set, int entry);

/* A device's most: threads in a work group, and groups along each axis. */
typedef struct bw_shader_limits {
    int64_t threads, groups[3];
} bw_shader_limits;

/* For a work group: a power of two, and at least 128. */
int bw_shader_threads(const bw_shader *shader, const bw_shader_limits *limits);

/* The launch's range in work groups. It fails if there are too many. */
bw_status bw_shader_deal(const bw_launch *launch, const bw_shader_limits *limits, Range *range, bw_error *error);

#endif
