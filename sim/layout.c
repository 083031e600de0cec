#include "sim/layout.h"

enum { CACHE_LINE_FLOATS = 32 };

bw_layout bw_layout_make(bw_layout_kind kind, const int cells[3], const bool periodic[3], const bw_split *split) {
    bw_layout layout = {.kind = kind, .whole = !split};
    if (split)
        layout.split = *split;
    for (int axis = 0; axis < 3; axis++) {
        layout.cells[axis] = cells[axis];
        layout.periodic[axis] = periodic && periodic[axis];
        /* Beyond an open wall lie a cell and that cell's far face. */
        if (kind == BW_CELLS)
            layout.border[axis] = layout.periodic[axis] || axis == 2 ? REACH : 2;
        else if (kind == BW_BOARD) /* between walls, the ghost rows of two planes make one border */
            layout.border[axis] = axis == 1 && !layout.periodic[axis] ? 1 : BOARD_REACH;
        else
            layout.border[axis] = kind == BW_LAYERS && axis == 2 ? REACH : 0;
    }
    int row = cells[0] + 2 * layout.border[0];
    row = kind == BW_BOARD ? (row + 1) / 2 : row;
    layout.pitch = (int)bw_round_up(row, kind >= BW_LAYERS ? 1 : MAX_LANES);
    layout.plane = bw_round_up((int64_t)layout.pitch * (cells[1] + 2 * layout.border[1]),
                               kind >= BW_LAYERS ? 1 : CACHE_LINE_FLOATS);
    return layout;
}

bw_split bw_split_coarsened(const bw_split *split, int factor) {
    bw_split coarse = {.slabs = split->slabs};
    for (int s = 0; s <= split->slabs; s++)
        coarse.starts[s] = (split->starts[s] + factor - 1) / factor;
    return coarse;
}

Layout bw_layout_view(const bw_layout *layout, int slab) {
    int first = layout->whole ? 0 : layout->split.starts[slab];
    int end = layout->whole ? layout->cells[2] : layout->split.starts[slab + 1];
    return (Layout){layout->cells[0], layout->cells[1], layout->cells[2], layout->pitch, (int)layout->plane, first,
                    end - first};
}

/* Elements at each end of a slab. Kernels run over padding too, and their unused reads must stay in the buffer. */
static int64_t spare_of(const bw_layout *layout) {
    return layout->plane * (layout->border[2] + (layout->kind == BW_BOARD)) +
           (layout->kind == BW_CELLS ? CACHE_LINE_FLOATS : 0);
}

int64_t bw_layout_size(const bw_layout *layout, int slab) {
    return layout->plane * bw_layout_view(layout, slab).count + 2 * spare_of(layout);
}

int64_t bw_layout_start(const bw_layout *layout) {
    return spare_of(layout) + (int64_t)layout->border[1] * layout->pitch;
}

bw_box bw_box_cells(const bw_layout *grid) {
    return (bw_box){.grid = grid, .high = {grid->cells[0], grid->cells[1], grid->cells[2]}};
}

bw_box bw_box_runs(const bw_layout *grid) {
    bw_box box = bw_box_cells(grid);
    box.high[0] = (int)bw_round_up(grid->kind == BW_BOARD ? (grid->cells[0] + 1) / 2 : grid->cells[0], MAX_LANES);
    return box;
}

bw_box bw_box_padded(const bw_layout *grid) {
    bw_box box = bw_box_cells(grid);
    box.high[0] = grid->pitch;
    /* Even between periodic walls, the row before the first holds the ghost cells to that one's left. */
    box.low[1] -= grid->periodic[1] ? 1 : grid->border[1];
    box.high[1] += grid->periodic[1] ? 0 : grid->border[1];
    if (!grid->periodic[2] && grid->kind < BW_LAYERS) {
        box.low[2] -= grid->kind == BW_CELLS ? 1 : BOARD_REACH;
        box.high[2] += 2;
    }
    return box;
}

bool bw_box_is_empty(bw_box box) {
    return box.low[0] >= box.high[0] || box.low[1] >= box.high[1] || box.low[2] >= box.high[2];
}

static int lesser(int p, int q) { return p < q ? p : q; }
static int greater(int p, int q) { return p > q ? p : q; }

bw_box bw_box_overlap(bw_box p, bw_box q) {
    for (int axis = 0; axis < 3; axis++) {
        p.low[axis] = greater(p.low[axis], q.low[axis]);
        p.high[axis] = lesser(p.high[axis], q.high[axis]);
    }
    return p;
}

bw_box bw_box_union(bw_box p, bw_box q) {
    if (bw_box_is_empty(p) || bw_box_is_empty(q))
        return bw_box_is_empty(p) ? q : p;
    for (int axis = 0; axis < 3; axis++) {
        p.low[axis] = lesser(p.low[axis], q.low[axis]);
        p.high[axis] = greater(p.high[axis], q.high[axis]);
    }
    return p;
}

bw_box bw_box_grown(bw_box box, int cells) {
    if (bw_box_is_empty(box))
        return box;
    for (int axis = 0; axis < 3; axis++) {
        int low = box.low[axis] - cells, high = box.high[axis] + cells, count = box.grid->cells[axis];
        bool wraps = box.grid->periodic[axis] && (low <= 0 || high >= count);
        box.low[axis] = wraps ? 0 : greater(low, 0);
        box.high[axis] = wraps ? count : lesser(high, count);
    }
    return box;
}
