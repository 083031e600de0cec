/* Which devices there are, and which a device list means. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/device.h"
#include "sim/error.h"

/* Fastest first. */
static const bw_backend *const backends[] = {&bw_cuda_backend, &bw_gl_backend, &bw_cpu_backend};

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
    for (int b = 0; b < BW_COUNT(backends); b++) {
        int count = backends[b]->count(false, &ignored);
        for (int index = 0; index < count && found < capacity; index++)
            found += bw_describe_device(choice_of(backends[b], index), &devices[found], &ignored) == BW_OK;
    }
    return found;
}

/* Appends what one entry of a list names. */
static bw_status add_entry(const char *entry, int length, bw_device_choice *choices, int *count, bw_error *error) {
    size_t name_length = strcspn(entry, ":,");
    const bw_backend *backend = NULL;
    for (int b = 0; b < BW_COUNT(backends); b++)
        if (strlen(backends[b]->name) == name_length && strncmp(entry, backends[b]->name, name_length) == 0)
            backend = backends[b];
    bool numbered = entry[name_length] == ':';
    size_t digits = numbered ? strspn(entry + name_length + 1, "0123456789") : 0;
    if (!backend || (numbered && (digits == 0 || name_length + 1 + digits != (size_t)length)))
        return bw_fail(error, BW_ERROR_INPUT,
                       "unknown device \"%.*s\": use auto, or a list of cpu, cuda, cuda:N, gl and gl:N", length, entry);

    bw_error why;
    long present = backend->count(false, &why), first = numbered ? strtol(entry + name_length + 1, NULL, 10) : 0;
    if (present == 0)
        return bw_fail(error, BW_ERROR_DEVICE, "device %.*s is missing: %s", length, entry, why.message);
    if (first >= present)
        return bw_fail(error, BW_ERROR_DEVICE, "device %.*s is missing: the last is %s:%ld", length, entry,
                       backend->name, present - 1);
    for (long index = first; index < (numbered || !backend->is_cuda ? first + 1 : present); index++) {
        if (*count == BW_MAX_SLABS)
            return bw_fail(error, BW_ERROR_INPUT, "a device list has at most %d entries", BW_MAX_SLABS);
        choices[(*count)++] = choice_of(backend, (int)index);
    }
    return BW_OK;
}

bool bw_is_auto(const char *list) { return !list || strcmp(list, "auto") == 0; }

bw_status bw_choose_devices(const char *list, bw_device_choice choices[BW_MAX_SLABS], int *count, bw_error *error) {
    if (bw_is_auto(list)) {
        const bw_backend *const *backend = backends, *const *last = backends + BW_COUNT(backends) - 1;
        while ((*count = (*backend)->count(true, error)) == 0 && backend < last)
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
