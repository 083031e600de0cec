/* In place of cuda/entries.cu: the CPU back end runs each kernel. */
#include <string.h>

#include "cuda/entries.h"
#include "render/renderer.h"
#include "tests/double/double.h"

typedef struct Kernel {
    bw_kernel_set set;
    int entry, shape, fields;
    size_t args_size;
} Kernel;

#define ENTRY(set, name, variant)                                                                                     \
    {&(const Kernel){BW_SET_##set, BW_ENTRY_##name##_##variant, name##_SHAPE, sizeof(name##_Fields) / sizeof(void *), \
                     sizeof(name##_Args)},                                                                            \
     name##_SHAPE},
#define SIM_ENTRY(name, variant) ENTRY(sim, name, variant)
#define RENDER_ENTRY(name, variant) ENTRY(render, name, variant)
#define SIM_ENTRIES(name, variants) VARIANTS_##variants(SIM_ENTRY, name)
#define RENDER_ENTRIES(name, variants) VARIANTS_##variants(RENDER_ENTRY, name)

const bw_cuda_entry bw_cuda_sim[] = {sim_KERNELS(SIM_ENTRIES)};
const bw_cuda_entry bw_cuda_render[] = {render_KERNELS(RENDER_ENTRIES)};
const void *const bw_cuda_publish = "publish";

static Work publish_work(void **parameters) {
    Work work = {PUBLISH, *(void **)parameters[0], *(void **)parameters[1], .bytes = sizeof(bw_tally)};
    REQUIRE(owner_of(work.to, work.bytes) == PINNED && owner_of(work.from, work.bytes) == current);
    return work;
}

static Work kernel_work(const Kernel *kernel, dim3 grid, dim3 block, void **parameters) {
    Work work = {KERNEL, *(void **)parameters[3],
                 .launch = {kernel->set, kernel->entry, .range = *(bw_range *)parameters[0]}};
    const int *size = work.launch.range.size;
    int across = (int)(grid.x * block.x) * (kernel->shape == RUNS ? BW_CUDA_LANES : 1);
    REQUIRE(kernel->shape == PIXELS ? across >= size[0] && (int)(grid.y * block.y) >= size[1]
                                    : across >= size[0] * size[1]);
    REQUIRE((int)grid.z == size[2] && grid.y <= 65535 && grid.z <= 65535);
    REQUIRE(owner_of(work.to, sizeof(bw_tally)) == current);
    memcpy(work.launch.args, parameters[1], kernel->args_size);
    for (int k = 0; k < kernel->fields; k++) {
        void *field = work.launch.fields[k].buffer = ((void **)parameters[2])[k];
        REQUIRE(!field || owner_of(field, 0) == current);
    }
    return work;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **parameters, size_t shared,
                             cudaStream_t stream) {
    enter();
    REQUIRE(shared == 0 && device_of_stream(stream) == current);
    Gpu *gpu = &runtime.gpus[current];
    gpu->last_launcher = pthread_self();
    if (--gpu->launches == 0)
        gpu->error = cudaErrorLaunchFailure;
    Work work = function == bw_cuda_publish ? publish_work(parameters) : kernel_work(function, grid, block, parameters);
    if (gpu->error == cudaSuccess)
        enqueue(stream, &work);
    return leave();
}

void run_kernel(const Work *work) {
    if (work->type == PUBLISH) {
        memcpy(work->to, work->from, work->bytes);
        memset((void *)work->from, 0, work->bytes);
    } else {
        bw_cpu_backend.launch(runtime.cpu, &work->launch);
        bw_cpu_backend.collect(runtime.cpu, work->to);
    }
}
