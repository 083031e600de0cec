/* The adapters that can compute. The loader is opened at run time, so that Billow starts without it. */
#ifndef BW_VULKAN_ADAPTERS_H
#define BW_VULKAN_ADAPTERS_H

#include <glad/vulkan.h>

#include "glsl/kernels.h"

enum { BW_VK_MAX_ADAPTERS = 32 };

typedef struct bw_vk_adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan11Properties more;
    uint32_t family; /* of its compute queue */
    bw_shader_limits limits;
    const char *lack; /* what the shaders need and it has not, or NULL */
} bw_vk_adapter;

typedef struct bw_vk_adapters {
    void *loader;
    GladVulkanContext vk;
    VkInstance instance;
    int count, real; /* usable GPUs come first, the discrete before the rest */
    bw_vk_adapter list[BW_VK_MAX_ADAPTERS];
} bw_vk_adapters;

/* Fails if there are none. Close them even then. */
bw_status bw_vk_open_adapters(bw_vk_adapters *all, bw_error *error);
void bw_vk_close_adapters(bw_vk_adapters *all);

void bw_vk_describe(bw_vk_adapters *all, int index, bw_device_info *info);

/* With one queue, and the features that the shaders need. */
VkResult bw_vk_create_device(const bw_vk_adapters *adapters, int index, VkDevice *device);

#endif
