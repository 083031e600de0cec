/* What the fuzzers share. Each works in the folder that it is started in. */
#ifndef BW_FUZZ_H
#define BW_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "billow.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds) {
    if (!holds)
        abort();
}

static inline void write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wbe");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

/* A failure must say why. */
static inline bool succeeds(bw_status status, const bw_error *error) {
    require(status == BW_OK || (status == error->status && *error->message));
    return status == BW_OK;
}

#endif
