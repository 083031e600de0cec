#include "engine.h"

#include <math.h>
#include <string.h>

/* Seconds: of stepping between looks at the orders, of quiet before a full-size picture, and between the pictures
 * that show a seek's progress. */
static const double BURST = 0.015, QUIET = 0.2, GLIMPSE = 0.5;

/* Pictures of things that move shrink by one of these, until they take about this long. */
static const double REDUCTIONS[] = {1, 1.5, 2, 3, 4}, MOVING_PICTURE_MS = 50;

/* ---- Scenes ---- */

static void close_sim(Engine *engine) {
    capture_end_take(&engine->capture);
    pictures_leave_sim(engine->pictures);
    bw_renderer_destroy(engine->renderer);
    bw_sim_destroy(engine->sim);
    engine->renderer = nullptr;
    engine->sim = nullptr;
    engine->midway = engine->start_is_edited = false;
}

static bw_status open_sim(Engine *engine, const bw_scene *scene, bw_error *error) {
    engine->stats = (bw_stats){0};
    bw_sim_options options = engine->options->sim;
    options.start = BW_START_BEFORE_PREROLL;
    bw_status status = bw_sim_create(scene, &options, &engine->sim, error);
    if (status == BW_OK)
        status = bw_renderer_create(engine->sim, &engine->renderer, error);
    if (status != BW_OK) {
        close_sim(engine);
        return status;
    }
    bw_sim_time_stages(engine->sim, true);
    engine->failure.status = BW_OK;
    return BW_OK;
}

static void go_to(Engine *engine, int frame) {
    State *state = link_lock(engine->link);
    engine->orders.goal = state->goal = state->heading = frame;
    link_unlock(engine->link);
}

static bw_status adopt(Engine *engine, const bw_scene *scene, bw_error *error) {
    if (engine->sim && bw_sim_accepts(engine->sim, scene)) {
        if (memcmp(scene->output.size, bw_sim_scene(engine->sim)->output.size, sizeof scene->output.size) != 0)
            capture_end_take(&engine->capture);
        engine->start_is_edited = engine->stats.frame == 0 && !engine->midway;
        return bw_sim_edit(engine->sim, scene, error);
    }
    if (engine->sim) {
        /* A grid that cannot fit must not cost the one that runs. */
        TRY(bw_plan_make(scene, &engine->options->sim, &(bw_plan){0}, error));
        close_sim(engine);
        go_to(engine, 0);
    }
    return open_sim(engine, scene, error);
}

static bw_status load(Engine *engine, const char *path, bw_error *error) {
    bw_script *script = nullptr;
    const bw_script *earlier = engine->script ? engine->script : engine->capture.job->script;
    TRY(settings_load_script(&engine->settings, earlier, path, &script, error));
    bw_status status = adopt(engine, bw_script_scene(script), error);
    bw_script_destroy(status == BW_OK ? engine->script : script);
    if (status == BW_OK)
        engine->script = script;
    return status;
}

/* The best scene to be had: the file's, or else its last good text's, or else the one from before the edit. */
static void reload(Engine *engine) {
    Source *source = &engine->source;
    Stamp stamp = stamp_of(source->path);
    bw_error error, ignored;
    if (load(engine, source->path, &error) == BW_OK) {
        engine->scene_error.status = BW_OK;
        source_keep(source, stamp);
        return;
    }
    engine->scene_error = error;
    if (!stamps_match(stamp, source->stamp))
        load(engine, source_copy_path(source).text, &ignored);
    if (!engine->sim && engine->script)
        open_sim(engine, bw_script_scene(engine->script), &ignored);
}

/* ---- Steps and pictures ---- */

static bool prerolls(const Engine *engine) { return engine->sim && bw_sim_is_prerolling(engine->sim); }

static bool is_behind(const Engine *engine, const State *state) {
    return engine->stats.frame < state->goal || prerolls(engine);
}

static bw_status simulate(Engine *engine, bw_error *error) {
    bool reached = false, is_in_shot = !prerolls(engine);
    double end = seconds_now() + BURST;
    do
        TRY(bw_sim_step(engine->sim, &reached, error));
    while (!reached && seconds_now() < end);
    engine->stale = true;
    engine->midway = is_in_shot && !reached;
    if (reached)
        engine->stats = *bw_sim_stats(engine->sim);
    if (reached && is_in_shot && engine->orders.recording)
        capture_frame(&engine->capture, engine->sim, engine->script);
    return BW_OK;
}

/* When the picture can be brought to full size. */
static double rest_time(const Engine *engine, const State *state) {
    return state->playing || state->dragging || is_behind(engine, state) ? INFINITY : engine->touched_at + QUIET;
}

/* Pictures on the way to a frame must leave most of the time to the simulation. */
static bool wants_picture(const Engine *engine, bool touched) {
    const State *orders = &engine->orders;
    double now = seconds_now(), waited = now - engine->rendered_at, cost = engine->render_ms / 1000;
    if (touched || !is_behind(engine, orders))
        return engine->stale || (engine->reduced && now >= rest_time(engine, orders));
    if (orders->goal > engine->stats.frame + 1)
        return waited >= fmax(GLIMPSE, 8 * cost);
    return cost < BURST || waited >= 2 * cost;
}

static bw_status render(Engine *engine, bw_error *error) {
    bw_view view = engine->orders.view;
    bool fits_window = view.size[0] > 0, moving = fits_window && seconds_now() < rest_time(engine, &engine->orders);
    for (int axis = 0; axis < 2; axis++)
        view.size[axis] = fits_window ? (int)ceil(view.size[axis] / REDUCTIONS[moving ? engine->reduction : 0])
                                      : bw_sim_scene(engine->sim)->output.size[axis];
    TRY(pictures_render(engine->pictures, engine->sim, engine->renderer, &view, &engine->render_ms, error));
    engine->rendered_at = seconds_now();
    engine->stale = false;
    engine->reduced = moving && engine->reduction > 0;
    if (!moving)
        return BW_OK;

    /* Shrinking gains little where the steps take far longer than the picture. */
    bool is_steered = engine->rendered_at < engine->touched_at + QUIET + engine->render_ms / 1000;
    double budget = fmax(MOVING_PICTURE_MS, is_steered ? 0 : engine->stats.ms / 4);
    if (engine->render_ms > budget && engine->reduction + 1 < COUNT(REDUCTIONS))
        engine->reduction++;
    else if (engine->render_ms < budget / 2.5 && engine->reduction > 0)
        engine->reduction--;
    return BW_OK;
}

/* ---- Orders ---- */

/* An edit leaves the fields as they are. One made at frame 0 can still give what a run would, by starting afresh. */
static bool must_rewind(const Engine *engine, const State *state) {
    return state->restart || state->goal < engine->stats.frame + engine->midway ||
           (engine->start_is_edited && state->goal > 0);
}

/* Playing sets the goal one frame ahead, no sooner than the clock allows. */
static void keep_playing(Engine *engine, State *state) {
    if (!state->playing || state->restart || state->goal != engine->stats.frame)
        return;
    const bw_timing *time = &bw_sim_scene(engine->sim)->time;
    double now = seconds_now(), period = 1 / time->fps;
    if (state->goal >= (engine->options->play_frames ? engine->options->play_frames : time->frames)) {
        state->playing = state->recording = false;
    } else if (now >= engine->next_frame_at) {
        state->goal++;
        engine->next_frame_at = (now < engine->next_frame_at + period / 4 ? engine->next_frame_at : now) + period;
    }
}

/* The time at which there is next something to do. */
static double next_work(Engine *engine, State *state) {
    if (state->quit || state->reload || must_rewind(engine, state))
        return 0;
    if (!engine->sim)
        return INFINITY;
    keep_playing(engine, state);
    if (state->redraw || state->screenshot || engine->stale || is_behind(engine, state) ||
        (engine->capture.exporter && !state->recording))
        return 0;
    if (state->playing)
        return engine->next_frame_at;
    return engine->reduced ? rest_time(engine, state) : INFINITY;
}

static void take_orders(Engine *engine) {
    Link *link = engine->link;
    State *state = link_lock(link);
    double due;
    while ((due = next_work(engine, state)) > seconds_now()) {
        if (isinf(due) && !state->resting && !(engine->sim && engine->reduced)) {
            state->resting = link->news = true;
            window_wake();
        }
        link_wait(link, due);
    }
    state->restart = must_rewind(engine, state);
    int frame = state->restart ? 0 : engine->stats.frame;
    state->heading = frame + (frame < state->goal);
    state->resting = false;
    engine->orders = *state;
    if (link->settings.count > 0) {
        settings_clear(&engine->settings);
        engine->settings = link->settings;
        link->settings = (Settings){0};
    }
    /* A screenshot waits for its frame, which these orders may not reach. */
    engine->orders.screenshot &=
        !state->restart && !prerolls(engine) && (state->playing ? !engine->midway : frame == state->goal);
    state->screenshot &= !engine->orders.screenshot;
    state->restart = state->reload = state->redraw = false;
    link_unlock(link);
}

static bw_status obey(Engine *engine, bw_error *error) {
    const State *orders = &engine->orders;
    if (!orders->recording)
        capture_end_take(&engine->capture);
    if (orders->restart)
        close_sim(engine);
    else if (!engine->sim && engine->script)
        go_to(engine, 0);
    if (orders->restart || orders->reload)
        reload(engine);
    if (!engine->sim)
        return BW_OK;

    bool touched = orders->reload || orders->redraw;
    if (touched)
        engine->touched_at = seconds_now();
    engine->stale |= touched || orders->restart;
    if (orders->screenshot)
        capture_screenshot(&engine->capture, engine->sim, engine->renderer, orders->view);
    if (prerolls(engine) || (is_behind(engine, orders) && !engine->start_is_edited))
        TRY(simulate(engine, error));
    return wants_picture(engine, touched) ? render(engine, error) : BW_OK;
}

static void answer(Engine *engine) {
    bw_sim *sim = engine->sim;
    Report *report = sim ? report_create(engine->script, bw_sim_scene(sim), bw_sim_plan(sim), &engine->stats) : nullptr;
    Link *link = engine->link;
    State *state = link_lock(link);
    if (report) {
        report_destroy(link->report);
        link->report = report;
    }
    state->frame = engine->stats.frame;
    state->running = sim != nullptr;
    if (!sim && !state->restart) {
        state->playing = state->recording = state->screenshot = false;
        state->goal = state->heading = state->frame;
    }
    state->problem = engine->scene_error.status != BW_OK ? engine->scene_error : engine->failure;
    link->news = true;
    link_unlock(link);
    window_wake();
}

static void *run(void *user) {
    Engine *engine = user;
    for (take_orders(engine); !engine->orders.quit; take_orders(engine)) {
        bw_error error;
        if (obey(engine, &error) != BW_OK) {
            source_explain(&engine->source, &error);
            engine->failure = error;
            close_sim(engine);
        }
        answer(engine);
    }
    close_sim(engine);
    bw_script_destroy(engine->script);
    settings_clear(&engine->settings);
    source_close(&engine->source);
    return nullptr;
}

bw_status engine_start(Engine *engine, const Options *options, const Job *job, Link *link, Pictures *pictures,
                       bw_error *error) {
    *engine = (Engine){.options = options,
                       .link = link,
                       .pictures = pictures,
                       .source = {.path = options->operand, .copy = -1},
                       .capture = {.job = job, .link = link}};
    int problem = pthread_create(&engine->thread, nullptr, run, engine);
    return problem ? fail(error, BW_ERROR_DEVICE, "cannot start a thread: %s", strerror(problem)) : BW_OK;
}

void engine_stop(Engine *engine) {
    link_lock(engine->link)->quit = true;
    link_send(engine->link);
    pthread_join(engine->thread, nullptr);
}
