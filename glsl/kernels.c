#include "glsl/kernels.h"

#include "render/kernels/all.h"
#include "sim/error.h"
#include "sim/kernels/all.h"

enum { IS_GATHERED_READ = 0, IS_GATHERED_WRITE = 0, IS_GATHERED_GATHER = 1 };
#define OPEN_BIT(access, name, reach) IS_GATHERED_##access + 2 * (
#define CLOSE_BIT(access, name, reach) )
#define ENTRY(name, variant)                \
    {#name,                                 \
     variant,                               \
     name##_SHAPE,                          \
     name##_TALLIES,                        \
     sizeof(name##_Fields) / sizeof(Field), \
     name##_FIELDS(OPEN_BIT) 0 name##_FIELDS(CLOSE_BIT)},
#define ENTRIES(name, variants) VARIANTS_##variants(ENTRY, name)
static const bw_shader sim_shaders[] = {sim_KERNELS(ENTRIES)}, render_shaders[] = {render_KERNELS(ENTRIES)};

const bw_shader *bw_shader_at(bw_kernel_set set, int entry) {
    if (set == BW_SET_sim)
        return entry < BW_COUNT(sim_shaders) ? &sim_shaders[entry] : nullptr;
    return entry < BW_COUNT(render_shaders) ? &render_shaders[entry] : nullptr;
}

/* Kernels that gather need so many registers that larger groups leave multiprocessors half empty. */
int bw_shader_threads(const bw_shader *shader, const bw_shader_limits *limits) {
    return shader->gathered || limits->threads < 256 ? 128 : 256;
}

bw_status bw_shader_deal(const bw_launch *launch, const bw_shader_limits *limits, Range *range, bw_error *error) {
    const bw_shader *shader = bw_shader_at(launch->set, launch->entry);
    *range = launch->range;
    bw_range_deal(range, shader->shape == RUNS ? 4 : 1, bw_shader_threads(shader, limits));
    for (int axis = 0; axis < 3; axis++)
        if (range->groups[axis] > limits->groups[axis])
            return bw_fail(error, BW_ERROR_DEVICE,
                           "the device runs at most %lld work groups along an axis, and %d are needed",
                           (long long)limits->groups[axis], range->groups[axis]);
    return BW_OK;
}
