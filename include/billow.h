/* Billow: 3D smoke and fire on CUDA, Vulkan, OpenGL and the CPU.
 *
 * Units are metres, seconds, kelvin above ambient and degrees. Y is up and axes are right-handed.
 * No call prints, exits or keeps global state. A call that can fail returns a status and, unless that
 * is BW_OK, leaves a message in its bw_error, which must not be NULL. An object is used by one thread
 * at a time unless its comment says otherwise. Every destroy function accepts NULL. */
#ifndef BILLOW_H
#define BILLOW_H

#include <stddef.h>

#include "billow/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "major.minor.patch". */
BW_API const char *bw_version(void);

/* ---- Scene files ---- */

typedef struct bw_script bw_script;

typedef enum bw_param_type { BW_PARAM_NUMBER, BW_PARAM_BOOLEAN, BW_PARAM_STRING, BW_PARAM_VECTOR } bw_param_type;

/* A value that the script declared with param(), after any setting of it. */
typedef struct bw_param {
    const char *name;
    bw_param_type type;
    double value[3];  /* a number or boolean is value[0] */
    const char *text; /* of a string */
    double min, max;  /* infinite where not given */
} bw_param;

/* Runs a Lua scene file. Each setting is "NAME=VALUE": a param, or a path such as "fluid.vorticity". */
BW_API bw_status bw_script_load(const char *path, const char *const *settings, int setting_count, bw_script **script,
                                bw_error *error);

/* The same for a new text or new settings of an earlier script, which may be NULL. File names are relative to that
 * one's folder, and geometry whose files have not changed is shared with it, so two threads must not reload or destroy
 * them at once. */
BW_API bw_status bw_script_reload(const bw_script *earlier, const char *path, const char *const *settings,
                                  int setting_count, bw_script **script, bw_error *error);
BW_API void bw_script_destroy(bw_script *script);

/* The checked scene at time 0. It and its callbacks last as long as the script. */
BW_API const bw_scene *bw_script_scene(const bw_script *script);
BW_API const bw_param *bw_script_params(const bw_script *script, int *count);

/* A hash of the file's text, its geometry and the settings other than formats, which tells one run from another. */
BW_API uint64_t bw_script_fingerprint(const bw_script *script);

/* ---- Devices ---- */

typedef struct bw_device_info {
    char id[16]; /* as a device list spells it: "cpu", "cuda:0", "vulkan:0", "gl:0" */
    char name[128];
    char notes[128];              /* threads and instruction set, or multiprocessors and compute capability */
    uint64_t memory, free_memory; /* bytes */
    uint64_t max_cells;           /* in one slab, whatever the memory */
    uint64_t max_buffer;          /* bytes in one allocation */
    uint64_t serial;              /* tells a machine's devices apart, however they are numbered; 0 for the CPU */
    double speed;                 /* an estimate of cells stepped each second */
} bw_device_info;

/* Fills up to `capacity` entries, GPUs first, and returns how many it filled. */
BW_API int bw_devices(bw_device_info *devices, int capacity);

/* ---- Clusters ---- */

/* The processes of an MPI job, which share a simulation as one slab each. Every rank makes the same calls in the same
 * order, from the thread that joined, and a call that fails on one rank fails on all. NULL is a lone process. */
typedef struct bw_cluster bw_cluster;

/* Gives NULL unless an MPI launcher started this process, or it has already initialised MPI. */
BW_API bw_status bw_cluster_join(bw_cluster **cluster, bw_error *error);
BW_API int bw_cluster_rank(const bw_cluster *cluster);

/* Shares the outcome of the caller's own work: if any rank passes a failure, all return it. */
BW_API bw_status bw_cluster_agree(bw_cluster *cluster, bw_status status, bw_error *error);

/* Sets the flag on every rank if any has it set. */
BW_API bw_status bw_cluster_any(bw_cluster *cluster, bool *flag, bw_error *error);

/* Whether this rank failed where the others could not hear of it, so that they are still waiting. */
BW_API bool bw_cluster_is_broken(const bw_cluster *cluster);

/* Call it last. Leaving a broken cluster has MPI end the whole job, this process too, with `code`. */
BW_API void bw_cluster_leave(bw_cluster *cluster, int code);

/* ---- Simulations ---- */

typedef enum bw_start {
    BW_START_AT_FRAME_ZERO,
    BW_START_BEFORE_PREROLL, /* bw_sim_advance then takes the pre-roll too, a frame's length at a time */
    BW_START_EMPTY           /* only for bw_cache_show */
} bw_start;

typedef struct bw_sim_options {
    const char *devices; /* one slab an entry, such as "cuda:0,cpu"; "cuda" is every GPU; NULL is "auto" */
    int threads;         /* that this process's CPU slabs share; 0 is one for each processor */
    bw_cluster *cluster; /* if not NULL, each machine's ranks take the entries of `devices` in turn */
    uint64_t identity;   /* ranks that differ in this are refused, such as by bw_script_fingerprint */
    bw_start start;
} bw_sim_options;

typedef struct bw_slab_plan {
    bw_device_info device;
    int machine;       /* the lowest rank on its machine */
    int first, planes; /* its share of the cells along Z */
    uint64_t bytes;    /* with the renderer's, if the scene's formats need one */
} bw_slab_plan;

typedef struct bw_plan {
    bw_grid grid;
    int slab_count;
    bw_slab_plan slabs[BW_MAX_SLABS];
} bw_plan;

/* Chooses devices and splits the grid, allocating nothing. A grid that does not fit is refused with
 * BW_ERROR_DEVICE and the resolution that would. */
BW_API bw_status bw_plan_make(const bw_scene *scene, const bw_sim_options *options, bw_plan *plan, bw_error *error);

typedef struct bw_sim bw_sim;

/* Copies the scene, sets the initial fields, projects the velocity and runs any pre-roll: the result is frame 0. */
BW_API bw_status bw_sim_create(const bw_scene *scene, const bw_sim_options *options, bw_sim **sim, bw_error *error);
BW_API void bw_sim_destroy(bw_sim *sim);

BW_API const bw_plan *bw_sim_plan(const bw_sim *sim);

/* The simulation's copy of the scene, animated to the current time. */
BW_API const bw_scene *bw_sim_scene(const bw_sim *sim);

typedef enum bw_stage {
    BW_STAGE_VELOCITY, /* advection */
    BW_STAGE_SCALARS,
    BW_STAGE_EMITTERS,
    BW_STAGE_FORCES,
    BW_STAGE_PRESSURE,
    BW_STAGE_COUNT
} bw_stage;

typedef struct bw_stats {
    int frame;
    double time;
    int steps, iterations;                      /* projections, and their multigrid cycles, in this frame */
    double ms;                                  /* spent simulating this frame */
    double solve_ms;                            /* of those, in pressure solves */
    double divergence_before, divergence_after; /* RMS over fluid cells in 1/s, of the last projection */
    double max_speed;                           /* largest velocity component */
    double mass;                                /* sum of density x cell volume */
    double energy;                              /* mean of |u|^2 / 2 over fluid cells */
    int64_t exchanges;                          /* rounds of copies between slabs, in this frame */
    int64_t messages, message_bytes;            /* that the busiest slab sent in them */
    double stage_ms[BW_STAGE_COUNT];            /* in this frame, while bw_sim_time_stages is on */
    double stage_bytes[BW_STAGE_COUNT];         /* likewise: the least that their kernels must move */
} bw_stats;

BW_API const bw_stats *bw_sim_stats(const bw_sim *sim);

BW_API bool bw_sim_is_prerolling(const bw_sim *sim);

/* Simulates up to the next frame. After a failure the simulation can only be destroyed. */
BW_API bw_status bw_sim_advance(bw_sim *sim, bw_error *error);

/* The same a pair of steps at a time, with the same result; `reached` says whether that ended the frame. Until then the
 * statistics are the unfinished frame's, and those from `divergence_after` to `energy` are the last finished one's. */
BW_API bw_status bw_sim_step(bw_sim *sim, bool *reached, bw_error *error);

/* Whether bw_sim_edit can take this scene: it must have the same grid, walls, timing, and use of fire and tints. It
 * cannot bring the first moving collider, blowing wall or blast either. */
BW_API bool bw_sim_accepts(const bw_sim *sim, const bw_scene *scene);

/* Carries on from the present fields under another scene, whose callbacks replace the old ones. A collider that has
 * moved stirs the air round it, and removes the smoke where it now stands. If the scene is refused or its animation
 * fails, the old one stays. */
BW_API bw_status bw_sim_edit(bw_sim *sim, const bw_scene *scene, bw_error *error);

/* A field's extent along X, Y and Z. In host memory X runs fastest, then Y, then Z. */
BW_API void bw_field_extent(const bw_grid *grid, bw_field field, int extent[3]);

/* The planes along Z that this process reads and writes: all of a field's, except in a cluster. */
BW_API void bw_sim_planes(const bw_sim *sim, bw_field field, int *first, int *count);

BW_API bw_status bw_sim_read(bw_sim *sim, bw_field field, float *values, bw_error *error);

/* Replaces density, temperature, fuel (with fire), u, v or w. Solids and closed faces stay as they are. */
BW_API bw_status bw_sim_write(bw_sim *sim, bw_field field, const float *values, bw_error *error);

/* One slab's part of a field, where the solver keeps it. The value at (x, y, z) is
 * values[x + y * row + (z - first) * plane]; what lies between the rows and planes is not the caller's. */
typedef struct bw_mapping {
    float *values; /* a CUDA device pointer on the slab's GPU, or a host pointer on a CPU slab */
    int64_t row, plane;
    int first, planes; /* along Z */
} bw_mapping;

/* Waits for the devices and shows density, temperature, fuel, u, v or w without a copy, until the simulation next steps
 * or is edited. The slab must be this process's. */
BW_API bw_status bw_sim_map(bw_sim *sim, bw_field field, int slab, bw_mapping *mapping, bw_error *error);

/* Call it once writes through a mapping have finished. Their values are not checked, and those in solids are dropped.
 */
BW_API bw_status bw_sim_changed(bw_sim *sim, bw_field field, bw_error *error);

/* Removes the velocity's divergence, from a zero guess, and updates the statistics. bw_sim_advance does
 * this by itself after a velocity was written. */
BW_API bw_status bw_sim_project(bw_sim *sim, bw_error *error);

/* ---- Profiles ---- */

typedef struct bw_kernel_time {
    const char *name;
    int variant;
    int64_t launches;
    double ms, bytes;
} bw_kernel_time;

/* While on, the simulation waits for its devices after each stage, which costs little. */
BW_API void bw_sim_time_stages(bw_sim *sim, bool on);

/* Times a copy of 256 MiB that all slabs share, and gives the bytes read and written in a second. */
BW_API bw_status bw_sim_copy_speed(bw_sim *sim, double *speed, bw_error *error);

/* While on, each launch is timed, which slows the simulation. Turning it on clears the times. */
BW_API void bw_sim_profile(bw_sim *sim, bool on);

/* Fills up to `capacity` entries and returns how many it filled. */
BW_API int bw_sim_kernel_times(const bw_sim *sim, bw_kernel_time *times, int capacity);

/* ---- Pictures ---- */

typedef struct bw_renderer bw_renderer;

/* Renders at the scene's output size, on the simulation's devices. Destroy it before the simulation. */
BW_API bw_status bw_renderer_create(bw_sim *sim, bw_renderer **renderer, bw_error *error);
BW_API void bw_renderer_destroy(bw_renderer *renderer);

typedef enum bw_quantity {
    BW_SHOW_PICTURE, /* the lit smoke, as the files hold it */
    BW_SHOW_DENSITY,
    BW_SHOW_TEMPERATURE,
    BW_SHOW_SPEED,     /* m/s */
    BW_SHOW_VORTICITY, /* its length, in 1/s */
    BW_SHOW_PRESSURE,
    BW_SHOW_SOLIDS,
    BW_SHOW_COUNT
} bw_quantity;

/* What a renderer shows. All zeros, as it starts, is the picture at the scene's output size. */
typedef struct bw_view {
    int size[2]; /* if not zero */
    bw_quantity quantity;
    /* The rest is for quantities other than the picture. */
    bool slice;      /* one opaque plane of cells, and not a translucent volume */
    int axis;        /* that the slice lies across */
    double position; /* along it, from 0 to 1 */
    double limit;    /* the top of the colour scale; 0 follows the largest magnitude */
    bool cutout;     /* the picture and the passes have no backdrop or ground, whatever the scene's look */
} bw_view;

BW_API bw_status bw_renderer_set_view(bw_renderer *renderer, const bw_view *view, bw_error *error);

/* The values at the two ends of the last rendering's colour scale. */
BW_API void bw_renderer_scale(const bw_renderer *renderer, double *low, double *high);

/* The sRGB colour, from 0 to 1, at `share` of the way along a quantity's scale. */
BW_API void bw_scale_color(bw_quantity quantity, double share, float color[3]);

/* An OpenGL buffer that a renderer fills without going through the host. The thread that calls these three must have a
 * context current that can see the buffer. Destroy it before the buffer and the simulation. */
typedef struct bw_gl_target bw_gl_target;

/* Gives NULL, and no error, unless the first slab is on CUDA and on the GPU that runs the context. */
BW_API bw_status bw_gl_target_create(bw_sim *sim, unsigned buffer, bw_gl_target **target, bw_error *error);
BW_API void bw_gl_target_destroy(bw_gl_target *target);
/* As bw_render; the pixels are in the buffer when it returns. */
BW_API bw_status bw_render_to_gl(bw_renderer *renderer, bw_gl_target *target, bw_error *error);

/* The current frame as 8-bit sRGB with straight alpha: RGBA, top row first. In a cluster only rank 0 gets
 * it, and the others may pass NULL, here and as the staging of bw_render_start. */
BW_API bw_status bw_render(bw_renderer *renderer, uint8_t *pixels, bw_error *error);

/* Parts of the picture, for compositors and game engines. They have no backdrop, bloom or tone curve. */
typedef enum bw_pass {
    BW_PASS_LIGHT,    /* all of it, after the exposure */
    BW_PASS_EMISSION, /* of that, what comes straight from fire */
    BW_PASS_DEPTH,    /* red is the mean distance of what shows, in m along the ray, and blue how much does */
    BW_PASS_MOTION,   /* likewise, red and green are the pixels that it moves right and up in a frame */
    BW_PASS_POSITIVE, /* white smoke, lit from the right in red, the top in green and the back in blue */
    BW_PASS_NEGATIVE, /* from the left, the bottom and the front */
    BW_PASS_COUNT
} bw_pass;

/* As bw_render, but in linear RGBA floats. Light is premultiplied. */
BW_API bw_status bw_render_pass(bw_renderer *renderer, bw_pass pass, float *values, bw_error *error);

/* ---- Reading without waiting ---- */

/* Pinned host memory that devices fill while the simulation goes on. Destroy it before the simulation. */
typedef struct bw_staging bw_staging;

BW_API bw_status bw_staging_create(bw_sim *sim, size_t bytes, bw_staging **staging, bw_error *error);
BW_API void bw_staging_destroy(bw_staging *staging);

/* As bw_sim_read and bw_render, but they return once the work is queued. */
BW_API bw_status bw_sim_read_start(bw_sim *sim, bw_field field, bw_staging *staging, bw_error *error);
BW_API bw_status bw_render_start(bw_renderer *renderer, bw_staging *staging, bw_error *error);

/* Waits for the data. Any thread may call this, also while another uses the simulation. */
BW_API bw_status bw_staging_wait(bw_staging *staging, const void **data, bw_error *error);

#ifdef __cplusplus
}
#endif

#include "billow/files.h"

#endif
