/* RUN.json: what a run is, how each frame went, and which files it wrote. */
#ifndef BW_MANIFEST_H
#define BW_MANIFEST_H

#include "io/output/folder.h"

#include <jansson.h>

/* Starts zeroed. */
typedef struct bw_manifest {
    char fingerprint[64]; /* empty if the run has no script, and so no identity */
    char *head;           /* the members that never change, as JSON */
    FILE *frames;         /* each frame is turned into text only once, and gathered here */
    char *frames_text;
    size_t frames_size;
    int frame_count;
    double due; /* when it is next worth writing, by bw_milliseconds */
} bw_manifest;

/* Close it even if this fails. */
bw_status bw_manifest_open(bw_manifest *manifest, const bw_sim *sim, const bw_export_options *options, bw_error *error);
void bw_manifest_close(bw_manifest *manifest);

bw_status bw_manifest_add(bw_manifest *manifest, const bw_stats *stats, bw_error *error);

/* A set of file names is a JSON object with those keys, spelt as the manifest spells them. */
bw_status bw_file_set_add(json_t *files, const char *name, bw_error *error);
bool bw_file_set_has(const json_t *files, const char *name);

bw_status bw_manifest_write(bw_manifest *manifest, const bw_folder *folder, json_t *files, bw_error *error);
bool bw_manifest_is_due(const bw_manifest *manifest);

typedef enum bw_earlier_run { BW_EARLIER_NONE, BW_EARLIER_SAME, BW_EARLIER_DIFFERENT } bw_earlier_run;

/* Compares the manifest in the folder with this one and adds the files that it lists to the set. */
bw_status bw_manifest_read_earlier(const bw_manifest *manifest, const bw_folder *folder, bw_earlier_run *earlier,
                                   json_t *files, bw_error *error);

#endif
