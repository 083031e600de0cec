/* Which devices there are, and which a device list means. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/device.h"
#include "sim/error.h"

static int count_of(const bw_backend *backend, bool real_only, bw_error *why) {
    if (!backend->absence)
        return backend->count(real_only, why);
    bw_fail(why, BW_ERROR_DEVICE, "this Billow was built without %s and build it again", backend->absence);
    return 0;
}

uint64_t bw_serial_of(const void *uuid) {
    uint64_t halves[2];
    memcpy(halves, uuid, sizeof halves);
    return (halves[0] ^ halves[1]) | 1;
}

bw_status bw_describe_device(bw_device_choice choice, bw_device_info *info, bw_error *error) {
    *info = (bw_device_info){.max_cells = INT32_MAX, .max_buffer = UINT64_MAX}; /* kernels index with 32 bits */
    if (choice.backend->is_host)
        snprintf(info->id, sizeof info->id, "%s", choice.backend->name);
    else
        snprintf(info->id, sizeof info->id, "%s:%d", choice.backend->name, choice.index);
    return choice.backend->describe(choice, info, error);
}

static bw_device_choice choice_of(const bw_backend *backend, int index) {
    return (bw_device_choice){backend, index, .processes = 1, .slabs = 1};
}

int bw_devices(bw_device_info *devices, int capacity) {
    int found = 0;
    bw_error ignored;
    for (int b = 0; bw_backends[b]; b++) {
        int count = count_of(bw_backends[b], false, &ignored);
        for (int index = 0; index < count && found < capacity; index++)
            found += bw_describe_device(choice_of(bw_backends[b], index), &devices[found], &ignored) == BW_OK;
    }
    return found;
}

/* Appends what one entry of a list names. */
static bw_status add_entry(const char *entry, int length, bw_device_choice *choices, int *count, bw_error *error) {
    size_t name_length = strcspn(entry, ":,");
    const bw_backend *backend = nullptr;
    char known[128] = "";
    for (const bw_backend *const *b = bw_backends; *b; b++) {
        if (strlen((*b)->name) == name_length && strncmp(entry, (*b)->name, name_length) == 0)
            backend = *b;
        snprintf(known + strlen(known), sizeof known - strlen(known), (*b)->is_host ? "%s" : "%s[:N], ", (*b)->name);
    }
    bool numbered = entry[name_length] == ':';
    size_t digits = numbered ? strspn(entry + name_length + 1, "0123456789") : 0;
    if (!backend || (numbered && (digits == 0 || name_length + 1 + digits != (size_t)length)))
        return bw_fail(error, BW_ERROR_INPUT, "unknown device \"%.*s\": use auto, or a list of %s", length, entry,
                       known);

    bw_error why;
    long present = count_of(backend, false, &why), first = numbered ? strtol(entry + name_length + 1, nullptr, 10) : 0;
    if (present == 0)
        return bw_fail(error, BW_ERROR_DEVICE, "device %.*s is missing: %s", length, entry, why.message);
    if (first >= present)
        return bw_fail(error, BW_ERROR_DEVICE, "device %.*s is missing: the last is %s:%ld", length, entry,
                       backend->name, present - 1);
    long real = !numbered && backend->is_plural ? backend->count(true, &why) : 0;
    for (long index = first; index < (real > 0 ? real : first + 1); index++) {
        if (*count == BW_MAX_SLABS)
            return bw_fail(error, BW_ERROR_INPUT, "a device list has at most %d entries", BW_MAX_SLABS);
        choices[(*count)++] = choice_of(backend, (int)index);
    }
    return BW_OK;
}

bool bw_is_auto(const char *list) { return !list || strcmp(list, "auto") == 0; }

bw_status bw_choose_devices(const char *list, bw_device_choice choices[BW_MAX_SLABS], int *count, bw_error *error) {
    if (bw_is_auto(list)) {
        const bw_backend *const *backend = bw_backends;
        while ((*count = count_of(*backend, true, error)) == 0 && backend[1])
            backend++;
        *count = *count < BW_MAX_SLABS ? *count : BW_MAX_SLABS;
        for (int index = 0; index < *count; index++)
            choices[index] = choice_of(*backend, index);
        return BW_OK;
    }
    *count = 0;
    for (const char *entry = list;; entry++) {
        entry += strspn(entry, " ");
        size_t length = strcspn(entry, ",");
        BW_TRY(add_entry(entry, (int)length, choices, count, error));
        entry += length;
        if (!*entry)
            return BW_OK;
    }
}
