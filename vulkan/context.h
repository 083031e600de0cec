/* One slab's Vulkan device. */
#ifndef BW_VULKAN_CONTEXT_H
#define BW_VULKAN_CONTEXT_H

#include <sys/queue.h>

#include "glsl/device.h"
#include "glsl/kernels.h"
#include "vulkan/adapters.h"

/* What an address's `buffer` points to. */
typedef struct bw_vk_buffer {
    VkBuffer name;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    void *mapped;
    LIST_ENTRY(bw_vk_buffer) link;
} bw_vk_buffer;

/* As main.glsl reads it. Each starts at a multiple of 256 bytes, which suits every device. */
typedef struct bw_vk_launch {
    Range range;
    VkDeviceAddress tally, fields[BW_MAX_FIELDS];
    alignas(256) char args[BW_MAX_ARGS];
} bw_vk_launch;

/* Batches are recorded and submitted in turn. Each has its part of the launches' buffer. */
enum { BW_VK_BATCHES = 8, BW_VK_LAUNCHES = 128, BW_VK_STAGING = 16 << 20 /* bytes */ };

struct bw_context {
    int index;
    bw_error *error;
    bw_vk_adapters adapters;
    const bw_vk_adapter *adapter;
    const GladVulkanContext *vk;
    VkDevice device;

    LIST_HEAD(, bw_vk_buffer) buffers;
    bw_vk_buffer *launches, *tally, *readback, *staging;
    size_t staged;        /* bytes that unfinished uploads may be using */
    uint64_t tally_batch; /* 1 + the batch that closes the tally, if any has */

    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[BW_VK_BATCHES];
    VkFence fences[BW_VK_BATCHES];
    uint64_t submitted, finished; /* batches */
    bool is_recording;
    int launch_count;           /* in this batch */
    VkPipelineStageFlags stage; /* of the last command */

    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipelines[BW_SET_COUNT][BW_MAX_ENTRIES];
};

/* queue.c. Notes a failure, and gives whether there has been none. */
bool bw_vk_check(bw_context *c, VkResult result);
bool bw_vk_open_queue(bw_context *c);
void bw_vk_close_queue(bw_context *c);
/* For one command, which comes after all before it; NULL after a failure. */
VkCommandBuffer bw_vk_record(bw_context *c, VkPipelineStageFlags stage);
void bw_vk_flush(bw_context *c);
bool bw_vk_wait(bw_context *c, uint64_t batches);
void bw_vk_finish(bw_context *c);

/* memory.c */
bool bw_vk_open_memory(bw_context *c);
void bw_vk_destroy_buffer(bw_context *c, bw_vk_buffer *buffer);
void *bw_vk_allocate(bw_context *c, size_t bytes);
void bw_vk_release(bw_context *c, void *buffer);
void bw_vk_copy(bw_context *c, bw_address to, bw_address from, size_t bytes);
void bw_vk_upload(bw_context *c, bw_address to, const void *from, size_t bytes);
void bw_vk_download(bw_context *c, void *to, bw_address from, size_t bytes);
void bw_vk_close_tally(bw_context *c);
void bw_vk_collect(bw_context *c, bw_tally *tally);

/* dispatch.c */
void bw_vk_open_pipelines(bw_context *c);
void bw_vk_close_pipelines(bw_context *c);
void bw_vk_dispatch(bw_context *c, const bw_launch *launch);

#endif
