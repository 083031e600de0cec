#include "sim/halo.h"

/* A plane starts with the ghost cells before its first row. */
static void transfer_planes(bw_exchange *exchange, int target, const bw_array *to, int to_z, int source,
                            const bw_array *from, int from_z, int planes) {
    const bw_layout *layout = to->layout;
    int64_t corner = -(int64_t)layout->border[1] * layout->pitch - layout->border[0];
    int64_t to_index = (to_z - bw_layout_view(layout, target).first) * layout->plane + corner;
    int64_t from_index = (from_z - bw_layout_view(layout, source).first) * layout->plane + corner;
    bw_exchange_add(exchange, target, bw_array_address(to, target, to_index), source,
                    bw_array_address(from, source, from_index), (size_t)(planes * layout->plane * to->element));
}

/* Fills a slab's ghost planes from `low` up to `high`, from however many slabs own them. */
static void fetch_planes(bw_exchange *exchange, const bw_array *array, int slab, int low, int high) {
    const bw_layout *layout = array->layout;
    int nz = layout->cells[2];
    if (!layout->periodic[2]) {
        /* The end slabs own the ghost planes beyond the walls, which a thin one must pass on. */
        if (high <= 0 || low >= nz)
            return;
        bw_box padded = bw_box_padded(layout);
        low = low < padded.low[2] ? padded.low[2] : low;
        high = high > padded.high[2] ? padded.high[2] : high;
    }
    for (int z = low; z < high;) {
        int origin = layout->periodic[2] ? (z + REACH * nz) % nz : z, owner = layout->whole ? slab : 0;
        while (!layout->whole && owner + 1 < layout->split.slabs && origin >= layout->split.starts[owner + 1])
            owner++;
        Layout held = bw_layout_view(layout, owner);
        int end = held.first + held.count, planes = high - z;
        if ((end < nz || layout->periodic[2]) && planes > end - origin)
            planes = end - origin;
        const bw_array *from = array->twin && (z - origin) % 2 != 0 ? array->twin : array;
        transfer_planes(exchange, slab, array, z, owner, from, origin, planes);
        z += planes;
    }
}

static void wrap(bw_team *team, bw_array *array, int axis, bw_box box, bool by_colour) {
    /* Filling ghost cells leaves the twin's as good as they were. */
    bw_reach twin_fresh = array->twin ? array->twin->fresh : BW_HERE;
    bw_wrap(team, axis, box, (wrap_Args){by_colour ? array->colour : -1, array->element == 1},
            (wrap_Fields){array, array->twin});
    if (array->twin)
        array->twin->fresh = twin_fresh;
}

static void wrap_sides(bw_team *team, bw_array *array) {
    const bw_layout *layout = array->layout;
    for (int axis = 0; axis < 2; axis++) {
        /* A coarse level one cell across has no faces that way. */
        if (!layout->periodic[axis] || layout->cells[axis] == 1)
            continue;
        bw_box box = bw_box_padded(layout);
        box.low[1] = layout->periodic[1] ? 0 : box.low[1];
        box.low[0] = -layout->border[0];
        box.high[0] = layout->cells[0] + layout->border[0];
        box.low[axis] = -layout->border[axis];
        box.high[axis] = layout->border[axis];
        wrap(team, array, axis, box, layout->kind == BW_BOARD);
    }
}

/* Sooner than two copies, and a device can run it among the other launches. */
static bool wrap_planes(bw_team *team, bw_array *array, int depth) {
    const bw_layout *layout = array->layout;
    if (!layout->periodic[2] || (!layout->whole && team->count > 1) || array->element != sizeof(float))
        return false;
    const int *border = layout->border;
    bw_box box = {.grid = layout,
                  .low = {-border[0], -border[1], -depth},
                  .high = {layout->pitch - border[0], layout->cells[1] + border[1], depth}};
    wrap(team, array, 2, box, array->twin != nullptr);
    return true;
}

static bool is_stale(const bw_use *use) { return use->array && use->array->fresh < use->reach; }

void bw_refresh_halos(bw_exchange *exchange, const bw_use *uses, int count) {
    /* Planes travel with their images, and those are launches of their own, so they all come first. */
    for (const bw_use *use = uses; use < uses + count; use++)
        if (is_stale(use) && use->array->fresh == BW_HERE) {
            wrap_sides(exchange->team, use->array);
            use->array->fresh = BW_FLAT;
        }
    for (const bw_use *use = uses; use < uses + count; use++)
        if (is_stale(use) && wrap_planes(exchange->team, use->array, bw_reach_planes(use->array, use->reach)))
            use->array->fresh = use->reach;
    for (const bw_use *use = uses; use < uses + count; use++) {
        if (!is_stale(use))
            continue;
        use->array->fresh = use->reach;
        for (int s = 0; s < exchange->team->count; s++) {
            Layout own = bw_layout_view(use->array->layout, s);
            int depth = bw_reach_planes(use->array, use->reach), end = own.first + own.count;
            fetch_planes(exchange, use->array, s, own.first - depth, own.first);
            fetch_planes(exchange, use->array, s, end, end + depth);
        }
    }
}

void bw_share(bw_team *team, bw_array *const *arrays, int count, const bw_split *shares) {
    bw_exchange exchange = {.team = team};
    for (int k = 0; k < count; k++)
        for (int source = 0; source < team->count; source++) {
            int first = shares->starts[source], planes = shares->starts[source + 1] - first;
            for (int target = 0; target < team->count; target++)
                if (target != source)
                    transfer_planes(&exchange, target, arrays[k], first, source, arrays[k], first, planes);
        }
    bw_exchange_run(&exchange);
}
