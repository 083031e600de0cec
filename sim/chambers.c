#include "sim/chambers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cluster.h"
#include "sim/sim.h"

/* ---- Chambers ---- */

/* Disjoint sets: 0 is the open air, and row k is k + 1. A set's root is its least member. */
static int root_of(int *parents, int k) {
    while (parents[k] != k)
        k = parents[k] = parents[parents[k]];
    return k;
}

static void join(int *parents, int p, int q) {
    p = root_of(parents, p);
    q = root_of(parents, q);
    parents[p > q ? p : q] = p > q ? q : p;
}

static void join_lines(const bw_row *rows, const int *starts, int *parents, int line, int other) {
    for (int p = starts[line], q = starts[other]; p < starts[line + 1] && q < starts[other + 1];) {
        if (parents[p + 1] != parents[q + 1] && rows[p].first < rows[q].end && rows[q].first < rows[p].end)
            join(parents, p + 1, q + 1);
        *(rows[p].end < rows[q].end ? &p : &q) += 1;
    }
}

/* Makes each row in the window's lines a set of its own, unless it touches an open wall. */
static void seed_rows(const bw_sim *sim, const bw_rows *all, bw_box window, int *starts, int *parents) {
    const int *n = sim->layout.cells;
    bool open[6];
    for (int side = 0; side < 6; side++)
        open[side] = sim->walls.side[side] == WALL_OPEN;
    for (int z = window.low[2], k = 0; z < window.high[2]; z++)
        for (int y = window.low[1], line = z * n[1] + y; y < window.high[1]; y++, starts[++line] = k) {
            bool is_open =
                (open[2] && y == 0) || (open[3] && y == n[1] - 1) || (open[4] && z == 0) || (open[5] && z == n[2] - 1);
            while (k < (int)all->count && all->items[k].line < line)
                k++;
            for (starts[line] = k; k < (int)all->count && all->items[k].line == line; k++)
                parents[k + 1] =
                    is_open || (open[0] && all->items[k].first == 0) || (open[1] && all->items[k].end == n[0]) ? 0
                                                                                                               : k + 1;
        }
}

/* Rows outside the window are left as they are. */
static void join_rows(const bw_sim *sim, const bw_rows *all, bw_box window, int *starts, int *parents) {
    const int *n = sim->layout.cells;
    const bool *periodic = sim->layout.periodic;
    seed_rows(sim, all, window, starts, parents);
    for (int z = window.low[2]; z < window.high[2]; z++)
        for (int y = window.low[1], line = z * n[1] + y; y < window.high[1]; y++, line++) {
            int first = starts[line], last = starts[line + 1] - 1;
            if (periodic[0] && first < last && all->items[first].first == 0 && all->items[last].end == n[0])
                join(parents, first + 1, last + 1);
            if (y > window.low[1] || (periodic[1] && y == 0 && window.high[1] == n[1]))
                join_lines(all->items, starts, parents, line, y > 0 ? line - 1 : line + n[1] - 1);
            if (z > window.low[2] || (periodic[2] && z == 0 && window.high[2] == n[2]))
                join_lines(all->items, starts, parents, line, z > 0 ? line - n[1] : line + (n[2] - 1) * n[1]);
        }
}

/* A parent comes before its children, so each can take its chamber's number in turn. */
static int number_chambers(const bw_rows *all, int *parents) {
    int count = 0;
    for (int k = 1; k <= (int)all->count; k++)
        parents[k] = parents[k] == k ? ++count : parents[parents[k]];
    return count;
}

static void release_tables(bw_chambers *c, bw_team *team) {
    bw_array_destroy(team, &c->rows);
    bw_array_destroy(team, &c->sums);
    bw_array_destroy(team, &c->strands);
    free(c->numbers);
    free(c->lengths);
}

static bw_status fit_tables(bw_chambers *c, bw_team *team, int places, bw_error *error) {
    if (places <= c->capacity)
        return BW_OK;
    bw_team_settle(team);
    release_tables(c, team);
    c->capacity = places + places / 4;
    bw_split split = {.slabs = team->count};
    for (int s = 0; s <= team->count; s++)
        split.starts[s] = s;
    c->layout = bw_layout_make(BW_PLAIN, (int[]){c->capacity, 1, team->count}, nullptr, &split);
    bw_array_create(team, &c->rows, &c->layout, 2 * sizeof(int));
    bw_array_create(team, &c->sums, &c->layout, 2 * sizeof(float));
    bw_array_create(team, &c->strands, &c->layout, STRANDS * sizeof(float));
    c->numbers = calloc((size_t)c->capacity * team->count + 1, sizeof(int));
    c->lengths = calloc((size_t)c->capacity * team->count + 1, sizeof(int));
    return c->numbers && c->lengths ? BW_OK : bw_out_of_memory(error);
}

/* Copies this process's planes of a table from or to the host's copy of all of them. */
static bw_status move_table(bw_team *team, const bw_array *table, void *host, bool to_host, bw_error *error) {
    size_t bytes = (size_t)table->layout->cells[0] * table->element;
    for (int s = team->begin; s < team->end; s++) {
        bw_device *device = bw_team_device(team, s);
        if (to_host)
            device->backend->download(device, BW_MAIN, (char *)host + s * bytes, table->at[s], bytes);
        else
            device->backend->upload(device, BW_MAIN, table->at[s], (char *)host + s * bytes, bytes);
    }
    return bw_team_finish(team, error);
}

/* `numbers` has each row's chamber, from 1, or 0 in the open air. */
static bw_status list_sealed(bw_sim *sim, const bw_rows *all, const int *numbers, bw_error *error) {
    bw_chambers *c = &sim->chambers;
    const int *planes = sim->layout.split.starts;
    int ny = sim->layout.cells[1], most = 0;
    for (int s = 0, k = 0; s < sim->team.count; s++) {
        int count = 0;
        for (; k < (int)all->count && all->items[k].line < planes[s + 1] * ny; k++)
            count += numbers[k] > 0;
        most = count > most ? count : most;
    }
    BW_TRY(fit_tables(c, &sim->team, most, error));
    size_t places = (size_t)c->capacity * sim->team.count;
    int (*table)[2] = calloc(places + 1, sizeof *table);
    if (!table)
        return bw_out_of_memory(error);
    for (int k = 0, s = 0, place = 0; k < (int)all->count; k++) {
        bw_row row = all->items[k];
        while (row.line >= planes[s + 1] * ny)
            place = ++s * c->capacity;
        if (numbers[k] > 0) {
            table[place][0] =
                (row.line / ny - planes[s]) * (int)sim->layout.plane + row.line % ny * sim->layout.pitch + row.first;
            table[place][1] = row.end - row.first;
            c->numbers[place++] = numbers[k] - 1;
        }
    }
    for (size_t place = 0; place < places; place++)
        c->lengths[place] = table[place][1];
    bw_status status = move_table(&sim->team, &c->rows, table, false, error);
    free(table);
    return status;
}

/* Round the lines that have a sealed row. */
static bw_box sealed_box(const bw_sim *sim, const bw_rows *all, const int *numbers) {
    int ny = sim->layout.cells[1];
    bw_box box = {.grid = &sim->layout, .low = {0, INT_MAX, INT_MAX}, .high = {1, 0, 0}};
    for (size_t k = 0; k < all->count; k++)
        for (int axis = 1; axis < 3 && numbers[k] > 0; axis++) {
            int at = axis == 1 ? all->items[k].line % ny : all->items[k].line / ny;
            box.low[axis] = at < box.low[axis] ? at : box.low[axis];
            box.high[axis] = at < box.high[axis] ? box.high[axis] : at + 1;
        }
    return box;
}

static bool holds_lines(bw_box outer, bw_box inner) {
    return bw_box_is_empty(inner) || (outer.low[1] <= inner.low[1] && outer.low[2] <= inner.low[2] &&
                                      outer.high[1] >= inner.high[1] && outer.high[2] >= inner.high[2]);
}

/* It is enough to look round the change and the old chambers, if all air at the edge of that finds a way out. */
static bw_status label(bw_sim *sim, const bw_rows *all, bw_box changed, bw_error *error) {
    bw_chambers *c = &sim->chambers;
    size_t lines = (size_t)sim->layout.cells[1] * sim->layout.cells[2];
    int *starts = calloc(lines + all->count + 2, sizeof *starts);
    if (!starts)
        return bw_out_of_memory(error);
    int *parents = starts + lines + 1;
    for (bw_box window = bw_box_grown(bw_box_union(changed, c->box), 1);; window = bw_box_cells(&sim->layout)) {
        join_rows(sim, all, window, starts, parents);
        c->count = number_chambers(all, parents);
        c->box = sealed_box(sim, all, parents + 1);
        if (holds_lines(window, bw_box_grown(c->box, 1)))
            break;
    }
    bw_status status = c->count > 0 ? list_sealed(sim, all, parents + 1, error) : BW_OK;
    free(starts);
    return status;
}

bw_status bw_find_chambers(bw_sim *sim, bw_box box, bw_error *error) {
    BW_TRY(bw_rows_rescan(sim, box, &sim->chambers.own, &sim->chambers.spare, error));
    if (!sim->team.cluster)
        return label(sim, &sim->chambers.own, box, error);
    bw_rows all = {0};
    bw_status status = bw_rows_gather(sim->team.cluster, &sim->chambers.own, &all, error);
    if (status == BW_OK)
        status = label(sim, &all, box, error);
    free(all.items);
    return status;
}

/* ---- Balance ---- */

/* Turns the rows' sums into their shifts. The order of the rows does not depend on the slabs, so nor do the bits. */
static bw_status find_shifts(bw_sim *sim, float (*sums)[2], double (*totals)[2], bw_error *error) {
    const bw_chambers *c = &sim->chambers;
    size_t places = (size_t)c->capacity * sim->team.count, bytes = c->capacity * sizeof *sums;
    BW_TRY(move_table(&sim->team, &c->sums, sums, true, error));
    if (sim->team.cluster) {
        memcpy(sums + places, sums + (size_t)sim->team.begin * c->capacity, bytes);
        BW_TRY(bw_cluster_gather(sim->team.cluster, sums + places, sums, bytes, error));
    }
    for (size_t k = 0; k < places; k++)
        if (c->lengths[k] > 0) {
            totals[c->numbers[k]][0] += (double)sums[k][0] * c->lengths[k] + sums[k][1];
            totals[c->numbers[k]][1] += c->lengths[k];
        }
    for (size_t k = 0; k < places; k++)
        if (c->lengths[k] > 0)
            sums[k][0] = (float)(totals[c->numbers[k]][0] / totals[c->numbers[k]][1]);
    return move_table(&sim->team, &c->sums, sums, false, error);
}

bw_status bw_balance_chambers(bw_sim *sim, bw_array *const velocity[3], bw_error *error) {
    bw_chambers *c = &sim->chambers;
    c->is_shifted = c->count > 0;
    if (c->count == 0)
        return BW_OK;
    bw_box rows = bw_box_with(bw_box_cells(&c->layout), &sim->layout), strands = rows;
    strands.high[0] *= STRANDS;
    for (int pass = 0; pass < 2; pass++)
        bw_sum_rows(
            &sim->team, pass, pass == 0 ? strands : rows, (sum_rows_Args){0},
            (sum_rows_Fields){&c->sums, &c->strands, &c->rows, sim->expansion, velocity[0], velocity[1], velocity[2]});
    float (*sums)[2] = calloc((size_t)c->capacity * (sim->team.count + 1), sizeof *sums);
    double (*totals)[2] = calloc(c->count, sizeof *totals);
    bw_status status = sums && totals ? find_shifts(sim, sums, totals, error) : bw_out_of_memory(error);
    free(sums);
    free(totals);
    BW_TRY(status);
    bw_shift_rows(&sim->team, 0, strands, (shift_rows_Args){0},
                  (shift_rows_Fields){sim->expansion, &c->rows, &c->sums});
    return BW_OK;
}

void bw_chambers_destroy(bw_chambers *chambers, bw_team *team) {
    release_tables(chambers, team);
    free(chambers->own.items);
    free(chambers->spare.items);
}
