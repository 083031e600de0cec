#include "sim/team.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sim/cluster.h"
#include "sim/error.h"

static bw_status choose_routes(bw_team *team, bw_error *error) {
    const char *wish = getenv("BILLOW_HALOS");
    bool staged = wish && strcmp(wish, "staged") == 0, direct = wish && strcmp(wish, "direct") == 0;
    if (wish && *wish && !staged && !direct)
        return bw_fail(error, BW_ERROR_INPUT, "BILLOW_HALOS must be staged or direct, not \"%s\"", wish);
    direct = direct || (team->cluster && team->cluster->reads_devices);
    for (int s = team->begin; s < team->end && !staged; s++) {
        bw_device *own = bw_team_device(team, s);
        for (int other = 0; other < team->count; other++) {
            bw_device *peer = team->drivers[other] ? bw_team_device(team, other) : nullptr;
            bool reaches = peer ? peer->backend == own->backend && own->backend->connect(own, peer)
                                : own->backend->is_host || (own->backend->has_peers && direct);
            team->direct[s] |= (uint64_t)reaches << other;
        }
    }
    return bw_team_status(team, error);
}

bw_status bw_team_open(bw_team *team, const bw_device_choice *choices, int count, bw_cluster *cluster,
                       bw_error *error) {
    team->count = count;
    team->cluster = cluster;
    team->begin = team->end = cluster ? cluster->rank : 0;
    for (int end = cluster ? team->begin + 1 : count; team->end < end; team->end++) {
        bw_driver *driver;
        if (bw_driver_create(choices[team->end], end - team->begin > 1, &driver, error) != BW_OK) {
            bw_driver_destroy(driver);
            return error->status;
        }
        driver->slab = team->end;
        driver->team = team->drivers;
        driver->cluster = cluster;
        team->drivers[team->end] = driver;
    }
    BW_TRY(bw_team_status(team, error));
    return choose_routes(team, error);
}

void bw_team_close(bw_team *team) {
    for (int s = team->begin; s < team->end; s++)
        bw_team_release_pinned(team, team->drivers[s]->mailbox);
    for (int s = team->begin; s < team->end; s++)
        bw_driver_destroy(team->drivers[s]);
}

bw_status bw_team_status(const bw_team *team, bw_error *error) {
    for (int s = team->begin; s < team->end; s++) {
        const bw_device *device = bw_team_device(team, s);
        if (device->error.status != BW_OK) {
            *error = device->error;
            return error->status;
        }
    }
    return BW_OK;
}

void bw_team_settle(bw_team *team) {
    for (int s = team->begin; s < team->end; s++) {
        bw_device *device = bw_team_device(team, s);
        device->backend->signal(device, BW_MAIN, team->drivers[s]->written);
        if (device->error.status == BW_OK)
            (void)device->backend->wait(team->drivers[s]->written, &device->error);
    }
}

bw_status bw_team_finish(bw_team *team, bw_error *error) {
    bw_team_settle(team);
    return bw_team_status(team, error);
}

static void send_to_all(bw_team *team, const bw_command *command) {
    for (int s = team->begin; s < team->end; s++)
        bw_driver_send(team->drivers[s], command);
}

bw_status bw_team_pool_tally(bw_team *team, bw_tally *tally, bw_error *error) {
    if (!team->cluster)
        return BW_OK;
    bw_tally all[BW_MAX_SLABS];
    BW_TRY(bw_cluster_gather(team->cluster, tally, all, sizeof *tally, error));
    for (int s = 0; s < team->count; s++)
        if (s != team->begin)
            bw_tally_merge(tally, &all[s]);
    return BW_OK;
}

void bw_team_close_tally(bw_team *team) { send_to_all(team, &(bw_command){.type = BW_CLOSE_TALLY}); }

bw_status bw_team_collect(bw_team *team, double values[TALLY_SLOTS], bw_error *error) {
    bw_tally tally = {0};
    send_to_all(team, &(bw_command){.type = BW_COLLECT});
    BW_TRY(bw_team_status(team, error));
    for (int s = team->begin; s < team->end; s++)
        bw_tally_merge(&tally, &team->drivers[s]->tally);
    BW_TRY(bw_team_pool_tally(team, &tally, error));
    for (int slot = 0; slot < TALLY_SLOTS; slot++)
        values[slot] = bw_tally_value(&tally, slot);
    return BW_OK;
}

void bw_team_recurring(bw_team *team, bool on) {
    team->backward = false; /* so that the launches really are the same each time */
    if (!team->profiling)
        send_to_all(team, &(bw_command){.type = BW_RECURRING, .recurring = on});
}

void *bw_team_allocate(bw_team *team, int slab, size_t bytes) {
    team->bytes[slab] += bytes;
    team->largest[slab] = bytes > team->largest[slab] ? bytes : team->largest[slab];
    bw_device *device = team->drivers[slab] ? bw_team_device(team, slab) : nullptr;
    return device ? device->backend->allocate(device, bytes) : nullptr;
}

void bw_array_create(bw_team *team, bw_array *array, const bw_layout *layout, int element) {
    *array = (bw_array){.layout = layout, .element = element};
    for (int s = 0; s < team->count; s++)
        array->at[s] = (bw_address){bw_team_allocate(team, s, (size_t)bw_layout_size(layout, s) * element),
                                    (size_t)bw_layout_start(layout) * element};
}

void bw_array_destroy(bw_team *team, bw_array *array) {
    for (int s = team->begin; s < team->end; s++) {
        bw_device *device = bw_team_device(team, s);
        device->backend->release(device, array->at[s].buffer);
    }
}

/* The first GPU, if there is one. */
static bw_device *pinning_device(const bw_team *team) {
    int s = team->begin;
    while (s + 1 < team->end && team->drivers[s]->device->backend->is_host)
        s++;
    return bw_team_device(team, s);
}

void *bw_team_allocate_pinned(bw_team *team, size_t bytes) {
    bw_device *device = pinning_device(team);
    return device->backend->allocate_pinned(device, bytes);
}

void bw_team_release_pinned(bw_team *team, void *memory) {
    bw_device *device = pinning_device(team);
    device->backend->release_pinned(device, memory);
}

double bw_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
