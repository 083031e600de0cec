#include "io/output/formats.h"

#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

static unsigned npy_fields(const bw_scene *scene) {
    unsigned usual =
        1U << BW_FIELD_DENSITY | 1U << BW_FIELD_TEMPERATURE | 1U << BW_FIELD_U | 1U << BW_FIELD_V | 1U << BW_FIELD_W;
    if (bw_scene_has_fire(scene))
        usual |= 1U << BW_FIELD_FUEL | 1U << BW_FIELD_FLAME;
    return usual | (scene->collider_count > 0 ? 1U << BW_FIELD_SOLID : 0) | scene->output.fields;
}

int bw_series_list(const bw_sim *sim, bw_series series[BW_MAX_SERIES]) {
    const bw_scene *scene = bw_sim_scene(sim);
    const bw_output *output = &scene->output;
    int count = 0;
    if (output->formats & BW_FORMAT_PNG)
        series[count++] =
            (bw_series){BW_PICTURE, {output->size[0], output->size[1], 1}, 0, sim->team.begin == 0, bw_png_write, 0};
    unsigned fields = output->formats & BW_FORMAT_NPY ? npy_fields(scene) : 0;
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++) {
        if (fields & 1U << field) {
            series[count] = (bw_series){.field = field, .write = bw_npy_write};
            bw_sim_planes(sim, field, &series[count].first, &series[count].planes);
            bw_field_extent(&bw_sim_plan(sim)->grid, field, series[count++].extent);
        }
    }
    return count;
}

/* A pixel and a value both take four bytes. */
size_t bw_series_bytes(const bw_series *series, int planes) {
    return sizeof(float) * series->extent[0] * series->extent[1] * planes;
}

bw_file_name bw_frame_name(const char *run, bw_field field, int number) {
    if (field == BW_PICTURE)
        return bw_file_name_make("%s.%04d.png", run, number);
    return bw_file_name_make("%s.%s.%04d.npy", run, bw_field_name(field), number);
}

bool bw_is_frame_name(const char *run, const char *name) {
    const char *extension = strrchr(name, '.');
    const char *before_number = extension ? memrchr(name, '.', (size_t)(extension - name)) : NULL;
    if (!before_number || strncmp(name, run, strlen(run)) != 0)
        return false;
    int number = (int)strtol(before_number + 1, NULL, 10);
    for (bw_field field = 0; field <= BW_PICTURE; field++)
        if (strcmp(name, bw_frame_name(run, field, number).text) == 0)
            return true;
    return false;
}
