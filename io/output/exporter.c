/* In a cluster, rank 0 keeps the manifest and writes all but npy files. Each rank writes its planes of one of those
 * into a temporary file, which rank 0 names a frame later, once all have finished. */
#include "io/output/exporter.h"

#include "render/renderer.h"
#include "sim/staging.h"

#include <stdlib.h>

int bw_last_wanted(const bw_scene *scene, const bw_export_options *options) {
    return options->frames ? options->last_frame : scene->time.frames;
}

bool bw_is_wanted(const bw_scene *scene, const bw_export_options *options, int frame) {
    return frame <= bw_last_wanted(scene, options) && (options->frames ? options->frames[frame] : frame > 0);
}

bw_status bw_book_of(const bw_scene *scene, const bw_export_options *options, bw_book *book, bw_error *error) {
    *book = (bw_book){0};
    if (!(scene->output.formats & BW_FORMAT_FLIPBOOK))
        return BW_OK;
    int frames = 0;
    for (int frame = 0; frame <= bw_last_wanted(scene, options); frame++)
        frames += bw_is_wanted(scene, options, frame);
    return bw_book_lay_out(&scene->output.flipbook, frames, book, error);
}

bw_status bw_export_check(const bw_scene *scene, const bw_export_options *options, bw_error *error) {
    unsigned formats = scene->output.formats;
    if (options->first_number < 0 || options->first_number > INT_MAX - BW_MAX_FRAMES)
        return bw_fail(error, BW_ERROR_INPUT, "the first frame's number must be from 0 to %d", INT_MAX - BW_MAX_FRAMES);
    if (formats & BW_FORMAT_VDB && !bw_vdb_load(error))
        return error->status;
    BW_TRY(formats & BW_FORMAT_EXR ? bw_exr_check(error) : BW_OK);
    BW_TRY(formats & BW_FORMAT_MP4 ? bw_video_check(error) : BW_OK);
    return bw_book_of(scene, options, &(bw_book){0}, error);
}

static bw_status prepare(bw_exporter *e, bw_error *error) {
    const bw_scene *scene = &e->sim->scene;
    BW_TRY(bw_export_check(scene, &e->options, error));
    BW_TRY(bw_book_of(scene, &e->options, &e->book, error));
    if (e->leads || scene->output.formats & BW_FORMAT_NPY)
        BW_TRY(bw_folder_open(&e->folder, e->options.folder, e->options.name, error));
    if (e->leads)
        BW_TRY(bw_manifest_open(&e->manifest, e->sim, &e->options, error));
    e->series_count = bw_series_list(scene, e->series);
    for (int k = 0; k < e->series_count; k++)
        bw_series_fit(&e->series[k], e->sim, &e->book,
                      e->options.script ? bw_script_fingerprint(e->options.script) : 0);
    return bw_queue_create(e->sim, &e->queue, error);
}

/* The folder is claimed last, so that an earlier run is not cleared for one that cannot start. */
static bw_status set_up(bw_exporter *e, const bw_claim *claim, bw_error *error) {
    bw_sim *sim = e->sim;
    unsigned formats = sim->scene.output.formats;
    BW_TRY(bw_sim_agree(sim, prepare(e, error), error));
    if (formats & BW_FORMAT_PICTURES & ~BW_FORMAT_FLIPBOOK)
        BW_TRY(bw_renderer_create(sim, &e->renderer, error));
    if (formats & BW_FORMAT_FLIPBOOK)
        BW_TRY(bw_renderer_create_for(sim, &(bw_view){{e->book.side, e->book.side}, .cutout = true}, &e->cell_renderer,
                                      error));
    if (sim->team.cluster && formats & BW_FORMAT_NPY) {
        uint64_t tag = 0;
        BW_TRY(bw_folder_join(&e->folder, sim->team.cluster, &tag, error));
        bw_folder_discard(&e->folder, tag);
        for (int k = 0; k < e->series_count; k++)
            e->series[k].joint_tag = e->series[k].kind == BW_FILE_NPY ? tag + 1 + k : 0;
    }
    bw_claim own = *claim;
    own.formats = formats;
    return bw_sim_agree(sim, e->leads ? bw_ledger_open(&e->ledger, &e->folder, &e->manifest, &own, error) : BW_OK,
                        error);
}

bw_status bw_exporter_open(bw_sim *sim, const bw_export_options *options, const bw_claim *claim, bw_exporter **exporter,
                           bw_error *error) {
    *exporter = nullptr;
    bw_exporter *made = malloc(sizeof *made);
    if (!made)
        return bw_sim_agree(sim, bw_out_of_memory(error), error);
    *made =
        (bw_exporter){sim, *options, .leads = sim->team.begin == 0, .added = -1, .saved = -1, .folder.descriptor = -1};
    bw_status status = set_up(made, claim, error);
    if (status == BW_OK)
        *exporter = made;
    else
        bw_exporter_destroy(made);
    return status;
}

bw_status bw_exporter_create(bw_sim *sim, const bw_export_options *options, bw_exporter **exporter, bw_error *error) {
    return bw_exporter_open(sim, options, &(bw_claim){.overwrite = options->overwrite}, exporter, error);
}

void bw_exporter_destroy(bw_exporter *e) {
    if (!e)
        return;
    bw_queue_destroy(e->queue);
    for (int k = 0; k < e->series_count; k++)
        if (e->series[k].joint_tag)
            bw_folder_discard(&e->folder, e->series[k].joint_tag);
    bw_renderer_destroy(e->renderer);
    bw_renderer_destroy(e->cell_renderer);
    bw_ledger_close(&e->ledger);
    bw_manifest_close(&e->manifest);
    bw_folder_close(&e->folder);
    json_decref(e->scene);
    free(e->numbers);
    free(e);
}

static bw_file_name name_in(const bw_exporter *e, const bw_series *series, int number) {
    return bw_name_of(e->folder.run, series->kind, series->field, number);
}

bw_status bw_exporter_flush(bw_exporter *e, bw_error *error) {
    bool has_unnamed = e->has_unnamed;
    e->has_unnamed = false;
    bw_queue_drain(e->queue);
    BW_TRY(bw_sim_agree(e->sim, bw_queue_status(e->queue, error), error));
    bw_status status = BW_OK;
    for (const bw_series *s = e->series; s < e->series + e->series_count && status == BW_OK; s++)
        if (s->joint_tag && has_unnamed && e->leads)
            status = bw_folder_publish(&e->folder, name_in(e, s, e->unnamed_number).text, s->joint_tag, error);
    return bw_sim_agree(e->sim, status, error);
}

/* A rank with no part in the file has no staging. */
static bw_status start_readback(void *user, const bw_series *series, bw_staging *staging, bw_error *error) {
    const bw_exporter *e = user;
    void *data = staging ? staging->memory : nullptr;
    bw_renderer *renderer = series->kind == BW_FILE_CELL ? e->cell_renderer : e->renderer;
    if (series->kind == BW_FILE_NPY)
        bw_queue_read(e->sim, series->field, data);
    if (series->has_picture)
        BW_TRY(bw_render_queue(renderer, BW_PICTURE, data, error));
    for (bw_pass pass = 0; pass < BW_PASS_COUNT; pass++)
        if (series->passes >> pass & 1)
            BW_TRY(bw_render_queue(renderer, pass, bw_pass_in(series, data, pass), error));
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++)
        if (series->fields >> field & 1)
            BW_TRY(bw_gather_field(e->sim, field, bw_field_in(series, data, field), error));
    return bw_sim_agree(e->sim, staging ? bw_staging_signal(staging, error) : bw_team_status(&e->sim->team, error),
                        error);
}

static bw_status queue_files(bw_exporter *e, int number, bw_error *error) {
    const bw_stats *stats = &e->sim->stats;
    for (const bw_series *s = e->series; s < e->series + e->series_count; s++) {
        bw_task task = {&e->folder, s, name_in(e, s, number), stats->frame, .time = stats->time};
        BW_TRY(s->bytes > 0 ? bw_queue_push(e->queue, &task, start_readback, e, error)
                            : start_readback(e, s, nullptr, error));
        e->has_unnamed |= s->joint_tag != 0;
    }
    e->unnamed_number = number;
    return BW_OK;
}

bw_status bw_exporter_count(bw_exporter *e, int number, bw_error *error) {
    if (e->count == e->capacity) {
        int *numbers = reallocarray(e->numbers, 2 * (size_t)e->capacity + 256, sizeof *numbers);
        if (!numbers)
            return bw_out_of_memory(error);
        e->numbers = numbers;
        e->capacity = 2 * e->capacity + 256;
    }
    e->numbers[e->count++] = number;
    return BW_OK;
}

static bw_status keep_records(bw_exporter *e, bool write, int number, bw_error *error) {
    const bw_stats *stats = &e->sim->stats;
    if (write || stats->frame > 0)
        BW_TRY(bw_manifest_add(&e->manifest, stats, error));
    BW_TRY(bw_queue_status(e->queue, error));
    BW_TRY(write ? bw_exporter_count(e, number, error) : BW_OK);
    for (int k = 0; k < e->series_count && write; k++)
        BW_TRY(bw_ledger_note(&e->ledger, name_in(e, &e->series[k], number).text, error));
    return bw_manifest_is_due(&e->manifest) ? bw_manifest_write(&e->manifest, &e->folder, e->ledger.files, error)
                                            : BW_OK;
}

bw_status bw_exporter_add(bw_exporter *e, bool write, bw_error *error) {
    if (e->finished || bw_sim_is_prerolling(e->sim))
        return bw_fail(error, BW_ERROR_INPUT, "an exporter takes no frames before the pre-roll ends, or once finished");
    int frame = e->sim->stats.frame, number = e->options.first_number + frame - 1, every = e->options.checkpoint_every;
    if (frame == e->saved && frame == e->added)
        return BW_OK;
    BW_TRY(e->has_unnamed ? bw_exporter_flush(e, error) : BW_OK);
    BW_TRY(bw_sim_agree(e->sim, e->leads ? keep_records(e, write, number, error) : BW_OK, error));
    BW_TRY(write ? bw_sim_agree(e->sim, queue_files(e, number, error), error) : BW_OK);
    e->added = frame;
    return every > 0 && frame > 0 && frame % every == 0 ? bw_exporter_checkpoint(e, error) : BW_OK;
}

/* ---- At the end ---- */

static bw_status note_kinds(bw_exporter *e, bw_file_kind first, bw_file_kind last, bw_error *error) {
    for (bw_file_kind kind = first; kind <= last; kind++)
        BW_TRY(bw_ledger_note(&e->ledger, bw_name_of(e->folder.run, kind, 0, 0).text, error));
    return BW_OK;
}

static bw_status assemble(bw_exporter *e, const bw_series *series, bw_error *error) {
    const bw_scene *scene = &e->sim->scene;
    bw_reel reel = {&e->folder, series, e->numbers, e->count, scene->time.fps};
    if (series->kind == BW_FILE_CELL) {
        if (e->count != e->book.cells + scene->output.flipbook.loop)
            return bw_fail(error, BW_ERROR_INPUT,
                           "the frames written are not those that the flipbook was laid out for");
        BW_TRY(note_kinds(e, BW_FILE_SHEET, BW_FILE_BOOK, error));
        BW_TRY(bw_book_make(&reel, &e->book, scene->output.flipbook.border, error));
    } else if (series->has_picture && scene->output.formats & BW_FORMAT_MP4 && e->count > 0) {
        BW_TRY(note_kinds(e, BW_FILE_VIDEO, BW_FILE_VIDEO, error));
        BW_TRY(bw_video_make(&reel, error));
    }
    /* A run that asks for checkpoints may be carried further, and then needs these again. */
    for (int k = 0; k < e->count && series->kind >= BW_FILE_STILL && e->options.checkpoint_every == 0; k++)
        BW_TRY(bw_folder_remove(&e->folder, name_in(e, series, e->numbers[k]).text, error));
    return BW_OK;
}

static bw_status keep_thumbnail(bw_exporter *e, bw_thumbnail *thumbnail, bw_error *error) {
    const int *size = e->sim->scene.output.size;
    bw_view view = {0};
    for (int axis = 0; axis < 2; axis++)
        view.size[axis] = thumbnail->size[axis] = (int)ceil(BW_THUMBNAIL_SIDE * size[axis] / fmax(size[0], size[1]));
    BW_TRY(e->renderer ? bw_renderer_set_view(e->renderer, &view, error)
                       : bw_renderer_create_for(e->sim, &view, &e->renderer, error));
    BW_TRY(bw_render(e->renderer, thumbnail->pixels, error));
    if (!e->leads)
        return BW_OK;
    BW_TRY(note_kinds(e, BW_FILE_THUMBNAIL, BW_FILE_THUMBNAIL, error));
    return bw_blob_write(&e->folder, bw_name_of(e->folder.run, BW_FILE_THUMBNAIL, 0, 0).text, thumbnail,
                         sizeof *thumbnail, error);
}

static bw_status complete(bw_exporter *e, bw_error *error) {
    bw_status status = BW_OK;
    for (int k = 0; k < e->series_count && e->leads && status == BW_OK; k++)
        status = assemble(e, &e->series[k], error);
    BW_TRY(bw_sim_agree(e->sim, status, error));
    if (!e->options.thumbnail)
        return BW_OK;
    bw_thumbnail *thumbnail = calloc(1, sizeof *thumbnail);
    status = thumbnail ? keep_thumbnail(e, thumbnail, error) : bw_out_of_memory(error);
    free(thumbnail);
    return status;
}

bw_status bw_exporter_finish(bw_exporter *e, bw_error *error) {
    bw_error later;
    bw_status status = bw_exporter_flush(e, error);
    if (status == BW_OK && !e->finished && e->added >= bw_last_wanted(&e->sim->scene, &e->options))
        status = complete(e, error);
    /* A frame's failure came first, and is likely the cause of the manifest's. */
    if (e->leads && !e->finished && bw_ledger_settle(&e->ledger, &e->manifest, &later) != BW_OK && status == BW_OK)
        status = (*error = later).status;
    e->finished = true;
    return bw_sim_agree(e->sim, status, error);
}
