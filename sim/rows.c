#include "sim/rows.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cluster.h"
#include "sim/sim.h"

static bool append(bw_rows *rows, bw_row row) {
    if (rows->count == rows->capacity) {
        bw_row *items = reallocarray(rows->items, 2 * rows->capacity + 1024, sizeof *items);
        if (!items)
            return false;
        rows->items = items;
        rows->capacity = 2 * rows->capacity + 1024;
    }
    rows->items[rows->count++] = row;
    return true;
}

/* The first cell from x on that is not as `fluid` says. */
static int skip(const uint32_t *bits, int x, int count, bool fluid) {
    for (; x < count; x = (x | 31) + 1) {
        uint32_t others = (fluid ? ~bits[x / 32] : bits[x / 32]) >> x % 32;
        if (others)
            return x + __builtin_ctz(others);
    }
    return count;
}

/* Builds the new list in order, from the old one and the lines that have changed. */
typedef struct Merge {
    bw_rows old, rows;
    size_t taken;
    bool fits;
} Merge;

static void keep_until(Merge *m, int line) {
    for (; m->taken < m->old.count && m->old.items[m->taken].line <= line; m->taken++)
        m->fits = m->fits && (m->old.items[m->taken].line == line || append(&m->rows, m->old.items[m->taken]));
}

static bw_status scan_slab(bw_sim *sim, int slab, bw_box box, const bw_array *listed, Merge *m, bw_error *error) {
    Layout g = bw_layout_view(&sim->layout, slab);
    int first = box.low[2] > g.first ? box.low[2] : g.first, words = box.high[0];
    int end = box.high[2] < g.first + g.count ? box.high[2] : g.first + g.count;
    if (first >= end)
        return BW_OK;
    int64_t plane = (int64_t)words * (box.high[1] - box.low[1]);
    size_t bytes = (end - first) * plane * sizeof(uint32_t);
    uint32_t *bits = malloc(bytes), *own = bits;
    if (!bits)
        return bw_out_of_memory(error);
    bw_device *device = bw_team_device(&sim->team, slab);
    device->backend->download(device, BW_MAIN, bits, bw_array_address(listed, slab, (first - g.first) * plane), bytes);
    bw_status status = bw_team_finish(&sim->team, error);
    for (int z = first; z < end && status == BW_OK; z++)
        for (int line = z * g.ny + box.low[1]; line < z * g.ny + box.high[1]; line++, own += words) {
            keep_until(m, line);
            for (int x = skip(own, 0, g.nx, false); x < g.nx;) {
                bw_row row = {line, x, skip(own, x, g.nx, true)};
                m->fits = m->fits && append(&m->rows, row);
                x = skip(own, row.end, g.nx, false);
            }
        }
    free(bits);
    return status;
}

bw_status bw_rows_rescan(bw_sim *sim, bw_box box, bw_rows *own, bw_rows *spare, bw_error *error) {
    Merge merge = {*own, {spare->items, 0, spare->capacity}, .fits = true};
    bw_array *listed = bw_pool_take(&sim->pool);
    box.low[0] = 0;
    box.high[0] = (sim->layout.cells[0] + 31) / 32;
    bw_list_fluid(&sim->team, 0, box, (list_fluid_Args){box.high[0], box.low[1], box.high[1] - box.low[1]},
                  (list_fluid_Fields){listed, &sim->kinds});
    bw_status status = BW_OK;
    for (int s = sim->team.begin; s < sim->team.end && status == BW_OK; s++)
        status = scan_slab(sim, s, box, listed, &merge, error);
    bw_pool_give(&sim->pool, listed);
    keep_until(&merge, INT_MAX);
    *spare = *own;
    *own = merge.rows;
    return status == BW_OK && !merge.fits ? bw_out_of_memory(error) : status;
}

bw_status bw_rows_gather(bw_cluster *cluster, bw_rows *own, bw_rows *all, bw_error *error) {
    size_t count = own->count, counts[BW_MAX_SLABS], most = 1;
    BW_TRY(bw_cluster_gather(cluster, &count, counts, sizeof count, error));
    for (int rank = 0; rank < cluster->size; rank++)
        most = counts[rank] > most ? counts[rank] : most;
    bool fits = (all->items = calloc(most * cluster->size, sizeof(bw_row)));
    while (fits && own->count < most)
        fits = append(own, (bw_row){0});
    own->count = count;
    if (!fits)
        return bw_out_of_memory(error);
    BW_TRY(bw_cluster_gather(cluster, own->items, all->items, most * sizeof(bw_row), error));
    for (int rank = 0; rank < cluster->size; all->count += counts[rank++])
        memmove(all->items + all->count, all->items + rank * most, counts[rank] * sizeof(bw_row));
    return BW_OK;
}
