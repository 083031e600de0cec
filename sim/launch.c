#include "sim/launch.h"

#include <math.h>
#include <string.h>

#include "sim/halo.h"

typedef enum Part { WHOLE, INTERIOR, RIM } Part;

/* This slab's planes of the box. */
static Range clip(const bw_box *box, int slab) {
    const bw_split *split = box->split ? box->split : box->grid->whole ? nullptr : &box->grid->split;
    int low = box->low[2], high = box->high[2];
    if (split && slab > 0 && low < split->starts[slab] - box->margin)
        low = split->starts[slab] - box->margin;
    if (split && slab + 1 < split->slabs && high > split->starts[slab + 1] + box->margin)
        high = split->starts[slab + 1] + box->margin;
    return (Range){.low = {box->low[0], box->low[1], low},
                   .size = {box->high[0] - box->low[0], box->high[1] - box->low[1], high - low},
                   .grid = bw_layout_view(box->grid, slab),
                   .other = bw_layout_view(box->other ? box->other : box->grid, slab)};
}

/* The rim is `depth` planes at each end, or all of a slab too thin to have an interior. */
static void narrow(Range *range, Part part, int depth) {
    int interior = range->size[2] - 2 * depth;
    if (part == INTERIOR) {
        range->low[2] += depth;
        range->size[2] = interior;
    } else if (part == RIM && interior > 0) {
        range->size[2] = 2 * depth;
        range->gap = interior;
    }
}

/* Rays keep together, and a far reach along Z gains from two planes. Sums must take a plane at a time. */
static void shape_tile(const bw_call *call, Range *range) {
    range->row_bits = call->shape == PIXELS ? 4 : 0;
    for (int k = 0; k < call->use_count && call->shape == RUNS && call->tallies % SLOT(PEAK_A) == 0; k++)
        range->plane_bits |= call->uses[k].reach == BW_FAR;
}

static void launch_part(bw_team *team, const bw_call *call, const bw_box *box, Part part, int depth) {
    bw_command command = {.type = BW_LAUNCH};
    bw_launch *launch = &command.launch;
    launch->set = call->set;
    launch->entry = call->entry;
    launch->field_count = call->use_count;
    launch->args_size = call->args_size;
    memcpy(launch->args, call->args, call->args_size);
    for (int s = team->begin; s < team->end; s++) {
        launch->range = clip(box, s);
        narrow(&launch->range, part, depth);
        if (launch->range.size[0] <= 0 || launch->range.size[1] <= 0 || launch->range.size[2] <= 0)
            continue;
        shape_tile(call, &launch->range);
        launch->range.backward = team->backward;
        for (int k = 0; k < call->use_count; k++)
            if (call->uses[k].array)
                launch->fields[k] = call->uses[k].array->at[s];
        bw_driver_send(team->drivers[s], &command);
    }
}

/* The planes at each end of a slab that must wait for the halos; 0 if the whole launch must. */
static int rim_depth(const bw_call *call) {
    int depth = 0;
    for (const bw_use *use = call->uses; use < call->uses + call->use_count; use++) {
        if (!use->array || use->reach < BW_NEAR)
            continue;
        if (call->shape != RUNS || use->access == BW_WRITE || use->array->twin)
            return 0;
        depth = use->reach == BW_FAR || depth == 0 ? bw_reach_planes(use->array, use->reach) : depth;
    }
    return depth;
}

static double time_when_idle(bw_team *team) {
    bw_team_settle(team);
    return bw_milliseconds();
}

/* What the launch must move, at the least: each array once, and twice if it is edited. Padding does not count. */
static double bytes_of(const bw_call *call, const bw_box *box) {
    double share = 1, bytes = 0;
    for (int axis = call->shape == RUNS; axis < 3; axis++)
        share *= fmin(fmax(box->high[axis] - box->low[axis], 0) / box->grid->cells[axis], 1);
    for (const bw_use *use = call->uses; use < call->uses + call->use_count; use++) {
        const bw_layout *layout = use->array ? use->array->layout : nullptr;
        const bw_use *first = call->uses;
        while (first->array != use->array)
            first++;
        if (first == use && layout && (call->shape == RUNS || layout == box->grid || layout == box->other))
            bytes += (use->reach == BW_EDITED ? 2.0 : 1.0) * use->array->element * layout->cells[0] * layout->cells[1] *
                     layout->cells[2] / (layout->kind == BW_BOARD ? 2 : 1);
    }
    return share * bytes;
}

void bw_team_launch(bw_team *team, const bw_call *call, const bw_box *box) {
    bw_exchange halos = {.team = team};
    bw_refresh_halos(&halos, call->uses, call->use_count);
    double start = team->profiling ? time_when_idle(team) : 0;
    int depth = halos.involved ? rim_depth(call) : 0;
    team->backward = !team->backward;

    bw_exchange_post(&halos);
    if (depth > 0)
        launch_part(team, call, box, INTERIOR, depth);
    bw_exchange_complete(&halos);
    launch_part(team, call, box, depth > 0 ? RIM : WHOLE, depth);

    for (int k = 0; k < call->use_count; k++) {
        bw_array *array = call->uses[k].array;
        if (array && call->uses[k].access == BW_WRITE) {
            array->fresh = BW_HERE;
            if (array->twin)
                array->twin->fresh = BW_HERE;
        }
    }
    double bytes = team->counts_bytes || team->profiling ? bytes_of(call, box) : 0;
    team->moved += bytes;
    if (team->profiling) {
        bw_kernel_time *time = &team->times[call->set][call->entry];
        *time = (bw_kernel_time){call->name, call->variant, time->launches + 1, time->ms + time_when_idle(team) - start,
                                 time->bytes + bytes};
    }
}
