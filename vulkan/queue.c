/* Command buffers, and the order of their commands. */
#include "sim/error.h"
#include "vulkan/context.h"
#include <sched.h>

bool bw_vk_check(bw_context *c, VkResult result) {
    if (result >= VK_SUCCESS || c->error->status != BW_OK)
        return c->error->status == BW_OK;
    if (result == VK_ERROR_DEVICE_LOST)
        bw_fail(c->error, BW_ERROR_DEVICE, "vulkan:%d was lost: its driver has reset it, or it is gone", c->index);
    else if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
        bw_fail(c->error, BW_ERROR_DEVICE, "vulkan:%d is out of %smemory", c->index,
                result == VK_ERROR_OUT_OF_HOST_MEMORY ? "host " : "");
    else
        bw_fail(c->error, BW_ERROR_DEVICE, "vulkan:%d failed with VkResult %d", c->index, result);
    return false;
}

bool bw_vk_open_queue(bw_context *c) {
    c->vk->GetDeviceQueue(c->device, c->adapter->family, 0, &c->queue);
    c->stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = c->adapter->family};
    if (!bw_vk_check(c, c->vk->CreateCommandPool(c->device, &pool, nullptr, &c->pool)))
        return false;
    for (int k = 0; k < BW_VK_BATCHES; k++)
        bw_vk_check(c, c->vk->CreateFence(c->device, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                                          nullptr, &c->fences[k]));
    VkCommandBufferAllocateInfo buffers = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = c->pool,
                                           .commandBufferCount = BW_VK_BATCHES};
    return bw_vk_check(c, c->vk->AllocateCommandBuffers(c->device, &buffers, c->commands));
}

void bw_vk_close_queue(bw_context *c) {
    (void)c->vk->DeviceWaitIdle(c->device);
    for (int k = 0; k < BW_VK_BATCHES; k++)
        c->vk->DestroyFence(c->device, c->fences[k], nullptr);
    c->vk->DestroyCommandPool(c->device, c->pool, nullptr);
}

bool bw_vk_wait(bw_context *c, uint64_t batches) {
    for (; c->finished < batches && c->error->status == BW_OK; c->finished++) {
        const VkFence *fence = &c->fences[c->finished % BW_VK_BATCHES];
        /* A driver that sleeps wakes too late for the several waits in a step. */
        while (c->index < c->adapters.real && c->vk->GetFenceStatus(c->device, *fence) == VK_NOT_READY)
            sched_yield();
        if (bw_vk_check(c, c->vk->WaitForFences(c->device, 1, fence, true, UINT64_MAX)))
            bw_vk_check(c, c->vk->ResetFences(c->device, 1, fence));
    }
    return c->error->status == BW_OK;
}

static VkAccessFlags access_of(VkPipelineStageFlags stage) {
    return stage == VK_PIPELINE_STAGE_HOST_BIT       ? VK_ACCESS_HOST_READ_BIT
           : stage == VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT
                                                     : VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
}

VkCommandBuffer bw_vk_record(bw_context *c, VkPipelineStageFlags stage) {
    VkCommandBuffer commands = c->commands[c->submitted % BW_VK_BATCHES];
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!c->is_recording && bw_vk_wait(c, c->submitted < BW_VK_BATCHES ? 0 : c->submitted + 1 - BW_VK_BATCHES))
        c->is_recording = bw_vk_check(c, c->vk->BeginCommandBuffer(commands, &begin));
    if (c->error->status != BW_OK)
        return nullptr;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, access_of(c->stage), access_of(stage)};
    c->vk->CmdPipelineBarrier(commands, c->stage, stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
    c->stage = stage == VK_PIPELINE_STAGE_HOST_BIT ? c->stage : stage;
    return commands;
}

void bw_vk_flush(bw_context *c) {
    int batch = (int)(c->submitted % BW_VK_BATCHES);
    VkSubmitInfo work = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &c->commands[batch]};
    if (c->is_recording && bw_vk_check(c, c->vk->EndCommandBuffer(c->commands[batch])))
        c->submitted += bw_vk_check(c, c->vk->QueueSubmit(c->queue, 1, &work, c->fences[batch]));
    c->is_recording = false;
    c->launch_count = 0;
}

void bw_vk_finish(bw_context *c) {
    bw_vk_flush(c);
    bw_vk_wait(c, c->submitted);
}
