#include "vulkan/adapters.h"

#include <dlfcn.h>
#include <stdio.h>

#include "glsl/device.h"
#include "sim/error.h"

static GLADapiproc find(void *loader, const char *name) { return (GLADapiproc)dlsym(loader, name); }

/* Asks for the properties beyond Vulkan 1.0's, if it has them. */
static const char *find_lack(const GladVulkanContext *vk, bw_vk_adapter *a) {
    if (a->properties.apiVersion < VK_API_VERSION_1_2)
        return "Vulkan 1.2";
    VkPhysicalDeviceVulkan12Features later = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 first = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &later, {0}};
    vk->GetPhysicalDeviceFeatures2(a->handle, &first);
    a->more.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
    vk->GetPhysicalDeviceProperties2(
        a->handle, &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &a->more, {0}});
    return !first.features.shaderInt64                                                   ? "shaderInt64"
           : !later.shaderBufferInt64Atomics                                             ? "shaderBufferInt64Atomics"
           : !later.bufferDeviceAddress                                                  ? "bufferDeviceAddress"
           : !later.storageBuffer8BitAccess                                              ? "storageBuffer8BitAccess"
           : !(a->more.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) ? "subgroup arithmetic"
                                                                                         : nullptr;
}

VkResult bw_vk_create_device(const bw_vk_adapters *adapters, int index, VkDevice *device) {
    const bw_vk_adapter *a = &adapters->list[index];
    VkPhysicalDeviceVulkan12Features later = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .bufferDeviceAddress = true, .storageBuffer8BitAccess = true,
                                              .shaderBufferInt64Atomics = true, .uniformBufferStandardLayout = true};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = a->family,
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &later, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderInt64 = true}};
    return adapters->vk.CreateDevice(a->handle, &info, nullptr, device);
}

/* False if it has no compute queue. */
static bool examine(const GladVulkanContext *vk, VkPhysicalDevice handle, bw_vk_adapter *a) {
    VkQueueFamilyProperties families[16];
    uint32_t count = BW_COUNT(families);
    *a = (bw_vk_adapter){.handle = handle};
    vk->GetPhysicalDeviceProperties(handle, &a->properties);
    vk->GetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    /* The last is usually one without graphics, whose barriers are cheaper and which leaves the desktop alone. */
    a->family = count;
    for (uint32_t k = 0; k < count; k++)
        a->family = families[k].queueFlags & VK_QUEUE_COMPUTE_BIT ? k : a->family;
    const VkPhysicalDeviceLimits *l = &a->properties.limits;
    const uint32_t *groups = l->maxComputeWorkGroupCount, threads = l->maxComputeWorkGroupInvocations;
    a->limits = (bw_shader_limits){threads < l->maxComputeWorkGroupSize[0] ? threads : l->maxComputeWorkGroupSize[0],
                                   {groups[0], groups[1], groups[2]}};
    a->lack = find_lack(vk, a);
    return a->family < count;
}

enum { DISCRETE, OTHER_GPU, SOFTWARE, UNUSABLE, RANKS };

static int rank_of(const bw_vk_adapter *a) {
    VkPhysicalDeviceType type = a->properties.deviceType;
    return a->lack                                                                        ? UNUSABLE
           : type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU                                 ? DISCRETE
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU || type == VK_PHYSICAL_DEVICE_TYPE_OTHER ? SOFTWARE
                                                                                          : OTHER_GPU;
}

bw_status bw_vk_open_adapters(bw_vk_adapters *all, bw_error *error) {
    /* Never closed: drivers do not survive being unloaded. */
    *all = (bw_vk_adapters){.loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL)};
    if (!all->loader)
        return bw_fail(error, BW_ERROR_DEVICE, "there is no Vulkan loader; the package libvulkan1 brings it");
    gladLoadVulkanContextUserPtr(&all->vk, nullptr, find, all->loader);
    VkApplicationInfo program = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Billow",
                                 .apiVersion = VK_API_VERSION_1_2};
    VkPhysicalDevice handles[BW_VK_MAX_ADAPTERS];
    uint32_t count = BW_COUNT(handles);
    if (!all->vk.VERSION_1_2 ||
        all->vk.CreateInstance(
            &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &program}, nullptr,
            &all->instance) != VK_SUCCESS ||
        all->vk.EnumeratePhysicalDevices(all->instance, &count, handles) < VK_SUCCESS)
        count = 0;
    for (int rank = 0; rank < RANKS; rank++) {
        bw_vk_adapter adapter;
        for (uint32_t k = 0; k < count; k++)
            if (examine(&all->vk, handles[k], &adapter) && rank_of(&adapter) == rank)
                all->list[all->count++] = adapter;
        all->real = rank < SOFTWARE ? all->count : all->real;
    }
    return all->count > 0 ? BW_OK
                          : bw_fail(error, BW_ERROR_DEVICE,
                                    "Vulkan has no devices; a GPU's driver or mesa-vulkan-drivers brings some");
}

void bw_vk_close_adapters(bw_vk_adapters *all) {
    if (all->instance)
        all->vk.DestroyInstance(all->instance, nullptr);
}

/* Of the largest heap on the device. */
static void find_memory(bw_vk_adapters *all, const bw_vk_adapter *a, bw_device_info *info) {
    gladLoadVulkanContextUserPtr(&all->vk, a->handle, find, all->loader);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, all->vk.EXT_memory_budget ? &budget : nullptr, {0}};
    all->vk.GetPhysicalDeviceMemoryProperties2(a->handle, &memory);
    info->memory = 0;
    for (uint32_t k = 0; k < memory.memoryProperties.memoryHeapCount; k++) {
        VkMemoryHeap heap = memory.memoryProperties.memoryHeaps[k];
        if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT && heap.size > info->memory) {
            info->memory = heap.size;
            info->free_memory = memory.pNext ? budget.heapBudget[k] : heap.size;
        }
    }
}

void bw_vk_describe(bw_vk_adapters *all, int index, bw_device_info *info) {
    const bw_vk_adapter *a = &all->list[index];
    uint32_t version = a->properties.apiVersion;
    snprintf(info->name, sizeof info->name, "%.127s", a->properties.deviceName);
    info->speed = bw_shader_speed(index < all->real);
    if (a->lack) {
        snprintf(info->notes, sizeof info->notes, "cannot be used, since it lacks %s", a->lack);
        return;
    }
    info->max_buffer = a->more.maxMemoryAllocationSize;
    info->serial = bw_serial_of(a->more.deviceUUID);
    snprintf(info->notes, sizeof info->notes, "Vulkan %u.%u, work groups of %d, buffers up to %llu MiB",
             VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
             bw_shader_threads(&(bw_shader){0}, &a->limits), (unsigned long long)info->max_buffer >> 20);
    /* Software has the host's memory, whatever it says. */
    if (index < all->real)
        find_memory(all, a, info);
    /* A card's bandwidth goes roughly with its memory. */
    if (rank_of(a) == DISCRETE)
        info->speed = (double)info->memory / 16;
}
