#include "sim/launch.h"

#include "sim/halo.h"

/* This slab's part of the box; false if that is empty. */
static bool clip(const bw_box *box, int slab, bw_range *range) {
    const bw_split *split = box->split ? box->split : box->grid->whole ? NULL : &box->grid->split;
    int low = box->low[2], high = box->high[2];
    if (split && slab > 0 && low < split->starts[slab] - box->margin)
        low = split->starts[slab] - box->margin;
    if (split && slab + 1 < split->slabs && high > split->starts[slab + 1] + box->margin)
        high = split->starts[slab + 1] + box->margin;
    *range = (bw_range){.low = {box->low[0], box->low[1], low},
                        .size = {box->high[0] - box->low[0], box->high[1] - box->low[1], high - low},
                        .grid = bw_layout_view(box->grid, slab),
                        .other = bw_layout_view(box->other ? box->other : box->grid, slab)};
    return range->size[0] > 0 && range->size[1] > 0 && range->size[2] > 0;
}

/* A failure shows again wherever the caller next waits. */
static double time_when_idle(bw_team *team) {
    bw_error ignored;
    (void)bw_team_finish(team, &ignored);
    return bw_milliseconds();
}

void bw_team_launch(bw_team *team, const bw_call *call, const bw_box *box) {
    bw_refresh_halos(team, call->uses, call->use_count);
    double start = team->profiling ? time_when_idle(team) : 0;
    team->backward = !team->backward;

    bw_launch launch = {.set = call->set,
                        .entry = call->entry,
                        .args = call->args,
                        .args_size = call->args_size,
                        .field_count = call->use_count};
    for (int s = 0; s < team->count; s++) {
        if (!clip(box, s, &launch.range))
            continue;
        launch.range.backward = team->backward;
        for (int k = 0; k < call->use_count; k++)
            if (call->uses[k].array)
                launch.fields[k] = call->uses[k].array->at[s];
        team->slabs[s].device->backend->launch(team->slabs[s].device, &launch);
    }

    for (int k = 0; k < call->use_count; k++) {
        bw_array *array = call->uses[k].array;
        if (array && call->uses[k].access == BW_WRITE) {
            array->fresh = BW_HERE;
            if (array->twin)
                array->twin->fresh = BW_HERE;
        }
    }
    if (team->profiling) {
        bw_kernel_time *time = &team->times[call->set][call->entry];
        *time =
            (bw_kernel_time){call->name, call->variant, time->launches + 1, time->ms + time_when_idle(team) - start};
    }
}
