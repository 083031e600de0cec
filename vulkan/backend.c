/* The Vulkan back end: opening and closing a device. */
#include "sim/error.h"
#include "vulkan/context.h"

static int count(bool real_only, bw_error *why) {
    bw_vk_adapters adapters;
    (void)bw_vk_open_adapters(&adapters, why);
    bw_vk_close_adapters(&adapters);
    return real_only ? adapters.real : adapters.count;
}

static void open_context(bw_context *c, int index, bw_device_info *info, bw_error *error) {
    c->index = index;
    c->error = error;
    c->vk = &c->adapters.vk;
    c->adapter = &c->adapters.list[index];
    if (bw_vk_open_adapters(&c->adapters, error) != BW_OK ||
        !bw_vk_check(c, index < c->adapters.count ? VK_SUCCESS : VK_ERROR_DEVICE_LOST))
        return;
    if (info)
        bw_vk_describe(&c->adapters, index, info);
    else if (c->adapter->lack)
        bw_fail(error, BW_ERROR_DEVICE, "vulkan:%d cannot be used, since it lacks %s", index, c->adapter->lack);
    else if (bw_vk_check(c, bw_vk_create_device(&c->adapters, index, &c->device)) && bw_vk_open_queue(c) &&
             bw_vk_open_memory(c))
        bw_vk_open_pipelines(c);
}

static void close_context(bw_context *c) {
    if (c->device) {
        bw_vk_close_queue(c);
        bw_vk_close_pipelines(c);
        while (!LIST_EMPTY(&c->buffers))
            bw_vk_destroy_buffer(c, LIST_FIRST(&c->buffers));
        c->vk->DestroyDevice(c->device, nullptr);
    }
    bw_vk_close_adapters(&c->adapters);
}

static const bw_shader_api api = {sizeof(bw_context), open_context,      close_context, bw_vk_allocate, bw_vk_release,
                                  bw_vk_dispatch,     bw_vk_copy,        bw_vk_upload,  bw_vk_download, bw_vk_flush,
                                  bw_vk_finish,       bw_vk_close_tally, bw_vk_collect};

/* NOLINTNEXTLINE(misc-use-internal-linkage): backends.c lists it */
const bw_backend bw_vulkan_backend = {
    .name = "vulkan", .is_plural = true, .own = &api, .count = count, BW_SHADER_CALLS(BW_SHADER_MEMBER)};
