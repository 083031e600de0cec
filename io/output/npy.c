/* NumPy's array file, version 1.0. */
#include "io/output/formats.h"

#include "sim/error.h"

#include <stdio.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are written as they lie in memory");

/* The values start at a multiple of 64 bytes. */
enum { PREAMBLE_SIZE = 10, HEADER_SIZE = 128 - PREAMBLE_SIZE };

bw_status bw_npy_write(const bw_task *task, bw_error *error) {
    const bw_folder *folder = task->folder;
    const bw_series *series = task->series;
    const char *name = task->name.text;
    static const unsigned char preamble[PREAMBLE_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE, 0};
    char description[HEADER_SIZE], header[HEADER_SIZE + 1];
    snprintf(description, sizeof description, "{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d, %d), }",
             series->extent[2], series->extent[1], series->extent[0]);
    snprintf(header, sizeof header, "%-*s\n", HEADER_SIZE - 1, description);

    bw_bytes parts[] = {{preamble, PREAMBLE_SIZE}, {header, HEADER_SIZE}, {task->data, series->bytes}};
    if (!series->joint_tag)
        return bw_folder_write(folder, name, parts, BW_COUNT(parts), error);
    if (series->first == 0)
        return bw_folder_write_at(folder, name, series->joint_tag, 0, parts, BW_COUNT(parts), error);
    size_t offset = PREAMBLE_SIZE + HEADER_SIZE + series->bytes / series->planes * series->first;
    return bw_folder_write_at(folder, name, series->joint_tag, offset, &parts[2], 1, error);
}
