// From a work group's reports to a bw_tally.
const int SUMS = PEAK_A, SLOTS = TALLY_SLOTS, ALL_BINS = SUMS * (BW_BINS + 1);

void add_to_bin(int bin, uint low, uint high);

vec4 report[SLOTS];

void clear_reports() {
    UNROLL
    for (int slot = 0; slot < SLOTS; slot++)
        report[slot] = vec4(0);
}

// Peaks are compared as their bits, so that a NaN wins.
float combined(int slot, float p, float q) {
    const int unsigned_bits = 0x7fffffff;
    return slot < SUMS ? p + q : intBitsToFloat(max(floatBitsToInt(p) & unsigned_bits, floatBitsToInt(q) & unsigned_bits));
}

// As bw_addend_of, in words of 32 bits.
void add_exactly(int slot, float value) {
    int bits = floatBitsToInt(value), exponent = (bits >> 23) & 255, high, low;
    int digits = exponent == 0 ? (bits & 0x7fffff) << 1 : (bits & 0x7fffff) | 0x800000;
    imulExtended(bits < 0 ? -digits : digits, 1 << (exponent % BW_BIN_EXPONENTS), high, low);
    int bin = slot * (BW_BINS + 1) + (exponent == 255 ? BW_BINS : exponent / BW_BIN_EXPONENTS);
    if (exponent == 255)
        high = 0, low = 1;
    add_to_bin(bin, uint(low), uint(high));
}

float own_report(int slot) {
    return combined(slot, combined(slot, report[slot].x, report[slot].y), combined(slot, report[slot].z, report[slot].w));
}
