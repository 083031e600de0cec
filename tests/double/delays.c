/* Holds slabs up at random, so that they meet in every order. The linker routes each command through here. */
#include <stdlib.h>
#include <time.h>

#include "sim/driver.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage): the linker's names */
void __real_bw_driver_execute(bw_driver *driver, const bw_command *command);

void __wrap_bw_driver_execute(bw_driver *driver, const bw_command *command) {
    static thread_local unsigned seed;
    seed += driver->slab;
    if (driver->has_thread && rand_r(&seed) % 64 == 0)
        nanosleep(&(struct timespec){.tv_nsec = rand_r(&seed) % 300000}, nullptr);
    __real_bw_driver_execute(driver, command);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage) */
