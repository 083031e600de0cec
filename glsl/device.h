/* A device behind a graphics API. Any thread may call a device but a context belongs to one, so each call becomes a
 * job for the context's own thread. Both lanes are that one queue. */
#ifndef BW_GLSL_DEVICE_H
#define BW_GLSL_DEVICE_H

#include "sim/device.h"

typedef struct bw_context bw_context; /* each API's own */

/* After a failure, only `close` is called. */
typedef struct bw_shader_api {
    size_t context_bytes; /* it starts zeroed */
    /* With `info`, it is opened only to fill that in. Every call leaves its failure in this `error`. */
    void (*open)(bw_context *c, int index, bw_device_info *info, bw_error *error);
    void (*close)(bw_context *c); /* buffers go with it */
    void *(*allocate)(bw_context *c, size_t bytes);
    void (*release)(bw_context *c, void *buffer);
    void (*dispatch)(bw_context *c, const bw_launch *launch);
    void (*copy)(bw_context *c, bw_address to, bw_address from, size_t bytes);
    /* These two have done with the host's memory when they return. */
    void (*upload)(bw_context *c, bw_address to, const void *from, size_t bytes);
    void (*download)(bw_context *c, void *to, bw_address from, size_t bytes);
    void (*flush)(bw_context *c);       /* starts the work so far */
    void (*finish)(bw_context *c);      /* and waits for it */
    void (*close_tally)(bw_context *c); /* optional */
    void (*collect)(bw_context *c, bw_tally *tally);
} bw_shader_api;

/* Neither API tells a GPU's bandwidth. These are plume steps on a mid-range GPU, and in software. */
static inline double bw_shader_speed(bool is_real) { return is_real ? 4e8 : 1e6; }

/* The members of a bw_backend, whose `own` is the API. */
/* clang-format off */
#define BW_SHADER_CALLS(F)                                                                                  \
    F(describe) F(open) F(close) F(allocate) F(release) F(allocate_pinned) F(release_pinned) F(launch)      \
    F(recurring) F(connect) F(copy) F(upload) F(download) F(create_fence) F(destroy_fence) F(signal)        \
    F(await) F(wait) F(close_tally) F(collect)
/* clang-format on */
#define BW_SHADER_MEMBER(call) .call = bw_shader_##call,
#define BW_SHADER_DECLARATION(call) typeof(*(bw_backend){0}.call) bw_shader_##call;
BW_SHADER_CALLS(BW_SHADER_DECLARATION)

#endif
