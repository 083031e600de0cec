/* Makes a kernel's pipeline when it is first needed, and launches it. */
#include <string.h>

#include "render/kernels/all.h"
#include "sim/error.h"
#include "sim/kernels/all.h"
#include "vulkan/context.h"

static_assert(offsetof(bw_vk_launch, args) == 256, "as in main.glsl");

typedef struct Module {
    const uint32_t *code;
    const unsigned *bytes;
} Module;

#define DECLARE_MODULE(name, variants)       \
    extern const uint32_t bw_spirv_##name[]; \
    extern const unsigned bw_spirv_##name##_bytes;
sim_KERNELS(DECLARE_MODULE)
render_KERNELS(DECLARE_MODULE)

#define MODULE(name, variant) {bw_spirv_##name, &bw_spirv_##name##_bytes},
#define MODULES(name, variants) VARIANTS_##variants(MODULE, name)
static const Module modules[BW_SET_COUNT][BW_MAX_ENTRIES] = {{sim_KERNELS(MODULES)}, {render_KERNELS(MODULES)}};

/* The one descriptor is a window on the launches' buffer. Fields go by their addresses. */
void bw_vk_open_pipelines(bw_context *c) {
    const GladVulkanContext *vk = c->vk;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    VkDescriptorSetLayoutCreateInfo set_layout = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr}};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                         .pSetLayouts = &c->set_layout};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    if (!bw_vk_check(c, vk->CreateDescriptorSetLayout(c->device, &set_layout, nullptr, &c->set_layout)) ||
        !bw_vk_check(c, vk->CreatePipelineLayout(c->device, &layout, nullptr, &c->layout)) ||
        !bw_vk_check(c, vk->CreateDescriptorPool(c->device, &pool, nullptr, &c->set_pool)))
        return;
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, c->set_pool, 1,
                                       &c->set_layout};
    if (!bw_vk_check(c, vk->AllocateDescriptorSets(c->device, &set, &c->set)))
        return;
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = c->set, .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){c->launches->name, 0, sizeof(bw_vk_launch)}};
    vk->UpdateDescriptorSets(c->device, 1, &write, 0, nullptr);
}

void bw_vk_close_pipelines(bw_context *c) {
    for (int k = 0; k < BW_SET_COUNT * BW_MAX_ENTRIES; k++)
        c->vk->DestroyPipeline(c->device, c->pipelines[k / BW_MAX_ENTRIES][k % BW_MAX_ENTRIES], nullptr);
    c->vk->DestroyDescriptorPool(c->device, c->set_pool, nullptr);
    c->vk->DestroyPipelineLayout(c->device, c->layout, nullptr);
    c->vk->DestroyDescriptorSetLayout(c->device, c->set_layout, nullptr);
}

static void compile(bw_context *c, const bw_launch *launch, VkPipeline *pipeline) {
    const bw_shader *shader = bw_shader_at(launch->set, launch->entry);
    const Module *module = &modules[launch->set][launch->entry];
    const int constants[] = {bw_shader_threads(shader, &c->adapter->limits), shader->variant, shader->shape,
                             shader->tallies};
    VkSpecializationMapEntry places[BW_COUNT(constants)];
    for (int k = 0; k < BW_COUNT(places); k++)
        places[k] = (VkSpecializationMapEntry){k, k * sizeof(int), sizeof(int)};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = c->layout,
        .stage = {
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main",
            .pSpecializationInfo = &(VkSpecializationInfo){BW_COUNT(places), places, sizeof constants, constants}}};
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = *module->bytes,
                                     .pCode = module->code};
    if (bw_vk_check(c, c->vk->CreateShaderModule(c->device, &code, nullptr, &info.stage.module)))
        bw_vk_check(c, c->vk->CreateComputePipelines(c->device, VK_NULL_HANDLE, 1, &info, nullptr, pipeline));
    c->vk->DestroyShaderModule(c->device, info.stage.module, nullptr);
}

void bw_vk_dispatch(bw_context *c, const bw_launch *launch) {
    VkPipeline *pipeline = &c->pipelines[launch->set][launch->entry];
    bw_vk_launch own = {.tally = c->tally->address};
    if (bw_shader_deal(launch, &c->adapter->limits, &own.range, c->error) == BW_OK && !*pipeline)
        compile(c, launch, pipeline);
    VkCommandBuffer commands = bw_vk_record(c, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    if (!commands)
        return;
    for (int k = 0; k < launch->field_count; k++)
        if (launch->fields[k].buffer)
            own.fields[k] = ((const bw_vk_buffer *)launch->fields[k].buffer)->address + launch->fields[k].offset;
    memcpy(own.args, launch->args, launch->args_size);
    uint32_t offset = (c->submitted % BW_VK_BATCHES * BW_VK_LAUNCHES + c->launch_count++) * sizeof own;
    memcpy((char *)c->launches->mapped + offset, &own, offsetof(bw_vk_launch, args) + launch->args_size);

    c->vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline);
    c->vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, c->layout, 0, 1, &c->set, 1, &offset);
    c->vk->CmdDispatch(commands, own.range.groups[0], own.range.groups[1], own.range.groups[2]);
    /* An idle device starts at once, and the rest is recorded meanwhile. */
    if (c->launch_count == BW_VK_LAUNCHES || c->finished == c->submitted)
        bw_vk_flush(c);
}
