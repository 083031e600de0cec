#include "sim/device.h"

const bw_backend bw_cuda_backend = {"cuda", .absence = "CUDA; install the CUDA Toolkit"};
