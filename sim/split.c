#include "sim/split.h"

#include <math.h>
#include <string.h>

/* For the driver's and the program's own needs, and the rounding of allocations. */
static const double usable_share = 0.98;

enum { MOST_TRIES = 100 };

static bool share_a_device(const bw_slab_plan *p, const bw_slab_plan *q) {
    return p->machine == q->machine && p->device.serial == q->device.serial;
}

/* Borders fall where every split level of the multigrid has one, and each slab gets something. */
static void cut_planes(bw_plan *plan, const double *weights, int grain) {
    int nz = plan->grid.cells[2], slabs = plan->slab_count, grains = (nz + grain - 1) / grain, first = 0;
    double total = 0, sum = 0;
    for (int s = 0; s < slabs; s++)
        total += weights[s];
    for (int s = 0; s < slabs; s++) {
        sum += weights[s];
        int end = (int)fmin(fmax(round(sum / total * nz / grain), first + 1), grains - (slabs - 1 - s));
        plan->slabs[s].first = first * grain;
        plan->slabs[s].planes = (s + 1 == slabs ? nz : end * grain) - first * grain;
        first = end;
    }
}

static void count_bytes(const bw_planner *planner, bw_plan *plan) {
    bw_sim *dry = memset(planner->dry, 0, sizeof *dry);
    dry->plan = *plan;
    dry->team.count = plan->slab_count;
    bw_sim_allocate(dry, planner->scene);
    if (planner->reserve)
        planner->reserve(&dry->team, &dry->layout, planner->scene);
    for (int s = 0; s < plan->slab_count; s++)
        plan->slabs[s].bytes = dry->team.bytes[s];
}

/* What slab s's device has over what it is asked to hold; under 1, `error` says what is short. */
static double room_on(const bw_plan *plan, const bw_sim *dry, int s, bw_error *error) {
    const bw_device_info *device = &plan->slabs[s].device;
    const int *cells = plan->grid.cells;
    double needed = 0, usable = usable_share * (double)device->free_memory, gib = 1 << 30;
    for (int other = 0; other < plan->slab_count; other++)
        if (share_a_device(&plan->slabs[s], &plan->slabs[other]))
            needed += (double)plan->slabs[other].bytes;
    double for_cells = (double)device->max_cells / (double)bw_layout_size(&dry->layout, s);
    double for_buffers = (double)device->max_buffer / (double)dry->team.largest[s];
    if (needed > usable)
        bw_fail(error, BW_ERROR_DEVICE,
                "a grid of %d x %d x %d cells needs %.1f GiB of memory on %s, which has %.1f GiB free", cells[0],
                cells[1], cells[2], needed / gib, device->id, usable / gib);
    else if (for_buffers < 1)
        bw_fail(
            error, BW_ERROR_DEVICE,
            "a grid of %d x %d x %d cells and its picture need a buffer of %.0f MiB, and %s has none over %.0f MiB: "
            "name it several times in the device list to split the grid",
            cells[0], cells[1], cells[2], ceil((double)dry->team.largest[s] / (1 << 20)), device->id,
            floor((double)device->max_buffer / (1 << 20)));
    else if (for_cells < 1)
        bw_fail(error, BW_ERROR_DEVICE,
                "a grid of %d x %d x %d cells needs more slabs: one on %s holds at most %llu cells", cells[0], cells[1],
                cells[2], device->id, (unsigned long long)device->max_cells);
    return fmin(usable / needed, fmin(for_buffers, for_cells));
}

bw_status bw_split_plan(const bw_planner *planner, int resolution, bw_plan *plan, bw_error *error) {
    bw_domain domain = planner->scene->domain;
    domain.resolution = resolution;
    plan->grid = bw_domain_grid(&domain);
    int nz = plan->grid.cells[2], slabs = plan->slab_count, grain = 1 << bw_split_levels(plan->grid.cells, slabs);
    if ((nz + grain - 1) / grain < slabs)
        return bw_fail(error, BW_ERROR_INPUT, "%d cells along Z are too few for %d slabs: use at most %d", nz, slabs,
                       (nz + grain - 1) / grain);

    double weights[BW_MAX_SLABS] = {0};
    for (int s = 0; s < slabs; s++) {
        /* A CPU slab's speed is already that of its own threads. */
        int sharers = 1;
        for (int other = 0; other < slabs && plan->slabs[s].device.serial != 0; other++)
            sharers += other != s && share_a_device(&plan->slabs[s], &plan->slabs[other]);
        weights[s] = plan->slabs[s].device.speed / sharers;
    }
    /* A device that is short of memory hands planes to the others, until all fit or all are short. */
    for (int tries = 0, overfull = 0; tries < MOST_TRIES && overfull < slabs; tries++) {
        cut_planes(plan, weights, grain);
        count_bytes(planner, plan);
        overfull = 0;
        for (int s = 0; s < slabs; s++) {
            double room = room_on(plan, planner->dry, s, error);
            weights[s] *= room < 1 ? fmin(fmax(room, 0.01), 0.98) : 1;
            overfull += room < 1;
        }
        if (overfull == 0)
            return BW_OK;
    }
    return error->status;
}
