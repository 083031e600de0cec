#include "io/output/formats.h"

#include "sim/sim.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    BASIC_FIELDS =
        1U << BW_FIELD_DENSITY | 1U << BW_FIELD_TEMPERATURE | 1U << BW_FIELD_U | 1U << BW_FIELD_V | 1U << BW_FIELD_W,
    TINTS = 1U << BW_FIELD_RED | 1U << BW_FIELD_GREEN | 1U << BW_FIELD_BLUE
};

static unsigned npy_fields(const bw_scene *scene) {
    return BASIC_FIELDS | (bw_scene_has_fire(scene) ? 1U << BW_FIELD_FUEL | 1U << BW_FIELD_FLAME : 0) |
           (scene->collider_count > 0 ? 1U << BW_FIELD_SOLID : 0) | scene->output.fields;
}

int bw_series_list(const bw_scene *scene, bw_series series[BW_MAX_SERIES]) {
    unsigned formats = scene->output.formats, fields = formats & BW_FORMAT_NPY ? npy_fields(scene) : 0;
    int count = 0;
    for (bw_file_kind kind = BW_FILE_PNG; kind <= BW_FILE_CELL; kind++)
        if (formats & bw_format_of_kind(kind) && !(kind == BW_FILE_STILL && formats & BW_FORMAT_PNG))
            series[count++] = (bw_series){.kind = kind};
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++)
        if (fields & 1U << field)
            series[count++] = (bw_series){.kind = BW_FILE_NPY, .field = field};
    return count;
}

/* In words, which a pixel and a value both take one of. */
static size_t start_of_pass(const bw_series *series, bw_pass pass) {
    size_t passes = __builtin_popcount(series->passes & ((1U << pass) - 1));
    return (series->has_picture + 4 * passes) * series->extent[0] * series->extent[1];
}

static size_t start_of_field(const bw_series *series, bw_field field) {
    size_t start = 0;
    for (bw_field before = 0; before < field; before++) {
        int extent[3];
        bw_field_extent(&series->vdb.grid, before, extent);
        start += series->fields >> before & 1 ? (size_t)extent[0] * extent[1] * extent[2] : 0;
    }
    return start;
}

float *bw_pass_in(const bw_series *series, void *data, bw_pass pass) {
    return data && series->passes >> pass & 1 ? (float *)data + start_of_pass(series, pass) : nullptr;
}

float *bw_field_in(const bw_series *series, void *data, bw_field field) {
    return data && series->fields >> field & 1 ? (float *)data + start_of_field(series, field) : nullptr;
}

static bw_status write_png(const bw_task *task, bw_error *error) {
    return bw_png_write(task->folder, task->name.text, task->series->extent, task->data, error);
}

static bw_status write_cell(const bw_task *task, bw_error *error) {
    return bw_blob_write(task->folder, task->name.text, task->data, task->series->bytes, error);
}

static int fill_vdb(int file, const void *user, bw_error *error) {
    const bw_task *task = user;
    const bw_vdb_module *module = bw_vdb_load(error);
    bw_vdb_frame frame = task->series->vdb;
    frame.frame = task->frame;
    frame.time = task->time;
    bw_vdb_fields fields;
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++)
        fields.of[field] = bw_field_in(task->series, task->data, field);
    bw_file_name path = bw_file_name_make("/proc/self/fd/%d", file);
    int cause = module ? module->write_frame(path.text, &frame, &fields, task->release, task->user) : -1;
    /* The kernel would leave the disk idle until the page cache is half full, and then hold up every writer. */
    if (cause == 0 && !atomic_flag_test_and_set(task->flushing)) {
        sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
        atomic_flag_clear(task->flushing);
    }
    return cause;
}

static bw_status write_vdb(const bw_task *task, bw_error *error) {
    return bw_folder_fill(task->folder, task->name.text, fill_vdb, task, error);
}

void bw_series_fit(bw_series *series, const bw_sim *sim, const bw_book *book, uint64_t run) {
    static bw_write_fn *const writers[] = {bw_npy_write, write_png, bw_exr_write, write_vdb, write_png, write_cell};
    const bw_scene *scene = &sim->scene;
    series->write = writers[series->kind];
    if (series->kind == BW_FILE_NPY) {
        bw_field_extent(&sim->plan.grid, series->field, series->extent);
        bw_sim_planes(sim, series->field, &series->first, &series->planes);
        series->bytes = bw_dense_of(sim, series->field).values * sizeof(float);
        return;
    }
    unsigned emission = sim->fuel ? 1U << BW_PASS_EMISSION : 0;
    series->has_picture = series->kind != BW_FILE_EXR && series->kind != BW_FILE_VDB;
    for (int axis = 0; axis < 2; axis++)
        series->extent[axis] = series->kind == BW_FILE_CELL ? book->side : scene->output.size[axis];
    if (series->kind == BW_FILE_EXR)
        series->passes = emission | 1U << BW_PASS_LIGHT | 1U << BW_PASS_DEPTH;
    if (series->kind == BW_FILE_CELL)
        series->passes = emission | 1U << BW_PASS_MOTION | 1U << BW_PASS_POSITIVE | 1U << BW_PASS_NEGATIVE;
    if (series->kind == BW_FILE_VDB) {
        series->fields = BASIC_FIELDS | (sim->fuel ? 1U << BW_FIELD_FLAME : 0) | (sim->tints[0] ? TINTS : 0);
        series->vdb =
            (bw_vdb_frame){.grid = sim->plan.grid, .fps = scene->time.fps, .run = run, .options = scene->output.vdb};
    }
    if (sim->team.begin == 0)
        series->bytes = (start_of_pass(series, BW_PASS_COUNT) + start_of_field(series, BW_FIELD_COUNT)) * sizeof(float);
}
