/* The one place that names every back end. */
#include "sim/device.h"

extern const bw_backend bw_cuda_backend, bw_vulkan_backend, bw_gl_backend;

const bw_backend *const bw_backends[] = {&bw_cuda_backend, &bw_vulkan_backend, &bw_gl_backend, &bw_cpu_backend,
                                         nullptr};
