#include "sim/staging.h"

#include <stdlib.h>

#include "sim/sim.h"

bw_status bw_staging_create(bw_sim *sim, size_t bytes, bw_staging **staging, bw_error *error) {
    bw_team *team = &sim->team;
    bw_staging *made = *staging = calloc(1, sizeof *made);
    if (!made)
        return bw_out_of_memory(error);
    *made = (bw_staging){.team = team, .memory = bw_team_allocate_pinned(team, bytes), .bytes = bytes};
    for (int s = team->begin; s < team->end; s++) {
        bw_device *device = bw_team_device(team, s);
        made->fences[s] = device->backend->create_fence(device);
    }
    if (bw_team_status(team, error) == BW_OK)
        return BW_OK;
    bw_staging_destroy(made);
    *staging = nullptr;
    return error->status;
}

void bw_staging_destroy(bw_staging *staging) {
    if (!staging)
        return;
    bw_team *team = staging->team;
    bw_team_settle(team);
    for (int s = team->begin; s < team->end; s++) {
        bw_device *device = bw_team_device(team, s);
        device->backend->destroy_fence(device, staging->fences[s]);
    }
    bw_team_release_pinned(team, staging->memory);
    free(staging);
}

bw_status bw_staging_holds(const bw_staging *staging, size_t bytes, bw_error *error) {
    if (bytes > staging->bytes)
        return bw_fail(error, BW_ERROR_INPUT, "the staging buffer has %zu bytes, and %zu are needed", staging->bytes,
                       bytes);
    return BW_OK;
}

bw_status bw_staging_signal(bw_staging *staging, bw_error *error) {
    for (int s = staging->team->begin; s < staging->team->end; s++) {
        bw_device *device = bw_team_device(staging->team, s);
        device->backend->signal(device, BW_MAIN, staging->fences[s]);
    }
    return bw_team_status(staging->team, error);
}

bw_status bw_staging_wait(bw_staging *staging, const void **data, bw_error *error) {
    for (int s = staging->team->begin; s < staging->team->end; s++)
        BW_TRY(staging->team->drivers[s]->device->backend->wait(staging->fences[s], error));
    *data = staging->memory;
    return BW_OK;
}
