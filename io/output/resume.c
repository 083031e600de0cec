/* A run's checkpoints: writing them, and choosing one to carry on from. */
#include "io/output/checkpoint.h"
#include "io/output/exporter.h"
#include "sim/cluster.h"
#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CANDIDATES = 64, NONE = INT_MIN };

static bw_file_name checkpoint_name(const bw_folder *folder, int number) {
    return bw_name_of(folder->run, BW_FILE_CHECKPOINT, 0, number);
}

/* ---- Writing ---- */

static json_t *describe_run(bw_exporter *e) {
    json_t *numbers = json_array();
    bool failed = false;
    for (int k = 0; k < e->count; k++)
        failed |= json_array_append_new(numbers, json_integer(e->numbers[k])) != 0;
    const bw_output *output = &e->sim->scene.output;
    return json_pack("{ss si si si si so ss?}", "fingerprint", e->manifest.fingerprint.text, "first_number",
                     e->options.first_number, "formats", output->formats, "fields", output->fields, "cell_side",
                     e->book.side, "written", bw_json_unless(failed, numbers), "frames",
                     bw_manifest_frames(&e->manifest));
}

bw_status bw_exporter_checkpoint(bw_exporter *e, bw_error *error) {
    bw_sim *sim = e->sim;
    int frame = sim->stats.frame, number = e->options.first_number + frame - 1;
    if (frame == e->saved)
        return BW_OK;
    BW_TRY(bw_exporter_flush(e, error));
    bw_status status =
        e->folder.descriptor < 0 ? bw_folder_open(&e->folder, e->options.folder, e->options.name, error) : BW_OK;
    bw_file_name name = checkpoint_name(&e->folder, number);
    if (e->leads && !e->scene)
        e->scene = bw_checkpoint_scene(&sim->scene,
                                       (int)fmax(bw_last_wanted(&sim->scene, &e->options), sim->scene.time.frames));
    BW_TRY(bw_sim_agree(sim, e->leads ? bw_ledger_note(&e->ledger, name.text, error) : status, error));
    json_t *run = e->leads ? describe_run(e) : nullptr;
    status = bw_checkpoint_write(sim, &e->folder, name.text, e->scene, run, error);
    json_decref(run);
    BW_TRY(status);
    int kept = e->saved < 0 ? NONE : e->options.first_number + e->saved - 1;
    e->saved = frame;
    return bw_sim_agree(sim, e->leads ? bw_ledger_drop_checkpoints(&e->ledger, kept, error) : BW_OK, error);
}

/* ---- Choosing ---- */

typedef struct Search {
    const bw_scene *scene;
    const bw_sim_options *sim_options;
    const bw_export_options *options;
    bool leads;
    bw_folder folder;
    bw_earlier_run earlier;
    bw_book book;
    int numbers[MOST_CANDIDATES]; /* newest first, up to a NONE */
    bw_checkpoint checkpoint;
    bw_claim claim;
} Search;

static void tell(const Search *s, const char *first, const char *second) {
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "%s%s", first, second);
    if (s->options->note && s->leads)
        s->options->note(s->options->user, text);
}

static bw_status list_candidates(Search *s, bw_error *error) {
    bw_listing listing;
    BW_TRY(bw_manifest_read(&s->folder, &s->earlier, nullptr, error));
    BW_TRY(bw_book_of(s->scene, s->options, &s->book, error));
    BW_TRY(bw_folder_list(&s->folder, &listing, error));
    int count = 0;
    for (int k = listing.count - 1, number; k >= 0 && count + 1 < MOST_CANDIDATES; k--)
        if (bw_format_of_name(s->folder.run, listing.entries[k]->d_name, &number) == BW_CHECKPOINTS)
            s->numbers[count++] = number;
    s->numbers[count] = NONE;
    bw_listing_free(&listing);
    return BW_OK;
}

static json_int_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* Files that the earlier command wrote may since have been moved away, unless a video or flipbook needs them. */
static bool leaves_no_gap(const Search *s, bw_file_name *missing) {
    const json_t *run = json_object_get(s->checkpoint.index, "run"), *written = json_object_get(run, "written");
    const bw_output *output = &s->scene->output;
    bw_series series[BW_MAX_SERIES];
    int count = bw_series_list(s->scene, series);
    size_t next = 0;
    for (int frame = 0; frame <= s->checkpoint.frame; frame++) {
        int number = s->options->first_number + frame - 1;
        bool was_written =
            next < json_array_size(written) && json_integer_value(json_array_get(written, next)) == number;
        next += was_written;
        for (const bw_series *one = series; one < series + count && bw_is_wanted(s->scene, s->options, frame); one++) {
            unsigned format = bw_format_of_kind(one->kind);
            bool is_needed =
                one->kind >= BW_FILE_STILL || (one->kind == BW_FILE_PNG && output->formats & BW_FORMAT_MP4);
            bool was_asked = integer_in(run, "formats") & format &&
                             (one->kind != BW_FILE_NPY || !(output->fields & ~integer_in(run, "fields")));
            *missing = bw_name_of(s->folder.run, one->kind, one->field, number);
            if ((format & s->claim.stale && s->options->overwrite) ||
                (one->kind == BW_FILE_CELL && integer_in(run, "cell_side") != s->book.side) ||
                ((is_needed || !was_written || !was_asked) && !bw_folder_has(&s->folder, missing->text)))
                return false;
        }
    }
    return true;
}

/* Fails with BW_ERROR_FILE if an earlier checkpoint may do instead. */
static bw_status examine(Search *s, bw_error *error) {
    const bw_checkpoint *c = &s->checkpoint;
    const json_t *run = json_object_get(c->index, "run");
    const char *print = json_string_value(json_object_get(run, "fingerprint"));
    bw_fingerprint own = bw_fingerprint_of(s->scene, s->options);
    bw_changes changes = {0};
    if (!print || !*print || strcmp(print, own.text) != 0)
        BW_TRY(bw_checkpoint_compare(c, s->scene, &changes, error));
    if (!changes.physics && integer_in(run, "first_number") != s->options->first_number)
        return bw_fail(error, s->options->overwrite ? BW_ERROR_FILE : BW_ERROR_INPUT,
                       "cannot resume from %s, whose run has --first-number %d", c->path,
                       (int)integer_in(run, "first_number"));
    if (changes.physics) {
        bw_checkpoint_refuse(c, &changes, error);
        return error->status = s->options->overwrite ? BW_ERROR_FILE : BW_ERROR_INPUT;
    }
    /* The folder's frames are then known to be of this physics. */
    if (print && strcmp(print, s->earlier.fingerprint.text) == 0) {
        s->claim.adopts = true;
        s->claim.stale = changes.formats;
        snprintf(s->claim.change, sizeof s->claim.change, "%s", changes.first);
    }
    bool is_same = !s->earlier.exists || strcmp(own.text, s->earlier.fingerprint.text) == 0;
    if (!is_same && !s->claim.adopts)
        return bw_fail(error, BW_ERROR_FILE, "%s is not of the run that its folder holds", c->path);
    bw_file_name missing;
    if (c->frame > bw_last_wanted(s->scene, s->options))
        return bw_fail(error, BW_ERROR_FILE, "%s is past the last frame", c->path);
    if (!leaves_no_gap(s, &missing))
        return bw_fail(error, BW_ERROR_FILE, "%s comes after %s, which is still to be written", c->path, missing.text);
    return BW_OK;
}

static bw_status try_candidate(Search *s, int number, bw_sim **sim, bw_error *error) {
    bw_cluster *cluster = s->sim_options->cluster;
    char path[sizeof s->checkpoint.path];
    snprintf(path, sizeof path, "%s/%s", s->options->folder, checkpoint_name(&s->folder, number).text);
    bw_checkpoint_close(&s->checkpoint);
    BW_TRY(bw_cluster_agree(cluster, bw_checkpoint_open(&s->checkpoint, path, error), error));
    BW_TRY(bw_cluster_agree(cluster, s->leads ? examine(s, error) : BW_OK, error));
    return bw_checkpoint_load(&s->checkpoint, s->scene, s->sim_options, sim, error);
}

/* Leaves `*sim` NULL if there is none to use. */
static bw_status find_checkpoint(Search *s, bw_sim **sim, bw_error *error) {
    bw_cluster *cluster = s->sim_options->cluster;
    bw_status status = bw_folder_open(&s->folder, s->options->folder, s->options->name, error);
    BW_TRY(bw_cluster_agree(cluster, status == BW_OK && s->leads ? list_candidates(s, error) : status, error));
    int all[BW_MAX_SLABS][MOST_CANDIDATES];
    if (cluster)
        BW_TRY(bw_cluster_gather(cluster, s->numbers, all, sizeof s->numbers, error));
    for (const int *number = cluster ? all[0] : s->numbers; *number != NONE && !*sim; number++) {
        status = try_candidate(s, *number, sim, error);
        if (status != BW_OK && status != BW_ERROR_FILE)
            return status;
        tell(s, status == BW_OK ? "resuming from " : "skipping a checkpoint: ",
             status == BW_OK ? s->checkpoint.path : error->message);
        s->claim.checkpoint = status == BW_OK ? checkpoint_name(&s->folder, *number) : (bw_file_name){""};
    }
    return BW_OK;
}

static bw_status carry_on(bw_exporter *e, const Search *s, bw_error *error) {
    e->added = e->saved = s->checkpoint.frame;
    if (!e->leads)
        return BW_OK;
    for (int frame = 0; frame <= e->added; frame++)
        if (bw_is_wanted(s->scene, s->options, frame))
            BW_TRY(bw_exporter_count(e, s->options->first_number + frame - 1, error));
    const char *frames = json_string_value(json_object_get(json_object_get(s->checkpoint.index, "run"), "frames"));
    return bw_manifest_carry_on(&e->manifest, frames ? frames : "", error);
}

bw_status bw_exporter_resume(const bw_scene *scene, const bw_sim_options *sim_options, const bw_export_options *options,
                             bw_sim **sim, bw_exporter **exporter, bw_error *error) {
    Search s = {scene, sim_options, options, bw_cluster_rank(sim_options->cluster) == 0,
                .claim.overwrite = options->overwrite};
    *sim = nullptr;
    *exporter = nullptr;
    BW_TRY(bw_scene_check(scene, error));
    bw_status status = find_checkpoint(&s, sim, error);
    bool resumes = *sim;
    if (status == BW_OK && !resumes)
        status = bw_sim_create(scene, sim_options, sim, error);
    if (status == BW_OK)
        status = bw_exporter_open(*sim, options, &s.claim, exporter, error);
    if (*exporter && resumes)
        status = bw_sim_agree(*sim, carry_on(*exporter, &s, error), error);
    bw_checkpoint_close(&s.checkpoint);
    bw_folder_close(&s.folder);
    if (status != BW_OK) {
        bw_exporter_destroy(*exporter);
        bw_sim_destroy(*sim);
        *exporter = nullptr;
        *sim = nullptr;
    }
    return status;
}

/* ---- Finished runs ---- */

static bool has_everything(const bw_folder *folder, const bw_scene *scene, const bw_export_options *options) {
    bw_earlier_run earlier;
    bw_series series[BW_MAX_SERIES];
    int count = bw_series_list(scene, series), last = bw_last_wanted(scene, options);
    bool has = bw_manifest_read(folder, &earlier, nullptr, &(bw_error){0}) == BW_OK && earlier.exists &&
               options->script && strcmp(earlier.fingerprint.text, bw_fingerprint_of(scene, options).text) == 0 &&
               earlier.last_frame == last;
    for (int frame = 0; frame <= last && has; frame++)
        for (int k = 0; k < count && has && bw_is_wanted(scene, options, frame); k++)
            has = series[k].kind >= BW_FILE_STILL ||
                  bw_folder_has(
                      folder,
                      bw_name_of(folder->run, series[k].kind, series[k].field, options->first_number + frame - 1).text);
    unsigned formats = scene->output.formats | (options->thumbnail ? BW_THUMBNAILS : 0);
    for (bw_file_kind kind = BW_FILE_VIDEO; kind < BW_FILE_KINDS && has; kind++)
        has = !(formats & bw_format_of_kind(kind)) || bw_folder_has(folder, bw_name_of(folder->run, kind, 0, 0).text);
    return has && !bw_ledger_is_unsettled(folder);
}

bool bw_export_is_finished(const bw_scene *scene, const bw_export_options *options) {
    bw_folder folder;
    bool is_finished = bw_folder_open(&folder, options->folder, options->name, &(bw_error){0}) == BW_OK &&
                       has_everything(&folder, scene, options);
    bw_folder_close(&folder);
    return is_finished;
}
