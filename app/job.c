#include "job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *file_stem(const char *path) {
    const char *base = basename(path);
    const char *dot = strrchr(base, '.');
    return strndup(base, dot && dot > base ? (size_t)(dot - base) : strlen(base));
}

static bw_status choose_frames(const FrameRange *ranges, int count, Job *job, bw_error *error) {
    job->first_frame = ranges[0].first;
    for (const FrameRange *range = ranges; range < ranges + count; range++) {
        job->first_frame = range->first < job->first_frame ? range->first : job->first_frame;
        job->last_frame = range->last > job->last_frame ? range->last : job->last_frame;
    }
    job->wanted = calloc((size_t)job->last_frame + 1, sizeof *job->wanted);
    if (!job->wanted)
        return fail_out_of_memory(error);
    for (const FrameRange *range = ranges; range < ranges + count; range++) {
        for (int frame = range->first; frame <= range->last; frame += range->step) {
            job->frame_count += !job->wanted[frame];
            job->wanted[frame] = true;
        }
    }
    return BW_OK;
}

static bw_status load_script(const Options *options, const Settings *settings, Job *job, bw_error *error) {
    bw_error cause;
    if (settings_load_script(settings, options->earlier, options->operand, &job->script, &cause) != BW_OK)
        return options->settings_file
                   ? fail(error, cause.status, "%s (with the settings in %s)", cause.message, options->settings_files)
                   : fail(error, cause.status, "%s", cause.message);
    job->scene = bw_script_scene(job->script);
    return BW_OK;
}

static bool is_one_folder(const char *first, const char *second) {
    struct stat p, q;
    return stat(first, &p) == 0 && stat(second, &q) == 0 && p.st_dev == q.st_dev && p.st_ino == q.st_ino;
}

/* The cache decides the resolution. A scene whose formats are not all pictures gives png, unless told otherwise. */
static bw_status load_over_cache(const Options *options, Settings *settings, Job *job, bw_error *error) {
    TRY(bw_cache_open(options->from, job->name, &job->cache, error));
    const int *cells = bw_cache_describe(job->cache)->grid.cells;
    TRY(load_script(options, &options->settings, job, error));
    bool has_other_formats = !job->scene->output.formats || job->scene->output.formats & ~BW_FORMAT_PICTURES;
    bw_script_destroy(job->script);
    job->script = nullptr;
    TRY(has_other_formats ? settings_add(settings, error, "output.formats=png") : BW_OK);
    TRY(settings_add(settings, error, "domain.resolution=%d", (int)fmax(cells[0], fmax(cells[1], cells[2]))));
    TRY(settings_add_all(settings, &options->settings, error));
    TRY(load_script(options, settings, job, error));
    if (job->scene->output.formats & ~BW_FORMAT_PICTURES)
        return fail(error, BW_ERROR_INPUT, "billow render makes pictures: png, exr, mp4 or flipbook");
    /* As a different run of the same name, it would have to replace the cache. */
    char *name = nullptr;
    if (is_one_folder(options->from, job->folder)) {
        if (asprintf(&name, "%s-render", job->name) < 0)
            return fail_out_of_memory(error);
        free(job->name);
        job->name = name;
    }
    return BW_OK;
}

static bw_status choose_cached_frames(const Options *options, Job *job, bw_error *error) {
    const bw_cache_info *cache = bw_cache_describe(job->cache);
    if (options->range_count == 0) {
        TRY(choose_frames(&(FrameRange){0, cache->last_frame, 1}, 1, job, error));
        for (int frame = cache->last_frame; frame >= 0; frame--) {
            job->wanted[frame] = cache->frames[frame];
            job->frame_count -= !cache->frames[frame];
            job->first_frame = cache->frames[frame] ? frame : job->first_frame;
        }
    }
    for (int frame = 0; frame <= job->last_frame; frame++)
        if (job->wanted[frame] && (frame > cache->last_frame || !cache->frames[frame]))
            return fail(error, BW_ERROR_INPUT, "%s has no VDB file of frame %d", options->from, frame);
    return BW_OK;
}

static bw_status load(const Options *options, Job *job, bw_error *error) {
    job->name = file_stem(options->operand);
    if (!job->name)
        return fail_out_of_memory(error);
    char *folder = nullptr;
    if ((options->folder ? asprintf(&folder, "%s", options->folder) : asprintf(&folder, "out/%s", job->name)) < 0)
        return fail_out_of_memory(error);
    job->folder = folder;

    Settings settings = {0};
    bw_status status = options->from ? load_over_cache(options, &settings, job, error)
                                     : load_script(options, &options->settings, job, error);
    settings_clear(&settings);
    TRY(status);
    if (options->range_count > 0)
        TRY(choose_frames(options->ranges, options->range_count, job, error));
    else if (!job->cache)
        TRY(choose_frames(&(FrameRange){1, job->scene->time.frames, 1}, 1, job, error));
    TRY(job->cache ? choose_cached_frames(options, job, error) : BW_OK);
    bool inherits = job->cache && !options->has_first_number;
    job->files = (bw_export_options){.folder = job->folder,
                                     .name = job->name,
                                     .first_number =
                                         inherits ? bw_cache_describe(job->cache)->first_number : options->first_number,
                                     .overwrite = options->overwrite,
                                     .script = job->script,
                                     .cache = job->cache,
                                     .frames = job->wanted,
                                     .last_frame = job->last_frame,
                                     .checkpoint_every = options->checkpoint_every};
    return BW_OK;
}

bw_status job_open(const Options *options, Job *job, bw_error *error) {
    *job = (Job){.sim = options->sim};
    TRY(bw_cluster_agree(options->sim.cluster, load(options, job, error), error));
    /* Ranks that differ in any of these would wait for each other for ever. */
    /* NOLINTBEGIN(clang-analyzer-core.NullDereference): ranks never agree on success after a failure */
    job->sim.identity =
        bw_script_fingerprint(job->script) + job->scene->output.formats + ((uint64_t)options->checkpoint_every << 32);
    /* NOLINTEND(clang-analyzer-core.NullDereference) */
    for (int frame = 0; frame <= job->last_frame; frame++)
        job->sim.identity = 3 * job->sim.identity + 1 + job->wanted[frame];
    return BW_OK;
}

void job_close(Job *job) {
    bw_script_destroy(job->script);
    bw_cache_destroy(job->cache);
    free(job->name);
    free(job->folder);
    free(job->wanted);
}

void print_plan(FILE *stream, const bw_plan *plan) {
    const int *cells = plan->grid.cells;
    fprintf(stream, "grid     %d x %d x %d = %" PRId64 " cells of %.4g m\n", cells[0], cells[1], cells[2],
            (int64_t)cells[0] * cells[1] * cells[2], plan->grid.cell_size);
    for (const bw_slab_plan *slab = plan->slabs; slab < plan->slabs + plan->slab_count; slab++)
        fprintf(stream, "device   %s (%s): planes %d to %d, %s\n", slab->device.id, slab->device.name, slab->first,
                slab->first + slab->planes - 1, format_bytes(slab->bytes).text);
}

Label format_frames(int count) {
    Label label;
    snprintf(label.text, sizeof label.text, "%d frame%s", count, count == 1 ? "" : "s");
    return label;
}
