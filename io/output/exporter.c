#include "io/output/ledger.h"
#include "io/output/queue.h"
#include "sim/error.h"

#include <stdlib.h>

struct bw_exporter {
    bw_sim *sim;
    bw_renderer *renderer; /* NULL without pictures */
    bw_series series[BW_MAX_SERIES];
    int series_count, first_number;
    bool finished;
    bw_folder folder;
    bw_manifest manifest;
    bw_ledger ledger;
    bw_queue *queue;
};

/* The folder is claimed last, so that an earlier run is not cleared for one that cannot start. */
static bw_status set_up(bw_exporter *exporter, const bw_export_options *options, bw_error *error) {
    bw_sim *sim = exporter->sim;
    const bw_scene *scene = bw_sim_scene(sim);
    BW_TRY(bw_folder_open(&exporter->folder, options->folder, options->name, error));
    BW_TRY(bw_manifest_open(&exporter->manifest, sim, options, error));
    if (scene->output.formats & BW_FORMAT_PNG)
        BW_TRY(bw_renderer_create(sim, &exporter->renderer, error));
    exporter->series_count = bw_series_list(scene, &bw_sim_plan(sim)->grid, exporter->series);
    BW_TRY(bw_queue_create(sim, &exporter->folder, exporter->series, exporter->series_count, &exporter->queue, error));
    return bw_ledger_open(&exporter->ledger, &exporter->folder, &exporter->manifest, options->overwrite, error);
}

bw_status bw_exporter_create(bw_sim *sim, const bw_export_options *options, bw_exporter **exporter, bw_error *error) {
    *exporter = NULL;
    if (options->first_number < 0 || options->first_number > INT_MAX - BW_MAX_FRAMES)
        return bw_fail(error, BW_ERROR_INPUT, "the first frame's number must be from 0 to %d", INT_MAX - BW_MAX_FRAMES);
    bw_exporter *made = calloc(1, sizeof *made);
    if (!made)
        return bw_fail(error, BW_ERROR_DEVICE, "out of memory");
    made->sim = sim;
    made->first_number = options->first_number;

    bw_status status = set_up(made, options, error);
    if (status == BW_OK)
        *exporter = made;
    else
        bw_exporter_destroy(made);
    return status;
}

void bw_exporter_destroy(bw_exporter *exporter) {
    if (!exporter)
        return;
    bw_queue_destroy(exporter->queue);
    bw_renderer_destroy(exporter->renderer);
    bw_ledger_close(&exporter->ledger);
    bw_manifest_close(&exporter->manifest);
    bw_folder_close(&exporter->folder);
    free(exporter);
}

static bw_status start_readback(void *user, const bw_series *series, bw_staging *staging, bw_error *error) {
    const bw_exporter *exporter = user;
    if (series->field == BW_PICTURE)
        return bw_render_start(exporter->renderer, staging, error);
    return bw_sim_read_start(exporter->sim, series->field, staging, error);
}

static bw_status queue_files(bw_exporter *exporter, int number, bw_error *error) {
    for (int index = 0; index < exporter->series_count; index++) {
        const bw_series *series = &exporter->series[index];
        bw_file_name name = bw_frame_name(exporter->folder.run, series->field, number);
        BW_TRY(bw_ledger_note(&exporter->ledger, name.text, error));
        BW_TRY(bw_queue_push(exporter->queue, series, &name, start_readback, exporter, error));
    }
    return BW_OK;
}

bw_status bw_exporter_add(bw_exporter *exporter, bool write, bw_error *error) {
    if (exporter->finished)
        return bw_fail(error, BW_ERROR_INPUT, "a finished exporter takes no more frames");
    const bw_stats *stats = bw_sim_stats(exporter->sim);
    if (write || stats->frame > 0)
        BW_TRY(bw_manifest_add(&exporter->manifest, stats, error));
    BW_TRY(bw_queue_status(exporter->queue, error));
    if (write)
        BW_TRY(queue_files(exporter, exporter->first_number + stats->frame - 1, error));
    if (bw_manifest_is_due(&exporter->manifest))
        BW_TRY(bw_manifest_write(&exporter->manifest, &exporter->folder, exporter->ledger.files, error));
    return BW_OK;
}

bw_status bw_exporter_finish(bw_exporter *exporter, bw_error *error) {
    bw_queue_drain(exporter->queue);
    bw_status status = exporter->finished ? BW_OK : bw_ledger_settle(&exporter->ledger, &exporter->manifest, error);
    exporter->finished = true;
    /* A frame's failure came first, and is likely the cause of the manifest's. */
    BW_TRY(bw_queue_status(exporter->queue, error));
    return status;
}
