/* Progress on standard error: a bar on a terminal, plain lines elsewhere. */
#ifndef BILLOW_PROGRESS_H
#define BILLOW_PROGRESS_H

typedef struct Progress {
    int first, total;
    bool terminal;
    double updated, shown; /* when */
    double pace;           /* seconds a frame, lately */
} Progress;

Progress progress_start(int first, int total);
void progress_preroll(Progress *progress, double time, double total);

/* Call it after each frame from 1. */
void progress_update(Progress *progress, int frame);

/* Erases the bar. */
void progress_end(const Progress *progress);

#endif
