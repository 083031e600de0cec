#include "sim/driver.h"

#include <stdlib.h>
#include <string.h>

#include "sim/error.h"

static void *drive(void *argument) {
    bw_driver *driver = argument;
    for (uint64_t next = 0;; next++) {
        bw_counter_wait(&driver->issued, next + 1);
        const bw_command *command = &driver->queue[next % BW_QUEUED_COMMANDS];
        if (command->type == BW_STOP)
            return NULL;
        bw_driver_execute(driver, command);
        bw_counter_raise(&driver->done, next + 1);
    }
}

bw_status bw_driver_create(bw_device_choice choice, bool threaded, bw_driver **driver, bw_error *error) {
    bw_driver *d = *driver = calloc(1, sizeof *d);
    if (!d)
        return bw_fail(error, BW_ERROR_DEVICE, "out of host memory");
    bw_counter_create(&d->posts);
    bw_counter_create(&d->arrivals);
    bw_counter_create(&d->issued);
    bw_counter_create(&d->done);
    BW_TRY(choice.backend->open(choice, &d->device, error));
    d->written = choice.backend->create_fence(d->device);
    d->posted = choice.backend->create_fence(d->device);
    d->arrived = choice.backend->create_fence(d->device);
    int cause = threaded ? pthread_create(&d->thread, NULL, drive, d) : 0;
    d->has_thread = threaded && !cause;
    return cause ? bw_fail(error, BW_ERROR_DEVICE, "cannot start a thread for a slab: %s", strerror(cause)) : BW_OK;
}

void bw_driver_destroy(bw_driver *d) {
    if (!d)
        return;
    if (d->has_thread) {
        bw_driver_send(d, &(bw_command){.type = BW_STOP});
        pthread_join(d->thread, NULL);
    }
    if (d->device) {
        d->device->backend->destroy_fence(d->device, d->written);
        d->device->backend->destroy_fence(d->device, d->posted);
        d->device->backend->destroy_fence(d->device, d->arrived);
        d->device->backend->close(d->device);
    }
    bw_counter_destroy(&d->posts);
    bw_counter_destroy(&d->arrivals);
    bw_counter_destroy(&d->issued);
    bw_counter_destroy(&d->done);
    free(d);
}

void bw_driver_send(bw_driver *driver, const bw_command *command) {
    if (!driver->has_thread) {
        bw_driver_execute(driver, command);
        return;
    }
    uint64_t next = driver->issued.value;
    if (next >= BW_QUEUED_COMMANDS)
        bw_counter_wait(&driver->done, next + 1 - BW_QUEUED_COMMANDS);
    driver->queue[next % BW_QUEUED_COMMANDS] = *command;
    bw_counter_raise(&driver->issued, next + 1);
}

bw_device *bw_driver_device(bw_driver *driver) {
    bw_counter_wait(&driver->done, driver->issued.value);
    return driver->device;
}
