// The entry point round one kernel.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int VARIANT = 0;
layout(constant_id = 2) const int SHAPE = 0;
layout(constant_id = 3) const int TALLIES = 0;

#include "vulkan/memory.glsl"
#include "glsl/primitives.glsl"
#ifdef SET_sim
#include "glsl/sim.glsl"
#else
#include "glsl/render.glsl"
#endif

layout(buffer_reference) buffer Tally { uint64_t sums[ALL_BINS]; uint peaks[SLOTS - SUMS]; };

// A bw_vk_launch.
layout(std430, binding = 0) uniform Launch {
    Range range;
    Tally tally;
    KERNEL_FIELDS fields;
    layout(offset = 256) KERNEL_ARGS args;
} launch;

void add_to_bin(int bin, uint low, uint high) { atomicAdd(launch.tally.sums[bin], packUint2x32(uvec2(low, high))); }

shared float subgroups[SUMS][gl_WorkGroupSize.x];

// Few subgroups hold a new peak, so the rest only compare theirs with the highest so far.
void add_peak(int slot) {
    uint bits = floatBitsToUint(own_report(slot));
    if ((TALLIES >> slot & 1) == 0)
        return;
    if (!subgroupAny(bits > launch.tally.peaks[slot - SUMS]))
        return;
    bits = subgroupMax(bits);
    if (subgroupElect())
        atomicMax(launch.tally.peaks[slot - SUMS], bits);
}

void note_sum(int slot) {
    if ((TALLIES >> slot & 1) == 0)
        return;
    float sum = subgroupAdd(own_report(slot));
    if (subgroupElect())
        subgroups[slot][gl_SubgroupID] = sum;
}

void add_sums() {
    UNROLL
    for (int slot = 0; slot < SUMS; slot++)
        note_sum(slot);
    barrier();
    int slot = int(gl_LocalInvocationIndex);
    if (slot >= SUMS || (TALLIES >> slot & 1) == 0)
        return;
    float sum = 0.0;
    for (uint k = 0; k < gl_NumSubgroups; k++)
        sum += subgroups[slot][k];
    if (floatBitsToUint(sum) != 0u)
        add_exactly(slot, sum);
}

void main() {
    ivec3 group = ivec3(gl_WorkGroupID);
    Seat seat = seat_of(launch.range, lanes_of(SHAPE), group.x, group.y, group.z, int(gl_LocalInvocationIndex));
    clear_reports();
    if (seat.works)
        KERNEL_BODY(VARIANT, seat.at, launch.args, launch.fields);
    UNROLL
    for (int slot = SUMS; slot < SLOTS; slot++)
        add_peak(slot);
    if (TALLIES % (1 << SUMS) != 0)
        add_sums();
}
