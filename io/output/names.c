#include "io/output/names.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *start, *end;
    unsigned format;
} kinds[BW_FILE_KINDS] = {
    [BW_FILE_NPY] = {"", "npy", BW_FORMAT_NPY},
    [BW_FILE_PNG] = {"", "png", BW_FORMAT_PNG},
    [BW_FILE_EXR] = {"", "exr", BW_FORMAT_EXR},
    [BW_FILE_VDB] = {"", "vdb", BW_FORMAT_VDB},
    [BW_FILE_STILL] = {".", "still", BW_FORMAT_MP4},
    [BW_FILE_CELL] = {".", "cell", BW_FORMAT_FLIPBOOK},
    [BW_FILE_CHECKPOINT] = {"", "checkpoint", BW_CHECKPOINTS},
    [BW_FILE_VIDEO] = {"", "mp4", BW_FORMAT_MP4},
    [BW_FILE_SHEET] = {"", "flipbook.png", BW_FORMAT_FLIPBOOK},
    [BW_FILE_MOTION] = {"", "flipbook.motion.png", BW_FORMAT_FLIPBOOK},
    [BW_FILE_POSITIVE] = {"", "flipbook.positive.png", BW_FORMAT_FLIPBOOK},
    [BW_FILE_NEGATIVE] = {"", "flipbook.negative.png", BW_FORMAT_FLIPBOOK},
    [BW_FILE_BOOK] = {"", "flipbook.json", BW_FORMAT_FLIPBOOK},
    [BW_FILE_THUMBNAIL] = {".", "thumbnail", BW_THUMBNAILS},
};

unsigned bw_format_of_kind(bw_file_kind kind) { return kinds[kind].format; }

bw_file_name bw_name_of(const char *run, bw_file_kind kind, bw_field field, int number) {
    if (kind == BW_FILE_NPY)
        return bw_file_name_make("%s.%s.%04d.npy", run, bw_field_name(field), number);
    if (kind <= BW_FILE_CHECKPOINT)
        return bw_file_name_make("%s%s.%04d.%s", kinds[kind].start, run, number, kinds[kind].end);
    return bw_file_name_make("%s%s.%s", kinds[kind].start, run, kinds[kind].end);
}

unsigned bw_format_of_name(const char *run, const char *name, int *number) {
    const char *extension = strrchr(name, '.');
    if (!extension || !strstr(name, run))
        return 0;
    const char *before_number = memrchr(name, '.', (size_t)(extension - name));
    *number = before_number ? (int)strtol(before_number + 1, nullptr, 10) : 0;
    for (bw_file_kind kind = 0; kind < BW_FILE_KINDS; kind++)
        for (bw_field field = 0; field < (kind == BW_FILE_NPY ? BW_FIELD_COUNT : 1); field++)
            if (strcmp(name, bw_name_of(run, kind, field, *number).text) == 0)
                return kinds[kind].format;
    return 0;
}
