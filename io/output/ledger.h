/* Knows which frame files in the folder a run wrote, so that runs never mix and nobody else's file is deleted.
 *
 * Between runs the manifest lists them. During one, each name goes into a hidden journal before its file is
 * written, so the record survives a kill without rewriting the manifest for every frame. Processes that share a
 * run hold a shared lock on the journal, and the last to finish folds it into the manifest. */
#ifndef BW_LEDGER_H
#define BW_LEDGER_H

#include "io/output/manifest.h"

/* Starts zeroed. */
typedef struct bw_ledger {
    const bw_folder *folder;
    FILE *journal;
    json_t *files; /* the set that the manifest lists */
} bw_ledger;

typedef struct bw_claim {
    bool overwrite;
    unsigned formats;        /* that will be written */
    bool adopts;             /* the folder's run has this one's physics, and differs at most in its files of... */
    unsigned stale;          /* ...these formats, */
    char change[512];        /* for this reason */
    bw_file_name checkpoint; /* that the run carries on from, if any */
} bw_claim;

/* Refuses or clears a different earlier run, then writes the manifest. Close it even if this fails. */
bw_status bw_ledger_open(bw_ledger *ledger, const bw_folder *folder, bw_manifest *manifest, const bw_claim *claim,
                         bw_error *error);
void bw_ledger_close(bw_ledger *ledger);

/* Call it before writing the file. */
bw_status bw_ledger_note(bw_ledger *ledger, const char *name, bw_error *error);

/* Removes the run's checkpoints that are numbered below this. */
bw_status bw_ledger_drop_checkpoints(bw_ledger *ledger, int number, bw_error *error);

/* Whether a run is writing to the folder, or was killed. */
bool bw_ledger_is_unsettled(const bw_folder *folder);

/* Writes the manifest for the last time. Call it once, when no file is being written. */
bw_status bw_ledger_settle(bw_ledger *ledger, bw_manifest *manifest, bw_error *error);

#endif
