// The entry point round one kernel.

layout(local_size_x = THREADS) in;

// Each int or float has the next location, in the order of the struct in C.
layout(location = LAUNCH_QUADS) uniform KERNEL_ARGS args;

Layout layout_at(int w) {
    return Layout(LAUNCH(w), LAUNCH(w + 1), LAUNCH(w + 2), LAUNCH(w + 3), LAUNCH(w + 4), LAUNCH(w + 5), LAUNCH(w + 6));
}

int[3] three_at(int w) { return int[3](LAUNCH(w), LAUNCH(w + 1), LAUNCH(w + 2)); }

#if TALLIES != 0
// A bw_tally, with each 64-bit bin as two words.
layout(std430, binding = 0) buffer Tally { uint sums[PEAK_A * (BINS + 1) * 2], peaks[TALLY_SLOTS - PEAK_A]; };

const int FOLD = 16;
shared float threads[TALLY_SLOTS][THREADS], folds[TALLY_SLOTS][FOLD];

// Peaks are compared as their bits, so that a NaN wins.
float combined(int slot, float p, float q) {
    const int unsigned_bits = 0x7fffffff;
    return slot < PEAK_A ? p + q : intBitsToFloat(max(floatBitsToInt(p) & unsigned_bits, floatBitsToInt(q) & unsigned_bits));
}

// As bw_addend_of, in words of 32 bits.
void add_exactly(int slot, float value) {
    int bits = floatBitsToInt(value), exponent = (bits >> 23) & 255, high, low;
    int digits = exponent == 0 ? (bits & 0x7fffff) << 1 : (bits & 0x7fffff) | 0x800000;
    imulExtended(bits < 0 ? -digits : digits, 1 << (exponent % BIN_EXPONENTS), high, low);
    int word = 2 * (slot * (BINS + 1) + (exponent == 255 ? BINS : exponent / BIN_EXPONENTS));
    if (exponent == 255)
        high = 0, low = 1;
    uint before = atomicAdd(sums[word], uint(low));
    atomicAdd(sums[word + 1], uint(high) + (before + uint(low) < before ? 1u : 0u));
}

void add_reports() {
    int thread = int(gl_LocalInvocationIndex), slot = thread / FOLD;
    for (int k = 0; k < TALLY_SLOTS; k++)
        if ((TALLIES >> k & 1) != 0)
            threads[k][thread] = combined(k, combined(k, report[k].x, report[k].y), combined(k, report[k].z, report[k].w));
    bool works = slot < TALLY_SLOTS && (TALLIES >> slot & 1) != 0;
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
    if (slot >= PEAK_A)
        atomicMax(peaks[slot - PEAK_A], floatBitsToUint(value));
    else if (floatBitsToUint(value) != 0u)
        add_exactly(slot, value);
}
#endif

void main() {
    Range range = Range(three_at(0), three_at(3), LAUNCH(6), LAUNCH(7), LAUNCH(8), LAUNCH(9), LAUNCH(10), three_at(11), 0,
                        layout_at(15), layout_at(22));
    ivec3 group = ivec3(gl_WorkGroupID);
    Seat seat = seat_of(range, SHAPE == RUNS ? 4 : 1, group.x, group.y, group.z, int(gl_LocalInvocationIndex));
    for (int k = 0; k < TALLY_SLOTS; k++)
        report[k] = vec4(0);
    if (seat.works)
        KERNEL_BODY(VARIANT, seat.at, args, KERNEL_FIELDS);
#if TALLIES != 0
    add_reports();
#endif
}
