/* What the commands make of the command line: a scene, the frames wanted and where they go. */
#ifndef BILLOW_JOB_H
#define BILLOW_JOB_H

#include "app.h"

#include <stdio.h>

typedef struct Job {
    bw_script *script;
    const bw_scene *scene;
    bw_cache *cache; /* with --from */
    bw_sim_options sim;
    bw_export_options files;
    char *name, *folder;
    bool *wanted; /* for each frame from 0 to last_frame */
    int first_frame, last_frame, frame_count;
} Job;

/* Close it even if this fails. */
bw_status job_open(const Options *options, Job *job, bw_error *error);
void job_close(Job *job);

/* The grid, then each slab's device, share and memory. */
void print_plan(FILE *stream, const bw_plan *plan);

/* "1 frame", "2 frames" */
Label format_frames(int count);

#endif
