#include "sim/device.h"

const bw_backend bw_vulkan_backend = {"vulkan", .absence = "Vulkan; install python3-glad and glslang-tools"};
