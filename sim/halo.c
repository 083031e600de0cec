#include "sim/halo.h"

/* Copies run in two passes over the same code: one to learn which slabs take part, and one to copy. Those slabs
 * meet before, so that the source is written and the target unused, and after, so that neither runs ahead. */
typedef struct Exchange {
    bw_team *team;
    bool copying;
    uint64_t partners[BW_MAX_SLABS];
} Exchange;

static void transfer(Exchange *exchange, int target, bw_address to, int source, bw_address from, size_t bytes) {
    bw_device *receiver = exchange->team->slabs[target].device, *sender = exchange->team->slabs[source].device;
    if (!exchange->copying) {
        exchange->partners[target] |= (uint64_t)(source != target) << source;
        exchange->partners[source] |= (uint64_t)(source != target) << target;
    } else if (receiver->backend == sender->backend) {
        receiver->backend->copy(receiver, to, from, bytes);
    } else if (sender->backend->is_host) {
        receiver->backend->upload(receiver, to, bw_pointer(from), bytes);
    } else {
        sender->backend->download(sender, bw_pointer(to), from, bytes);
    }
}

static void meet(const Exchange *exchange) {
    bw_slab *slabs = exchange->team->slabs;
    for (int s = 0; s < exchange->team->count; s++)
        if (exchange->partners[s])
            slabs[s].device->backend->signal(slabs[s].device, slabs[s].fence);
    for (int s = 0; s < exchange->team->count; s++)
        for (int other = 0; other < exchange->team->count; other++) {
            if (!(exchange->partners[s] >> other & 1))
                continue;
            const bw_backend *backend = slabs[other].device->backend;
            if (backend == slabs[s].device->backend)
                backend->await(slabs[s].device, slabs[other].fence);
            else
                (void)backend->wait(slabs[other].fence, &slabs[other].device->error);
        }
}

/* for (Exchange e = {team}; pass(&e, n); n++) { transfers } runs both passes. */
static bool pass(Exchange *exchange, int number) {
    if (number > 0)
        meet(exchange);
    exchange->copying = number == 1;
    return number < 2;
}

/* A plane starts with the ghost cells before its first row. */
static void transfer_planes(Exchange *exchange, int target, const bw_array *to, int to_z, int source,
                            const bw_array *from, int from_z, int planes) {
    const bw_layout *layout = to->layout;
    int64_t corner = -(int64_t)layout->border[1] * layout->pitch - layout->border[0];
    int64_t to_index = (to_z - bw_layout_view(layout, target).first) * layout->plane + corner;
    int64_t from_index = (from_z - bw_layout_view(layout, source).first) * layout->plane + corner;
    transfer(exchange, target, bw_array_address(to, target, to_index), source,
             bw_array_address(from, source, from_index), (size_t)(planes * layout->plane * to->element));
}

/* Fills a slab's ghost planes from `low` up to `high`, from however many slabs own them. */
static void fetch_planes(Exchange *exchange, const bw_array *array, int slab, int low, int high) {
    const bw_layout *layout = array->layout;
    int nz = layout->cells[2];
    if (!layout->periodic[2]) {
        /* The end slabs own the ghost planes beyond the walls, which a thin one must pass on. */
        Layout own = bw_layout_view(layout, slab);
        if (high == own.first ? own.first == 0 : low == nz)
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

static void wrap_sides(bw_team *team, bw_array *array) {
    const bw_layout *layout = array->layout;
    for (int axis = 0; axis < 2; axis++) {
        /* A coarse level one cell across has no faces that way. */
        if (!layout->periodic[axis] || layout->cells[axis] == 1)
            continue;
        bw_box box = bw_box_padded(layout);
        box.low[0] = -layout->border[0];
        box.high[0] = layout->cells[0] + layout->border[0];
        box.low[axis] = -layout->border[axis];
        box.high[axis] = layout->border[axis];
        /* Filling ghost cells leaves the twin's as good as they were. */
        bw_reach twin_fresh = array->twin ? array->twin->fresh : BW_HERE;
        bw_wrap(team, axis, box, (wrap_Args){layout->kind == BW_BOARD ? array->colour : -1},
                (wrap_Fields){array, array->twin});
        if (array->twin)
            array->twin->fresh = twin_fresh;
    }
}

static bool is_stale(const bw_use *use) { return use->array && use->array->fresh < use->reach; }

void bw_refresh_halos(bw_team *team, const bw_use *uses, int count) {
    bw_use deep[BW_MAX_FIELDS];
    int deep_count = 0;
    for (const bw_use *use = uses; use < uses + count; use++) {
        if (!is_stale(use))
            continue;
        if (use->array->fresh == BW_HERE)
            wrap_sides(team, use->array);
        use->array->fresh = use->reach;
        if (use->reach >= BW_NEAR)
            deep[deep_count++] = *use;
    }
    if (deep_count == 0)
        return;
    Exchange exchange = {.team = team};
    for (int number = 0; pass(&exchange, number); number++)
        for (const bw_use *use = deep; use < deep + deep_count; use++)
            for (int s = 0; s < team->count; s++) {
                Layout own = bw_layout_view(use->array->layout, s);
                int depth = use->reach == BW_FAR ? REACH : 1, end = own.first + own.count;
                fetch_planes(&exchange, use->array, s, own.first - depth, own.first);
                fetch_planes(&exchange, use->array, s, end, end + depth);
            }
}

void bw_share(bw_team *team, bw_array *const *arrays, int count, const bw_split *shares) {
    Exchange exchange = {.team = team};
    for (int number = 0; pass(&exchange, number); number++)
        for (int k = 0; k < count; k++)
            for (int source = 0; source < team->count; source++) {
                int first = shares->starts[source], planes = shares->starts[source + 1] - first;
                for (int target = 0; target < team->count && planes > 0; target++)
                    if (target != source)
                        transfer_planes(&exchange, target, arrays[k], first, source, arrays[k], first, planes);
            }
}

void bw_gather(bw_team *team, bw_address to, const bw_array *from) {
    size_t bytes = (size_t)bw_layout_size(from->layout, 0) * from->element;
    Exchange exchange = {.team = team};
    for (int number = 0; pass(&exchange, number); number++)
        for (int s = 0; s < team->count; s++)
            transfer(&exchange, 0, (bw_address){to.buffer, to.offset + s * bytes}, s, from->at[s], bytes);
}
