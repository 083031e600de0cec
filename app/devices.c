/* billow devices: every usable device, fastest first. */
#include "app.h"

#include <inttypes.h>
#include <stdio.h>

bw_status command_devices(const Options *, bw_error *) {
    bw_device_info devices[BW_MAX_SLABS];
    int count = bw_devices(devices, COUNT(devices));
    for (const bw_device_info *device = devices; device < devices + count; device++) {
        printf("%-8s %s (%s)\n", device->id, device->name, device->notes);
        printf("%-8s memory %s, %s free; at most %" PRIu64 " cells in a slab\n", "", format_bytes(device->memory).text,
               format_bytes(device->free_memory).text, device->max_cells);
    }
    return BW_OK;
}
