/* What the subcommands of the billow program share. */
#ifndef BILLOW_APP_H
#define BILLOW_APP_H

#include "billow.h"
#include "settings.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct FrameRange {
    int first, last, step; /* `last` is one of the range's frames */
} FrameRange;

/* The command line. What was not given is zero, except that first_number is 1. */
typedef struct Options {
    const char *operand; /* SCENE, or bench's CASE */
    const char *folder;
    const char *from;   /* a cache's folder */
    const char *frames; /* as given */
    FrameRange *ranges;
    int range_count;
    int first_number, checkpoint_every, jobs;
    int resolution;
    int size[2];
    bw_sim_options sim;        /* --devices and --threads */
    Settings settings;         /* each --set, --settings, --resolution, --size and --format, in order */
    const char *settings_file; /* the last --settings */
    char settings_files[256];  /* all of them, for messages */
    Settings varied;           /* each --vary */
    const bw_script *earlier;  /* to share geometry with */
    int window[2];
    int play_frames;
    bool has_first_number, overwrite, resume, json, profile, paused, help;
} Options;

/* Under MPI, one rank speaks for all. */
static inline bool speaks(const Options *options) { return bw_cluster_rank(options->sim.cluster) == 0; }

/* A command that fails leaves its message for main to print. */
typedef bw_status CommandFunction(const Options *options, bw_error *error);

bw_status command_new(const Options *options, bw_error *error);
bw_status command_run(const Options *options, bw_error *error);
bw_status command_render(const Options *options, bw_error *error);
bw_status command_sweep(const Options *options, bw_error *error);
bw_status command_check(const Options *options, bw_error *error);
bw_status command_devices(const Options *options, bw_error *error);
bw_status command_bench(const Options *options, bw_error *error);
bw_status command_view_absent(const Options *options, bw_error *error);

/* Replaces this process with the viewer. Returns BW_OK if that was not built. */
bw_status become_viewer(char **arguments, bw_error *error);

/* Leaves the message and returns the status, for `return fail(...)`. */
[[gnu::format(printf, 3, 4)]] bw_status fail(bw_error *error, bw_status status, const char *format, ...);
bw_status fail_out_of_memory(bw_error *error);

/* Flushes standard output, which can turn a success into a failure. */
bw_status flush_output(bw_status status, bw_error *error);

#define TRY(call)                    \
    do {                             \
        bw_status try_status = call; \
        if (try_status != BW_OK)     \
            return try_status;       \
    } while (0)

/* A monotonic clock. */
double seconds_now(void);

/* Short text that lasts to the end of the expression, for printf: format_bytes(n).text */
typedef struct Label {
    char text[32];
} Label;

Label format_bytes(uint64_t bytes);    /* "1.5 GiB" */
Label format_duration(double seconds); /* "4.2 s", "3 min 05 s" */

#endif
