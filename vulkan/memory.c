/* Buffers, and copies to and from them. */
#include <stdlib.h>
#include <string.h>

#include "sim/error.h"
#include "vulkan/context.h"

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT
};

/* The first allowed type with what is wished for too, or else with what is needed, which Vulkan promises. */
static uint32_t find_type(const bw_context *c, uint32_t allowed, VkFlags needed, VkFlags wished) {
    VkPhysicalDeviceMemoryProperties memory;
    c->vk->GetPhysicalDeviceMemoryProperties(c->adapter->handle, &memory);
    for (uint32_t k = 0; k < memory.memoryTypeCount; k++)
        if (allowed >> k & 1 && (~memory.memoryTypes[k].propertyFlags & (needed | wished)) == 0)
            return k;
    return wished ? find_type(c, allowed, needed, 0) : 0;
}

/* A failed one is destroyed with the device. */
static bw_vk_buffer *make_buffer(bw_context *c, size_t bytes, VkFlags needed, VkFlags wished) {
    const GladVulkanContext *vk = c->vk;
    if (bytes > c->adapter->more.maxMemoryAllocationSize)
        bw_fail(c->error, BW_ERROR_DEVICE, "vulkan:%d has buffers of at most %llu MiB, and one of %zu MiB is needed",
                c->index, (unsigned long long)c->adapter->more.maxMemoryAllocationSize >> 20, bytes >> 20);
    bw_vk_buffer *b = c->error->status == BW_OK ? calloc(1, sizeof *b) : nullptr;
    if (!b) {
        bw_vk_check(c, VK_ERROR_OUT_OF_HOST_MEMORY);
        return nullptr;
    }
    LIST_INSERT_HEAD(&c->buffers, b, link);
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 (needed == LOCAL ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT : VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)};
    if (!bw_vk_check(c, vk->CreateBuffer(c->device, &info, nullptr, &b->name)))
        return nullptr;
    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(c->device, b->name, &needs);
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                   find_type(c, needs.memoryTypeBits, needed, wished)};
    if (!bw_vk_check(c, vk->AllocateMemory(c->device, &memory, nullptr, &b->memory)) ||
        !bw_vk_check(c, vk->BindBufferMemory(c->device, b->name, b->memory, 0)) ||
        (needed == MAPPED && !bw_vk_check(c, vk->MapMemory(c->device, b->memory, 0, VK_WHOLE_SIZE, 0, &b->mapped))))
        return nullptr;
    b->address = vk->GetBufferDeviceAddress(
        c->device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, b->name});
    return b;
}

void bw_vk_destroy_buffer(bw_context *c, bw_vk_buffer *b) {
    c->vk->DestroyBuffer(c->device, b->name, nullptr);
    c->vk->FreeMemory(c->device, b->memory, nullptr);
    LIST_REMOVE(b, link);
    free(b);
}

static void clear(bw_context *c, const bw_vk_buffer *b) {
    VkCommandBuffer commands = bw_vk_record(c, VK_PIPELINE_STAGE_TRANSFER_BIT);
    if (commands && b)
        c->vk->CmdFillBuffer(commands, b->name, 0, VK_WHOLE_SIZE, 0);
}

void *bw_vk_allocate(bw_context *c, size_t bytes) {
    bw_vk_buffer *b = make_buffer(c, bytes, LOCAL, 0);
    clear(c, b);
    return b;
}

void bw_vk_release(bw_context *c, void *buffer) {
    bw_vk_finish(c);
    if (c->error->status == BW_OK)
        bw_vk_destroy_buffer(c, buffer);
}

bool bw_vk_open_memory(bw_context *c) {
    c->launches = make_buffer(c, sizeof(bw_vk_launch) * BW_VK_BATCHES * BW_VK_LAUNCHES, MAPPED, LOCAL);
    c->readback = make_buffer(c, sizeof(bw_tally), MAPPED, CACHED);
    c->staging = make_buffer(c, BW_VK_STAGING, MAPPED, CACHED);
    c->tally = bw_vk_allocate(c, sizeof(bw_tally));
    return c->error->status == BW_OK;
}

void bw_vk_copy(bw_context *c, bw_address to, bw_address from, size_t bytes) {
    const bw_vk_buffer *target = to.buffer, *source = from.buffer;
    VkCommandBuffer commands = bytes ? bw_vk_record(c, VK_PIPELINE_STAGE_TRANSFER_BIT) : nullptr;
    if (commands)
        c->vk->CmdCopyBuffer(commands, source->name, target->name, 1, &(VkBufferCopy){from.offset, to.offset, bytes});
    if (commands && target->mapped)
        bw_vk_record(c, VK_PIPELINE_STAGE_HOST_BIT);
}

static size_t least(size_t p, size_t q) { return p < q ? p : q; }

void bw_vk_upload(bw_context *c, bw_address to, const void *from, size_t bytes) {
    for (size_t done = 0, part; done < bytes && c->error->status == BW_OK; done += part, c->staged += part) {
        if (c->staged == BW_VK_STAGING) {
            bw_vk_finish(c);
            c->staged = 0;
        }
        part = least(bytes - done, BW_VK_STAGING - c->staged);
        memcpy((char *)c->staging->mapped + c->staged, (const char *)from + done, part);
        bw_vk_copy(c, (bw_address){to.buffer, to.offset + done}, (bw_address){c->staging, c->staged}, part);
    }
}

/* The device fills one piece of the staging buffer while the host empties the one before. */
void bw_vk_download(bw_context *c, void *to, bw_address from, size_t bytes) {
    const size_t piece = BW_VK_STAGING / 8;
    for (size_t next = 0; next < bytes + piece; next += piece) {
        uint64_t before = c->submitted;
        if (next < bytes)
            bw_vk_copy(c, (bw_address){c->staging, next % BW_VK_STAGING}, (bw_address){from.buffer, from.offset + next},
                       least(bytes - next, piece));
        bw_vk_flush(c);
        size_t last = next - piece;
        if (next > 0 && bw_vk_wait(c, before))
            memcpy((char *)to + last, (char *)c->staging->mapped + last % BW_VK_STAGING, least(bytes - last, piece));
    }
}

void bw_vk_close_tally(bw_context *c) {
    bw_vk_copy(c, (bw_address){c->readback, 0}, (bw_address){c->tally, 0}, sizeof(bw_tally));
    clear(c, c->tally);
    bw_vk_flush(c);
    c->tally_batch = c->submitted;
}

void bw_vk_collect(bw_context *c, bw_tally *tally) {
    if (c->tally_batch == 0)
        bw_vk_close_tally(c);
    bw_vk_flush(c);
    if (bw_vk_wait(c, c->tally_batch))
        bw_tally_merge(tally, c->readback->mapped);
    c->tally_batch = 0;
}
