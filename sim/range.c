#include "sim/device.h"

/* Prefetching farther ahead than this many threads loses lines from the cache before they are used. */
enum { BAND_CELLS = 1 << 18, THREADS_AHEAD = 25600 };

static int groups_for(int64_t count, int64_t group) { return (int)((count + group - 1) / group); }

void bw_range_deal(Range *r, int lanes, int threads) {
    while (1 << r->row_bits >= 2 * r->size[1])
        r->row_bits--;
    while (1 << r->plane_bits >= 2 * r->size[2])
        r->plane_bits--;
    r->column_bits = __builtin_ctz(threads) - r->row_bits - r->plane_bits;
    int tiles = groups_for((int64_t)r->size[0] * groups_for(r->size[1], 1 << r->row_bits), lanes << r->column_bits);
    int half_bands = (int)(((int64_t)r->size[0] * r->size[1] << r->plane_bits) / (BAND_CELLS / 2));
    r->groups[2] = groups_for(half_bands > 0 ? half_bands : 1, 2);
    r->groups[1] = groups_for(r->size[2], 1 << r->plane_bits);
    r->groups[0] = groups_for(tiles, r->groups[2]);
    r->ahead = (r->backward ? -1 : 1) * (groups_for(THREADS_AHEAD / threads, r->groups[0]) << r->plane_bits);
}
