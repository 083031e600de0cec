#include "io/output/formats.h"
#include "sim/error.h"

#ifndef BW_HAS_EXR

bw_status bw_exr_check(bw_error *error) {
    return bw_fail(error, BW_ERROR_INPUT, "this build cannot write EXR files; libtinyexr-dev brings them");
}

bw_status bw_exr_write(const bw_task *, bw_error *error) { return bw_exr_check(error); }

#else

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <tinyexr.h>

/* In the order of their names, as the format asks. */
static const struct {
    const char *name;
    bw_pass pass;
    int part;
} channels[] = {{"A", BW_PASS_LIGHT, 3},
                {"B", BW_PASS_LIGHT, 2},
                {"G", BW_PASS_LIGHT, 1},
                {"R", BW_PASS_LIGHT, 0},
                {"depth.Z", BW_PASS_DEPTH, 0},
                {"emission.B", BW_PASS_EMISSION, 2},
                {"emission.G", BW_PASS_EMISSION, 1},
                {"emission.R", BW_PASS_EMISSION, 0}};

enum { CHANNELS = BW_COUNT(channels) };

static const float largest_half = 65504;

bw_status bw_exr_check(bw_error *) { return BW_OK; }

bw_status bw_exr_write(const bw_task *task, bw_error *error) {
    const int *size = task->series->extent;
    size_t pixels = (size_t)size[0] * size[1];
    float *planes = calloc(CHANNELS * pixels, sizeof *planes);
    if (!planes)
        return bw_folder_fail(task->folder, "encode", task->name.text, ENOMEM, error);
    EXRChannelInfo infos[CHANNELS] = {0};
    int given[CHANNELS], stored[CHANNELS];
    unsigned char *images[CHANNELS], *encoded = nullptr;
    for (int k = 0; k < CHANNELS; k++) {
        const float *pass = bw_pass_in(task->series, task->data, channels[k].pass);
        bool is_depth = channels[k].pass == BW_PASS_DEPTH;
        for (size_t i = 0; i < pixels && pass; i++)
            planes[k * pixels + i] = fminf(pass[4 * i + channels[k].part], is_depth ? INFINITY : largest_half);
        snprintf(infos[k].name, sizeof infos[k].name, "%s", channels[k].name);
        given[k] = TINYEXR_PIXELTYPE_FLOAT;
        stored[k] = is_depth ? TINYEXR_PIXELTYPE_FLOAT : TINYEXR_PIXELTYPE_HALF;
        images[k] = (unsigned char *)(planes + k * pixels);
    }
    task->release(task->user);
    EXRHeader header = {.num_channels = CHANNELS,
                        .channels = infos,
                        .pixel_types = given,
                        .requested_pixel_types = stored,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage image = {.images = images, .width = size[0], .height = size[1], .num_channels = CHANNELS};
    size_t bytes = SaveEXRImageToMemory(&image, &header, &encoded, nullptr);
    bw_status status = bytes > 0 ? bw_folder_write(task->folder, task->name.text, &(bw_bytes){encoded, bytes}, 1, error)
                                 : bw_folder_fail(task->folder, "encode", task->name.text, ENOMEM, error);
    free(encoded);
    free(planes);
    return status;
}

#endif
