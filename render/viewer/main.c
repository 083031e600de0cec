/* billow-view, the program that `billow view` becomes. */
#include "app/interrupt.h"
#include "app/options.h"
#include "engine.h"
#include "viewer.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

static const int DEFAULT_WINDOW[2] = {1440, 840};

/* Seconds between looks at the scene file, when nothing else happens. */
static const double WATCH = 0.2;

/* For --play-frames: when new pictures reached the screen. The first only starts the clock. */
typedef struct Pace {
    int pictures;
    double first, last, worst, render_ms;
} Pace;

static void note_picture(Pace *pace, const PictureFacts *picture) {
    double now = seconds_now();
    if (pace->pictures++ == 0)
        pace->first = pace->last = now;
    else
        pace->render_ms += picture->ms;
    pace->worst = fmax(pace->worst, now - pace->last);
    pace->last = now;
}

static bw_status print_pace(const Pace *pace, const Viewer *viewer, bw_error *error) {
    if (viewer->state.problem.status != BW_OK)
        return (*error = viewer->state.problem).status;
    const PictureFacts *picture = &viewer->pictures.shown;
    double gaps = fmax(pace->pictures - 1, 1);
    printf("%s, %d pictures of %dx%d by %s: %.1f ms apart, worst %.1f ms, render %.1f ms\n",
           format_frames(viewer->state.frame).text, pace->pictures, picture->size[0], picture->size[1],
           picture->interop ? "interop" : "staging", 1000 * (pace->last - pace->first) / gaps, 1000 * pace->worst,
           pace->render_ms / gaps);
    return BW_OK;
}

static bw_status show(Viewer *viewer, const Options *options, bw_error *error) {
    Window *window = &viewer->window;
    Pace pace = {0};
    while (!glfwWindowShouldClose(window->shown) && !interrupt_is_pending()) {
        /* News first: a picture is out before the news of it. */
        bool news = viewer_listen(viewer), fresh = pictures_take(&viewer->pictures);
        if (news || fresh || window->owed_frames > 0)
            viewer_draw(viewer);
        if (fresh)
            note_picture(&pace, &viewer->pictures.shown);
        const State *state = &viewer->state;
        if (options->play_frames && state->resting && (state->frame >= options->play_frames || !state->running))
            return print_pace(&pace, viewer, error);
        window_wait(window, WATCH);
    }
    return BW_OK;
}

static bw_status run_threads(Viewer *viewer, const Options *options, const Job *job, bw_error *error) {
    pictures_open(&viewer->pictures, &viewer->window);
    viewer->link.state.playing = !options->paused || options->play_frames;
    /* This sends the first settings and the picture's size. */
    viewer_listen(viewer);
    viewer_draw(viewer);

    Engine engine;
    TRY(engine_start(&engine, options, job, &viewer->link, &viewer->pictures, error));
    interrupt_catch();
    bw_status status = show(viewer, options, error);
    glfwHideWindow(viewer->window.shown);
    engine_stop(&engine);
    return status;
}

static bw_status view(Viewer *viewer, const Options *options, const Job *job, bw_error *error) {
    if (!stamp_of(options->operand).inode)
        return fail(error, BW_ERROR_INPUT, "%s: the viewer rereads its scene, which must be a file", options->operand);
    bw_plan plan;
    TRY(bw_plan_make(job->scene, &options->sim, &plan, error));
    TRY(tuning_open(&viewer->tuning, options, job->name, error));
    viewer->report = report_create(job->script, job->scene, &plan, &(bw_stats){0});
    if (!viewer->report)
        return fail_out_of_memory(error);
    bw_status status = window_open(&viewer->window, options->window[0] ? options->window : DEFAULT_WINDOW, error);
    if (status == BW_OK)
        status = run_threads(viewer, options, job, error);
    window_close(&viewer->window);
    return status;
}

static bw_status command_view(const Options *options, bw_error *error) {
    Viewer viewer = {.scene_path = options->operand,
                     .view = {.position = 0.5},
                     .shows_outline = true,
                     .shows_slabs = true,
                     .at_output_size = options->play_frames > 0,
                     .selected = NO_OBJECT};
    link_open(&viewer.link);
    Job job;
    bw_status status = job_open(options, &job, error);
    if (status == BW_OK)
        status = view(&viewer, options, &job, error);
    job_close(&job);
    pictures_close(&viewer.pictures);
    report_destroy(viewer.report);
    tuning_close(&viewer.tuning);
    link_close(&viewer.link);
    return status;
}

int main(int argc, char **argv) {
    static const Command command = VIEW_COMMAND(command_view);
    /* A file size limit then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);

    Options options;
    bw_error error = {0};
    bw_status status = options_parse(&command, argc, argv, &options, &error);
    if (status == BW_OK && options.help)
        print_command_help(&command);
    else if (status == BW_OK)
        status = command.execute(&options, &error);
    options_free(&options);
    status = flush_output(status, &error);
    if (status == BW_OK)
        interrupt_deliver();
    else
        fprintf(stderr, "billow: %s\n", error.message);
    return (int)status;
}
