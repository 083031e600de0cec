/* RUN.json: what a run is, how each frame went, and which files it wrote. */
#ifndef BW_MANIFEST_H
#define BW_MANIFEST_H

#include "io/output/json.h"

/* Tells one run from another. It is empty if the run has no script, and so no identity. */
typedef struct bw_fingerprint {
    char text[64];
} bw_fingerprint;

bw_fingerprint bw_fingerprint_of(const bw_scene *scene, const bw_export_options *options);

/* Starts zeroed. */
typedef struct bw_manifest {
    bw_fingerprint fingerprint;
    char *head;   /* the members that never change, as JSON */
    FILE *frames; /* each frame is turned into text only once, and gathered here */
    char *frames_text;
    size_t frames_size;
    int frame_count;
    double due; /* when it is next worth writing, by bw_milliseconds */
} bw_manifest;

/* Close it even if this fails. */
bw_status bw_manifest_open(bw_manifest *manifest, const bw_sim *sim, const bw_export_options *options, bw_error *error);
void bw_manifest_close(bw_manifest *manifest);

bw_status bw_manifest_add(bw_manifest *manifest, const bw_stats *stats, bw_error *error);

/* The frames so far as text, or NULL; a new manifest can start with those. */
const char *bw_manifest_frames(bw_manifest *manifest);
bw_status bw_manifest_carry_on(bw_manifest *manifest, const char *frames, bw_error *error);

/* A set of file names is a JSON object with those keys, spelt as the manifest spells them. */
bw_status bw_file_set_add(json_t *files, const char *name, bw_error *error);
bool bw_file_set_has(const json_t *files, const char *name);

bw_status bw_manifest_write(bw_manifest *manifest, const bw_folder *folder, json_t *files, bw_error *error);
bool bw_manifest_is_due(const bw_manifest *manifest);

typedef struct bw_earlier_run {
    bool exists;
    bw_fingerprint fingerprint;
    int last_frame;
} bw_earlier_run;

/* Reads the manifest in the folder, and adds the files that it lists to the set, which may be NULL. */
bw_status bw_manifest_read(const bw_folder *folder, bw_earlier_run *earlier, json_t *files, bw_error *error);

#endif
