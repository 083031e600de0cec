/* One run from its start, or from a checkpoint, to its last file. */
#ifndef BILLOW_RUN_H
#define BILLOW_RUN_H

#include "job.h"

/* `reached` is the last frame that was finished. A quiet run prints nothing. */
bw_status run_job(const Options *options, const Job *job, bool quiet, int *reached, bw_error *error);

#endif
