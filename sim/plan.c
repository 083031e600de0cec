/* Splits a grid between devices, and refuses one that does not fit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/sim.h"

/* For the driver's and the program's own needs, and the rounding of allocations. */
static const double usable_share = 0.98;

static bw_status split_grid(bw_plan *plan, bw_error *error) {
    int nz = plan->grid.cells[2], slabs = plan->slab_count;
    int grain = 1 << bw_split_levels(plan->grid.cells, slabs), grains = (nz + grain - 1) / grain;
    if (grains < slabs)
        return bw_fail(error, BW_ERROR_INPUT, "%d cells along Z are too few for %d slabs: use at most %d", nz, slabs,
                       grains);
    for (int s = 0; s < slabs; s++) {
        plan->slabs[s].first = grains * s / slabs * grain;
        plan->slabs[s].planes = (s + 1 == slabs ? nz : grains * (s + 1) / slabs * grain) - plan->slabs[s].first;
    }
    return BW_OK;
}

/* Fills in the plan for this resolution by a dry run of the allocations, in `dry`. */
static bw_status fit(const bw_scene *scene, int resolution, bw_reserve_fn *reserve, bw_plan *plan, bw_sim *dry,
                     bw_error *error) {
    bw_domain domain = scene->domain;
    domain.resolution = resolution;
    plan->grid = bw_domain_grid(&domain);
    BW_TRY(split_grid(plan, error));
    memset(dry, 0, sizeof *dry);
    dry->plan = *plan;
    dry->team.count = plan->slab_count;
    bw_sim_allocate(dry, &domain);
    if (reserve)
        reserve(&dry->team, &dry->layout, scene);

    const int *cells = plan->grid.cells;
    for (int s = 0; s < plan->slab_count; s++)
        plan->slabs[s].bytes = dry->team.slabs[s].bytes;
    for (int s = 0; s < plan->slab_count; s++) {
        const bw_device_info *device = &plan->slabs[s].device;
        double needed = 0, usable = usable_share * (double)device->free_memory, gib = 1 << 30;
        for (int other = 0; other < plan->slab_count; other++)
            if (strcmp(plan->slabs[other].device.id, device->id) == 0)
                needed += (double)plan->slabs[other].bytes;
        if (needed > usable)
            return bw_fail(error, BW_ERROR_DEVICE,
                           "a grid of %d x %d x %d cells needs %.1f GiB of memory on %s, which has %.1f GiB free",
                           cells[0], cells[1], cells[2], needed / gib, device->id, usable / gib);
        if ((uint64_t)bw_layout_size(&dry->layout, s) > device->max_cells)
            return bw_fail(error, BW_ERROR_DEVICE,
                           "a grid of %d x %d x %d cells needs more slabs: one on %s holds at most %llu cells",
                           cells[0], cells[1], cells[2], device->id, (unsigned long long)device->max_cells);
    }
    return BW_OK;
}

/* Adds to a refusal the highest resolution that would be accepted. */
static void suggest(const bw_scene *scene, bw_reserve_fn *reserve, bw_plan plan, bw_sim *dry, bw_error *error) {
    bw_error other;
    int fits = 0, too_big = scene->domain.resolution;
    while (too_big - fits > 1) {
        int middle = (fits + too_big) / 2;
        *(fit(scene, middle, reserve, &plan, dry, &other) == BW_ERROR_DEVICE ? &too_big : &fits) = middle;
    }
    size_t used = strlen(error->message), room = sizeof error->message - used;
    if (fits >= BW_MIN_CELLS && fit(scene, fits, reserve, &plan, dry, &other) == BW_OK)
        snprintf(error->message + used, room, "; resolution %d (%d x %d x %d) would fit", fits, plan.grid.cells[0],
                 plan.grid.cells[1], plan.grid.cells[2]);
    else
        snprintf(error->message + used, room, "; no resolution would fit with this picture size");
}

bw_status bw_plan_with(const bw_scene *scene, const bw_sim_options *options, bw_reserve_fn *reserve, bw_plan *plan,
                       bw_device_choice choices[BW_MAX_SLABS], bw_error *error) {
    BW_TRY(bw_scene_check(scene, error));
    if (options->threads < 0)
        return bw_fail(error, BW_ERROR_INPUT, "the number of threads cannot be %d", options->threads);
    *plan = (bw_plan){0};
    BW_TRY(bw_choose_devices(options->devices, choices, &plan->slab_count, error));
    for (int s = 0; s < plan->slab_count; s++)
        BW_TRY(bw_describe_device(choices[s], options->threads, &plan->slabs[s].device, error));
    bw_sim *dry = malloc(sizeof *dry);
    if (!dry)
        return bw_fail(error, BW_ERROR_DEVICE, "out of host memory");
    bw_status status = fit(scene, scene->domain.resolution, reserve, plan, dry, error);
    if (status == BW_ERROR_DEVICE)
        suggest(scene, reserve, *plan, dry, error);
    free(dry);
    return status;
}
