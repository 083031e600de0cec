#include "sim/team.h"

#include <time.h>

#include "sim/error.h"

bw_status bw_team_open(bw_team *team, const bw_device_choice *choices, int count, int threads, bw_error *error) {
    for (team->count = 0; team->count < count; team->count++) {
        const bw_device_choice *choice = &choices[team->count];
        bw_slab *slab = &team->slabs[team->count];
        BW_TRY(choice->backend->open(choice->index, threads, &slab->device, error));
        slab->fence = choice->backend->create_fence(slab->device);
    }
    return bw_team_status(team, error);
}

void bw_team_close(bw_team *team) {
    for (int s = 0; s < team->count; s++) {
        bw_device *device = team->slabs[s].device;
        device->backend->destroy_fence(device, team->slabs[s].fence);
        device->backend->close(device);
    }
}

bw_status bw_team_status(const bw_team *team, bw_error *error) {
    for (int s = 0; s < team->count; s++)
        if (team->slabs[s].device->error.status != BW_OK) {
            *error = team->slabs[s].device->error;
            return error->status;
        }
    return BW_OK;
}

bw_status bw_team_finish(bw_team *team, bw_error *error) {
    BW_TRY(bw_team_status(team, error));
    for (int s = 0; s < team->count; s++) {
        bw_slab *slab = &team->slabs[s];
        slab->device->backend->signal(slab->device, slab->fence);
        BW_TRY(slab->device->backend->wait(slab->fence, error));
    }
    return bw_team_status(team, error);
}

bw_status bw_team_collect(bw_team *team, double values[TALLY_SLOTS], bw_error *error) {
    bw_tally tally = {0};
    for (int s = 0; s < team->count; s++)
        team->slabs[s].device->backend->collect(team->slabs[s].device, &tally);
    for (int slot = 0; slot < TALLY_SLOTS; slot++)
        values[slot] = bw_tally_value(&tally, slot);
    return bw_team_status(team, error);
}

void bw_team_recurring(bw_team *team, bool on) {
    team->backward = false; /* so that the launches really are the same each time */
    for (int s = 0; s < team->count && !team->profiling; s++)
        team->slabs[s].device->backend->recurring(team->slabs[s].device, on);
}

void *bw_slab_allocate(bw_slab *slab, size_t bytes) {
    slab->bytes += bytes;
    return slab->device ? slab->device->backend->allocate(slab->device, bytes) : NULL;
}

void bw_slab_release(bw_slab *slab, void *buffer) {
    if (buffer)
        slab->device->backend->release(slab->device, buffer);
}

void bw_array_create(bw_team *team, bw_array *array, const bw_layout *layout, int element) {
    *array = (bw_array){.layout = layout, .element = element};
    for (int s = 0; s < team->count; s++)
        array->at[s] = (bw_address){bw_slab_allocate(&team->slabs[s], (size_t)bw_layout_size(layout, s) * element),
                                    (size_t)bw_layout_start(layout) * element};
}

void bw_array_destroy(bw_team *team, bw_array *array) {
    for (int s = 0; s < team->count; s++)
        bw_slab_release(&team->slabs[s], array->at[s].buffer);
}

double bw_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
