/* billow run: simulate and write files. */
#include "interrupt.h"
#include "job.h"
#include "progress.h"

#include <signal.h>

static bw_status simulate(const Options *options, const Job *job, bw_sim *sim, bw_exporter *exporter,
                          Progress *progress, bw_error *error) {
    TRY(bw_exporter_add(exporter, job->wanted[0], error));
    for (int frame = 1; frame <= job->last_frame; frame++) {
        bool interrupted = interrupt_is_pending();
        TRY(bw_cluster_any(options->sim.cluster, &interrupted, error));
        if (interrupted)
            break;
        TRY(bw_sim_advance(sim, error));
        TRY(bw_exporter_add(exporter, job->wanted[frame], error));
        if (speaks(options))
            progress_update(progress, frame);
    }
    return BW_OK;
}

static void print_summary(const Job *job, int reached, double seconds) {
    if (reached < job->last_frame)
        fprintf(stderr, "stopped after frame %d of %d; finished files are in %s\n", reached, job->last_frame,
                job->folder);
    else
        fprintf(stderr, "wrote %s to %s in %s\n",
                job->scene->output.formats ? format_frames(job->frame_count).text : "the manifest", job->folder,
                format_duration(seconds).text);
}

static bw_status export_frames(const Options *options, const Job *job, bw_sim *sim, bw_error *error) {
    double start = seconds_now();
    interrupt_catch();
    bw_export_options files = {.folder = job->folder,
                               .name = job->name,
                               .first_number = options->first_number,
                               .overwrite = options->overwrite,
                               .script = job->script};
    bw_exporter *exporter = NULL;
    TRY(bw_exporter_create(sim, &files, &exporter, error));
    if (speaks(options))
        print_plan(stderr, bw_sim_plan(sim));

    Progress progress = progress_start(job->last_frame);
    bw_status status = simulate(options, job, sim, exporter, &progress, error);
    if (status == BW_OK)
        status = bw_exporter_finish(exporter, error);
    else
        bw_exporter_finish(exporter, &(bw_error){0}); /* the first failure is the one to report */
    progress_end(&progress);
    bw_exporter_destroy(exporter);

    if (status == BW_OK && speaks(options))
        print_summary(job, bw_sim_stats(sim)->frame, seconds_now() - start);
    return status;
}

bw_status command_run(const Options *options, bw_error *error) {
    /* The files matter more than the progress: a log reader that goes away must not end the run. */
    signal(SIGPIPE, SIG_IGN);

    Job job;
    bw_sim *sim = NULL;
    bw_status status = job_open(options, &job, error);
    if (status == BW_OK)
        status = bw_sim_create(job.scene, &job.sim, &sim, error);
    if (status == BW_OK)
        status = export_frames(options, &job, sim, error);
    bw_sim_destroy(sim);
    job_close(&job);
    return status;
}
