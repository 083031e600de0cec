#ifndef BW_ERROR_H
#define BW_ERROR_H

#include "billow.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Leaves the message and returns the status, for `return bw_fail(...)`. */
[[gnu::format(printf, 3, 4)]] bw_status bw_fail(bw_error *error, bw_status status, const char *format, ...);

static inline bw_status bw_out_of_memory(bw_error *error) {
    bw_fail(error, BW_ERROR_DEVICE, "out of host memory");
    return BW_ERROR_DEVICE;
}

#define BW_TRY(call)                 \
    do {                             \
        bw_status try_status = call; \
        if (try_status != BW_OK)     \
            return try_status;       \
    } while (0)

#define BW_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#ifdef __cplusplus
}
#endif

#endif
