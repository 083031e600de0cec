#include "sim/tally.h"

#include <math.h>
#include <string.h>

void bw_tally_add(bw_tally *tally, int slot, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bw_addend addend = bw_addend_of(bits);
    tally->sums[slot][addend.bin] += addend.amount;
}

void bw_tally_merge(bw_tally *into, const bw_tally *from) {
    for (int slot = 0; slot < PEAK_A; slot++)
        for (int bin = 0; bin <= BW_BINS; bin++)
            into->sums[slot][bin] += from->sums[slot][bin];
    for (int k = 0; k < TALLY_SLOTS - PEAK_A; k++)
        if (from->peaks[k] > into->peaks[k])
            into->peaks[k] = from->peaks[k];
}

double bw_tally_value(const bw_tally *tally, int slot) {
    if (slot >= PEAK_A) {
        float peak;
        memcpy(&peak, &tally->peaks[slot - PEAK_A], sizeof peak);
        return peak;
    }
    double sum = 0;
    for (int bin = 0; bin < BW_BINS; bin++)
        sum += ldexp((double)tally->sums[slot][bin], bin * BW_BIN_EXPONENTS - 127 - 23);
    return tally->sums[slot][BW_BINS] ? NAN : sum;
}
