// The entry point round one kernel.

layout(local_size_x = THREADS) in;

// Each int or float has the next location, in the order of the struct in C.
layout(location = LAUNCH_QUADS) uniform KERNEL_ARGS args;

Layout layout_at(int w) {
    return Layout(LAUNCH(w), LAUNCH(w + 1), LAUNCH(w + 2), LAUNCH(w + 3), LAUNCH(w + 4), LAUNCH(w + 5), LAUNCH(w + 6));
}

int[3] three_at(int w) { return int[3](LAUNCH(w), LAUNCH(w + 1), LAUNCH(w + 2)); }

// A bw_tally, with each 64-bit bin as two words.
layout(std430, binding = 0) buffer Tally { uint sums[2 * ALL_BINS], peaks[SLOTS - SUMS]; } tally;

void add_to_bin(int bin, uint low, uint high) {
    uint before = atomicAdd(tally.sums[2 * bin], low);
    atomicAdd(tally.sums[2 * bin + 1], high + (before + low < before ? 1u : 0u));
}

#if TALLIES != 0
const int FOLD = 16;
shared float threads[SLOTS][THREADS], folds[SLOTS][FOLD];

void add_reports() {
    int thread = int(gl_LocalInvocationIndex), slot = thread / FOLD;
    for (int k = 0; k < SLOTS; k++)
        if ((TALLIES >> k & 1) != 0)
            threads[k][thread] = own_report(k);
    bool works = slot < SLOTS && (TALLIES >> slot & 1) != 0;
    float value = 0.0;
    memoryBarrierShared();
    barrier();
    if (works) {
        for (int k = 0; k < THREADS; k += FOLD)
            value = combined(slot, value, threads[slot][k + thread % FOLD]);
        folds[slot][thread % FOLD] = value;
    }
    memoryBarrierShared();
    barrier();
    if (!works || thread % FOLD != 0)
        return;
    for (int k = 1; k < FOLD; k++)
        value = combined(slot, value, folds[slot][k]);
    if (slot >= SUMS)
        atomicMax(tally.peaks[slot - SUMS], floatBitsToUint(value));
    else if (floatBitsToUint(value) != 0u)
        add_exactly(slot, value);
}
#endif

void main() {
    Range range = Range(three_at(0), three_at(3), LAUNCH(6), LAUNCH(7), LAUNCH(8), LAUNCH(9), LAUNCH(10), three_at(11), 0,
                        layout_at(15), layout_at(22));
    ivec3 group = ivec3(gl_WorkGroupID);
    Seat seat = seat_of(range, lanes_of(SHAPE), group.x, group.y, group.z, int(gl_LocalInvocationIndex));
    clear_reports();
    if (seat.works)
        KERNEL_BODY(VARIANT, seat.at, args, KERNEL_FIELDS);
#if TALLIES != 0
    add_reports();
#endif
}
