/* Comes between the program and the Vulkan loader. VULKAN_FAULT makes the Nth submission or allocation fail, and
 * all after it ("lost N", "full N"), or changes what adapters say of themselves. */
#include <glad/vulkan.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage): the linker's names */
void *__real_dlsym(void *library, const char *name);

static _Atomic(void *) loader;
#define REAL(name) ((PFN_##name)__real_dlsym(loader, #name))

static int fails(const char *kind) {
    static atomic_int calls;
    const char *fault = getenv("VULKAN_FAULT");
    return fault && strncmp(fault, kind, strlen(kind)) == 0 && ++calls >= strtol(fault + strlen(kind), nullptr, 10);
}

static VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence) {
    return fails("lost") ? VK_ERROR_DEVICE_LOST : REAL(vkQueueSubmit)(queue, count, work, fence);
}

static VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *own,
                                 VkDeviceMemory *memory) {
    return fails("full") ? VK_ERROR_OUT_OF_DEVICE_MEMORY : REAL(vkAllocateMemory)(device, info, own, memory);
}

static void vkGetPhysicalDeviceProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties) {
    REAL(vkGetPhysicalDeviceProperties)(adapter, properties);
    if (fails("old"))
        properties->apiVersion = VK_API_VERSION_1_1;
    if (fails("real"))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (fails("software"))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (fails("narrow"))
        properties->limits.maxComputeWorkGroupInvocations = 128;
    if (fails("few"))
        properties->limits.maxComputeWorkGroupCount[1] = 4;
}

void *__wrap_dlsym(void *library, const char *name) {
    void *own = strcmp(name, "vkQueueSubmit") == 0                   ? (void *)vkQueueSubmit
                : strcmp(name, "vkAllocateMemory") == 0              ? (void *)vkAllocateMemory
                : strcmp(name, "vkGetPhysicalDeviceProperties") == 0 ? (void *)vkGetPhysicalDeviceProperties
                                                                     : nullptr;
    if (own)
        loader = library;
    return own ? own : __real_dlsym(library, name);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage) */
