/* In a cluster, rank 0 keeps the manifest and writes the pictures. Each rank writes its planes of an npy file into
 * one temporary file, which rank 0 names a frame later, once all have finished. */
#include "io/output/ledger.h"
#include "io/output/queue.h"
#include "sim/cluster.h"
#include "sim/sim.h"

#include <stdlib.h>

struct bw_exporter {
    bw_sim *sim;
    bw_renderer *renderer; /* NULL without pictures */
    bw_series series[BW_MAX_SERIES];
    int series_count, first_number;
    bool leads, finished;
    bool is_joint;      /* some files are written by several ranks */
    bool has_unnamed;   /* such files of one frame are being written... */
    int unnamed_number; /* ...for this number */
    bw_folder folder;
    bw_manifest manifest;
    bw_ledger ledger;
    bw_queue *queue;
};

static bw_status prepare(bw_exporter *exporter, const bw_export_options *options, bw_error *error) {
    if (exporter->leads || exporter->is_joint)
        BW_TRY(bw_folder_open(&exporter->folder, options->folder, options->name, error));
    if (exporter->leads)
        BW_TRY(bw_manifest_open(&exporter->manifest, exporter->sim, options, error));
    exporter->series_count = bw_series_list(exporter->sim, exporter->series);
    return bw_queue_create(exporter->sim, &exporter->folder, exporter->series, exporter->series_count, &exporter->queue,
                           error);
}

/* Rank 0 leaves a file that every rank must see, or their parts would never meet. Its tag starts the series' tags. */
static bw_status join_folder(bw_exporter *exporter, bw_error *error) {
    bw_sim *sim = exporter->sim;
    const bw_folder *folder = &exporter->folder;
    uint64_t tag = 0, tags[BW_MAX_SLABS];
    bw_status status = exporter->leads ? bw_folder_draw_tag(folder, folder->run, &tag, error) : BW_OK;
    if (status == BW_OK && exporter->leads)
        status = bw_folder_write_at(folder, folder->run, tag, 0, NULL, 0, error);
    BW_TRY(bw_sim_agree(sim, status, error));
    BW_TRY(bw_cluster_gather(sim->team.cluster, &tag, tags, sizeof tag, error));
    if (!bw_folder_has_temporary(folder, tags[0]))
        status = bw_fail(error, BW_ERROR_FILE, "%s is not the folder that rank 0 sees: npy needs one that all share",
                         folder->path);
    status = bw_sim_agree(sim, status, error);
    bw_folder_discard(folder, tags[0]);
    for (int index = 0; index < exporter->series_count; index++)
        if (exporter->series[index].field != BW_PICTURE)
            exporter->series[index].joint_tag = tags[0] + 1 + index;
    return status;
}

/* The folder is claimed last, so that an earlier run is not cleared for one that cannot start. */
static bw_status set_up(bw_exporter *exporter, const bw_export_options *options, bw_error *error) {
    bw_sim *sim = exporter->sim;
    exporter->leads = sim->team.begin == 0;
    exporter->is_joint = sim->team.cluster && sim->scene.output.formats & BW_FORMAT_NPY;
    BW_TRY(bw_sim_agree(sim, prepare(exporter, options, error), error));
    if (sim->scene.output.formats & BW_FORMAT_PNG)
        BW_TRY(bw_renderer_create(sim, &exporter->renderer, error));
    if (exporter->is_joint)
        BW_TRY(join_folder(exporter, error));
    bw_status status = BW_OK;
    if (exporter->leads)
        status = bw_ledger_open(&exporter->ledger, &exporter->folder, &exporter->manifest, options->overwrite, error);
    return bw_sim_agree(sim, status, error);
}

bw_status bw_exporter_create(bw_sim *sim, const bw_export_options *options, bw_exporter **exporter, bw_error *error) {
    *exporter = NULL;
    if (options->first_number < 0 || options->first_number > INT_MAX - BW_MAX_FRAMES)
        return bw_fail(error, BW_ERROR_INPUT, "the first frame's number must be from 0 to %d", INT_MAX - BW_MAX_FRAMES);
    bw_exporter *made = calloc(1, sizeof *made);
    if (!made)
        return bw_sim_agree(sim, bw_fail(error, BW_ERROR_DEVICE, "out of memory"), error);
    made->sim = sim;
    made->first_number = options->first_number;
    made->folder.descriptor = -1;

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
    for (int index = 0; index < exporter->series_count; index++)
        if (exporter->series[index].joint_tag)
            bw_folder_discard(&exporter->folder, exporter->series[index].joint_tag);
    bw_renderer_destroy(exporter->renderer);
    bw_ledger_close(&exporter->ledger);
    bw_manifest_close(&exporter->manifest);
    bw_folder_close(&exporter->folder);
    free(exporter);
}

static bw_file_name name_of(const bw_exporter *exporter, int index, int number) {
    return bw_frame_name(exporter->folder.run, exporter->series[index].field, number);
}

static bw_status name_joint_files(bw_exporter *exporter, bw_error *error) {
    if (!exporter->has_unnamed)
        return BW_OK;
    exporter->has_unnamed = false;
    bw_queue_drain(exporter->queue);
    BW_TRY(bw_sim_agree(exporter->sim, bw_queue_status(exporter->queue, error), error));
    bw_status status = BW_OK;
    for (int index = 0; index < exporter->series_count && exporter->leads && status == BW_OK; index++)
        if (exporter->series[index].joint_tag)
            status = bw_folder_publish(&exporter->folder, name_of(exporter, index, exporter->unnamed_number).text,
                                       exporter->series[index].joint_tag, error);
    return bw_sim_agree(exporter->sim, status, error);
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
        bw_file_name name = name_of(exporter, index, number);
        BW_TRY(series->planes > 0 ? bw_queue_push(exporter->queue, series, &name, start_readback, exporter, error)
                                  : start_readback(exporter, series, NULL, error));
    }
    exporter->has_unnamed = exporter->is_joint;
    exporter->unnamed_number = number;
    return BW_OK;
}

static bw_status keep_records(bw_exporter *exporter, bool write, int number, bw_error *error) {
    const bw_stats *stats = bw_sim_stats(exporter->sim);
    if (write || stats->frame > 0)
        BW_TRY(bw_manifest_add(&exporter->manifest, stats, error));
    BW_TRY(bw_queue_status(exporter->queue, error));
    for (int index = 0; index < exporter->series_count && write; index++)
        BW_TRY(bw_ledger_note(&exporter->ledger, name_of(exporter, index, number).text, error));
    if (bw_manifest_is_due(&exporter->manifest))
        BW_TRY(bw_manifest_write(&exporter->manifest, &exporter->folder, exporter->ledger.files, error));
    return BW_OK;
}

bw_status bw_exporter_add(bw_exporter *exporter, bool write, bw_error *error) {
    if (exporter->finished)
        return bw_fail(error, BW_ERROR_INPUT, "a finished exporter takes no more frames");
    int number = exporter->first_number + bw_sim_stats(exporter->sim)->frame - 1;
    BW_TRY(name_joint_files(exporter, error));
    BW_TRY(bw_sim_agree(exporter->sim, exporter->leads ? keep_records(exporter, write, number, error) : BW_OK, error));
    return write ? bw_sim_agree(exporter->sim, queue_files(exporter, number, error), error) : BW_OK;
}

bw_status bw_exporter_finish(bw_exporter *exporter, bw_error *error) {
    bw_error later;
    bw_status status = name_joint_files(exporter, error);
    bw_queue_drain(exporter->queue);
    if (status == BW_OK)
        status = bw_queue_status(exporter->queue, error);
    /* A frame's failure came first, and is likely the cause of the manifest's. */
    if (exporter->leads && !exporter->finished &&
        bw_ledger_settle(&exporter->ledger, &exporter->manifest, &later) != BW_OK && status == BW_OK)
        status = (*error = later).status;
    exporter->finished = true;
    return bw_sim_agree(exporter->sim, status, error);
}
