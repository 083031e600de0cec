/* An exporter's state, for exporter.c and resume.c. */
#ifndef BW_EXPORTER_H
#define BW_EXPORTER_H

#include "io/output/ledger.h"
#include "io/output/queue.h"

struct bw_exporter {
    bw_sim *sim;
    bw_export_options options;
    bw_renderer *renderer, *cell_renderer; /* NULL unless needed */
    bw_series series[BW_MAX_SERIES];
    int series_count;
    bw_book book;
    bool leads, finished;
    bool has_unnamed;   /* files of one frame that several ranks write are being written... */
    int unnamed_number; /* ...for this number */

    int *numbers; /* of the frames written */
    int count, capacity;
    int added;     /* the latest frame, or -1 */
    int saved;     /* likewise, in a checkpoint */
    json_t *scene; /* as checkpoints describe it */

    bw_folder folder;
    bw_manifest manifest;
    bw_ledger ledger;
    bw_queue *queue;
};

/* Of the frames that the options list. */
int bw_last_wanted(const bw_scene *scene, const bw_export_options *options);
bool bw_is_wanted(const bw_scene *scene, const bw_export_options *options, int frame);
/* Zeros without a flipbook. */
bw_status bw_book_of(const bw_scene *scene, const bw_export_options *options, bw_book *book, bw_error *error);

bw_status bw_exporter_open(bw_sim *sim, const bw_export_options *options, const bw_claim *claim, bw_exporter **exporter,
                           bw_error *error);
bw_status bw_exporter_count(bw_exporter *exporter, int number, bw_error *error);
/* Waits for every queued file. */
bw_status bw_exporter_flush(bw_exporter *exporter, bw_error *error);

#endif
