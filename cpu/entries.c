/* The loop round each kernel of KERNEL_LIST, which KERNEL_HEADER defines, as the table ENTRY_TABLE. */
#include "cpu/dialect.h"

#include "cpu/entries.h"

#include KERNEL_HEADER

enum { GROUPS = BW_CHUNK / 4, FOLD = 32 };

/* The tree that sim/tally.h describes. */
static float chunk_sum(const float *values) {
    float groups[GROUPS], sum = 0;
    for (size_t k = 0; k < GROUPS; k++)
        groups[k] = (values[4 * k] + values[4 * k + 1]) + (values[4 * k + 2] + values[4 * k + 3]);
    for (float *fold = groups; fold < groups + GROUPS; fold += FOLD) {
        UNROLL
        for (int half = FOLD / 2; half > 0; half /= 2)
            for (int k = 0; k < half; k++)
                fold[k] += fold[k + half];
        sum += fold[0];
    }
    return sum;
}

static void add_chunk(bw_tally *tally, int slot, float *values, int count) {
    if (slot < PEAK_A) {
        memset(values + count, 0, (BW_CHUNK - count) * sizeof *values);
        bw_tally_add(tally, slot, chunk_sum(values));
        return;
    }
    int peak = (int)tally->peaks[slot - PEAK_A];
    for (int k = 0; k < count; k++)
        peak = larger_int(peak, float_bits(values[k]) & INT32_MAX);
    tally->peaks[slot - PEAK_A] = peak;
}

/* Arguments are copied, so that the compiler knows that no store changes them. */
#define DEFINE_ENTRY(name, variant)                                                                                \
    static void name##_##variant(const bw_launch *launch, int z, int first, int end, bw_tally *tally) {            \
        const Range range = launch->range;                                                                         \
        const name##_Args args = *(const name##_Args *)launch->args;                                               \
        union {                                                                                                    \
            Field list[sizeof(name##_Fields) / sizeof(Field)];                                                     \
            name##_Fields named;                                                                                   \
        } fields;                                                                                                  \
        for (size_t k = 0; k < sizeof fields.list / sizeof(Field); k++)                                            \
            fields.list[k] = bw_pointer(launch->fields[k]);                                                        \
        const int width = name##_SHAPE == RUNS ? LANES : 1;                                                        \
        float reports[TALLY_SLOTS][BW_CHUNK];                                                                      \
        Place at = {0, range.low[1] + first / range.size[0], z, 0, range.grid, range.other, 0};                    \
        for (int n = first, column = first % range.size[0]; n < end; at.y++, column = 0)                           \
            for (int stop = smaller_int(end, n + range.size[0] - column); n < stop; n += width, column += width) { \
                Lanes report[TALLY_SLOTS];                                                                         \
                at.x = range.low[0] + column;                                                                      \
                at.i = index_of(at.grid, at.x, at.y, z);                                                           \
                name##_body(variant, at, args, fields.named, report);                                              \
                UNROLL                                                                                             \
                for (int slot = 0; slot < TALLY_SLOTS; slot++)                                                     \
                    if (name##_TALLIES & SLOT(slot))                                                               \
                        store(reports[slot], n - first, report[slot]);                                             \
            }                                                                                                      \
        for (int slot = 0; slot < TALLY_SLOTS; slot++)                                                             \
            if (name##_TALLIES & SLOT(slot))                                                                       \
                add_chunk(tally, slot, reports[slot], end - first);                                                \
    }
#define DEFINE_ENTRIES(name, variants) VARIANTS_##variants(DEFINE_ENTRY, name)
KERNEL_LIST(DEFINE_ENTRIES)

#define LIST_ENTRY(name, variant) {name##_##variant, name##_SHAPE},
#define LIST_ENTRIES(name, variants) VARIANTS_##variants(LIST_ENTRY, name)
const bw_cpu_entry ENTRY_TABLE[] = {KERNEL_LIST(LIST_ENTRIES)};
