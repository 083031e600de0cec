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

/* Refuses or clears a different earlier run, then writes the manifest. Close it even if this fails. */
bw_status bw_ledger_open(bw_ledger *ledger, const bw_folder *folder, bw_manifest *manifest, bool overwrite,
                         bw_error *error);
void bw_ledger_close(bw_ledger *ledger);

/* Call it before writing the file. */
bw_status bw_ledger_note(bw_ledger *ledger, const char *name, bw_error *error);

/* Writes the manifest for the last time. Call it once, when no file is being written. */
bw_status bw_ledger_settle(bw_ledger *ledger, bw_manifest *manifest, bw_error *error);

#endif
