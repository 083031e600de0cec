#include "sim/driver.h"

#include <stdlib.h>

#include "sim/error.h"

static void execute(void *driver, const void *command) { bw_driver_execute(driver, command); }

bw_status bw_driver_create(bw_device_choice choice, bool threaded, bw_driver **driver, bw_error *error) {
    bw_driver *d = *driver = calloc(1, sizeof *d);
    if (!d)
        return bw_out_of_memory(error);
    bw_counter_create(&d->posts);
    bw_counter_create(&d->arrivals);
    BW_TRY(choice.backend->open(choice, &d->device, error));
    d->written = choice.backend->create_fence(d->device);
    d->posted = choice.backend->create_fence(d->device);
    d->arrived = choice.backend->create_fence(d->device);
    d->has_thread = threaded;
    return threaded ? bw_worker_start(&d->worker, execute, d, sizeof(bw_command), error) : BW_OK;
}

void bw_driver_destroy(bw_driver *d) {
    if (!d)
        return;
    bw_worker_stop(&d->worker);
    if (d->device) {
        d->device->backend->destroy_fence(d->device, d->written);
        d->device->backend->destroy_fence(d->device, d->posted);
        d->device->backend->destroy_fence(d->device, d->arrived);
        d->device->backend->close(d->device);
    }
    bw_counter_destroy(&d->posts);
    bw_counter_destroy(&d->arrivals);
    free(d);
}

void bw_driver_send(bw_driver *driver, const bw_command *command) {
    if (driver->has_thread)
        bw_worker_give(&driver->worker, command);
    else
        bw_driver_execute(driver, command);
}

bw_device *bw_driver_device(bw_driver *driver) {
    bw_worker_drain(&driver->worker);
    return driver->device;
}
