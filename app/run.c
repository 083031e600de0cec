/* billow run and billow render: get each frame, by simulating or from a cache, and write its files. */
#include "run.h"

#include "interrupt.h"
#include "progress.h"

#include <signal.h>

typedef struct Run {
    const Options *options;
    const Job *job;
    bool speaks;
    bw_sim *sim;
    bw_exporter *exporter;
    Progress progress;
    int reached;
} Run;

static bw_status is_interrupted(const Run *run, bool *interrupted, bw_error *error) {
    *interrupted = interrupt_is_pending();
    return bw_cluster_any(run->options->sim.cluster, interrupted, error);
}

static bw_status simulate(Run *run, bw_error *error) {
    const Job *job = run->job;
    const bw_stats *stats = bw_sim_stats(run->sim);
    for (bool interrupted = false;;) {
        bool prerolls = bw_sim_is_prerolling(run->sim);
        if (!prerolls)
            TRY(bw_exporter_add(run->exporter, job->wanted[stats->frame], error));
        run->reached = prerolls ? -1 : stats->frame;
        if (run->speaks && prerolls)
            progress_preroll(&run->progress, stats->time, job->scene->time.preroll);
        else if (run->speaks)
            progress_update(&run->progress, stats->frame);
        if (run->reached >= job->last_frame)
            return BW_OK;
        TRY(is_interrupted(run, &interrupted, error));
        if (interrupted)
            return prerolls ? BW_OK : bw_exporter_checkpoint(run->exporter, error);
        TRY(bw_sim_advance(run->sim, error));
    }
}

static bw_status replay(Run *run, bw_error *error) {
    const Job *job = run->job;
    bool interrupted = false;
    for (int frame = job->first_frame; frame <= job->last_frame && !interrupted; frame++) {
        if (!job->wanted[frame])
            continue;
        TRY(bw_cache_show(job->cache, frame, run->sim, error));
        TRY(bw_exporter_add(run->exporter, true, error));
        run->reached = frame;
        if (run->speaks)
            progress_update(&run->progress, frame);
        TRY(is_interrupted(run, &interrupted, error));
    }
    return BW_OK;
}

static void print_summary(const Job *job, int reached, double seconds) {
    if (reached < 0)
        fprintf(stderr, "stopped in the pre-roll\n");
    else if (reached < job->last_frame)
        fprintf(stderr, "stopped after frame %d of %d; finished files are in %s%s\n", reached, job->last_frame,
                job->folder, job->cache ? "" : ", and --resume carries on");
    else
        fprintf(stderr, "wrote %s to %s in %s\n",
                job->scene->output.formats ? format_frames(job->frame_count).text : "the manifest", job->folder,
                format_duration(seconds).text);
}

static bw_status export_frames(Run *run, bw_error *error) {
    double start = seconds_now();
    if (run->speaks)
        print_plan(stderr, bw_sim_plan(run->sim));
    run->progress = progress_start(bw_sim_stats(run->sim)->frame, run->job->last_frame);
    bw_status status = run->job->cache ? replay(run, error) : simulate(run, error);
    if (status == BW_OK)
        status = bw_exporter_finish(run->exporter, error);
    else
        bw_exporter_finish(run->exporter, &(bw_error){0}); /* the first failure is the one to report */
    if (run->speaks)
        progress_end(&run->progress);
    if (status == BW_OK && run->speaks)
        print_summary(run->job, run->reached, seconds_now() - start);
    return status;
}

static void print_note(void *, const char *text) { fprintf(stderr, "%s\n", text); }

static bw_status open_run(Run *run, bw_error *error) {
    const Job *job = run->job;
    bw_export_options files = job->files;
    bw_sim_options sim = job->sim;
    files.note = run->speaks ? print_note : nullptr;
    sim.start = job->cache ? BW_START_EMPTY : BW_START_BEFORE_PREROLL;
    if (run->options->resume)
        return bw_exporter_resume(job->scene, &sim, &files, &run->sim, &run->exporter, error);
    TRY(bw_sim_create(job->scene, &sim, &run->sim, error));
    return bw_exporter_create(run->sim, &files, &run->exporter, error);
}

bw_status run_job(const Options *options, const Job *job, bool quiet, int *reached, bw_error *error) {
    Run run = {options, job, .speaks = !quiet && speaks(options), .reached = -1};
    interrupt_catch();
    bw_status status = open_run(&run, error);
    if (status == BW_OK)
        status = export_frames(&run, error);
    bw_exporter_destroy(run.exporter);
    bw_sim_destroy(run.sim);
    *reached = run.reached;
    return status;
}

bw_status command_run(const Options *options, bw_error *error) {
    /* The files matter more than the progress: a log reader that goes away must not end the run. */
    signal(SIGPIPE, SIG_IGN);

    Job job;
    bw_status status = job_open(options, &job, error);
    if (status == BW_OK)
        status = run_job(options, &job, false, &(int){0}, error);
    job_close(&job);
    return status;
}

bw_status command_render(const Options *options, bw_error *error) {
    if (!options->from)
        return fail(error, BW_ERROR_INPUT, "missing --from DIR; see 'billow render --help'");
    return command_run(options, error);
}
