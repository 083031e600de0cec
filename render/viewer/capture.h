/* Screenshots and recordings, on the simulation thread. Each gets a new name, and says so in a notice. */
#ifndef BILLOW_CAPTURE_H
#define BILLOW_CAPTURE_H

#include "app/job.h"
#include "files.h"
#include "link.h"

typedef struct Capture {
    const Job *job;
    Link *link;
    bw_exporter *exporter; /* of the take in progress */
    Path folder;
    int frames;
} Capture;

void capture_screenshot(Capture *capture, bw_sim *sim, bw_renderer *renderer, bw_view view);

/* Adds the current frame to the take, starting one if need be. A failure ends the recording. */
void capture_frame(Capture *capture, bw_sim *sim, const bw_script *script);

/* Call it before destroying the simulation. */
void capture_end_take(Capture *capture);

#endif
