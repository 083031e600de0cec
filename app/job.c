#include "job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static bw_status load(const Options *options, Job *job, bw_error *error) {
    bw_error cause;
    if (settings_load_script(&options->settings, NULL, options->operand, &job->script, &cause) != BW_OK)
        return options->settings_file
                   ? fail(error, cause.status, "%s (with the settings in %s)", cause.message, options->settings_files)
                   : fail(error, cause.status, "%s", cause.message);
    job->scene = bw_script_scene(job->script);

    job->name = file_stem(options->operand);
    if (!job->name)
        return fail_out_of_memory(error);
    char *folder = NULL;
    if ((options->folder ? asprintf(&folder, "%s", options->folder) : asprintf(&folder, "out/%s", job->name)) < 0)
        return fail_out_of_memory(error);
    job->folder = folder;

    if (options->range_count > 0)
        return choose_frames(options->ranges, options->range_count, job, error);
    return choose_frames(&(FrameRange){1, job->scene->time.frames, 1}, 1, job, error);
}

bw_status job_open(const Options *options, Job *job, bw_error *error) {
    *job = (Job){.sim = options->sim};
    TRY(bw_cluster_agree(options->sim.cluster, load(options, job, error), error));
    /* Ranks that differ in any of these would wait for each other for ever. */
    job->sim.identity = bw_script_fingerprint(job->script) + job->scene->output.formats;
    for (int frame = 0; frame <= job->last_frame; frame++)
        job->sim.identity = 3 * job->sim.identity + 1 + job->wanted[frame];
    return BW_OK;
}

void job_close(Job *job) {
    bw_script_destroy(job->script);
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
