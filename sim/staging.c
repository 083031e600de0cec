#include "sim/staging.h"

#include <stdlib.h>

#include "sim/sim.h"

bw_status bw_staging_create(bw_sim *sim, size_t bytes, bw_staging **staging, bw_error *error) {
    bw_staging *made = *staging = calloc(1, sizeof *made);
    if (!made)
        return bw_fail(error, BW_ERROR_DEVICE, "out of host memory");
    *made = (bw_staging){.team = &sim->team, .owner = sim->team.slabs[0].device, .bytes = bytes};
    for (int s = 0; s < sim->team.count; s++) {
        bw_device *device = sim->team.slabs[s].device;
        made->fences[s] = device->backend->create_fence(device);
        if (!device->backend->is_host)
            made->owner = device;
    }
    made->memory = made->owner->backend->allocate_pinned(made->owner, bytes);
    if (bw_team_status(&sim->team, error) == BW_OK)
        return BW_OK;
    bw_staging_destroy(made);
    *staging = NULL;
    return error->status;
}

void bw_staging_destroy(bw_staging *staging) {
    if (!staging)
        return;
    bw_error ignored;
    (void)bw_team_finish(staging->team, &ignored);
    for (int s = 0; s < staging->team->count; s++) {
        bw_device *device = staging->team->slabs[s].device;
        device->backend->destroy_fence(device, staging->fences[s]);
    }
    staging->owner->backend->release_pinned(staging->owner, staging->memory);
    free(staging);
}

bw_status bw_staging_holds(const bw_staging *staging, size_t bytes, bw_error *error) {
    if (bytes > staging->bytes)
        return bw_fail(error, BW_ERROR_INPUT, "the staging buffer has %zu bytes, and %zu are needed", staging->bytes,
                       bytes);
    return BW_OK;
}

bw_status bw_staging_signal(bw_staging *staging, bw_error *error) {
    for (int s = 0; s < staging->team->count; s++) {
        bw_device *device = staging->team->slabs[s].device;
        device->backend->signal(device, staging->fences[s]);
    }
    return bw_team_status(staging->team, error);
}

bw_status bw_staging_wait(bw_staging *staging, const void **data, bw_error *error) {
    for (int s = 0; s < staging->team->count; s++)
        BW_TRY(staging->team->slabs[s].device->backend->wait(staging->fences[s], error));
    *data = staging->memory;
    return BW_OK;
}
