#include "progress.h"

#include "app.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double BAR_INTERVAL = 0.1, LINE_INTERVAL = 1; /* seconds */

/* Frames cost more as the smoke speeds up, so the time left follows about this many recent ones. */
static const double PACE_FRAMES = 16;

Progress progress_start(int first, int total) {
    const char *kind = getenv("TERM");
    bool terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (Progress){
        .first = first, .total = total, .terminal = terminal, .updated = seconds_now(), .shown = -INFINITY};
}

static int terminal_columns(void) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : 80;
}

/* Cut to the terminal's width, since a line that wraps cannot be redrawn. */
static void draw_bar(double share, const char *text) {
    char bar[] = "------------------------------", line[160];
    memset(bar, '#', (size_t)(share * (double)strlen(bar)));
    snprintf(line, sizeof line, "[%s] %s", bar, text);
    int room = terminal_columns() - 1;
    fprintf(stderr, "\r%.*s\033[K", room, (int)strlen(line) <= room ? line : text);
}

static void show(Progress *progress, double share, const char *text) {
    if (share < 1 && progress->updated - progress->shown < (progress->terminal ? BAR_INTERVAL : LINE_INTERVAL))
        return;
    progress->shown = progress->updated;
    if (progress->terminal)
        draw_bar(share, text);
    else
        fprintf(stderr, "%s\n", text);
}

void progress_preroll(Progress *progress, double time, double total) {
    char text[96];
    snprintf(text, sizeof text, "pre-roll %.2f/%.2f s", time, total);
    progress->updated = seconds_now();
    show(progress, time / total, text);
}

void progress_update(Progress *progress, int frame) {
    double now = seconds_now(), frames = frame - progress->first;
    if (frames > 0)
        progress->pace += (now - progress->updated - progress->pace) / fmin(frames, PACE_FRAMES);
    progress->updated = now;
    char text[96];
    snprintf(text, sizeof text, "frame %d/%d, %s left", frame, progress->total,
             format_duration(progress->pace * (progress->total - frame)).text);
    if (frames > 0)
        show(progress, (double)frame / progress->total, text);
}

void progress_end(const Progress *progress) {
    if (progress->terminal)
        fprintf(stderr, "\r\033[K");
}
