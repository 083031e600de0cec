/* In place of cuda/entries.cu: the CPU back end runs each kernel. */
#include <string.h>

#include "cuda/entries.h"
#include "render/renderer.h"
#include "tests/double/double.h"

typedef struct Kernel {
    bw_kernel_set set;
    int entry, lanes, fields;
    size_t args_size;
} Kernel;

#define LANES_OF(name) (name##_SHAPE == RUNS ? BW_CUDA_LANES : 1)
#define ENTRY(set, name, variant)                                                  \
    {&(const Kernel){BW_SET_##set, BW_ENTRY_##name##_##variant, LANES_OF(name),    \
                     sizeof(name##_Fields) / sizeof(void *), sizeof(name##_Args)}, \
     LANES_OF(name), BW_CUDA_THREADS},
#define SIM_ENTRY(name, variant) ENTRY(sim, name, variant)
#define RENDER_ENTRY(name, variant) ENTRY(render, name, variant)
#define SIM_ENTRIES(name, variants) VARIANTS_##variants(SIM_ENTRY, name)
#define RENDER_ENTRIES(name, variants) VARIANTS_##variants(RENDER_ENTRY, name)

const bw_cuda_entry bw_cuda_sim[] = {sim_KERNELS(SIM_ENTRIES)};
const bw_cuda_entry bw_cuda_render[] = {render_KERNELS(RENDER_ENTRIES)};
const void *const bw_cuda_publish = "publish", *const bw_cuda_convoy = "convoy";

#define IS_SMALL(name, variants) || (number >= BW_ENTRY_##name##_0 && number < BW_ENTRY_##name##_0 + (variants))
bool bw_cuda_convoy_takes(int number) { return false sim_SMALL_KERNELS(IS_SMALL); }

static Work publish_work(void **parameters) {
    Work work = {PUBLISH, *(void **)parameters[0], *(void **)parameters[1], .bytes = sizeof(bw_tally)};
    REQUIRE(owner_of(work.to, work.bytes) == PINNED && owner_of(work.from, work.bytes) == current);
    return work;
}

static Work convoy_work(void **parameters) {
    Work work = {CONVOY, .from = *(void **)parameters[0], .bytes = *(int *)parameters[1] * sizeof(bw_cuda_job)};
    REQUIRE(owner_of(work.from, work.bytes) == current && *(int *)parameters[1] <= BW_CUDA_LONGEST_CONVOY);
    return work;
}

static void run_job(const bw_cuda_job *job) {
    bw_launch launch = {BW_SET_sim, job->number, .range = job->range};
    const int *groups = job->range.groups;
    REQUIRE(bw_cuda_convoy_takes(job->number) && groups[0] * groups[1] * groups[2] == 1);
    memcpy(launch.args, job->args, sizeof job->args);
    for (int k = 0; k < BW_MAX_FIELDS; k++)
        launch.fields[k].buffer = job->fields[k];
    bw_cpu_backend.launch(runtime.cpu, &launch);
}

static Work kernel_work(const Kernel *kernel, dim3 grid, dim3 block, void **parameters) {
    Work work = {KERNEL, *(void **)parameters[3],
                 .launch = {kernel->set, kernel->entry, .range = *(Range *)parameters[0]}};
    const Range *r = &work.launch.range;
    int64_t across = (int64_t)grid.x * grid.z * kernel->lanes << r->column_bits;
    REQUIRE(block.x == 1u << (r->column_bits + r->row_bits + r->plane_bits));
    REQUIRE(across / r->size[0] << r->row_bits >= r->size[1] && (int)grid.y << r->plane_bits >= r->size[2]);
    REQUIRE(grid.y <= 65535 && grid.z <= 65535);
    REQUIRE(owner_of(work.to, sizeof(bw_tally)) == current);
    memcpy(work.launch.args, parameters[1], kernel->args_size);
    for (int k = 0; k < kernel->fields; k++) {
        void *field = work.launch.fields[k].buffer = ((void **)parameters[2])[k];
        REQUIRE(!field || owner_of(field, 0) == current);
    }
    return work;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function, void **parameters) {
    enter();
    REQUIRE(device_of_stream(config->stream) == current);
    Gpu *gpu = &runtime.gpus[current];
    gpu->last_launcher = pthread_self();
    if (--gpu->launches == 0)
        gpu->error = cudaErrorLaunchFailure;
    Work work = function == bw_cuda_publish  ? publish_work(parameters)
                : function == bw_cuda_convoy ? convoy_work(parameters)
                                             : kernel_work(function, config->gridDim, config->blockDim, parameters);
    if (gpu->error == cudaSuccess)
        enqueue(config->stream, &work);
    return leave();
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function) {
    enter();
    REQUIRE(function == bw_cuda_publish);
    attributes->ptxVersion = BW_CUDA_OVERLAPS;
    return leave();
}

void run_kernel(const Work *work) {
    if (work->type == PUBLISH) {
        memcpy(work->to, work->from, work->bytes);
        memset((void *)work->from, 0, work->bytes);
    } else if (work->type == CONVOY) {
        for (size_t k = 0; k < work->bytes / sizeof(bw_cuda_job); k++)
            run_job((const bw_cuda_job *)work->from + k);
    } else {
        bw_cpu_backend.launch(runtime.cpu, &work->launch);
        bw_cpu_backend.collect(runtime.cpu, work->to);
    }
}
